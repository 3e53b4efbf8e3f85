mod numbers;
mod scattered;

use super::*;
use crate::ParseError;
use crate::rule::cell::is_clue;
use crate::rule::conflict::keeps_the_rule;
use crate::rule::grid::Grid;
use crate::rule::size::Size;
use crate::spelling::extract::{Extract, last_board};
use crate::spelling::field;
use crate::testing::{THREE_BOARDS, sized_grid, spelled};

/// Each board as `=` if it is the first of the three boards, and else as what is wrong with it.
fn found_in(template: &str) -> String {
    let board = THREE_BOARDS[0];
    let rows = |gap: &str| (0..9).map(|row| &board[row * 9..][..9]).collect::<Vec<_>>().join(gap);
    let spaced = board.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let text = template
        .replace("$B", board)
        .replace("$G", &rows("\n"))
        .replace("$C", &rows("\n// "))
        .replace("$S", &spaced);
    let alphabet = Alphabet::default();
    let describe = |found: Result<Vec<u8>, ParseError>| match found {
        Ok(cells) if Grid::from_cells(Size::NINE, &cells).to_string() == board => "=".into(),
        Ok(_) => "other".into(),
        Err(error) => error.reason().to_string(),
    };
    boards(&text, &alphabet).into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn boards(text: &str, alphabet: &Alphabet) -> Vec<Result<Vec<u8>, ParseError>> {
    let mut finder = Finder::of_whole(text.as_bytes(), alphabet);
    let mut cells = vec![0; alphabet.size().cells()];
    std::iter::from_fn(|| Some(finder.next(&mut cells)?.outcome.map(|()| cells.clone()))).collect()
}

fn in_pieces(text: &str, width: usize, gap: &str) -> String {
    Vec::from_iter(text.as_bytes().chunks(width).map(String::from_utf8_lossy)).join(gap)
}

#[test]
fn what_stands_around_a_board_is_no_part_of_it() {
    for text in [
        "It is $B.",
        "**$B**.",
        "`$B`",
        "“$B”",
        "a\\n$B",
        "?p=$B&t=1",
        "Grid 1\n$G\n9 rows",
        "So: $S.",
        "**$S**",
        "I think $S I hope",
        "// $C",
        "(7, [$S])",
        "1 2 3 4 5 6 7 8 9\n$G",
        "-----------\n$G\n-----------",
        "<a>$G</a>",
        "level_$B",
        "id7x$B",
        "Answer$S!",
        "```\n$S\n```",
        "example.org/p/$B",
        "levels/7/$B",
        "<!-- $S -->",
        "[a]\" \"$S",
        "$S -> solved",
    ] {
        assert_eq!(found_in(text), "=", "{text}");
    }
    assert_eq!(found_in("$G\n$G\n\n$G\n$B,$B\n$S\n$S"), ["="; 7].join(" "));
}

#[test]
fn bold_may_touch_the_rows_of_a_board_or_close_its_label() {
    for gap in [" ", ", ", "/", "\n", "** **"] {
        for end in ["", ".", "!", " is it"] {
            let text = format!("**Answer:**\n**{}**{end}", in_pieces(THREE_BOARDS[0], 9, gap));
            assert_eq!(found_in(&text), "=", "{text}");
        }
    }
    assert_eq!(found_in("**It is $B** and **$B too**"), "= =");
    let four = Alphabet::usual(Size::new(4).unwrap());
    assert_eq!(boards("**It is 1234341221434321.**", &four), [Ok(b"1234341221434321".into())]);
    assert_eq!(boards("#### 1234 3412 2143 4321", &four), [Ok(b"1234341221434321".into())]);
    assert_eq!(boards("**1234 3412 2143 4321**", &four), [Ok(b"1234341221434321".into())]);
    assert!(matches!(boards("**Answer:** 1 2 3 4 3 ? 1 2 2 1 4 3 4 3 2 1", &four)[..], [Err(_)]));
    assert_eq!(boards("**34 34** 2143 4321", &four), [Ok(b"..3434..21434321".into())]);
}

#[test]
fn punctuation_that_is_no_blank_may_stand_at_the_ends_of_a_board() {
    let board = THREE_BOARDS[0].replace('.', "0");
    for (width, gap) in [(81, ""), (9, " "), (9, "/"), (9, "\n"), (3, " "), (1, " ")] {
        let mut frames = vec![
            "*@*", "***@***", "**@**.", "__@__", "@...", "- @", "* @", "7. @", "2) @", "~~@~~",
        ];
        frames.extend(["_@_", "__@__.", "*@...", "_It is @._"]);
        frames.extend(["Answer - @", "@ - done", "Step 3. @"].iter().filter(|_| gap != "\n"));
        for frame in frames {
            let text =
                format!("So:\n\n{}\n\nDone", frame.replace('@', &in_pieces(&board, width, gap)));
            assert_eq!(found_in(&text), "=", "{text}");
        }
    }
}

#[test]
fn a_small_board_with_one_fault_is_one_damaged_board() {
    let four = Alphabet::usual(Size::new(4).unwrap());
    for text in [
        "43212143321414323214",
        "1234 3412 2341 4123 1234",
        "[4, 2, 1, 3, 1, 3, 4, 2, 2, 1, 3, 4, 3, 4, 2, 1, 1, 3, 4, 2]",
        "**341212341232341**",
        "**3421213442131x42**",
        "<answer>Row 1: 4 2 1 3\nRow 2: 1 3 4 5\nRow 3: 2 1 3 4\nRow 4: 3 4 2 1</answer>",
        "**| 3 | 4 | 2 | 1 |\n| 2 | 1 | 3 | 4 |\n| 2 | 1 | 3 |\n| 1 | 3 | 4 | 2 |**",
    ] {
        assert!(matches!(boards(text, &four)[..], [Err(_)]), "{text}");
    }
}

#[test]
fn blanks_beside_a_few_digits_are_no_punctuation() {
    for blank in [".", "_"] {
        let board = format!("{}534..", &THREE_BOARDS[0][..76]).replace('.', blank);
        let wrapped = format!("{}\n{}", &board[..76], &board[76..]);
        assert_eq!(field::parse(wrapped.as_bytes(), &Alphabet::default()), Ok(board.into()));
        let row = "53. .7. ...\n".replace('.', blank);
        assert_is_one_damaged_board(&(row.replace("53", "534") + &row.repeat(8)));
    }
}

#[test]
fn a_cell_too_many_is_no_punctuation() {
    let spaced = |blank: &str| symbols_of(THREE_BOARDS[0].as_bytes(), blank).join(" ");
    for blank in ["-", "*", "_", ".", "0", "null"] {
        assert_is_one_damaged_board(&format!("{blank} {}", spaced(blank)));
        assert_is_one_damaged_board(&format!("{} {blank}", spaced(blank)));
    }
    assert_is_one_damaged_board(&format!("7. {}.", spaced("0").replace(' ', ". ")));
    assert_is_one_damaged_board(&format!("_{}_", THREE_BOARDS[0].replace('.', "_")));
}

#[test]
fn a_full_stop_may_follow_a_row_that_has_no_points() {
    let zeros = THREE_BOARDS[0].replace('.', "0");
    for gap in [" ", ", ", "/", "\n"] {
        let in_rows = |board: &str| in_pieces(board, 9, gap);
        assert_eq!(found_in(&format!("It is:\n{}. Done", in_rows(&zeros))), "=", "{gap}");
        assert_eq!(
            found_in(&format!("It is:\n{}. Done", in_rows(THREE_BOARDS[0]))),
            "length",
            "{gap}"
        );
    }
}

#[test]
fn near_misses_are_damaged_and_the_rest_is_nothing() {
    assert_eq!(found_in("$B5 and $S 5 and\n$G\n123456789"), "length length length");
    assert_eq!(found_in("$B$B or $S $S"), "length length");
    assert_eq!(found_in(&THREE_BOARDS[0].replace("419", "4x9")), "character");
    let lists = ["0.5, ", "123, ", "2.0, "].map(|item| format!("[{}]", item.repeat(27)));
    for text in
        [&"-".repeat(81), &"0".repeat(81), &"3fa9".repeat(20), &"0.25 ".repeat(81), &lists.concat()]
    {
        assert_eq!(found_in(text), "", "{text}");
    }
}

#[test]
fn a_board_among_too_many_cells_is_damaged_and_not_lost() {
    for text in [
        "7 $S $S",
        "1234 $S 5 $S",
        "00017$B$B",
        "$S 1 2 3 4 5 6 7 8 9 1 2 3",
        "1 2 3 4 5 6 7 8 9 1 2 3 $S",
    ] {
        assert_eq!(found_in(text), "length", "{text}");
    }
    let mut rng = fastrand::Rng::with_seed(3);
    let digits = Vec::from_iter((0..163).map(|_| rng.digit(10).to_string()));
    assert_eq!(found_in(&format!("{} and {}", digits.concat(), digits.join(", "))), "");
}

#[test]
fn strings_on_one_line_are_boards_of_their_own() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), ".");
    for layout in [["#", " ", "# "], ["#", ",", "#,"], ["#", "", "# "], ["#", " ", "#|"]] {
        let (whole, short) = (laid_out(&symbols, layout), laid_out(&symbols[9..], layout));
        assert_eq!(found_in(&format!("{:?}", [&whole; 4])), "= = = =", "{whole}");
        assert_eq!(found_in(&format!("(1,'{whole}',2,'{whole}',3)")), "= =", "{whole}");
        let list = format!("{:?}", [&whole, &short, &short, &whole, &short]);
        assert_eq!(found_in(&list), "= length length = length", "{whole}");
        assert_eq!(found_in(&[&whole[..]; 5].join(";")), "length", "{whole}");
    }
    let pieces = [symbols[..18].join(" "), symbols[18..].join(" ")];
    assert_eq!(found_in(&format!("{:?} + {:?}", pieces[0], pieces[1])), "=");
}

#[test]
fn a_board_is_found_in_any_spelling_and_size() {
    let mut rng = fastrand::Rng::with_seed(52);
    for _ in 0..1500 {
        let size = Size::new([4, 6, 9, 9, 9, 12, 16, 25][rng.usize(..8)]).unwrap();
        let blank = [".", "0", "_", "-", "null", "x", "-1", "□"][rng.usize(..8)];
        let alphabet = Alphabet::with_blank(size, blank.as_bytes());
        let mut cells = sized_grid(size, &mut rng);
        for index in (0..size.cells()).filter(|index| index % size.side() > 0 && rng.bool()) {
            cells[index] = b'.';
        }
        let text = format!(
            "Row 3 needs 5 more:\n{}\nThat took 12 steps.",
            spelled(size, &cells, blank, rng.u64(..))
        );
        let found = last_board(text.as_bytes(), None, &alphabet).expect(&text);
        let found = field::parse(&text.as_bytes()[found], &alphabet).expect(&text);
        assert_eq!(Grid::from_cells(size, &found).cells(), cells, "{text}");
    }
}

#[test]
fn the_marks_of_a_comment_are_no_blanks() {
    let alphabet = Alphabet::default();
    let board = format!(
        "{:?}",
        crate::testing::THREE_BOARDS[0]
            .as_bytes()
            .iter()
            .map(|&it| crate::rule::cell::digit_of(it))
            .collect::<Vec<_>>()
    )
    .replace(['[', ']', ','], "");
    for comment in ["<!-- @ -->", "/* @ */", "/** @ */", "-- @"] {
        assert_eq!(
            boards(&comment.replace('@', &board), &alphabet).iter().flatten().count(),
            1,
            "{comment}"
        );
    }
}

#[test]
fn a_board_is_found_under_any_number_of_brackets() {
    let list = format!("{:?}", [[1, 2, 0]; 27].concat());
    let text = ["[".repeat(100_000), list, "]".repeat(100_000)].concat();
    assert_eq!(boards(&text, &Alphabet::default()).len(), 1);
}

/// A full or partly full 9x9 board in one of the decorated styles. `odd` replaces one of its cells.
fn decorated(cells: &[u8], odd: Option<(usize, &str)>, style: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(style);
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    let label = pick(&["", "", "Row #: ", "R# | ", "#. ", "# ", "@ ", "> ", "- ", "| R# | "]);
    let gap = pick(&[" ", " ", ", ", " & ", "\u{a0}", " | ", "\t", ""]);
    let stack_gap = if gap.trim().is_empty() { pick(&[gap, " | ", " │ "]) } else { gap };
    let end = pick(&["\n", "\r\n", " \\\\\n"]);
    let ruler = pick(&["", "", "\n", "------+-------+------\n", "├───┼───┤\n", "\\hline\n"]);
    let mut text = pick(&["", "", "  A B C D E F G H I\n", "  1 2 3 4 5 6 7 8 9\n"]).to_owned();
    for (index, &cell) in cells.iter().enumerate() {
        let (row, column) = (index / 9, index % 9);
        text += &match column {
            0 => [if row == 3 || row == 6 { ruler } else { "" }, label]
                .concat()
                .replace('#', &(row + 1).to_string())
                .replace('@', &"ABCDEFGHI"[row..=row]),
            3 | 6 => stack_gap.into(),
            _ => gap.into(),
        };
        match odd {
            Some((at, odd)) if at == index => text += odd,
            _ => text.push(cell.into()),
        }
        text += if column == 8 { end } else { "" };
    }
    text
}

fn well_filled_board(rng: &mut fastrand::Rng) -> Vec<u8> {
    let grid = crate::testing::random_grid(rng);
    grid.map(|cell| if rng.u8(..3) == 0 { b'.' } else { cell }).into()
}

#[test]
fn a_decorated_board_is_the_same_as_a_field_in_prose_and_in_a_reply() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(53), Alphabet::default());
    for _ in 0..2000 {
        let cells = well_filled_board(&mut rng);
        let text = decorated(&cells, None, rng.u64(..));
        assert_eq!(field::parse(text.trim().as_bytes(), &alphabet).as_ref(), Ok(&cells), "{text}");
        let prose = format!("Try 2 of these:\n{text}\nor, in 3 steps,\n\n{text}Done.");
        assert_eq!(boards(&prose, &alphabet), [Ok(cells.clone()), Ok(cells.clone())], "{prose}");
        let reply = format!("<think>{}</think>So:\n{text}", THREE_BOARDS[0]);
        let found = Extract::LastBoard.find(&reply, &alphabet).expect(&reply);
        assert_eq!(field::parse(found.trim().as_bytes(), &alphabet), Ok(cells), "{reply}");
    }
}

#[test]
fn with_one_cell_damaged_it_is_exactly_one_damaged_board() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(54), Alphabet::default());
    for _ in 0..5000 {
        let odd = (rng.usize(..81), rng.choice(["x", "?", "%", "NA", "12", "5/6", "é"]).unwrap());
        let text = decorated(&well_filled_board(&mut rng), Some(odd), rng.u64(..));
        assert!(field::parse(text.trim().as_bytes(), &alphabet).is_err(), "{text}");
        let found = boards(&format!("Here it is:\n{text}\nThat is all."), &alphabet);
        assert!(matches!(found[..], [Err(_)]), "{found:?} in\n{text}");
    }
}

#[test]
fn escaped_in_a_string_it_is_the_same_board() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(73), Alphabet::default());
    for _ in 0..1000 {
        let cells = well_filled_board(&mut rng);
        let text = decorated(&cells, None, rng.u64(..));
        let in_ascii = |it: char| match it {
            ..='~' => it.to_string(),
            _ => format!("\\u{:04x}", it as u32),
        };
        let json = serde_json::json!({"id": 7, "question": text.trim_end(), "reply": text});
        let html = format!("<p>Try:<br>{}</p>", text.replace('\r', "").replace('\n', "<br>"));
        for source in
            [json.to_string().chars().map(in_ascii).collect(), [&html[..]; 2].join("\n\n")]
        {
            let text = Unescaped::of(source.as_bytes(), false).text;
            let found = boards(str::from_utf8(&text).unwrap(), &alphabet);
            assert_eq!(found, [Ok(cells.clone()), Ok(cells.clone())], "{source}");
            let last = Extract::LastBoard.find(&source, &alphabet).expect(&source);
            assert_eq!(field::parse(last.as_bytes(), &alphabet).as_ref(), Ok(&cells), "{source}");
        }
    }
}

#[test]
fn with_an_unknown_blank_it_is_exactly_one_damaged_board() {
    let mut rng = fastrand::Rng::with_seed(74);
    for _ in 0..2000 {
        let grid = crate::testing::random_grid(&mut rng);
        let cells = crate::testing::puzzle_of(&grid, 22, &mut rng)
            .map(|it| if is_clue(it) { it } else { b'.' });
        let symbols = symbols_of(&cells, rng.choice(["x", "?", "o", "□"]).unwrap());
        let row = rng.choice(["Row @: #\n", "R@ | #\n", "Row @: [#]\n"]).unwrap();
        let rows = laid_out(&symbols, ["#", rng.choice([" ", ", "]).unwrap(), row]);
        let numbered =
            rows.lines().zip(1..).map(|(row, at)| row.replace('@', &format!("{at}")) + "\n");
        assert_is_one_damaged_board(&numbered.collect::<String>());
    }
}

#[test]
fn marks_around_a_board_with_an_unknown_blank_do_not_hide_it() {
    for blank in ["x", "?", "-1"] {
        let board = symbols_of(THREE_BOARDS[0].as_bytes(), blank).join(" ");
        for text in ["# @", "/* @ */", "<!-- @ -->", "<!--@-->", "a @ b"] {
            assert_is_one_damaged_board(&text.replace('@', &board));
        }
    }
}

#[test]
fn rulers_may_be_wrapped_as_the_rows_are() {
    for ruler in ["------+-------+------", "├───────┼───────┤", "\\hline"]
    {
        for line in ["<p>@</p>\n", "<item>@</item>\n", "# @\n", "print(\"@\")\n"] {
            let mut lines = Vec::from_iter((0..9).map(|row| &THREE_BOARDS[0][row * 9..][..9]));
            lines.insert(6, ruler);
            lines.insert(3, ruler);
            let text: String = lines.iter().map(|it| line.replace('@', it)).collect();
            assert_eq!(found_in(&text), "=", "{text}");
        }
    }
}

#[test]
fn comments_may_stand_between_bands_or_rows() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for comment in
        ["  // the next rows\n", "# band 2\n", "/* more rows */\n", " -- next\n", ";; next\n"]
    {
        let rows = laid_out(&symbols, ["#", ", ", "  {#},\n"]);
        for pitch in [1, 3] {
            let lines = Vec::from_iter(rows.split_inclusive('\n'));
            let text = Vec::from_iter(lines.chunks(pitch).map(<[_]>::concat)).join(comment);
            assert_eq!(found_in(&format!("int board[9][9] = {{\n{text}}};")), "=", "{text}");
        }
    }
}

#[test]
fn rows_with_a_grid_beside_them_are_damaged_and_not_lost() {
    let row = |at: usize| &THREE_BOARDS[0][at * 9..][..9];
    let beside = (0..9).map(|at| format!("{} -> {}\n", row(at), row(8 - at)));
    assert_is_one_damaged_board(&beside.collect::<String>());
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "NaN");
    let floats = laid_out(&symbols, ["#.0", " ", "> #\n"]).replace("NaN.0", "NaN");
    assert_is_one_damaged_board(&floats);
}

#[test]
fn a_long_string_may_go_on_in_a_second_one() {
    for length in 50..79 {
        let (first, rest) = THREE_BOARDS[0].split_at(length);
        for joint in ["\" +\n    \"", "\"\n  + \"", "\" \\\n\"", "\"\n\""] {
            let text = format!("puzzle = \"{first}{joint}{rest}\";\n");
            assert_eq!([found_in(&text), found_in(&text.replace('"', "'"))], ["="; 2], "{text}");
        }
        assert_eq!(found_in(&format!("[\"{first}\",\n \"{rest}\"]")), "length");
    }
}

#[test]
fn a_method_of_a_string_has_no_cells() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), ".");
    for row in ["\"#\".toCharArray(),\n", "\"#\".split(\"\"), ", ".append(\"#\")"] {
        assert_eq!(found_in(&laid_out(&symbols, ["#", "", row])), "=", "{row}");
    }
}

#[test]
fn text_may_stand_before_the_first_label() {
    let rows = (0..9).map(|row| format!("Row {}: {}\n", row + 1, &THREE_BOARDS[0][row * 9..][..9]));
    assert_eq!(found_in(&format!("Here it is: {}", rows.collect::<String>())), "=");
}

#[test]
fn a_line_of_numbers_does_not_hide_the_damaged_grid_below_it() {
    let board = THREE_BOARDS[0].replacen("12", "22", 1);
    let rows = "ABCDEFGHI"
        .chars()
        .zip(0..)
        .map(|(label, row)| format!("{label} {}\n", &board[row * 9..][..9]));
    let numbers = "p = `1 2 3 4 5 6 7 8 9\n";
    assert_is_one_damaged_board(&[numbers, &rows.collect::<String>(), numbers].concat());
}

#[test]
fn the_numbers_of_the_columns_do_not_stand_in_for_a_broken_last_row() {
    let rows: String =
        (0..8).map(|row| format!("{}\n", &THREE_BOARDS[0][row * 9..][..9])).collect();
    for last in ["....x..79", "....8.79"] {
        let text = format!("123456789\n{rows}{last}\n\n{}", "More text. ".repeat(9));
        assert_eq!(found_in(&text), "length", "{text}");
    }
}

/// Asserts that the text is these cells as a field, in prose and in a reply.
fn assert_is_read_everywhere(text: &str, cells: &[u8]) {
    let alphabet = Alphabet::default();
    let same = |found: Vec<u8>| crate::rule::cell::same_digits(&found, cells);
    assert_eq!(field::parse(text.trim().as_bytes(), &alphabet).map(same), Ok(true), "{text}");
    let prose = format!("Try 2 of these:\n{text}\nor, in 3 steps,\n\n{text}\nDone.");
    let found: Vec<_> = boards(&prose, &alphabet).into_iter().map(|it| it.map(same)).collect();
    assert_eq!(found, [Ok(true), Ok(true)], "{prose}");
    let last = Extract::LastBoard.find(&prose, &alphabet).expect(&prose);
    assert_eq!(field::parse(last.as_bytes(), &alphabet).map(same), Ok(true), "{prose}");
}

fn assert_is_one_damaged_board(text: &str) {
    let found = boards(&format!("Here it is:\n{text}\nThat is all."), &Alphabet::default());
    assert!(matches!(found[..], [Err(_)]), "{found:?} in\n{text}");
}

/// Puts each symbol in place of the `#` of `cell`, and each row in place of the `#` of `row`.
fn laid_out(symbols: &[String], [cell, gap, row]: [&str; 3]) -> String {
    let cells: Vec<_> = symbols.iter().map(|symbol| cell.replace('#', symbol)).collect();
    cells.chunks(9).map(|cells| row.replace('#', &cells.join(gap))).collect()
}

fn symbols_of(cells: &[u8], blank: &str) -> Vec<String> {
    cells.iter().map(|&cell| char::from(cell).to_string().replace('.', blank)).collect()
}

#[test]
fn text_that_wraps_every_cell_is_decoration() {
    let mut rng = fastrand::Rng::with_seed(63);
    for _ in 0..1500 {
        let cell = ["#u8", "#L", "@#", "b'#'", "(byte) #", "{value: #}", "$#$", "`#`", "<b>#</b>"];
        let gap = [", ", " ", " & "];
        let row = ["[#],\n", "#\n", "#, ", "<p>#</p>"];
        let layout = match rng.u8(..8) {
            0 => ["#", rng.choice([":", "/"]).unwrap(), "#\n"],
            1 => ["#", "\n  - ", "- - #\n"],
            _ => [&cell[..], &gap, &row].map(|choices| *rng.choice(choices).unwrap()),
        };
        let cells = well_filled_board(&mut rng);
        let mut symbols = symbols_of(&cells, "0");
        assert_is_read_everywhere(&laid_out(&symbols, layout), &cells);
        symbols[rng.usize(..81)] = rng.choice(["12", "x"]).unwrap().into();
        assert_is_one_damaged_board(&laid_out(&symbols, layout));
    }
}

#[test]
fn a_bad_wrapped_cell_does_not_shift_the_next_board() {
    let (symbols, layout) =
        (symbols_of(THREE_BOARDS[0].as_bytes(), "0"), ["#", "\n  - ", "- - #\n"]);
    for at in 0..81 {
        let mut damaged = symbols.clone();
        damaged[at] = "x".into();
        let text = [&damaged, &symbols].map(|it| laid_out(it, layout)).join("next:\n");
        assert_eq!(found_in(&text), "length =", "{text}");
    }
}

#[test]
fn a_board_between_rows_of_wrapped_cells_is_not_passed_over() {
    let row = "[5L, 3L, 0L, 0L, 7L, 0L, 0L, 0L, 0L],\n";
    assert_eq!(found_in(&format!("{row}$B\n{}", row.repeat(9))), "= other");
}

#[test]
fn numbers_with_a_common_part_are_no_wrapped_cells() {
    let digits = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for cell in ["0.#", "1#", "#5", "0x1#"] {
        let text = laid_out(&digits, [cell, ", ", "[#],\n"]);
        assert!(boards(&text, &Alphabet::default()).iter().all(Result::is_err), "{text}");
    }
    assert_eq!(found_in(&"1u8, 2u8, 3u8, ".repeat(100_000)), "");
}

#[test]
fn an_html_table_is_a_board() {
    let mut rng = fastrand::Rng::with_seed(64);
    for _ in 0..500 {
        let cell = ["<td>#</td>", "<TD id=\"c@\"><b>#</b></TD>", "<td><input value=\"#\"></td>"];
        let row = ["<tr>#</tr>", "<tr class=\"r\">#</tr>\n", "<tbody>\n<tr>\n#\n</tr>\n</tbody>\n"];
        let layout = [&cell[..], &["", "\n  "], &row].map(|choices| *rng.choice(choices).unwrap());
        let cells = well_filled_board(&mut rng);
        let blank = rng.choice(["", "0", if layout[0] == cell[2] { "" } else { "&nbsp;" }]);
        let mut symbols = symbols_of(&cells, blank.unwrap());
        let with_ids = |text: String| {
            text.split('@').zip(0..).map(|(part, id)| format!("{id}{part}")).collect::<String>()
        };
        assert_is_read_everywhere(&with_ids(laid_out(&symbols, layout))[1..], &cells);
        symbols[rng.usize(..81)] = "x".into();
        assert_is_one_damaged_board(&format!("<table>{}</table>", laid_out(&symbols, layout)));
    }
    assert_eq!(found_in("<tr data-puzzle=\"$B\"><td title=\"$B\">1</td><td>$B</td></tr>"), "= = =");
}

#[test]
fn divs_and_inputs_are_cells_too() {
    let mut rng = fastrand::Rng::with_seed(84);
    for _ in 0..500 {
        let cell = [
            "<div class=\"cell\">#</div>",
            "<div><input value='#'></div>",
            "<input size=1 value=\"#\"/>",
        ];
        let row = ["#", "#\n", "<div class=\"row\">\n#\n</div>\n"];
        let layout = [&cell[..], &["", "\n  "], &row].map(|choices| *rng.choice(choices).unwrap());
        let cells = well_filled_board(&mut rng);
        let mut symbols = symbols_of(&cells, "");
        assert_is_read_everywhere(&laid_out(&symbols, layout), &cells);
        symbols[rng.usize(..81)] = "x".into();
        assert_is_one_damaged_board(&laid_out(&symbols, layout));
    }
}

#[test]
fn decoration_may_be_escaped_as_in_a_url() {
    let cells = THREE_BOARDS[0].as_bytes();
    for layout in [["#", "", "#%0A"], ["#", "%2C", "%5B#%5D"], ["#", "", "#%20"]] {
        assert_is_read_everywhere(&laid_out(&symbols_of(cells, "0"), layout), cells);
    }
}

#[test]
fn colours_empty_comments_and_string_prefixes_are_decoration() {
    let (board, symbols) = (THREE_BOARDS[0], symbols_of(THREE_BOARDS[0].as_bytes(), "0"));
    for text in [
        laid_out(&symbols, ["\x1B[34m#\x1B[0m", " ", "#\n"]),
        laid_out(&symbols, ["#", "", "\x1B[1m#\x1B[m\n"]),
        laid_out(&symbols, ["#", ", /* | */ ", "#,\n"]),
        format!("b'{board}'"),
        format!("=\"{}\"", symbols.concat()),
    ] {
        assert_is_read_everywhere(&text, board.as_bytes());
    }
}

#[test]
fn the_first_row_may_have_a_name_where_the_others_go_on() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for (name, row) in [("String s =", "  + \"#\"\n"), ("board db", "  db #\n")] {
        let rows = laid_out(&symbols, ["#", "", row]);
        assert_eq!(found_in(&format!("{name}{}", &rows[4..])), "=", "{name}");
    }
}

#[test]
fn the_prompts_of_a_doctest_are_labels() {
    let digits = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    let rows = Vec::from_iter(digits.chunks(9).map(|row| format!("[{}]", row.join(", "))));
    let text = format!(">>> puzzle = [{}]\n", rows.join(",\n...           "));
    assert_eq!(boards(&text, &Alphabet::default()), [Ok(digits.concat().into_bytes())]);
}

#[test]
fn numbers_around_a_list_do_not_damage_its_rows() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for (text, row) in [
        ("b = np.array([@]).reshape(9, 9)", "#,\n"),
        ("m <- matrix(c(\n@), 9, 9, byrow=TRUE)", "#,\n"),
        ("problem(1, [@]).", "[#],\n"),
    ] {
        let with = |symbols| {
            text.replace('@', laid_out(symbols, ["#", ", ", row]).trim_end_matches([',', '\n']))
        };
        assert_eq!(found_in(&with(&symbols)), "=", "{text}");
        assert_is_one_damaged_board(&with(&symbols[1..]));
    }
}

#[test]
fn the_end_of_an_invalid_list_and_the_start_of_the_next_are_no_grid() {
    let valid = THREE_BOARDS[0].replace('.', "0");
    let invalid = format!("55{}", &valid[2..]);
    let list = |board: &str| {
        let rows = laid_out(&symbols_of(board.as_bytes(), "0"), ["#", " ", "[#]\n"]);
        format!("[{}]\n\n", rows.trim_end())
    };
    let found =
        boards(&[&invalid, &valid, &valid].map(|it| list(it)).concat(), &Alphabet::default());
    assert_eq!(found, [&invalid, &valid, &valid].map(|it| Ok(it.clone().into_bytes())));
}

#[test]
fn a_wrapped_list_does_not_hide_the_rows_above_it() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    let list = Vec::from_iter(symbols.chunks(10).map(|line| line.join(", "))).join(",\n");
    let (text, alphabet) =
        (format!("{}[{list}]\n", "5 3 . . 7 . . . .\n".repeat(3)), Alphabet::default());
    let mut finder = Finder::new(text.as_bytes(), &alphabet, Context::Grids, Kernel::best(), true);
    let first = finder.next(&mut [0; 81]).unwrap();
    assert!(first.span.start == 0 && first.outcome.is_err(), "{first:?}");
}

#[test]
fn a_damaged_list_does_not_reach_into_the_next() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for width in 7..14 {
        let list = |symbols: &[String]| {
            format!(
                "[{}]\n",
                Vec::from_iter(symbols.chunks(width).map(|line| line.join(", "))).join(",\n")
            )
        };
        let (text, alphabet) = (list(&symbols[1..]) + &list(&symbols), Alphabet::default());
        for context in [Context::Grids, Context::FreeText] {
            let mut finder = Finder::new(text.as_bytes(), &alphabet, context, Kernel::best(), true);
            let are_whole = std::iter::from_fn(|| Some(finder.next(&mut [0; 81])?.outcome.is_ok()));
            assert_eq!(Vec::from_iter(are_whole), [false, true], "{text}");
        }
    }
}

#[test]
fn rows_in_brackets_are_not_one_list() {
    let six = Alphabet::usual(Size::new(6).unwrap());
    let rows =
        ["2 4 6 3 1 5", "5 1 3 6 4 2", "3 2 1 4 5 6", "6 5 4 1 2 3", "1 6 2 5 3 4", "4 3 5 2 6 1"];
    let array = |rows: &[&str]| format!("[[{}]]\n\n", rows.join("]\n ["));
    let text = array(&[&rows[..2], &rows[1..]].concat()) + &array(&rows);
    assert!(matches!(boards(&text, &six)[..], [Err(_), Ok(_)]));
}

#[test]
fn a_list_may_be_wrapped_at_any_width() {
    let mut rng = fastrand::Rng::with_seed(91);
    for width in 2..30 {
        for row in ["#, ", "[#], "] {
            let full = crate::testing::random_grid(&mut rng).to_vec();
            for cells in [well_filled_board(&mut rng), full] {
                let wrapped = |symbols: &[String]| {
                    let list = laid_out(symbols, ["#", ", ", row]);
                    let items = Vec::from_iter(list.trim_end_matches(", ").split(", "));
                    Vec::from_iter(items.chunks(width).map(|line| line.join(", "))).join(",\n  ")
                };
                let symbols = symbols_of(&cells, rng.choice(["0", "null"]).unwrap());
                assert_is_read_everywhere(&format!("[{}]", wrapped(&symbols)), &cells);
                assert_is_read_everywhere(&format!("{{\n  {}\n}}", wrapped(&symbols)), &cells);
                let short = format!("[{}]", wrapped(&symbols[1..]));
                let found = boards(&short, &Alphabet::default());
                let is_valid = |cells: &Vec<u8>| keeps_the_rule(Size::NINE, cells);
                assert!(found.len() == 1 && !found.iter().flatten().any(is_valid), "{short}");
            }
        }
    }
}

#[test]
fn the_bullet_after_a_folded_string_is_no_cell() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    let folded = Vec::from_iter(symbols.chunks(36).map(|line| line.join(" "))).join("\n    ");
    let entry = format!("- name: first\n  puzzle: {folded}\n");
    assert_eq!(found_in(&entry.repeat(3)), "= = =");
}

#[test]
fn a_drawing_with_empty_places_is_read_at_any_size() {
    let mut rng = fastrand::Rng::with_seed(92);
    for _ in 0..1000 {
        let size = Size::new(rng.choice([4, 4, 6, 9, 12, 16, 25]).unwrap()).unwrap();
        let (alphabet, mut cells) = (Alphabet::usual(size), sized_grid(size, &mut rng));
        cells.iter_mut().skip(1).filter(|_| rng.bool()).for_each(|cell| *cell = b'.');
        let (width, indent) = (size.side().to_string().len(), rng.choice(["", "    "]).unwrap());
        let number = |cell: &u8| match crate::rule::cell::digit_of(*cell) {
            0 => " ".repeat(width),
            digit => format!("{digit:width$}"),
        };
        let across = rng.choice([size.box_columns(), 1]).unwrap();
        let place = |cells: &[u8]| Vec::from_iter(cells.iter().map(number)).join(" ");
        let line = |row: &[u8]| {
            let places = Vec::from_iter(row.chunks(across).map(place)).join(" | ");
            format!("{indent}| {places} |\n")
        };
        let text: String = cells.chunks(size.side()).map(line).collect();
        if crate::rule::cell::different_digits(cells.iter().copied()) > 1 {
            assert_eq!(boards(&text, &alphabet), [Ok(cells)], "{text}");
        }
    }
    let open = "1 |   |   | 4\n  | 4 | 1 |  \n  | 1 |   |  \n4 |   |   | 1\n";
    let four = Alphabet::usual(Size::new(4).unwrap());
    assert_eq!(boards(open, &four), [Ok(b"1..4.41..1..4..1".to_vec())]);
}

#[test]
fn wrapped_cells_may_have_two_digits() {
    let mut rng = fastrand::Rng::with_seed(93);
    for _ in 0..500 {
        let size = Size::new(rng.choice([12, 16, 25]).unwrap()).unwrap();
        let (alphabet, mut cells) = (Alphabet::usual(size), sized_grid(size, &mut rng));
        cells.iter_mut().filter(|_| rng.bool()).for_each(|cell| *cell = b'0');
        let layouts = [
            ["#u8", ", ", "[#],\n"],
            ["$#$", " & ", "#\n"],
            ["#", "\n  - ", "- - #\n"],
            ["<b>#</b>", "", "<p>#</p>"],
        ];
        let [cell, gap, row] = rng.choice(layouts).unwrap();
        let wrapped = |it: &u8| cell.replace('#', &crate::rule::cell::digit_of(*it).to_string());
        let line =
            |cells: &[u8]| row.replace('#', &Vec::from_iter(cells.iter().map(wrapped)).join(gap));
        let text: String = cells.chunks(size.side()).map(line).collect();
        assert_eq!(field::parse(text.trim().as_bytes(), &alphabet).as_ref(), Ok(&cells), "{text}");
        assert_eq!(boards(&format!("Try it:\n{text}\nDone."), &alphabet), [Ok(cells)], "{text}");
    }
}

#[test]
fn text_may_follow_the_last_bar_of_a_row_with_empty_places() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), " ");
    for row in ["<p>|#|</p>\n", "|#| is fine\n"] {
        assert_eq!(found_in(&laid_out(&symbols, ["#", "|", row])), "=", "{row}");
    }
}

#[test]
fn a_bad_cell_among_empty_places_makes_one_damaged_board() {
    let mut rng = fastrand::Rng::with_seed(94);
    for at in (0..81).cycle().take(500) {
        let puzzle =
            crate::testing::puzzle_of(&crate::testing::random_grid(&mut rng), 30, &mut rng);
        let (blank, layout) =
            rng.choice([("", ["#", ",", "#\n"]), (" ", ["#", " | ", "| # |\n"])]).unwrap();
        let mut symbols = symbols_of(&puzzle, blank);
        symbols[at] = rng.choice(["x", "?", "12"]).unwrap().into();
        assert_is_one_damaged_board(&laid_out(&symbols, layout));
        if blank == " " {
            let boxes = Vec::from_iter(symbols.chunks(3).map(|it| it.join(" ")));
            let rows = boxes.chunks(3).map(|row| format!("| {} |\n", row.join(" | ")));
            assert_is_one_damaged_board(&rows.collect::<String>());
        }
    }
}

#[test]
fn a_drawn_tree_is_no_damaged_grid() {
    let (text, alphabet) = ("      │    ├── FloatingPointError\n".repeat(12), Alphabet::default());
    let mut finder = Finder::new(text.as_bytes(), &alphabet, Context::Grids, Kernel::best(), true);
    assert_eq!(finder.next(&mut [0; 81]), None);
}

#[test]
fn bars_may_be_doubled_around_empty_places() {
    let mut rng = fastrand::Rng::with_seed(83);
    for [start, bar, between_boxes, end] in [
        ["| ", " | ", " || ", " |"],
        ["||", "|", "||", "||"],
        ["| ", " | ", " | | ", " |"],
        ["|-\n| ", " || ", " || ", ""],
    ] {
        for _ in 0..50 {
            let cells = well_filled_board(&mut rng);
            let line = |row: &[String]| {
                let boxes = Vec::from_iter(row.chunks(3).map(|it| it.join(bar)));
                format!("{start}{}{end}\n", boxes.join(between_boxes))
            };
            let text = String::from_iter(symbols_of(&cells, " ").chunks(9).map(line));
            assert_is_read_everywhere(&text, &cells);
        }
    }
}

#[test]
fn cells_in_brackets_may_be_empty() {
    let cells = THREE_BOARDS[0].as_bytes();
    for layout in [["[#]", "", "#\n"], ["[#]", " ", "#\n"], ["{#}", "", "\\setrow #\n"]] {
        assert_is_read_everywhere(&laid_out(&symbols_of(cells, " "), layout), cells);
    }
}

#[test]
fn a_comment_mark_or_a_label_may_stand_before_empty_places() {
    let cells = THREE_BOARDS[0].as_bytes();
    for (gap, row) in [(",", "% #\n"), ("\t", "// #\n"), (";", "> #\n"), (",", "Row: #\n")] {
        let mut symbols = symbols_of(cells, "");
        assert_eq!(found_in(&laid_out(&symbols, ["#", gap, row])), "=", "{row}");
        symbols[0] = "?".into();
        assert_is_one_damaged_board(&laid_out(&symbols, ["#", gap, row]));
    }
}

#[test]
fn a_flat_list_with_empty_places_is_damaged_and_not_lost() {
    for gap in [",", ", "] {
        let list = symbols_of(THREE_BOARDS[0].as_bytes(), "").join(gap);
        assert_eq!(found_in(&format!("a = [[{list}], [{list}]];")), "length length");
        assert_eq!(found_in(&format!("{list}\n").repeat(3)), "length length length");
    }
}

#[test]
fn a_string_with_spaces_for_all_its_blanks_is_damaged_and_not_lost() {
    for board in [THREE_BOARDS[0].to_owned(), format!("..{}.", &THREE_BOARDS[0][2..80])] {
        assert_eq!(found_in(&format!("s = \"{}\";", board.replace('.', " "))), "character");
    }
    assert_eq!(found_in(&format!("s = \"{:^81}\";", 7)), "");
}

#[test]
fn commas_may_stand_between_groups_of_cells() {
    let board = THREE_BOARDS[0];
    let groups: Vec<_> = (0..27).map(|group| &board[group * 3..][..3]).collect();
    assert_is_read_everywhere(&groups.join(", "), board.as_bytes());
    assert_is_read_everywhere(&groups.join(",").replace('.', "0"), board.as_bytes());
    assert_eq!(found_in(&["534", "678", "912"].repeat(9).join(", ")), "");
    assert_is_one_damaged_board(&symbols_of(board.as_bytes(), "255").join(", "));
}

#[test]
fn a_row_that_is_a_string_may_have_spaces_for_blanks() {
    let cells = THREE_BOARDS[0].as_bytes();
    let text = laid_out(&symbols_of(cells, " "), ["#", "", "    \"#\",\n"]);
    assert_eq!(found_in(&format!("grid = [\n{text}]")), "=");
}

#[test]
fn a_full_stop_after_a_closed_row_is_no_blank() {
    let cells = THREE_BOARDS[0].as_bytes();
    let list = laid_out(&symbols_of(cells, "_"), ["#", ", ", "[#],\n"]);
    assert_eq!(found_in(&format!("It is [{}].", list.trim_end_matches([',', '\n']))), "=");
    assert_eq!(found_in(&laid_out(&symbols_of(cells, " "), ["#", "|", "|#|.\n"])), "=");
}

#[test]
fn numbered_dashes_are_a_row_of_a_damaged_grid() {
    let board = format!("{}{}", ".".repeat(36), &THREE_BOARDS[0][36..80]).replace('.', "-");
    let rows = board.as_bytes().chunks(9).zip(1..);
    let text = rows.map(|(row, number)| format!("Row {number}: {}\n", row.escape_ascii()));
    assert_is_one_damaged_board(&text.collect::<String>());
}

#[test]
fn a_bad_cell_at_either_end_of_a_row_does_not_cut_a_line_of_rows_in_two() {
    for cell in (0..81).step_by(9).flat_map(|first| [first, first + 8]) {
        let mut symbols = symbols_of(THREE_BOARDS[0].as_bytes(), ".");
        symbols[cell] = "?".into();
        assert_is_one_damaged_board(&laid_out(&symbols, ["#", "", "# "]));
    }
}

#[test]
fn a_short_row_without_clues_is_part_of_its_grid() {
    for blank in ["0", "."] {
        let mut symbols = symbols_of(THREE_BOARDS[0].as_bytes(), blank);
        symbols[36..45].fill(blank.into());
        symbols[40].clear();
        assert_is_one_damaged_board(&laid_out(&symbols, ["#", " ", "Row: #\n"]));
    }
}

#[test]
fn the_years_of_a_licence_are_no_grid() {
    for count in 5..12 {
        let notice =
            |line| format!("Copyright (c) {}-{} The Authors\n", 1990 + line, 1997 + 2 * line);
        assert_eq!(found_in(&String::from_iter((0..count).map(notice))), "", "{count}");
    }
}

#[test]
fn a_few_lines_of_fractions_or_dates_are_no_damaged_grid() {
    for line in ["x = 1000000.#\n", "lat: 7.366666#\n", "day 2004-1-2#\n"] {
        let lines = (1..8).map(|number| line.replace('#', &number.to_string()));
        assert_eq!(found_in(&String::from_iter(lines)), "", "{line}");
    }
    let poor_attempt = (1..9).map(|row| format!("Row {row}: 1 1 2 2 3 3 4 4 {row}\n"));
    assert_eq!(found_in(&String::from_iter(poor_attempt)), "length");
}

#[test]
fn a_list_of_moves_is_no_damaged_grid() {
    let moves = "(1,2) = 3\n(2,1) = 4\n(2,3) = 1\n(3,4) = 2\n(4,2) = 1\n";
    assert_eq!(boards(moves, &Alphabet::usual(Size::new(4).unwrap())), []);
}

#[test]
fn tables_of_constants_are_no_damaged_grids() {
    let mut rng = fastrand::Rng::with_seed(95);
    let checksums = String::from_iter((0..256).map(|_| format!("    {},\n", rng.u32(..))));
    assert_eq!(found_in(&checksums), "");
    let speeds =
        (1..10).map(|number| format!("const B{number}00: Speed = 0o0000{:02o};\n", number + 6));
    assert_eq!(found_in(&String::from_iter(speeds)), "");
    let narrow =
        THREE_BOARDS[0].as_bytes().chunks(9).map(|row| format!("{}\n", row[..8].escape_ascii()));
    assert_eq!(found_in(&String::from_iter(narrow)), "length");
}

#[test]
fn index_tables_and_nine_fractions_are_no_boards() {
    let table = |index: fn(usize) -> usize| format!("{:?}", Vec::from_iter((0..81).map(index)));
    for index in [|at| at / 9, |at| at % 9, |at| at / 27 * 3 + at % 9 / 3] {
        assert_eq!(found_in(&table(index)), "");
    }
    assert_eq!(found_in(&table(|at| at % 9 + 1)), "other");
    let times = (1..10).map(|line| format!("{:.7}\n", 1.0 / f64::from(10 + line)));
    assert_eq!(found_in(&String::from_iter(times)), "");
    assert_eq!(found_in(&"vendor/base64-1.22.1/src/lib.rs:\n".repeat(9)), "");
}

#[test]
fn columns_and_boxes_are_no_grid() {
    for name in ["Column", "Box", "Block", "Subgrid"] {
        let lines = (1..=9).map(|number| format!("{name} {number}: 1 2 3 4 5 6 7 8 9\n"));
        assert_eq!(found_in(&format!("$G\n\n{}", lines.collect::<String>())), "=");
        let line = |number| format!("{name} {number}: 1 2 3 4 5 6 7 8 9 A B C D E F G\n");
        let sixteen = Alphabet::usual(Size::new(16).unwrap());
        assert_eq!(boards(&String::from_iter((1..=16).map(line)), &sixteen), []);
    }
}

#[test]
fn joined_boards_and_endless_digits_take_one_pass() {
    assert_eq!(found_in(&["$B"; 9000].join("+")).len(), 2 * 9000 - 1);
    assert_eq!(found_in(&"1\n".repeat(240_000)), "");
}

/// Where the boards are. Asserts that the fast paths find the same boards, with the same cells, as the lexer.
fn spans_with_either_kernel(text: &[u8], context: Context) -> Vec<Range<usize>> {
    let alphabet = Alphabet::default();
    let [plain, fast] = [Kernel::SCALAR, Kernel::best()].map(|kernel| {
        let (mut finder, mut cells) =
            (Finder::new(text, &alphabet, context, kernel, true), [0; 81]);
        Vec::from_iter(std::iter::from_fn(|| {
            finder.next(&mut cells).map(|it| (it.span, it.outcome.map(|()| cells)))
        }))
    });
    assert_eq!(fast, plain, "{}", text.escape_ascii());
    fast.into_iter().map(|(span, _)| span).collect()
}

#[test]
fn the_fast_paths_find_what_the_lexer_does() {
    let mut rng = fastrand::Rng::with_seed(56);
    let between = [
        "",
        "\n",
        "Grid 12\n",
        "12345678\n",
        "# 7\n\n",
        "```\n",
        "[\n",
        "---+---\n",
        "1 2 3, or 4:\n",
    ];
    for round in 0..3000 {
        let mut text = Vec::new();
        for _ in 0..4 {
            let ruler = rng.choice(["", "", "\n", "---+---+---\n"]).unwrap();
            text.extend([(); 2].map(|()| rng.choice(between).unwrap()).concat().bytes());
            let gap = rng.choice(["", "", " ", ",", ", ", "\t"]).unwrap();
            for (index, row) in well_filled_board(&mut rng).chunks(9).enumerate() {
                let row = Vec::from_iter(row.chunks(1)).join(gap.as_bytes());
                text.extend(
                    [
                        &row[..],
                        b"\n",
                        if index == 2 || index == 5 { ruler.as_bytes() } else { b"" },
                    ]
                    .concat(),
                );
            }
        }
        let at = rng.usize(..text.len());
        text.splice(at..text.len().min(at + rng.usize(..12)), rng.choice(between).unwrap().bytes());
        spans_with_either_kernel(&text, [Context::Grids, Context::FreeText][round % 2]);
    }
}

#[test]
fn boards_close_together_are_found_as_the_lexer_finds_them() {
    let mut rng = fastrand::Rng::with_seed(59);
    let pieces = [
        "\"",
        "'",
        ", ",
        ",",
        " ",
        "\n",
        "\r\n",
        "[",
        "]",
        "id: 1234",
        "5 3 . ",
        "53..7....\n",
        "…",
        "x",
        "/",
        "\\end{",
        "}",
        "            ",
        "5,,3,,,,,\n",
        "123456789123456789123456789",
    ];
    let mut quick = 0;
    for _ in 0..2000 {
        let mut text = Vec::new();
        for _ in 0..8 {
            (0..rng.usize(1..12)).for_each(|_| text.extend(rng.choice(pieces).unwrap().bytes()));
            text.extend(well_filled_board(&mut rng));
        }
        let spans = spans_with_either_kernel(&text, Context::FreeText);
        let next_word =
            |span: Range<usize>| plain_grid::next_word(Kernel::best(), &text[span.end..]);
        quick += spans.into_iter().filter_map(next_word).count();
    }
    assert!(quick > 500, "only {quick} took the fast path");
}

#[test]
fn a_search_may_start_again_after_a_board_or_where_it_has_settled() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(67), Alphabet::default());
    let (board, eights) = (THREE_BOARDS[0], "8".repeat(17));
    let (spaced, short) = (symbols_of(board.as_bytes(), "0").join(" "), &board[9..]);
    let pieces = [
        "·", "…", "\"\"", " + ", "/**", "\\_", "ab", "cd ", " ", "\n", "[", "]", "-", "5", "*",
        ".", "x", ":", "5u8, ",
    ];
    let rows = laid_out(&symbols_of(board.as_bytes(), "0"), ["#", "", "row [#] ok\n"]);
    let (top, bottom) = rows.split_at(rows.len() / 9 * 6);
    let pieces =
        [&pieces[..], &[top, bottom, board, &eights, &eights[9..], &spaced, short, "53..7....\n"]]
            .concat();
    let rest_of = |mut finder: Finder, shift: usize| {
        let next = || finder.next(&mut [0; 81]).map(|it| (it.span.end + shift, it.outcome));
        Vec::from_iter(std::iter::from_fn(next))
    };
    for _ in 0..5000 {
        let text: String = (0..16).map(|_| *rng.choice(&pieces).unwrap()).collect();
        let text = text.as_bytes();
        let all = rest_of(Finder::of_whole(text, &alphabet), 0);
        let mut cut_short = Finder::of_whole(text, &alphabet).up_to(rng.usize(..text.len()), true);
        while cut_short.next(&mut [0; 81]).is_some() {}
        for start in all.iter().map(|(end, _)| *end).chain([cut_short.settled]) {
            let is_at_a_line = matches!(text[..start], [] | [.., b'\n']);
            let rest = &text[start..];
            let again = Finder::of_whole(rest, &alphabet).up_to(rest.len(), is_at_a_line);
            let expected = Vec::from_iter(all.iter().filter(|(end, _)| *end > start).cloned());
            assert_eq!(rest_of(again, start), expected, "from {start} in {}", text.escape_ascii());
        }
    }
}

#[test]
fn an_ellipsis_among_cells_is_three_blanks() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(57), Alphabet::default());
    for _ in 0..1000 {
        let grid = crate::testing::random_grid(&mut rng);
        let cells = grid.map(|cell| if rng.u8(..3) == 0 { cell } else { b'.' }).to_vec();
        let (width, gap) = rng.choice([(81, ""), (9, "\n"), (9, " "), (3, " ")]).unwrap();
        let words = cells.chunks(width).map(|word| str::from_utf8(word).unwrap());
        let text = words.collect::<Vec<_>>().join(gap).replace("...", "…");
        assert_eq!(field::parse(text.as_bytes(), &alphabet).as_ref(), Ok(&cells), "{text}");
        let prose = format!("Well… try this:\n{text}\nor else “{text}” for now…");
        assert_eq!(boards(&prose, &alphabet), [Ok(cells.clone()), Ok(cells)], "{prose}");
    }
    let board = THREE_BOARDS[0].replace("...", "…");
    assert_eq!(found_in(&format!("It is {board}. See level_{board}")), "= =");
    assert_eq!(found_in("So…$B… or …$S… or—$B—or • $S or——$S——"), "= = = = =");
}

#[test]
fn a_board_with_other_marks_for_its_blanks_is_damaged_and_not_lost() {
    let board = THREE_BOARDS[0];
    let dashed = board.replace("...", "—").replace("..", "–").replace('.', "-");
    for text in
        [board.replace('.', "·"), board.replace('.', "□"), dashed, board.replace('.', "\\_")]
    {
        let found = boards(&format!("Try {text} or “{text}”."), &Alphabet::default());
        assert!(matches!(found[..], [Err(_), Err(_)]), "{found:?} in {text}");
    }
    let joined = board.chars().map(String::from).collect::<Vec<_>>().join("·");
    assert_eq!(found_in(&joined), "=");
    assert_eq!(found_in(&"1·2—".repeat(100_000)), "");
}

#[test]
fn groups_of_cells_are_not_taken_for_numbers() {
    let board = "7.3 2.8 .9. ..9 .4. .76 93. .25 ..7 4.. 86. ... ..1 .57 6.. .28 .9. 74. 2.. 9.. .8. \
                 81. 7.. ... 5.2 ... ...";
    assert_eq!(found_in(&format!("Try {board} next")), "other");
    let floats = THREE_BOARDS[0]
        .replace('.', "0")
        .chars()
        .flat_map(|it| [it, '.', '0', ' '])
        .collect::<String>();
    assert_eq!(found_in(&format!("Puzzle 123 {floats}")), "=");
    for damaged in [board[4..].to_owned(), format!("123 {board}"), board[4..].replace('.', "0")] {
        assert_eq!(found_in(&format!("Try {damaged} next")), "length", "{damaged}");
    }
    for numbers in ["7.3 2.8 1.4 ".repeat(9), "1 0.5 3 0.7 ".repeat(10), "128 255 192 ".repeat(8)] {
        assert_eq!(found_in(&numbers), "", "{numbers}");
    }
    // These are eight sound rows, and so a board that has lost one.
    assert_eq!(found_in(&"123 456 789 ".repeat(8)), "length");
}

#[test]
fn a_board_with_another_blank_is_one_damaged_board_in_any_layout() {
    let mut rng = fastrand::Rng::with_seed(58);
    for _ in 0..2000 {
        let (width, gap) =
            rng.choice([(81, ""), (9, "\n"), (9, " "), (3, " "), (1, " "), (1, ", ")]).unwrap();
        let blank = rng.choice(["x", "?", "·", if width == 1 { "nil" } else { "□" }]).unwrap();
        let grid = crate::testing::random_grid(&mut rng);
        let cells = grid.map(|cell| if rng.u8(..5) < 2 { cell } else { b'.' });
        let words = cells.chunks(width).map(|word| str::from_utf8(word).unwrap());
        let board = words.collect::<Vec<_>>().join(gap).replace('.', blank);
        let found = boards(&format!("Here it is:\n{board}\nThat is all."), &Alphabet::default());
        assert!(matches!(found[..], [Err(_)]), "{found:?} in\n{board}");
    }
}

#[test]
fn constants_and_long_fractions_are_no_boards() {
    let constant = |name: u8| {
        format!("const {0}{0}: u32 = {1};\n", char::from(name), 16_777 * u32::from(name))
    };
    assert_eq!(found_in(&(b'A'..=b'I').map(constant).collect::<String>()), "");
    assert_eq!(found_in("(0.768225422326056659002594, 1.972260393822275434196053)"), "");
}

#[test]
fn icons_and_lists_of_long_numbers_are_seldom_damaged_boards() {
    let mut rng = fastrand::Rng::with_seed(65);
    let mut alarms = 0;
    for round in 0..900 {
        let first = rng.u32(1_000_000_000..2_000_000_000);
        let mut item = |index: u32| match round % 3 {
            0 => format!("{}{:.2}", ["-", "-", "c"][index as usize % 3], rng.f32() * 99.0),
            1 => format!("pub const FLAG_{index}: u32 = {};\n", first + index),
            _ => format!("{:.16},\n", rng.f64()),
        };
        let text: String = (0..[12, 9, 4][round % 3]).map(&mut item).collect();
        alarms += boards(&text, &Alphabet::default()).len();
    }
    assert!(alarms < 20, "{alarms} false alarms");
}

#[test]
fn the_bytes_of_an_embedded_file_are_no_boards() {
    let mut rng = fastrand::Rng::with_seed(86);
    let bytes = Vec::from_iter((0..300_000).map(|_| rng.u8(..)));
    assert_eq!(found_in(&format!("{bytes:?}")), "");
}

#[test]
fn a_board_with_several_kinds_of_damage_is_still_one() {
    let mut rng = fastrand::Rng::with_seed(66);
    for _ in 0..2000 {
        let mut symbols = symbols_of(&well_filled_board(&mut rng), ".");
        for _ in 0..6 {
            symbols[rng.usize(..81)] = rng.u8(1..=9).to_string();
        }
        for damage in ["", "x", "0"] {
            symbols[rng.usize(..81)] = damage.into();
        }
        symbols[40].clear();
        let layout = rng
            .choice([["#", "", "#"], ["#", "", "#\n"], ["#", " ", "Row: #\n"], ["#", "", "// #\n"]])
            .unwrap();
        assert_is_one_damaged_board(&laid_out(&symbols, layout));
    }
}

#[test]
fn a_reply_of_one_word_is_read_as_it_is_among_others() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(62), Alphabet::default());
    for _ in 0..1000 {
        let symbols = rng.choice([&b"123456789"[..], b".0_-*5", b"01", b"-*"]).unwrap();
        let word = [(); 81].map(|()| *rng.choice(symbols).unwrap());
        let puzzle = rng.bool().then_some(&word[..]);
        let among_others = last_board(&[&word[..], b" then"].concat(), puzzle, &alphabet);
        assert_eq!(last_board(&word, puzzle, &alphabet), among_others);
    }
}

#[test]
fn a_list_that_opens_in_other_numbers_may_end_with_a_damaged_board() {
    let groups = Vec::from_iter((0..26).map(|group| &THREE_BOARDS[0][group * 3..][..3]));
    assert_eq!(found_in(&format!("{{{}\n{}\n}}", "101 ".repeat(20), groups.join(" "))), "length");
}
