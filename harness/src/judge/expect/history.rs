//! A trace, indexed for questions about any actor in any tick.

use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;
use m2parity_engine::{Field, Value};

use crate::format::trace::{ActorState, Change, Line, Span, Trace};

/// What [`ActorState::normalised_time`] reads.
pub(super) const NORMALISED_TIME_FIELDS: [Field; 5] = [
    Field::Time,
    Field::Start,
    Field::End,
    Field::Frames,
    Field::Speed,
];

pub(crate) struct History<'t> {
    pub trace: &'t Trace,
    actors: HashMap<&'t str, ActorHistory<'t>>,
    /// The records of each actor, and under `None` everyone's.
    records: HashMap<Option<&'t str>, Vec<&'t Line>>,
}

#[derive(Default)]
struct ActorHistory<'t> {
    /// Sorted by field, and then by tick.
    changes: Vec<&'t Change>,
    spans: Vec<Span>,
    lifetimes: Vec<Range<u32>>,
}

impl<'t> History<'t> {
    pub fn of(trace: &'t Trace) -> Self {
        let mut histories: Vec<_> = trace
            .actors
            .iter()
            .map(|_| ActorHistory::default())
            .collect();
        for change in &trace.changes {
            histories[change.actor as usize].changes.push(change);
        }
        for history in &mut histories {
            history.changes.sort_by_key(|change| change.field);
        }
        for span in trace.spans() {
            histories[span.actor as usize].spans.push(span);
        }
        for lifetime in trace.lifetimes() {
            histories[lifetime.actor as usize]
                .lifetimes
                .push(lifetime.ticks);
        }
        let mut records = HashMap::<_, Vec<_>>::default();
        records.insert(None, trace.records.iter().collect());
        for line in &trace.records {
            let Some(actor) = line.actor else { continue };
            let name = &*trace.actors[actor as usize];
            records.entry(Some(name)).or_default().push(line);
        }
        Self {
            trace,
            actors: trace
                .actors
                .iter()
                .map(|name| &**name)
                .zip(histories)
                .collect(),
            records,
        }
    }

    pub fn knows(&self, actor: &str) -> bool {
        self.actors.contains_key(actor)
    }

    /// Whether the actor, or a horse's rider, has despawned by the end of the tick and is not back.
    pub fn has_left(&self, actor: &str, tick: u32) -> bool {
        let lifetimes = self.actors.get(actor).map_or(&[][..], |it| &it.lifetimes);
        let begun = &lifetimes[..lifetimes.partition_point(|lifetime| lifetime.start <= tick)];
        begun.last().is_some_and(|lifetime| lifetime.end <= tick)
    }

    /// As last reported by the end of the tick.
    pub fn value(&self, actor: &str, field: Field, tick: u32) -> Option<&'t Value<'static>> {
        let changes = &self.actors.get(actor)?.changes;
        let earlier = &changes
            [..changes.partition_point(|change| (change.field, change.tick) <= (field, tick))];
        earlier
            .last()
            .filter(|change| change.field == field && tick < self.trace.ticks)
            .map(|change| &change.value)
    }

    pub fn normalised_time(&self, actor: &str, tick: u32) -> Option<f32> {
        let mut state = ActorState::default();
        for field in NORMALISED_TIME_FIELDS {
            state.set(field, self.value(actor, field, tick)?.clone());
        }
        state.normalised_time()
    }

    pub fn records(&self, actor: Option<&'t str>, ticks: RangeInclusive<u32>) -> &[&'t Line] {
        within(
            self.records.get(&actor).map_or(&[], Vec::as_slice),
            ticks,
            |line| line.tick,
        )
    }

    /// The motions that it entered in those ticks.
    pub fn spans(&self, actor: &str, ticks: RangeInclusive<u32>) -> &[Span] {
        within(
            self.actors.get(actor).map_or(&[], |history| &history.spans),
            ticks,
            |span| span.entry,
        )
    }
}

fn within<T>(sorted: &[T], ticks: RangeInclusive<u32>, tick: impl Fn(&T) -> u32) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| tick(item) < *ticks.start())..];
    &rest[..rest.partition_point(|item| tick(item) <= *ticks.end())]
}
