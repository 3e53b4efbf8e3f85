//! JSON, JSON Lines and XML.
//!
//! [`json`] and [`xml`] parse one member at a time into the same kind of [`node`]s. [`walk`] goes from member
//! to member, and asks [`role`] which are records. The sample and the [`reader`] use the same walk, and
//! [`paths`] gives a record's values their columns. [`flat`] is the fast path for the commonest records.

mod flat;
mod json;
mod node;
pub mod parallel_lists;
mod paths;
mod reader;
mod role;
pub mod scanner;
mod walk;
pub mod xml;

use std::ops::Range;

use super::dump::{Columns, Description};
use super::keep::Keeping;
use super::prose;
use super::text::Layout;
use crate::batch::fields::Records;
use crate::batch::nesting::{Level, Nesting};
use crate::detect::{Plan, Setting, alphabets};
use crate::error::{Error, ErrorKind};
use crate::escape::{listed, printable};
use crate::lines::{BOM, count_ends, lines};
use crate::place::{Numbering, Place};
use crate::rule::kernel::Kernel;
use crate::source::encoding::declared_encoding;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::has_a_board;
use crate::spelling::grid::Context;
use crate::spelling::vector;
use crate::stated::{Column, Stated};
use flat::FlatRecords;
use node::{Step, Stop, Tree};
use paths::{Flattened, Paths};
use reader::TreeReader;
use role::Roles;
pub use walk::Syntax;
use walk::{Ending, Event, Shape, Walk};

/// How many lines show whether there is one value to a line.
const LINES_TO_TELL: usize = 32;

/// Whether anything follows the JSON value that the text starts with. `None` if it starts with none.
fn has_more_than_a_value(text: &[u8]) -> Option<bool> {
    let tree = &mut Tree::new(text);
    let mut parser = json::Parser::of_whole(tree);
    parser.step(None).ok()?;
    parser.member(false).ok()?;
    Some(!matches!(parser.step(None), Ok(Step::End)))
}

/// Whether a text that is stated to be JSON has one value or several.
pub fn json_syntax(text: &[u8]) -> Syntax {
    if has_more_than_a_value(text) == Some(true) { Syntax::Sequence } else { Syntax::Document }
}

/// The first byte of JSON that is no white space, comment or fence, and what follows it.
pub fn json_start(text: &[u8]) -> &[u8] {
    let start = json::Parser::of_whole(&mut Tree::new(text)).step(None);
    if let Ok(Step::Member(at)) = start { &text[at..] } else { b"" }
}

/// What the inside of a JSON string stands for. A broken one stays as it is.
pub fn unescaped(string: &[u8]) -> Vec<u8> {
    let quoted = [b"\"", string, b"\""].concat();
    let tree = &mut Tree::new(&quoted);
    json::Parser::of_whole(tree).member(false).map_or(string, |()| tree.value(0)).into()
}

/// The syntax of a text that is XML or JSON. Lists of numbers are also how tables and grids are printed, so
/// a text counts as JSON only if it starts with an object, or has records below its top.
pub fn sniff(text: &[u8], stated: &Stated) -> Option<Syntax> {
    let head = || {
        lines(text)
            .map(|it| it.content.trim_ascii())
            .filter(|it| !it.is_empty())
            .take(LINES_TO_TELL)
    };
    let opens = |text: &[u8]| matches!(text, [b'{' | b'[', ..]);
    if xml::is_xml(text) {
        return Some(Syntax::Xml);
    } else if !opens(json_start(text)) && !head().take(3).any(opens) {
        return None;
    }
    let syntax = json_syntax(text);
    let values = || head().filter(|line| opens(line) && has_more_than_a_value(line) == Some(false));
    let is_one_value = syntax == Syntax::Document
        && opens(json_start(text))
        && head().nth(1).is_none_or(|_| values().next() != head().next());
    if !is_one_value && values().count() * 2 >= head().count() {
        // Lines without an object are read as a table, unless it takes JSON's escapes to read them.
        let needs_json = |line: &&[u8]| memchr::memchr2(b'{', b'\\', line).is_some();
        return (values().filter(needs_json).count() * 2 > values().count())
            .then_some(Syntax::Lines);
    }
    let has_records = || {
        let sample = Sample::of(text, Ending::Sample, syntax, &stated.alphabet, stated);
        let is_whole = syntax == Syntax::Document && sample.failure.is_none();
        !sample.names.is_empty()
            || (sample.bare.count() > 0 && (!sample.levels.is_empty() || is_whole))
    };
    let mut marks = json_start(text)
        .iter()
        .filter(|it| !it.is_ascii_whitespace())
        .skip_while(|&&it| it == b'[');
    let is_json = match (marks.next(), marks.next()) {
        (Some(b'{'), Some(b'"' | b'}' | b'/') | None) | (None, _) => true,
        _ => opens(json_start(text)) && has_records(),
    };
    is_json.then_some(syntax)
}

/// The records at the start of a text.
struct Sample {
    shape: Shape,
    paths: Paths,
    names: Vec<Vec<u8>>,
    records: Records,
    /// The records that are just a board.
    bare: Records,
    /// Some value of a record is a board and nothing else.
    has_a_board: bool,
    /// How many elements are [rows of namesakes](Roles::is_a_row_of_namesakes).
    rows_of_namesakes: usize,
    spans: Vec<Range<usize>>,
    /// The containers that are open after the last record.
    levels: Vec<Level>,
    failure: Option<(ErrorKind, usize)>,
}

impl Sample {
    fn of(
        text: &[u8],
        ending: Ending,
        syntax: Syntax,
        alphabet: &Alphabet,
        stated: &Stated,
    ) -> Sample {
        let board_path = match stated.board.as_ref().or(stated.preferred.as_ref()) {
            Some(Column::Name(path)) => path.split('.').map(Into::into).collect(),
            _ => Vec::new(),
        };
        let is_xml = syntax == Syntax::Xml;
        let has_prompts = stated.extract.is_some() && !board_path.is_empty();
        let roles =
            Roles { alphabet: alphabet.clone(), is_xml, board_path, has_prompts, are_bare: false };
        let shape = Shape { syntax, roles, record_names: Vec::new() };
        let (paths, names, records, bare, spans, levels) = Default::default();
        let mut sample = Sample {
            shape: shape.clone(),
            paths,
            names,
            records,
            bare,
            has_a_board: false,
            rows_of_namesakes: 0,
            spans,
            levels,
            failure: None,
        };
        let xml = xml::as_utf8(if is_xml { text } else { b"" });
        let mut walk = Walk::new(&shape, text, &xml, ending, Kernel::best());
        let (mut plan, mut flattened) = (Plan::bare(alphabet), Flattened::default());
        loop {
            let event = walk.next();
            if let Ok(Event::Record { .. } | Event::Entered(_)) = event {
                sample.rows_of_namesakes +=
                    usize::from(shape.roles.is_a_row_of_namesakes(&walk.tree));
            }
            match event {
                Ok(Event::Record { bytes, is_bare }) => {
                    let tree = &walk.tree;
                    if !is_bare {
                        sample.paths.learn(tree, 0, b"", &mut plan.names, stated);
                    }
                    sample.has_a_board = sample.has_a_board
                        || shape.roles.board_paths(tree, 0).is_none_or(|it| !it.is_empty());
                    // Nothing is checked yet, so no key can raise a doubt.
                    plan.board.column.index = if is_bare { 0 } else { usize::MAX - 1 };
                    let _ = sample.paths.flatten(tree, is_bare, &plan, &mut flattened);
                    if is_bare { &mut sample.bare } else { &mut sample.records }
                        .push(flattened.fields.all());
                    if is_xml && !sample.shape.record_names.iter().any(|name| name == tree.key(0)) {
                        sample.shape.record_names.push(tree.key(0).into());
                    }
                    sample.spans.push(bytes);
                    sample.levels.clone_from(&walk.levels);
                }
                Ok(Event::End) => break,
                Ok(_) => {}
                Err(stop) => {
                    let is_a_fault = ending == Ending::Last || matches!(stop, Stop::Failed(..));
                    sample.failure = is_a_fault.then(|| shape.error_at(stop, text));
                    break;
                }
            }
        }
        Sample { names: plan.names, ..sample }
    }

    /// The bytes that the last two borders between records have in common, and how many belong to the
    /// earlier record. Digits would be a coincidence.
    fn border(&self, text: &[u8]) -> Option<(Vec<u8>, usize)> {
        let [.., first, second, _] = &self.spans[..] else { return None };
        let is_same = |(a, b): &(&u8, &u8)| a == b && !a.is_ascii_digit() && **a != b'.';
        let before = text[..first.end]
            .iter()
            .rev()
            .zip(text[..second.end].iter().rev())
            .take(3)
            .take_while(is_same)
            .count();
        let after =
            text[first.end..].iter().zip(&text[second.end..]).take(32).take_while(is_same).count();
        Some((text[first.end - before..first.end + after].into(), before))
            .filter(|_| self.shape.syntax != Syntax::Lines)
    }
}

/// `is_whole` says that the sample is the entire input.
pub fn layout(
    bytes: &[u8],
    is_whole: bool,
    syntax: Syntax,
    stated: &Stated,
) -> Result<Layout, Error> {
    let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
    let (text, ending) = (&bytes[start..], if is_whole { Ending::Last } else { Ending::Sample });
    let alphabet = alphabets::guess(text, stated, |alphabet| {
        let sample = Sample::of(text, ending, syntax, alphabet, stated);
        alphabets::boards_in(
            &[sample.records.to_vec(), sample.bare.to_vec()].concat(),
            stated,
            alphabet,
        )
    });
    let mut sample = Sample::of(text, ending, syntax, &alphabet, stated);
    let is_bare = sample.bare.count() > sample.records.count();
    let plan = if is_bare {
        let boards =
            sample.bare.to_vec().into_iter().map(|it| vector::parse(it.field(0), &alphabet));
        let boards: Vec<_> = boards.map(Result::ok).collect();
        let has_boards = sample
            .bare
            .to_vec()
            .iter()
            .any(|it| crate::detect::likeness::look(it.field(0), &alphabet).is_a_board());
        let is_text = |column: &Column| syntax == Syntax::Xml && column.is_named(b"text");
        let board = stated
            .board
            .clone()
            .map(|it| if is_text(&it) { Column::Number(std::num::NonZeroUsize::MIN) } else { it });
        let plan = Plan::of_boards(boards, &alphabet, &Stated { board, ..stated.clone() });
        plan.map(|plan| Plan { may_be_rounded: !alphabet.is_stated(), ..plan })
            .and_then(|plan| has_boards.then_some(plan).ok_or(ErrorKind::no_boards()))
    } else if sample.records.count() > 0 {
        Plan::of_records(&sample.records.to_vec(), sample.names.clone(), &alphabet, stated)
    } else {
        Err(ErrorKind::no_boards())
    };
    // Some records say in a value what the next one means, as `<key>puzzle</key>` does. Their boards have no column.
    let is_open = stated.format.is_none() && stated.columns().next().is_none();
    let has_no_column = matches!(plan, Err(ErrorKind::NoBoards { .. })) && sample.has_a_board;
    let has_namesakes = sample.rows_of_namesakes > usize::from(sample.spans.len() > 1);
    if is_open && (has_no_column || has_namesakes) {
        return Ok(prose::Sample::of(bytes, Context::FreeText, stated).layout(stated)?);
    }
    let plan = plan.map_err(|error| match (error, sample.failure.take()) {
        // Settings and pages are often broken, but a folder may have them.
        (ErrorKind::NoBoards { .. }, Some((kind, at)))
            if matches!(kind, ErrorKind::TooDeep | ErrorKind::RowTooLong)
                || has_a_board(text, &alphabet) =>
        {
            kind.at(Place::Line(u64::from(count_ends(&text[..at])) + 1))
        }
        (ErrorKind::NoBoards { .. }, _) => ErrorKind::no_boards_in_sample(is_whole).into(),
        (error, _) => Error::from(error),
    })?;
    let share_a_line =
        |pair: &[Range<usize>]| count_ends(&text[pair[0].end - 1..pair[1].start]) == 0;
    let numbering = if sample.spans.windows(2).any(share_a_line) {
        Numbering::Records
    } else {
        Numbering::Lines
    };
    let (form, keeping) = match syntax {
        Syntax::Xml => {
            let names =
                sample.shape.record_names.iter().map(|name| format!("<{}>", printable(name)));
            let form = format!("XML, with a record in each {}", listed(&names.collect::<Vec<_>>()));
            (form, Keeping::Xml(declared_encoding(bytes).unwrap_or(encoding_rs::UTF_8)))
        }
        Syntax::Lines => ("JSON Lines".into(), Keeping::Json),
        _ => ("JSON".into(), Keeping::Json),
    };
    let description =
        Description::new(form, &plan, if is_bare { Columns::None } else { Columns::Named });
    let record_length = sample.spans.last().map_or(1024, |last| last.end / sample.spans.len());
    let border = sample.border(text);
    let Sample { mut shape, paths, levels, .. } = sample;
    shape.roles.are_bare = is_bare;
    shape.roles.has_prompts = plan.board.setting != Setting::Alone;
    shape.roles.board_path =
        paths.to(plan.board.column.index).filter(|_| !is_bare).unwrap_or_default();
    let has_a_record = numbering == Numbering::Lines && syntax != Syntax::Lines;
    let reader = TreeReader {
        flat: FlatRecords::of(&shape, &paths, &plan),
        shape,
        plan,
        paths: if is_bare { Paths::default() } else { paths },
        numbering,
        border,
    };
    let layout = Layout::new(
        reader,
        Description { numbering, keeping, ..description },
        start,
        record_length,
    );
    Ok(Layout { nesting: Nesting { levels, has_a_record, ..Nesting::default() }, ..layout })
}
