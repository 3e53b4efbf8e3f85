//! The real binary, run in scratch folders.

mod analyses;
mod check;
mod cleaning;
mod containers;
mod doubts;
mod explain;
mod folders;
mod generate;
mod groups;
mod manual;
mod other_commands;
#[cfg(unix)]
mod outputs;
mod program;
mod rules;
mod sizes;
mod stated;
#[cfg(target_os = "linux")]
mod terminal;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_ninefold");
const HEADER: &str = "line,status,reason,clues,detail";

/// A folder of its own, with a copy of `data/` in it.
struct Scratch(tempfile::TempDir);

#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Scratch {
    fn new() -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.path("data")).unwrap();
        for sample in fs::read_dir(project("data")).unwrap().map(Result::unwrap) {
            fs::copy(sample.path(), scratch.path("data").join(sample.file_name())).unwrap();
        }
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// One of the three boards, from 0.
    fn board(&self, index: usize) -> String {
        self.read("data/three-boards.txt").lines().nth(index).unwrap().into()
    }

    fn partial_files(&self) -> Vec<String> {
        let names = fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name.ends_with(".partial")).collect()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `args` are separated by spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(args.split(' '));
        command
    }

    fn run(&self, args: &str) -> Run {
        finish(&mut self.command(args), b"")
    }

    fn pipe(&self, input: impl AsRef<[u8]>, args: &str) -> Run {
        finish(&mut self.command(args), input.as_ref())
    }
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An `.npy` file of bytes with this shape.
fn array(shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape},), }}\n");
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), bytes].concat()
}

fn in_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // The program may rightly leave before it has read everything.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "{self:?}");
        self
    }

    #[track_caller]
    fn says(self, part: &str) -> Run {
        assert!(self.err.contains(part), "no {part:?} in {self:?}");
        self
    }

    /// One column of the CSV on standard output.
    fn column(&self, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.out.as_bytes());
        let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }
}
