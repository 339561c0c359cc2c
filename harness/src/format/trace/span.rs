//! Motions from entry to exit, worked out from a trace's changes.

use m2parity_engine::{Field, Key, Play, RecordType, Value};

use super::lifetime::despawned_in;
use super::{ActorState, Tick, Trace};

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
    /// Every motion of every actor, in the order of their entry.
    pub fn spans(&self) -> Vec<Span> {
        let horses = self.horses();
        let mut spans = Spans {
            all: Vec::new(),
            open: vec![None; self.actors.len()],
        };
        let mut replay = self.replay();
        while let Some(tick) = replay.next() {
            // These come first, since an id may be added again in the tick of its despawn.
            let despawned = despawned_in(tick, &horses);
            for &actor in &despawned {
                spans.exit(actor, tick.number);
            }
            let plays = writing(tick, RecordType::Play).filter(|actor| !despawned.contains(actor));
            let restarts = changing(tick, &[Field::Motion, Field::Start]);
            for actor in restarts.chain(plays) {
                spans.enter(actor, &replay.states[actor as usize], tick.number);
            }
            for actor in changing(tick, &[Field::Time]) {
                spans.note_time(actor, &replay.states[actor as usize]);
            }
        }
        spans.all
    }
}

/// The actors that change one of these fields in the tick.
fn changing(tick: Tick, fields: &[Field]) -> impl Iterator<Item = u32> {
    let changes = tick.changes.iter();
    changes
        .filter(|change| fields.contains(&change.field))
        .map(|change| change.actor)
}

/// The actors that have a record of this type in the tick.
fn writing(tick: Tick, kind: RecordType) -> impl Iterator<Item = u32> {
    let lines = tick.records.iter();
    lines
        .filter(move |line| line.kind == Some(kind))
        .filter_map(|line| line.actor)
}

struct Spans {
    all: Vec<Span>,
    /// By actor: the index of the span that has no exit yet.
    open: Vec<Option<usize>>,
}

impl Spans {
    fn open_span(&mut self, actor: u32) -> Option<&mut Span> {
        Some(&mut self.all[self.open[actor as usize]?])
    }

    /// An actor enters at most one motion in a tick: the one that it ends the tick with.
    fn enter(&mut self, actor: u32, state: &ActorState, tick: u32) {
        let has_entered = self.open_span(actor).is_some_and(|span| span.entry == tick);
        let Some(motion) = state.key().filter(|_| !has_entered) else {
            return;
        };
        self.exit(actor, tick);
        self.open[actor as usize] = Some(self.all.len());
        self.all.push(Span {
            actor,
            motion,
            once: state.get(Field::Play) == Some(&Value::Play(Play::Once)),
            entry: tick,
            exit: None,
            completed: false,
        });
    }

    fn note_time(&mut self, actor: u32, state: &ActorState) {
        if let Some(span) = self.open_span(actor)
            && let Some(time) = state.number(Field::Time)
            && let Some(end) = state.number(Field::End)
        {
            span.completed |= span.once && time > end;
        }
    }

    fn exit(&mut self, actor: u32, tick: u32) {
        if let Some(index) = self.open[actor as usize].take() {
            self.all[index].exit = Some(tick);
        }
    }
}
