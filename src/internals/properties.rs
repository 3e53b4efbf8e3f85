//! What must hold for any bytes at all. The unit tests and the fuzz targets both ask for it.

use crate::batch::Batch;
use crate::format::table::{self, Sample};
use crate::format::text::Parser;
use crate::rule::cell::digit_of;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::field;
use crate::spelling::finder::Finder;
use crate::spelling::grid::Context;
use crate::spelling::lexer::Lexer;
use crate::spelling::vector::BoardReader;
use crate::stated::Stated;
use crate::{Grid, Kernel, Options, Size};

/// Puts a block's edge every so many bytes.
pub fn with_block_size(options: Options, size: usize) -> Options {
    Options { block_size: Some(size), ..options }
}

fn digits(cells: &[u8]) -> Vec<u8> {
    cells.iter().map(|&cell| digit_of(cell)).collect()
}

/// All that a batch says about its rows.
fn outline(batch: &Batch) -> impl PartialEq + std::fmt::Debug + use<> {
    let rows = &batch.rows;
    let each = |index: usize| {
        let (row, boards) = (rows.row(index), [batch.board(index), batch.solution(index)]);
        (row.start, row.end, row.line, boards.map(|board| board.map(digits)))
    };
    let ending = (
        rows.settled,
        rows.lines,
        rows.skipped_lines,
        rows.ragged.clone(),
        rows.comments,
        format!("{:?}", rows.stop),
    );
    let verdicts = (batch.verdicts.statuses.clone(), batch.verdicts.clues.clone());
    ((0..rows.count()).map(each).collect::<Vec<_>>(), verdicts, ending)
}

/// Reads `text` by the fast paths and carefully, as the table that `sample` is. Returns how many rows the
/// fast paths took, or `None` if the sample is no table.
pub fn assert_fast_paths_agree(sample: &[u8], text: &[u8]) -> Option<usize> {
    let (stated, mut fast_rows) = (Stated::default(), 0);
    let (table, _) = table::find(&Sample::best(sample, &stated), true, &stated).ok()?;
    let mut expected = Batch::of_text(text);
    table.split_carefully(Kernel::SCALAR, &mut expected);
    expected.judge(Kernel::SCALAR);
    for kernel in Kernel::available() {
        let mut found = Batch::of_text(text);
        table.parse(kernel, &mut found);
        found.judge(kernel);
        // Which row fills a batch depends on the path, and changes no result.
        if found.rows.count().max(expected.rows.count()) < crate::limits::MAX_BATCH_ROWS {
            assert_eq!(outline(&found), outline(&expected), "{}", text.escape_ascii());
        }
        fast_rows = found.rows.count().saturating_sub(found.rows.careful_rows);
    }
    Some(fast_rows)
}

/// The lexer's words lie in order within the text. The vector pass reads what the lexer does. A board prints
/// as one that reads the same, and a whole board that the finder finds reads the same as a field. A single
/// line has the same boards if it is also searched for grids.
pub fn assert_spellings_agree(text: &[u8]) {
    let four = Size::new(4).expect("4x4 is a size");
    let dotted = Alphabet::with_blank(Size::NINE, "·".as_bytes());
    for alphabet in
        [Alphabet::default(), Alphabet::tokens(Size::NINE), Alphabet::usual(four), dotted]
    {
        let (mut end, mut cells) = (0, vec![0; alphabet.size().cells()]);
        for word in Lexer::new(text, &alphabet).words() {
            assert!(end <= word.start && word.start < word.end && word.foreign <= word.length);
            end = word.end;
        }
        for kernel in Kernel::available() {
            if BoardReader::new(kernel, &alphabet).read_quickly(text, &mut cells) {
                let mut expected = cells.clone();
                assert!(
                    text.len() == cells.len()
                        || field::read_words(text, &alphabet, &mut expected).is_ok()
                );
                assert_eq!(cells, expected, "{}", text.escape_ascii());
            }
        }
        if let Ok(cells) = field::parse(text, &alphabet) {
            let grid = Grid::from_cells(alphabet.size(), &cells);
            assert_eq!(Alphabet::usual(alphabet.size()).parse(&grid.to_string()), Ok(grid));
        }
        let mut finder = Finder::of_whole(text, &alphabet);
        let mut plain = Finder::new(text, &alphabet, Context::FreeText, Kernel::best(), true);
        loop {
            let expected = plain.next(&mut cells).map(|it| (it.span, it.outcome));
            let found = finder.next(&mut cells);
            assert_eq!(found.as_ref().map(|it| (it.span.clone(), it.outcome)), expected);
            let Some(found) = found else { break };
            let again = field::parse(&text[found.span], &alphabet);
            assert!(
                found.outcome.is_err() || again.as_deref().map(digits) == Ok(digits(&cells)),
                "{}",
                text.escape_ascii()
            );
        }
    }
}
