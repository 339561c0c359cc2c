//! All that the page knows about one case. web/types.d.ts is the script's side of this.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::cast::Cast;
use super::differing::{Differing, differing};
use super::track::Track;
use crate::format::case::scenario::{self, AUTHORITY, Command};
use crate::format::case::{Case, Order, Step};
use crate::format::manifest::SourceKind;
use crate::format::trace::Trace;
use crate::judge::Outcome;
use crate::judge::compare::Comparison;
use crate::report::json::CaseJson;
use crate::suite::Suite;

/// Where the upper of the two traces came from.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Origin {
    /// The golden was changed by accepted deviations, so our engine stood in for it.
    Deviating,
    /// There is no golden, and the case is judged by its `expect:`.
    Stated,
    NoGolden,
    /// A rollback failed, and is shown against the subject's own first run.
    FirstRun,
    #[serde(untagged)]
    Golden(SourceKind),
}

#[derive(Serialize)]
struct Timeline<'a> {
    outcome: CaseJson<'a>,
    origin: Origin,
    yaml: &'a str,
    ticks: u32,
    deltas: &'a [u32],
    has_golden: bool,
    has_subject: bool,
    lanes: Vec<Lane<'a>>,
}

#[derive(Serialize)]
struct Lane<'a> {
    /// As the trace has it. Nothing for the lane of resources.
    name: Option<&'a str>,
    peer: Option<&'a str>,
    actor: Option<&'a str>,
    race: Option<u32>,
    steps: Vec<Step>,
    golden: Track<'a>,
    /// Nothing where it is the golden's.
    subject: Option<Track<'a>>,
    differing: Differing,
}

#[derive(Clone, Copy, Default)]
struct Sides<'a> {
    golden: Option<&'a Trace>,
    subject: Option<&'a Trace>,
    /// With the tick of the first divergence.
    divergence: Option<(&'a Comparison, u32)>,
}

/// The timeline as JSON. A case that the subject did not run still shows its golden.
pub fn json(outcome: &Outcome, suite: &Suite) -> Vec<u8> {
    let origin = match &outcome.provenance {
        _ if outcome.is_breach() => Origin::FirstRun,
        _ if outcome.deviates && outcome.traces.is_some() => Origin::Deviating,
        Some(provenance) => Origin::Golden(provenance.kind),
        None if outcome
            .case
            .as_ref()
            .is_some_and(|file| !file.case.expect.is_empty()) =>
        {
            Origin::Stated
        }
        None => Origin::NoGolden,
    };
    let shows_expected = match origin {
        Origin::Golden(_) | Origin::Deviating | Origin::FirstRun => true,
        // What was expected is only a copy of the subject's trace.
        Origin::Stated => false,
        // It is our engine's, which adds nothing where the subject agrees.
        Origin::NoGolden => outcome.failure().is_some(),
    };
    // Whatever fails here is the outcome's own error, which the page shows.
    let playable = outcome
        .case
        .as_ref()
        .and_then(|file| Some((file, suite.assets(file).ok()?)));
    let stored = (playable.as_ref().filter(|_| outcome.traces.is_none()))
        .and_then(|(file, assets)| suite.golden(file, assets).ok().flatten())
        .and_then(|golden| {
            golden
                .trace
                .read(|ticks| Trace::collect_if_small(ticks))
                .ok()?
        });
    let sides = match &outcome.traces {
        Some(traces) => Sides {
            golden: Some(&traces.expected).filter(|_| shows_expected),
            subject: Some(&traces.actual),
            divergence: outcome
                .failure()
                .filter(|_| shows_expected)
                .map(|difference| (&traces.comparison, difference.first.tick)),
        },
        None => Sides {
            golden: stored.as_ref(),
            ..Sides::default()
        },
    };
    let lanes = playable
        .as_ref()
        .map(|(file, assets)| lanes(sides, &file.case, &Cast::new(&file.case, &assets.pack)));
    let timeline = Timeline {
        outcome: outcome.into(),
        origin,
        yaml: outcome.case.as_ref().map_or("", |file| &file.text),
        ticks: sides
            .golden
            .iter()
            .chain(&sides.subject)
            .map(|trace| trace.ticks)
            .max()
            .unwrap_or(0),
        deltas: outcome.case.as_ref().map_or(&[], |file| &file.case.deltas),
        has_golden: sides.golden.is_some(),
        has_subject: sides.subject.is_some(),
        lanes: lanes.unwrap_or_default(),
    };
    crate::format::json::to_string(&timeline).into_bytes()
}

/// In the order in which the actors appear, peer by peer.
fn lanes<'a>(sides: Sides<'a>, case: &'a Case, cast: &Cast) -> Vec<Lane<'a>> {
    let [mut goldens, mut subjects] = [sides.golden, sides.subject].map(|trace| {
        trace
            .map(|trace| Track::all(trace, case, cast))
            .unwrap_or_default()
    });
    let mut steps = BTreeMap::<_, Vec<_>>::new();
    // With peers, the case's steps are the authority's, and each input is its sender's.
    let authority = case.sync.as_ref().map(|_| AUTHORITY);
    case.steps.iter().for_each(|step| {
        steps
            .entry((authority, step.actor.as_deref()))
            .or_default()
            .push(step.clone())
    });
    for scenario::Step {
        tick,
        node,
        command,
    } in case.sync.iter().flat_map(|scenario| &scenario.steps)
    {
        if let Command::Input {
            step: Order { actor, action, .. },
            ..
        } = command
        {
            let input = Step::new(*tick, actor.clone(), action.clone());
            steps
                .entry((node.as_deref(), actor.as_deref()))
                .or_default()
                .push(input);
        }
    }

    let has_resources = goldens.contains_key(&None) || subjects.contains_key(&None);
    let actors = sides
        .golden
        .into_iter()
        .chain(sides.subject)
        .flat_map(|trace| &trace.actors);
    let mut seen = BTreeSet::new();
    let names = actors
        .map(|name| Some(&**name))
        .filter(|&name| seen.insert(name))
        .chain(has_resources.then_some(None));
    let mut lanes = Vec::from_iter(names.map(|name| {
        let [golden, subject] =
            [&mut goldens, &mut subjects].map(|tracks| tracks.remove(&name).unwrap_or_default());
        let role = name.map(|name| cast.role(name));
        let actor = role.map(|role| role.actor);
        Lane {
            name,
            peer: role.and_then(|role| role.peer),
            actor,
            race: role.and_then(|role| role.race),
            steps: steps
                .remove(&(role.and_then(|role| role.peer), actor))
                .unwrap_or_default(),
            differing: (sides.divergence)
                .map(|(comparison, first)| differing(&golden, &subject, comparison, first))
                .unwrap_or_default(),
            subject: (subject != golden).then(|| subject.without_columns_of(&golden)),
            golden,
        }
    }));
    let mut firsts = BTreeMap::new();
    lanes
        .iter()
        .enumerate()
        .for_each(|(index, lane)| _ = firsts.entry(lane.peer).or_insert(index));
    lanes.sort_by_key(|lane| firsts[&lane.peer]);
    lanes
}
