//! Walking: halting, steering, and setting out for a point.

use serde::{Deserialize, Serialize};

use super::CharacterRules;
use super::commands::Func;
use crate::actor::SkillUse;
use crate::vocabulary::geometry::{floored_angle, modulo_360, wrap};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Notice, Observer, Vec3};

/// Degrees a second.
const RATE_ON_FOOT: f32 = 1200.0;
const RATE_ON_HORSE: f32 = 300.0;
/// A turn of no more degrees than this is made at 5 / 12 of the rate.
const SLIGHT_TURN: f32 = 45.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Walk {
    pub going: bool,
    pub ghost: bool,
    pub route: Route,
    /// The facing to take on arrival.
    pub goal: f32,
    /// What to do on arrival.
    pub then: Func,
    /// In cm a second. Only the mistake `slides-over-duration` sets it.
    pub pace: Option<f32>,
    rate: f32,
    side: Option<Way>,
}

/// A source and a destination, with what every tick asks of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Route {
    pub source: Vec3,
    pub destination: Vec3,
    pub bearing: f32,
    pub length: f32,
}

impl Route {
    pub fn new(source: Vec3, destination: Vec3) -> Self {
        Self {
            source,
            destination,
            bearing: bearing(source, destination),
            length: super::distance(source, destination),
        }
    }
}

impl Default for Route {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ZERO)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Way {
    Left,
    Right,
}

fn bearing(from: Vec3, to: Vec3) -> f32 {
    wrap(floored_angle(from, to))
}

/// How many degrees the facing f is from g.
#[inline]
fn apart(f: f32, g: f32) -> f32 {
    // From the lesser to the greater, as the half of the circle that f lies in sees them.
    let difference = if f < 180.0 { g - f } else { f - g };
    if difference < 0.0 {
        -difference
    } else if difference > 180.0 {
        360.0 - difference
    } else {
        difference
    }
}

/// Which way the facing f turns to reach g.
#[inline]
fn way(f: f32, g: f32) -> Way {
    let turns_left = if f < 180.0 {
        !(g < f || 360.0 - g + f < 180.0)
    } else {
        g > f || 360.0 - f + g < 180.0
    };
    if turns_left { Way::Left } else { Way::Right }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    pub(super) fn halt(&mut self) {
        self.me.walk.going = false;
        let motion = self.me.actor.motion();
        let is_hurt = motion.is_flinching() || motion.is_down() || motion.is_dying();
        if !motion.is_moving() && (self.me.is_sliding() || is_hurt) {
            return rule!(self, "walk.halt:no-stop");
        }
        rule!(self, "walk.halt:stops");
        self.actor().stop();
    }

    pub(super) fn halt_unless_waiting(&mut self) {
        if !self.me.is_waiting() {
            self.halt();
        }
    }

    pub(super) fn halt_if_moving(&mut self) {
        if self.me.is_moving() {
            self.halt();
        }
    }

    pub(super) fn move_unless_moving(&mut self) {
        if !self.me.is_moving() {
            self.actor().start_moving();
        }
    }

    pub(super) fn stand(&mut self) {
        let actor = &self.me.actor;
        if self.me.is_syncing() || actor.is_locked() || actor.motion().is_casting() {
            return rule!(self, "walk.stand:busy");
        }
        rule!(self, "walk.stand:waiting" if self.me.is_waiting(), else "walk.stand:halts");
        self.halt_unless_waiting();
        let mut actor = self.actor();
        actor.notify(Notice::Stop(actor.stance()));
    }

    #[inline]
    pub(super) fn steer(&mut self, goal: f32) {
        let mut rate = if self.me.actor.horse.is_some() {
            rule!(self, "walk.steer:mounted");
            RATE_ON_HORSE
        } else {
            RATE_ON_FOOT
        };
        if self.makes(Mistake::HorseTurnsFast) {
            rate = RATE_ON_FOOT;
        }
        if apart(self.me.actor.body.facing, goal) > SLIGHT_TURN {
            rule!(self, "walk.steer:sharp");
        } else {
            rule!(self, "walk.steer:slight");
            rate = rate * 5.0 / 12.0;
        }
        self.me.walk.rate = rate;
        self.head_for(wrap(goal));
    }

    /// Sets the heading, and the side to which the facing will swing.
    #[inline]
    fn head_for(&mut self, heading: f32) {
        self.me.actor.body.heading = heading;
        self.me.walk.side = Some(way(self.me.actor.body.facing, heading));
    }

    /// The swing phase.
    #[inline(always)]
    pub(super) fn swing(&mut self) {
        let Some(side) = self.me.walk.side else {
            return;
        };
        if !self.me.is_moving() && !self.me.actor.is_charging() {
            return rule!(self, "walk.swing:declined");
        }
        let body = &self.me.actor.body;
        let (facing, heading) = (body.facing, body.heading);
        let step = self.me.walk.rate * self.me.actor.clock.advance;
        let swung = match way(facing, heading) {
            Way::Left => modulo_360(facing + step),
            Way::Right => modulo_360(facing - step + 360.0),
        };
        if way(swung, heading) == side && !self.makes(Mistake::FacesAtOnce) {
            rule!(self, "walk.swing:part-way");
            self.actor().set_facing(swung);
        } else {
            rule!(self, "walk.swing:reached");
            self.me.walk.side = None;
            self.actor().set_facing(heading);
        }
    }

    /// Says whether it succeeded.
    pub(super) fn walk_to(&mut self, point: Vec3) -> bool {
        if self.me.is_syncing() {
            rule!(self, "walk.to:syncing");
            return false;
        }
        if self.me.actor.is_charging() {
            rule!(self, "walk.to:charging");
            self.steer(bearing(self.me.at(), point));
            return true;
        }
        if self.me.actor.is_locked() {
            rule!(self, "walk.to:locked");
            return false;
        }
        if point.flat() == self.me.at().flat() {
            rule!(self, "walk.to:there");
            self.halt_unless_waiting();
            return true;
        }
        rule!(self, "walk.to:sets-out");
        let route = Route::new(self.me.at(), point);
        self.me.walk.route = route;
        self.me.walk.goal = route.bearing;
        self.me.walk.going = true;
        self.move_unless_moving();
        self.head_for(route.bearing);
        true
    }

    pub(super) fn use_skill(&mut self, using: SkillUse) {
        if self.actor().use_skill(using) {
            rule!(self, "walk.skill:going" if using.moving, else "walk.skill:standing");
            self.me.walk.going = using.moving;
            self.steer(self.me.actor.body.turn.goal);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_facing_turns_the_shorter_way_also_past_zero() {
        assert_eq!((apart(10.0, 350.0), way(10.0, 350.0)), (20.0, Way::Right));
        assert_eq!((apart(350.0, 10.0), way(350.0, 10.0)), (20.0, Way::Left));
        assert_eq!((apart(90.0, 30.0), way(90.0, 30.0)), (60.0, Way::Right));
        assert_eq!((apart(200.0, 260.0), way(200.0, 260.0)), (60.0, Way::Left));
    }

    #[test]
    fn a_bearing_within_one_centimetre_is_90() {
        assert_eq!(bearing(Vec3::ZERO, Vec3::new(0.5, 0.5, 0.0)), 90.0);
        assert_eq!(bearing(Vec3::ZERO, Vec3::new(0.0, -9.0, 0.0)), 0.0);
    }
}
