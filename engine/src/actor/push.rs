//! Pushes, and the slide that carries them out.

use serde::{Deserialize, Serialize};

use super::{Actor, ActorRules, GIANT_RACE, Listener, Request};
use crate::vocabulary::rule::rule;
use crate::{Kind, Motion, Observer, Vec3};

/// How many seconds after `set_owner` the owner's hits still push.
const OWNERSHIP: f32 = 3.0;
const FRICTION: f32 = 0.3;
const NEGLIGIBLE: f32 = 0.001;
const STEPS: u8 = 100;
/// A knock-back longer than this knocks its actor down.
const LONGEST_STANDING: i32 = 150;

/// Who may push an actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Owner {
    /// Of its serial. So a character that is added again stays the owner.
    order: u32,
    /// On the owned actor's clock.
    since: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slide {
    /// How far it goes from its beginning to its end.
    pub whole_offset: Vec3,
    remaining: f32,
    velocity: Vec3,
    acceleration: Vec3,
    offset: Vec3,
}

impl Slide {
    fn new(by: Vec3, seconds: f32) -> Self {
        let by = by.flat();
        let velocity = by.map(|d| 2.0 * d / seconds);
        let acceleration =
            by.map(|d| 2.0 * d / (seconds * seconds)) - velocity.map(|v| 2.0 * v / seconds);
        Self {
            whole_offset: by,
            remaining: seconds,
            velocity,
            acceleration,
            offset: Vec3::ZERO,
        }
    }

    /// The movement of one step, or nothing from the step that uses up the time.
    #[inline(always)]
    fn step(&mut self, seconds: f32) -> Option<Vec3> {
        let before = self.offset;
        self.remaining -= seconds;
        self.velocity = self.velocity + self.acceleration * seconds;
        self.offset = self.offset + self.velocity * seconds;
        (self.remaining > 0.0).then(|| self.offset - before)
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    /// The slide phase.
    #[inline(always)]
    pub fn slide(&mut self) {
        let Some(slide) = &mut self.me.body.slide else {
            return;
        };
        if let Some(movement) = slide.step(self.me.clock.advance) {
            rule!(self, "push.slide:sliding");
            self.me.body.add_movement(movement);
        } else {
            rule!(self, "push.slide:over");
            self.me.body.slide = None;
        }
    }

    /// Replaces any other slide.
    pub fn begin_slide(&mut self, by: Vec3, seconds: f32) {
        self.me.body.slide = Some(Slide::new(by, seconds));
    }

    /// `order` is that of the owner's serial.
    pub fn set_owner(&mut self, order: u32) {
        let since = self.me.clock.time;
        self.me.combat.owner = Some(Owner { order, since });
    }

    /// Whether the hit made the actor slide.
    pub(super) fn take_push(&mut self, attacker: &Actor, force: f32) -> bool {
        let is_fixed = matches!(
            self.me.kind,
            Kind::Building | Kind::Door | Kind::Stone | Kind::Npc
        );
        if force <= 0.0 {
            rule!(self, "push.hit:declined");
        } else if is_fixed || self.me.race == GIANT_RACE {
            rule!(self, "push.hit:immovable");
        } else if !self.me.condition.stunned && !self.is_owned_by(attacker) {
            rule!(self, "push.hit:not-owner");
        } else if let Some(total) = self.push_total(attacker.combat.strike_point, force) {
            rule!(self, "push.hit:pushed");
            self.begin_slide(total, 2.0);
            return true;
        } else {
            rule!(self, "push.hit:blocked");
            self.me.body.slide = None;
        }
        false
    }

    fn is_owned_by(&self, attacker: &Actor) -> bool {
        self.me.combat.owner.is_some_and(|owner| {
            owner.order == attacker.serial.order && self.me.clock.time - owner.since <= OWNERSHIP
        })
    }

    /// How far a push goes before friction stops it, or nothing if it meets blocked ground.
    fn push_total(&self, strike_point: Vec3, force: f32) -> Option<Vec3> {
        let position = self.me.body.pose.at;
        let mut n = (position - strike_point).flat().unit();
        let (mut v, mut total) = (n * force, Vec3::ZERO);
        for _ in 0..STEPS {
            for (v, n) in [(&mut v.x, &mut n.x), (&mut v.y, &mut n.y)] {
                *v -= *n * FRICTION;
                if *v * *n < NEGLIGIBLE {
                    (*v, *n) = (0.0, 0.0);
                }
            }
            total = total + v;
            if self.context.environment.is_blocked(position + total) {
                return None;
            }
            if v.x.abs() < NEGLIGIBLE && v.y.abs() < NEGLIGIBLE {
                break;
            }
        }
        Some(total)
    }

    /// `goal` has a z of 0.
    pub fn knock_back(&mut self, goal: Vec3) {
        if self.me.condition.resists_falls {
            return rule!(self, "push.server:resisted");
        }
        let from = self.me.body.pose.at.flat();
        let way = goal - from;
        let mut points = (0..STEPS).map(|step| from + way * (f32::from(step) / f32::from(STEPS)));
        if points.any(|point| self.context.environment.is_blocked(point)) {
            rule!(self, "push.server:blocked");
            self.me.body.slide = None;
            return;
        }
        let falls = !self.me.motion().is_casting() && way.length() as i32 > LONGEST_STANDING;
        rule!(self, "push.server:falls" if falls, else "push.server:slides");
        self.begin_slide(goal - self.me.body.at, 1.0);
        if falls {
            self.intercept(Request::once(Motion::DAMAGE_FLYING));
            self.push(Request::once(Motion::STAND_UP));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Slide, Vec3};

    #[test]
    fn a_slide_slows_down_and_falls_short_of_its_offset() {
        let mut slide = Slide::new(Vec3::new(160.0, -80.0, 7.0), 1.0);
        let steps = Vec::from_iter(std::iter::from_fn(|| slide.step(0.25)));
        let expected = [60.0, 40.0, 20.0].map(|x| Vec3::new(x, -x / 2.0, 0.0));
        assert_eq!(steps, expected);
    }

    #[test]
    fn a_step_of_no_time_moves_nothing_and_keeps_the_slide() {
        let mut slide = Slide::new(Vec3::new(100.0, 0.0, 0.0), 2.0);
        assert_eq!(slide.step(0.0), Some(Vec3::ZERO));
    }
}
