//! Pushes, and the slide that carries them out.

use serde::{Deserialize, Serialize};

use super::hits::GIANT;
use super::{Acting, Actor};
use crate::rule::rule;
use crate::{Kind, Motion, Observer, Play, Vec3};

/// How long after `set_owner` the owner's hits still push.
const OWNERSHIP: f32 = 3.0;
const FRICTION: f32 = 0.3;
const NEGLIGIBLE: f32 = 0.001;
const STEPS: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Slide {
    remaining: f32,
    velocity: Vec3,
    acceleration: Vec3,
    offset: Vec3,
}

impl Slide {
    fn new(distance: Vec3, seconds: f32) -> Self {
        let velocity = distance.flat().map(|d| 2.0 * d / seconds);
        let acceleration = distance.flat().map(|d| 2.0 * d / (seconds * seconds))
            - velocity.map(|v| 2.0 * v / seconds);
        Self {
            remaining: seconds,
            velocity,
            acceleration,
            offset: Vec3::ZERO,
        }
    }
}

impl<O: Observer> Acting<'_, '_, O> {
    #[inline(always)]
    pub(super) fn slide(&mut self) {
        let Some(slide) = &mut self.me.body.slide else {
            return;
        };
        let (advance, before) = (self.me.clock.advance, slide.offset);
        slide.remaining -= advance;
        slide.velocity = slide.velocity + slide.acceleration * advance;
        slide.offset = slide.offset + slide.velocity * advance;
        if slide.remaining <= 0.0 {
            self.me.body.slide = None;
            return rule!(self, "push.slide:over");
        }
        self.me.body.pending =
            Some(slide.offset - before).filter(|&movement| movement != Vec3::ZERO);
        rule!(self, "push.slide:sliding");
        self.aside().bring_horse();
    }

    pub(super) fn take_push(&mut self, attacker: &Actor, force: f32) {
        if force <= 0.0 {
            return rule!(self, "push.hit:declined");
        }
        if matches!(
            self.me.kind,
            Kind::Building | Kind::Door | Kind::Stone | Kind::Npc
        ) || self.me.race == GIANT
        {
            return rule!(self, "push.hit:immovable");
        }
        let owned =
            |(owner, since)| owner == attacker.id && self.me.clock.time - since <= OWNERSHIP;
        if !self.me.condition.stunned && !self.me.strikes.owner.is_some_and(owned) {
            return rule!(self, "push.hit:not-owner");
        }
        let distance = self.coast(
            (self.me.body.pose.at - attacker.strikes.point)
                .flat()
                .unit(),
            force,
        );
        rule!(
            self,
            if distance.is_some() {
                "push.hit:pushed"
            } else {
                "push.hit:blocked"
            }
        );
        self.me.body.slide = distance.map(|distance| Slide::new(distance, 2.0));
    }

    /// How far a push goes before friction stops it, or nothing if it meets blocked ground.
    fn coast(&self, direction: Vec3, force: f32) -> Option<Vec3> {
        let (mut velocity, mut total) = (direction * force, Vec3::ZERO);
        let (mut x, mut y) = (direction.x, direction.y);
        for _ in 0..STEPS {
            for (speed, direction) in [(&mut velocity.x, &mut x), (&mut velocity.y, &mut y)] {
                *speed -= *direction * FRICTION;
                if *speed * *direction < NEGLIGIBLE {
                    (*speed, *direction) = (0.0, 0.0);
                }
            }
            total = total + velocity;
            if self.scene.stage.is_blocked(self.me.body.pose.at + total) {
                return None;
            }
            if velocity.x.abs() < NEGLIGIBLE && velocity.y.abs() < NEGLIGIBLE {
                break;
            }
        }
        Some(total)
    }

    pub(super) fn knock_back(&mut self, [x, y]: [i32; 2]) {
        if self.me.condition.resists_falls {
            return rule!(self, "push.server:resisted");
        }
        let (goal, from) = (
            Vec3::new(x as f32, y as f32, 0.0),
            self.me.body.pose.at.flat(),
        );
        let way = goal - from;
        if (0..STEPS).any(|step| {
            self.scene
                .stage
                .is_blocked(from + way * (f32::from(step) / f32::from(STEPS)))
        }) {
            self.me.body.slide = None;
            return rule!(self, "push.server:blocked");
        }
        self.me.body.slide = Some(Slide::new(goal - self.me.body.at, 1.0));
        let falls = !self.me.motion().is_casting() && way.length() as i32 > 150;
        rule!(
            self,
            if falls {
                "push.server:falls"
            } else {
                "push.server:slides"
            }
        );
        if falls {
            self.play_once(Motion::DAMAGE_FLYING);
            self.then(Motion::STAND_UP, Play::Once);
        }
    }
}
