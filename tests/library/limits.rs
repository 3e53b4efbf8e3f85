//! The row limit.

use std::io::Read;

use super::*;

const LIMIT: usize = 1 << 20;

#[test]
fn a_row_may_be_one_mebibyte_and_no_more() {
    let row = |length: usize| format!("$P,{}\r\n", "x".repeat(length - 82));
    assert_reads(&[
        (&format!("puzzle,note\n{}$I,\n", row(LIMIT)), "2:valid 3:box"),
        (&format!("puzzle,note\n{}$I,\n", row(LIMIT + 1)), "error: dump, line 2: *1 MiB*"),
        (&format!("$P,a\n{}$I,\n", row(LIMIT + 1)), "1:valid error: dump, line 2: *1 MiB*"),
        (&format!("{}\n$P\n", "x".repeat(LIMIT + 1)), "error: dump, line 1: *1 MiB*"),
        (
            &format!("$P,a\n$P,\"{}", "$P,b\n".repeat(20_000)),
            "1:valid error: dump, line 2: *1 MiB*",
        ),
    ]);
}

#[test]
fn a_text_beside_the_records_has_the_same_limit() {
    for template in [
        "{\"a\": [\"$P\", \"$Q\"], \"image\": \"TEXT\"}",
        "<a><b>$P</b><b>$Q</b><image>TEXT</image></a>",
        "<a><b>$P</b><b>$Q</b><image data='TEXT'/></a>",
    ] {
        let with_text = |length: usize| template.replace("TEXT", &"x".repeat(length));
        assert_reads(&[
            (&with_text(LIMIT - 30), "1:valid 2:valid"),
            (&with_text(LIMIT + 20), "1:valid 2:valid error: *1 MiB"),
            (&with_text(3 * LIMIT), "1:valid 2:valid error: *1 MiB"),
        ]);
    }
}

#[test]
fn an_endless_line_is_refused_after_a_bounded_read() {
    let grid = "12..3....\n".repeat(9);
    for (start, filler, line) in [
        ("", b'x', 1),
        ("", b'1', 1),
        ("title\n", b'x', 2),
        ("$P\n$P\n", b'.', 3),
        (&grid, b' ', 10),
    ] {
        // Each thread may have read three blocks ahead, which is less than the limit.
        for threads in [1, 2, 16] {
            let (start, mut options) = (spelled(start), Options::default());
            options.threads = threads.try_into().ok();
            let mut endless = start.as_bytes().chain(std::io::repeat(filler)).take(u64::MAX);
            let trouble =
                Check::new(options).run([Input::reader("dump", &mut endless)]).unwrap_err();
            assert_eq!(trouble.errors[0].place(), Some(ninefold::Place::Line(line)), "{trouble}");
            assert!(trouble.to_string().contains("1 MiB"));
            assert!(u64::MAX - endless.limit() < ((6 + threads) * LIMIT) as u64);
        }
    }
}

fn boards_in_prose(text: &str) -> u64 {
    let mut options = Options::default();
    options.format = Some(ninefold::Format::Prose);
    Check::new(options).run([Input::reader("dump", text.as_bytes())]).unwrap().boards()
}

#[test]
fn prose_may_have_lines_of_any_length() {
    let line = spelled("{id:1,grid:\"$P\"},").repeat(60_000);
    for (above, count) in
        [("", 60_000), ("// minified\n", 60_000), ("$P\n1 2 3 4 5 6 7 8 9\n", 60_001)]
    {
        assert_eq!(boards_in_prose(&(spelled(above) + &line)), count, "{above}");
    }
}

#[test]
fn a_grid_is_found_wherever_endless_numbers_end() {
    // The search looks at the long line before it gives out the grid, and a block often ends in that.
    let grid = Vec::from_iter((0..9).map(|row| &PUZZLE[row * 9..][..9])).join("\n");
    let after = format!("\n\n{grid}\n{}\n", "words ".repeat(2500));
    for length in (2..6).map(|mebibytes| mebibytes * LIMIT - 9000) {
        let text = ["7".repeat(length), after.clone(), "more\n".repeat(LIMIT / 5)].concat();
        assert_eq!(boards_in_prose(&text), 1, "{length}");
    }
}

#[test]
fn a_file_that_shrinks_is_trouble() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, spelled("$P\n").repeat(100_000)).unwrap();
    let mut options = Options::default();
    options.threads = Some(1.try_into().unwrap());
    let check = Check::new(options).on_progress(|_| file.as_file().set_len(82 * 50_000).unwrap());
    assert!(check.run([Input::path(&file)]).unwrap_err().to_string().contains("shrank"));
}

#[test]
fn a_closure_may_wait_for_a_task_that_it_gives_to_rayon() {
    for threads in 1..4 {
        let text = spelled("$P\n").repeat(20_000);
        let mut options = Options::default();
        options.threads = Some(threads.try_into().unwrap());
        let check = Check::new(options).on_progress(|_| {
            let (done, until_done) = std::sync::mpsc::channel();
            rayon::spawn(move || done.send(()).unwrap());
            until_done.recv().unwrap();
        });
        assert_eq!(check.run([Input::reader("dump", text.as_bytes())]).unwrap().boards(), 20_000);
    }
}

#[test]
fn very_short_rows_are_handed_on_in_bounded_pieces() {
    struct Longest(usize);
    impl std::io::Write for Longest {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 = self.0.max(bytes.len());
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let text = spelled("$P\n").repeat(4000) + &"x\n".repeat(200_000);
    let mut longest = Longest(0);
    let summary = Check::new(Options::default())
        .results(&mut longest)
        .run([Input::reader("dump", text.as_bytes())]);
    assert_eq!(summary.unwrap().boards(), 204_000);
    assert!(longest.0 < 1 << 20);
}
