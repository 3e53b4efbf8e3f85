//! Nothing is lost.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

#[test]
fn a_finished_run_replaces_the_file_and_keeps_its_permissions() {
    let scratch = Scratch::new();
    scratch.write("out.csv", "old");
    fs::set_permissions(scratch.path("out.csv"), PermissionsExt::from_mode(0o600)).unwrap();
    assert_eq!(scratch.run("check data/faults.csv -o out.csv").exits(1).out, "");
    assert_eq!(scratch.read("out.csv"), scratch.run("check data/faults.csv -o -").out);
    assert_eq!(scratch.path("out.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(scratch.partial_files().is_empty());
}

#[test]
fn after_trouble_old_files_stand_and_the_partial_ones_are_named() {
    let scratch = Scratch::new();
    let outputs = ["out.csv", "kept.csv", "stats.json"];
    outputs.iter().for_each(|name| scratch.write(name, "old"));
    let flags = "-o out.csv --keep kept.csv --stats stats.json";
    scratch.run(&format!("check mistyped.csv {flags}")).exits(2);
    assert!(scratch.partial_files().is_empty());

    let run = scratch
        .pipe(format!("{0},a\n{0},\"b\n", scratch.board(0)), &format!("check {flags}"))
        .exits(2)
        .says("line 2");
    assert_eq!(outputs.map(|name| scratch.read(name)), ["old"; 3]);
    let partials = scratch.partial_files();
    assert!(partials.len() == 3 && partials.iter().all(|partial| run.err.contains(partial)));
    assert!(
        partials.iter().any(|partial| scratch.read(partial) == format!("{HEADER}\n1,valid,,25,\n"))
    );
}

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/sample.csv");
    symlink("data/sample.csv", scratch.path("soft")).unwrap();
    symlink("new.txt", scratch.path("dangling")).unwrap();
    fs::hard_link(scratch.path("data/sample.csv"), scratch.path("hard")).unwrap();
    for flags in ["-o data/../data/sample.csv", "-o soft", "--keep hard", "--stats soft"] {
        scratch
            .run(&format!("check data/sample.csv {flags}"))
            .exits(2)
            .says("same file as the input");
    }
    scratch
        .run("check data/bank.txt --against hard -o soft")
        .exits(2)
        .says("same file as the input");
    let input = File::open(scratch.path("hard"));
    let appended = File::options().append(true).open(scratch.path("hard"));
    finish(scratch.command("check -o soft").stdin(input.unwrap()), b"").exits(2).says("<stdin>");
    finish(scratch.command("check soft").stdout(appended.unwrap()), b"")
        .exits(2)
        .says("same file as the input");
    for flags in [
        "-o new.txt --stats ./new.txt",
        "-o dangling --keep new.txt",
        "--keep -",
        "--stats /dev/stdout",
    ] {
        scratch.run(&format!("check data/bank.txt {flags}")).exits(2).says("would both write");
    }
    scratch.run("check data/sample.csv -o /dev/null --stats /dev/null").exits(0);
    assert_eq!(scratch.read("data/sample.csv"), sample);
    assert!(!scratch.path("new.txt").exists() && scratch.partial_files().is_empty());
}

#[test]
fn a_link_is_followed_and_a_bad_place_is_refused() {
    let scratch = Scratch::new();
    symlink("data/target.csv", scratch.path("link")).unwrap();
    scratch.run("check data/sample.csv -o link").exits(0);
    assert!(
        scratch.path("link").is_symlink() && scratch.read("data/target.csv").starts_with(HEADER)
    );
    symlink("loop", scratch.path("loop")).unwrap();
    for place in ["data", "new/", "no/such/folder", "loop"] {
        scratch
            .run(&format!("check data/sample.csv -o ok.csv --stats {place}"))
            .exits(2)
            .says("cannot write");
    }
    assert!(scratch.partial_files().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_trouble() {
    let scratch = Scratch::new();
    for args in [
        "check data/sample.csv -o",
        "check data/sample.csv --keep",
        "check data/sample.csv --stats",
        "generate --count 5 -o",
    ] {
        scratch.run(&format!("{args} /dev/full")).exits(2).says("cannot write /dev/full: No space");
    }
    let full = File::options().write(true).open("/dev/full").unwrap();
    finish(scratch.command("check data/sample.csv").stdout(full), b"")
        .exits(2)
        .says("standard output");
}

/// Starts a check whose input never ends, and waits until results arrive.
fn started(scratch: &Scratch, command: &mut Command) -> std::process::Child {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let rows = format!("{}\n", scratch.board(0)).repeat(100);
    std::thread::spawn(move || while stdin.write_all(rows.as_bytes()).is_ok() {});
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    child
}

#[test]
fn a_closed_pipe_ends_the_run_silently() {
    let scratch = Scratch::new();
    for args in ["check --keep kept.txt", "generate --count 1000000000"] {
        let mut child = started(&scratch, &mut scratch.command(args));
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
    }
    assert!(!scratch.path("kept.txt").exists() && scratch.partial_files().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_leaves_the_old_file_and_no_litter_and_ends_the_process() {
    use std::os::unix::process::ExitStatusExt;
    let scratch = Scratch::new();
    scratch.write("kept.txt", "old");
    // The last is sent a signal that it ignores, as under `nohup`, and then one that it does not.
    for (ignored, sent, number) in
        [("", "INT", 2), ("", "TERM", 15), ("", "HUP", 1), ("HUP", "HUP TERM", 15)]
    {
        // A test run in the background would pass on an ignored SIGINT.
        let mut command = scratch.program("env");
        command.args(["--default-signal=INT,TERM,HUP", &format!("--ignore-signal={ignored}")]);
        let mut child = started(&scratch, command.args([BINARY, "check", "--keep", "kept.txt"]));
        assert_eq!(scratch.partial_files().len(), 1);
        for signal in sent.split(' ') {
            finish(
                scratch.program("sh").args(["-c", &format!("kill -{signal} {}", child.id())]),
                b"",
            )
            .exits(0);
        }
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((&scratch.read("kept.txt")[..], scratch.partial_files().len()), ("old", 0));
    }
}

#[test]
fn an_inherited_descriptor_is_written_to_and_not_replaced() {
    let scratch = Scratch::new();
    let shell = |flags: &str| {
        let line = format!("\"$0\" check -q data/sample.csv {flags}");
        finish(scratch.program("sh").args(["-c", &line, BINARY]), b"")
    };
    for flags in ["--stats /dev/fd/3 3>>log", "--stats /dev/stderr 2>>log"] {
        scratch.write("log", "earlier\n");
        shell(flags).exits(0);
        assert!(scratch.read("log").starts_with("earlier\n{"));
    }
    shell("--stats /dev/fd/1").exits(2).says("would both write");
}

#[test]
#[cfg(target_os = "linux")]
fn a_replaced_file_keeps_its_owner_and_its_acl() {
    use std::os::unix::fs::{MetadataExt, chown};
    let scratch = Scratch::new();
    let name = "system.posix_acl_access";
    let path = scratch.path("out.csv");
    scratch.write("out.csv", "old");
    // The owner and user 7 may write, the group nothing. The mask shows as the mode's group bits.
    let entries = [(1u16, 6u16, !0u32), (2, 6, 7), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
    let entries = entries.map(|(tag, bits, id)| {
        [&tag.to_le_bytes()[..], &bits.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    // Neither works for every user on every file system. Whatever did work must be kept.
    let _ = rustix::fs::setxattr(
        &path,
        name,
        &[&[2, 0, 0, 0], &entries.concat()[..]].concat(),
        rustix::fs::XattrFlags::empty(),
    );
    let _ = chown(&path, Some(5), Some(6));
    let access = || {
        let (metadata, mut acl) = (path.metadata().unwrap(), [0; 64]);
        (
            metadata.uid(),
            metadata.gid(),
            metadata.mode(),
            rustix::fs::getxattr(&path, name, &mut acl).ok(),
            acl,
        )
    };
    let before = access();
    scratch.run("check data/sample.csv -o out.csv").exits(0);
    assert_eq!((access(), scratch.read("out.csv").lines().count()), (before, 101));
}

#[test]
fn a_failed_rename_names_the_outputs_already_replaced() {
    let scratch = Scratch::new();
    let mut child = scratch.command("check -o out.csv --keep kept.txt").spawn().unwrap();
    while scratch.partial_files().len() < 2 {
        std::thread::yield_now();
    }
    fs::create_dir(scratch.path("kept.txt")).unwrap();
    child.stdin.take().unwrap().write_all(scratch.board(0).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("already replaced: out.csv"));
}
