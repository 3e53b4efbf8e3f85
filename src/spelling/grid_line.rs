//! What one line is to a grid that has a line for each row: a row, a damaged row, or something between rows.

use std::borrow::Cow;
use std::ops::Range;

use super::alphabet::Alphabet;
use super::lexer::{Lexer, Word, characters, is_box_drawing};
use super::numbers::is_a_range_of_years;
use super::stand_ins::symbols;
use super::thresholds::FEWEST_CELLS;
use crate::rule::bits::count;
use crate::rule::cell::{digit_of, is_clue};
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

/// The later a kind, the more it is like a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    #[default]
    Text,
    /// An empty line or a ruler.
    Gap,
    /// Nine dashes or nine empty places, which may be a ruler or a row without clues.
    Faint,
    /// About a row's worth of cells, but not quite a row.
    Broken,
    Row,
}

/// What stands before a row's cells, such as `Row 3:`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The same for all labels that differ only in their counter, and zero if there is no label.
    pub shape: u32,
    /// One more than its number, with `A` as 0. Zero if it has neither.
    pub counter: u8,
    /// It could also be a tenth cell, as `3` and `-` could.
    pub is_like_a_cell: bool,
}

/// A ruler that stands among words has at least so many dashes or box-drawing characters.
const FEWEST_STROKES: usize = 9;

/// The bits of [`GridLine::blanks`].
const DASHES: u8 = 1;
pub const EMPTY_PLACES: u8 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridLine {
    pub kind: LineKind,
    pub label: Label,
    /// Which of the blanks that rulers are also made of it has.
    pub blanks: u8,
    /// How many cells it has.
    pub count: u8,
    /// Its cells touch, as in `53. .7.`.
    pub is_packed: bool,
    /// Its groups of cells differ in width, as the numbers in `55 103 104 0` do.
    pub is_uneven: bool,
    /// The cells of a row. A broken one has a zero for each symbol that is no cell.
    pub cells: [u8; WINDOW],
    /// The first character of the first such symbol.
    pub foreign: char,
    /// That symbol has more characters, as `10` has.
    pub is_foreign_long: bool,
}

/// Its lists are only room to work in.
pub struct LineReader<'a> {
    alphabet: &'a Alphabet,
    words: Vec<Word>,
    places: Vec<Range<usize>>,
}

impl<'a> LineReader<'a> {
    pub fn new(alphabet: &'a Alphabet) -> LineReader<'a> {
        LineReader { alphabet, words: Vec::new(), places: Vec::new() }
    }

    /// Reads a line without its line end.
    pub fn read(&mut self, line: &[u8]) -> GridLine {
        let (size, side) = (self.alphabet.size(), self.alphabet.size().side());
        if line.as_chunks::<32>().0.iter().any(|part| self.alphabet.is_plain(part)) {
            return GridLine::other(line);
        }
        // A full stop after the row's closing mark ends a sentence or a statement, and is no blank.
        let line = match line {
            [.., b']' | b')' | b'}', b'.'] => &line[..line.len() - 1],
            [b'|', .., b'|', b'.'] if count(line, |it| it == b'|') > side => {
                &line[..line.len() - 1]
            }
            _ => line,
        };
        self.words.clear();
        self.words.reserve(3 * side + 1);
        let mut cells = 0;
        for mut word in Lexer::new(line, self.alphabet).words() {
            if is_a_range_of_years(&line[word.span()]) {
                word.foreign = word.length;
            }
            // A board on the line is no part of a label.
            cells += if word.cell != 0 {
                1
            } else if word.foreign == 0 {
                word.length
            } else {
                0
            };
            let is_long = word.cell == 0 && word.length >= size.scaled(FEWEST_CELLS);
            let is_a_board = is_long || cells >= size.scaled(FEWEST_CELLS).max(3 * side);
            if is_a_board || self.words.len() > 3 * side {
                return GridLine::other(line);
            }
            self.words.push(word);
        }
        if let Some((drawing, counter)) = self.number_after_a_drawing(line) {
            let row = self.read(drawing);
            let label = Label { shape: row.label.shape ^ 2, counter, is_like_a_cell: true };
            return GridLine { label, ..row };
        }
        let by_words = self.by_words(line, false);
        // Three floats among `NaN`s would pass for a row in groups.
        let other_blank = by_words.is_none().then(|| self.with_another_blank(line)).flatten();
        let by_words =
            by_words.or_else(|| other_blank.is_none().then(|| self.by_words(line, true))?);
        // With a place for each cell, a counter and eight cells are also nine words.
        let has_few_marks = || {
            count(line, |byte| matches!(byte, b'|' | b',' | b';' | b'&' | b'\t' | 0xE2)) < side - 1
        };
        let first_choice = by_words.filter(|_| has_few_marks()).or_else(|| self.by_places(line));
        let found = first_choice.filter(|it| it.kind != LineKind::Broken).or(by_words);
        let found = found.or_else(|| self.as_a_string(line)).or(other_blank);
        let found = found.or_else(|| self.as_broken(line)).or(first_choice);
        found.unwrap_or_else(|| GridLine::other(line))
    }

    /// A drawn row without the number on its right, as in `| 5 3 . | . 7 . | . . . | 1`, and that number's counter.
    fn number_after_a_drawing<'l>(&self, line: &'l [u8]) -> Option<(&'l [u8], u8)> {
        let (size, last) = (self.alphabet.size(), self.words.last().filter(|it| it.cell != 0)?);
        let drawing = line[..last.start].trim_ascii();
        (is_a_bar(characters(drawing).next()?) && is_a_bar(characters(drawing).last()?))
            .then_some(())?;
        let number: u8 = str::from_utf8(line[last.start..].trim_ascii()).ok()?.parse().ok()?;
        let bars = characters(drawing).filter(|mark| is_a_bar(mark)).count();
        // AsciiDoc has no bar after the last cell, so its labelled row looks the same unless some place is empty.
        let may_be_asciidoc = drawing.is_ascii() && self.words.len() > size.side();
        let has_its_bars = bars == size.side() / size.box_columns() + 1
            || (bars == size.side() + 1 && !may_be_asciidoc);
        has_its_bars.then_some((drawing, number.saturating_add(1)))
    }

    /// The row in the line's longest run of cells, each of which is a word or, if packed, a character.
    fn by_words(&self, line: &[u8], is_packed: bool) -> Option<GridLine> {
        let side = self.alphabet.size().side();
        let width = |word: &Word| match is_packed {
            true if word.foreign == 0 => word.length,
            true => 0,
            false => usize::from(word.cell != 0),
        };
        let total = |run: &[Word]| run.iter().map(width).sum::<usize>();
        let runs = self.words.split(|word| width(word) == 0);
        let whole = runs.clone().max_by_key(|run| total(run))?;
        // A bullet and a counter may both pass for cells.
        let run =
            (0..whole.len().min(3)).map(|label| &whole[label..]).find(|it| total(it) == side)?;
        // `5 3 12` has a cell that is too wide, or is one of a larger board. It is not in groups.
        let is_a_group = |word: &&Word| word.length > 1 && digit_of(word.cell) <= 9;
        let in_groups = run.iter().filter(is_a_group).map(width).sum::<usize>();
        if is_packed && in_groups * 3 < side * 2 {
            return None;
        }
        let mut row = GridLine::default();
        run.iter().for_each(|&word| row.push_word(word, line, is_packed, self.alphabet));
        // Of two grids side by side, neither is the other's label.
        if runs.filter(|run| total(run) == side).nth(1).is_some() {
            return Some(GridLine { kind: LineKind::Broken, count: 2 * side as u8, ..row });
        }
        Some(row.labelled(self.label(line, run[0].start)))
    }

    /// The row in a line that leaves some of its places empty, as in `5,,3`, `[5][ ][3]`, `{5}{ }{3}`,
    /// `|5| |3|` and `|5 3|   |`. It is broken if one place holds something else.
    fn by_places(&mut self, line: &[u8]) -> Option<GridLine> {
        let (side, across) = (self.alphabet.size().side(), self.alphabet.size().box_columns());
        let has_bars = memchr::memchr2(b'|', 0xE2, line).is_some();
        let separator = match has_bars {
            true => 0,
            false => *b"&\t,;[{".iter().find(|separator| line.contains(separator))?,
        };
        let mut at = 0;
        self.places.clear();
        self.places.push(0..line.len());
        for mark in characters(line).take(WINDOW * side) {
            if if has_bars { is_a_bar(mark) } else { mark == [separator] } {
                self.places.last_mut()?.end = at;
                self.places.push(at + mark.len()..line.len());
            }
            at += mark.len();
        }
        if has_bars && self.places.len() > side + 3 {
            self.join_doubled_bars(line);
        }
        // The mark of a comment, or the colon of a label, is not in the first place. Before a bar or `&`
        // it may be a bad cell, since those have a space on either side.
        let ends_a_label = |word: &&Word| {
            !(has_bars || separator == b'&')
                && word.end < self.places[0].end
                && word.foreign == word.length
                && line[word.end] == b' '
                && !line[word.span()].iter().any(u8::is_ascii_alphanumeric)
        };
        self.places[0].start = self.words.iter().rfind(ends_a_label).map_or(0, |word| word.end);
        let is_empty =
            |place: &Range<usize>| !self.words.iter().any(|it| place.contains(&it.start));
        let is_one_cell = |place: &Range<usize>| {
            let text = &line[place.clone()];
            is_empty(place) || text.trim_ascii_start().len() * 2 == text.len() + 1
        };
        // At 4x4, `| 1   |   2 |` has as many places as `  | 1 | 2 |`, whose cells stand in the middle of theirs.
        let has_boxes = match &self.places[..] {
            [first, left, right, last] if side == 4 => {
                is_empty(first) && is_empty(last) && !(is_one_cell(left) && is_one_cell(right))
            }
            places => places.len() < side,
        };
        let wanted = if has_bars && has_boxes { side / across } else { side };
        let is_text = |place: &Range<usize>| {
            self.words.iter().all(|word| word.foreign > 0 || !place.contains(&word.start))
        };
        let places = match &self.places[..] {
            // A drawing that is closed on the right is closed on the left too.
            [places @ .., last] if has_bars && places.len() >= wanted && is_empty(last) => {
                places.get(1..)?
            }
            [_, places @ .., last] if has_bars && places.len() >= wanted && is_text(last) => places,
            // A comma after the last cell does not open another place.
            [places @ .., _] if places.len() == side && !places.iter().any(is_empty) => {
                return None;
            }
            places => places,
        };
        let places =
            places.get(places.len().checked_sub(wanted).filter(|&labels| labels < 2)?..)?;
        let width = |span: Range<usize>| characters(&line[span]).count();
        let (cells, widest) = (side / wanted, places.iter().cloned().map(width).max()?);
        let pitch = if cells == 1 { usize::MAX } else { (widest + 1) / cells };
        let mut row = GridLine { count: side as u8, blanks: EMPTY_PLACES, ..GridLine::default() };
        let (mut filled, mut is_in_step, mut bad_place) = (0, true, None);
        for (number, place) in places.iter().enumerate() {
            for word in self.words.iter().filter(|word| place.contains(&word.start)) {
                let mut part = GridLine::default();
                part.push_word(*word, line, pitch == 1, self.alphabet);
                let first = width(place.start..word.start).checked_div(pitch)?;
                for (at, &cell) in (first..).zip(part.cells.iter().take(part.count.into())) {
                    let index = number * cells + at.min(cells - 1);
                    if cell == 0 && bad_place.is_none() {
                        bad_place = Some((index, word.length));
                        (row.foreign, row.is_foreign_long) = (part.foreign, part.is_foreign_long);
                        continue;
                    }
                    // Whoever writes some blanks does not leave others out.
                    is_clue(cell).then_some(())?;
                    is_in_step &= at < cells && row.cells[index] == 0;
                    (row.cells[index], filled) = (cell, filled + 1);
                }
            }
        }
        row.cells[..side].iter_mut().filter(|cell| **cell == 0).for_each(|cell| *cell = b'.');
        let label = self.label(line, places[0].start);
        if let Some((index, length)) = bad_place {
            row.cells[index] = 0;
            // A longer word by itself is a padded title, or a branch of a drawn tree.
            let is_a_row = length <= 2 || row.cells.iter().any(|&cell| is_clue(cell));
            return is_a_row.then_some(GridLine { kind: LineKind::Broken, label: label?, ..row });
        }
        (filled < side && is_in_step && pitch > 0).then(|| row.labelled(label))
    }

    /// Takes two bars that are much closer than those around a cell for one, as in `| 5 | 3 |   || 7 |`.
    fn join_doubled_bars(&mut self, line: &[u8]) {
        let (side, count) = (self.alphabet.size().side(), self.places.len());
        let widest = self.places[1..count - 1].iter().map(Range::len).max().unwrap_or(0);
        let is_a_joint = |place: &Range<usize>| {
            place.len() * 2 < widest && matches!(line[place.clone()], [] | [b' '])
        };
        self.places
            .retain(|place| place.start == 0 || place.end == line.len() || !is_a_joint(place));
        // A wiki doubles all its inner bars, and has none after the last cell.
        if (count, self.places.len()) == (2 * side, side + 1) {
            self.places.push(line.len()..line.len());
        }
    }

    /// The row in a line whose only string has spaces for its blanks: `"53  7    ",`.
    fn as_a_string(&self, line: &[u8]) -> Option<GridLine> {
        let mut quotes = memchr::memchr2_iter(b'"', b'\'', line);
        let (start, side) = (quotes.next()? + 1, self.alphabet.size().side());
        let string = line.get(start..start + side).filter(|_| quotes.eq([start + side]))?;
        let mut row = GridLine { count: side as u8, ..GridLine::default() };
        for (cell, &byte) in row.cells.iter_mut().zip(string) {
            *cell = if byte == b' ' {
                b'.'
            } else {
                self.alphabet.cell(&[byte]).filter(|&it| is_clue(it))?
            };
        }
        Some(row.labelled(self.label(line, start)))
    }

    /// The broken row that ends a line, if it has a mark such as `?` or `□` for several blanks. Those at its
    /// start might pass for a label.
    fn with_another_blank(&self, line: &[u8]) -> Option<GridLine> {
        let mut words = Cow::from(&self.words);
        if !line.is_ascii() {
            words = Lexer::new(line, self.alphabet).words_and_stand_ins().collect();
        }
        let (before, row) = words.split_at(words.len().checked_sub(self.alphabet.size().side())?);
        let mut marks = row.iter().filter(|word| word.cell == 0).map(|word| &line[word.span()]);
        let mark = marks.next().filter(|&mark| marks.next() == Some(mark))?;
        // A mark that comes earlier too may wrap every cell, as in `(byte) 5, (byte) 3`.
        before.iter().all(|word| line[word.span()] != *mark).then_some(())?;
        let is_a_row = marks.all(|it| it == mark) && self.label(line, row[0].start).is_some();
        is_a_row.then(|| self.broken_row(row, line, false))?
    }

    /// A line with about as many symbols as a row, which are nearly all cells or else have one other mark.
    fn as_broken(&self, line: &[u8]) -> Option<GridLine> {
        let side = self.alphabet.size().side();
        let after_label = self.words.iter().rposition(|word| line[word.start] == b':');
        let words = &self.words[after_label.map_or(0, |colon| colon + 1)..];
        let label =
            words.iter().take_while(|word| word.foreign > 0 && word.length < side - 2).count();
        let is_packed = words.len() - label <= side.div_ceil(2);
        let label = if is_packed || words.len() > side { label } else { 0 };
        // What looks like the label's last word may be a damaged group, as `3.x` is.
        let has_a_cell = |word: &Word| is_packed && word.foreign < word.length;
        let group = label.checked_sub(1).filter(|&last| has_a_cell(&words[last]));
        let broken = |first: usize| self.broken_row(&words[first..], line, is_packed);
        broken(label).or_else(|| broken(group?))
    }

    fn broken_row(&self, words: &[Word], line: &[u8], is_packed: bool) -> Option<GridLine> {
        let side = self.alphabet.size().side();
        let mut row = GridLine { kind: LineKind::Broken, ..GridLine::default() };
        words.iter().for_each(|&word| row.push_word(word, line, is_packed, self.alphabet));
        let cells = row.cells.get(..row.count.into())?;
        let foreign = cells.iter().filter(|&&cell| cell == 0).count();
        let start = words.first()?.start;
        let has_one_mark = || match is_packed {
            true => {
                let is_the_mark =
                    |it: &&[u8]| *it == row.foreign.encode_utf8(&mut [0; 4]).as_bytes();
                characters(&line[start..]).filter(is_the_mark).count() == foreign
            }
            false => {
                let marks = words.iter().filter(|word| word.cell == 0);
                marks.map(|word| &line[word.span()]).is_sorted_by(|a, b| a == b)
            }
        };
        // Blanks alone are a ruler, unless they have a label or are zeros or letters.
        let is_empty_row =
            (foreign == 0 || foreign == side) && line.iter().any(u8::is_ascii_alphanumeric);
        let is_close = (side - side / 4..=side + side / 2).contains(&cells.len())
            && (is_empty_row || cells.iter().any(|&cell| is_clue(cell)))
            && (foreign <= side / 4 || has_one_mark());
        is_close.then_some(())?;
        row.label.shape = self.label(line, start).unwrap_or_default().shape;
        Some(row)
    }

    /// The label that the words before this offset make. `None` if it names a column or a box.
    fn label(&self, line: &[u8], end: usize) -> Option<Label> {
        let mut label = Label::default();
        for word in self.words.iter().take_while(|word| word.end <= end) {
            let bytes = &line[word.span()];
            let letters = || bytes.iter().filter(|it| it.is_ascii_alphabetic()).map(|it| it | 0x20);
            let digits = || bytes.iter().filter(|it| it.is_ascii_digit()).map(|it| it - b'0');
            let is_numbered = digits().next().is_some();
            if names_another_unit(bytes) {
                return None;
            }
            // Python's prompt for a line that goes on is three dots.
            label.is_like_a_cell = (word.foreign == 0 && bytes != b"...") || word.cell != 0;
            label.shape = label.shape.wrapping_mul(31) | 1;
            match (letters().count(), letters().next()) {
                (1, Some(letter)) if !is_numbered => label.counter = letter - b'a' + 1,
                _ => letters()
                    .for_each(|it| label.shape = label.shape.rotate_left(5) ^ u32::from(it)),
            }
            if is_numbered {
                let number =
                    digits().fold(0u8, |sum, it| sum.saturating_mul(10).saturating_add(it));
                label.counter = number.saturating_add(1);
            }
        }
        Some(label)
    }
}

fn is_a_bar(mark: &[u8]) -> bool {
    mark == b"|" || is_box_drawing(mark)
}

/// Whether the word names a column or a box, as `Column`, `block` and `C3` do.
pub fn names_another_unit(word: &[u8]) -> bool {
    let letters = || word.iter().filter(|it| it.is_ascii_alphabetic()).map(|it| it | 0x20);
    let starts_with = |name: &[u8]| letters().take(name.len()).eq(name.iter().copied());
    [&b"col"[..], b"box", b"block", b"subgrid"].into_iter().any(starts_with)
        || (word.iter().any(u8::is_ascii_digit) && (letters().eq(*b"c") || letters().eq(*b"b")))
}

impl GridLine {
    fn other(line: &[u8]) -> GridLine {
        // A ruler may be wrapped as the rows are, as in `<p>------+------</p>` and `# \hline`.
        let is_a_ruler = || {
            let strokes = count(line, |byte| matches!(byte, b'-' | b'=' | 0xE2));
            let has_a_line = strokes >= FEWEST_STROKES
                || memchr::memchr_iter(b'\\', line).any(|at| line[at..].starts_with(b"\\hline"));
            has_a_line && !line.iter().any(u8::is_ascii_digit)
        };
        let is_text = line.iter().any(u8::is_ascii_alphanumeric) && !is_a_ruler();
        GridLine {
            kind: if is_text { LineKind::Text } else { LineKind::Gap },
            ..GridLine::default()
        }
    }

    fn push_word(&mut self, word: Word, line: &[u8], is_packed: bool, alphabet: &Alphabet) {
        self.is_packed |= is_packed && word.length > 1;
        self.is_uneven |= self.is_packed
            && self.count > 0
            && (word.length == 1 || !usize::from(self.count).is_multiple_of(word.length));
        let mut push = |cell: u8, symbol: &[u8]| {
            if let Some(slot) = self.cells.get_mut(usize::from(self.count)) {
                *slot = cell;
            }
            if cell == 0 && self.foreign == '\0' {
                self.foreign = String::from_utf8_lossy(symbol).chars().next().unwrap_or('?');
                self.is_foreign_long = characters(symbol).nth(1).is_some();
            }
            self.blanks |= if matches!(symbol, b"-" | b"*") { DASHES } else { 0 };
            self.count = self.count.saturating_add(1);
        };
        match &line[word.span()] {
            word if is_packed => {
                symbols(word, alphabet).for_each(|it| push(alphabet.cell(it).unwrap_or(0), it))
            }
            symbol => push(word.cell, symbol),
        }
    }

    /// Makes it a row with this label, or text if the label says that it is none.
    fn labelled(self, label: Option<Label>) -> GridLine {
        let Some(label) = label else { return GridLine::default() };
        let is_empty = self.blanks != 0 && !self.cells.iter().any(|&cell| is_clue(cell));
        // A ruler has no number.
        let kind = if is_empty && label.counter == 0 { LineKind::Faint } else { LineKind::Row };
        GridLine { kind, label, ..self }
    }

    /// The fast path for a [plain line](plain_line), with its length. It is fast only inside
    /// [`Kernel::vectorised`].
    #[inline(always)]
    pub fn read_plain(kernel: Kernel, window: &[u8; WINDOW]) -> Option<(GridLine, usize)> {
        let (cells, length) = plain_line(kernel, window)?;
        let (mut row, mut packed) =
            (GridLine { kind: LineKind::Gap, ..GridLine::default() }, [0; 2 * WINDOW]);
        if cells != 0 {
            kernel.compress(window, cells.into(), &mut packed);
            row.cells[..9].copy_from_slice(&packed[..9]);
            (row.kind, row.count, row.is_packed) = (LineKind::Row, 9, cells & cells << 1 != 0);
        }
        Some((row, length))
    }
}

/// A bit for each cell, and the length, of a 9x9 row or a ruler that ends within the window and has only the
/// usual characters. It is fast only inside [`Kernel::vectorised`].
#[inline(always)]
pub fn plain_line(kernel: Kernel, window: &[u8; WINDOW]) -> Option<(u32, usize)> {
    let length = kernel.positions(window, *b"\n\r").trailing_zeros() as usize;
    let line = !u32::MAX.checked_shl(length as u32)?;
    let cells = (kernel.digits_in(window) | kernel.positions(window, *b".0_")) & line;
    if cells == 0 {
        // A plus sign makes a ruler of any number of dashes.
        let crosses = kernel.positions(window, *b"+") & line;
        let is_a_ruler = crosses != 0 && (crosses | kernel.positions(window, *b"-")) & line == line;
        return (is_a_ruler || line == 0).then_some((0, length));
    }
    // Each cell is a word, or they stand in groups of three or all together.
    let starts = cells & !(cells << 1);
    let is_even = starts == cells || starts.wrapping_mul(7) == cells || starts.count_ones() == 1;
    let bars = kernel.positions(window, *b"|") & line;
    let spaces = kernel.positions(window, *b" ");
    let is_bare = (cells | spaces | bars) & line == line && bars.count_ones() < 8;
    if !is_bare {
        // In a row of a table, one comma or tab follows each cell but the last, so that no place is empty.
        let separators = kernel.positions(window, *b",\t") & line;
        let is_all_known = (cells | spaces | separators) & line == line;
        (is_all_known && separators | 1 << length == cells << 1).then_some(())?;
    }
    (is_even && cells.count_ones() == 9).then_some((cells, length))
}

#[test]
fn a_plain_line_is_what_the_lexer_makes_of_it() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(55), Alphabet::default());
    let mut quick = 0;
    for _ in 0..20_000 {
        let styles = [
            "#########",
            "# # # | # # # | # # #",
            "| ### | ### | ### |",
            "---+---+---",
            "",
            "#,#,#,#,#,#,#,#,#",
            "#, #, #, #, #, #, #, #, #",
            "#\t#\t#\t#\t#\t#\t#\t#\t#",
        ];
        let cell = |mark| if mark == b'#' { rng.choice(*b".0_123456789").unwrap() } else { mark };
        let mut line: Vec<u8> = styles[quick % styles.len()].bytes().map(cell).collect();
        if rng.bool() {
            line.insert(rng.usize(..=line.len()), rng.choice(*b" |5.-+x,\t").unwrap());
        }
        let mut window = [b'\n'; WINDOW];
        window[..line.len()].copy_from_slice(&line);
        let expected = (LineReader::new(&alphabet).read(&line), line.len());
        let found =
            Kernel::available().into_iter().filter_map(|it| GridLine::read_plain(it, &window));
        quick += found
            .map(|found| assert_eq!(found, expected, "{}", line.escape_ascii()))
            .count()
            .min(1);
    }
    assert!(quick > 10_000);
}
