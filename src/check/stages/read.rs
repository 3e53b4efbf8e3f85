//! Opens sources, fetches their blocks and parses them.

use std::sync::Arc;

use super::{Flow, Order, Stage};
use crate::check::job::{Job, Opened, Unopened};
use crate::check::queue::Fetch;
use crate::error::ErrorKind;
use crate::read::dump::ReadSettings;
use crate::read::open::{self, Contents};
use crate::read::source::file::Meter;
use crate::read::source::members;
use crate::warning::{Warning, WarningKind};

pub struct Reading {
    pub for_inputs: ReadSettings,
    pub for_against: ReadSettings,
    pub meter: Meter,
}

impl Reading {
    /// Gives the job its block. If the source turns out to be a zip, returns its members.
    pub fn fetch<'a>(&self, fetch: Fetch<'a>, job: &mut Job<'a>) -> Vec<Unopened<'a>> {
        job.error = None;
        job.warnings.clear();
        let (opened, number, members) = match fetch {
            Fetch::Later(opened, number) => (opened, number, Vec::new()),
            Fetch::First(unopened) => {
                let (opened, members) = self.open(unopened, job);
                (Arc::new(opened), 0, members)
            }
        };
        match &opened.dump {
            Some(dump) => dump.fetch(number, &mut job.batch),
            None => job.batch.clear(),
        }
        job.opened = Some(opened);
        members
    }

    fn open<'a>(
        &self,
        Unopened { input, source }: Unopened<'a>,
        job: &mut Job,
    ) -> (Opened<'a>, Vec<Unopened<'a>>) {
        let settings = if input.is_against { &self.for_against } else { &self.for_inputs };
        let is_code_or_media = source.inner_path.as_deref().is_some_and(members::is_code_or_media);
        let mut opened = Opened {
            input,
            name: source.name.clone(),
            is_member: source.inner_path.is_some(),
            is_code_or_media,
            dump: None,
        };
        let mut members = Vec::new();
        let outcome =
            open::open(source, settings, &self.meter, &mut job.batch).and_then(|contents| {
                match contents {
                    Contents::Data(content) => {
                        opened.dump = Some(open::dump(content, settings, &mut job.batch)?)
                    }
                    Contents::Members(sources) => members.extend(
                        sources
                            .into_iter()
                            .map(|source| Unopened { input: opened.input.clone(), source }),
                    ),
                    Contents::LeftOut { has_boards } => {
                        job.warnings.extend(
                            has_boards.then(|| {
                                Warning::new(Some(&opened.name), WarningKind::BoardsLeftOut)
                            }),
                        );
                        return Err(ErrorKind::no_boards().into());
                    }
                }
                Ok(())
            });
        job.error = outcome.err();
        (opened, members)
    }
}

impl Stage for Reading {
    fn order(&self) -> Order {
        Order::Any
    }

    fn run(&self, job: &mut Job) -> Flow {
        if let Some(dump) = job.opened.as_ref().and_then(|opened| opened.dump.as_ref()) {
            dump.reader.parse(&mut job.batch);
        }
        Flow::Continue
    }
}
