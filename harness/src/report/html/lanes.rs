//! One lane for each actor: its steps, both its tracks and their differences.

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::ActorId;
use serde::Serialize;

use super::differences::Mark;
use super::identities::Identities;
use super::track::Track;
use crate::format::case::scenario::{AUTHORITY, Command};
use crate::format::case::{Case, Order, Step};
use crate::format::trace::Trace;
use crate::judge::compare::Difference;

#[derive(Serialize)]
pub struct Lane<'a> {
    /// As the trace has it. Nothing for the lane of what belongs to no actor.
    name: Option<&'a str>,
    peer: Option<&'a str>,
    actor: Option<&'a str>,
    race: Option<u32>,
    is_horse: bool,
    /// Each body sphere's x, y and radius.
    body: Vec<[f32; 3]>,
    steps: Vec<Step>,
    golden: Track<'a>,
    /// Nothing where it is the golden's.
    subject: Option<Track<'a>>,
    differences: Vec<Mark>,
}

/// In the order in which the actors appear, peer by peer. The golden's trace comes first.
pub fn all<'a>(
    traces: [Option<&'a Trace>; 2],
    differences: &[(Difference, bool)],
    case: &'a Case,
    identities: &Identities,
) -> Vec<Lane<'a>> {
    let tracks = traces.map(|trace| trace.map(|trace| Track::all(trace, case, identities)));
    let [mut goldens, mut subjects] = tracks.map(Option::unwrap_or_default);
    let mut steps = steps_by_lane(case);
    let mut differences_by_lane = BTreeMap::<_, Vec<_>>::new();
    for entry @ (difference, _) in differences {
        let of_lane = differences_by_lane.entry(difference.actor.as_deref());
        of_lane.or_default().push(entry);
    }

    let mut names = Vec::from_iter(actor_names(traces, case).map(Some));
    if goldens.contains_key(&None) || subjects.contains_key(&None) {
        names.push(None);
    }
    let mut lanes = Vec::new();
    for name in names {
        let golden = goldens.remove(&name).unwrap_or_default();
        let subject = subjects.remove(&name).unwrap_or_default();
        let identity = name.map(|name| identities.of(name));
        let (peer, actor) = (
            identity.and_then(|identity| identity.peer),
            identity.map(|identity| identity.actor),
        );
        let race = identity.and_then(|identity| identity.race);
        let own = differences_by_lane.get(&name).into_iter().flatten();
        let marks = own.map(|(it, is_cause)| Mark::of(it, *is_cause, &golden, &subject));
        lanes.push(Lane {
            name,
            peer,
            actor,
            race,
            is_horse: actor.is_some_and(|actor| ActorId::parse(actor).is_horse),
            body: race.map(|race| identities.body(race)).unwrap_or_default(),
            steps: steps.remove(&(peer, actor)).unwrap_or_default(),
            differences: marks.collect(),
            subject: (subject != golden).then(|| subject.without_columns_of(&golden)),
            golden,
        });
    }
    let mut first_of_peer = BTreeMap::new();
    for (index, lane) in lanes.iter().enumerate() {
        first_of_peer.entry(lane.peer).or_insert(index);
    }
    lanes.sort_by_key(|lane| first_of_peer[&lane.peer]);
    lanes
}

/// A character that is never added still has a lane, for the packets about it.
fn actor_names<'a>(
    traces: [Option<&'a Trace>; 2],
    case: &'a Case,
) -> impl Iterator<Item = &'a str> {
    let traced = traces.into_iter().flatten().flat_map(|trace| &trace.actors);
    let characters = case.actors.iter().filter(|it| it.character.is_some());
    let names = traced.chain(characters.map(|entrance| &entrance.actor.id));
    let mut seen = BTreeSet::new();
    names.map(|name| &**name).filter(move |&it| seen.insert(it))
}

/// By peer and actor.
fn steps_by_lane(case: &Case) -> BTreeMap<(Option<&str>, Option<&str>), Vec<Step>> {
    let mut steps = BTreeMap::<_, Vec<_>>::new();
    let mut add = |peer, actor, step| steps.entry((peer, actor)).or_default().push(step);
    for entrance in &case.actors {
        if let Some(arrival) = entrance.arrival() {
            let step = Step::new(entrance.tick, None, arrival);
            add(None, Some(&*entrance.actor.id), step);
        }
    }
    // With peers, the case's steps are the authority's, and each input is its sender's.
    let authority = case.sync.as_ref().map(|_| AUTHORITY);
    let main = case.actors.iter().find(|entrance| entrance.actor.main);
    for step in &case.steps {
        let player = main.filter(|_| step.action.verb().is_input());
        let actor = step.actor.as_ref().or(player.map(|main| &main.actor.id));
        add(authority, actor.map(|actor| &**actor), step.clone());
    }
    for sent in case.sync.iter().flat_map(|scenario| &scenario.steps) {
        if let Command::Input { step, .. } = &sent.command {
            let Order { actor, action, .. } = step;
            let input = Step::new(sent.tick, actor.clone(), action.clone());
            add(sent.node.as_deref(), actor.as_deref(), input);
        }
    }
    steps
}
