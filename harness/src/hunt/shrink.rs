//! Making a failing case as small as it can be while it fails in the same way.

use std::time::{Duration, Instant};

use m2parity_engine::{Action, Level, Name, Spawn, Vec3};
use serde::Deserialize;

use super::mend::mended;
use crate::format::case::{Case, Character, Entrance};
use crate::format::json;

/// Offers ever smaller cases to `still_fails`, which gives the tick of the failure if one still
/// fails in the same way. The last that it accepts is the smallest.
/// `slack` is the ticks that a profile needs after a difference to be sure of it.
pub fn shrink(
    case: Case,
    fails_from: u32,
    slack: u32,
    time: Duration,
    mut still_fails: impl FnMut(&Case) -> Option<u32>,
) {
    let mut shrinker = Shrinker {
        case,
        still_fails: &mut still_fails,
        slack,
        deadline: Instant::now() + time,
    };
    shrinker.end_after(fails_from);
    loop {
        let before = shrinker.case.clone();
        shrinker.simplify_everything();
        if shrinker.case == before {
            return;
        }
    }
}

struct Shrinker<'a> {
    case: Case,
    still_fails: &'a mut dyn FnMut(&Case) -> Option<u32>,
    slack: u32,
    deadline: Instant,
}

impl Shrinker<'_> {
    fn simplify_everything(&mut self) {
        self.remove_from(|case| &mut case.steps);
        self.remove_from(|case| &mut case.actors);
        self.remove_from(|case| &mut case.blocked);
        self.simplify_settings();
        for index in 0..self.case.actors.len() {
            self.simplify_actor(index);
            self.simplify_character(index);
        }
        for index in 0..self.case.steps.len() {
            self.simplify_repeats(index);
            self.simplify_arguments(index);
        }
        self.close_gaps();
    }

    /// Keeps the change if the case still fails, and then ends the case at that failure.
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let Some(tick) = self.keep_if_failing(change) else {
            return false;
        };
        self.end_after(tick);
        true
    }

    fn keep_if_failing(&mut self, change: impl FnOnce(&mut Case)) -> Option<u32> {
        let mut candidate = self.case.clone();
        change(&mut candidate);
        let candidate = mended(candidate);
        if candidate == self.case || Instant::now() >= self.deadline {
            return None;
        }
        let tick = (self.still_fails)(&candidate)?;
        self.case = candidate;
        Some(tick)
    }

    fn end_after(&mut self, tick: u32) {
        let ticks = self.case.ticks.min(tick + 1 + self.slack);
        self.keep_if_failing(|case| case.ticks = ticks);
    }

    /// Halves, then quarters, and so on down to single items.
    fn remove_from<T>(&mut self, list: fn(&mut Case) -> &mut Vec<T>) {
        let mut size = list(&mut self.case).len();
        while size > 0 {
            let mut start = 0;
            while let length = list(&mut self.case).len()
                && start < length
            {
                if !self.attempt(|case| _ = list(case).drain(start..length.min(start + size))) {
                    start += size;
                }
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
    }

    fn simplify_settings(&mut self) {
        let Case { seed, deltas, .. } = Case::new("", "", 0);
        self.attempt(|case| case.seed = seed);
        self.attempt(|case| case.root_motion = false);
        if self.case.deltas != deltas && !self.attempt(|case| case.deltas = deltas) {
            self.attempt(|case| case.deltas = Vec::from_iter(case.deltas.iter().copied().max()));
            self.attempt(|case| case.deltas.truncate(case.ticks as usize));
        }
    }

    /// An earlier change may have ended the case before that actor's spawn, and so removed it.
    fn attempt_on_actor(&mut self, index: usize, change: impl FnOnce(&mut Entrance)) {
        if index < self.case.actors.len() {
            self.attempt(|case| change(&mut case.actors[index]));
        }
    }

    fn simplify_actor(&mut self, index: usize) {
        let Some(entrance) = self.case.actors.get(index) else {
            return;
        };
        let usual = Spawn::new(Name::default(), entrance.actor.race);
        self.attempt_on_actor(index, |it| it.tick = 0);
        self.attempt_on_actor(index, |it| it.actor.horse = None);
        self.attempt_on_actor(index, |it| it.actor.kind = usual.kind);
        self.attempt_on_actor(index, |it| it.actor.facing = 0.0);
        // A game needs its main, and has the spheres of new characters at the origin.
        if self.case.level == Level::Actor {
            self.attempt_on_actor(index, |it| it.actor.mode = usual.mode);
            self.attempt_on_actor(index, |it| it.actor.team = usual.team);
            self.attempt_on_actor(index, |it| it.actor.main = false);
            self.attempt_on_actor(index, |it| it.actor.at = Vec3::ZERO);
            self.attempt_on_actor(index, |it| it.actor.age = 0.0);
        }
    }

    fn simplify_character(&mut self, index: usize) {
        let resets: [fn(&mut Character, Character); 6] = [
            |it, usual| it.weapon = usual.weapon,
            |it, usual| it.empire = usual.empire,
            |it, usual| it.move_speed = usual.move_speed,
            |it, usual| it.attack_speed = usual.attack_speed,
            |it, usual| it.affects = usual.affects,
            |it, usual| it.entrance = usual.entrance,
        ];
        for reset in resets {
            self.attempt_on_actor(index, |entrance| {
                if let Some(character) = &mut entrance.character {
                    reset(character, Character::default());
                }
            });
        }
    }

    /// Keeps only its first time, or else starts it at its last.
    fn simplify_repeats(&mut self, index: usize) {
        let step = self.case.steps.get(index);
        let Some(last) = step.and_then(|step| step.ticks().next_back()) else {
            return;
        };
        if !self.attempt(|case| case.steps[index].until = None) {
            self.attempt(|case| case.steps[index].tick = last);
        }
    }

    /// An argument that is left out takes its default.
    fn simplify_arguments(&mut self, index: usize) {
        let Some(step) = self.case.steps.get(index) else {
            return;
        };
        let arguments = json::to_value(&step.action);
        for key in arguments.as_object().into_iter().flat_map(|map| map.keys()) {
            self.attempt(|case| {
                if let Some(step) = case.steps.get_mut(index)
                    && let Some(simpler) = without_argument(&step.action, key)
                {
                    step.action = simpler;
                }
            });
        }
    }

    /// Moves each step, with all that follow it, toward the one before.
    fn close_gaps(&mut self) {
        for index in 0..self.case.steps.len() {
            let mut shift = self.gap_before(index);
            while shift > 0 {
                let moved = self.attempt(|case| {
                    for step in &mut case.steps[index..] {
                        step.tick -= shift;
                        step.until = step.until.map(|until| until - shift);
                    }
                });
                shift = if moved {
                    self.gap_before(index).min(shift)
                } else {
                    shift / 2
                };
            }
        }
    }

    /// The ticks between a step and the one before it, or the start of the case.
    fn gap_before(&self, index: usize) -> u32 {
        let steps = &self.case.steps;
        let Some(step) = steps.get(index) else {
            return 0;
        };
        step.tick - steps[..index].last().map_or(0, |before| before.tick)
    }
}

/// Nothing if the argument is required.
fn without_argument(action: &Action, key: &str) -> Option<Action> {
    let mut arguments = json::to_value(action);
    arguments.as_object_mut()?.shift_remove(key);
    Action::deserialize(&arguments).ok()
}
