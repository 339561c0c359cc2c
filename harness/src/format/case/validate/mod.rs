//! What a case must satisfy beyond its shape.

mod expectations;
mod scenario;

use std::collections::HashMap;
use std::path::{Component, Path};

use m2parity_engine::{Generator, Name, UnknownName, Verb};

use super::{CaseFile, Step};
use crate::Result;
use crate::format::limits;
use crate::format::yaml::Segment::{Index, Key};

/// A place in the order of a run: the tick, and the step's index within the case.
type Moment = (u32, usize);

struct Stay {
    spawn: u32,
    despawn: Option<Moment>,
}

impl CaseFile {
    pub(super) fn validated(self) -> Result<Self> {
        self.check_settings()?;
        let stays = self.check_actors()?;
        let mut expanded = 0;
        for (index, step) in self.case.steps.iter().enumerate() {
            let fail = |(key, cause): (&str, String)| {
                self.error(&[Key("steps"), Index(index), Key(key)], cause)
            };
            self.check_step(step)
                .and_then(|()| self.check_presence(step, index, &stays))
                .map_err(fail)?;
            expanded += step.ticks().len() as u64;
            if expanded > limits::STEPS {
                return Err(fail((
                    "until",
                    format!(
                        "the repeats come to more than the limit of {} steps",
                        limits::STEPS
                    ),
                )));
            }
        }
        self.check_scenario()?;
        self.check_expectations()?;
        Ok(self)
    }

    fn check_settings(&self) -> Result<()> {
        let case = &self.case;
        let require = |holds: bool, key, cause: String| {
            if holds {
                Ok(())
            } else {
                Err(self.error(&[Key(key)], cause))
            }
        };
        let is_name = matches!(
            Path::new(&case.assets).components().collect::<Vec<_>>()[..],
            [Component::Normal(_)]
        );
        let is_name = is_name && !case.assets.contains(['/', '\\', ':']);
        require(
            is_name,
            "assets",
            "`assets` is the name of a folder under cases/assets, not a path; use --assets for \
             that"
                .into(),
        )?;
        require(
            case.seed <= Generator::MAX_SEED,
            "seed",
            format!("`seed` must be from 0 to {}", Generator::MAX_SEED),
        )?;
        let deltas = !case.deltas.is_empty() && !case.deltas.contains(&0);
        require(
            deltas,
            "deltas",
            "`deltas` needs one or more tick lengths, each at least 1".into(),
        )?;
        let ticks = (1..=limits::TICKS).contains(&case.ticks);
        require(
            ticks,
            "ticks",
            format!("`ticks` must be from 1 to the limit of {}", limits::TICKS),
        )?;
        require(
            case.actors.len() <= limits::ACTORS,
            "actors",
            format!("more actors than the limit of {}", limits::ACTORS),
        )?;
        let size = case
            .actors
            .iter()
            .map(|entrance| u64::from(case.ticks.saturating_sub(entrance.tick)))
            .sum::<u64>();
        require(
            size <= limits::ACTOR_TICKS,
            "ticks",
            format!(
                "actors × ticks is over the limit of {}",
                limits::ACTOR_TICKS
            ),
        )?;
        require(
            case.blocked.len() <= limits::BLOCKED,
            "blocked",
            format!("more rectangles than the limit of {}", limits::BLOCKED),
        )?;
        let is_rectangle =
            |[x0, y0, x1, y1]: [f32; 4]| x0 <= x1 && y0 <= y1 && (x1 - x0 + y1 - y0).is_finite();
        match case
            .blocked
            .iter()
            .position(|rectangle| !is_rectangle(rectangle.0))
        {
            Some(index) => Err(self.error(
                &[Key("blocked"), Index(index)],
                "a rectangle is finite [x0, y0, x1, y1], with x0 ≤ x1 and y0 ≤ y1",
            )),
            None => Ok(()),
        }
    }

    fn check_actors(&self) -> Result<HashMap<&Name, Stay>> {
        let (mut stays, mut has_main) = (HashMap::new(), false);
        for (index, entrance) in self.case.actors.iter().enumerate() {
            let actor = &entrance.actor;
            let fail = |key, cause: String| {
                Err(self.error(&[Key("actors"), Index(index), Key(key)], cause))
            };
            if let Err(error) = actor.check() {
                return fail(error.argument, error.to_string());
            }
            if actor.id.is_empty() || actor.id.ends_with(".horse") {
                return fail(
                    "id",
                    "an actor's id must not be empty or end in `.horse`, which names its mount"
                        .into(),
                );
            }
            if stays
                .insert(
                    &actor.id,
                    Stay {
                        spawn: entrance.tick,
                        despawn: None,
                    },
                )
                .is_some()
            {
                return fail("id", format!("there is already an actor `{}`", actor.id));
            }
            if actor.main && std::mem::replace(&mut has_main, true) {
                return fail("main", "only one actor may be `main`".into());
            }
            if entrance.tick >= self.case.ticks {
                return fail("spawn", self.past_the_end(entrance.tick));
            }
        }
        let despawns = self
            .case
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.action.verb() == Verb::Despawn);
        for (index, step) in despawns {
            if let Some(stay) = step.actor.as_ref().and_then(|actor| stays.get_mut(actor)) {
                stay.despawn = stay.despawn.into_iter().chain([(step.tick, index)]).min();
            }
        }
        Ok(stays)
    }

    pub(crate) fn past_the_end(&self, tick: u32) -> String {
        format!(
            "tick {tick} is past the end: with `ticks: {}` the last is {}",
            self.case.ticks,
            self.case.ticks - 1
        )
    }

    /// An error is the key at fault and the cause.
    fn check_step(&self, step: &Step) -> Result<(), (&'static str, String)> {
        step.action
            .check()
            .map_err(|error| (error.argument, error.to_string()))?;
        let verb = step.action.verb();
        Err(match (step.until, step.every, &step.actor) {
            _ if step.tick >= self.case.ticks => ("tick", self.past_the_end(step.tick)),
            (Some(until), ..) if until >= self.case.ticks => ("until", self.past_the_end(until)),
            (Some(until), ..) if until < step.tick => ("until", "`until` is before `tick`".into()),
            (None, Some(_), _) => ("every", "`every` needs `until`".into()),
            (_, Some(0), _) => ("every", "`every` must be at least 1".into()),
            (.., Some(_)) if verb.describes() => ("actor", format!("`{verb}` takes no `actor`")),
            (.., None) if !verb.describes() => ("do", format!("`{verb}` needs an `actor`")),
            _ => return Ok(()),
        })
    }

    fn check_presence(
        &self,
        step: &Step,
        index: usize,
        stays: &HashMap<&Name, Stay>,
    ) -> Result<(), (&'static str, String)> {
        let last = step.ticks().next_back().unwrap_or(step.tick);
        for (key, name) in step
            .actor
            .iter()
            .map(|name| ("actor", name))
            .chain(step.action.other_actor())
        {
            let known = self.case.actors.iter().map(|entrance| &entrance.actor.id);
            let stay = stays
                .get(name)
                .ok_or_else(|| (key, UnknownName::among("actor", name, known).to_string()))?;
            if step.tick < stay.spawn {
                return Err((
                    key,
                    format!(
                        "`{name}` is not there in tick {}: it spawns in tick {}",
                        step.tick, stay.spawn
                    ),
                ));
            }
            if let Some((despawn, _)) = stay.despawn.filter(|&despawn| despawn < (last, index)) {
                return Err((
                    key,
                    format!("`{name}` is not there in tick {last}: it despawns in tick {despawn}"),
                ));
            }
        }
        Ok(())
    }
}

/// The key at fault, and the cause.
type Flaw = (&'static str, String);

/// Each is whether the flaw is there, its key and its cause.
fn first_flaw<const N: usize>(flaws: [(bool, &'static str, &str); N]) -> Result<(), Flaw> {
    flaws
        .into_iter()
        .find(|flaw| flaw.0)
        .map_or(Ok(()), |(_, key, cause)| Err((key, cause.into())))
}
