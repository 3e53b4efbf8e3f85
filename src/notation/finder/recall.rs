//! The finder's fast path: a board that is spelled like an earlier one is read through a stencil.
//!
//! That is only done where the text around it cannot change the answer. A list ends with its own bracket. Any
//! other board must fill one line or a line for each row, and have prose or the end of the text after it.

use super::{Finder, Found, FoundAs, NeedsMore};
use crate::notation::alphabet::Alphabet;
use crate::notation::parse;
use crate::notation::reader::BoardReader;
use crate::notation::stencil::Syntax;
use crate::notation::symbols::is_ruler;
use crate::notation::tokens::{Token, TokenKind};
use crate::rule::cell::is_clue;
use crate::rule::kernel::Kernel;

/// How many line ends and commas are passed in search of what follows a board.
const LONGEST_GAP: usize = 8;

/// How the boards found so far were spelled.
pub struct Recall<'a> {
    kernel: Kernel,
    reader: BoardReader<'a>,
    cells: Vec<u8>,
}

impl<'a> Recall<'a> {
    pub fn new(kernel: Kernel, alphabet: &'a Alphabet) -> Recall<'a> {
        Recall { kernel, reader: BoardReader::new(alphabet), cells: Vec::new() }
    }
}

impl<'a> Finder<'a> {
    /// As [`spelled_out`](Self::spelled_out).
    pub(super) fn recalled(
        self,
        first: &Token,
        stands_apart: bool,
        recall: &mut Recall,
    ) -> Result<Option<Found<'a>>, NeedsMore> {
        let (text, alphabet, start) = (self.tokens.text, self.tokens.alphabet, first.span.start);
        let Recall { kernel, reader, cells } = recall;
        cells.resize(alphabet.size().cells(), 0);
        let length = kernel.vectorised(
            #[inline(always)]
            |kernel| reader.read_start(kernel, &text[start..], cells),
        );
        if let Some(end) = length.map(|length| start + length)
            && cells.iter().any(|&cell| is_clue(cell))
            && self.is_marked_off(first, end)
            && let Some(first_cell) = self.first_word(start)
        {
            return Ok(Some(Found {
                span: start..end,
                first_cell,
                form: FoundAs::Cells(cells.clone()),
            }));
        }
        let found = self.spelled_out(first, stands_apart)?;
        if let Some(found) = &found
            && found.span.start == start
            && reader.is_time_to_learn()
            && self.is_marked_off(first, found.span.end)
            && self.spelled_out(first, false).is_ok_and(|it| it.is_some_and(|it| it.span == found.span))
            // Where a blank could draw a ruler or open a comment, each board needs a look.
            && !found.symbols(text, alphabet).into_iter().any(is_ruler)
            && let Ok(cells) = found.cells(text, alphabet)
&& parse::field(&text[found.span.clone()], alphabet).is_ok_and(|alone| alone == cells)
        {
            reader.learn_now(&text[found.span.clone()], &cells, Syntax::Free);
        }
        Ok(found)
    }

    fn is_marked_off(self, first: &Token, end: usize) -> bool {
        if first.kind == TokenKind::Open {
            return true;
        }
        let mut at = end;
        for _ in 0..LONGEST_GAP {
            match self.token_at(at) {
                Ok(Some(Token { kind: TokenKind::LineEnd | TokenKind::Comma, span })) => {
                    at = span.end
                }
                Ok(Some(Token { kind, span })) => {
                    return kind == TokenKind::Other && span.start > end;
                }
                last => return last.is_ok(),
            }
        }
        false
    }

    fn first_word(self, mut at: usize) -> Option<usize> {
        loop {
            match self.tokens.at(at)? {
                Token { kind: TokenKind::Word, span } => return Some(span.start),
                Token { span, .. } => at = span.end,
            }
        }
    }
}

#[test]
fn recalling_finds_what_a_fresh_search_does() {
    use crate::rule::{grid::Grid, size::Size};
    use crate::testing::{random_sized_board, spelled};
    let mut rng = fastrand::Rng::with_seed(53);
    let mut recalled = 0;
    for _ in 0..400 {
        let size = Size::new([4, 6, 9, 9, 9, 16][rng.usize(..6)]).unwrap();
        let blank = [".", "0", "0", "_", "-", "*", "null", "x", "-1", "□"][rng.usize(..10)];
        let (alphabet, style) = (Alphabet::with_blank(size, blank.as_bytes()), rng.u64(..));
        let mut text = Vec::new();
        for _ in 0..12 {
            text.extend(spelled(size, &random_sized_board(size, &mut rng), blank, style).bytes());
            let gaps = [
                "\n\nThe next:\n",
                "\n```\n",
                ",\n",
                "\n",
                ". So:\n",
                "x\n",
                "\n7\n",
                "] and [",
                "\nthen\n",
            ];
            text.extend(rng.choice(gaps).unwrap().bytes());
            let at = rng.usize(..text.len());
            text[at] = if rng.u8(..6) == 0 { rng.choice(*b"a.-*0 ]\n").unwrap() } else { text[at] };
        }
        let mut recall = Recall::new(rng.choice(Kernel::available()).unwrap(), &alphabet);
        let [quick, fresh] = [Some(&mut recall), None].map(|recall| {
            let outline = |found: Found| {
                recalled += usize::from(matches!(found.form, FoundAs::Cells(_)));
                let cells =
                    found.cells(&text, &alphabet).map(|cells| Grid::from_cells(size, &cells));
                (found.span, found.first_cell, cells)
            };
            Vec::from_iter(super::search(&text, &alphabet, recall).map(outline))
        });
        assert_eq!(quick, fresh, "{}", String::from_utf8_lossy(&text));
    }
    assert!(recalled > 500, "{recalled}");
}
