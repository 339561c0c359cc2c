//! Making a case valid again after parts of it have been added, moved or removed.

use std::collections::HashMap;
use std::ops::Range;

use m2parity_engine::{Level, Name, Verb};

use crate::format::case::{Case, Step};

/// For each actor, the ticks in which a step may name it.
type Stays = HashMap<Name, Range<u32>>;

/// What a case has the subject do, without what it says of that.
pub fn played_part(case: &Case) -> Case {
    Case {
        title: String::new(),
        rules: Vec::new(),
        sync: None,
        expect: Vec::new(),
        ..case.clone()
    }
}

/// Puts the steps in order, and drops or shortens those that would fall outside the case or an
/// actor's stay.
pub fn mended(mut case: Case) -> Case {
    case.actors.retain(|entrance| entrance.tick < case.ticks);
    case.steps.sort_by_key(|step| step.tick);

    let mut stays = Stays::new();
    for entrance in &case.actors {
        let first = match case.level {
            Level::Actor => entrance.tick,
            // A packet or a click may be about a character that is not there.
            Level::Game => 0,
        };
        stays.insert(entrance.actor.id.clone(), first..case.ticks);
    }
    let ticks = case.ticks;
    case.steps
        .retain_mut(|step| !is_despawn(step) || end_stay(step, &mut stays, ticks));
    case.steps
        .retain_mut(|step| is_despawn(step) || fit_within_stays(step, &stays, ticks));
    case
}

fn is_despawn(step: &Step) -> bool {
    step.action.verb() == Verb::Despawn
}

/// Says whether this is the actor's first `despawn` within its stay, the only one that is valid.
fn end_stay(despawn: &mut Step, stays: &mut Stays, ticks: u32) -> bool {
    let Some(stay) = despawn.actor.as_ref().and_then(|id| stays.get_mut(id)) else {
        return false;
    };
    if stay.end != ticks || !stay.contains(&despawn.tick) {
        return false;
    }
    stay.end = despawn.tick;
    (despawn.until, despawn.every) = (None, None);
    true
}

/// Cuts its repeats short, and says whether its first tick fits.
fn fit_within_stays(step: &mut Step, stays: &Stays, ticks: u32) -> bool {
    let other = step.action.other_actor().map(|(_, id)| id);
    let mut allowed = 0..ticks;
    for id in step.actor.iter().chain(other) {
        let Some(stay) = stays.get(id) else {
            return false;
        };
        allowed = allowed.start.max(stay.start)..allowed.end.min(stay.end);
    }
    if !allowed.contains(&step.tick) {
        return false;
    }
    let until = step.until.map(|until| until.min(allowed.end - 1));
    step.until = until.filter(|&until| until > step.tick);
    step.every = step.until.and(step.every);
    true
}
