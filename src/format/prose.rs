//! Text in which each board that the [finder](crate::spelling::finder) comes upon is a row: prose, or a file
//! of grids, which is the same but for being stricter.

use std::ops::Range;

use super::dump::{Columns, Description};
use super::keep::Keeping;
use super::sink::{Sink, Slots};
use super::text::spans::{LineCounter, Span};
use super::text::{Layout, Parser};
use crate::batch::Batch;
use crate::batch::boards::Slot;
use crate::batch::fields::Record;
use crate::batch::rows::RowList;
use crate::detect::{Plan, alphabets};
use crate::error::ErrorKind;
use crate::limits::{MAX_ROW, SAMPLE_SIZE};
use crate::lines::{BOM, after_last_end, after_next_end, count_ends, is_comment, line_at, lines};
use crate::place::Numbering;
use crate::rule::cell::{fills_in, is_full, is_nearly_full};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_CELLS, Size};
use crate::spelling::alphabet::Alphabet;
use crate::spelling::field::NAMED_SIDES;
use crate::spelling::finder::{Finder, takes_its_line};
use crate::spelling::grid::{Context, Found, GridReader};
use crate::spelling::lexer::class::{GAP, LINE_END, OPEN};
use crate::spelling::parse_error::{Hint, ParseErrorKind};
use crate::spelling::plausible::could_be_rows;
use crate::spelling::thresholds::FEWEST_CELLS;
use crate::spelling::unescape::Unescaped;
use crate::stated::Stated;

/// How many boards show the alphabet and the rest of the plan.
const SAMPLED_BOARDS: usize = 256;

/// The boards at the start of a text.
pub struct Sample<'a> {
    text: &'a [u8],
    context: Context,
    alphabet: Alphabet,
    boards: Vec<(Range<usize>, Option<Vec<u8>>)>,
    /// In a file of grids, how many of them have few repeats in their rows, as other numbers seldom do.
    plausible: usize,
}

impl<'a> Sample<'a> {
    pub fn of(text: &'a [u8], context: Context, stated: &Stated) -> Sample<'a> {
        let usual = Sample::in_alphabet(text, context, &stated.alphabet);
        let whole = |sample: &Sample| sample.boards.iter().filter_map(|it| it.1.clone()).collect();
        let studied = usual.studied();
        let alphabet =
            alphabets::guess(studied, stated, |alphabet| match *alphabet == usual.alphabet {
                true => whole(&usual),
                false => whole(&Sample::in_alphabet(studied, context, alphabet)),
            });
        if alphabet == usual.alphabet {
            usual
        } else {
            Sample::in_alphabet(text, context, &alphabet)
        }
    }

    fn in_alphabet(text: &'a [u8], context: Context, alphabet: &Alphabet) -> Sample<'a> {
        let searched = searched(text, context, false);
        let mut finder = Finder::new(&searched.text, alphabet, context, Kernel::best(), true);
        let (mut cells, mut plausible) = (vec![0; alphabet.size().cells()], 0);
        let next = || {
            let Found { span, outcome } = finder.next(&mut cells)?;
            plausible +=
                usize::from(context == Context::Grids && could_be_rows(alphabet.size(), &cells));
            Some((searched.source_span(span), outcome.ok().map(|()| cells.clone())))
        };
        let boards = std::iter::from_fn(next).take(SAMPLED_BOARDS).collect();
        Sample { text, context, alphabet: alphabet.clone(), boards, plausible }
    }

    /// How far the boards reach, if there are as many as are sampled, and else the whole text.
    fn studied(&self) -> &'a [u8] {
        &self.text[..self.boards.get(SAMPLED_BOARDS - 1).map_or(self.text.len(), |it| it.0.end)]
    }

    pub fn is_empty(&self) -> bool {
        self.boards.is_empty()
    }

    /// The text that was studied, with spaces in place of its whole boards, and perhaps of the damaged ones too.
    pub fn without_boards(&self, damaged_too: bool) -> Vec<u8> {
        let mut text = self.studied().to_vec();
        let boards = self.boards.iter().filter(|(_, cells)| damaged_too || cells.is_some());
        boards.for_each(|(span, _)| text[span.clone()].fill(b' '));
        text
    }

    /// The share of the lines that belong to grids. One damaged grid alone may be anything.
    pub fn share_of_grids(&self) -> f64 {
        let line_counts =
            self.boards.iter().map(|(span, _)| count_ends(&self.text[span.clone()]) + 1);
        let in_grids: u32 = line_counts.clone().filter(|&lines| lines > 1).sum();
        let is_sure = self.boards.iter().any(|it| it.1.is_some())
            || line_counts.max() >= Some(self.alphabet.size().side() as u32 - 1);
        f64::from(in_grids * u32::from(is_sure)) / lines(self.studied()).count().max(1) as f64
    }

    pub fn layout(self, stated: &Stated) -> Result<Layout, ErrorKind> {
        let is_convincing = self.context == Context::FreeText
            || (self.share_of_grids() * 3.0 >= 1.0 && self.plausible * 2 >= self.boards.len());
        let record_length = self.studied().len() / self.boards.len().max(1);
        let Sample { text, context, alphabet, boards, .. } = self;
        let is_a_word = |(span, _): &(Range<usize>, _)| span.len() == alphabet.size().cells();
        let may_be_rounded = !alphabet.is_stated() && boards.iter().any(is_a_word);
        let is_all_sampled = boards.len() < SAMPLED_BOARDS && text.len() < SAMPLE_SIZE;
        let boards = Vec::from_iter(boards.into_iter().map(|it| it.1));
        let are_examples = context == Context::FreeText && is_all_sampled && are_examples(&boards);
        let plan = Plan::of_boards(boards, &alphabet, stated)?;
        let plan = Plan {
            is_convincing,
            may_be_rounded,
            is_paired: plan.is_paired && !are_examples,
            ..plan
        };
        // A count on the first line is a title, which `keep` has to look at.
        let first = line_at(text, 0);
        let is_a_count = first.content.len() < 4 && first.content.iter().all(u8::is_ascii_digit);
        let start =
            if is_a_count { first.end } else { usize::from(text.starts_with(BOM)) * BOM.len() };
        let description = match context {
            Context::Grids => {
                let side = alphabet.size().side();
                let form =
                    if side == 9 { "nine-line grids".into() } else { format!("{side}-line grids") };
                Description {
                    keeping: Keeping::Grids,
                    ..Description::new(form, &plan, Columns::None)
                }
            }
            Context::FreeText => Description {
                keeping: Keeping::Impossible("prose"),
                ..Description::new("boards in prose", &plan, Columns::None)
            },
        };
        Ok(Layout::new(Prose { plan, context }, description, start, record_length.min(1024)))
    }
}

/// Whether the boards are puzzles with their solutions, and then one more puzzle. A document need not solve its last
/// example, and pairs that are known to fit lose nothing by being checked apart.
fn are_examples(boards: &[Option<Vec<u8>>]) -> bool {
    let (pairs, rest) = boards.as_chunks();
    let fits = |[puzzle, grid]: &[Option<Vec<u8>>; 2]| {
        puzzle.as_ref().zip(grid.as_ref()).is_some_and(|(puzzle, grid)| fills_in(puzzle, grid))
    };
    matches!(rest, [Some(last)] if !is_full(last)) && pairs.iter().all(fits)
}

/// What is searched for boards. The rows of a file of grids are whole lines, so its escapes stay.
fn searched(text: &[u8], context: Context, closes_a_string: bool) -> Unescaped<'_> {
    match context {
        Context::FreeText => Unescaped::of(text, closes_a_string),
        Context::Grids => Unescaped::as_it_is(text),
    }
}

/// The first grid in the text that is whole at a size other than this, with its side.
pub fn grid_of_another_size(text: &[u8], size: Size) -> Option<(Range<usize>, usize)> {
    let (line_count, cells) = (count_ends(text) as usize + 1, &mut [0; MAX_CELLS]);
    let sides =
        NAMED_SIDES.into_iter().rev().filter(|&side| side != size.side() && side <= line_count);
    sides.filter_map(Size::new).find_map(|other| {
        let (alphabet, cells) = (Alphabet::usual(other), &mut cells[..other.cells()]);
        let mut reader = GridReader::new(text, &alphabet, Context::Grids, None);
        let mut whole = |start| {
            let found = reader.read(start, cells).filter(|found| found.outcome.is_ok())?;
            (crate::rule::cell::different_digits(cells.iter().copied()) > 1).then_some(found.span)
        };
        Some((lines(text).find_map(|line| whole(line.start))?, other.side()))
    })
}

/// What gets a row although it stands between grids: a grid of another size, or the zero bytes that binary data
/// has, and that a crash or a broken download leaves in place of text.
fn damage_between_grids(text: &[u8], size: Size) -> Option<(Range<usize>, ParseErrorKind)> {
    let (side, mut zeros) = (size.side(), memchr::memchr_iter(0, text));
    if let Some((first, last)) = zeros.next().zip(zeros.next_back()) {
        let (cells, hint) = (last + 1 - first, Some(Hint::Foreign('\0')));
        return Some((first..last + 1, ParseErrorKind::Length { cells, side, hint }));
    }
    grid_of_another_size(text, size)
        .map(|(span, found)| (span, ParseErrorKind::OtherSize { found, side }))
}

struct Prose {
    plan: Plan,
    context: Context,
}

impl Parser for Prose {
    /// The end of a board is rarely inside another. The lower bands of one grid and the upper of the next
    /// may pass for a whole grid that keeps the rule, but seldom twice running.
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        // Minified code has no line ends.
        let (alphabet, first) = (self.plan.alphabet(), after_next_end(window, 0).unwrap_or(0));
        let cells = &mut [0; MAX_CELLS][..alphabet.size().cells()];
        let mut fallback = None;
        let starts = std::iter::successors(Some(first), |&start| after_next_end(window, start));
        for start in starts.take(alphabet.size().side()) {
            let finder =
                Finder::new(&window[start..], alphabet, self.context, Kernel::best(), false);
            let mut finder = finder.up_to(window.len() - start, start > 0);
            let mut next_whole = || {
                let found = std::iter::from_fn(|| finder.next(cells)).find(|it| it.outcome.is_ok());
                let end = start + found?.span.end;
                Some((end, keeps_the_rule(alphabet.size(), cells), is_nearly_full(cells)))
            };
            let Some(board @ (end, is_valid, is_a_grid)) = next_whole() else { break };
            let (next_end, is_next_valid, _) = next_whole().unwrap_or(board);
            // A puzzle stays with its solution.
            let end = if self.plan.is_paired && !is_a_grid { next_end } else { end };
            // In free text, what follows a board on its line may start the next.
            let goes_on =
                self.context == Context::FreeText && !line_at(window, end).content.is_empty();
            let cut = if goes_on { Some(end) } else { after_next_end(window, end) };
            if is_valid && is_next_valid {
                return cut.or(Some(first));
            }
            fallback = fallback.or(cut);
        }
        // An empty line ends nearly every run of cells.
        let empty_line = || lines(&window[first..]).find(|line| line.content.is_empty());
        fallback.or_else(|| after_next_end(window, first + empty_line()?.start)).or(Some(first))
    }

    fn parse(&self, kernel: Kernel, Batch { block, rows, nesting, .. }: &mut Batch) {
        let (text, is_last, alphabet) =
            (block.text(), block.reaches_the_end(), self.plan.alphabet());
        let searched = searched(block.text_and_overlap(), self.context, nesting.closes_a_string);
        let finder = Finder::new(&searched.text, alphabet, self.context, kernel, is_last);
        let mut finder = finder.up_to(searched.text_offset(text.len()), !nesting.is_inside_a_line);
        let mut walk = Walk {
            prose: self,
            sink: Sink::new(&self.plan, kernel),
            lines: LineCounter {
                text,
                numbering: Numbering::Lines,
                has_a_record: nesting.has_a_record,
            },
        };
        let mut is_stalled = false;
        while !rows.stops_as_full()
            && let Some(Found { span, outcome }) = finder.next(rows.boards.room(1))
        {
            let span = searched.source_span(span);
            // How far a row of a file of grids reaches depends on the rest of its line.
            let is_open = |rest: &[u8]| {
                self.context == Context::Grids
                    && !is_last
                    && rest.len() <= alphabet.size().cells()
                    && after_next_end(rest, 0).is_none()
            };
            is_stalled = text.get(span.end..).is_none_or(is_open);
            if is_stalled {
                break;
            }
            let board = rows.boards.add_outcome(outcome);
            walk.pass_between(span.start, rows);
            if !rows.stops_as_full() {
                walk.add(span, board, rows);
            }
        }
        let last_line = after_last_end(text).unwrap_or(0);
        let settled = match self.context {
            Context::FreeText => searched.source_offset(finder.settled).max(rows.settled),
            Context::Grids => rows.settled,
        };
        match self.context {
            _ if rows.stop.is_some() => {}
            Context::Grids if text.len() - last_line > MAX_ROW => {
                walk.lines.fail(last_line, ErrorKind::RowTooLong, rows);
            }
            _ if is_last => {
                walk.pass_between(text.len(), rows);
                walk.lines.finish(rows)
            }
            // One word or run of this length is no board, and must not pile up. A board may yet start near its end.
            _ if text.len() - settled > 2 * MAX_ROW && !is_stalled => {
                let end = text.len() - MAX_ROW;
                let end = end + usize::from(text[end] == b'\n');
                walk.pass_between(end, rows);
                walk.lines.pass(end, Span::Other, rows)
            }
            // What stands between two grids is judged as a whole, together with the second.
            Context::Grids => {}
            Context::FreeText => walk.lines.pass(settled, Span::Other, rows),
        }
        nesting.closes_a_string = searched.closes_a_string(rows.settled);
        nesting.has_a_record = walk.lines.has_a_record;
        if let Some(last) = searched.text[..searched.text_offset(rows.settled)].last() {
            nesting.is_inside_a_line = !b"\n\r".contains(last);
        }
    }
}

struct Walk<'a> {
    prose: &'a Prose,
    sink: Sink<'a>,
    lines: LineCounter<'a>,
}

impl Walk<'_> {
    /// In a file of grids, a row has whole lines, so that it can be dropped.
    #[inline(always)]
    fn add(&mut self, Range { mut start, end }: Range<usize>, board: Slot, rows: &mut RowList) {
        let (text, alphabet) = (self.lines.text, self.prose.plan.alphabet());
        let is_before_a_cell =
            |byte: &&u8| (GAP..=LINE_END).contains(&alphabet.classes().get(**byte));
        // A list may open on a line of its own.
        if alphabet.classes().get(text[start]) == OPEN {
            let first_cell = start + text[start..end].iter().take_while(is_before_a_cell).count();
            start += after_last_end(&text[start..(first_cell + 1).min(end)]).unwrap_or(0);
        }
        let mut row = start.max(rows.settled)..end;
        if self.prose.context == Context::Grids {
            let above = text[rows.settled..row.start].iter().rposition(|it| b"\n\r".contains(it));
            let line_start = rows.settled + above.map_or(0, |end| end + 1);
            let is_the_last = takes_its_line(text, end, alphabet);
            row = line_start..if is_the_last { line_at(text, end).end } else { end };
        }
        self.lines.pass(row.start, Span::Other, rows);
        // A comment between a grid's rows may hold another board.
        if self.prose.context == Context::Grids
            && row.len() > alphabet.size().cells() + alphabet.size().scaled(FEWEST_CELLS)
            && memchr::memchr3(b'#', b'%', b'/', &text[row.clone()]).is_some()
        {
            self.note_comments(row.end, rows);
        }
        let slots = Slots { board, solution: Slot::ABSENT };
        self.sink.add_unaudited(rows, row.clone(), Record::EMPTY, slots);
        self.lines.pass(row.end, Span::Record, rows);
    }

    /// Looks at the text between grids, up to this offset, for comments and for damage.
    #[inline(always)]
    fn pass_between(&mut self, end: usize, rows: &mut RowList) {
        let (text, alphabet) = (self.lines.text, self.prose.plan.alphabet());
        if self.prose.context == Context::FreeText || end < rows.settled + 16 {
            return;
        }
        while let Some((span, error)) =
            damage_between_grids(&text[rows.settled..end], alphabet.size())
        {
            let board = rows.boards.add_outcome(Err(error.into()));
            self.add(rows.settled + span.start..rows.settled + span.end, board, rows);
            if rows.settled >= end {
                return;
            }
        }
        self.note_comments(end, rows);
    }

    /// Looks for boards in the comments from the end of the settled text up to this offset.
    fn note_comments(&self, end: usize, rows: &mut RowList) {
        for (line, number) in lines(&self.lines.text[rows.settled..end]).zip(rows.lines..) {
            if is_comment(line.content) {
                rows.comments.note(line.content, number.into(), self.prose.plan.alphabet());
            }
        }
    }
}
