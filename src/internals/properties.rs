//! What must hold for any bytes at all. The unit tests and the fuzz targets both ask for it.

use crate::notation::parse;
use crate::notation::spelling::Spelling;
use crate::notation::stencil::Stencil;
use crate::read::batch::Batch;
use crate::read::batch::rows::Oddity;
use crate::read::grids;
use crate::read::table::{self, Sample};
use crate::read::text::Format;
use crate::stated::Stated;
use crate::{Board, Kernel, Options};

/// Puts a block's edge every so many bytes.
pub fn with_block_size(options: Options, size: usize) -> Options {
    Options { block_size: Some(size), ..options }
}

/// All that a batch says about its rows.
fn outline(batch: &Batch) -> impl PartialEq + use<> {
    let rows = &batch.rows;
    let each = |index: usize| {
        let row = rows.row(index);
        (row.start, row.end, row.line, batch.board(index).copied(), batch.solution(index).copied())
    };
    let spanning = rows.oddities.count_and_first(Oddity::SpanningRow);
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
        for kernel in Kernel::available() {
            let mut found = Batch::of_text(text);
            fast(kernel, &mut found);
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
/// `text` is what the parser reads there.
pub fn assert_spellings_agree(model: &[u8], text: &[u8]) {
    let _ = parse::field(model, Spelling::Tokens);
    let Ok(cells) = parse::field(model, Spelling::Usual) else { return };
    let board = Board::from_cells(&cells);
    assert_eq!(board.to_string().parse(), Ok(board));
    let Some(stencil) = Stencil::new(model, &cells) else { return };
    for kernel in Kernel::available() {
        assert_eq!(stencil.read(kernel, model), Some(cells));
        if let Some(found) = stencil.read(kernel, text) {
            assert_eq!(parse::field(&text[..stencil.length()], Spelling::Usual), Ok(found));
        }
    }
}
