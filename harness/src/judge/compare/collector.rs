//! Gathering differences, which come to light out of order, into a failure.

use std::sync::Arc;

use m2parity_engine::Field;

use super::states::Sample;
use super::{Difference, Failure, Fingerprint, Signal};
use crate::format::profile::Profile;

/// The most differences of one case that are kept. Later ones count only in its fingerprint.
pub(super) const KEPT: usize = 1000;

/// Within a tick, records come in their order, and then each actor's state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Record(u32),
    State(usize, Field),
}

pub(super) struct Collector<'p> {
    profile: &'p Profile,
    differences: Vec<(Place, Difference)>,
    most_kept: usize,
    /// A bit for each tick.
    differing_ticks: Vec<u64>,
    fingerprint: Fingerprint,
}

impl<'p> Collector<'p> {
    pub fn new(profile: &'p Profile, most_kept: usize) -> Self {
        Self {
            profile,
            differences: Vec::new(),
            most_kept,
            differing_ticks: Vec::new(),
            fingerprint: Fingerprint::default(),
        }
    }

    pub fn has_any(&self) -> bool {
        !self.differing_ticks.is_empty()
    }

    pub fn add_record(&mut self, difference: Difference, place: u32) {
        self.mark(difference.tick);
        self.fingerprint.add_record(&difference, self.profile);
        self.keep(Place::Record(place), difference);
    }

    /// One tick of a state field's difference, which follows whole in [`Self::add_stretch`].
    pub fn add_sample(&mut self, actor: &str, sample: &Sample) {
        self.mark(sample.tick);
        self.fingerprint.add_sample(actor, sample, self.profile);
    }

    pub fn add_stretch(&mut self, difference: Difference, actor: usize, field: Field) {
        self.keep(Place::State(actor, field), difference);
    }

    pub fn add_lengths(&mut self, lengths: [u32; 2]) {
        let tick = lengths[0].min(lengths[1]);
        let [expected, actual] = lengths.map(|length| Some(length.to_string()));
        let difference = Difference::unmet(tick, None, Signal::Ticks, expected, actual);
        self.mark(tick);
        self.fingerprint.add_claim(&difference);
        self.keep(Place::Record(0), difference);
    }

    pub fn into_failure(mut self) -> Option<Failure> {
        self.keep_earliest();
        let differences: Arc<[_]> = self.differences.into_iter().map(|(_, kept)| kept).collect();
        let ticks: u32 = self
            .differing_ticks
            .iter()
            .map(|bits| bits.count_ones())
            .sum();
        Some(Failure {
            first: differences.first()?.clone(),
            differences,
            later_ticks: ticks - 1,
            fingerprint: self.fingerprint,
            line: None,
            note: None,
        })
    }

    fn mark(&mut self, tick: u32) {
        let word = tick as usize / 64;
        if self.differing_ticks.len() <= word {
            self.differing_ticks.resize(word + 1, 0);
        }
        self.differing_ticks[word] |= 1 << (tick % 64);
    }

    fn keep(&mut self, place: Place, difference: Difference) {
        self.differences.push((place, difference));
        if self.differences.len() / 2 == self.most_kept {
            self.keep_earliest();
        }
    }

    fn keep_earliest(&mut self) {
        // The golden's record goes before the subject's in the same place, whichever lane was first.
        self.differences.sort_by_key(|(place, difference)| {
            let golden_tick = difference
                .record()
                .filter(|_| difference.expected.is_some());
            let is_goldens = golden_tick.is_some_and(|line| line.tick == difference.tick);
            let kind = difference.record().and_then(|line| line.kind);
            (
                difference.tick,
                *place,
                !is_goldens,
                kind,
                difference.actor.clone(),
            )
        });
        self.differences.truncate(self.most_kept);
    }
}
