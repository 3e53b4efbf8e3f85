//! What one symbol stands for: a digit, a blank, or nothing that a board may hold.

use std::hint::select_unpredictable;

use super::digit_list;
use super::lexer::CLASSES;
use super::numbers::whole_number;
use crate::rule::bits::count;
use crate::rule::cell::{all_cells, character_of, is_clue};
use crate::rule::kernel::Kernel;
use crate::rule::kernel::translate::ByteMap;
use crate::rule::size::Size;

const USUAL_BLANKS: [u8; 5] = *b".0_-*";

/// The [`Size`] of an input's boards, and the symbols for their cells.
///
/// The default is 9x9, with `1` to `9` and any of `.0_-*` for a blank. Unless digits or blanks are
/// [stated](Self::stated), an input may still turn out to have another blank, or tokens.
///
/// ```
/// use ninefold::{Alphabet, Size};
///
/// let letters = Alphabet::stated(Size::new(4).unwrap(), Some("A-D"), &["?"])?;
/// assert_eq!(letters.parse("ab?? cd?? ???? ????").unwrap().to_string(), "12..34..........");
/// # Ok::<(), ninefold::AlphabetError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    size: Size,
    /// The cell for each symbol of one byte, or zero.
    narrow: ByteMap,
    /// The cell for each symbol of one byte, and the lexer's class for each other byte.
    classes: ByteMap,
    /// The longer symbols, such as `10` and `-1`, with their cells.
    wide: Vec<(Vec<u8>, u8)>,
    basis: Basis,
}

/// Where an alphabet comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Basis {
    Usual,
    /// The symbol for a blank, and then those for the digits.
    Stated(Vec<String>),
    /// Guessed: one more mark is a blank, such as `x` or `-1`.
    OtherBlank(Vec<u8>),
    /// Guessed: every number is one too high, as in a model's vocabulary, and 1 is a blank.
    Tokens,
}

/// Why some digits and blanks make no [`Alphabet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum AlphabetError {
    #[error("a {size} board has {} digits, but {found} are listed", size.side())]
    #[non_exhaustive]
    DigitCount { size: Size, found: usize },
    #[error("{0:?} is listed twice among the digits and blanks")]
    Repeated(String),
    #[error(
        "{0:?} cannot be a cell: white space, brackets, quotes and separators stand between cells"
    )]
    NotASymbol(String),
}

impl Default for Alphabet {
    fn default() -> Alphabet {
        Alphabet::usual(Size::NINE)
    }
}

impl Alphabet {
    /// The usual symbols. Above 9, a digit is a number or one of `A` to `P`, in either case.
    pub fn usual(size: Size) -> Alphabet {
        let mut alphabet = Alphabet::empty(size, Basis::Usual);
        alphabet.add_usual_digits();
        alphabet.add_usual_blanks();
        alphabet
    }

    /// Just these symbols, so that none are guessed.
    ///
    /// `digits` lists ranges and single symbols in order, as in `0-8`, `2-10`, `1-9A-G` or `QKDZ`; letters
    /// match in either case. Without it, the digits are the usual ones. Without `blanks`, the blanks are the
    /// usual marks that are not among the digits. `null` and an empty cell are always blanks.
    ///
    /// # Errors
    ///
    /// If there are too many or too few digits, or a symbol is listed twice or cannot be one.
    pub fn stated(
        size: Size,
        digits: Option<&str>,
        blanks: &[impl AsRef<str>],
    ) -> Result<Alphabet, AlphabetError> {
        let mut alphabet = Alphabet::empty(size, Basis::Usual);
        let usual = (1..=size.side() as u8).map(|digit| char::from(character_of(digit)).into());
        let listed = digits.map_or_else(|| usual.collect(), digit_list::symbols);
        if listed.len() != size.side() {
            return Err(AlphabetError::DigitCount { size, found: listed.len() });
        }
        if digits.is_none() {
            alphabet.add_usual_digits();
        }
        for (symbol, digit) in listed.iter().zip(1..).filter(|_| digits.is_some()) {
            alphabet.add_stated(symbol, character_of(digit))?;
        }
        for mark in blanks.iter().map(AsRef::as_ref) {
            // It may be a blank already, as `null` always is.
            if alphabet.cell(mark.as_bytes()) != Some(b'.') {
                alphabet.add_stated(mark, b'.')?;
            }
        }
        let usual_blank = USUAL_BLANKS.into_iter().find(|&mark| alphabet.narrow.get(mark) == 0);
        let blank = match blanks.first() {
            Some(mark) => mark.as_ref().into(),
            None => {
                alphabet.add_usual_blanks();
                usual_blank.map(|mark| char::from(mark).into()).unwrap_or_default()
            }
        };
        alphabet.basis = Basis::Stated([blank].into_iter().chain(listed).collect());
        Ok(alphabet)
    }

    /// The size of the boards.
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The symbol for a digit from 1, or for a blank if it is 0. `None` for a digit that the size lacks.
    pub fn symbol(&self, digit: u8) -> Option<String> {
        (usize::from(digit) <= self.size.side()).then(|| match &self.basis {
            Basis::Stated(symbols) => symbols[usize::from(digit)].clone(),
            Basis::Tokens => (digit + 1).to_string(),
            Basis::Usual | Basis::OtherBlank(_) => char::from(character_of(digit)).into(),
        })
    }

    /// The number that stands for that digit or blank in an array, if one does.
    pub fn number(&self, digit: u8) -> Option<i8> {
        let stated = self.symbol(digit)?.parse().ok();
        let numbers = self
            .numbers()
            .filter(|&(_, cell)| crate::rule::cell::digit_of(cell) == digit)
            .map(|(number, _)| number);
        numbers.min_by_key(|&number| Some(number) != stated)
    }

    /// The symbols that are small numbers, with their cells.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (i8, u8)> {
        let narrow = (0..10).map(|number| (number, self.narrow.get(b'0' + number as u8)));
        let wide = self.wide.iter().filter_map(|(symbol, cell)| {
            let number: i8 = str::from_utf8(symbol).ok()?.parse().ok()?;
            (itoa::Buffer::new().format(number).as_bytes() == symbol).then_some((number, *cell))
        });
        narrow.chain(wide).filter(|&(_, cell)| cell != 0)
    }

    pub(crate) fn with_blank(size: Size, mark: &[u8]) -> Alphabet {
        let mut alphabet =
            Alphabet { basis: Basis::OtherBlank(mark.into()), ..Alphabet::usual(size) };
        if alphabet.cell(mark).is_none() {
            alphabet.add(mark, b'.');
        }
        alphabet
    }

    /// The usual digits, with this mark as the only blank.
    pub(crate) fn with_only_blank(size: Size, mark: &[u8]) -> Alphabet {
        let mut alphabet = Alphabet::empty(size, Basis::Stated(Vec::new()));
        alphabet.add_usual_digits();
        alphabet.add(mark, b'.');
        alphabet
    }

    pub(crate) fn tokens(size: Size) -> Alphabet {
        let mut alphabet = Alphabet::empty(size, Basis::Tokens);
        for digit in 0..=size.side() as u8 {
            alphabet.add((digit + 1).to_string().as_bytes(), character_of(digit));
        }
        alphabet
    }

    fn empty(size: Size, basis: Basis) -> Alphabet {
        Alphabet { size, narrow: ByteMap::EMPTY, classes: CLASSES, wide: Vec::new(), basis }
    }

    fn add(&mut self, symbol: &[u8], cell: u8) {
        match symbol {
            &[byte] => [&mut self.narrow, &mut self.classes]
                .into_iter()
                .for_each(|map| map.set(byte, cell)),
            _ => self.wide.push((symbol.into(), cell)),
        }
    }

    fn add_usual_digits(&mut self) {
        for digit in 1..=self.size.side() as u8 {
            let cell = character_of(digit);
            self.add(&[cell], cell);
            if digit > 9 {
                self.add(&[cell.to_ascii_lowercase()], cell);
                self.add(digit.to_string().as_bytes(), cell);
            }
        }
    }

    /// A `0` is stored as `0` and not as `.`, which shows later whether the digits may count from 0. At 9x9
    /// the other marks keep their characters too, so that the kernel can read such boards where they stand.
    fn add_usual_blanks(&mut self) {
        for mark in USUAL_BLANKS {
            let stays = mark == b'0' || self.size == Size::NINE;
            if self.narrow.get(mark) == 0 {
                self.add(&[mark], if stays { mark } else { b'.' });
            }
        }
    }

    fn add_stated(&mut self, symbol: &str, cell: u8) -> Result<(), AlphabetError> {
        let bytes = symbol.as_bytes();
        let parts_words = |byte: &u8| *byte <= b' ' || b",;|\"'[](){}".contains(byte);
        if bytes.iter().any(parts_words) {
            return Err(AlphabetError::NotASymbol(symbol.into()));
        }
        if self.cell(bytes).is_some() {
            return Err(AlphabetError::Repeated(symbol.into()));
        }
        let mut cases = vec![symbol.into(), symbol.to_lowercase(), symbol.to_uppercase()];
        // Rust and NumPy print it this way.
        cases.extend(symbol.eq_ignore_ascii_case("nan").then(|| "NaN".into()));
        for case in cases {
            if self.cell(case.as_bytes()).is_none() {
                self.add(whole_number(case.as_bytes()), cell);
            }
        }
        Ok(())
    }

    pub(crate) fn basis(&self) -> &Basis {
        &self.basis
    }

    pub(crate) fn is_stated(&self) -> bool {
        matches!(self.basis, Basis::Stated(_))
    }

    /// The cell that a symbol stands for. An empty symbol is a blank.
    #[inline]
    pub(crate) fn cell(&self, symbol: &[u8]) -> Option<u8> {
        let symbol = whole_number(symbol);
        if matches!(symbol, b"null" | b"None") {
            return Some(b'.');
        } else if symbol.len() > 1 {
            return self.wide.iter().find(|(known, _)| known == symbol).map(|(_, cell)| *cell);
        }
        // Whether a cell is empty is a coin toss, so no branch asks.
        let first = select_unpredictable(symbol.is_empty(), &b"."[..], symbol)[0];
        let cell = select_unpredictable(symbol.is_empty(), b'.', self.narrow.get(first));
        (cell != 0).then_some(cell)
    }

    /// The cell for each symbol of one byte.
    #[inline(always)]
    pub(crate) fn narrow(&self) -> &ByteMap {
        &self.narrow
    }

    /// The lexer's class for each byte.
    #[inline(always)]
    pub(crate) fn classes(&self) -> &ByteMap {
        &self.classes
    }

    #[inline(always)]
    pub(crate) fn is_cell(&self, byte: u8) -> bool {
        self.narrow.get(byte) != 0
    }

    #[inline(always)]
    pub(crate) fn is_digit(&self, byte: u8) -> bool {
        is_clue(self.narrow.get(byte))
    }

    #[inline(always)]
    pub(crate) fn is_blank(&self, byte: u8) -> bool {
        self.is_cell(byte) && !self.is_digit(byte)
    }

    /// How many of the characters are digits, and how many blanks.
    pub(crate) fn count_digits_and_blanks(&self, text: &[u8]) -> (usize, usize) {
        let (mut room, mut digits, mut cells) = ([0; 224], 0, 0);
        for part in text.chunks(room.len()) {
            let translated = &mut room[..part.len()];
            Kernel::best().translate(&self.narrow, part, translated);
            digits += count(translated, is_clue);
            cells += count(translated, |cell| cell != 0);
        }
        for (symbol, cell) in self.wide.iter().filter(|(symbol, _)| !symbol.is_ascii()) {
            let found = memchr::memmem::find_iter(text, symbol).count();
            (digits, cells) = (digits + found * usize::from(is_clue(*cell)), cells + found);
        }
        (digits, cells - digits)
    }

    #[inline]
    pub(crate) fn all_cells(&self, text: &[u8]) -> bool {
        // A fixed length is whole vectors, and no loop. Two that overlap cover a board, damaged or not.
        let ends =
            text.first_chunk::<48>().zip(text.last_chunk::<48>()).filter(|_| text.len() <= 96);
        ends.is_some_and(|(first, last)| self.is_plain(first) && self.is_plain(last))
            || text.iter().all(|&byte| self.is_cell(byte))
    }

    /// Whether the text is cells that stand for themselves, so that the 9x9 kernel may read it as it is.
    #[inline(always)]
    pub(crate) fn is_plain(&self, text: &[u8]) -> bool {
        self.has_plain_cells() && all_cells(text)
    }

    /// Whether each character that the 9x9 kernel knows means the same here.
    #[inline(always)]
    pub(crate) fn has_plain_cells(&self) -> bool {
        matches!(self.basis, Basis::Usual | Basis::OtherBlank(_)) && self.size == Size::NINE
    }

    /// Whether its symbols are exactly the characters that the 9x9 kernel knows.
    #[inline(always)]
    pub(crate) fn is_the_kernels(&self) -> bool {
        matches!(self.basis, Basis::Usual) && self.size == Size::NINE
    }
}

#[test]
fn stated_symbols_replace_the_usual_ones() {
    let cells = |digits, blanks: &[&str], symbols: &str| {
        let alphabet = Alphabet::stated(Size::NINE, digits, blanks).map_err(|it| it.to_string())?;
        let cell = |symbol: &str| alphabet.cell(symbol.as_bytes()).map_or('!', char::from);
        Ok::<String, String>(symbols.split(' ').map(cell).collect())
    };
    assert_eq!(cells(Some("0-8"), &[], "0 8 9 . _").unwrap(), "19!._");
    assert_eq!(cells(Some("2-10"), &["1", "0"], "1 0 2 10 10.0 . ").unwrap(), "..199!.");
    assert_eq!(cells(Some("a-I"), &["?"], "A i ? 1").unwrap(), "19.!");
    assert_eq!(cells(None, &["-1", "x"], "-1 -1.0 X 0 5").unwrap(), "...!5");
    assert!(cells(Some("1-8"), &[], "").unwrap_err().contains("8 are listed"));
    assert!(cells(Some("abcdefghA"), &[], "").unwrap_err().contains("twice"));
    assert!(cells(None, &["5"], "").unwrap_err().contains("twice"));
    assert!(cells(None, &[","], "").unwrap_err().contains("cannot be a cell"));
}
