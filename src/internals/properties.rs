//! What must hold for any bytes at all. The unit tests and the fuzz targets both ask for it.

use crate::Size;
use crate::notation::alphabet::Alphabet;
use crate::notation::finder;
use crate::notation::parse;
use crate::notation::reader::BoardReader;
use crate::notation::stencil::Syntax;
use crate::read::batch::Batch;
use crate::read::grids;
use crate::read::table::{self, Sample};
use crate::read::text::Parser;
use crate::rule::cell::digit_of;
use crate::stated::Stated;
use crate::{Kernel, Options};

/// Puts a block's edge every so many bytes.
pub fn with_block_size(options: Options, size: usize) -> Options {
    Options { block_size: Some(size), ..options }
}

fn digits(cells: &[u8]) -> Vec<u8> {
    cells.iter().map(|&cell| digit_of(cell)).collect()
}

/// All that a batch says about its rows.
fn outline(batch: &Batch) -> impl PartialEq + use<> {
    let rows = &batch.rows;
    let each = |index: usize| {
        let row = rows.row(index);
        (
            row.start,
            row.end,
            row.line,
            batch.board(index).map(digits),
            batch.solution(index).map(digits),
        )
    };
    let spanning = rows
        .row_warnings
        .warnings(Default::default())
        .into_iter()
        .find(|it| matches!(it, crate::WarningKind::SpanningRows { .. }));
    let ending =
        (rows.settled, rows.lines, rows.skipped_lines, spanning, format!("{:?}", rows.stop));
    (
        (0..rows.count()).map(each).collect::<Vec<_>>(),
        batch.verdicts.statuses.clone(),
        batch.verdicts.clues.clone(),
        ending,
    )
}

/// Reads `text` by the fast paths and carefully: as the table that `sample` is, and as grids. Returns
/// how many rows the fast paths took of each.
pub fn assert_fast_paths_agree(sample: &[u8], text: &[u8], is_seamless: bool) -> [usize; 2] {
    let (stated, mut fast_rows) = (Stated::default(), [0; 2]);
    let mut compare = |kind: usize,
                       careful: &dyn Fn(&mut Batch),
                       fast: &dyn Fn(Kernel, &mut Batch)| {
        let mut expected = Batch::of_text(text);
        careful(&mut expected);
        expected.judge(Kernel::SCALAR);
        for kernel in Kernel::available() {
            let mut found = Batch::of_text(text);
            fast(kernel, &mut found);
            found.judge(kernel);
            // Which row fills a batch depends on the path, and changes no result.
            let is_full = [&found, &expected]
                .iter()
                .any(|batch| batch.rows.count() >= crate::read::limits::MAX_BATCH_ROWS);
            assert!(is_full || outline(&found) == outline(&expected), "{}", text.escape_ascii());
            fast_rows[kind] = found.rows.count().saturating_sub(found.rows.careful_rows);
        }
    };
    if let Ok((table, ..)) = table::find(&Sample::best(sample, &stated), true, &stated) {
        compare(0, &|batch| table.split_carefully(Kernel::SCALAR, batch), &|kernel, batch| {
            table.parse(kernel, batch)
        });
    }
    let style = grids::Style { is_seamless, ..Default::default() };
    compare(1, &|batch| style.split(&batch.block, None, &mut batch.rows), &|kernel, batch| {
        style.split(&batch.block, Some(kernel), &mut batch.rows)
    });
    fast_rows
}

/// If `model` is a board: it prints as one that reads the same, and whatever its stencil reads in
/// `text` is what the parser reads there. What the finder finds in `text` reads the same by itself.
pub fn assert_spellings_agree(model: &[u8], text: &[u8]) {
    let four = Size::new(4).expect("4x4 is a size");
    for alphabet in [Alphabet::default(), Alphabet::tokens(Size::NINE), Alphabet::usual(four)] {
        for found in finder::boards(text, &alphabet) {
            let again = parse::field(&found.text(text, &alphabet), &alphabet);
            assert_eq!(
                again.is_ok(),
                found.cells(text, &alphabet).is_ok(),
                "{}",
                text.escape_ascii()
            );
        }
        let Ok(cells) = parse::field(model, &alphabet) else { continue };
        let grid = crate::Grid::from_cells(alphabet.size(), &cells);
        assert_eq!(Alphabet::usual(alphabet.size()).parse(&grid.to_string()), Ok(grid));
        let mut reader = BoardReader::new(&alphabet);
        reader.learn_now(model, &cells, Syntax::Free);
        for kernel in Kernel::available() {
            let mut found = cells.clone();
            if reader.read_exactly(kernel, text, text.len(), &mut found) {
                assert_eq!(
                    parse::field(text, &alphabet).as_deref().map(digits),
                    Ok(digits(&found)),
                    "{}",
                    text.escape_ascii()
                );
            }
        }
    }
}
