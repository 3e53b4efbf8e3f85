//! The first problems, which a terminal shows in place of the CSV.

use std::fmt::Write;

use ninefold::{Finding, Place, Status};

use super::style::{FAINT, STRONG, counted, of_status, wrapped};

const SHOWN: usize = 20;

struct Problem {
    input: String,
    place: Place,
    status: Status,
    detail: String,
}

#[derive(Default)]
pub struct FirstProblems {
    shown: Vec<Problem>,
    more: u64,
}

impl FirstProblems {
    pub fn add(&mut self, finding: &Finding) {
        if self.shown.len() == SHOWN {
            return self.more += 1;
        }
        let input = finding.input().into();
        let place = finding.place();
        let status = finding.status();
        let detail = finding.detail();
        self.shown.push(Problem { input, place, status, detail });
    }

    pub fn render(&self, with_inputs: bool) -> String {
        let line_width = self
            .shown
            .iter()
            .map(|problem| problem.place.number().to_string().len())
            .max()
            .unwrap_or(0);
        let status_width =
            self.shown.iter().map(|problem| problem.status.name().len()).max().unwrap_or(0);
        let mut text = String::new();
        for problems in self.shown.chunk_by(|a, b| a.input == b.input) {
            if with_inputs {
                let _ = writeln!(text, "{STRONG}{}{STRONG:#}", problems[0].input);
            }
            for Problem { place, status, detail, .. } in problems {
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
        if self.more > 0 {
            let more = counted(self.more, "more problem");
            let _ = writeln!(text, "{FAINT}and {more}; --rows problems lists them all{FAINT:#}");
        }
        if !text.is_empty() {
            text.push('\n');
        }
        text
    }
}
