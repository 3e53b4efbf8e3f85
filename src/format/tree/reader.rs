//! Hands the records of a block of JSON or XML to the sink.

use std::ops::Range;

use super::flat::FlatRecords;
use super::node::{Kind, Stop, Tree};
use super::paths::{Flattened, Paths};
use super::walk::{Ending, Event, Shape, Walk};
use super::xml;
use crate::batch::Batch;
use crate::batch::boards::Slot;
use crate::batch::fields::Record;
use crate::batch::rows::RowList;
use crate::detect::Plan;
use crate::doubt::Doubt;
use crate::error::ErrorKind;
use crate::format::sink::{Sink, Slots};
use crate::format::text::Parser;
use crate::format::text::spans::{LineCounter, Span};
use crate::lines::{after_next_end, count_ends};
use crate::place::Numbering;
use crate::rule::kernel::Kernel;
use crate::spelling::finder::has_a_board;
use crate::spelling::parse_error::ParseErrorKind;

pub struct TreeReader {
    pub shape: Shape,
    pub plan: Plan,
    pub paths: Paths,
    pub flat: Option<FlatRecords>,
    pub numbering: Numbering,
    /// The bytes around the end of a record that another follows, and how many of them are its own. `None`
    /// if records end with their lines.
    pub border: Option<(Vec<u8>, usize)>,
}

impl Parser for TreeReader {
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        match &self.border {
            Some((border, own)) => memchr::memmem::find(window, border).map(|at| at + own),
            None => None,
        }
        .or_else(|| after_next_end(window, 0))
    }

    fn parse(&self, kernel: Kernel, Batch { block, rows, nesting, .. }: &mut Batch) {
        let (text, is_last) = (block.text(), block.reaches_the_end());
        let xml = xml::as_utf8(if self.shape.roles.is_xml { text } else { b"" });
        let mut walk = Walk::new(
            &self.shape,
            text,
            &xml,
            if is_last { Ending::Last } else { Ending::More },
            kernel,
        );
        std::mem::swap(&mut walk.levels, &mut nesting.levels);
        let mut lines =
            LineCounter { text, numbering: self.numbering, has_a_record: nesting.has_a_record };
        let (mut sink, mut flattened) = (Sink::new(&self.plan, kernel), Flattened::default());
        let mut fields = Vec::new();
        rows.has_solutions = self.plan.solution.is_some();
        while !rows.stops_as_full() {
            let event = match walk.next() {
                Ok(event) => event,
                Err(Stop::Cut) if !is_last => break,
                Err(stop) => {
                    let (kind, at) = self.shape.error_at(stop, text);
                    lines.fail(at, kind, rows);
                    break;
                }
            };
            for comment in &walk.tree.comments {
                let before = &text[rows.settled..comment.start];
                let line = rows.lines
                    + if self.numbering == Numbering::Lines { count_ends(before) } else { 0 };
                rows.comments.note(&text[comment.clone()], line.into(), self.plan.alphabet());
            }
            let (tree, mut start) = (&walk.tree, rows.settled);
            let is_a_record = matches!(event, Event::Record { .. });
            rows.careful_rows += usize::from(is_a_record);
            let outcome = match event {
                Event::Record { bytes, is_bare } => {
                    lines.pass(bytes.start, Span::Other, rows);
                    self.paths
                        .flatten(tree, is_bare, &self.plan, &mut flattened)
                        .and_then(|()| self.add(&mut sink, tree, &flattened, bytes.clone(), rows))
                        .map(|()| lines.pass(bytes.end, Span::Record, rows))
                }
                Event::Broken(bytes) => {
                    lines.pass(bytes.start, Span::Other, rows);
                    let board = rows.boards.add_outcome(Err(ParseErrorKind::BrokenRecord.into()));
                    let slots = Slots { board, solution: Slot::ABSENT };
                    sink.add_stored(rows, bytes.clone(), Record::EMPTY, slots)
                        .map(|()| lines.pass(bytes.end, Span::Record, rows))
                }
                Event::Skipped(at) => {
                    start = at;
                    self.audit(tree.subtree(0).flat_map(|node| texts_of(tree, node)))
                }
                Event::Entered(at) => {
                    start = at;
                    self.audit([&text[at..walk.at]].into_iter())
                }
                Event::Left => Ok(()),
                Event::End => return lines.finish(rows),
            };
            match outcome {
                Ok(()) => lines.pass(walk.at, Span::Other, rows),
                Err(doubt) => lines.fail(start, doubt, rows),
            }
            // The scalar kernel takes no fast path, which makes it the plain twin.
            if is_a_record && kernel != Kernel::SCALAR {
                self.add_flat_records(kernel, &mut walk, &mut sink, &mut lines, &mut fields, rows);
            }
        }
        (nesting.levels, nesting.has_a_record) = (walk.levels, lines.has_a_record);
    }
}

/// A node's key, and its value unless that is only its children.
fn texts_of<'a>(tree: &'a Tree, node: usize) -> impl Iterator<Item = &'a [u8]> {
    let is_a_value = tree.kind(node) != Kind::Object && !super::role::holds_a_fraction(tree, node);
    let is_flat = || tree.subtree(node).all(|it| tree.kind(it) != Kind::Object);
    [tree.key(node)].into_iter().chain((is_a_value && is_flat()).then(|| tree.value(node)))
}

impl TreeReader {
    /// Moves the walk past the flat records that follow, and adds their rows. `fields` is scratch space.
    #[inline(always)]
    fn add_flat_records(
        &self,
        kernel: Kernel,
        walk: &mut Walk,
        sink: &mut Sink,
        lines: &mut LineCounter,
        fields: &mut Vec<Range<u32>>,
        rows: &mut RowList,
    ) {
        let (text, level) = (lines.text, walk.levels.last());
        let Some(flat) = self.flat.as_ref().filter(|flat| flat.suit(level)) else { return };
        let is_in_a_list = level.is_some_and(|level| level.is_list);
        kernel.vectorised(
            #[inline(always)]
            |kernel| {
                while !rows.stops_as_full()
                    && let Some((bytes, is_one_line)) =
                        flat.next(kernel, text, walk.at, is_in_a_list, fields)
                {
                    lines.pass(bytes.start, Span::Other, rows);
                    walk.at = bytes.end;
                    match sink.add(rows, bytes.clone(), Record::in_text(text, fields)) {
                        Ok(()) if is_one_line => lines.pass_within_a_line(bytes.end, rows),
                        Ok(()) => lines.pass(bytes.end, Span::Record, rows),
                        Err(doubt) => lines.fail(bytes.start, doubt, rows),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add(
        &self,
        sink: &mut Sink,
        tree: &Tree,
        flattened: &Flattened,
        bytes: Range<usize>,
        rows: &mut RowList,
    ) -> Result<(), Doubt> {
        let record = flattened.fields.all();
        let slots = sink.store_boards(record, &mut rows.boards);
        for node in flattened.extras.iter().flat_map(|&extra| tree.subtree(extra)) {
            let mut texts = texts_of(tree, node);
            self.audit(texts.next().into_iter())?;
            texts
                .try_for_each(|value| sink.audit_new(tree.key(node), value, slots, &rows.boards))?;
        }
        if tree.key(0).len() >= sink.shortest_board {
            self.audit([tree.key(0)].into_iter())?;
        }
        sink.add_stored(rows, bytes, record, slots)
    }

    /// Fails if a text that gets no row has a board in it.
    fn audit<'a>(&self, mut texts: impl Iterator<Item = &'a [u8]>) -> Result<(), Doubt> {
        let has_one =
            self.plan.doubts_puzzles && texts.any(|text| has_a_board(text, self.plan.alphabet()));
        if has_one { Err(Doubt::UnreadBoard) } else { Ok(()) }
    }
}

impl Shape {
    /// The error that a stop is at the end of the input, and its offset.
    pub fn error_at(&self, stop: Stop, text: &[u8]) -> (ErrorKind, usize) {
        match stop {
            Stop::Failed(kind, at) => (kind, at),
            Stop::Cut => {
                let format = if self.roles.is_xml { "XML" } else { "JSON" };
                (ErrorKind::broken(format, "it ends too soon"), text.trim_ascii_end().len())
            }
        }
    }
}
