//! Puzzles that are each followed by their solution, where a block or a batch may end between the two.

use super::*;

/// The boards in turn, and the status of each row that they make.
fn random_pairs(count: usize, rng: &mut Rng) -> (Vec<String>, Vec<&'static str>) {
    let (mut boards, mut statuses, first_grid) = (Vec::new(), Vec::new(), random_grid(rng));
    let mistyped = |board: String| format!("{}x{}", &board[..40], &board[41..]);
    for index in 0..count {
        let grid = shuffled(&first_grid, rng);
        let [puzzle, solution, other] = [puzzle_of(&grid, 30, rng), grid, shuffled(&grid, rng)]
            .map(|cells| String::from_utf8(cells.into()).unwrap());
        let (pair, status) = match rng.u8(..if index < 5 { 1 } else { 8 }) {
            1 => (vec![puzzle, other], "bad-solution"),
            2 => (vec![puzzle, mistyped(solution)], "bad-solution"),
            3 => (vec![mistyped(puzzle), solution], "malformed"),
            4 => (vec![solution], "valid"),
            _ => (vec![puzzle, solution], "valid"),
        };
        boards.extend(pair);
        statuses.push(status);
    }
    (boards, statuses)
}

fn statuses_of(report: &Report) -> Vec<&str> {
    report.results.lines().skip(1).filter_map(|row| row.split(',').nth(1)).collect()
}

#[test]
fn pairs_are_one_row_however_they_are_cut() {
    let mut rng = Rng::with_seed(24);
    let in_lines =
        |board: &str| String::from_iter((0..9).map(|row| format!("{}\n", &board[row * 9..][..9])));
    for round in 0..100 {
        let (boards, expected) = random_pairs(rng.usize(5..20), &mut rng);
        let written =
            |write: &dyn Fn(&str) -> String| Vec::from_iter(boards.iter().map(|it| write(it)));
        let text = match round % 5 {
            0 => boards.join("\n"),
            1 => format!("id,board\n{}", written(&|board| format!("7,{board}\r\n")).concat()),
            2 => written(&in_lines).join("\n"),
            3 => format!("[{}]", written(&|board| format!("\"{board}\"")).join(",\n")),
            _ => written(&|board| format!("{{\"board\": \"{board}\"}}\n")).concat(),
        };
        let found = report_every_way(text.as_bytes(), &Options::default(), &mut rng);
        assert_eq!(statuses_of(&found), expected, "{text}");
    }
}

#[test]
fn a_full_batch_does_not_part_a_pair() {
    let (boards, expected) =
        random_pairs(3 * crate::limits::MAX_BATCH_ROWS, &mut Rng::with_seed(25));
    let text = boards.join("\n");
    let options = Options { block_size: Some(text.len() + 1), ..Options::default() };
    assert_eq!(statuses_of(&report(Input::reader("dump", text.as_bytes()), options)), expected);
}
