//! Comparing state. Only what changed or already differs is looked at, so a tick costs as much as
//! its changes. The ticks in a row in which a field differs are one difference.

use std::collections::VecDeque;

use foldhash::HashMap;
use m2parity_engine::{Field, Fields, Name, Value};

use super::collector::Collector;
use super::{Comparison, Difference, Reading, Shape, Signal};
use crate::format::trace::{ActorState, Tick};

/// One actor on both sides.
#[derive(Default)]
struct Actor {
    name: Name,
    expected: ActorState,
    actual: ActorState,
    /// The fields to look at in this tick.
    unsettled: Fields,
    /// With slack: the golden's recent values, each with the tick in which it was replaced.
    replaced: Vec<(u32, Field, Value<'static>)>,
}

/// A value of the subject's that the golden does not have in that tick.
pub(super) struct Sample {
    pub tick: u32,
    actor: usize,
    pub field: Field,
    expected: Option<Value<'static>>,
    pub actual: Option<Value<'static>>,
    /// Beyond the tolerance, from the nearest of the golden's values within the slack.
    pub excess: f64,
}

/// A field that has differed in every tick since `first`.
struct Stretch {
    first: Sample,
    last_tick: u32,
    /// Whether neither side has changed since.
    is_steady: bool,
}

pub(super) struct States<'c> {
    comparison: &'c Comparison,
    compared: Fields,
    actors: Vec<Actor>,
    by_name: HashMap<Name, usize>,
    /// For each side, where each of its actors is in `actors`.
    places: [Vec<usize>; 2],
    /// The actors with unsettled fields.
    unsettled: Vec<usize>,
    /// Those that the golden may still reach within the slack, oldest first.
    waiting: VecDeque<Sample>,
    stretches: HashMap<(usize, Field), Stretch>,
}

impl<'c> States<'c> {
    pub fn new(comparison: &'c Comparison) -> Self {
        Self {
            comparison,
            compared: comparison.fields.iter().copied().collect(),
            actors: Vec::new(),
            by_name: HashMap::default(),
            places: Default::default(),
            unsettled: Vec::new(),
            waiting: VecDeque::new(),
            stretches: HashMap::default(),
        }
    }

    pub fn tick(&mut self, golden: Tick, subject: Tick, collector: &mut Collector) {
        let now = golden.number;
        self.apply(0, golden);
        self.apply(1, subject);
        self.match_waiting();
        self.sample_unsettled(now);
        if let Some(settled) = now.checked_sub(self.comparison.profile.slack()) {
            while let Some(sample) = self.waiting.pop_front_if(|sample| sample.tick <= settled) {
                self.lengthen_stretch(sample, collector);
            }
            self.close_stretches(|stretch| stretch.last_tick < settled, collector);
        }
    }

    /// What is still waiting is not judged, since the golden might have reached it.
    pub fn finish(&mut self, collector: &mut Collector) {
        self.close_stretches(|_| true, collector);
    }

    fn apply(&mut self, side: usize, tick: Tick) {
        for name in &tick.actors[self.places[side].len()..] {
            let place = *self
                .by_name
                .entry(name.clone())
                .or_insert(self.actors.len());
            if place == self.actors.len() {
                self.actors.push(Actor {
                    name: name.clone(),
                    ..Actor::default()
                });
            }
            self.places[side].push(place);
        }
        let slack = self.comparison.profile.slack();
        for change in tick.changes {
            if !self.compared.contains(change.field) {
                continue;
            }
            let place = self.places[side][change.actor as usize];
            let actor = &mut self.actors[place];
            if actor.unsettled.is_empty() {
                self.unsettled.push(place);
            }
            actor.unsettled.insert(change.field);
            if side == 1 {
                actor.actual.copy_in(change.field, &change.value);
            } else if slack == 0 {
                actor.expected.copy_in(change.field, &change.value);
            } else if let Some(old) = actor.expected.set(change.field, change.value.clone()) {
                actor
                    .replaced
                    .retain(|(when, ..)| when + slack > tick.number);
                actor.replaced.push((tick.number, change.field, old));
            }
        }
    }

    /// Lets go of the values that the subject had early.
    fn match_waiting(&mut self) {
        self.waiting.retain_mut(|sample| {
            let expected = self.actors[sample.actor].expected.get(sample.field);
            let excess = (self.comparison).excess(sample.field, expected, sample.actual.as_ref());
            sample.excess = sample.excess.min(excess);
            sample.excess > 0.0
        });
    }

    fn sample_unsettled(&mut self, now: u32) {
        let (comparison, slack) = (self.comparison, self.comparison.profile.slack());
        self.unsettled.retain(|&place| {
            let actor = &mut self.actors[place];
            for field in actor.unsettled.iter() {
                let (expected, actual) = (actor.expected.get(field), actor.actual.get(field));
                let mut excess = comparison.excess(field, expected, actual);
                if excess == 0.0 {
                    actor.unsettled.remove(field);
                    continue;
                }
                for (when, replaced_field, old) in &actor.replaced {
                    if *replaced_field == field && when + slack > now {
                        excess = excess.min(comparison.excess(field, Some(old), actual));
                    }
                }
                if excess > 0.0 {
                    self.waiting.push_back(Sample {
                        tick: now,
                        actor: place,
                        field,
                        expected: expected.cloned(),
                        actual: actual.cloned(),
                        excess,
                    });
                }
            }
            !actor.unsettled.is_empty()
        });
    }

    fn lengthen_stretch(&mut self, sample: Sample, collector: &mut Collector) {
        collector.add_sample(&self.actors[sample.actor].name, &sample);
        let key = (sample.actor, sample.field);
        if let Some(stretch) = self.stretches.get_mut(&key) {
            stretch.last_tick = sample.tick;
            stretch.is_steady &=
                sample.expected == stretch.first.expected && sample.actual == stretch.first.actual;
        } else {
            let stretch = Stretch {
                last_tick: sample.tick,
                first: sample,
                is_steady: true,
            };
            self.stretches.insert(key, stretch);
        }
    }

    fn close_stretches(&mut self, is_over: impl Fn(&Stretch) -> bool, collector: &mut Collector) {
        if self.stretches.is_empty() {
            return;
        }
        for ((place, _), stretch) in self.stretches.extract_if(|_, stretch| is_over(stretch)) {
            let actor = &self.actors[place];
            let shape = stretch.shape(actor, self.comparison);
            let difference = Difference {
                tick: stretch.first.tick,
                until: stretch.last_tick,
                actor: Some(actor.name.clone()),
                signal: Signal::State(stretch.first.field),
                shape,
                expected: stretch.first.expected.map(Reading::State),
                actual: stretch.first.actual.map(Reading::State),
            };
            collector.add_stretch(difference, place, stretch.first.field);
        }
    }
}

impl Stretch {
    /// A side was behind if it has now taken the value that the other held all along.
    fn shape(&self, actor: &Actor, comparison: &Comparison) -> Shape {
        let field = self.first.field;
        let (Some(expected), Some(actual)) = (&self.first.expected, &self.first.actual) else {
            return match self.first.actual {
                None => Shape::Missing,
                Some(_) => Shape::Extra,
            };
        };
        let has_become = |state: &ActorState, value| {
            self.is_steady && comparison.values_agree(field, state.get(field), Some(value))
        };
        let ticks = self.last_tick - self.first.tick + 1 + comparison.profile.slack();
        if has_become(&actor.actual, expected) {
            Shape::Late(ticks)
        } else if has_become(&actor.expected, actual) {
            Shape::Early(ticks)
        } else {
            Shape::WrongValue
        }
    }
}
