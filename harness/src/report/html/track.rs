//! What one trace says about each actor, ready to draw.

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::resource::MotionData;
use m2parity_engine::{Field, Key, RecordType, Value};
use serde::Serialize;

use super::bands::{Band, Bands};
use super::cast::Cast;
use super::column::Column;
use crate::format::case::Case;
use crate::format::trace::{Line, Span, Trace};

#[derive(Default, PartialEq, Serialize)]
pub struct Track<'a> {
    /// A subject's column is nothing where it is the golden's.
    columns: BTreeMap<Field, Option<Column<'a>>>,
    normalised: Option<Column<'a>>,
    bars: Vec<Bar>,
    bands: Vec<Band>,
    #[serde(serialize_with = "briefly")]
    pub records: Vec<&'a Line>,
    #[serde(skip)]
    pub changes: BTreeMap<Field, Vec<(u32, &'a Value<'static>)>>,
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
struct Progress {
    data: Option<Arc<MotionData>>,
    bands: Bands,
    normalised: Vec<(u32, Option<f32>)>,
}

impl<'a> Track<'a> {
    /// By the actor's name. Records about resources are under no name.
    pub fn all(trace: &'a Trace, case: &Case, cast: &Cast) -> BTreeMap<Option<&'a str>, Self> {
        let mut tracks = Self::replayed(trace, case, cast);
        let mut resources = Self::default();
        for line in &trace.records {
            line.actor
                .map_or(&mut resources, |actor| &mut tracks[actor as usize])
                .records
                .push(line);
        }
        for change in &trace.changes {
            tracks[change.actor as usize]
                .changes
                .entry(change.field)
                .or_default()
                .push((change.tick, &change.value));
        }
        for track in &mut tracks {
            track.columns = track
                .changes
                .iter()
                .map(|(&field, changes)| (field, Some(Column::exact(changes))))
                .collect();
        }
        let resources = (!resources.records.is_empty()).then_some((None, resources));
        trace
            .actors
            .iter()
            .map(|name| Some(&**name))
            .zip(tracks)
            .chain(resources)
            .collect()
    }

    /// Each actor's bars, bands and normalised time.
    fn replayed(trace: &Trace, case: &Case, cast: &Cast) -> Vec<Self> {
        let roles = Vec::from_iter(trace.actors.iter().map(|name| cast.role(name)));
        let mut actors =
            Vec::from_iter(roles.iter().map(|_| (Self::default(), Progress::default())));
        let (mut replay, mut spans) = (trace.replay(), trace.spans().into_iter().peekable());
        while let Some(tick) = replay.next() {
            let of_kind = |kind| {
                let lines = tick
                    .records
                    .iter()
                    .filter(move |line| line.kind == Some(kind));
                lines.filter_map(|line| Some((line.actor? as usize, line)))
            };
            // A splash runs on the attack clock, so it belongs to the motion that the tick began
            // with.
            for (actor, line) in of_kind(RecordType::Event) {
                let Progress { data, bands, .. } = &mut actors[actor].1;
                data.iter().for_each(|data| bands.event(line, data));
            }
            for change in tick
                .changes
                .iter()
                .filter(|change| matches!(change.field, Field::Motion | Field::Variant))
            {
                let actor = change.actor as usize;
                actors[actor].1.data = cast.data(roles[actor], &replay.states[actor]);
            }
            while let Some(Span {
                actor,
                motion,
                once,
                entry,
                exit,
                completed,
            }) = spans.next_if(|span| span.entry == tick.number)
            {
                let (track, Progress { data, .. }) = &mut actors[actor as usize];
                let file = data.as_ref().map(|data| data.file.clone());
                track.bars.push(Bar {
                    motion,
                    once,
                    entry,
                    exit,
                    completed,
                    file,
                });
            }
            let dt = case.deltas[(tick.number as usize + 1) % case.deltas.len()] as f32 / 1000.0;
            for actor in tick
                .changes
                .chunk_by(|a, b| a.actor == b.actor)
                .map(|changes| changes[0].actor as usize)
            {
                let (
                    state,
                    Progress {
                        data,
                        bands,
                        normalised,
                    },
                ) = (&replay.states[actor], &mut actors[actor].1);
                bands.state(tick.number, state, data.as_deref(), dt);
                normalised.push((tick.number, state.normalised_time()));
            }
            of_kind(RecordType::Despawn)
                .for_each(|(actor, _)| actors[actor].1.bands.close(tick.number));
        }
        let finish = |(
            track,
            Progress {
                bands, normalised, ..
            },
        )| Self {
            bands: bands.list,
            normalised: Some(Column::rounded(&normalised)),
            ..track
        };
        actors.into_iter().map(finish).collect()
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
