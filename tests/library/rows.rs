//! Which lines are rows, and which are skipped.

use super::*;

#[test]
fn separators_and_line_ends() {
    assert_reads(&[
        ("$P\n$I\r\n$Q\r$Z", "1:valid 2:box 3:valid 4:valid"),
        ("\u{feff}$P\n\u{feff}$I\n\u{1a}", "1:valid 2:box"),
        ("$P  a comment, with; every|mark: \"in it\n$I\t#2\n", "1:valid 2:box"),
        ("  a1 $Z  7.2\n b22 $I 11.0\n", "1:valid 2:box"),
        ("\"two words\" \"$P\"\n\"one\" \"$I\"\n", "1:valid 2:box"),
        ("a b\t\t$P\nc\td\t$I\n", "1:valid 2:box"),
        ("1 , $P\u{a0}, \"$S\"\n2, \"$Q\" ,$S\n", "1:valid 2:changed-clue"),
        ("$P:1\n$I:0\n", "1:valid 2:box"),
        ("sep=~\na~$P\n", "2:valid"),
        ("[\n  \"$P\",\n  \"$I\"\n]\n", "2:valid 3:box"),
        ("```csv\n$P\n```\n", "2:valid"),
    ]);
}

#[test]
fn titles_headers_and_comments_are_skipped() {
    let dashes = "-".repeat(81);
    assert_reads(&[
        ("My Sudoku puzzles, 2nd edition\n2\n\n$P\n \n$Q\n", "4:valid 6:valid"),
        ("Top 95\n$P 1.2\n", "2:valid"),
        ("Puzzles with solutions\n$S\n", "2:valid"),
        ("Exported 2024-01-01 12:00:00.123456,,\n,,\nid,x,y\n1,$P,2\n,,\n", "4:valid"),
        ("| id | puzzle |\n|---:|:--|\n| 1 | $P |\n", "3:valid"),
        (&format!("puzzle\n{dashes}\n$P\n{dashes}\n"), "3:valid 4:valid"),
        (
            &format!("{}$P\n", (0..30).map(|line| format!("Note {line}\n")).collect::<String>()),
            "31:valid",
        ),
        ("0,1\n$P,$S\n", "2:valid"),
        (",0\n0,$P\n", "2:valid"),
        ("id,puzzle\n1,$P\n\u{feff}id,puzzle\r\n2,$Q\nid,board\n", "2:valid 4:valid 5:length"),
        (
            "# about $Q\n#$I\n$P\n# ---------------------------------------------------------\n#TODO\n",
            "3:valid warning: *a comment has a board*line 1",
        ),
        ("id,puzzle\n# see a,\"b\n#1,$P\n#2,$D\n#3\n\"# quoted, too\",\n", "3:valid 4:length"),
    ]);
}

#[test]
fn the_rulers_of_a_drawn_table_are_skipped() {
    assert_reads(&[
        ("+--+---+\n|id|puzzle|\n+==+===+\n|1|$P|\n+--+---+\n|2|$I|\n+--+---+\n", "4:valid 6:box"),
        ("┌─┬─┐\n│ id │ puzzle │\n├─┼─┤\n│ 1 │ $P │\n│ 2 │ │\n└─┴─┘\n", "4:valid 5:length"),
        ("======\n$P\n---\n$Q\n======\n", "2:valid 3:length 4:valid"),
        ("$P\n======\n$Q\n", "1:valid 2:length 3:valid"),
    ]);
}

#[test]
fn a_damaged_first_row_is_not_a_title() {
    let letters = PUZZLE.replace('.', "x");
    assert_reads(&[
        ("$D\n$P\n", "1:length 2:valid"),
        ("#$D\n$P\n", "1:character 2:valid"),
        (&format!("{letters}\n$P\n"), "1:character 2:valid"),
        (&format!("{}\n$P\n", PUZZLE.replacen("...", "abc", 6)), "1:character 2:valid"),
        (&format!("{}\n$P\n", PUZZLE.replace("...", "…")), "1:valid 2:valid"),
        (&format!("{}\n$P\n", PUZZLE.replace("...", "—")), "1:length 2:valid"),
        ("12..3....4..5\n$P\n", "1:length 2:valid"),
        (
            &format!(
                "{}\n$P\n$P\n",
                PUZZLE.chars().flat_map(|cell| [cell, ',']).collect::<String>()
            ),
            "1:valid 2:valid 3:valid",
        ),
        (
            &format!(
                "{}\n$P\n",
                (0..9).map(|row| &PUZZLE[row * 9..][..9]).collect::<Vec<_>>().join("/")
            ),
            "1:valid 2:valid",
        ),
        ("4.3E+78\n$P\n", "1:spreadsheet 2:valid"),
        ("#N/A\n$P\n#REF!\n", "1:length 2:valid 3:length"),
        (",$S\n$P,$S\n", "1:missing 2:valid"),
        ("1,,3.5\n2,$P,1.0\n", "1:missing 2:valid"),
        ("1,oops\n2,$P\n", "1:length 2:valid"),
        ("$P;$S\n$P,$S\n$P,$S\n", "1:length 2:valid 3:valid"),
        ("puzzle\noops\n$P\nTotal: 1\n", "2:length 3:valid 4:length"),
    ]);
}

#[test]
fn quotes() {
    assert_reads(&[
        ("note,puzzle\n\"a\nb\",$P\n5\" wide,$I\n", "2:valid 4:box"),
        ("$P,\"oops\n$I,x\"\n$Q,y\n", "error: dump, line 1: a quote swallows*"),
        ("$P,ok\n$Q,\"oops\n$P,ok\n", "1:valid error: dump, line 2: a quote opens*"),
        ("\"oops,$P\n1,$Q\n2,$Q\n3,$Q\n", "error: dump, line 1: a quote opens*"),
        ("\"oops,$P\n1,$Q\"\n2,$P\n3,$P\n", "error: dump, line 1: a quote swallows*"),
        ("id,puzzle\n1,\"$P", "error: dump, line 2: a quote opens*"),
        ("\"Best puzzles\n1,$P\n", "2:valid"),
    ]);
}

#[test]
fn inputs_without_boards() {
    assert_reads(&[
        ("", "error: dump: no boards found: it is empty*"),
        ("puzzle,solution\n", "error: dump: no boards found*"),
        ("Read me.\nCall 123456789\n", "error: dump: no boards found*"),
        ("[{\"puzzle\": \"$P\"}]", "1:valid"),
        ("{\"a\": 1}\n{\"puzzle\": \"$P\"}\n", "1:missing 2:valid"),
        ("<games>\n<game data=\"$P\"/>\n</games>", "2:valid"),
        ("[\"$P\", \"$Q\"]", "1:valid 2:valid"),
        (&format!("{:?}", [[[0; 9]; 9]; 2]), "1:valid 2:valid"),
        ("PAR1\u{15}\u{4}$P\n", "error: dump: Parquet is not read*"),
        ("\0\u{1}\u{2}\u{3}\n$P\n", "error: dump: it is binary data*"),
        ("<My puzzles>\n{easy}\n$P a stray \0\n", "3:valid"),
    ]);
}

#[test]
fn the_words_of_a_text_do_not_hide_its_blank() {
    let board = Vec::from_iter(PUZZLE.replace('.', "x").chars().map(String::from)).join(" ");
    let text = format!("{}\n{board}\n", "It is the best of the lot. ".repeat(80)).repeat(2);
    let mut options = Options::default();
    options.format = Some(ninefold::Format::Prose);
    assert_eq!(read_with(&text, options), "2:valid 4:valid");
}

#[test]
fn a_cell_may_be_an_optional_value_or_a_hexadecimal_byte() {
    for (clue, blank) in [("Just ", "Nothing"), ("Some ", "None"), ("0x0", "0x00")] {
        let cell = |it: char| if it == '.' { blank.into() } else { format!("{clue}{it}") };
        let list = |board: &str| Vec::from_iter(board.chars().map(cell)).join(", ");
        let text = format!("a = [{}]\nb = [{}]\n", list(PUZZLE), list(INVALID));
        let mut options = Options::default();
        options.format = Some(ninefold::Format::Prose);
        assert_eq!(read_with(&text, options), "1:valid 2:box", "{clue}");
    }
}

#[test]
fn another_blank_may_be_a_name_of_the_language() {
    let mut options = Options::default();
    options.format = Some(ninefold::Format::Prose);
    for name in ["np.nan", "undefined", "Cell.EMPTY"] {
        let cells = PUZZLE.chars().map(|cell| cell.to_string().replace('.', name));
        let text = format!("b = [{}]\n", Vec::from_iter(cells).join(", "));
        assert_eq!(read_with(&text, options.clone()), "1:valid", "{name}");
    }
}

#[test]
fn another_blank_is_guessed_between_tags() {
    let cells: String = PUZZLE.replace('.', "x").chars().map(|it| format!("<c>{it}</c>")).collect();
    assert_reads(&[(
        &format!("<a>\n{}</a>", format!("<b>{cells}</b>\n").repeat(2)),
        "2:valid 3:valid",
    )]);
}
