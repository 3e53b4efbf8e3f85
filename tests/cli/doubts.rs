//! A doubt is exit 2 and leaves older outputs alone, and the flag that its message names settles it.

use super::*;

/// Replaces `$P` and `$Q` with two puzzles, and `$S` and `$T` with their solutions.
fn spelled(scratch: &Scratch, text: &str) -> String {
    let sample = scratch.read("data/sample.csv");
    let boards = sample.lines().skip(1).flat_map(|line| line.split(','));
    ["$P", "$S", "$Q", "$T"]
        .iter()
        .zip(boards)
        .fold(text.into(), |text, (name, board)| text.replace(name, board))
}

#[test]
fn each_doubt_is_settled_by_its_flag() {
    let scratch = Scratch::new();
    scratch.write("ids.csv", spelled(&scratch, "id,solution\n2,$S\n"));
    scratch.write("cut.txt", spelled(&scratch, "$Q\n$Q\n") + &"12.".repeat(20));
    let turned = "1.....\n..1...\n".replace('\n', "") + &".".repeat(24);
    let turned = format!("{turned}\n").repeat(3);
    let (foreign, from_zero) =
        ("$P\n$P\n$P\n".to_owned() + &"12?".repeat(27), scratch.read("data/from-zero.txt"));
    let diagonal = scratch.read("data/diagonal.txt");
    for (text, flags, cause, remedy) in [
        ("a,b\n$P,$Q\n", "", "holds puzzles too", "--column a"),
        ("solution,puzzle\n$P,$S\n", "", "names and content disagree", "--column 1"),
        ("puzzle,solution\nlost,$S\n", "", "where the puzzles belong", "--column 2"),
        (
            "puzzle,prediction\n$P,I give up\n",
            "",
            "holds solutions or predictions",
            "--solution none",
        ),
        ("$P\n$Q\n$S\n$T\n", "", "were not paired", "--solution none"),
        ("$S\n$T\n", "--unique-solution", "nothing to solve", "--column 1"),
        (&from_zero, "", "may count from 0", "--digits 0-8"),
        (&turned, "--size 6", "boxes of 3 rows", "--box 3x2"),
        (&diagonal, "--unique-solution", "would not under diagonal", "--rule diagonal"),
        ("1...............,AAABACBBCCDBCDDD\n", "--size 4", "maps of regions", "--regions 2"),
        (
            "{\"note\": \"Try $Q first\", \"all\": [\"$P\", \"$P\"]}",
            "",
            "would get no row",
            "--format prose",
        ),
        ("[{\"puzzle\": \"$P\", \"puzzle\": \"$Q\"}]", "", "occurs twice", "--format prose"),
        ("puzzle,note\n$P,\"a\n$Q,b\"\n$P,c\n", "", "swallows a line", "--format prose"),
        ("<a><g d=\"$P\"/>&more;</a>", "", "&more;", "--format prose"),
        (&foreign, "", "symbols are not known", "--blank ."),
        ("$P\n$P\n1234341221434321\n", "", "is 4x4", "--size 9"),
    ] {
        scratch.write("dump", spelled(&scratch, text));
        scratch.write("old.txt", "old");
        let command = format!("check dump -q --export old.txt {flags}");
        let flag = remedy.split(' ').next().unwrap();
        let run = scratch.run(command.trim_end()).exits(2).says(cause).says(flag);
        assert_eq!((run.err.matches("error:").count(), &scratch.read("old.txt")[..]), (1, "old"));
        let run = scratch.run(&format!("{} {remedy}", command.trim_end()));
        assert!(run.code < 2 && run.err.is_empty(), "{text} {run:?}");
    }
    let replies =
        "{\"puzzle\": \"$P\", \"chat\": [{\"text\": \"Try $T\"}, {\"text\": \"It is $S\"}]}\n";
    for (text, doubted, cause, settled) in [
        (replies, "--extract --solution chat", "several texts", "--extract --solution chat.1.text"),
        ("id,puzzle\n1,$P\n", "--solution-file ids.csv", "has the id 2", "--solution none"),
        ("$P\n", "--against cut.txt", "cannot be compared", "--against data/three-boards.txt"),
        ("2\n$P\n5$P\n", "--keep kept.txt", "the count above", "--export kept.txt"),
    ] {
        scratch.write("dump", spelled(&scratch, text));
        scratch.run(&format!("check dump {doubted}")).exits(2).says(cause);
        let run = scratch.run(&format!("check dump -q {settled}"));
        assert!(run.code < 2 && run.err.is_empty(), "{text} {run:?}");
    }
}

#[test]
fn a_doubt_about_a_file_to_compare_with_is_settled_by_a_check_of_its_own() {
    let scratch = Scratch::new();
    scratch.write("test", spelled(&scratch, "$Q\n"));
    for (train, flags) in [
        ("$P,$Q\n$Q,$P\n", "--column 2"),
        ("<a><b>$P</b><b>$P</b><c>Try $Q now</c></a>", "--format prose"),
    ] {
        scratch.write("train", spelled(&scratch, train));
        let flag = flags.split(' ').next().unwrap();
        scratch.run("check test --against train").exits(2).says(flag).says("this file alone");
        assert!(!scratch.run("check train").exits(2).err.contains("this file alone"));
        scratch.run(&format!("check train {flags} --export plain")).exits(0);
        assert_eq!(scratch.run("check test --against plain").column("reason"), ["against"]);
    }
}

#[test]
fn a_clean_dump_with_harmless_extras_is_silent() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(70));
    fs::create_dir(scratch.path("app")).unwrap();
    scratch.write("app/LICENSE", fs::read(project("LICENSE")).unwrap());
    scratch.write("app/package.json", "{\"name\": \"app\", \"version\": \"1.2.0\"}");
    let sample = scratch.read("data/sample.csv");
    for round in 0..60 {
        let mut names = vec!["id", "rating", "given", "note", "copy", "solution", "date"];
        names.retain(|_| rng.bool());
        names.push("puzzle");
        rng.shuffle(&mut names);
        let count = rng.usize(1..100);
        let records = sample.lines().skip(1).take(count).map(|line| {
            let (puzzle, solution) = line.split_once(',').unwrap();
            let value = |name: &&str| match *name {
                "id" => rng.u128(..).to_string(),
                "rating" => rng.f64().to_string(),
                "given" => String::from_iter(
                    puzzle.chars().map(|it| if ".0".contains(it) { '0' } else { '1' }),
                ),
                "note" => ["", "hard, see 3", "two\nlines"][rng.usize(..3)].into(),
                "date" => "2024-01-31 12:00:00".into(),
                "solution" => solution.into(),
                _ => puzzle.into(),
            };
            Vec::from_iter(names.iter().zip(Vec::from_iter(names.iter().map(value))))
        });
        let written = |record: Vec<(&&str, String)>| match round % 3 {
            0 => Vec::from_iter(record.iter().map(|(_, value)| format!("\"{value}\""))).join(","),
            1 => format!(
                "{{{}}}",
                Vec::from_iter(record.iter().map(|(name, value)| format!("{name:?}: {value:?}")))
                    .join(", ")
            ),
            _ => format!(
                "<game {}/>",
                String::from_iter(
                    record.iter().map(|(name, value)| format!("{name}=\"{value}\" "))
                )
            ),
        };
        let [start, end] = [[&names.join(",")[..], ""], ["", ""], ["<games>", "</games>"]]
            [round % 3]
            .map(String::from);
        scratch.write(
            "app/dump",
            format!("{start}\n{}\n{end}", Vec::from_iter(records.map(written)).join("\n")),
        );
        let run = scratch.run("check app -q").exits(0);
        assert_eq!(
            (run.column("line").len(), &run.err[..]),
            (count, ""),
            "{}",
            scratch.read("app/dump")
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_memory_or_on_files_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("old.csv", "old");
    let limited =
        |script: &str| finish(scratch.program("sh").args(["-c", script, BINARY]), b"").exits(2);
    limited("ulimit -f 1; exec \"$0\" check data/sample.csv --with-board -o old.csv")
        .says("too large");
    limited("\"$0\" generate --count 100000000 --clues 20 2>/dev/null | (ulimit -d 40000; exec \"$0\" check --duplicates -j1 --rows none -o old.csv)").says("memory");
    assert_eq!(scratch.read("old.csv"), "old");
}

#[test]
fn a_warning_comes_with_advice_and_is_a_problem_only_if_strict() {
    let scratch = Scratch::new();
    scratch.write("dump", spelled(&scratch, "$P\n# $Q\n"));
    scratch.run("check dump").exits(0).says("a comment has a board").says("--format prose");
    scratch.run("check dump --strict").exits(1);
    scratch.write("solutions", spelled(&scratch, "# $T\n$S\n"));
    scratch
        .pipe(spelled(&scratch, "$P"), "check --solution-file solutions")
        .exits(0)
        .says("solutions: a comment");
    let foreign =
        spelled(&scratch, &"$P\n".repeat(9)) + &format!("{}\n", "12?".repeat(27)).repeat(3);
    scratch.pipe(foreign, "check").exits(1).says("no digit or blank: 3").says("--blank");
}

#[test]
fn a_bad_row_of_a_file_to_compare_with_is_a_doubt_if_it_may_have_been_a_board() {
    let scratch = Scratch::new();
    scratch.write("test.txt", spelled(&scratch, "$P"));
    for (train, code) in [
        ("$Q\n$Q\n$P?!\n", 2),
        ("{\"puzzle\": \"$Q\"}\n{\"puzzle\": \"$Q\"}\n{\"puzzle\": \"$P", 2),
        ("$Q\n$Q\nThese were made in 2024, with a program of my own.\n", 0),
        ("$Q\n$Q\n1234341221434321\n", 0),
    ] {
        scratch.write("train", spelled(&scratch, train));
        scratch.run("check test.txt --against train").exits(code);
    }
}
