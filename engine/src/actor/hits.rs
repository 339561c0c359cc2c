//! Hit tests: whom an attacker's sweeps and splash reach in this tick.

use std::mem;

use serde::{Deserialize, Serialize};

use super::reactions::Hit;
use super::{Acting, Actor, ActorId};
use crate::geometry::{Rotation, Segment};
use crate::resource::{Attack, Damage, Race};
use crate::rule::rule;
use crate::{Mistake, Observer, Rectangle, Sphere, Vec3};

const BLADE_RADIUS: f32 = 20.0;
const VICTIM_LIMIT: usize = 16;
/// The one race that is hit from further away, and never pushed.
pub(super) const GIANT: u32 = 2493;

/// What an actor remembers of the hits that it dealt and took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Strikes {
    /// Where its pushes come from.
    pub point: Vec3,
    /// On the world's clock.
    pub immune_until: f32,
    /// Who may push it, and when on its own clock that was set.
    pub owner: Option<(ActorId, f32)>,
    swept: Vec<Swept>,
    splash: Splash,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Swept {
    window: u32,
    victim: ActorId,
    until: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Splash {
    hit: Hit,
    until: f32,
    /// Centres in the world, with their radii.
    spheres: Vec<([f32; 3], f32)>,
    victims: Vec<ActorId>,
}

/// A sample that is due in this tick, in the world and flat on the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blade {
    window: u32,
    segment: Segment,
}

impl Strikes {
    pub fn forget_sweeps(&mut self) {
        self.swept.clear();
    }
}

impl<'w, O: Observer> Acting<'_, 'w, O> {
    pub(super) fn place_splash(
        &mut self,
        seconds: f32,
        send: bool,
        damage: Damage,
        spheres: &[Sphere],
    ) {
        rule!(self, "splash.place");
        let Rotation { sin, cos, .. } = Rotation::new(630.0 - self.me.body.facing);
        let at = self.me.body.at;
        let fixed = |&Sphere {
                         radius,
                         at: Vec3 { x, y, z },
                     }: &Sphere| {
            (
                (at + Vec3::new(x * sin + y * cos, x * cos - y * sin, z)).into(),
                radius,
            )
        };
        let splash = &mut self.me.strikes.splash;
        (splash.hit, splash.until) = (
            Hit {
                damage,
                skill: self.me.playback.skill,
                send,
            },
            self.me.clock.time + seconds,
        );
        splash.victims.clear();
        splash.spheres.clear();
        splash.spheres.extend(spheres.iter().map(fixed));
    }

    #[inline(always)]
    pub(super) fn hit_tests(&mut self) {
        if self.me.playback.outline.is_attack {
            rule!(self, "hit.when:attacking");
            return self.test_victims();
        }
        rule!(
            self,
            if self.me.playback.trail {
                "hit.when:other-type"
            } else {
                "hit.when:declined"
            }
        );
        if self.splash_is_live() {
            rule!(self, "splash.time:not-attacking");
        }
    }

    fn splash_is_live(&self) -> bool {
        self.me.clock.time < self.me.strikes.splash.until
            && !self.me.strikes.splash.spheres.is_empty()
    }

    #[inline(always)]
    fn test_victims(&mut self) {
        let elapsed = self.me.elapsed();
        let sweep =
            self.me.playback.outline.sweep.is_some_and(|(first, last)| {
                first <= elapsed && elapsed - self.scene.stage.dt <= last
            });
        let splash = self.splash_is_live();
        rule!(
            self,
            if splash {
                "splash.time:live"
            } else {
                "splash.time:declined"
            }
        );
        if sweep || splash {
            self.aside().test_near_victims(sweep, splash);
        } else {
            rule!(self, "hit.sweep:declined");
        }
    }

    #[inline(never)]
    fn test_near_victims(&mut self, sweep: bool, splash: bool) {
        let sweep = self
            .data()
            .and_then(|data| data.attack.as_ref())
            .filter(|_| sweep);
        let mut near = mem::take(&mut self.scene.scratch.near);
        self.scene.scratch.blades.clear();
        self.find_near(sweep, splash, &mut near);
        // Out of `self` for the while, so that a victim and the attacker can both be changed.
        let mut others = mem::take(&mut self.others);
        for &index in &near {
            let Some(victim) = others.at(index as usize) else {
                continue;
            };
            self.scene.observer.engaged(&self.me.name, &victim.name);
            if !self.may_hit(victim) {
                continue;
            }
            let cast = &self.scene.cast[index as usize];
            let splashed = if splash {
                self.test_splash(victim, &cast.race)
            } else {
                None
            };
            if let Some(hit) = splashed.or_else(|| self.test_sweep(sweep?, victim, &cast.race)) {
                self.land(hit, victim, cast);
            }
        }
        (self.others, self.scene.scratch.near) = (others, near);
    }

    /// The actors that could be touched, in spawn order. In a small world, that is everyone.
    fn find_near(&mut self, sweep: Option<&Attack>, splash: bool, near: &mut Vec<u32>) {
        near.clear();
        if !self.scene.is_crowded() {
            return near.extend(0..self.scene.cast.len() as u32);
        }
        if let Some(attack) = sweep {
            self.draw_blades(attack);
        }
        let ends = self
            .scene
            .scratch
            .blades
            .iter()
            .flat_map(|blade| [blade.segment.from, blade.segment.at(1.0)]);
        let spheres = self.me.strikes.splash.spheres.iter().filter(|_| splash);
        let area = (ends.map(|end| Rectangle::around(end, BLADE_RADIUS)))
            .chain(spheres.map(|&(centre, radius)| Rectangle::around(centre.into(), radius.abs())))
            .reduce(Rectangle::union);
        if let Some(area) = area {
            let everyone = self
                .others
                .before
                .iter()
                .chain([&*self.me])
                .chain(self.others.after.iter());
            self.scene
                .scratch
                .grid
                .find(area, everyone.zip(self.scene.cast), near);
        }
    }

    fn may_hit(&mut self, victim: &Actor) -> bool {
        let foe = victim.team != self.me.team;
        rule!(
            self,
            if foe {
                "hit.teams:other"
            } else {
                "hit.teams:same"
            }
        );
        if !foe {
            return false;
        }
        let immune = victim.strikes.immune_until > self.scene.stage.now;
        match (victim.condition.dead, immune) {
            (true, _) => rule!(self, "hit.immunity:dead"),
            (_, true) => rule!(self, "hit.immunity:immune"),
            _ => rule!(self, "hit.immunity:open"),
        }
        !victim.condition.dead && !immune
    }

    fn in_range(&mut self, victim: &Actor, range: f32) -> bool {
        let Vec3 { x, y, z } = victim.body.at - self.me.body.at;
        let y = if self.makes(Mistake::RangeOnGround) {
            y
        } else {
            z
        };
        let inside = x * x + y * y + z * z < range * range;
        rule!(
            self,
            if inside {
                "hit.range:inside"
            } else {
                "hit.range:outside"
            }
        );
        inside
    }

    fn test_splash(&mut self, victim: &Actor, race: &Race) -> Option<Hit> {
        if !self.in_range(victim, 1000.0) {
            return None;
        }
        if self.me.strikes.splash.victims.contains(&victim.id) {
            rule!(self, "splash.hit:earlier-victim");
            return None;
        }
        let touched = race.model.defending.iter().any(|defending| {
            let path = victim.body.path_of(defending);
            (0..self.me.strikes.splash.spheres.len()).any(|sphere| {
                let (centre, radius) = self.me.strikes.splash.spheres[sphere];
                self.touches(
                    Segment {
                        from: centre.into(),
                        along: Vec3::ZERO,
                    },
                    path,
                    radius + defending.radius,
                )
            })
        });
        if !touched {
            rule!(self, "splash.hit:missed");
            return None;
        }
        let splash = &mut self.me.strikes.splash;
        splash.victims.push(victim.id);
        let limit = Some(splash.hit.damage.hit_limit)
            .filter(|&limit| limit != 0)
            .unwrap_or(VICTIM_LIMIT as i32);
        if splash.victims.len() as i32 > limit {
            rule!(self, "splash.hit:over-limit");
            return None;
        }
        rule!(self, "splash.hit:landed");
        self.me.strikes.point = self.me.body.at;
        Some(self.me.strikes.splash.hit)
    }

    /// Puts this tick's blades into the scratch list, unless they are there already.
    fn draw_blades(&mut self, attack: &Attack) {
        if !self.scene.scratch.blades.is_empty() {
            return;
        }
        let (elapsed, reach, body) = (self.me.elapsed(), self.me.ratios.reach, &self.me.body);
        let (rotation, at) = (body.pose.rotation.changed_to(body.facing), body.pose.at);
        for (window, samples) in (0..).zip(attack.windows.iter().map(|window| &window.samples)) {
            let first =
                samples.partition_point(|sample| sample.time < elapsed - self.scene.stage.dt);
            let blades = samples[first..]
                .iter()
                .take_while(|sample| sample.time <= elapsed)
                .map(|sample| {
                    let tip = sample.base + (sample.tip - sample.base) * reach;
                    let segment =
                        Segment::between(rotation.turn(sample.base) + at, rotation.turn(tip) + at);
                    Blade {
                        window,
                        segment: segment.flat(),
                    }
                });
            self.scene.scratch.blades.extend(blades);
        }
        rule!(
            self,
            if reach == 1.0 {
                "hit.reach:declined"
            } else {
                "hit.reach"
            }
        );
    }

    fn test_sweep(&mut self, attack: &Attack, victim: &Actor, race: &Race) -> Option<Hit> {
        if !self.in_range(victim, if victim.race == GIANT { 500.0 } else { 300.0 }) {
            return None;
        }
        self.draw_blades(attack);
        let blades = mem::take(&mut self.scene.scratch.blades);
        let touching = blades.chunk_by(|a, b| a.window == b.window).find(|blades| {
            !self.spares(attack, blades[0].window, victim)
                && race.model.defending.iter().any(|defending| {
                    let path = victim.body.path_of(defending).flat();
                    blades.iter().any(|blade| {
                        self.touches(blade.segment, path, BLADE_RADIUS + defending.radius)
                    })
                })
        });
        let window = touching.map(|blades| blades[0].window);
        self.scene.scratch.blades = blades;
        rule!(
            self,
            if window.is_some() {
                "hit.sweep:touched"
            } else {
                "hit.sweep:missed"
            }
        );
        let hit = Hit {
            damage: attack.damage,
            skill: self.me.playback.skill,
            send: true,
        };
        self.remember(attack, window?, victim).then_some(hit)
    }

    /// Whether the window skips a victim that it has touched before.
    fn spares(&mut self, attack: &Attack, window: u32, victim: &Actor) -> bool {
        let memory = self
            .me
            .strikes
            .swept
            .iter()
            .find(|swept| swept.window == window && swept.victim == victim.id);
        let Some(&Swept { until, .. }) = memory else {
            return false;
        };
        if attack.motion_type == 2 && !self.makes(Mistake::ComboHitsRepeat) {
            rule!(self, "hit.repeat:once-only");
            return true;
        }
        let too_soon = until > self.me.clock.time;
        rule!(
            self,
            if too_soon {
                "hit.repeat:too-soon"
            } else {
                "hit.repeat:again"
            }
        );
        too_soon
    }

    /// Whether the window is still within its limit of victims.
    fn remember(&mut self, attack: &Attack, window: u32, victim: &Actor) -> bool {
        let swept = &mut self.me.strikes.swept;
        let earlier = swept.iter().filter(|swept| swept.window == window).count();
        let is_new = !swept
            .iter()
            .any(|swept| swept.window == window && swept.victim == victim.id);
        if is_new {
            swept.push(Swept {
                window,
                victim: victim.id,
                until: self.me.clock.time + attack.damage.invisible,
            });
        }
        let limit = if matches!(attack.motion_type, 1 | 2) {
            VICTIM_LIMIT as i32
        } else {
            attack.damage.hit_limit
        };
        let over = earlier > 0 && (earlier + usize::from(is_new)) as i32 > limit;
        rule!(
            self,
            if over {
                "hit.limit"
            } else {
                "hit.limit:declined"
            }
        );
        !over
    }
}
