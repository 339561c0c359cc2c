//! Whole states, worked out from a trace's changes.

use m2parity_engine::{Field, Key, Value};
use strum::{EnumCount, IntoEnumIterator};

use super::{Tick, Trace, Walk};

/// The fields of one actor that have been reported so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActorState([Option<Value<'static>>; Field::COUNT]);

impl ActorState {
    #[inline]
    pub fn get(&self, field: Field) -> Option<&Value<'static>> {
        self.0[field as usize].as_ref()
    }

    /// Gives the value that it replaces.
    #[inline]
    pub fn set(&mut self, field: Field, value: Value<'static>) -> Option<Value<'static>> {
        self.0[field as usize].replace(value)
    }

    /// As [`Self::set`], and far quicker for one number in place of another.
    #[inline(always)]
    pub fn copy_in(&mut self, field: Field, value: &Value<'static>) {
        match (&mut self.0[field as usize], value) {
            (Some(Value::Number(own)), Value::Number(new)) => *own = *new,
            (Some(Value::Point(own)), Value::Point(new)) => *own = *new,
            (own, new) => *own = Some(new.clone()),
        }
    }

    pub fn number(&self, field: Field) -> Option<f32> {
        if let Some(&Value::Number(number)) = self.get(field) {
            Some(number)
        } else {
            None
        }
    }

    pub fn key(&self) -> Option<Key> {
        if let Some(&Value::Key(key)) = self.get(Field::Motion) {
            Some(key)
        } else {
            None
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = (Field, &Value<'static>)> {
        Field::iter().filter_map(|field| Some((field, self.get(field)?)))
    }

    /// How far its motion has come: 0 at `start` and 1 at its end. A loop goes past 1.
    pub fn normalised_time(&self) -> Option<f32> {
        let (time, start, end) = (
            self.number(Field::Time)?,
            self.number(Field::Start)?,
            self.number(Field::End)?,
        );
        // `set_loop` leaves `end` at 0 and counts `frames` at speed 1.
        let seconds = if end > start {
            end - start
        } else {
            self.number(Field::Frames)? / 60.0 / self.number(Field::Speed)?
        };
        Some((time - start) / seconds).filter(|share| share.is_finite())
    }
}

/// Walks a trace and keeps every actor's state.
pub struct Replay<'a> {
    walk: Walk<'a>,
    /// By the actor's index in the trace, as of the tick last given.
    pub states: Vec<ActorState>,
}

impl<'a> Iterator for Replay<'a> {
    type Item = Tick<'a>;

    fn next(&mut self) -> Option<Tick<'a>> {
        let tick = self.walk.next()?;
        for change in tick.changes {
            self.states[change.actor as usize].set(change.field, change.value.clone());
        }
        Some(tick)
    }
}

impl Trace {
    /// Its ticks in turn, with every actor's whole state.
    pub fn replay(&self) -> Replay<'_> {
        Replay {
            walk: self.walk(),
            states: vec![ActorState::default(); self.actors.len()],
        }
    }
}
