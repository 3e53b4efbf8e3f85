//! From an array's elements, of any type and byte order, to cells.

use npyz::{Endianness, TypeChar, TypeStr};

use crate::notation::damage::ParseError;
use crate::notation::parse;
use crate::notation::spelling::Spelling;
use crate::rule::cell::Cells;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
    /// With the bytes of each character.
    Text(usize),
}

/// How one array holds its boards.
pub struct Boards {
    kind: Kind,
    /// Of one element, in bytes.
    width: usize,
    is_big_endian: bool,
    /// 81, or 1 if each element is a board's text.
    per_board: usize,
    pub spelling: Spelling,
    /// The cell for each number from -1 to 10, or 0 if it is none.
    cells: [u8; 12],
}

pub fn is_text(element: &TypeStr) -> bool {
    matches!(element.type_char(), TypeChar::ByteStr | TypeChar::UnicodeStr)
        && element.size_field() > 1
}

impl Boards {
    pub fn new(element: &TypeStr, per_board: usize) -> Option<Boards> {
        let width = element.num_bytes()?;
        let kind = match (element.type_char(), width) {
            (TypeChar::Int, 1 | 2 | 4 | 8) => Kind::Signed,
            (TypeChar::Uint, 1 | 2 | 4 | 8) => Kind::Unsigned,
            (TypeChar::Float, 2 | 4 | 8) => Kind::Float,
            (TypeChar::ByteStr, 1..=0x10_0000) => Kind::Text(1),
            (TypeChar::UnicodeStr, 1..=0x10_0000) => Kind::Text(4),
            _ => return None,
        };
        let is_big_endian = element.endianness() == Endianness::Big;
        Some(
            Boards {
                kind,
                width,
                is_big_endian,
                per_board,
                spelling: Spelling::Usual,
                cells: [0; 12],
            }
            .spelled(Spelling::Usual),
        )
    }

    pub fn spelled(self, spelling: Spelling) -> Boards {
        let cells = std::array::from_fn(|index| {
            spelling.cell((index as i32 - 1).to_string().as_bytes()).unwrap_or(0)
        });
        Boards { spelling, cells, ..self }
    }

    /// The bytes of one board.
    pub fn length(&self) -> usize {
        self.width * self.per_board
    }

    /// Whether these boards are one byte to a cell, from 0 for a blank to 9.
    #[inline(always)]
    pub fn are_plain_digits(&self, boards: &[u8]) -> bool {
        let is_bytes = self.width == 1 && matches!(self.kind, Kind::Signed | Kind::Unsigned);
        is_bytes
            && self.spelling.keeps_usual_cells()
            && boards.iter().fold(0, |most, &digit| digit.max(most)) <= 9
    }

    #[inline(always)]
    pub fn read(&self, board: &[u8]) -> Result<Cells, ParseError> {
        let quick = match (self.kind, self.width) {
            (Kind::Text(_), _) => None,
            (_, 1) => self.small_numbers::<1>(board),
            (_, 2) => self.small_numbers::<2>(board),
            (_, 4) => self.small_numbers::<4>(board),
            _ => self.small_numbers::<8>(board),
        };
        quick.map_or_else(|| self.read_as_text(board), Ok)
    }

    /// The cells, if every element is a number from -1 to 10 that stands for one.
    #[inline]
    fn small_numbers<const WIDTH: usize>(&self, board: &[u8]) -> Option<Cells> {
        let mut cells = [0; 81];
        for (cell, element) in cells.iter_mut().zip(board.as_chunks::<WIDTH>().0) {
            let number = self.number(element);
            let index = (number as i64).wrapping_add(1) as usize;
            *cell = *self.cells.get(index).filter(|_| number as i64 as f64 == number).unwrap_or(&0);
        }
        (!cells.contains(&0)).then_some(cells)
    }

    #[inline(always)]
    fn bits(&self, element: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes[..element.len()].copy_from_slice(element);
        if self.is_big_endian {
            u64::from_be_bytes(bytes) >> (64 - 8 * element.len())
        } else {
            u64::from_le_bytes(bytes)
        }
    }

    #[inline(always)]
    fn number(&self, element: &[u8]) -> f64 {
        let bits = self.bits(element);
        let spare = 64 - 8 * element.len();
        match (self.kind, element.len()) {
            (Kind::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            (Kind::Float, 2) => half_float(bits as u16),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            _ => bits as f64,
        }
    }

    /// The plain twin of the quick ways, which also says what is wrong.
    #[inline(never)]
    pub fn read_as_text(&self, board: &[u8]) -> Result<Cells, ParseError> {
        if self.per_board == 1 {
            return parse::field(self.text(board).trim_ascii(), self.spelling);
        }
        let values: Vec<String> =
            board.chunks(self.width).map(|element| self.element_text(element)).collect();
        parse::from_values(values.iter().map(|value| value.trim().as_bytes()), self.spelling)
    }

    /// The board's elements as text, with a space between them.
    pub fn text(&self, board: &[u8]) -> Vec<u8> {
        board
            .chunks(self.width)
            .map(|element| self.element_text(element))
            .collect::<Vec<_>>()
            .join(" ")
            .into()
    }

    fn element_text(&self, element: &[u8]) -> String {
        let Kind::Text(width) = self.kind else {
            // Adding zero turns -0 into 0.
            return (self.number(element) + 0.0).to_string();
        };
        let codes = element.chunks(width).map(|code| self.bits(code) as u32);
        codes
            .map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect::<String>()
            .trim_end_matches('\0')
            .into()
    }
}

/// A sign, five bits of exponent counted from 15, and ten of fraction: 0x4500 is 2^(17-15) x 1.25 = 5.
fn half_float(bits: u16) -> f64 {
    let exponent = i32::from(bits >> 10 & 31);
    let fraction = f64::from(bits & 1023) / 1024.0;
    let magnitude = match exponent {
        0 => fraction / 16384.0,
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

#[test]
fn the_quick_ways_read_what_the_text_says() {
    let mut rng = fastrand::Rng::with_seed(17);
    let blank = Spelling::Blank(crate::notation::spelling::Mark::new(b"-1").unwrap());
    for _ in 0..3000 {
        let name =
            ["|u1", "|i1", "<i2", ">u2", ">i4", "<i8", ">u8", "<f2", ">f4", "<f8"][rng.usize(..10)];
        let boards = Boards::new(&name.parse().unwrap(), 81)
            .unwrap()
            .spelled([Spelling::Usual, Spelling::Tokens, blank][rng.usize(..3)]);
        let element = |_| {
            let number = rng.u8(1..=9);
            let bits = match &name[1..] {
                "f2" => [0x3C00, 0x4000, 0x4200, 0x4400, 0x4500][usize::from(number) % 5],
                "f4" => f32::from(number).to_bits().into(),
                "f8" => f64::from(number).to_bits(),
                _ => number.into(),
            };
            let mut bytes =
                (if rng.u8(..) == 0 { [0, 10, !0, rng.u64(..)][rng.usize(..4)] } else { bits })
                    .to_le_bytes()[..boards.width]
                    .to_vec();
            bytes.chunks_mut(if boards.is_big_endian { 8 } else { 1 }).for_each(<[u8]>::reverse);
            bytes
        };
        let board: Vec<u8> = (0..81).flat_map(element).collect();
        assert_eq!(boards.read(&board), boards.read_as_text(&board), "{name}");
    }
    assert_eq!([0x4500, 0xBC00, 0].map(half_float), [5.0, -1.0, 0.0]);
}
