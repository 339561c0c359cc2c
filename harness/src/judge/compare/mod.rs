//! Comparing two traces signal by signal, in one pass and in memory that does not grow with them.
//!
//! A signal is one actor's state field, or its records of one type.

mod collector;
mod difference;
mod fingerprint;
mod notation;
mod records;
mod states;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeSet;
use std::path::Path;

use m2parity_engine::{Field, RecordType};
use strum::IntoEnumIterator;

use self::collector::{Collector, KEPT};
pub use self::difference::{Claim, Difference, Failure, Mismatch, Reading, Shape, Signal};
pub use self::fingerprint::Fingerprint;
use self::records::Records;
use self::states::States;
use crate::format::greeting::Capabilities;
use crate::format::profile::Profile;
use crate::format::trace::{self, ReadAhead, Reader, Ticks, Trace};
use crate::{Kind, Result};

/// What is compared, and how closely.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub profile: Profile,
    pub records: BTreeSet<RecordType>,
    pub fields: BTreeSet<Field>,
    /// Fields of those records that are not compared.
    pub omitted: BTreeSet<(RecordType, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Until {
    FirstDifference,
    End,
}

impl Comparison {
    /// Of every record and field.
    pub fn whole(profile: Profile) -> Self {
        Self {
            profile,
            records: RecordType::iter().collect(),
            fields: Field::iter().collect(),
            omitted: BTreeSet::new(),
        }
    }

    /// Of all that a subject reports.
    pub fn of(capabilities: &Capabilities, profile: Profile) -> Self {
        Self {
            profile,
            records: capabilities.records.clone(),
            fields: capabilities.state.clone(),
            omitted: capabilities
                .omits
                .iter()
                .map(|it| (it.record, it.key.clone()))
                .collect(),
        }
    }

    /// Reads both traces to their ends, and gives all their differences.
    pub fn run(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
    ) -> Result<Option<Failure>> {
        self.walk(expected, actual, Until::End, KEPT)
    }

    /// Reads no further than it takes to be sure of the first difference. A record that is late
    /// is therefore given as missing.
    pub fn first(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
    ) -> Result<Option<Difference>> {
        let failure = self.earliest(expected, actual)?;
        Ok(failure.map(|failure| failure.first))
    }

    /// As [`Self::first`], with the other differences that were seen by then.
    pub fn earliest(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
    ) -> Result<Option<Failure>> {
        self.walk(expected, actual, Until::FirstDifference, KEPT)
    }

    /// As [`Failure::differences`], however many they are.
    pub fn every_difference(&self, expected: &Trace, actual: &Trace) -> Vec<Difference> {
        let failure = self.walk(
            &mut expected.walk(),
            &mut actual.walk(),
            Until::End,
            usize::MAX,
        );
        let failure = failure.expect("a trace in memory can be read");
        failure.map_or(Vec::new(), |failure| failure.differences.to_vec())
    }

    pub fn of_files(&self, golden: &Path, actual: &Path) -> Result<Option<Failure>> {
        let mut golden = trace::open(golden, Kind::Trace)?;
        let mut actual = trace::open(actual, Kind::Trace)?;
        std::thread::scope(|scope| {
            let (sender, mut ahead) = ReadAhead::channel();
            scope.spawn(|| sender.send(Reader::new(&mut actual)));
            self.run(&mut Reader::new(&mut golden), &mut ahead)
        })
    }

    fn walk(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
        until: Until,
        most_kept: usize,
    ) -> Result<Option<Failure>> {
        let mut records = Records::new(self);
        let mut states = States::new(self);
        let mut collector = Collector::new(&self.profile, most_kept);
        let mut last_tick_to_read = None;
        let mut shared_ticks = 0;
        let lengths = loop {
            let (golden, subject) = match (expected.next_tick()?, actual.next_tick()?) {
                (Some(golden), Some(subject)) => (golden, subject),
                (None, None) => break [shared_ticks; 2],
                (Some(_), None) => break [shared_ticks + 1 + ticks_left(expected)?, shared_ticks],
                (None, Some(_)) => break [shared_ticks, shared_ticks + 1 + ticks_left(actual)?],
            };
            records.tick(golden, subject, &mut collector);
            states.tick(golden, subject, &mut collector);
            shared_ticks += 1;
            if until == Until::FirstDifference && (collector.has_any() || records.has_overdue()) {
                // Within the slack, an earlier tick may still turn out to differ.
                let last = *last_tick_to_read.get_or_insert(golden.number + self.profile.slack());
                if golden.number == last {
                    break [shared_ticks; 2];
                }
            }
        };
        records.finish(&mut collector);
        states.finish(&mut collector);
        if lengths[0] != lengths[1] {
            collector.add_lengths(lengths);
        }
        Ok(collector.into_failure())
    }
}

fn ticks_left(trace: &mut impl Ticks) -> Result<u32> {
    let mut count = 0;
    while trace.next_tick()?.is_some() {
        count += 1;
    }
    Ok(count)
}
