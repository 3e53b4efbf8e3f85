//! Finds out from a sample of XML which elements are records, and what their columns are.

use std::collections::{BTreeMap, HashSet};

use foldhash::HashMap;
use quick_xml::events::Event;

use super::element::Element;
use super::events::{Events, XmlError, as_utf8};
use crate::error::{Error, ErrorKind};
use crate::notation::alphabet::Alphabet;
use crate::notation::finder::has_a_board;
use crate::place::{Numbering, Place};
use crate::read::batch::fields::{Records, trim};
use crate::read::layout::Columns;
use crate::read::layout::likeness::{Likeness, Look, look};
use crate::read::layout::names::{self, Fit};
use crate::read::text::lines::count_ends;
use crate::stated::Stated;

/// Beyond this many columns, only fields with boards get one.
const MOST_COLUMNS: usize = 512;

pub struct XmlSample {
    /// The names of the elements that are records, each with the least depth at which it is one.
    pub records: Vec<(String, usize)>,
    pub columns: Columns,

    pub numbering: Numbering,
    pub record_length: usize,
}

impl XmlSample {
    pub fn of(bytes: &[u8], is_whole: bool, stated: &Stated) -> Result<XmlSample, Error> {
        let text = as_utf8(bytes);
        let (roots, error) = roots(&text, &stated.alphabet);
        let (mut repeated, mut names, mut records) = (HashSet::new(), BTreeMap::new(), Vec::new());
        for root in &roots {
            find_repeated(root, stated, &mut repeated);
        }
        for root in &roots {
            name_records(root, 0, stated, &repeated, &mut names);
        }
        for root in &roots {
            collect(root, 0, &names, &mut records);
        }
        let (Some(first), Some(last)) = (records.first(), records.last()) else {
            // A web page is broken XML too, but a folder may have one.
            let is_error = |error: &XmlError| {
                matches!(error, XmlError::At(ErrorKind::TooDeep, _))
                    || has_a_board(bytes, &stated.alphabet)
            };
            let error = error
                .filter(|error| (is_whole || !matches!(error, XmlError::Cut)) && is_error(error));
            let located = error
                .map(|error| error.kind_and_offset(bytes))
                .map(|(kind, at)| kind.at(Place::Line(u64::from(count_ends(&bytes[..at])) + 1)));
            return Err(located.unwrap_or_else(|| ErrorKind::no_boards_in_sample(is_whole).into()));
        };

        let mut indices = HashMap::default();
        let mut column_names = Vec::new();

        let mut table = Records::default();
        for record in &records {
            record.for_each_field(&mut |name, value| {
                if !indices.contains_key(name)
                    && (indices.len() < MOST_COLUMNS
                        || (indices.len() < 2 * MOST_COLUMNS
                            && has_a_board(value.as_bytes(), &stated.alphabet)))
                {
                    indices.insert(name.to_owned(), column_names.len());
                    column_names.push(name.as_bytes().to_vec());
                }
            });
            let mut values = Vec::new();
            record.values_by_column(&indices, &mut values);
            for value in &values {
                table.fields.push(value.as_bytes());
            }
            table.end_record();
        }
        let side_by_side =
            records.windows(2).any(|pair| count_ends(&bytes[pair[0].start..pair[1].start]) == 0);
        Ok(XmlSample {
            columns: Columns::of_records(&table.to_vec(), column_names, stated)?,

            numbering: if side_by_side { Numbering::Records } else { Numbering::Lines },
            record_length: (last.end - first.start) / records.len(),
            records: names.into_iter().map(|(name, depth)| (name.to_owned(), depth)).collect(),
        })
    }
}

/// The elements at the top level, up to the first error.
fn roots<'a>(text: &'a str, alphabet: &'a Alphabet) -> (Vec<Element<'a>>, Option<XmlError>) {
    let (mut events, mut roots) = (Events::new(text, 0, alphabet), Vec::new());
    loop {
        let at = events.position();
        let tag = match events.next() {
            Ok(Event::Eof) => return (roots, None),
            Ok(event) => events.opening_tag(&event, at),
            Err(error) => return (roots, Some(error)),
        };
        if let Some(tag) = tag {
            let (root, error) = Element::read(&mut events, tag, 0);
            roots.push(root);
            if error.is_some() {
                return (roots, error);
            }
        }
    }
}

/// How the value looks, if it is a board, though perhaps a damaged one or of another size.
pub fn board_in(name: &str, value: &str, stated: &Stated) -> Option<Look> {
    if !value.is_empty() && stated.has_boards_in_text(name.as_bytes()) {
        return Some(Look { likeness: Likeness::Exact, is_full: false });
    }
    Some(look(trim(value.as_bytes()), &stated.alphabet))
        .filter(|look| look.likeness >= Likeness::OtherSize)
}

/// The first board in its attributes or its own text.
fn own_board(element: &Element, stated: &Stated) -> Option<Look> {
    let mut values = element
        .attributes
        .iter()
        .map(|(name, value)| (*name, value))
        .chain([(element.name, &element.text)]);
    values.find_map(|(name, value)| board_in(name, value, stated))
}

/// How many elements in it have a board of their own, itself included.
fn count_holders(element: &Element, stated: &Stated) -> usize {
    let below: usize = element.children.iter().map(|child| count_holders(child, stated)).sum();
    below + usize::from(own_board(element, stated).is_some())
}

/// Adds the names of elements with boards that stand more than once in one parent.
fn find_repeated<'a>(parent: &Element<'a>, stated: &Stated, repeated: &mut HashSet<&'a str>) {
    let mut seen = HashSet::new();
    for child in &parent.children {
        if !seen.insert(child.name) && own_board(child, stated).is_some() {
            repeated.insert(child.name);
        }
        find_repeated(child, stated, repeated);
    }
}

/// An element with a board is a record, unless it is one field of its parent. So are elements of one name
/// that each hold one board, however deep it lies.
fn name_records<'a>(
    element: &Element<'a>,
    depth: usize,
    stated: &Stated,
    repeated: &HashSet<&str>,
    names: &mut BTreeMap<&'a str, usize>,
) {
    let holders: Vec<_> = element
        .children
        .iter()
        .filter_map(|child| Some((child, own_board(child, stated)?)))
        .collect();
    let has_roles =
        holders.iter().any(|(child, _)| names::as_solution(child.name.as_bytes()) > Fit::No);
    let is_a_map = !has_roles && holders.iter().filter(|(_, look)| !look.is_full).count() > 1;
    let has_fields = match &holders[..] {
        [] => false,
        [(only, _)] => depth > 0 && board_in(only.name, &only.text, stated).is_some(),
        _ => !is_a_map,
    };
    let has_a_series = holders.iter().any(|(child, _)| repeated.contains(child.name));
    let mut found = Vec::new();
    if !has_a_series && (has_fields || own_board(element, stated).is_some()) {
        found.push((element.name, depth));
    } else {
        let mut counts_by_name = BTreeMap::<_, Vec<usize>>::new();
        for child in &element.children {
            counts_by_name.entry(child.name).or_default().push(count_holders(child, stated));
        }
        counts_by_name.retain(|_, counts| counts.len() > 1 && counts.iter().max() == Some(&1));
        found.extend(counts_by_name.keys().map(|&name| (name, depth + 1)));
        for child in
            element.children.iter().filter(|child| !counts_by_name.contains_key(child.name))
        {
            name_records(child, depth + 1, stated, repeated, names);
        }
    }
    for (name, depth) in found {
        let least = names.entry(name).or_insert(depth);
        *least = depth.min(*least);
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
        for child in &element.children {
            collect(child, depth + 1, names, records);
        }
    }
}
