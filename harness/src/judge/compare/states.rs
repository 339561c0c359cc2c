//! Comparing state. Only what changed or already differs is looked at, so a tick costs as much as its changes.

use foldhash::HashMap;
use m2parity_engine::{Field, Name, Queued, Value};
use strum::{EnumCount, IntoEnumIterator};

use super::{Comparison, Divergence, Findings};
use crate::format::json;
use crate::format::trace::{ActorState, Change, Tick};

impl Comparison {
    pub fn values_agree(&self, field: Field, a: Option<&Value>, b: Option<&Value>) -> bool {
        let entries_agree = |(a, b): (&Queued, &Queued)| {
            (a.motion, a.play) == (b.motion, b.play)
                && self.numbers_agree("start", a.start, b.start)
        };
        match (a, b) {
            (Some(&Value::Number(a)), Some(&Value::Number(b))) => {
                a == b || self.numbers_agree(field.into(), a, b)
            }
            (Some(&Value::Point(a)), Some(&Value::Point(b))) => {
                [(a.x, b.x), (a.y, b.y), (a.z, b.z)]
                    .into_iter()
                    .all(|(a, b)| self.numbers_agree(field.into(), a, b))
            }
            (Some(Value::Queue(a)), Some(Value::Queue(b))) => {
                a.len() == b.len() && a.iter().zip(&**b).all(entries_agree)
            }
            _ => a == b,
        }
    }
}

#[derive(Default)]
struct Pair {
    name: Name,
    expected: ActorState,
    actual: ActorState,
    /// The fields to look at in this tick, a bit each.
    unsettled: u32,
}

/// A value that differed in the tick before, and has until this one to be matched.
struct Pending {
    pair: usize,
    field: Field,
    expected: Option<Value<'static>>,
    actual: Option<Value<'static>>,
}

pub(super) struct States<'c> {
    comparison: &'c Comparison,
    /// The fields that are compared, a bit each.
    mask: u32,
    fields: Vec<Field>,
    pairs: Vec<Pair>,
    by_name: HashMap<Name, usize>,
    /// For each side, the pair of each of its actors.
    places: [Vec<usize>; 2],
    /// The pairs with unsettled fields.
    unsettled: Vec<usize>,
    /// With slack: what this tick's changes of the golden replaced.
    replaced: HashMap<(usize, Field), Value<'static>>,
    pending: Vec<Pending>,
}

const _: () = assert!(Field::COUNT <= u32::BITS as usize);

impl<'c> States<'c> {
    pub fn new(comparison: &'c Comparison) -> Self {
        Self {
            comparison,
            mask: comparison
                .fields
                .iter()
                .fold(0, |mask, &field| mask | 1 << field as u32),
            fields: Field::iter().collect(),
            pairs: Vec::new(),
            by_name: HashMap::default(),
            places: Default::default(),
            unsettled: Vec::new(),
            replaced: HashMap::default(),
            pending: Vec::new(),
        }
    }

    fn apply(&mut self, side: usize, tick: Tick) {
        for name in &tick.actors[self.places[side].len()..] {
            let place = *self.by_name.entry(name.clone()).or_insert(self.pairs.len());
            if place == self.pairs.len() {
                self.pairs.push(Pair {
                    name: name.clone(),
                    ..Pair::default()
                });
            }
            self.places[side].push(place);
        }
        let keeps_replaced = side == 0 && self.comparison.profile.has_slack();
        for &Change {
            actor,
            field,
            ref value,
            ..
        } in tick.changes
        {
            let bit = self.mask & 1 << field as u32;
            if bit == 0 {
                continue;
            }
            let place = self.places[side][actor as usize];
            let pair = &mut self.pairs[place];
            if pair.unsettled == 0 {
                self.unsettled.push(place);
            }
            pair.unsettled |= bit;
            let replaced = if side == 0 {
                &mut pair.expected
            } else {
                &mut pair.actual
            }
            .set(field, value.clone());
            if let Some(replaced) = replaced.filter(|_| keeps_replaced) {
                self.replaced.entry((place, field)).or_insert(replaced);
            }
        }
    }

    pub fn tick(&mut self, expected: Tick, actual: Tick, findings: &mut Findings) {
        let (comparison, number) = (self.comparison, expected.number);
        let mut note =
            |tick, actor: &Name, field: Field, expected: Option<&Value>, actual: Option<&Value>| {
                findings.note(tick, true, || {
                    let (expected, actual) =
                        (expected.map(json::to_string), actual.map(json::to_string));
                    Divergence {
                        tick,
                        actor: Some(actor.clone()),
                        what: field.to_string(),
                        expected,
                        actual,
                    }
                });
            };
        self.replaced.clear();
        self.apply(0, expected);
        self.apply(1, actual);

        for Pending {
            pair,
            field,
            expected,
            actual,
        } in self.pending.drain(..)
        {
            if !comparison.values_agree(
                field,
                self.pairs[pair].expected.get(field),
                actual.as_ref(),
            ) {
                note(
                    number - 1,
                    &self.pairs[pair].name,
                    field,
                    expected.as_ref(),
                    actual.as_ref(),
                );
            }
        }

        self.unsettled.sort_unstable();
        self.unsettled.retain(|&place| {
            let pair = &mut self.pairs[place];
            let mut left = pair.unsettled;
            while left != 0 {
                let field = self.fields[left.trailing_zeros() as usize];
                left &= left - 1;
                let (expected, actual) = (pair.expected.get(field), pair.actual.get(field));
                if comparison.values_agree(field, expected, actual) {
                    pair.unsettled &= !(1 << field as u32);
                } else if !comparison.profile.has_slack() {
                    note(number, &pair.name, field, expected, actual);
                } else if !self
                    .replaced
                    .get(&(place, field))
                    .is_some_and(|before| comparison.values_agree(field, Some(before), actual))
                {
                    self.pending.push(Pending {
                        pair: place,
                        field,
                        expected: expected.cloned(),
                        actual: actual.cloned(),
                    });
                }
            }
            pair.unsettled != 0
        });
    }
}
