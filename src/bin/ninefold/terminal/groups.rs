//! The table that `--by` adds to the summary.

use std::fmt::Write;

use anstyle::Style;
use console::measure_text_width;
use indicatif::HumanCount;
use ninefold::{Column, Difficulty, Group, GroupBy, Status, Summary};

use super::style::{FAINT, GOOD, bar, counted, fitted, of_status, percentage, width, wrapped};

const SHOWN: usize = 30;
const GAP: usize = 2;
/// Values and bars give way to the numbers, but only down to these widths.
const NARROWEST_VALUE: usize = 12;
const NARROWEST_BAR: usize = 4;
const WIDEST_BAR: usize = 20;

/// One column of the table.
struct Series {
    heading: &'static str,
    style: Style,
    /// A count of zero is left empty.
    cells: Vec<String>,
}

impl Series {
    fn of_counts(
        heading: &'static str,
        style: Style,
        groups: &[Group],
        count: impl Fn(&Group) -> u64,
    ) -> Series {
        let cell = |count| if count == 0 { String::new() } else { HumanCount(count).to_string() };
        Series { heading, style, cells: groups.iter().map(count).map(cell).collect() }
    }

    /// With the gap before it.
    fn width(&self) -> usize {
        GAP + self
            .cells
            .iter()
            .map(|cell| measure_text_width(cell))
            .fold(self.heading.len(), usize::max)
    }
}

/// A line for each of the first values. Columns that do not fit go on in another table below.
pub fn render(summary: &Summary, by: &GroupBy, has_grades: bool) -> String {
    let (groups, rest) = summary.groups().split_at(summary.groups().len().min(SHOWN));
    let Some(most) = groups.iter().map(Group::boards).max() else { return String::new() };
    let heading = match by {
        GroupBy::File => "file".into(),
        GroupBy::Column(column @ Column::Name(_)) => {
            column.to_string().trim_matches('\'').to_owned()
        }
        GroupBy::Column(number) => format!("column {number}"),
        _ => "clues".into(),
    };
    let values: Vec<&str> =
        groups.iter().map(|it| if it.value().is_empty() { "(none)" } else { it.value() }).collect();
    let widest_value = values
        .iter()
        .map(|value| measure_text_width(value))
        .fold(measure_text_width(&heading), usize::max);

    let (mut text, line_width) = (String::new(), width());
    let least_used = widest_value.min(NARROWEST_VALUE);
    let series = series_of(summary, groups, has_grades);
    let mut remaining = &series[..];
    let mut has_bars = true;
    while !remaining.is_empty() {
        let mut used = least_used + if has_bars { GAP + NARROWEST_BAR } else { 0 };
        let fitting = remaining.iter().scan(used, |used, series| {
            *used += series.width();
            (*used <= line_width).then_some(())
        });
        let (now, later) = remaining.split_at(fitting.count().max(1));
        used += now.iter().map(Series::width).sum::<usize>();
        let spare = line_width.saturating_sub(used);
        let value_width = widest_value.min(least_used + spare);
        let mut columns: Vec<&Series> = now.iter().collect();
        let bars;
        if std::mem::take(&mut has_bars) {
            let bar_width = WIDEST_BAR.min(NARROWEST_BAR + spare - (value_width - least_used));
            let cell = |group: &Group| {
                fitted(&bar(group.boards() as f64 / most as f64, bar_width), bar_width)
            };
            bars = Series { heading: "", style: FAINT, cells: groups.iter().map(cell).collect() };
            columns.insert(1, &bars);
        }
        text += &table(&heading, &values, value_width, &columns);
        remaining = later;
    }
    if !rest.is_empty() {
        let values = counted(rest.len() as u64, "more value");
        let boards = counted(rest.iter().map(Group::boards).sum(), "board");
        let _ = writeln!(
            text,
            "{FAINT}{}{FAINT:#}",
            wrapped(&format!("and {values} with {boards}; --stats lists them all"), 0)
        );
    }
    text
}

fn series_of(summary: &Summary, groups: &[Group], has_grades: bool) -> Vec<Series> {
    let shares = groups.iter().map(|group| percentage(group.count(Status::Valid), group.boards()));
    let mut series = vec![
        Series::of_counts("boards", Style::new(), groups, Group::boards),
        Series { heading: "valid", style: GOOD, cells: shares.collect() },
    ];
    for &status in Status::ALL.iter().filter(|&&it| it != Status::Valid && summary.count(it) > 0) {
        series.push(Series::of_counts(status.name(), of_status(status), groups, |it| {
            it.count(status)
        }));
    }
    for &grade in Difficulty::ALL.iter().filter(|_| has_grades) {
        series.push(Series::of_counts(grade.name(), Style::new(), groups, |it| it.graded(grade)));
    }
    series
}

fn table(heading: &str, values: &[&str], value_width: usize, columns: &[&Series]) -> String {
    let mut text = format!("\n{FAINT}{}", fitted(heading, value_width));
    for series in columns {
        let _ = write!(text, "{:>1$}", series.heading, series.width());
    }
    let _ = writeln!(text, "{FAINT:#}");
    for (row, value) in values.iter().enumerate() {
        text += &fitted(value, value_width);
        let used = columns
            .iter()
            .rposition(|series| !series.cells[row].is_empty())
            .map_or(0, |last| last + 1);
        for series in &columns[..used] {
            let style = series.style;
            let _ = write!(text, "{style}{:>1$}{style:#}", series.cells[row], series.width());
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
