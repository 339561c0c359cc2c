//! The splash: spheres that an event fixes in the world, and that hit for a while.

use serde::{Deserialize, Serialize};

use super::hits::VICTIM_LIMIT;
use super::{Actor, ActorRules, Hit, Listener, Serial, Victim};
use crate::resource::Damage;
use crate::vocabulary::geometry::{Rotation, Segment};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Observer, Sphere, Vec3};

const SPLASH_RANGE: f32 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Splash {
    hit: Hit,
    /// On the actor's clock.
    until: f32,
    /// Centres in the world, with their radii.
    pub spheres: Vec<(Vec3, f32)>,
    victims: Vec<Serial>,
}

impl Actor {
    /// splash.time
    #[inline(always)]
    pub(super) fn splash_is_live(&self) -> bool {
        self.clock.time < self.combat.splash.until && !self.combat.splash.spheres.is_empty()
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub(super) fn place_splash(
        &mut self,
        seconds: f32,
        send: bool,
        damage: Damage,
        spheres: &[Sphere],
    ) {
        let is_ahead = spheres.iter().all(|sphere| sphere.at.x == 0.0);
        rule!(self, "splash.place:ahead" if is_ahead, else "splash.place:aside");
        let Rotation { sin, cos, .. } = Rotation::new(630.0 - self.me.body.facing);
        let is_mirrored = self.makes(Mistake::MirroredSplash);
        let splash = &mut self.me.combat.splash;
        splash.hit = Hit {
            damage,
            skill: self.me.playback.skill,
            send,
        };
        splash.until = self.me.clock.time + seconds;
        splash.victims.clear();
        splash.spheres.clear();
        for sphere in spheres {
            let Vec3 { mut x, y, z } = sphere.at;
            if is_mirrored {
                x = -x;
            }
            let centre = self.me.body.at + Vec3::new(x * sin + y * cos, x * cos - y * sin, z);
            splash.spheres.push((centre, sphere.radius));
        }
    }

    pub(super) fn test_splash(&mut self, victim: &Victim) -> Option<Hit> {
        if !self.is_in_range(victim.actor, SPLASH_RANGE) {
            return None;
        }
        if self.me.combat.splash.victims.contains(&victim.actor.serial) {
            rule!(self, "splash.hit:earlier-victim");
            return None;
        }
        if !self.splash_touches(victim) {
            rule!(self, "splash.hit:missed");
            return None;
        }
        let splash = &mut self.me.combat.splash;
        splash.victims.push(victim.actor.serial);
        let limit = match splash.hit.damage.hit_limit {
            0 => VICTIM_LIMIT,
            limit => limit,
        };
        if splash.victims.len() as i32 > limit {
            rule!(self, "splash.hit:over-limit");
            return None;
        }
        rule!(self, "splash.hit:landed");
        self.me.combat.strike_point = self.me.body.at;
        Some(self.me.combat.splash.hit)
    }

    fn splash_touches(&mut self, victim: &Victim) -> bool {
        for defending in victim.races.own.model.defending.iter() {
            let path = victim.actor.body.defending(defending).path();
            for index in 0..self.me.combat.splash.spheres.len() {
                let (centre, radius) = self.me.combat.splash.spheres[index];
                let (point, radii) = (Segment::point(centre), radius + defending.radius);
                if self.context.touches(&self.me.name, point, path, radii) {
                    return true;
                }
            }
        }
        false
    }
}
