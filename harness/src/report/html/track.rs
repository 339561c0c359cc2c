//! What one trace says about each actor, ready to draw.

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::resource::MotionData;
use m2parity_engine::{Field, Key, RecordType};
use serde::Serialize;
use strum::{EnumCount, IntoEnumIterator};

use super::bands::{Band, Bands, TickLengths};
use super::column::Column;
use super::identities::Identities;
use crate::format::case::Case;
use crate::format::trace::{ActorState, Lifetime, Line, Span, Trace};

#[derive(Default, PartialEq, Serialize)]
pub struct Track<'a> {
    /// A subject's column is nothing where it is the golden's.
    columns: BTreeMap<Field, Option<Column<'a>>>,
    normalised: Option<Column<'a>>,
    presence: Vec<Stay>,
    bars: Vec<Bar>,
    bands: Vec<Band>,
    #[serde(serialize_with = "briefly")]
    records: Vec<&'a Line>,
}

/// The ticks at whose end the actor is there.
#[derive(PartialEq, Serialize)]
struct Stay {
    from: u32,
    to: u32,
}

#[derive(PartialEq, Serialize)]
struct Bar {
    motion: Key,
    once: bool,
    entry: u32,
    exit: Option<u32>,
    completed: bool,
    file: Option<Arc<str>>,
}

/// As pairs of a tick and the fields that the lane does not already tell.
fn briefly<S: serde::Serializer>(lines: &[&Line], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines.iter().map(|line| {
        let mut fields = line.fields();
        fields.retain(|key, _| key != "tick" && key != "actor");
        (line.tick, fields)
    }))
}

/// What is worked out for an actor while its trace is replayed.
#[derive(Default)]
struct Replayed {
    /// Of the motion that it is playing.
    data: Option<Arc<MotionData>>,
    bars: Vec<Bar>,
    bands: Bands,
    normalised: Vec<(u32, Option<f32>)>,
}

impl Replayed {
    /// By the actor's index in the trace.
    fn all(trace: &Trace, case: &Case, identities: &Identities) -> Vec<Self> {
        let by_actor = Vec::from_iter(trace.actors.iter().map(|name| identities.of(name)));
        let mut actors = Vec::from_iter(by_actor.iter().map(|_| Self::default()));
        let mut spans = trace.spans().into_iter().peekable();
        let mut replay = trace.replay();
        while let Some(tick) = replay.next() {
            let of_kind = |kind| {
                let lines = tick.records.iter();
                let lines = lines.filter(move |line| line.kind == Some(kind));
                lines.filter_map(|line| Some((line.actor? as usize, line)))
            };
            // A splash runs on the attack clock, so it is of the motion that the tick began with.
            for (index, line) in of_kind(RecordType::Event) {
                let actor = &mut actors[index];
                if let Some(data) = &actor.data {
                    actor.bands.event(line, data);
                }
            }
            for change in tick.changes {
                if matches!(change.field, Field::Motion | Field::Variant) {
                    let index = change.actor as usize;
                    actors[index].data = identities.data(by_actor[index], &replay.states[index]);
                }
            }
            while let Some(span) = spans.next_if(|span| span.entry == tick.number) {
                actors[span.actor as usize].add_bar(&span);
            }
            for (index, _) in of_kind(RecordType::Despawn) {
                actors[index].bands.close(tick.number);
            }
            let seconds_of =
                |tick: u32| case.deltas[tick as usize % case.deltas.len()] as f32 / 1e3;
            let lengths = TickLengths {
                this: seconds_of(tick.number),
                next: seconds_of(tick.number + 1),
            };
            for changes in tick.changes.chunk_by(|a, b| a.actor == b.actor) {
                let index = changes[0].actor as usize;
                actors[index].add_state(tick.number, &replay.states[index], lengths);
            }
        }
        actors
    }

    fn add_bar(&mut self, span: &Span) {
        self.bars.push(Bar {
            motion: span.motion,
            once: span.once,
            entry: span.entry,
            exit: span.exit,
            completed: span.completed,
            file: self.data.as_ref().map(|data| data.file.clone()),
        });
    }

    fn add_state(&mut self, tick: u32, state: &ActorState, lengths: TickLengths) {
        self.bands.state(tick, state, self.data.as_deref(), lengths);
        self.normalised.push((tick, state.normalised_time()));
    }

    fn into_track<'a>(self) -> Track<'a> {
        Track {
            normalised: Some(Column::rounded(&self.normalised)),
            bars: self.bars,
            bands: self.bands.list,
            ..Track::default()
        }
    }
}

impl<'a> Track<'a> {
    /// By the actor's name. Records about resources are under no name.
    pub fn all(
        trace: &'a Trace,
        case: &Case,
        identities: &Identities,
    ) -> BTreeMap<Option<&'a str>, Self> {
        let replayed = Replayed::all(trace, case, identities);
        let mut tracks: Vec<Self> = replayed.into_iter().map(Replayed::into_track).collect();
        let mut resources = Self::default();
        for line in &trace.records {
            match line.actor {
                Some(actor) => tracks[actor as usize].records.push(line),
                None => resources.records.push(line),
            }
        }
        for Lifetime { actor, ticks } in trace.lifetimes() {
            let (from, to) = (ticks.start, ticks.end);
            tracks[actor as usize].presence.push(Stay { from, to });
        }
        let mut changes = vec![[const { Vec::new() }; Field::COUNT]; tracks.len()];
        for change in &trace.changes {
            let of_field = &mut changes[change.actor as usize][change.field as usize];
            of_field.push((change.tick, &change.value));
        }
        for (track, by_field) in tracks.iter_mut().zip(changes) {
            let reported = Field::iter().zip(by_field).filter(|(_, it)| !it.is_empty());
            let columns = reported.map(|(field, changes)| (field, Some(Column::exact(&changes))));
            track.columns = columns.collect();
        }
        let names = trace.actors.iter().map(|name| Some(&**name));
        let mut by_name = BTreeMap::from_iter(names.zip(tracks));
        if !resources.records.is_empty() {
            by_name.insert(None, resources);
        }
        by_name
    }

    /// The index of a record among its own. Of two alike in one tick, the second is the odd one.
    pub fn place_of(&self, line: &Line) -> Option<usize> {
        let end = self.records.partition_point(|own| own.tick <= line.tick);
        let of_tick = (0..end).rev();
        let mut of_tick = of_tick.take_while(|&index| self.records[index].tick == line.tick);
        of_tick.find(|&index| self.records[index].json == line.json)
    }

    /// Leaves out the columns that the page can take from the golden.
    pub fn without_columns_of(mut self, golden: &Self) -> Self {
        for (field, column) in &mut self.columns {
            column.take_if(|column| {
                golden.columns.get(field).and_then(Option::as_ref) == Some(column)
            });
        }
        self
    }
}
