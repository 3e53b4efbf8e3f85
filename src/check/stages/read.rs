//! Opens sources, fetches their blocks and parses them.

use std::sync::Arc;

use super::{Flow, Order, Stage};
use crate::check::job::{Job, Opened, Unopened};
use crate::check::queue::Fetch;
use crate::error::ErrorKind;
use crate::format::dump::ReadSettings;
use crate::input::members::Globs;
use crate::input::open::{self, Contents};
use crate::input::suspicion::Suspicion;
use crate::source::file::Meter;

pub struct Reading {
    pub for_inputs: (ReadSettings, Globs),
    pub for_against: (ReadSettings, Globs),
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
        let (settings, globs) = if input.is_against { &self.for_against } else { &self.for_inputs };
        let (name, member) = (source.name.clone(), source.inner_path.clone());
        let mut opened = Opened { input, name, member, suspicion: None, dump: None };
        let mut members = Vec::new();
        let outcome = open::open(source, globs, &self.meter, &mut job.batch).and_then(|contents| {
            match contents {
                Contents::Data(data) => {
                    let block = &mut job.batch.block;
                    let dump = open::dump(data, opened.member.as_deref(), settings, block);
                    if let Some(path) = &opened.member
                        && dump.as_ref().map_or(true, |it| it.description.is_prose())
                    {
                        opened.suspicion =
                            Suspicion::of(path, block.text(), block.is_last, &settings.stated);
                    }
                    opened.dump = Some(dump?);
                }
                Contents::Members(sources) => {
                    members.extend(
                        sources
                            .into_iter()
                            .map(|source| Unopened { input: opened.input.clone(), source }),
                    );
                }
                Contents::LeftOut => return Err(ErrorKind::no_boards().into()),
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
