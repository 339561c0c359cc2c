//! EffectTracker each record once, however often its tick is replayed.
//!
//! A correction may move a record to another tick, so its tick cannot identify it. Its id is its
//! place among its like: the third `swing.wav` of `hero`, or its first hit on `hound`.

use std::collections::BTreeMap;

use crate::{Audience, News};
use m2parity_engine::{ActorId, Name, Observer, Record, RecordType};

/// What records that count as alike have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RecordKey {
    kind: RecordType,
    numbers: (u32, i32),
    actor: Name,
    /// A file, or a hit's victim.
    text: Name,
}

impl RecordKey {
    fn of(actor: &str, record: &Record) -> Self {
        use Record::*;
        let (numbers, text) = match *record {
            Pick { motion, .. } | Play { motion, .. } => {
                ((motion.mode.0.into(), motion.motion.0.into()), "")
            }
            Event { index, frame, .. } => ((index, frame), ""),
            Result { verb, .. } => ((verb as u32, 0), ""),
            Effect { file, .. } | EffectEnd { file } | Fly { file, .. } | Sound { file, .. } => {
                ((0, 0), file)
            }
            Hit { victim, .. } => ((0, 0), victim),
            _ => ((0, 0), ""),
        };
        Self {
            kind: record.into(),
            numbers,
            actor: actor.into(),
            text: text.into(),
        }
    }

    fn is_of(&self, actor: &str) -> bool {
        ActorId::parse(&self.actor).declared == actor
    }
}

/// How many of each there have been.
#[derive(Clone, Default)]
pub(crate) struct Counts(BTreeMap<RecordKey, u32>);

impl Counts {
    fn get(&self, key: &RecordKey) -> u32 {
        self.0.get(key).copied().unwrap_or(0)
    }
}

#[derive(Default)]
pub(crate) struct ShownOnce {
    pub confirmed: Counts,
    pub predicted: Counts,
    shown: Counts,
    /// What was shown and is no longer predicted, with the tick in which that was noticed.
    doubts: BTreeMap<RecordKey, u32>,
}

impl ShownOnce {
    /// An observer for a run of the confirmed or the predicted world, which lets through only what
    /// is new.
    pub fn filter<'a, A>(&'a mut self, is_confirmed: bool, audience: &'a mut A) -> Filter<'a, A> {
        let counts = if is_confirmed {
            &mut self.confirmed
        } else {
            &mut self.predicted
        };
        Filter {
            counts,
            shown: &mut self.shown,
            is_confirmed,
            audience,
        }
    }

    pub fn forget(&mut self, actor: &str) {
        for counts in [
            &mut self.confirmed.0,
            &mut self.predicted.0,
            &mut self.shown.0,
            &mut self.doubts,
        ] {
            counts.retain(|key, _| !key.is_of(actor));
        }
    }

    /// Called after a replay.
    pub fn doubt(&mut self, now: u32) {
        for (key, _) in self
            .shown
            .0
            .iter()
            .filter(|&(key, &shown)| self.predicted.get(key) < shown)
        {
            self.doubts.entry(key.clone()).or_insert(now);
        }
    }

    /// What is in doubt may only have been put off. It is taken back once the authority has passed
    /// the tick of the doubt without it (sync.hit-denied).
    pub fn settle(&mut self, confirmed_ticks: u32, audience: &mut impl Audience) {
        self.doubts.retain(|key, &mut since| {
            let (kept, shown) = (self.predicted.get(key), self.shown.get(key));
            if kept >= shown || confirmed_ticks <= since {
                return kept < shown;
            }
            self.shown.0.insert(key.clone(), kept);
            match key.kind {
                RecordType::Hit => (kept + 1..=shown).for_each(|id| {
                    audience.news(
                        Some(&key.actor),
                        &News::Undone {
                            victim: &key.text,
                            id,
                        },
                    )
                }),
                RecordType::Effect => {
                    audience.record(Some(&key.actor), &Record::EffectEnd { file: &key.text })
                }
                _ => {}
            }
            false
        });
    }
}

pub(crate) struct Filter<'a, A> {
    counts: &'a mut Counts,
    shown: &'a mut Counts,
    is_confirmed: bool,
    audience: &'a mut A,
}

impl<A: Audience> Observer for Filter<'_, A> {
    fn wants_state(&self) -> bool {
        false
    }

    /// sync.hit-once and sync.remote-events
    fn record(&mut self, actor: Option<&str>, record: &Record) {
        // The replica says who left, since a snapshot can take an actor away too.
        if matches!(record, Record::Despawn) {
            return;
        }
        let key = RecordKey::of(actor.unwrap_or_default(), record);
        let id = *self
            .counts
            .0
            .entry(key.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        let is_new = id > self.shown.get(&key);
        if is_new {
            self.shown.0.insert(key, id);
            self.audience.record(actor, record);
        }
        match *record {
            Record::Hit { victim, .. } if self.is_confirmed => {
                self.audience.news(actor, &News::Confirmed { victim, id })
            }
            Record::Hit { victim, .. } if is_new => {
                self.audience.news(actor, &News::Predicted { victim, id })
            }
            _ => {}
        }
    }
}
