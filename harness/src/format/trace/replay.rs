//! Whole states, and motions from entry to exit, worked out from a trace's changes.

use std::collections::HashMap;

use m2parity_engine::{ActorId, Field, Key, Play, RecordType, Value};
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

/// One motion of one actor, as its state shows it at the ends of ticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// An index into the trace's actors.
    pub actor: u32,
    pub motion: Key,
    pub once: bool,
    pub entry: u32,
    /// The tick in which the next motion began or the actor left. Nothing if the trace ends first.
    pub exit: Option<u32>,
    /// Whether the actor's clock passed the motion's `end` before it exited.
    pub completed: bool,
}

impl Trace {
    /// Its ticks in turn, with every actor's whole state.
    pub fn replay(&self) -> Replay<'_> {
        Replay {
            walk: self.walk(),
            states: vec![ActorState::default(); self.actors.len()],
        }
    }

    /// In the order of their entry.
    pub fn spans(&self) -> Vec<Span> {
        let (mut spans, mut open) = (Vec::<Span>::new(), vec![None::<usize>; self.actors.len()]);
        let horses: HashMap<_, _> = self
            .actors
            .iter()
            .zip(0..)
            .filter_map(|(name, index)| Some((ActorId::parse(name).rider()?, index)))
            .collect();
        let mut replay = self.replay();
        while let Some(tick) = replay.next() {
            let of_kind = |kind| {
                tick.records
                    .iter()
                    .filter(move |line| line.kind == Some(kind))
                    .filter_map(|line| line.actor)
            };
            let restarts = tick
                .changes
                .iter()
                .filter(|change| matches!(change.field, Field::Motion | Field::Start));
            for actor in restarts
                .map(|change| change.actor)
                .chain(of_kind(RecordType::Play))
            {
                let state = &replay.states[actor as usize];
                let is_new =
                    open[actor as usize].is_none_or(|span| spans[span].entry < tick.number);
                if let Some(motion) = state.key().filter(|_| is_new) {
                    if let Some(span) = open[actor as usize].replace(spans.len()) {
                        spans[span].exit = Some(tick.number);
                    }
                    let once = state.get(Field::Play) == Some(&Value::Play(Play::Once));
                    spans.push(Span {
                        actor,
                        motion,
                        once,
                        entry: tick.number,
                        exit: None,
                        completed: false,
                    });
                }
            }
            for change in tick
                .changes
                .iter()
                .filter(|change| change.field == Field::Time)
            {
                let state = &replay.states[change.actor as usize];
                if let (Some(span), Some(end)) =
                    (open[change.actor as usize], state.number(Field::End))
                {
                    spans[span].completed |=
                        spans[span].once && state.number(Field::Time) > Some(end);
                }
            }
            for rider in of_kind(RecordType::Despawn) {
                let horse = horses.get(&*self.actors[rider as usize]).copied();
                for span in horse
                    .into_iter()
                    .chain([rider])
                    .filter_map(|actor| open[actor as usize].take())
                {
                    spans[span].exit = Some(tick.number);
                }
            }
        }
        spans
    }
}
