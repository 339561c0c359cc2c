//! A case's actors, and its steps, each of which needs its actors to be there.

use std::collections::HashMap;

use m2parity_engine::{ActorId, Level, Name, UnknownName, Verb};

use super::{Checked, Flaw, check_tick, refuse};
use crate::Result;
use crate::format::case::{Case, CaseFile, Entrance, Step};
use crate::format::limits::STEPS;
use crate::format::yaml::Segment::{Index, Key};

pub(super) fn check(file: &CaseFile) -> Result<()> {
    let case = &file.case;
    let mut lifetimes = Lifetimes::default();
    for (index, entrance) in case.actors.iter().enumerate() {
        let path = [Key("actors"), Index(index)];
        file.at(&path, check_level(case, entrance))?;
        file.at(&path, lifetimes.add_actor(entrance))?;
        file.at(&path, check_tick(case, "spawn", entrance.tick))?;
    }
    lifetimes.add_despawns(&case.steps);

    let mut expanded_steps = 0;
    for (index, step) in case.steps.iter().enumerate() {
        let path = [Key("steps"), Index(index)];
        file.at(&path, check_step(case, step))?;
        // A packet may be about a character that is not there.
        if case.level == Level::Actor {
            file.at(&path, lifetimes.check_presence(case, step, index))?;
        }
        expanded_steps += step.ticks().len() as u64;
        if expanded_steps > STEPS {
            let cause = format!("the repeats come to more than the limit of {STEPS} steps");
            return file.at(&path, refuse("until", cause));
        }
    }
    Ok(())
}

fn check_level(case: &Case, entrance: &Entrance) -> Checked {
    match (case.level, entrance.level()) {
        (Level::Actor, Level::Game) => refuse(
            "x",
            "`x` and `y` need `level: game`; an actor case has `at`",
        ),
        (Level::Game, Level::Actor) => refuse("at", "an actor of a game case needs `x` and `y`"),
        _ => Ok(()),
    }
}

fn check_step(case: &Case, step: &Step) -> Checked {
    let verb = step.action.verb();
    if verb.level() != case.level {
        let (own, level) = (verb.level(), case.level);
        let cause = format!("`{verb}` is a step of `level: {own}`, and this case's is `{level}`");
        return refuse("do", cause);
    }
    if let Err(error) = step.action.check() {
        return refuse(error.argument, error);
    }
    check_tick(case, "tick", step.tick)?;
    if let Some(until) = step.until {
        check_tick(case, "until", until)?;
        if until < step.tick {
            return refuse("until", "`until` is before `tick`");
        }
    }
    if step.every.is_some() && step.until.is_none() {
        return refuse("every", "`every` needs `until`");
    }
    if step.every == Some(0) {
        return refuse("every", "`every` must be at least 1");
    }
    match step.actor {
        Some(_) if !verb.has_actor() => refuse("actor", format!("`{verb}` takes no `actor`")),
        None if verb.has_actor() => refuse("do", format!("`{verb}` needs an `actor`")),
        _ => Ok(()),
    }
}

/// A place in the order of a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    tick: u32,
    /// The step's index within the case.
    index: usize,
}

struct Lifetime {
    spawn: u32,
    despawn: Option<Moment>,
}

/// When each actor is there.
#[derive(Default)]
struct Lifetimes<'c> {
    by_id: HashMap<&'c Name, Lifetime>,
    has_main: bool,
}

impl<'c> Lifetimes<'c> {
    fn add_actor(&mut self, entrance: &'c Entrance) -> Checked {
        let actor = &entrance.actor;
        if let Err(error) = actor.check() {
            return refuse(error.argument, error);
        }
        if actor.id.is_empty() || ActorId::parse(&actor.id).is_horse {
            let cause = "an actor's id must not be empty or end in `.horse`, which names its mount";
            return refuse("id", cause);
        }
        if self.by_id.contains_key(&actor.id) {
            return refuse("id", format!("there is already an actor `{}`", actor.id));
        }
        if actor.main && self.has_main {
            return refuse("main", "only one actor may be `main`");
        }
        self.has_main |= actor.main;
        let lifetime = Lifetime {
            spawn: entrance.tick,
            despawn: None,
        };
        self.by_id.insert(&actor.id, lifetime);
        Ok(())
    }

    /// Of several despawns of one actor, the first counts.
    fn add_despawns(&mut self, steps: &[Step]) {
        for (index, step) in steps.iter().enumerate() {
            let moment = Moment {
                tick: step.tick,
                index,
            };
            if step.action.verb() == Verb::Despawn
                && let Some(actor) = &step.actor
                && let Some(lifetime) = self.by_id.get_mut(actor)
                && lifetime.despawn.is_none_or(|earlier| moment < earlier)
            {
                lifetime.despawn = Some(moment);
            }
        }
    }

    fn check_presence(&self, case: &Case, step: &Step, index: usize) -> Checked {
        let first = step.tick;
        let last = step.ticks().next_back().unwrap_or(first);
        let own = step.actor.iter().map(|name| ("actor", name));
        for (key, name) in own.chain(step.action.other_actor()) {
            let Lifetime { spawn, despawn } = self.by_id.get(name).ok_or_else(|| {
                let known = case.actors.iter().map(|entrance| &entrance.actor.id);
                Flaw::new(key, UnknownName::among("actor", name, known))
            })?;
            if first < *spawn {
                let cause =
                    format!("`{name}` is not there in tick {first}: it spawns in tick {spawn}");
                return refuse(key, cause);
            }
            if let Some(despawn) = despawn
                && *despawn < (Moment { tick: last, index })
            {
                let tick = despawn.tick;
                let cause =
                    format!("`{name}` is not there in tick {last}: it despawns in tick {tick}");
                return refuse(key, cause);
            }
        }
        Ok(())
    }
}
