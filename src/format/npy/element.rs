//! From an array's elements, of any type and byte order, to cells.
//!
//! A number is first narrowed to one byte, and that goes through a table made from the alphabet.

use std::io::Write;

use crate::batch::boards::{BoardStore, Slot};
use crate::batch::fields::{Fields, trim};
use crate::detect::likeness::look;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::translate::ByteMap;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::field;
use crate::spelling::finder::has_a_board;
use crate::spelling::parse_error::ParseError;
use crate::spelling::thresholds::FEWEST_CELLS;
use crate::spelling::vector::BoardReader;

/// The bytes that NaN, and any other number that is too large or not whole, are narrowed to.
const NAN: u8 = 126;
const OTHER: u8 = 127;
/// The largest number that is narrowed to itself, either way from zero.
const LARGEST: i8 = 125;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ElementKind {
    Signed,
    Unsigned,
    Float,
    /// With the bytes of each character.
    Text(usize),
}

/// The type of an array's elements.
#[derive(Clone, Copy)]
pub struct ElementType {
    kind: ElementKind,
    /// In bytes.
    pub width: usize,
    is_big_endian: bool,
}

impl ElementType {
    /// From NumPy's name for it, such as `<i8` or `|S81`. `None` unless that means numbers or text.
    pub fn named(name: &str) -> Option<ElementType> {
        let is_big_endian =
            name.starts_with('>') || (cfg!(target_endian = "big") && !name.starts_with('<'));
        let (letter, size) = name.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
        let (kind, width) = match (letter, size.parse().ok()?) {
            ("i", size @ (1 | 2 | 4 | 8)) => (ElementKind::Signed, size),
            ("u", size @ (1 | 2 | 4 | 8)) => (ElementKind::Unsigned, size),
            ("f", size @ (2 | 4 | 8)) => (ElementKind::Float, size),
            ("S" | "a", size @ 1..=0x10_0000) => (ElementKind::Text(1), size),
            ("U", size @ 1..=0x4_0000) => (ElementKind::Text(4), 4 * size),
            _ => return None,
        };
        Some(ElementType { kind, width, is_big_endian })
    }

    pub fn is_number(self) -> bool {
        !matches!(self.kind, ElementKind::Text(_))
    }

    /// Whether each element is a text of several characters.
    pub fn is_long_text(self) -> bool {
        matches!(self.kind, ElementKind::Text(character) if self.width > character)
    }

    #[inline(always)]
    fn bits(self, element: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes[..element.len()].copy_from_slice(element);
        if self.is_big_endian {
            u64::from_be_bytes(bytes) >> (64 - 8 * element.len())
        } else {
            u64::from_le_bytes(bytes)
        }
    }

    fn number(self, element: &[u8]) -> f64 {
        let bits = self.bits(element);
        let spare = 64 - 8 * element.len();
        match (self.kind, element.len()) {
            (ElementKind::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            (ElementKind::Float, 2) => half_float(bits as u16),
            (ElementKind::Float, 4) => f32::from_bits(bits as u32).into(),
            (ElementKind::Float, _) => f64::from_bits(bits),
            _ => bits as f64,
        }
    }

    /// Appends an element as text. A text is UTF-32 or else bytes, and is padded with zeros.
    pub fn spell(self, element: &[u8], text: &mut Vec<u8>) {
        let (mut digits, spare) = (itoa::Buffer::new(), 64usize.saturating_sub(8 * element.len()));
        let start = text.len();
        match (self.kind, element.len()) {
            (ElementKind::Unsigned, _) => text.extend(digits.format(self.bits(element)).bytes()),
            (ElementKind::Signed, _) => {
                text.extend(digits.format((self.bits(element) << spare) as i64 >> spare).bytes())
            }
            // Adding zero turns -0 into 0.
            (ElementKind::Float, 8) => _ = write!(text, "{:?}", self.number(element) + 0.0),
            (ElementKind::Float, _) => _ = write!(text, "{:?}", self.number(element) as f32 + 0.0),
            (ElementKind::Text(1), _) => text.extend_from_slice(element),
            (ElementKind::Text(_), _) => {
                let code = |code: &[u8; 4]| {
                    if self.is_big_endian {
                        u32::from_be_bytes(*code)
                    } else {
                        u32::from_le_bytes(*code)
                    }
                };
                let codes = element.as_chunks().0.iter().map(code);
                if codes.clone().fold(0, |all, code| all | code) < 0x80 {
                    text.extend(codes.map(|code| code as u8));
                } else {
                    let characters = codes
                        .map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
                    text.extend(characters.collect::<String>().bytes());
                }
            }
        }
        text.truncate(
            text[start..]
                .iter()
                .rposition(|&byte| byte != 0)
                .map_or(start, |last| start + last + 1),
        );
    }

    /// Gives each element of several bytes its one byte. The common types have loops that vectorise.
    #[inline(always)]
    fn narrow(self, elements: &[u8], narrowed: &mut [u8]) {
        #[inline(always)]
        fn each<const WIDTH: usize>(
            elements: &[u8],
            narrowed: &mut [u8],
            narrow: impl Fn([u8; WIDTH]) -> u8,
        ) {
            for (byte, &element) in narrowed.iter_mut().zip(elements.as_chunks().0) {
                *byte = narrow(element);
            }
        }
        let of_signed = |number: i32| {
            if number.unsigned_abs() <= LARGEST as u32 { number as u8 } else { OTHER }
        };
        // A sum of 1.5 x 2^52 has no room for a fraction, so its lowest byte is the number, rounded.
        let of_float = |number: f64| {
            const ROUNDER: f64 = 6_755_399_441_055_744.0;
            let is_small =
                (number + ROUNDER - ROUNDER == number) & (number.abs() <= LARGEST.into());
            if is_small {
                (number + ROUNDER).to_bits() as u8
            } else if number.is_nan() {
                NAN
            } else {
                OTHER
            }
        };
        match (self.kind, self.width, self.is_big_endian) {
            (ElementKind::Signed, 2, false) => {
                each(elements, narrowed, |it| of_signed(i16::from_le_bytes(it).into()))
            }
            (ElementKind::Signed, 4, false) => {
                each(elements, narrowed, |it| of_signed(i32::from_le_bytes(it)))
            }
            (ElementKind::Signed, 8, false) => {
                // Mostly all are small, which one pass that joins their bits shows.
                let mut bits = 0;
                for (byte, &element) in narrowed.iter_mut().zip(elements.as_chunks().0) {
                    let number = i64::from_le_bytes(element);
                    (*byte, bits) = (number as u8, bits | number.wrapping_add(1));
                }
                if !(0..64).contains(&bits) {
                    each(elements, narrowed, |it| {
                        i64::from_le_bytes(it).try_into().map_or(OTHER, of_signed)
                    });
                }
            }
            (ElementKind::Float, 2, false) => {
                each(elements, narrowed, |it| of_float(half_float(u16::from_le_bytes(it))))
            }
            (ElementKind::Float, 4, false) => {
                each(elements, narrowed, |it| of_float(f32::from_le_bytes(it).into()))
            }
            (ElementKind::Float, 8, false) => {
                each(elements, narrowed, |it| of_float(f64::from_le_bytes(it)))
            }
            (_, 2, _) => each::<2>(elements, narrowed, |it| of_float(self.number(&it))),
            (_, 4, _) => each::<4>(elements, narrowed, |it| of_float(self.number(&it))),
            _ => each::<8>(elements, narrowed, |it| of_float(self.number(&it))),
        }
    }
}

/// How one array holds its boards.
pub struct ArrayReader {
    element: ElementType,
    /// Each element is a whole board's text, not a cell.
    has_whole_boards: bool,
    pub alphabet: Alphabet,
    /// The cell for each narrowed number.
    cells: ByteMap,
}

impl ArrayReader {
    pub fn new(element: ElementType, has_whole_boards: bool, alphabet: &Alphabet) -> ArrayReader {
        let mut cells = ByteMap::EMPTY;
        let lowest = if element.kind == ElementKind::Unsigned { 0 } else { -LARGEST };
        for (number, cell) in
            alphabet.numbers().filter(|(number, _)| (lowest..=LARGEST).contains(number))
        {
            cells.set(number as u8, cell);
        }
        if element.kind == ElementKind::Float {
            cells.set(NAN, alphabet.cell(b"NaN").unwrap_or(0));
        }
        ArrayReader { element, has_whole_boards, alphabet: alphabet.clone(), cells }
    }

    /// The bytes of one board.
    pub fn length(&self) -> usize {
        self.element.width * if self.has_whole_boards { 1 } else { self.alphabet.size().cells() }
    }

    /// Stores boards that stand back to back, and adds their slots to `slots`.
    pub fn store(
        &self,
        kernel: Kernel,
        boards: &[u8],
        store: &mut BoardStore,
        slots: &mut Vec<Slot>,
    ) {
        let (count, cells) = (boards.len() / self.length(), self.alphabet.size().cells());
        let boards = &boards[..count * self.length()];
        if let ElementKind::Text(_) = self.element.kind {
            let (mut reader, mut text) = (BoardReader::new(kernel, &self.alphabet), Vec::new());
            return slots.extend(boards.chunks(self.length()).map(|board| {
                if !self.has_whole_boards {
                    return store.store(self.read_as_text(board));
                }
                text.clear();
                self.element.spell(board, &mut text);
                let outcome = reader.read(trim(&text), store.room(1));
                store.add_outcome(outcome)
            }));
        }
        let are_sound = self.read_numbers(kernel, boards, store.room(count));
        let first = store.add(count);
        let before = slots.len();
        slots.extend((0..count).map(|index| first.moved(index * cells)));
        for (slot, board) in
            slots[before..].iter_mut().zip(boards.chunks(self.length())).filter(|_| !are_sound)
        {
            if store.remains(&[], *slot).contains(&0) {
                *slot = match self.read_as_text(board) {
                    Err(error) => store.store_damaged(error, *slot),
                    large_numbers => store.store(large_numbers),
                };
            }
        }
    }

    /// Gives each number its cell, or zero. Returns whether none is zero.
    pub fn read_numbers(&self, kernel: Kernel, elements: &[u8], cells: &mut [u8]) -> bool {
        const AT_ONCE: usize = 256;
        if self.element.width == 1 {
            return kernel.translate(&self.cells, elements, cells);
        }
        let (mut narrowed, mut are_sound) = ([0; AT_ONCE], true);
        for (elements, cells) in
            elements.chunks(AT_ONCE * self.element.width).zip(cells.chunks_mut(AT_ONCE))
        {
            kernel.vectorised(
                #[inline(always)]
                |_| self.element.narrow(elements, &mut narrowed),
            );
            are_sound &= kernel.translate(&self.cells, &narrowed[..cells.len()], cells);
        }
        are_sound
    }

    /// The plain twin of [`read_numbers`](Self::read_numbers), which also says what is wrong.
    pub fn read_as_text(&self, board: &[u8]) -> Result<Vec<u8>, ParseError> {
        let mut cells = vec![0; self.alphabet.size().cells()];
        let values = self.texts(board);
        let is_blank = |value: &[u8]| value == b"NaN" && self.cells.get(NAN) != 0;
        let values = values.all().fields().map(|value| if is_blank(value) { b"" } else { value });
        field::read_values(values, &self.alphabet, &mut cells).map(|()| cells)
    }

    /// The elements as text.
    pub fn texts(&self, elements: &[u8]) -> Fields {
        let (mut texts, mut text) = (Fields::default(), Vec::new());
        for element in elements.chunks(self.element.width) {
            text.clear();
            self.element.spell(element, &mut text);
            texts.push(&text);
        }
        texts
    }

    /// Whether an array of `count` texts that starts with this sample is names or notes, as are often saved beside
    /// boards. That is sure only if the sample is all of it, or no text has room for a board.
    pub fn has_only_other_texts(&self, sample: &[u8], count: u64) -> bool {
        let (ElementKind::Text(character), width) = (self.element.kind, self.element.width) else {
            return false;
        };
        let has_room = width / character >= self.alphabet.size().scaled(FEWEST_CELLS);
        let is_like_a_board = |text: &[u8]| {
            look(text, &self.alphabet).is_a_board() || has_a_board(text, &self.alphabet)
        };
        (!has_room || (sample.len() / width) as u64 == count)
            && !self.texts(sample).all().fields().any(is_like_a_board)
    }

    /// The same reader, which takes NaN for a blank.
    pub fn with_nan_as_blank(mut self) -> ArrayReader {
        if self.element.kind == ElementKind::Float {
            self.cells.set(NAN, b'.');
        }
        self
    }
}

/// A sign, five bits of exponent counted from 15, and ten of fraction: 0x4500 is 2^(17-15) x 1.25 = 5. Moved to
/// their places in an `f32`, whose exponent counts from 127, they make a number that is 2^112 too small.
#[inline(always)]
fn half_float(bits: u16) -> f64 {
    let (sign, magnitude) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7FFF) << 13);
    // The highest exponent means infinity or NaN, at either width.
    let highest = if bits & 0x7C00 == 0x7C00 { 0x7F80_0000 } else { 0 };
    (f32::from_bits(sign | highest | magnitude) * (1u128 << 112) as f32).into()
}

#[test]
fn the_quick_ways_read_what_the_text_says() {
    let mut rng = fastrand::Rng::with_seed(17);
    let size = crate::Size::NINE;
    let alphabets =
        [Alphabet::default(), Alphabet::tokens(size), Alphabet::with_blank(size, b"-1")];
    for _ in 0..3000 {
        let name =
            ["|u1", "|i1", "<i2", ">u2", ">i4", "<i4", "<i8", ">u8", "<f2", ">f4", "<f4", "<f8"]
                [rng.usize(..12)];
        let boards =
            ArrayReader::new(ElementType::named(name).unwrap(), false, &alphabets[rng.usize(..3)]);
        let element = |_| {
            let number = rng.u8(1..=9);
            let bits = match &name[1..] {
                "f2" => [0x3C00, 0x4000, 0x4200, 0x4400, 0x4500][usize::from(number) % 5],
                "f4" => f32::from(number).to_bits().into(),
                "f8" => f64::from(number).to_bits(),
                _ => number.into(),
            };
            let mut bytes = (if rng.u8(..) == 0 {
                [0, 10, 261, !0, rng.u64(..)][rng.usize(..5)]
            } else {
                bits
            })
            .to_le_bytes()[..boards.element.width]
                .to_vec();
            if boards.element.is_big_endian {
                bytes.reverse();
            }
            bytes
        };
        let board: Vec<u8> = (0..81).flat_map(element).collect();
        let mut cells = vec![0; 81];
        let is_sound = boards.read_numbers(Kernel::best(), &board, &mut cells);
        assert_eq!(is_sound.then_some(cells), boards.read_as_text(&board).ok(), "{name}");
    }
    assert_eq!(
        [0x4500, 0xBC00, 0, 0x7C00, 1].map(half_float),
        [5.0, -1.0, 0.0, f64::INFINITY, 0.5f64.powi(24)]
    );
    assert!(half_float(0x7E00).is_nan());
}
