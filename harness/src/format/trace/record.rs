//! Building a trace from what a world, or a Rust port, reports.

use std::sync::Arc;

use foldhash::HashMap;
use m2parity_engine::{
    ActorId, Field, FieldVisitor, Name, Observer, Record, RecordType, State, Value, Vec3,
};
use serde::Serialize;

use super::{ActorState, Change, Line, Sends, Tick, Trace};
use crate::format::{json, wire};

/// Takes records and state in either spelling, and keeps only the changes.
#[derive(Default)]
pub struct Recorder {
    /// Its `ticks` is the tick being recorded.
    pub(super) trace: Trace,
    states: Vec<ActorState>,
    indices: HashMap<Name, u32>,
    /// State comes in spawn order, so the actor after the last one is a good guess.
    likely: usize,
    buffer: Vec<u8>,
    pub(crate) sends: Sends,
}

impl Recorder {
    pub(super) fn index_of(&mut self, actor: &str) -> u32 {
        let index = match self.trace.actors.get(self.likely) {
            Some(likely) if **likely == *actor => self.likely as u32,
            _ => self
                .indices
                .get(actor)
                .copied()
                .unwrap_or_else(|| self.introduce(actor.into())),
        };
        self.likely = if index as usize + 1 < self.trace.actors.len() {
            index as usize + 1
        } else {
            0
        };
        index
    }

    fn introduce(&mut self, actor: Name) -> u32 {
        let index = self.trace.actors.len() as u32;
        self.indices.insert(actor.clone(), index);
        self.trace.actors.push(actor);
        self.states.push(ActorState::default());
        index
    }

    /// Reports one field of an actor's state at the end of this tick, changed or not.
    pub fn set<'a>(&mut self, actor: &str, field: Field, value: impl Into<Value<'a>>) {
        let actor = self.index_of(actor);
        self.of(actor).field(field, value.into());
    }

    pub(super) fn of(&mut self, actor: u32) -> impl FieldVisitor {
        Changes {
            tick: self.trace.ticks,
            actor,
            state: &mut self.states[actor as usize],
            changes: &mut self.trace.changes,
        }
    }

    pub(super) fn push_line(
        &mut self,
        actor: Option<&str>,
        kind: Option<RecordType>,
        json: Arc<str>,
    ) {
        if let (Some(RecordType::Despawn), Some(rider)) = (kind, actor) {
            self.forget(rider);
            self.forget(&ActorId::horse_of(rider).to_string());
        }
        let actor = actor.map(|actor| self.index_of(actor));
        self.trace.records.push(Line {
            tick: self.trace.ticks,
            actor,
            kind,
            json,
        });
    }

    /// An id that is added again begins with a complete state.
    fn forget(&mut self, actor: &str) {
        if let Some(&index) = self.indices.get(actor) {
            self.states[index as usize] = ActorState::default();
        }
    }

    /// What is reported from here on belongs to the next tick.
    pub fn end_tick(&mut self) {
        self.trace.ticks += 1;
    }

    /// The tick just ended, for a caller that calls [`Self::discard`] before each.
    pub fn last_tick(&self) -> Tick<'_> {
        self.trace.tail(self.trace.ticks - 1)
    }

    /// Forgets the records and changes so far, but not the state that they led to.
    pub fn discard(&mut self) {
        self.trace.records.clear();
        self.trace.changes.clear();
    }

    /// The trace of the ticks that have been ended.
    pub fn finish(self) -> Trace {
        self.trace
    }
}

struct Changes<'a> {
    tick: u32,
    actor: u32,
    state: &'a mut ActorState,
    changes: &'a mut Vec<Change>,
}

impl Changes<'_> {
    #[inline(always)]
    fn change(&mut self, field: Field, value: impl Fn() -> Value<'static>) {
        self.changes.push(Change {
            tick: self.tick,
            actor: self.actor,
            field,
            value: value(),
        });
        self.state.set(field, value());
    }

    // Nearly all changes are of numbers and points, which are quicker to make anew than to clone.

    #[inline(never)]
    fn change_number(&mut self, field: Field, number: f32) {
        self.change(field, || Value::Number(number));
    }

    #[inline(never)]
    fn change_point(&mut self, field: Field, point: Vec3) {
        self.change(field, || Value::Point(point));
    }

    #[inline(never)]
    fn change_other(&mut self, field: Field, value: Value) {
        let value = value.into_owned();
        self.change(field, || value.clone());
    }
}

impl FieldVisitor for Changes<'_> {
    #[inline(always)]
    fn field(&mut self, field: Field, value: Value) {
        if self.state.get(field).is_some_and(|known| known.is(&value)) {
            return;
        }
        match value {
            Value::Number(number) => self.change_number(field, number),
            Value::Point(point) => self.change_point(field, point),
            other => self.change_other(field, other),
        }
    }
}

impl Observer for Recorder {
    fn wants_rules(&self) -> bool {
        false
    }

    fn record(&mut self, actor: Option<&str>, record: &Record) {
        #[derive(Serialize)]
        struct Stamped<'a> {
            tick: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            actor: Option<&'a str>,
            #[serde(flatten)]
            record: &'a Record<'a>,
        }
        if let (Record::Send(packet), Sends::Encode(roster, time)) = (record, &self.sends) {
            let bytes = wire::encode_sent(packet, roster, *time);
            return self.push_send(actor, "bytes", hex::encode(bytes));
        }
        self.buffer.clear();
        json::append(
            &mut self.buffer,
            &Stamped {
                tick: self.trace.ticks,
                actor,
                record,
            },
        );
        let json = str::from_utf8(&self.buffer).expect("JSON is UTF-8");
        self.push_line(actor, Some(record.into()), json.into());
    }

    fn state(&mut self, actor: &str, horse: bool, state: &State) {
        let actor = self.index_of(actor);
        state.visit(horse, &mut self.of(actor));
    }
}
