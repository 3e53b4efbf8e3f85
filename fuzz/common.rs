//! What the fuzz targets share.

use ninefold::{Check, Format, Input, Kernel, Options};

const PUZZLE: &str =
    "530070000600195000098000060800060003400803001700020006060000280000419005000080079";
const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

/// A fuzzer would hardly ever come upon 81 cells in a row. So the bytes 1 to 7 and 14 to 20 each stand for a
/// board, or rows of one, in some spelling.
pub fn expanded(bytes: &[u8]) -> Vec<u8> {
    let with_gap = |gap: &str| PUZZLE.chars().map(String::from).collect::<Vec<_>>().join(gap);
    let scattered = |rows: std::ops::Range<usize>| {
        let row = |row: usize| format!("r{row} = [{}];\nadd(it);\n", &PUZZLE[row * 9..][..9]);
        rows.map(row).collect::<String>()
    };
    let expand = |&byte: &u8| match byte {
        1 => PUZZLE.into(),
        2 => SOLUTION.into(),
        3 => PUZZLE.replace('0', ".").replacen('3', "5", 1).into(),
        4 => format!("[{}]", with_gap(", ")).into(),
        5 => with_gap(",").into(),
        6 => PUZZLE.as_bytes().chunks(9).flat_map(|row| [row, b"\n"].concat()).collect(),
        7 => b"530070000\n".into(),
        14 => format!("{}u8", with_gap("u8, ")).into(),
        15 => b"[5L, 3L, 0L, 0L, 7L, 0L, 0L, 0L, 0L],\n".into(),
        16 => format!("<td>{}</td>", with_gap("</td><td>").replace('0', "")).into(),
        17 => b"5 3 . . 7 . . . .".into(),
        18 => scattered(0..6).into(),
        19 => scattered(6..9).into(),
        20 => format!("{:?}", with_gap(" ")).into(),
        _ => vec![byte],
    };
    bytes.iter().flat_map(expand).collect()
}

#[derive(Debug, PartialEq)]
pub struct Report {
    pub results: String,
    pub kept: Vec<u8>,
    pub valid: u64,
    pub skipped_lines: u64,
    pub layout: String,
    pub warnings: Vec<String>,
    pub trouble: Option<String>,
}

/// Checks the text in one block without fast paths, and in blocks of `block_size` with them, and requires one answer.
pub fn report(text: &[u8], mut options: Options, block_size: usize) -> Report {
    options.threads = Some(1.try_into().unwrap());
    let ways = [(text.len() + 1, Kernel::available()[0]), (block_size, Kernel::best())];
    let [whole, cut] = ways.map(|(size, kernel)| {
        options.kernel = Some(kernel);
        let (mut results, mut kept) = (Vec::new(), Vec::new());
        let check = Check::new(ninefold::internals::with_block_size(options.clone(), size));
        let check = check.results(&mut results);
        let check =
            if options.format == Some(Format::Prose) { check } else { check.keep(&mut kept) };
        let (summary, trouble) = match check.run([Input::reader("dump", text)]) {
            Ok(summary) => (summary, None),
            Err(trouble) => (*trouble.summary.clone(), Some(trouble.to_string())),
        };
        Report {
            results: String::from_utf8(results).expect("results are text"),
            kept,
            valid: summary.count(ninefold::Status::Valid),
            skipped_lines: summary.skipped_lines(),
            layout: summary.inputs().iter().map(|input| input.layout()).collect(),
            warnings: summary.warnings().iter().map(ToString::to_string).collect(),
            trouble,
        }
    });
    assert_eq!(whole, cut, "blocks of {block_size} on {}", text.escape_ascii());
    whole
}

impl Report {
    /// If the invalid board stands by itself among the bytes that were [`expanded`], the check must not be clean.
    pub fn assert_notices_the_invalid_board(&self, bytes: &[u8]) {
        let is_a_border = |byte: &u8| b" \t\r\n\",;<>[]".contains(byte);
        let has_it =
            bytes.windows(3).any(|it| it[1] == 3 && is_a_border(&it[0]) && is_a_border(&it[2]));
        let are_all_valid = self.results.lines().count() as u64 == 1 + self.valid;
        let is_clean = are_all_valid && self.trouble.is_none() && self.warnings.is_empty();
        assert!(!(has_it && is_clean), "a board was lost in {}", bytes.escape_ascii());
    }
}
