//! What to check, and what to report.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, ErrorKind};
use crate::report::checked::Selection;
use crate::report::groups::GroupBy;
use crate::report::results::{ResultColumn, ResultTable};
use crate::rule::canonical;
use crate::rule::cell::Unit;
use crate::rule::grid::Grid;
use crate::rule::kernel::Kernel;
use crate::rule::matching::Matching;
use crate::rule::size::Size;
use crate::rule::units::{NamedRule, Rule};
use crate::spelling::alphabet::Alphabet;
use crate::spelling::extract::Extract;
use crate::spelling::map;
use crate::stated::{Column, Delimiter, Format, Regions, SolutionColumn, Stated, can_separate};

const MAX_THREADS: usize = 1024;

/// The settings of a [`Check`](crate::Check). Start from the default, which finds the layout by
/// itself, checks the rule and any solutions, and uses all cores.
///
/// ```
/// let mut options = ninefold::Options::default();
/// options.unique_solution = true;
/// options.column = Some(ninefold::Column::Name("puzzle".into()));
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The column that holds the boards.
    pub column: Option<Column>,
    /// The column that holds their solutions.
    pub solution: SolutionColumn,
    /// What separates the fields.
    pub delimiter: Option<Delimiter>,
    /// The size of the boards and their symbols, for every input. The default is 9x9, with symbols guessed.
    pub alphabet: Alphabet,
    /// The alphabet's size was chosen, so that boards of other sizes may be dropped.
    pub is_size_stated: bool,
    /// The shape of its boxes was chosen, so that it is not doubted.
    pub is_box_stated: bool,
    /// The format of the inputs. It is guessed by default, and always for solutions and `against` dumps.
    pub format: Option<Format>,
    /// Set if `column` and `solution` hold free text, in which their boards are looked for.
    pub extract: Option<Extract>,
    /// Which files of the inputs' folders and zips are read. The last match wins, and `!` in front leaves out.
    pub globs: Vec<String>,
    /// The named rules whose units are added to the rows, columns and boxes.
    pub rules: Vec<NamedRule>,
    /// The regions that take the place of the boxes.
    pub regions: Option<Regions>,
    /// Maps that each add a unit for each of their symbols, except `.`.
    pub extra_regions: Vec<String>,
    /// Also require exactly one solution.
    pub unique_solution: bool,
    /// Also require that no clue can be dropped. This implies `unique_solution`.
    pub minimal: bool,
    /// Also flag a board that repeats an earlier valid one. Memory then grows with the input.
    pub duplicates: bool,
    /// What counts as the same board, for `duplicates` and for `against` dumps.
    /// [`Matching::Solution`] implies `unique_solution`.
    pub matching: Matching,
    /// Which rows are reported.
    pub rows: Selection,
    /// Write blanks as `0`, not `.`, in the results and the exported boards.
    pub zeros: bool,
    /// Add the `file` column to the results. Several inputs, a folder or a zip add it anyway.
    pub with_file: bool,
    /// Add the `board` column to the results.
    pub with_board: bool,
    /// Add the `solution` column: the board's only solution, as found by the solver.
    pub with_solution: bool,
    /// Add the `canonical` column.
    pub with_canonical: bool,
    /// Add the `difficulty` column, and count the grades.
    pub with_difficulty: bool,
    /// Input columns to carry into the results.
    pub with_columns: Vec<Column>,
    /// Also count the rows in [groups](crate::Summary::groups), of which there may be 100,000.
    pub by: Option<GroupBy>,
    /// At most 1024.
    pub threads: Option<NonZeroUsize>,
    /// The default is [`Kernel::best`].
    pub kernel: Option<Kernel>,
    /// Once this is set, from any thread, the work ends soon with [`ErrorKind::Cancelled`].
    pub cancel: Option<Arc<AtomicBool>>,
    /// Lets tests put a block's edge anywhere.
    pub(crate) block_size: Option<usize>,
}

impl Options {
    pub(crate) fn stated(&self) -> Result<Stated, ErrorKind> {
        if matches!(self.delimiter, Some(Delimiter::Byte(byte)) if !can_separate(byte, &self.alphabet))
        {
            return Err(ErrorKind::BadDelimiter);
        }
        let stated = Stated {
            format: self.format,
            alphabet: self.alphabet.clone(),
            extract: self.extract.clone(),
            board: self.column.clone(),
            solution: self.solution.clone(),
            carried: self.with_columns.clone(),
            grouped: match &self.by {
                Some(GroupBy::Column(column)) => Some(column.clone()),
                _ => None,
            },
            delimiter: self.delimiter,
            has_box: self.is_box_stated || self.regions.is_some(),
            doubts_the_rule: self.requires_one_solution()
                && self.rules.is_empty()
                && self.rule_names().is_empty(),
            regions: match &self.regions {
                Some(Regions::Column(column)) => Some(column.clone()),
                _ => None,
            },
            ..Stated::default()
        };
        if stated.extract.is_some() && stated.board.is_none() && stated.solution_column().is_none()
        {
            return Err(ErrorKind::ExtractNeedsColumn);
        }
        Ok(stated)
    }

    /// The rule for every board that has no regions of its own.
    pub(crate) fn rule(&self) -> Result<Rule, ErrorKind> {
        let (size, usual) = (self.alphabet.size(), || Alphabet::usual(self.alphabet.size()));
        let mut rule = Rule::named(size, &self.rules).ok_or(ErrorKind::NoWindows { size })?;
        if let Some(Regions::Map(text)) = &self.regions {
            rule.regions =
                Some(map::regions(text.as_bytes(), &usual()).map_err(ErrorKind::BadRegions)?);
        }
        for text in &self.extra_regions {
            let units = map::extra_regions(text.as_bytes(), &usual())
                .map_err(ErrorKind::BadExtraRegions)?;
            rule.add(Unit::ExtraRegion, units).ok_or(ErrorKind::TooManyRegions)?;
        }
        Ok(rule)
    }

    /// What the rule adds to the classic one or changes in it, in words.
    pub(crate) fn rule_names(&self) -> Vec<&'static str> {
        let named =
            NamedRule::ALL[1..].iter().filter(|it| self.rules.contains(it)).map(|it| it.name());
        let jigsaw = self.regions.is_some().then_some("jigsaw");
        jigsaw
            .into_iter()
            .chain(named)
            .chain((!self.extra_regions.is_empty()).then_some("extra-regions"))
            .collect()
    }

    /// Fails if grades or symmetries are asked for where they have no meaning.
    pub(crate) fn refuse_meaningless(&self, is_classic: bool) -> Result<(), ErrorKind> {
        let size = self.alphabet.size();
        let uses_symmetry = self.with_canonical || self.matching != Matching::Exact;
        for (what, is_wanted, suits_the_size) in [
            ("grades", self.with_difficulty, size == Size::NINE),
            (
                "canonical forms and matches up to symmetry",
                uses_symmetry,
                canonical::exists_at(size),
            ),
        ] {
            if is_wanted && !is_classic {
                return Err(ErrorKind::NotUnderThisRule { what });
            } else if is_wanted && !suits_the_size {
                return Err(ErrorKind::NotAtThisSize { what, size });
            }
        }
        Ok(())
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub(crate) fn requires_one_solution(&self) -> bool {
        self.unique_solution || self.minimal || self.matching == Matching::Solution
    }

    pub(crate) fn blank(&self) -> u8 {
        if self.zeros { b'0' } else { b'.' }
    }

    pub(crate) fn result_table(&self, has_several_inputs: bool) -> ResultTable {
        let own = [
            (ResultColumn::Verdict, true),
            (ResultColumn::File, self.with_file || has_several_inputs),
            (ResultColumn::Board, self.with_board),
            (ResultColumn::Solution, self.with_solution),
            (ResultColumn::Canonical, self.with_canonical),
            (ResultColumn::Difficulty, self.with_difficulty),
        ];
        let own = own.into_iter().filter_map(|(column, is_wanted)| is_wanted.then_some(column));
        let columns = own.chain((0..self.with_columns.len()).map(ResultColumn::Carried)).collect();
        ResultTable { columns, selection: self.rows, blank: self.blank() }
    }

    pub(crate) fn thread_count(&self) -> Result<usize, ErrorKind> {
        match self.threads.map(NonZeroUsize::get) {
            Some(threads @ ..=MAX_THREADS) => Ok(threads),
            Some(threads) => Err(ErrorKind::Threads {
                threads,
                source: std::io::Error::other(format!("the limit is {MAX_THREADS}")),
            }),
            None => Ok(std::thread::available_parallelism().map_or(1, NonZeroUsize::get)),
        }
    }
}

impl Grid {
    /// The same cells under the rule that the options state.
    ///
    /// ```
    /// let mut options = ninefold::Options::default();
    /// options.rules = vec![ninefold::NamedRule::Diagonal];
    /// let board = options.alphabet.parse(&format!("5{}5", ".".repeat(79)))?.under(&options)?;
    /// assert_eq!(board.conflicts()[0].to_string(), "digit 5 repeats in diagonal 1: r1c1 and r9c9");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a map is bad, the rule does not suit the board's size, or the regions are a column.
    pub fn under(&self, options: &Options) -> Result<Grid, Error> {
        let options = Options { alphabet: Alphabet::usual(self.size()), ..options.clone() };
        if let Some(Regions::Column(_)) = options.regions {
            return Err(ErrorKind::NoColumns { contents: "bare boards" }.into());
        }
        Ok(Grid::under_rule(options.rule()?, self.cells()))
    }
}
