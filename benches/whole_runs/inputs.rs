//! Makes the inputs, from the boards of `ninefold generate`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::timing::NINEFOLD;
use super::{parquet_file, shuffled};

/// Puzzles and solutions. Longer inputs repeat them.
pub struct Inputs {
    folder: PathBuf,
    boards: Vec<(String, String)>,
    invalid: Vec<(String, String)>,
    proper: Vec<(String, String)>,
}

fn generated(arguments: &str) -> Vec<(String, String)> {
    let output = Command::new(NINEFOLD)
        .args(["generate", "--solutions"])
        .args(arguments.split(' '))
        .output();
    let csv = String::from_utf8(output.expect("the binary runs").stdout).expect("ASCII");
    csv.lines().skip(1).map(|line| (line[..81].into(), line[82..].into())).collect()
}

/// Cells with `gap` between them, in rows with `row_gap` between those.
fn spelled(board: &str, gap: &str, row_gap: &str) -> String {
    let cells: Vec<String> = board.chars().map(|cell| cell.to_string().replace('.', "0")).collect();
    cells.chunks(9).map(|row| row.join(gap)).collect::<Vec<_>>().join(row_gap)
}

fn drawn(board: &str) -> String {
    let spaced = spelled(board, " ", "\n").replace('0', "_");
    let lines: Vec<String> = spaced
        .lines()
        .map(|line| format!("{} | {} | {}\n", &line[..5], &line[6..11], &line[12..]))
        .collect();
    lines.chunks(3).map(<[String]>::concat).collect::<Vec<_>>().join("------+-------+------\n")
}

/// A map that this solution fits: the boxes, with some cells of equal digits swapped between them.
fn map(solution: &str, rng: &mut fastrand::Rng) -> String {
    let mut regions: Vec<char> =
        (0..81u8).map(|cell| char::from(b'1' + cell / 27 * 3 + cell % 9 / 3)).collect();
    for (a, b) in [(); 60].map(|()| (rng.usize(..81), rng.usize(..81))) {
        if solution[a..=a] == solution[b..=b] {
            regions.swap(a, b);
        }
    }
    regions.into_iter().collect()
}

impl Inputs {
    pub fn new(folder: &Path) -> Inputs {
        fs::create_dir_all(folder).expect("room for the inputs");
        let [boards, invalid, proper] = [
            "--count 1000000 --invalid 0.01",
            "--count 100000 --invalid 1",
            "--count 20000 --proper",
        ]
        .map(generated);
        Inputs { folder: folder.into(), boards, invalid, proper }
    }

    /// Writes the input with this name and so many boards, unless it is there already.
    pub fn path(&self, name: &str, count: usize) -> PathBuf {
        let path = self.folder.join(format!("{count}-{name}"));
        let partial = self.folder.join("partial");
        if !path.exists() {
            self.write(name, count, &partial)
                .and_then(|()| fs::rename(&partial, &path))
                .expect("room for the inputs");
        }
        path
    }

    fn write(&self, name: &str, count: usize, path: &Path) -> std::io::Result<()> {
        let source = match name {
            "invalid.txt" => &self.invalid,
            "proper.txt" | "full.txt" => &self.proper,
            _ => &self.boards,
        };
        let rows = source.iter().cycle().take(count);
        if name == "folder" {
            fs::create_dir_all(path)?;
            let lines: Vec<String> = rows.map(|(puzzle, _)| format!("{puzzle}\n")).collect();
            return lines.chunks(1000).enumerate().try_for_each(|(index, lines)| {
                fs::write(path.join(index.to_string()), lines.concat())
            });
        }
        if name == "two-files" {
            let (puzzles, solutions): (String, String) = rows
                .map(|(puzzle, solution)| (format!("{puzzle}\n"), format!("{solution}\n")))
                .unzip();
            fs::create_dir_all(path)?;
            return fs::write(path.join("puzzles"), puzzles)
                .and_then(|()| fs::write(path.join("solutions"), solutions));
        }
        if name.ends_with(".parquet") {
            let as_lists = name == "lists.parquet";
            return parquet_file::write(&rows.collect::<Vec<_>>(), as_lists, File::create(path)?)
                .map_err(std::io::Error::other);
        }
        let mut file: Box<dyn Write> = Box::new(File::create(path)?);
        if name.ends_with(".gz") {
            file = Box::new(flate2::write::GzEncoder::new(file, Default::default()));
        }
        let mut file = BufWriter::new(file);
        let element = if name == "int64.npy" { "<i8" } else { "|u1" };
        let npy_header =
            format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({count}, 81), }}");
        let (start, end) = match name {
            "utf-16.txt" => (b"\xFF\xFE".into(), ""),
            "boards.npy" | "tokens.npy" | "int64.npy" => {
                ([b"\x93NUMPY\x01\0\x76\0", format!("{npy_header:117}\n").as_bytes()].concat(), "")
            }
            "pairs.json" => (b"[".into(), "]"),
            "games.xml" | "nested.xml" | "deep.xml" => (b"<games>\n".into(), "</games>\n"),
            _ => (Vec::new(), ""),
        };
        file.write_all(&start)?;
        let rng = &mut fastrand::Rng::with_seed(0);
        for (id, (puzzle, solution)) in rows.enumerate() {
            let object =
                || format!(r#"{{"id": {id}, "puzzle": "{puzzle}", "solution": "{solution}"}}"#);
            let digits = || puzzle.bytes().map(|cell| cell.saturating_sub(b'0'));
            match name {
                "pairs.csv" => write!(file, "{puzzle},{solution}\r\n"),
                "ragged.csv" => writeln!(file, "{id},{puzzle},{solution},{}", id * 31 % 17),
                "quoted.csv" => writeln!(file, "\"{id}\",\"{puzzle}\",\"{solution}\""),
                "notes.csv" => writeln!(
                    file,
                    "{puzzle},\"Made on day {id} by a generator, and rated 3 of 5 by those who solved it.\""
                ),
                "arrays.txt" => writeln!(file, "[[{}]]", spelled(puzzle, ", ", "], [")),
                "cells.csv" => writeln!(file, "{}", spelled(puzzle, ",", ",")),
                "grids.txt" => writeln!(file, "Grid {id}\n{}", spelled(puzzle, "", "\n")),
                "full.txt" => writeln!(file, "{solution}"),
                "pairs.jsonl" => writeln!(file, "{}", object()),
                "pairs.json" => write!(file, "{}{}", if id == 0 { "" } else { ", " }, object()),
                "games.xml" => writeln!(file, "<game data=\"{puzzle}\"/>"),
                "nested.xml" => writeln!(file, "<game><id>{id}</id><data>{puzzle}</data></game>"),
                "deep.xml" => {
                    writeln!(file, "<game><info><id>{id}</id></info><data>{puzzle}</data></game>")
                }
                "sparse.ts" => {
                    let code =
                        format!("  const width = Math.max(cells.length, {id}); // At least.\n");
                    writeln!(file, "{}  load(\"{puzzle}\");", code.repeat(99))
                }
                "scattered.java" => {
                    let rows = spelled(puzzle, ", ", "};\nrows.add(row);\nrow = new int[] {");
                    writeln!(file, "row = new int[] {{{rows}}};\nrows.add(row);\nsave(rows);")
                }
                "boards.npy" => file.write_all(&digits().collect::<Vec<_>>()),
                "tokens.npy" => {
                    file.write_all(&digits().map(|digit| digit + 1).collect::<Vec<_>>())
                }
                "int64.npy" => file.write_all(
                    &digits().flat_map(|digit| i64::from(digit).to_le_bytes()).collect::<Vec<_>>(),
                ),
                "x-blanks.txt" => writeln!(file, "{}", puzzle.replace('.', "x")),
                "utf-16.txt" => file.write_all(
                    &puzzle.bytes().chain(*b"\r\n").flat_map(|byte| [byte, 0]).collect::<Vec<_>>(),
                ),
                "malformed.txt" => writeln!(file, "{}", &puzzle[1..]),
                "empty-cells.csv" => {
                    writeln!(file, "{}", spelled(puzzle, ",", ",").replace('0', ""))
                }
                "float-cells.csv" => writeln!(
                    file,
                    "{}",
                    format!("{}.0", spelled(puzzle, ".0,", ".0,")).replace("0.0", "")
                ),
                "nulls.jsonl" => writeln!(
                    file,
                    r#"{{"puzzle": [[{}]]}}"#,
                    spelled(puzzle, ", ", "], [").replace('0', "null")
                ),
                "drawn.txt" => writeln!(file, "{}", drawn(puzzle)),
                "source.ts" => writeln!(file, "  {{ id: {id}, grid: \"{puzzle}\" }},"),
                "notes.md" => {
                    writeln!(file, "## Puzzle {id}\n\n```\n{}\n```\n", spelled(puzzle, " ", "\n"))
                }
                "replies.jsonl" => {
                    let thoughts =
                        format!("Row {} lacks one digit, so try that.\\n", id % 9 + 1).repeat(30);
                    writeln!(
                        file,
                        r#"{{"puzzle": "{puzzle}", "reply": "{thoughts}<answer>{solution}</answer>"}}"#
                    )
                }
                "jigsaw.csv" => writeln!(file, "{puzzle},{}", map(solution, rng)),
                "mixed.jsonl" => {
                    let gap = ["", " ", ",", ", "][rng.usize(..4)];
                    writeln!(
                        file,
                        r#"{{"puzzle": "{}"}}"#,
                        spelled(puzzle, gap, [gap, "\\n"][rng.usize(..2)])
                    )
                }
                "hard.txt" => writeln!(file, "{}", shuffled::hard(rng)),
                "4x4.txt" => writeln!(file, "{}", shuffled::half_filled(2, rng)),
                "16x16.txt" => writeln!(file, "{}", shuffled::half_filled(4, rng)),
                "25x25.txt" => writeln!(file, "{}", shuffled::half_filled(5, rng)),
                _ => writeln!(file, "{puzzle}"),
            }?;
        }
        file.write_all(end.as_bytes()).and_then(|()| file.flush())
    }
}
