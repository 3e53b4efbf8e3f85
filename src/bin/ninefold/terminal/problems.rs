//! The first problems, which a terminal shows in place of the CSV.

use std::fmt::Write;

use ninefold::{Finding, Place, Status};

use super::style::{FAINT, STRONG, counted, of_status, wrapped};

const MOST_SHOWN: usize = 20;
const FEWEST_SHOWN: usize = 4;

struct ProblemRow {
    place: Place,
    status: Status,
    detail: String,
}

/// The first problems of each of the first inputs that have any.
#[derive(Default)]
pub struct FirstProblems {
    inputs: Vec<(String, Vec<ProblemRow>)>,
    count: u64,
}

/// What is printed before and after the summary.
#[derive(Default)]
pub struct Screen {
    pub above: String,
    pub below: String,
}

impl FirstProblems {
    pub fn add(&mut self, finding: &Finding) {
        self.count += 1;
        if self.inputs.last().is_none_or(|(name, _)| name != finding.input()) {
            if self.inputs.len() == MOST_SHOWN {
                return;
            }
            self.inputs.push((finding.input().into(), Vec::new()));
        }
        if let Some((_, rows)) = self.inputs.last_mut().filter(|(_, rows)| rows.len() < MOST_SHOWN)
        {
            rows.push(ProblemRow {
                place: finding.place(),
                status: finding.status(),
                detail: finding.detail(),
            });
        }
    }

    /// The problems of several inputs are cut down to what fits on the screen with the summary. If too few do,
    /// they come after it.
    pub fn beside(&self, summary: &str, with_names: bool, has_several_inputs: bool) -> Screen {
        let height = console::Term::stdout().size_checked().filter(|_| has_several_inputs);
        // The shell's prompt takes a line, and so does the gap.
        let room = height.map_or(usize::MAX, |(rows, _)| usize::from(rows).saturating_sub(2));
        let fitting = |room: usize| {
            let texts = (FEWEST_SHOWN..=MOST_SHOWN)
                .rev()
                .map(|shown| self.render(shown, with_names || has_several_inputs));
            texts.into_iter().find(|text| text.lines().count() <= room)
        };
        match fitting(room.saturating_sub(summary.lines().count())) {
            _ if self.count == 0 => Screen::default(),
            Some(text) => Screen { above: text + "\n", below: String::new() },
            None => {
                let text = fitting(room / 2).unwrap_or_else(|| self.render(FEWEST_SHOWN, true));
                Screen { above: String::new(), below: format!("\n{text}") }
            }
        }
    }

    /// The first rows of each input, `count` in all. The inputs take turns, so that none crowds out the others.
    fn shared_out(&self, count: usize) -> Vec<(&str, &[ProblemRow])> {
        let turns = (0..MOST_SHOWN).flat_map(|round| {
            (0..self.inputs.len()).filter(move |&input| self.inputs[input].1.len() > round)
        });
        let mut shares = vec![0; self.inputs.len()];
        for input in turns.take(count) {
            shares[input] += 1;
        }
        let shown = self.inputs.iter().zip(shares).filter(|(_, share)| *share > 0);
        shown.map(|((name, rows), share)| (name.as_str(), &rows[..share])).collect()
    }

    fn render(&self, count: usize, with_names: bool) -> String {
        let shown = self.shared_out(count);
        let rows = || shown.iter().flat_map(|(_, rows)| *rows);
        let line_width = rows().map(|row| row.place.number().to_string().len()).max().unwrap_or(0);
        let status_width = rows().map(|row| row.status.name().len()).max().unwrap_or(0);
        let mut text = String::new();
        for (name, rows) in &shown {
            if with_names {
                let _ = writeln!(text, "{STRONG}{name}{STRONG:#}");
            }
            for ProblemRow { place, status, detail } in *rows {
                let noun = if matches!(place, Place::Line(_)) { "line" } else { "record" };
                let line = place.number();
                let style = of_status(*status);
                let detail = wrapped(detail, noun.len() + line_width + status_width + 5);
                let _ = writeln!(
                    text,
                    "{FAINT}{noun}{FAINT:#} {line:>line_width$}  {style}{status:status_width$}{style:#}  {detail}"
                );
            }
        }
        if let more @ 1.. = self.count - rows().count() as u64 {
            let more =
                format!("and {}; --rows problems lists them all", counted(more, "more problem"));
            let _ = writeln!(text, "{FAINT}{}{FAINT:#}", wrapped(&more, 0));
        }
        text
    }
}
