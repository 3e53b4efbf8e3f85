//! Finds out from a sample of XML which elements are records, and what their columns are.

use std::collections::{BTreeMap, HashSet};

use foldhash::HashMap;
use quick_xml::events::Event;

use super::element::Element;
use super::events::{Events, Fault, as_utf8};
use crate::error::{Error, ErrorKind};
use crate::notation::spelling::Spelling;
use crate::place::{Numbering, Place};
use crate::read::batch::fields::{Records, trim};
use crate::read::layout::Columns;
use crate::read::layout::likeness::{Likeness, Look, look};
use crate::read::layout::names::{self, Fit};
use crate::read::text::line_kind::holds_a_board;
use crate::read::text::lines::count_ends;
use crate::stated::Stated;

/// Beyond this many columns, only fields with boards get one.
const MOST_COLUMNS: usize = 512;

pub struct Sample {
    /// The names of the elements that are records, each with the least depth at which it is one.
    pub records: Vec<(String, usize)>,
    pub columns: Columns,
    /// By column: whether boards were seen anywhere in it.
    pub had_boards: Vec<bool>,
    pub numbering: Numbering,
    pub record_length: usize,
}

impl Sample {
    pub fn of(bytes: &[u8], is_whole: bool, stated: &Stated) -> Result<Sample, Error> {
        let text = as_utf8(bytes);
        let (roots, fault) = roots(&text);
        let mut repeated = HashSet::new();
        let mut names = BTreeMap::new();
        let mut records = Vec::new();
        roots.iter().for_each(|root| find_repeated(root, &mut repeated));
        roots.iter().for_each(|root| name_records(root, 0, &repeated, &mut names));
        roots.iter().for_each(|root| collect(root, 0, &names, &mut records));
        let (Some(first), Some(last)) = (records.first(), records.last()) else {
            // A web page is broken XML too, but a folder may have one.
            let is_trouble = |fault: &Fault| {
                matches!(fault, Fault::Trouble(ErrorKind::TooDeep, _)) || holds_a_board(bytes)
            };
            let fault = fault
                .filter(|fault| (is_whole || !matches!(fault, Fault::Cut)) && is_trouble(fault));
            let located = fault
                .map(|fault| fault.into_trouble(bytes))
                .map(|(kind, at)| kind.at(Place::Line(u64::from(count_ends(&bytes[..at])) + 1)));
            return Err(located.unwrap_or_else(|| ErrorKind::no_boards_in_sample(is_whole).into()));
        };

        let mut indices = HashMap::default();
        let mut column_names = Vec::new();
        let mut had_boards = Vec::new();
        let mut table = Records::default();
        for record in &records {
            record.for_each_field(&mut |name, value| {
                let has_boards = holds_a_board(value.as_bytes());
                if !indices.contains_key(name)
                    && indices.len() < MOST_COLUMNS * (1 + usize::from(has_boards))
                {
                    indices.insert(name.to_owned(), column_names.len());
                    column_names.push(name.as_bytes().to_vec());
                    had_boards.push(false);
                }
                indices.get(name).into_iter().for_each(|&index| had_boards[index] |= has_boards);
            });
            let mut values = Vec::new();
            record.values_by_column(&indices, &mut values);
            values.iter().for_each(|value| table.fields.push(value.as_bytes()));
            table.end_record();
        }
        let side_by_side =
            records.windows(2).any(|pair| count_ends(&bytes[pair[0].start..pair[1].start]) == 0);
        Ok(Sample {
            columns: Columns::of_records(&table.to_vec(), column_names, stated)?,
            had_boards,
            numbering: if side_by_side { Numbering::Records } else { Numbering::Lines },
            record_length: (last.end - first.start) / records.len(),
            records: names.into_iter().map(|(name, depth)| (name.to_owned(), depth)).collect(),
        })
    }
}

/// The elements at the top level, up to the first fault.
fn roots(text: &str) -> (Vec<Element<'_>>, Option<Fault>) {
    let (mut events, mut roots) = (Events::new(text), Vec::new());
    loop {
        let at = events.position();
        let tag = match events.next() {
            Ok(Event::Eof) => return (roots, None),
            Ok(event) => events.opening_tag(&event, at),
            Err(fault) => return (roots, Some(fault)),
        };
        if let Some(tag) = tag {
            let (root, fault) = Element::read(&mut events, tag, 0);
            roots.push(root);
            if fault.is_some() {
                return (roots, fault);
            }
        }
    }
}

/// How the value looks, if it is a board, though perhaps a damaged one or of another size.
pub fn board_in(value: &str) -> Option<Look> {
    Some(look(trim(value.as_bytes()), Spelling::Usual))
        .filter(|look| look.likeness >= Likeness::OtherSize)
}

/// The first board in its attributes or its own text.
fn own_board(element: &Element) -> Option<Look> {
    element
        .attributes
        .iter()
        .map(|(_, value)| value)
        .chain([&element.text])
        .find_map(|value| board_in(value))
}

/// Adds the names of elements with boards that stand more than once in one parent.
fn find_repeated<'a>(parent: &Element<'a>, repeated: &mut HashSet<&'a str>) {
    let mut seen = HashSet::new();
    let again = parent
        .children
        .iter()
        .filter(|child| !seen.insert(child.name) && own_board(child).is_some());
    repeated.extend(again.map(|child| child.name));
    parent.children.iter().for_each(|child| find_repeated(child, repeated));
}

/// An element with a board is a record, unless it is one field of its parent.
fn name_records<'a>(
    element: &Element<'a>,
    depth: usize,
    repeated: &HashSet<&str>,
    names: &mut BTreeMap<&'a str, usize>,
) {
    let holders: Vec<_> =
        element.children.iter().filter_map(|child| Some((child, own_board(child)?))).collect();
    let has_roles =
        holders.iter().any(|(child, _)| names::as_solution(child.name.as_bytes()) > Fit::No);
    let is_a_map = !has_roles && holders.iter().filter(|(_, look)| !look.is_full).count() > 1;
    let has_fields = match &holders[..] {
        [] => false,
        [(only, _)] => depth > 0 && board_in(&only.text).is_some(),
        _ => !is_a_map,
    };
    let has_a_series = holders.iter().any(|(child, _)| repeated.contains(child.name));
    if !has_a_series && (has_fields || own_board(element).is_some()) {
        let least = names.entry(element.name).or_insert(depth);
        *least = depth.min(*least);
    } else {
        element.children.iter().for_each(|child| name_records(child, depth + 1, repeated, names));
    }
}

fn collect<'a>(
    element: &'a Element<'a>,
    depth: usize,
    names: &BTreeMap<&str, usize>,
    records: &mut Vec<&'a Element<'a>>,
) {
    if names.get(element.name).is_some_and(|&least| depth >= least) {
        records.extend(element.is_whole.then_some(element));
    } else {
        element.children.iter().for_each(|child| collect(child, depth + 1, names, records));
    }
}
