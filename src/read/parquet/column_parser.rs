//! Parses the boards of one column, through a stencil once it has seen how they are spelled.

use crate::notation::damage::ParseError;
use crate::notation::parse;
use crate::notation::spelling::Spelling;
use crate::notation::stencil::{Misses, Stencil};
use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;

pub struct ColumnParser {
    kernel: Kernel,
    spelling: Spelling,
    stencil: Option<Stencil>,
    misses: Misses,
}

impl ColumnParser {
    pub fn new(kernel: Kernel, spelling: Spelling) -> ColumnParser {
        ColumnParser { kernel, spelling, stencil: None, misses: Misses::default() }
    }

    /// The same as [`parse::field`].
    pub fn parse(&mut self, field: &[u8]) -> Result<Cells, ParseError> {
        if let Some(stencil) = self.stencil.as_ref().filter(|it| it.length() == field.len())
            && let Some(cells) = self.kernel.vectorised(
                #[inline(always)]
                |kernel| stencil.read(kernel, field),
            )
        {
            return Ok(cells);
        }
        let cells = parse::field(field, self.spelling)?;
        if self.misses.is_time_to_learn() {
            self.stencil = Stencil::new(field, &cells).or(self.stencil.take());
        }
        Ok(cells)
    }
}

#[test]
fn each_field_is_read_as_by_itself() {
    let mut rng = fastrand::Rng::with_seed(19);
    for gap in [" ", ", ", "|"] {
        let mut column = ColumnParser::new(Kernel::best(), Spelling::Usual);
        for _ in 0..500 {
            let mut field = [(); 81].map(|()| rng.digit(10).to_string()).join(gap).into_bytes();
            match rng.u8(..8) {
                0 => field.push(b'5'),
                1 => field[rng.usize(..161)] = rng.u8(..),
                _ => {}
            }
            assert_eq!(column.parse(&field), parse::field(&field, Spelling::Usual));
        }
        assert!(column.stencil.is_some());
    }
}
