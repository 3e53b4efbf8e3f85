//! Runs the user's validator: boards go in, one to a line, and a verdict comes out for each.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use ninefold::Board;

use crate::exit::Trouble;
use crate::terminal::messages::shown;
use crate::terminal::style::counted;

/// No verdict is nearly this long, so a line that is gets no further room.
const LONGEST_LINE: usize = 60;

pub struct Program<'a> {
    name: &'a OsString,
    arguments: &'a [OsString],
    timeout: Duration,
}

pub struct Outcome {
    pub verdicts: Vec<bool>,
    /// From before its start until it has ended.
    pub elapsed: Duration,
}

/// What the program reads.
pub fn as_lines(boards: &[Board]) -> Arc<str> {
    boards.iter().map(|board| format!("{board}\n")).collect::<String>().into()
}

/// Ends the process however its run does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl<'a> Program<'a> {
    /// `None` if the command line is empty.
    pub fn new(command_line: &'a [OsString], timeout: Duration) -> Option<Program<'a>> {
        command_line.split_first().map(|(name, arguments)| Program { name, arguments, timeout })
    }

    pub fn run(&self, lines: Arc<str>) -> Result<Outcome, Trouble> {
        self.try_to_run(lines)
            .map_err(|cause| format!("{} {cause}", shown(self.name.as_ref())).into())
    }

    fn try_to_run(&self, lines: Arc<str>) -> Result<Outcome, String> {
        let (boards, started) = (lines.len() / 82, Instant::now());
        let (mut child, output) =
            self.start(lines).map_err(|error| format!("cannot be started: {error}"))?;
        let mut verdicts = Vec::with_capacity(boards);
        let mut line = Vec::new();
        let is_silent = |answers: usize| {
            let seconds = self.timeout.as_secs_f64();
            format!(
                "was silent for {seconds} s, after {} to {}; --timeout allows longer",
                counted(answers as u64, "answer"),
                counted(boards as u64, "board")
            )
        };
        loop {
            let chunk = match output.recv_timeout(self.timeout) {
                Ok(chunk) => chunk,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => return Err(is_silent(verdicts.len())),
            };
            for part in chunk.split_inclusive(|&byte| byte == b'\n') {
                line.extend_from_slice(part);
                if line.ends_with(b"\n") || line.len() > LONGEST_LINE {
                    add_verdict(&mut verdicts, &line, boards)?;
                    line.clear();
                }
            }
        }
        if !line.is_empty() {
            add_verdict(&mut verdicts, &line, boards)?;
        }
        // Its output closes as it ends, so this wait is nearly always over at once.
        let closed = Instant::now();
        let status = loop {
            match child.0.try_wait().map_err(|error| format!("cannot be waited for: {error}"))? {
                Some(status) => break status,
                None if closed.elapsed() > self.timeout => return Err(is_silent(verdicts.len())),
                None => std::thread::sleep(closed.elapsed() / 16),
            }
        };
        let counts = format!(
            "{} for {}",
            counted(verdicts.len() as u64, "line"),
            counted(boards as u64, "board")
        );
        match status.success() {
            false => Err(format!("failed ({status}), after printing {counts}")),
            true if verdicts.len() < boards => Err(format!("printed too few lines: {counts}")),
            true => Ok(Outcome { verdicts, elapsed: started.elapsed() }),
        }
    }

    /// Starts it with one thread to feed it, and one to pass on what it prints. Neither is waited
    /// for: the program's own children may keep the pipes open after it has been ended.
    fn start(&self, lines: Arc<str>) -> io::Result<(Running, Receiver<Vec<u8>>)> {
        let mut child = Running(
            Command::new(self.name)
                .args(self.arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?,
        );
        let (mut stdin, mut stdout) =
            child.0.stdin.take().zip(child.0.stdout.take()).expect("both are piped");
        let (sender, receiver) = mpsc::sync_channel(64);
        // A program that stops reading is found out by its answers.
        std::thread::Builder::new().spawn(move || stdin.write_all(lines.as_bytes()))?;
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = stdout.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok((child, receiver))
    }
}

fn add_verdict(verdicts: &mut Vec<bool>, line: &[u8], boards: usize) -> Result<(), String> {
    let word = line.trim_ascii();
    let is_among =
        |words: [&str; 3]| words.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(word));
    if verdicts.len() == boards {
        return Err(format!(
            "printed too many lines: more than {boards}, for {}",
            counted(boards as u64, "board")
        ));
    }
    let is_valid = is_among(["true", "1", "valid"]);
    if !is_valid && !is_among(["false", "0", "invalid"]) {
        let number = verdicts.len() + 1;
        let start = word[..word.len().min(LONGEST_LINE)].escape_ascii();
        return Err(format!(
            "printed '{start}' as line {number}; an answer is true, 1 or valid, or false, 0 or invalid"
        ));
    }
    verdicts.push(is_valid);
    Ok(())
}
