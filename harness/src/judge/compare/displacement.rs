//! Judging root motion by where each completed motion leaves the actor, not by the way there.

use std::collections::HashMap;

use m2parity_engine::{Field, Motion, Value, Vec3};

use super::{Comparison, Divergence};
use crate::format::case::Case;
use crate::format::json;
use crate::format::trace::{Span, Trace};

/// Each actor's motions and positions in one trace.
#[derive(Default)]
struct Course {
    spans: Vec<Span>,
    positions: Vec<(u32, Vec3)>,
}

fn courses(trace: &Trace) -> HashMap<&str, Course> {
    let mut courses: HashMap<&str, Course> = HashMap::new();
    for span in trace.spans() {
        courses
            .entry(&trace.actors[span.actor as usize])
            .or_default()
            .spans
            .push(span);
    }
    for change in &trace.changes {
        if let (Field::At, Value::Point(at)) = (change.field, &change.value) {
            courses
                .entry(&trace.actors[change.actor as usize])
                .or_default()
                .positions
                .push((change.tick, *at));
        }
    }
    courses
}

impl Course {
    fn before(&self, tick: u32) -> Option<Vec3> {
        self.positions[..self.positions.partition_point(|&(since, _)| since < tick)]
            .last()
            .map(|&(_, at)| at)
    }

    /// From before the tick of its entry to after `last`.
    fn displacement(&self, span: &Span, last: u32, spawn: Vec3) -> Option<Vec3> {
        Some(
            (self.before(last + 1)? - self.before(span.entry).unwrap_or(spawn))
                .map(|axis| (axis * 1000.0).round() / 1000.0),
        )
    }
}

impl Comparison {
    /// The first completed motion whose net displacement differs.
    pub(super) fn displacement(
        &self,
        case: &Case,
        expected: &Trace,
        actual: &Trace,
    ) -> Option<Divergence> {
        let (goldens, subjects) = (courses(expected), courses(actual));
        let of_actor = |actor: &m2parity_engine::Spawn| {
            let (golden, subject) = (goldens.get(&*actor.id)?, subjects.get(&*actor.id));
            golden
                .spans
                .iter()
                .enumerate()
                .filter(|(_, span)| span.completed)
                .find_map(|(index, span)| {
                    // A port may move the actor in the tick of the exit, which can be told apart only if WAIT follows.
                    let carries_on = golden
                        .spans
                        .get(index + 1)
                        .is_some_and(|next| next.motion.motion != Motion::WAIT);
                    let last = |span: &Span| {
                        span.exit.map_or(case.ticks - 1, |exit| {
                            exit.saturating_sub(carries_on.into())
                        })
                    };
                    let expected = golden.displacement(span, last(span), actor.at)?;
                    // With slack, the subject's own entry and exit may be a tick off.
                    let own = subject
                        .and_then(|course| course.spans.get(index))
                        .filter(|own| own.motion == span.motion)
                        .unwrap_or(span);
                    let actual =
                        subject.and_then(|course| course.displacement(own, last(own), actor.at));
                    let agrees = |at: Vec3| {
                        let axes = <[f32; 3]>::from(expected)
                            .into_iter()
                            .zip(<[f32; 3]>::from(at));
                        axes.into_iter()
                            .all(|(a, b)| self.profile.numbers_agree("at", a, b))
                    };
                    (!actual.is_some_and(agrees)).then(|| Divergence {
                        tick: last(span),
                        actor: Some(actor.id.clone()),
                        what: format!("displacement by {}", span.motion),
                        expected: Some(json::to_string(&expected)),
                        actual: actual.map(|actual| json::to_string(&actual)),
                    })
                })
        };
        let actors = case
            .actors
            .iter()
            .filter(|_| self.fields.contains(&Field::At));
        actors
            .filter_map(|entrance| of_actor(&entrance.actor))
            .min_by_key(|divergence| divergence.tick)
    }
}
