//! Known boards, written in random dialects, get their known verdicts.

use fastrand::Rng;

use super::*;

#[test]
fn any_dialect_gives_the_same_verdicts() {
    let mut rng = Rng::with_seed(30);
    for _ in 0..1500 {
        let separator = pick(&mut rng, &[",", ";", "\t", "|", ":", " ", "   ", ", ", " | "]);
        let line_end = pick(&mut rng, &["\n", "\r\n", "\r"]);
        let blank = pick(&mut rng, &[".", "0", "_", "-", "*"]);
        // After a space, a quote does not shield an array's commas.
        let array = if separator == ", " { "plain" } else { "array" };
        let spelling = pick(&mut rng, &["plain", "plain", "plain", array, "columns"]);
        let quote = if spelling == "array" { "\"" } else { pick(&mut rng, &["", "", "\""]) };
        let mut columns = vec!["puzzle"];
        columns.extend(["id", "solution", "level"].into_iter().filter(|_| rng.bool()));
        rng.shuffle(&mut columns);

        let field = |text: &str| format!("{quote}{text}{quote}");
        let board = |template: &str| {
            let cells = spelled(template).replace('.', blank);
            match spelling {
                "plain" => field(&cells),
                "array" => field(&format!(
                    "{:?}",
                    cells
                        .bytes()
                        .map(|cell| (cell & 15) % 10 * u8::from(cell.is_ascii_digit()))
                        .collect::<Vec<_>>()
                )),
                _ => cells
                    .chars()
                    .map(|cell| field(&cell.to_string()))
                    .collect::<Vec<_>>()
                    .join(separator),
            }
        };
        let mut lines: Vec<String> = Vec::new();
        if rng.u8(..3) == 0 {
            lines.extend(
                ["Collected Sudoku, vol. 2 (all levels), by the evening club of 1999", ""]
                    .map(String::from),
            );
        }
        if rng.bool() {
            let name = |name: &&str| match (*name, spelling) {
                ("puzzle" | "solution", "columns") => (0..81)
                    .map(|cell| field(&format!("{name}{cell}")))
                    .collect::<Vec<_>>()
                    .join(separator),
                _ => field(&if rng.bool() { name.to_uppercase() } else { name.to_string() }),
            };
            lines.push(columns.iter().map(name).collect::<Vec<_>>().join(separator));
        }
        let mut expected = Vec::new();
        for row in 0..rng.usize(1..12) {
            let with_solutions = columns.contains(&"solution");
            let (puzzle, verdict) = [
                ("$P", "valid"),
                ("$I", "box"),
                ("$Q", if with_solutions { "changed-clue" } else { "valid" }),
            ][rng.usize(..3)];
            let value = |column: &&str| match *column {
                "puzzle" => board(puzzle),
                "solution" => board("$S"),
                "id" => field(&(100 + row).to_string()),
                _ => field("hard"),
            };
            lines.push(columns.iter().map(value).collect::<Vec<_>>().join(separator));
            expected.push(format!("{}:{verdict}", lines.len()));
            if rng.u8(..6) == 0 {
                lines.push(pick(&mut rng, &["", "  ", "# a comment"]).into());
            }
        }
        let text = pick(&mut rng, &["", "\u{feff}"]).to_owned()
            + &lines.join(line_end)
            + pick(&mut rng, &["", line_end]);
        assert_eq!(read_with(&text, Options::default()), expected.join(" "), "{text:?}");
    }
}
