//! From an array's elements, of any type and byte order, to cells.
//!
//! A number is first narrowed to one byte, and that goes through a table made from the alphabet.

use crate::notation::alphabet::Alphabet;
use crate::notation::parse;
use crate::notation::parse_error::ParseError;
use crate::notation::reader::BoardReader;
use crate::read::batch::boards::{BoardStore, Slot};
use crate::rule::bits::all;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::translate::ByteMap;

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

    fn text(self, element: &[u8]) -> String {
        let ElementKind::Text(width) = self.kind else {
            // Adding zero turns -0 into 0.
            return (self.number(element) + 0.0).to_string();
        };
        let codes = element.chunks(width).map(|code| self.bits(code) as u32);
        let characters =
            codes.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        characters.collect::<String>().trim_end_matches('\0').trim().into()
    }

    /// The quick form of [`text`](Self::text), for the usual element: ASCII, and nothing to trim but padding.
    fn ascii_text<'a>(self, element: &'a [u8], narrowed: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        let text = match (self.kind, self.is_big_endian) {
            (ElementKind::Text(1), _) => element,
            (ElementKind::Text(4), false) => {
                narrowed.clear();
                narrowed.extend(
                    element
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&code| u32::from_le_bytes(code).min(0xFF) as u8),
                );
                narrowed
            }
            _ => return None,
        };
        let text = &text[..=text.iter().rposition(|&byte| byte != 0)?];
        all(text, |byte| byte.is_ascii())
            .then_some(text)
            .filter(|it| it[0] > b' ' && it[it.len() - 1] > b' ')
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
            let (mut reader, mut narrowed) = (BoardReader::new(&self.alphabet), Vec::new());
            return slots.extend(boards.chunks(self.length()).map(|board| {
                let text = if self.has_whole_boards {
                    self.element.ascii_text(board, &mut narrowed)
                } else {
                    None
                };
                match text.map(|text| reader.read(kernel, text, store.room(1))) {
                    Some(Ok(())) => store.add(1),
                    _ => store.store(self.read_as_text(board)),
                }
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
        const AT_ONCE: usize = 1024;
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
        let values = self.texts(board);
        match &values[..] {
            [whole] => parse::field(whole.as_bytes(), &self.alphabet),
            _ => parse::from_values(values.iter().map(String::as_bytes), &self.alphabet),
        }
    }

    /// The board's elements as text.
    pub fn texts(&self, board: &[u8]) -> Vec<String> {
        board.chunks(self.element.width).map(|element| self.element.text(element)).collect()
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

#[test]
fn the_quick_text_is_the_plain_one() {
    let mut rng = fastrand::Rng::with_seed(21);
    let mut quick = 0;
    for (name, width) in [("|S4", 1), ("<U4", 4)].repeat(500) {
        let codes =
            [(); 4].map(|()| rng.choice([0u32, 0xB, 0x20, 0x2E, 0x35, 0x35, 0xB7, 0x135]).unwrap());
        let bytes: Vec<u8> =
            codes.iter().flat_map(|code| code.to_le_bytes().into_iter().take(width)).collect();
        let element = ElementType::named(name).unwrap();
        if let Some(text) = element.ascii_text(&bytes, &mut Vec::new()) {
            assert_eq!(text, element.text(&bytes).as_bytes());
            quick += 1;
        }
    }
    assert!(quick > 50);
}
