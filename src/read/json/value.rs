//! Reads the boards under one key from their JSON values.

use super::outline::board_field_of;
use crate::notation::alphabet::Alphabet;
use crate::notation::reader::BoardReader;
use crate::notation::stencil::Syntax;
use crate::read::batch::boards::Slot;
use crate::read::batch::fields::trim;
use crate::read::batch::rows::RowList;
use crate::read::layout::{FieldReader, Notation};
use crate::rule::kernel::Kernel;

pub struct ValueReader<'a> {
    notation: &'a Notation,
    /// For arrays as they stand in the text. Its stencils match only well-formed JSON.
    arrays: BoardReader<'a>,
    /// For any value, once it has been parsed.
    fields: FieldReader<'a>,
    /// Where the record's board is, if it was read quickly.
    pub found: Option<Slot>,
}

impl<'a> ValueReader<'a> {
    pub fn new(kernel: Kernel, notation: &'a Notation) -> ValueReader<'a> {
        let (arrays, fields) =
            (BoardReader::new(&notation.alphabet), FieldReader::new(kernel, notation));
        ValueReader { notation, arrays, fields, found: None }
    }

    /// The end of the value at `start`, if it is a string, or an array that can be read without parsing it as JSON.
    #[inline(always)]
    pub fn try_quickly(
        &mut self,
        kernel: Kernel,
        text: &[u8],
        start: usize,
        rows: &mut RowList,
    ) -> Option<usize> {
        let alphabet = &self.notation.alphabet;
        let cells = alphabet.size().cells();
        self.found = None;
        let length = match (text.get(start)?, text.get(start..start + cells + 2)) {
            (b'"', _) if self.notation.extract.is_some() => {
                return self.read_string(text, start, rows);
            }
            _ if self.notation.extract.is_some() => return None,
            (_, Some([b'"', content @ .., b'"'])) if is_plain(kernel, alphabet, content) => {
                self.found = Some(Slot::in_text(start + 1));
                return Some(start + cells + 2);
            }
            (_, Some([b'"', content @ .., b'"'])) if !alphabet.is_cell(b'\\') => kernel
                .translate(alphabet.narrow(), content, rows.boards.room(1))
                .then_some(cells + 2)?,
            (b'[', _) => kernel.vectorised(
                #[inline(always)]
                |kernel| self.arrays.read_start(kernel, &text[start..], rows.boards.room(1)),
            )?,
            (b'"', _) => return self.read_string(text, start, rows),
            _ => return None,
        };
        self.found = Some(rows.boards.add(1));
        Some(start + length)
    }

    /// Checks and decodes a string in one pass, and returns its end.
    #[inline(never)]
    fn read_string(&mut self, text: &[u8], start: usize, rows: &mut RowList) -> Option<usize> {
        let mut parser = jiter::Jiter::new(&text[start..]);
        let content = trim(parser.next_str().ok()?.as_bytes());
        self.found = Some(self.fields.store(content, &mut rows.boards));
        Some(start + parser.current_index())
    }

    /// Stores the board in a well-formed value.
    #[inline(never)]
    pub fn read_carefully(&mut self, value: &[u8], rows: &mut RowList) -> Slot {
        let slot = self.fields.store(trim(&board_field_of(value)), &mut rows.boards);
        if value.starts_with(b"[")
            && let Ok(cells) = rows.boards.board(&[], slot)
            && self.arrays.is_time_to_learn()
            && let Some(syntax) = syntax_of(value)
        {
            self.arrays.learn_now(value, cells, syntax);
        }
        rows.careful_rows += 1;
        slot
    }
}

#[inline(always)]
fn is_plain(kernel: Kernel, alphabet: &Alphabet, content: &[u8]) -> bool {
    match content.try_into() {
        Ok(board) if alphabet.has_plain_cells() => {
            kernel.has_digits_and_dots(board) || alphabet.is_plain(board)
        }
        _ => false,
    }
}

/// A dot may take a digit's place only inside a string, so an array needs all its cells in strings, or none.
fn syntax_of(array: &[u8]) -> Option<Syntax> {
    let mut outside = array.split(|&byte| byte == b'"').step_by(2).flatten();
    match array.contains(&b'"') {
        _ if array.contains(&b'\\') => None,
        true => {
            outside.all(|byte| !byte.is_ascii_alphanumeric()).then_some(Syntax::Separated(b'"'))
        }
        false => Some(Syntax::JsonValues),
    }
}

#[test]
fn the_quick_way_takes_only_json_and_reads_what_the_parser_reads() {
    use crate::rule::cell::digit_of;
    let mut rng = fastrand::Rng::with_seed(18);
    let notation = Notation { alphabet: Default::default(), extract: None };
    let spellings = [
        ("[", ", ", ",", "]", "0"),
        ("[[", ",", "],[", "]]", "null"),
        ("[\"", "", "\",\"", "\"]", "."),
    ];
    for _ in 0..2000 {
        let (open, gap, row_gap, close, blank) = spellings[rng.usize(..3)];
        let mut spell = || {
            let mut row =
                || [(); 9].map(|()| rng.digit(10).to_string().replace('0', blank)).join(gap);
            [open, &[(); 9].map(|()| row()).join(row_gap), close, &" ".repeat(64)]
                .concat()
                .into_bytes()
        };
        let (model, mut value) = (spell(), spell());
        let is_damaged = rng.bool();
        if is_damaged {
            let at = rng.usize(..value.len());
            value[at] = [b'.', b'\\', b'"', rng.u8(..)][rng.usize(..4)];
        }
        let (mut reader, mut rows) =
            (ValueReader::new(Kernel::best(), &notation), RowList::default());
        reader.read_carefully(model.trim_ascii(), &mut rows);
        match reader.try_quickly(Kernel::best(), &value, 0, &mut rows) {
            Some(end) => {
                assert!(serde_json::from_slice::<serde_json::Value>(&value[..end]).is_ok());
                let slots =
                    [reader.found.unwrap(), reader.read_carefully(&value[..end], &mut rows)];
                let [quick, careful] = slots.map(|slot| {
                    rows.boards
                        .board(&value, slot)
                        .map(|cells| Vec::from_iter(cells.iter().map(|&it| digit_of(it))))
                });
                assert_eq!(quick, careful);
            }
            None => assert!(is_damaged),
        }
    }
}
