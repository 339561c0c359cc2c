//! What a subject's trace is held against. It is read or made anew each time, and never kept whole.

use std::collections::BTreeSet;

use m2parity_engine::{Mistakes, RecordType};

use super::compare::Comparison;
use crate::Result;
use crate::format::manifest::Coverage;
use crate::format::trace::{Line, Ticks, Trace};
use crate::subject::Job;
use crate::suite::Golden;

pub enum Expected {
    Golden(Golden),
    /// Our engine's trace, with these mistakes.
    Engine(Mistakes),
}

impl Expected {
    pub fn read<T>(&self, job: Job, read: impl FnOnce(&mut dyn Ticks) -> Result<T>) -> Result<T> {
        match self {
            Self::Golden(golden) => golden.trace.read(read),
            Self::Engine(mistakes) => read(&mut job.on_engine(*mistakes)),
        }
    }

    /// All that its source reported, where that was not everything.
    pub fn only(&self) -> Option<&Coverage> {
        match self {
            Self::Golden(golden) => golden.only.as_ref(),
            Self::Engine(_) => None,
        }
    }

    /// A trace with one of each sort of record that it has, which is what decides how much of it
    /// a partial port can be judged on.
    pub fn samples(&self, job: Job, comparison: &Comparison) -> Result<Trace> {
        let take_samples = |ticks: &mut dyn Ticks| {
            let (mut samples, mut sorts) = (Trace::default(), BTreeSet::new());
            while let Some(tick) = ticks.next_tick()? {
                let lines = tick.records.iter();
                let new = lines.filter(|line| sorts.insert(sort_of(line, comparison)));
                samples.records.extend(new.cloned());
            }
            Ok(samples)
        };
        match self {
            Self::Golden(golden) => golden.trace.read_records(take_samples),
            Self::Engine(_) => self.read(job, take_samples),
        }
    }

    /// Nothing if it is too large to keep.
    pub fn keep(&self, job: Job) -> Result<Option<Trace>> {
        self.read(job, |ticks| Trace::collect_if_small(ticks))
    }
}

/// Its type, and where they matter, its keys and what it is `on`.
fn sort_of(line: &Line, comparison: &Comparison) -> impl Ord + use<> {
    let mut omitted = comparison.omitted.iter();
    if line.kind != Some(RecordType::Impact) && omitted.all(|(kind, _)| line.kind != Some(*kind)) {
        return (line.kind, Vec::<String>::new(), None);
    }
    let fields = line.fields();
    let on = fields.get("on").map(ToString::to_string);
    (
        line.kind,
        fields.into_iter().map(|(key, _)| key).collect(),
        on,
    )
}

/// Whether these mistakes make any difference to the engine's trace.
pub fn is_changed_by(job: Job, mistakes: Mistakes) -> Result<bool> {
    let (mut right, mut wrong) = (job.on_engine(Mistakes::NONE), job.on_engine(mistakes));
    loop {
        match (right.next_tick()?, wrong.next_tick()?) {
            (None, None) => return Ok(false),
            (right, wrong) if right != wrong => return Ok(true),
            _ => {}
        }
    }
}
