//! The part of a trace that a case's expectations ask about, gathered as the trace goes by.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use foldhash::HashMap;
use m2parity_engine::{Field, Name, RecordType};

use super::history::NORMALISED_TIME_FIELDS;
use crate::format::case::Case;
use crate::format::trace::{Change, Line, Tick, Trace};

#[derive(Default)]
pub struct Excerpt {
    /// Without its changes, which the watches hold.
    trace: Trace,
    /// By the actor's index in the trace.
    watches: Vec<Watch>,
    /// Those of actors that have not appeared yet.
    waiting: HashMap<Name, Watch>,
    records_of_anyone: BTreeSet<RecordType>,
}

/// What is asked about one actor.
#[derive(Default)]
struct Watch {
    records: BTreeSet<RecordType>,
    fields: BTreeMap<Field, FieldWatch>,
}

#[derive(Default)]
struct FieldWatch {
    /// The ticks in which the value is asked for, with the earliest range last.
    asked: Vec<RangeInclusive<u32>>,
    changes: Vec<Change>,
}

impl Excerpt {
    /// `slack` is how many ticks early or late the profile lets a thing come.
    pub fn new(case: &Case, slack: u32) -> Self {
        let mut excerpt = Self::default();
        // They end an actor's life, and with it its state and its motion.
        excerpt.records_of_anyone.insert(RecordType::Despawn);
        for expectation in &case.expect {
            let kind = expectation.record_type().and_then(|kind| kind.parse().ok());
            let Some(actor) = &expectation.actor else {
                excerpt.records_of_anyone.extend::<Option<RecordType>>(kind);
                continue;
            };
            let watch = excerpt.waiting.entry(actor.clone()).or_default();
            watch.records.extend(kind);
            let (first, last) = expectation.range(case.ticks).into_inner();
            let ticks = first.saturating_sub(slack)..=last + slack;
            watch.ask(expectation.state.keys().copied(), &ticks);
            if expectation.normalised_time.is_some() {
                watch.ask(NORMALISED_TIME_FIELDS, &ticks);
            }
            if expectation.motion.is_some() {
                watch.records.insert(RecordType::Play);
                watch.ask([Field::Motion, Field::Start], &(0..=u32::MAX));
            }
        }
        let watches = excerpt.waiting.values_mut();
        for field in watches.flat_map(|watch| watch.fields.values_mut()) {
            field.asked.sort_by_key(|ticks| u32::MAX - ticks.start());
        }
        excerpt
    }

    pub fn push(&mut self, tick: Tick) {
        for actor in &tick.actors[self.watches.len()..] {
            self.trace.actors.push(actor.clone());
            self.watches
                .push(self.waiting.remove(actor).unwrap_or_default());
        }
        for line in tick.records {
            if self.asks_about(line) {
                self.trace.records.push(line.clone());
            }
        }
        for change in tick.changes {
            let watch = &mut self.watches[change.actor as usize];
            if let Some(field) = watch.fields.get_mut(&change.field) {
                field.push(change);
            }
        }
        self.trace.ticks += 1;
    }

    fn asks_about(&self, line: &Line) -> bool {
        let Some(kind) = line.kind else {
            return false;
        };
        let watch = line.actor.map(|actor| &self.watches[actor as usize]);
        self.records_of_anyone.contains(&kind) || watch.is_some_and(|it| it.records.contains(&kind))
    }

    /// A trace of which the expectations say what they would of the whole.
    pub fn finish(mut self) -> Trace {
        for watch in self.watches {
            let changes = watch.fields.into_values().flat_map(|field| field.changes);
            self.trace.changes.extend(changes);
        }
        self.trace.changes.sort_by_key(|change| change.tick);
        self.trace
    }
}

impl Watch {
    fn ask(&mut self, fields: impl IntoIterator<Item = Field>, ticks: &RangeInclusive<u32>) {
        for field in fields {
            self.fields
                .entry(field)
                .or_default()
                .asked
                .push(ticks.clone());
        }
    }
}

impl FieldWatch {
    /// The value before is dropped if it held in no tick that is asked for.
    fn push(&mut self, change: &Change) {
        if let Some(before) = self.changes.last() {
            while self
                .asked
                .pop_if(|ticks| *ticks.end() < before.tick)
                .is_some()
            {}
            let next_asked = self.asked.last().map_or(u32::MAX, |ticks| *ticks.start());
            if next_asked >= change.tick {
                self.changes.pop();
            }
        }
        self.changes.push(change.clone());
    }
}

#[cfg(test)]
mod tests {
    use m2parity_engine::Value;

    use super::*;
    use crate::format::case::CaseFile;
    use crate::format::trace::Recorder;

    #[test]
    fn only_the_values_that_are_asked_for_stay() {
        let text =
            "{ title: t, assets: lab, ticks: 1000, actors: [{ id: hero, race: 0 }], expect: [
            { tick: 500, actor: hero, state: { time: 0 } },
            { tick: 10, until: 11, actor: hero, state: { time: 0 } }] }";
        let file = CaseFile::parse("t", "t", text.into()).unwrap();
        let (mut excerpt, mut recorder) = (Excerpt::new(&file.case, 1), Recorder::default());
        for tick in 0..1000 {
            recorder.discard();
            recorder.set("hero", Field::Time, Value::Number(tick as f32));
            recorder.set("hero", Field::Frame, Value::Number(tick as f32));
            recorder.end_tick();
            excerpt.push(recorder.last_tick());
        }
        let kept = Vec::from_iter(excerpt.finish().changes.iter().map(|change| change.tick));
        assert_eq!(kept, [9, 10, 11, 12, 499, 500, 501, 999]);
    }
}
