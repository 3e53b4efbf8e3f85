//! Runs the user's validator: boards go in, one to a line, and a verdict comes out for each.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use ninefold::Board;

use super::process::Process;
use crate::exit::CommandError;
use crate::terminal::messages::shown;
use crate::terminal::style::counted;

/// No verdict is nearly this long, so a line that is gets no further room.
const LONGEST_LINE: usize = 60;
/// A board and its line end.
const LINE_LENGTH: usize = 82;
/// How long the output may stay open after the program and its children have ended.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub struct Program {
    /// What it is listed under.
    pub label: String,
    name: OsString,
    arguments: Vec<OsString>,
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

/// What the floor of a race does: it reads the boards and calls each valid.
pub fn answer_blindly() -> io::Result<()> {
    let (mut buffer, mut unanswered) = (vec![0; 64 << 10], 0);
    while let length @ 1.. = io::stdin().read(&mut buffer)? {
        unanswered += length;
        io::stdout().write_all(&b"true\n".repeat(unanswered / LINE_LENGTH))?;
        unanswered %= LINE_LENGTH;
    }
    Ok(())
}

impl Program {
    /// `None` if there are no words.
    pub fn new(label: String, words: Vec<OsString>, timeout: Duration) -> Option<Program> {
        let mut words = words.into_iter();
        Some(Program { label, name: words.next()?, arguments: words.collect(), timeout })
    }

    pub fn of_command(command: &str, timeout: Duration) -> Result<Program, CommandError> {
        let label = shown(command.as_ref());
        let words =
            shlex::split(command).unwrap_or_default().into_iter().map(OsString::from).collect();
        Program::new(label.clone(), words, timeout).ok_or_else(|| {
            format!("--program '{label}' is empty, or has a quote that never closes").into()
        })
    }

    /// A process that [only reads and answers](answer_blindly), which shows what the pipes cost.
    pub fn floor() -> io::Result<Program> {
        let (name, arguments) =
            (std::env::current_exe()?.into(), vec!["bench".into(), "--floor".into()]);
        Ok(Program { label: "floor".into(), name, arguments, timeout: Duration::MAX })
    }

    pub fn run(&self, lines: Arc<str>) -> Result<Outcome, CommandError> {
        self.try_to_run(lines).map_err(|cause| {
            format!(
                "{} {cause}",
                if self.label == "program" {
                    shown(self.name.as_ref())
                } else {
                    self.label.clone()
                }
            )
            .into()
        })
    }

    fn try_to_run(&self, lines: Arc<str>) -> Result<Outcome, String> {
        let started = Instant::now();
        let (process, output) =
            self.start(lines.clone()).map_err(|error| self.cannot_start(&error))?;
        let mut answers = Answers { lines: &lines, verdicts: Vec::new(), line: Vec::new() };
        let status = self.follow(&process, &output, &mut answers)?;
        let elapsed = started.elapsed();
        process.kill_with_children();
        while let Ok(chunk) = output.recv_timeout(LAST_WORDS) {
            answers.add(&chunk)?;
        }
        answers.end_line()?;
        match status {
   None => Err(format!("was silent for {} s; --timeout allows longer. {}", self.timeout.as_secs_f64(), answers.shortfall())),
   Some(status) if !status.success() => Err(format!("failed ({status}). {}", answers.shortfall())),
   _ if answers.verdicts.is_empty() && answers.boards() > 0 => Err(
     "printed too few lines: none at all. It must read a board from each line of standard input, and print true or false; a function alone needs a wrapper, as in ninefold's examples/ folder".into()),
   _ if answers.verdicts.len() < answers.boards() => Err(format!("printed too few lines. {}", answers.shortfall())),
   _ => Ok(Outcome { verdicts: answers.verdicts, elapsed }),
 }
    }

    fn cannot_start(&self, error: &io::Error) -> String {
        let is_a_command_line =
            error.kind() == io::ErrorKind::NotFound && self.name.to_string_lossy().contains(' ');
        let hint = if is_a_command_line {
            "; no shell is used, so give the program and its arguments without quotes around them"
        } else {
            ""
        };
        format!("cannot be started: {error}{hint}")
    }

    /// Takes its answers until it has ended and no more are to come. `None` means that it fell silent instead.
    fn follow(
        &self,
        process: &Process,
        output: &Receiver<Vec<u8>>,
        answers: &mut Answers,
    ) -> Result<Option<ExitStatus>, String> {
        let mut last_heard = Instant::now();
        loop {
            // Its end mostly comes right after its last answer, so that is when to look most often.
            let pause = (last_heard.elapsed() / 16)
                .clamp(Duration::from_micros(20), Duration::from_millis(50));
            let is_closed = match output.recv_timeout(pause) {
                Ok(chunk) => {
                    answers.add(&chunk)?;
                    last_heard = Instant::now();
                    continue;
                }
                Err(cause) => cause == RecvTimeoutError::Disconnected,
            };
            let is_overdue = last_heard.elapsed() > self.timeout;
            match process.status().map_err(|error| format!("cannot be waited for: {error}"))? {
                // After a launcher has ended well, its child may still be answering.
                Some(status)
                    if is_closed || is_overdue || !status.success() || answers.are_all_in() =>
                {
                    return Ok(Some(status));
                }
                None if is_overdue => return Ok(None),
                _ if is_closed => std::thread::sleep(pause),
                _ => {}
            }
        }
    }

    /// Starts it with one thread to feed it, and one to pass on what it prints. Neither is waited
    /// for: a child that has left the program's process group may keep the pipes open.
    fn start(&self, lines: Arc<str>) -> io::Result<(Process, Receiver<Vec<u8>>)> {
        let process = Process::spawn(
            Command::new(&self.name)
                .args(&self.arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped()),
        )?;
        let mut stdin = process.child().stdin.take().expect("it is piped");
        let mut stdout = process.child().stdout.take().expect("it is piped");
        let (sender, receiver) = mpsc::sync_channel(64);
        // A program that stops reading is found out by its answers.
        std::thread::Builder::new().spawn(move || stdin.write_all(lines.as_bytes()))?;
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = stdout.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok((process, receiver))
    }
}

/// What the program has printed so far.
struct Answers<'a> {
    /// What it was given.
    lines: &'a str,
    verdicts: Vec<bool>,
    /// The start of a line that has not ended yet.
    line: Vec<u8>,
}

impl Answers<'_> {
    fn boards(&self) -> usize {
        self.lines.len() / LINE_LENGTH
    }

    fn are_all_in(&self) -> bool {
        self.verdicts.len() + usize::from(!self.line.is_empty()) >= self.boards()
    }

    fn add(&mut self, chunk: &[u8]) -> Result<(), String> {
        for part in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(part);
            if self.line.ends_with(b"\n") || self.line.len() > LONGEST_LINE {
                self.end_line()?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), String> {
        if !self.line.is_empty() {
            let boards = self.boards();
            add_verdict(&mut self.verdicts, &self.line, boards)?;
            self.line.clear();
        }
        Ok(())
    }

    /// How far it got, and the first board that it did not answer.
    fn shortfall(&self) -> String {
        let answered = self.verdicts.len();
        let mut text = format!(
            "It gave {} for {}",
            counted(answered as u64, "answer"),
            counted(self.boards() as u64, "board")
        );
        if let Some(board) = self.lines.lines().nth(answered) {
            text += &format!(
                "; unless it buffers its output, it stopped at board {}: {board}",
                answered + 1
            );
        }
        text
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
