//! Bulk-checks Sudoku puzzle dumps. A board is *valid* when no digit repeats in a row, a column or a
//! box; it need not be full or solvable.
//!
//! | to | use |
//! |---|---|
//! | parse a board, and ask for its validity, conflicts or solutions | [`Board`] |
//! | ask for its canonical form, grade or unneeded clues | [`Board`] |
//! | do that at another [`Size`], or with other symbols | [`Alphabet`] and [`Grid`] |
//! | do it for a slice of boards on one thread | [`Kernel`] |
//! | validate or score arrays and texts in memory, on all cores | [`Boards`] |
//! | check files, streams and boards in memory, as the `ninefold` command does | [`Check`] |
//!
//! ```
//! let board: ninefold::Board =
//!     "12..3....4..5......91.....35...6...4...8.3..57...2...6......2.....419..8....8..79".parse()?;
//! assert!(!board.is_valid());
//! assert_eq!(board.conflicts()[0].to_string(), "digit 1 repeats in box 1: r1c1 and r3c3");
//! # Ok::<(), ninefold::ParseError>(())
//! ```
//!
//! The library prints nothing and never exits. The default `cli` feature only builds the command, so
//! depend on the crate with `default-features = false`, and add the `parquet` feature to read that.
//!
//! The Parquet decoder can panic on a corrupt file. That becomes an [`Error`], but the program's panic hook
//! still sees it.

#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod check;
mod error;
mod escape;
#[cfg(any(test, feature = "bench-stages"))]
#[doc(hidden)]
pub mod internals;
mod notation;
mod place;
mod read;
mod report;
mod rule;
mod stated;
mod sync;
#[cfg(test)]
mod testing;
mod warning;

pub use check::builder::Check;
pub use check::options::Options;
pub use check::score::Scores;
pub use check::sinks::Progress;
pub use error::{Error, ErrorKind};
pub use notation::alphabet::{Alphabet, AlphabetError};
pub use notation::parse_error::ParseError;
pub use place::Place;
pub use read::memory::Boards;
pub use read::source::input::Input;
pub use report::columns::Results;
pub use report::finding::Finding;
pub use report::groups::{Group, GroupBy};
pub use report::input_summary::InputSummary;
pub use report::summary::{Incomplete, Summary};
pub use rule::board::Board;
pub use rule::cell::{Cell, Unit};
pub use rule::conflict::Conflict;
pub use rule::difficulty::Difficulty;
pub use rule::grid::Grid;
pub use rule::kernel::Kernel;
pub use rule::matching::Matching;
pub use rule::reason::Reason;
pub use rule::size::Size;
pub use rule::sized_solver::Undecided;
pub use rule::solver::Solutions;
pub use rule::status::Status;
pub use stated::{Column, Delimiter, Extract, Format, Role, SolutionColumn};
pub use warning::{Warning, WarningKind};
