//! What a sample of JSON shows: its records, their columns, and how they are laid out.

use std::collections::HashMap;

use super::outline::{JsonError, Node, NodeKind, Text, board_field_of, skip_space};
use super::schema::{Path, RecordForm, Schema};
use super::{Framing, find_records};
use crate::error::ErrorKind;
use crate::notation::alphabet::Alphabet;
use crate::notation::parse;
use crate::read::batch::fields::Records;
use crate::read::layout::evidence::Tallies;
use crate::read::layout::{Columns, alphabets};
use crate::read::text::lines::{count_ends, lines};
use crate::stated::Stated;

/// Beyond this many columns, only keys with boards get one. Some files use ids as keys.
const MOST_COLUMNS: usize = 1280;

pub struct JsonSample<'a> {
    bytes: &'a [u8],
    /// In order. Each is a board, or an object or tuple that holds one.
    records: Vec<Node>,
    top_level_values: usize,
    form: RecordForm,
    pub error: Option<JsonError>,
}

impl<'a> JsonSample<'a> {
    pub fn of(text: Text<'a>, framing: Framing) -> JsonSample<'a> {
        let Text { bytes, is_last: is_whole, .. } = text;
        let (mut values, mut error) = (Vec::new(), None);
        let mut read_values = |text: Text, mut at: usize| {
            while skip_space(text.bytes, at) < text.bytes.len() {
                let (node, error) = text.outline(at, 0);
                at = node.end;
                values.push(node);
                if error.is_some() {
                    return error;
                }
            }
            None
        };
        if framing == Framing::Lines {
            for line in lines(bytes) {
                read_values(
                    Text { bytes: &bytes[..line.content_end], ..text },
                    line.content_end - line.content.len(),
                );
            }
        } else {
            error =
                read_values(text, 0).filter(|error| is_whole || !matches!(error, JsonError::Cut));
        }
        let top_level_values = values.len();
        let (records, form) =
            find_records::find(text, &values, top_level_values > 1 || framing == Framing::Lines);
        JsonSample { bytes, records, top_level_values, form, error }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn is_sequence(&self) -> bool {
        self.top_level_values > 1
    }

    pub fn has_records_side_by_side(&self) -> bool {
        self.records
            .windows(2)
            .any(|pair| count_ends(&self.bytes[pair[0].start..pair[1].start]) == 0)
    }

    pub fn record_length(&self) -> usize {
        (self.end_of_a_record() - self.records[0].start) / self.records.len().min(16) + 1
    }

    /// Where one of the first records ends.
    pub fn end_of_a_record(&self) -> usize {
        self.records[self.records.len().min(16) - 1].end
    }

    /// The commonest bytes around the end of a record, and how many of them come before it. They are
    /// the record's closing marks and what follows it up to the next one's first key or cell.
    pub fn border(&self) -> Option<(Vec<u8>, usize)> {
        let is_content = |byte: &&u8| byte.is_ascii_alphanumeric() || b".-_".contains(byte);
        alphabets::commonest(self.records.windows(2).take(64).map(|pair| {
            let (before, after) =
                self.bytes[pair[0].start..pair[1].end].split_at(pair[0].end - pair[0].start);
            let closing =
                before.iter().rev().take_while(|byte| b"]} \t\r\n".contains(byte)).count().max(1);
            let mut opening = after.iter().take_while(|byte| !is_content(byte)).count();
            if pair[1].kind == NodeKind::Object && pair[0].end + opening > pair[1].start {
                opening += after[opening..].iter().take_while(is_content).count();
            }
            ([&before[before.len() - closing..], &after[..opening]].concat(), closing)
        }))
    }

    /// The alphabet of records that are nothing but boards, and their cells.
    pub fn bare_boards(&self, stated: &Stated) -> (Alphabet, Vec<Vec<u8>>) {
        let mut table = Records::default();
        for board in self.records.iter().filter(|record| record.is_board()) {
            table.fields.push(&board_field_of(&self.bytes[board.start..board.end]));
            table.end_record();
        }
        let records = table.to_vec();
        let alphabet =
            alphabets::of_records(&records, &Tallies::of(&records, &stated.alphabet), stated);
        let boards = records
            .iter()
            .filter_map(|record| parse::field(record.field(0), &alphabet).ok())
            .collect();
        (alphabet, boards)
    }

    /// The keys and columns of the records, unless most are bare boards.
    pub fn schema(&self, stated: &Stated) -> Result<Option<Schema>, ErrorKind> {
        let objects: Vec<&Node> = self.records.iter().filter(|record| !record.is_board()).collect();
        if objects.len() * 2 < self.records.len() {
            return Ok(None);
        }
        let (mut paths, mut indices) = (Vec::new(), HashMap::new());
        let mut table = Records::default();
        for object in objects {
            let mut fields: Vec<&[u8]> = Vec::new();
            for_each_leaf(object, self.form, &mut Vec::new(), 0, &mut |path, outer, leaf| {
                if !indices.contains_key(path)
                    && paths.len() < MOST_COLUMNS * (1 + usize::from(leaf.has_boards()))
                {
                    indices.insert(path.clone(), paths.len());
                    paths.push((path.clone(), outer));
                }
                if let Some(&index) = indices.get(path) {
                    fields.resize(fields.len().max(index + 1), b"");
                    fields[index] = &self.bytes[leaf.start..leaf.end];
                }
            });
            for value in fields {
                table.fields.push(&board_field_of(value));
            }
            table.end_record();
        }
        let named = paths.iter().filter(|_| self.form != RecordForm::Tuples);
        let names = named.map(|(path, _)| path.join(&b'.')).collect();
        Ok(Some(Schema::new(
            Columns::of_records(&table.to_vec(), names, stated)?,
            &paths,
            self.form,
        )))
    }
}

/// Visits the values that are reached through objects alone or, in deep records, also through lists of
/// one item. `outer` is how many keys of the path lead to the last such list.
fn for_each_leaf<'a>(
    object: &'a Node,
    form: RecordForm,
    path: &mut Path,
    outer: usize,
    visit: &mut impl FnMut(&Path, usize, &'a Node),
) {
    for member in &object.children {
        path.push(member.key.clone());
        let item = member.unwrapped();
        if member.kind == NodeKind::Object {
            for_each_leaf(member, form, path, outer, visit)
        } else if form == RecordForm::DeepObjects
            && item.kind == NodeKind::Object
            && item.has_boards()
        {
            for_each_leaf(item, form, path, path.len(), visit)
        } else {
            visit(path, outer, member)
        }
        path.pop();
    }
}
