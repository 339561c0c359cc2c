//! Traces: what happened in each tick, and how each actor ended it (docs/formats.md).

mod ahead;
mod feed;
mod keep;
mod keys;
mod lifetime;
mod line;
mod read;
mod record;
mod replay;
mod sends;
mod span;
mod write;

use std::sync::Arc;

use m2parity_engine::{Field, Name, RecordType, Value};

pub use self::ahead::ReadAhead;
pub use self::keep::{Keeper, TickReader, Watched};
pub use self::keys::RecordField;
pub(crate) use self::keys::{possible_keys, required_keys};
pub use self::lifetime::Lifetime;
pub use self::line::state_value;
pub use self::read::{Lines, Reader, open};
pub use self::record::Recorder;
pub use self::replay::ActorState;
pub(crate) use self::sends::Sends;
pub use self::span::Span;
pub use self::write::{append_tick, write};
use crate::Result;

/// A trace in memory, with state as changes only.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// Actors and horses, in the order in which they first appear.
    pub actors: Vec<Name>,
    /// Every record other than `state`, in order.
    pub records: Vec<Line>,
    /// Every change of state, in order.
    pub changes: Vec<Change>,
    /// How many ticks it covers.
    pub ticks: u32,
}

/// A record other than `state`.
/// It stays JSON text, since two that agree are nearly always spelt alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub tick: u32,
    /// An index into the trace's actors.
    pub actor: Option<u32>,
    /// Nothing for a type that the format does not have.
    pub kind: Option<RecordType>,
    pub json: Arc<str>,
}

impl Line {
    pub fn fields(&self) -> serde_json::Map<String, serde_json::Value> {
        serde_json::from_str(&self.json).unwrap_or_default()
    }
}

/// A state field took a new value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub tick: u32,
    /// An index into the trace's actors.
    pub actor: u32,
    pub field: Field,
    pub value: Value<'static>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick<'a> {
    pub number: u32,
    pub actors: &'a [Name],
    pub records: &'a [Line],
    pub changes: &'a [Change],
}

/// A source of every tick in turn, so that a trace need not fit in memory.
pub trait Ticks {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>>;
}

impl Trace {
    /// Its ticks in turn.
    pub fn walk(&self) -> Walk<'_> {
        Walk {
            rest: self.tail(0),
            ticks: self.ticks,
        }
    }

    /// Everything that it holds, under a tick's number.
    fn tail(&self, number: u32) -> Tick<'_> {
        Tick {
            number,
            actors: &self.actors,
            records: &self.records,
            changes: &self.changes,
        }
    }

    /// The place of an actor in [`Self::actors`].
    pub fn actor_index(&self, name: &str) -> Option<u32> {
        self.actors
            .iter()
            .position(|actor| **actor == *name)
            .map(|index| index as u32)
    }
}

impl<'a> Tick<'a> {
    /// Takes off the front what belongs to tick `number`, and moves on to the next.
    fn split_off(&mut self) -> Self {
        let number = self.number;
        let lines = self.records.iter();
        let record_count = lines.take_while(|line| line.tick == number).count();
        let changes = self.changes.iter();
        let change_count = changes.take_while(|change| change.tick == number).count();
        let (records, later_records) = self.records.split_at(record_count);
        let (changes, later_changes) = self.changes.split_at(change_count);
        self.records = later_records;
        self.changes = later_changes;
        self.number += 1;
        Self {
            number,
            actors: self.actors,
            records,
            changes,
        }
    }
}

/// The ticks of a [`Trace`].
#[derive(Clone)]
pub struct Walk<'a> {
    rest: Tick<'a>,
    ticks: u32,
}

impl<'a> Iterator for Walk<'a> {
    type Item = Tick<'a>;

    fn next(&mut self) -> Option<Tick<'a>> {
        (self.rest.number < self.ticks).then(|| self.rest.split_off())
    }
}

impl Ticks for Walk<'_> {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        Ok(self.next())
    }
}
