//! Being fair to a port that keeps time in 64 bits.
//!
//! Ticks and clips last whole milliseconds, so a clock often lands exactly on an end. Rounding then
//! decides the tick, and with it the order of the rolls and all that follows. No tolerance can
//! forgive that. So where such a port differs from a golden, the engine takes the golden's place
//! with a 64-bit clock, and resolves each tie as the port did.

use std::collections::BTreeSet;

use m2parity_engine::{ActorId, Field, Mistake, Mistakes, Name, RecordType};

use super::compare::{Comparison, Difference, Failure};
use crate::Result;
use crate::format::case::CaseFile;
use crate::format::profile::Profile;
use crate::format::trace::Trace;
use crate::subject::Job;
use crate::subject::engine::Model;

/// Enough to tip a tie, also after an earlier skew, and well within the tolerance of times.
const SKEWS: [f32; 4] = [2e-5, -2e-5, 2e-4, -2e-4];
/// The most ticks after which a tie is looked for.
const LATEST_SHOWING: u32 = 120;
/// The most actors × ticks that are run for one case.
const EFFORT: u64 = 2_000_000;
/// From this `age` on, 32 bits hold a time less well than to the largest skew.
const OLD_AGE: f32 = 1024.0;

/// The tick of the first difference.
type Reach = u32;
const WHOLE: Reach = Reach::MAX;

/// What stands in for a golden.
pub struct StandIn {
    pub model: Model,
    pub expected: Trace,
    /// Narrower than the one asked for if the case's clocks are old.
    pub comparison: Comparison,
}

/// A stand-in that the subject follows further than the golden, if there is one.
pub fn stand_in(
    job: Job,
    mistakes: Mistakes,
    comparison: &Comparison,
    golden: &Trace,
    actual: &Trace,
) -> Result<Option<StandIn>> {
    let wide = mistakes.with(Mistake::WideClock);
    let (model, mut best) = Search::new(job, actual).follow(wide, comparison);
    let mut candidate = (model, comparison.clone(), None);
    if best != [WHOLE; 2]
        && let Some(young) = without_ages(job.case)
    {
        // With 64 bits an actor's age plays no part, but for the times that it reports.
        let (job, comparison) = (
            Job {
                case: &young,
                ..job
            },
            without_times(comparison),
        );
        let (model, progress) = Search::new(job, actual).follow(wide, &comparison);
        if progress > best {
            (best, candidate) = (progress, (model, comparison, Some(young)));
        }
    }

    let of_golden = |comparison: &Comparison| -> Result<Reach> {
        let first = comparison.first(&mut golden.walk(), &mut actual.walk())?;
        Ok(first.map_or(WHOLE, |first| first.tick))
    };
    if best <= [of_golden(&course_only(comparison))?, of_golden(comparison)?] {
        return Ok(None);
    }
    // The engine may speak only for a golden that it reproduces.
    let exact = Comparison {
        profile: Profile::default(),
        ..comparison.clone()
    };
    if exact
        .first(&mut golden.walk(), &mut job.on_engine(mistakes))?
        .is_some()
    {
        return Ok(None);
    }
    let (model, comparison, young) = candidate;
    let case = young.as_ref().unwrap_or(job.case);
    Ok(Some(StandIn {
        expected: Job { case, ..job }.on_engine(model.clone()).into_trace()?,
        model,
        comparison,
    }))
}

/// The model with those mistakes that the subject follows furthest.
pub fn follow(job: Job, mistakes: Mistakes, comparison: &Comparison, actual: &Trace) -> Model {
    let wide = mistakes.with(Mistake::WideClock);
    Search::new(job, actual).follow(wide, comparison).0
}

struct Search<'a> {
    job: Job<'a>,
    actual: &'a Trace,
    effort: u64,
}

impl<'a> Search<'a> {
    fn new(job: Job<'a>, actual: &'a Trace) -> Self {
        Self {
            job,
            actual,
            effort: 0,
        }
    }

    /// Gives the best model, and how far the subject follows its course and all of it.
    fn follow(mut self, mistakes: Mistakes, whole: &Comparison) -> (Model, [Reach; 2]) {
        let course = course_only(whole);
        let mut model = Model::from(mistakes);
        let mut best = (
            model.clone(),
            [&course, whole].map(|it| self.parting(&model, it).tick),
        );
        // Without slack, a tie shows in its own tick. A port with mistakes of its own can be
        // followed only in what it has right.
        for guide in [
            &without_slack(whole),
            &without_slack(&course),
            &course,
            whole,
        ] {
            if best.1 == [WHOLE; 2] {
                break;
            }
            if self.tip_ties(&mut model, guide) {
                let progress = [&course, whole].map(|it| self.parting(&model, it).tick);
                if progress > best.1 {
                    best = (model.clone(), progress);
                }
            }
        }
        best
    }

    /// Adds skews for as long as one puts off the first difference, and says whether any did.
    fn tip_ties(&mut self, model: &mut Model, guide: &Comparison) -> bool {
        let known = model.skews.len();
        let mut parting = self.parting(model, guide);
        while parting.tick != WHOLE && self.effort < EFFORT {
            let Some(better) = self.tip_one(model, guide, &parting) else {
                break;
            };
            (*model, parting) = better;
        }
        model.skews.len() > known
    }

    fn tip_one(
        &mut self,
        model: &Model,
        guide: &Comparison,
        parting: &Parting,
    ) -> Option<(Model, Parting)> {
        let reach = parting.tick;
        // Two actors' ties in one tick may fall opposite ways.
        for actor in [None].into_iter().chain(parting.actor.clone().map(Some)) {
            let near = (reach.saturating_sub(guide.profile.slack())..=reach).rev();
            let mut suspects = Vec::from_iter(near.map(|tick| vec![tick]));
            suspects.push(self.quiet_ticks_before(reach, actor.as_deref()));
            for ticks in suspects {
                for seconds in SKEWS {
                    let skewed = model.skewed(&ticks, &actor, seconds);
                    let later = self.parting(&skewed, guide);
                    if later.is_after(parting) {
                        return Some((skewed, later));
                    }
                }
            }
        }
        None
    }

    /// A tie that wrote no record may show much later, as the end of a turn does in the heading.
    fn quiet_ticks_before(&self, reach: Reach, actor: Option<&str>) -> Vec<u32> {
        let index = actor.and_then(|actor| self.actual.actor_index(actor));
        let mut ticks = BTreeSet::from_iter(reach.saturating_sub(LATEST_SHOWING)..reach);
        for line in &self.actual.records {
            if index.is_none() || line.actor == index {
                ticks.remove(&line.tick);
            }
        }
        ticks.into_iter().collect()
    }

    fn parting(&mut self, model: &Model, comparison: &Comparison) -> Parting {
        let mut engine = self.job.on_engine(model.clone());
        let parting = match comparison.earliest(&mut engine, &mut self.actual.walk()) {
            Ok(Some(failure)) => Parting::of(&failure),
            Ok(None) => Parting::at(WHOLE),
            // Another course may lead to what the format does not cover.
            Err(_) => Parting::at(0),
        };
        let case = &self.job.case.case;
        self.effort +=
            u64::from(parting.tick.min(case.ticks) + 1) * case.actors.len().max(1) as u64;
        parting
    }
}

/// Where a model and the subject first differ.
struct Parting {
    tick: Reach,
    /// The first that differs there, and how many do.
    actor: Option<Name>,
    count: usize,
}

impl Parting {
    fn at(tick: Reach) -> Self {
        Self {
            tick,
            actor: None,
            count: usize::MAX,
        }
    }

    fn of(failure: &Failure) -> Self {
        let Difference { tick, actor, .. } = &failure.first;
        let in_tick = failure.differences.iter().filter(|it| it.tick == *tick);
        Self {
            tick: *tick,
            actor: actor.as_ref().map(|id| ActorId::parse(id).declared.into()),
            count: BTreeSet::from_iter(in_tick.map(|it| &it.actor)).len(),
        }
    }

    fn is_after(&self, other: &Self) -> bool {
        self.tick > other.tick || (self.tick == other.tick && self.count < other.count)
    }
}

/// Of what decides which motions play when.
fn course_only(comparison: &Comparison) -> Comparison {
    let mut course = comparison.clone();
    course.records.retain(|kind| {
        use RecordType::*;
        matches!(kind, Pick | Play | Rewind | Hit | Despawn)
    });
    (course.fields).retain(|field| matches!(field, Field::Motion | Field::Variant | Field::Dead));
    course.omitted.insert((RecordType::Play, "blend".into()));
    course.omitted.insert((RecordType::Rewind, "time".into()));
    course
}

fn without_slack(comparison: &Comparison) -> Comparison {
    let mut strict = comparison.clone();
    strict.profile.slack = Some(0);
    strict
}

fn without_times(comparison: &Comparison) -> Comparison {
    let mut timeless = comparison.clone();
    for field in [Field::Time, Field::Start, Field::End, Field::Queue] {
        timeless.fields.remove(&field);
    }
    timeless.omitted.insert((RecordType::Rewind, "time".into()));
    timeless
}

/// Nothing if no actor is old.
fn without_ages(file: &CaseFile) -> Option<CaseFile> {
    let mut ages = file.case.actors.iter().map(|entrance| entrance.actor.age);
    let mut young = ages.any(|age| age >= OLD_AGE).then(|| file.clone())?;
    for entrance in &mut young.case.actors {
        entrance.actor.age = 0.0;
    }
    Some(young)
}
