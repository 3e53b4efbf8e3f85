//! Opens sources, fetches their blocks and parses them.

use std::sync::Arc;

use super::{Flow, Order, Stage};
use crate::check::job::{Job, Opened, Unopened};
use crate::check::queue::Fetch;
use crate::read::dump::ReadSettings;
use crate::read::open::{Found, open};
use crate::read::source::file::Meter;

pub struct Reading {
    pub for_inputs: ReadSettings,
    pub for_against: ReadSettings,
    pub meter: Meter,
}

impl Reading {
    /// Gives the job its block. If the source turns out to be a zip, returns its members.
    pub fn fetch<'a>(&self, fetch: Fetch<'a>, job: &mut Job<'a>) -> Vec<Unopened<'a>> {
        job.trouble = None;
        let (opened, number, members) = match fetch {
            Fetch::Later(opened, number) => (opened, number, Vec::new()),
            Fetch::First(unopened) => {
                let (opened, members) = self.open(unopened, job);
                (Arc::new(opened), 0, members)
            }
        };
        match &opened.dump {
            Some(dump) => dump.reader.fetch(number, &mut job.batch),
            None => job.batch.clear(),
        }
        job.opened = Some(opened);
        members
    }

    fn open<'a>(
        &self,
        Unopened { group, source }: Unopened<'a>,
        job: &mut Job,
    ) -> (Opened<'a>, Vec<Unopened<'a>>) {
        let settings = if group.is_against { &self.for_against } else { &self.for_inputs };
        let mut opened =
            Opened { group, name: source.name.clone(), is_member: source.is_member, dump: None };
        let mut members = Vec::new();
        match open(source, settings, &self.meter, &mut job.batch) {
            Ok(Found::Dump(dump)) => opened.dump = Some(*dump),
            Ok(Found::Members(sources)) => members.extend(
                sources.into_iter().map(|source| Unopened { group: opened.group.clone(), source }),
            ),
            Err(error) => job.trouble = Some(error),
        }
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
