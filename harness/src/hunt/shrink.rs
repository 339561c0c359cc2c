//! Making a failing case as small as it can be while it fails in the same way.

use std::time::Instant;

use m2parity_engine::{Action, Name, Spawn, Vec3};
use serde::Deserialize;

use super::generate::mended;
use crate::format::case::{Case, Entrance};
use crate::format::json;

/// Gives the tick of the failure, if a case still fails in the same way.
pub type Fails<'a> = dyn FnMut(&Case) -> Option<u32> + 'a;

pub struct Shrinker<'a, 'f> {
    pub case: Case,
    pub fails: &'a mut Fails<'f>,
    /// The ticks that a profile needs after a difference to be sure of it.
    pub slack: u32,
    pub deadline: Instant,
}

impl Shrinker<'_, '_> {
    pub fn shrink(mut self, tick: u32) -> Case {
        self.end_after(tick);
        loop {
            let before = self.case.clone();
            self.remove(|case| &mut case.steps);
            self.remove(|case| &mut case.actors);
            self.remove(|case| &mut case.blocked);
            self.simplify_settings();
            (0..self.case.actors.len()).for_each(|index| self.simplify_actor(index));
            (0..self.case.steps.len()).for_each(|index| self.simplify_step(index));
            self.close_gaps();
            if self.case == before {
                return self.case;
            }
        }
    }

    /// Keeps the change if the case still fails.
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let Some(tick) = self.adopt(change) else {
            return false;
        };
        self.end_after(tick);
        true
    }

    fn adopt(&mut self, change: impl FnOnce(&mut Case)) -> Option<u32> {
        let mut candidate = self.case.clone();
        change(&mut candidate);
        let candidate = Some(mended(candidate))
            .filter(|candidate| *candidate != self.case && Instant::now() < self.deadline)?;
        let tick = (self.fails)(&candidate)?;
        self.case = candidate;
        Some(tick)
    }

    fn end_after(&mut self, tick: u32) {
        let ticks = self.case.ticks.min(tick + 1 + self.slack);
        self.adopt(|case| case.ticks = ticks);
    }

    /// Halves, then quarters, and so on down to single items.
    fn remove<T>(&mut self, list: fn(&mut Case) -> &mut Vec<T>) {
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

    fn simplify_actor(&mut self, index: usize) {
        let Some(actor) = self.case.actors.get(index).map(|entrance| &entrance.actor) else {
            return;
        };
        let usual = Spawn::new(Name::default(), actor.race);
        let changes: [&dyn Fn(&mut Entrance); 9] = [
            &|entrance| entrance.tick = 0,
            &|entrance| entrance.actor.horse = None,
            &|entrance| entrance.actor.mode = usual.mode,
            &|entrance| entrance.actor.kind = usual.kind,
            &|entrance| entrance.actor.team = usual.team,
            &|entrance| entrance.actor.main = false,
            &|entrance| entrance.actor.at = Vec3::ZERO,
            &|entrance| entrance.actor.facing = 0.0,
            &|entrance| entrance.actor.age = 0.0,
        ];
        for change in changes {
            self.attempt(|case| case.actors.get_mut(index).into_iter().for_each(change));
        }
    }

    fn simplify_step(&mut self, index: usize) {
        let Some(step) = self.case.steps.get(index).cloned() else {
            return;
        };
        if !self.attempt(|case| case.steps[index].until = None) {
            self.attempt(|case| {
                case.steps[index].tick = step.ticks().next_back().unwrap_or(step.tick)
            });
        }
        // An argument that is left out takes its default.
        let arguments = json::to_value(&step.action);
        for key in arguments.as_object().into_iter().flat_map(|map| map.keys()) {
            self.attempt(|case| {
                let Some(step) = case.steps.get_mut(index) else {
                    return;
                };
                let mut without = json::to_value(&step.action);
                without.as_object_mut().map(|map| map.shift_remove(key));
                step.action = Action::deserialize(&without).unwrap_or(step.action.clone());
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
