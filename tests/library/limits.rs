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
fn an_endless_line_is_refused_after_a_bounded_read() {
    let grid = "12..3....\n".repeat(9);
    for (start, filler, line) in [
        ("", b'x', 1),
        ("", b'1', 1),
        ("title\n", b'x', 2),
        ("$P\n$P\n", b'.', 3),
        (&grid, b' ', 10),
    ] {
        let start = spelled(start);
        let mut endless = start.as_bytes().chain(std::io::repeat(filler)).take(u64::MAX);
        let trouble =
            Check::new(Options::default()).run([Input::reader("dump", &mut endless)]).unwrap_err();
        assert_eq!(trouble.errors[0].line(), Some(line), "{trouble}");
        assert!(trouble.to_string().contains("1 MiB"));
        assert!(u64::MAX - endless.limit() < 8 * LIMIT as u64);
    }
}
