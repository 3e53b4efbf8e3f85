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
//! The library prints nothing and never exits. The default `cli` feature builds the command, so depend on
//! the crate with `default-features = false`. That gives single boards. Add the `readers` feature for [`Boards`]
//! and [`Check`], or `parquet` to read Parquet and Arrow too.
//!
//! The Parquet decoder can panic on a corrupt file. That becomes an [`Error`], but the program's panic hook
//! still sees it.

#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]
#![cfg_attr(
    not(feature = "readers"),
    allow(dead_code, unused_imports, reason = "only the readers need some of it")
)]

#[cfg(feature = "readers")]
mod escape;
mod lines;
mod rule;
mod spelling;
#[cfg(test)]
mod testing;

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
pub use rule::units::NamedRule;
pub use spelling::alphabet::{Alphabet, AlphabetError};
pub use spelling::extract::Extract;
pub use spelling::parse_error::ParseError;

#[cfg(feature = "readers")]
mod advice;
#[cfg(feature = "readers")]
mod allocation;
#[cfg(feature = "readers")]
mod batch;
#[cfg(feature = "readers")]
mod check;
#[cfg(feature = "readers")]
mod detect;
#[cfg(feature = "readers")]
mod doubt;
#[cfg(feature = "readers")]
mod error;
#[cfg(feature = "readers")]
mod format;
#[cfg(feature = "readers")]
mod input;
#[cfg(any(test, feature = "bench-stages"))]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "readers")]
mod limits;
#[cfg(feature = "readers")]
mod place;
#[cfg(feature = "readers")]
mod report;
#[cfg(feature = "readers")]
mod source;
#[cfg(feature = "readers")]
mod stated;
#[cfg(feature = "readers")]
mod sync;
#[cfg(feature = "readers")]
mod warning;

#[cfg(feature = "parquet")]
pub use format::arrow::memory::ArrowColumn;
#[cfg(feature = "readers")]
pub use {
    advice::Spelling,
    check::builder::Check,
    check::options::Options,
    check::score::Scores,
    check::sinks::Progress,
    doubt::Doubt,
    error::{Error, ErrorKind},
    format::memory::Boards,
    input::Input,
    place::Place,
    report::checked::Selection,
    report::columns::Results,
    report::finding::Finding,
    report::groups::{Group, GroupBy},
    report::input_summary::InputSummary,
    report::summary::{Incomplete, Summary},
    stated::{Column, Delimiter, Format, Regions, Role, SolutionColumn},
    warning::{Warning, WarningKind},
};
