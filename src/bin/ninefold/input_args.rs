//! The flags with which users say what their data is.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ninefold::{
    Alphabet, AlphabetError, Column, Delimiter, Extract, Format, NamedRule, Options, Regions, Size,
    SolutionColumn,
};

use crate::exit::CommandError;

#[derive(Args, Clone)]
#[command(next_help_heading = "Input (found by itself unless given)")]
pub struct InputArgs {
    /// table, grids, json, jsonl, xml, parquet, arrow or npy; or prose, for boards in any text
    #[arg(long, value_name = "NAME", hide_possible_values = true, value_parser = one_of(Format::ALL, Format::name))]
    pub format: Option<Format>,
    #[command(flatten)]
    pub data: DataArgs,
}

// These are all but `--format`, which `bench` also has for its report.
#[derive(Args, Clone)]
#[command(next_help_heading = "Input (found by itself unless given)")]
pub struct DataArgs {
    /// The column with the boards; N counts from 1
    #[arg(long, value_name = "NAME|N", value_parser = column)]
    column: Option<Column>,
    /// The column with solutions or predictions
    #[arg(long, value_name = "NAME|N|none", value_parser = solution)]
    solution: Option<SolutionColumn>,
    /// Those columns are free text: take its last board, a solution from inside <TAG>
    #[arg(long, value_name = "TAG", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = extract)]
    extract: Option<Extract>,
    /// What separates the fields
    #[arg(long, value_name = "CHAR|tab|space", value_parser = delimiter)]
    delimiter: Option<Delimiter>,
    /// In folders and zips, read only these files; !GLOB leaves files out (repeatable)
    #[arg(short, long, value_name = "GLOB")]
    glob: Vec<String>,
    /// The symbols for the digits, in order, such as 0-8, 2-10 or A-I
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    digits: Option<String>,
    /// A mark for a blank, such as x or -1 (repeatable)
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    blank: Vec<String>,
    /// The side of the boards, from 4 to 25; never guessed [default: 9]
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<Size>,
    /// The rows and columns of a box, such as 3x2 [default: the squarest]
    #[arg(long = "box", value_name = "RxC", value_parser = box_shape)]
    box_shape: Option<Size>,
    /// classic, diagonal, windoku or disjoint; never guessed (repeatable)
    #[arg(long, value_name = "NAME", hide_possible_values = true, value_parser = one_of(NamedRule::ALL, NamedRule::name))]
    rule: Vec<NamedRule>,
    /// Jigsaw: one map of regions for all boards, or the column with each one's
    #[arg(long, value_name = "MAP|NAME|N", value_parser = regions)]
    regions: Option<Regions>,
    /// No digit repeats among the cells with one symbol of MAP, other than . (repeatable)
    #[arg(long, value_name = "MAP")]
    extra_regions: Vec<String>,
}

impl InputArgs {
    pub fn into_options(self) -> Result<Options, CommandError> {
        self.data.into_options(self.format)
    }
}

impl DataArgs {
    pub fn into_options(self, format: Option<Format>) -> Result<Options, CommandError> {
        let mut options = Options::default();
        options.alphabet = self.alphabet()?;
        options.is_size_stated = self.size.or(self.box_shape).is_some();
        options.is_box_stated = self.box_shape.is_some();
        options.column = self.column;
        options.solution = self.solution.unwrap_or_default();
        options.delimiter = self.delimiter;
        options.globs = self.glob;
        options.extract = self.extract;
        options.format = format;
        (options.rules, options.regions) = (self.rule, self.regions);
        options.extra_regions = self.extra_regions;
        Ok(options)
    }

    fn alphabet(&self) -> Result<Alphabet, CommandError> {
        let size = self.box_shape.or(self.size).unwrap_or_default();
        if let Some(stated) = self.size.filter(|stated| stated.side() != size.side()) {
            return Err(format!("--box makes a {size} board, but --size says {stated}").into());
        }
        if self.digits.is_none() && self.blank.is_empty() {
            return Ok(Alphabet::usual(size));
        }
        Alphabet::stated(size, self.digits.as_deref(), &self.blank).map_err(|error| {
            let flags = if matches!(error, AlphabetError::DigitCount { .. }) {
                "--digits and --size"
            } else {
                "--digits and --blank"
            };
            format!("{error}; check {flags}").into()
        })
    }
}

/// Parses the name of one of these values.
pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named = move |name: String| {
        *all.iter().find(|&&it| name_of(it) == name).expect("clap has checked the name")
    };
    PossibleValuesParser::new(all.iter().map(|&it| name_of(it))).map(named)
}

fn regions(text: &str) -> Result<Regions, &'static str> {
    match Regions::map_or_name(text) {
        Regions::Column(_) => column(text).map(Regions::Column),
        map => Ok(map),
    }
}

fn sides(text: &str) -> Option<(usize, usize)> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Some((rows.parse().ok()?, columns.parse().ok()?))
}

fn size(text: &str) -> Result<Size, &'static str> {
    let side = sides(text).filter(|(rows, columns)| rows == columns);
    side.and_then(|(side, _)| Size::new(side))
        .ok_or("give a side from 4 to 25 that is no prime, such as 16")
}

fn box_shape(text: &str) -> Result<Size, &'static str> {
    let shape = sides(text).filter(|_| text.parse::<usize>().is_err());
    shape
        .and_then(|(rows, columns)| Size::with_box(rows, columns))
        .ok_or("give rows and columns, such as 2x3: both at least 2, and at most 25 cells")
}

pub fn column(text: &str) -> Result<Column, &'static str> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().map(Column::Number).map_err(|_| "give a name, or a number from 1")
    } else {
        Ok(Column::Name(text.into()))
    }
}

fn solution(text: &str) -> Result<SolutionColumn, &'static str> {
    if text.eq_ignore_ascii_case("none") {
        Ok(SolutionColumn::None)
    } else {
        column(text).map(SolutionColumn::At)
    }
}

/// Takes a tag with or without its brackets. Any other pattern would match no reply, and so score them all as missing.
fn extract(text: &str) -> Result<Extract, &'static str> {
    match text.trim_matches(['<', '>', '/', ' ']) {
        "" => Ok(Extract::LastBoard),
        tag if tag.contains(['<', '>']) => Err("give only the tag's name, such as answer"),
        tag => Ok(Extract::InTag(tag.into())),
    }
}

fn delimiter(text: &str) -> Result<Delimiter, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(Delimiter::Byte(b'\t')),
        b"space" | b" " => Ok(Delimiter::Spaces),
        &[byte] => Ok(Delimiter::Byte(byte)),
        _ => Err("give one ASCII character, or `tab`, or `space`"),
    }
}
