//! Hit windows: whether an attacker's sweep or splash reaches a victim in this tick.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::splash::Splash;
use super::{Actor, ActorRules, Hit, Listener, Races, Serial};
use crate::resource::Attack;
use crate::vocabulary::geometry::Segment;
use crate::vocabulary::rule::rule;
use crate::{Mistake, Observer, Rectangle, Vec3};

const BLADE_RADIUS: f32 = 20.0;
pub(super) const VICTIM_LIMIT: i32 = 16;
/// The one race that is hit from further away, and never pushed.
pub(crate) const GIANT_RACE: u32 = 2493;

/// What an actor remembers of the hits that it dealt and took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Combat {
    /// Where its pushes come from.
    pub strike_point: Vec3,
    /// Compared with now.
    pub immune_until: f32,
    pub owner: Option<super::push::Owner>,
    pub swept: Vec<SweptVictim>,
    pub splash: Splash,
}

/// A victim that a window remembers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SweptVictim {
    window: u32,
    victim: Serial,
    /// On the attacker's clock.
    until: f32,
}

/// A sample that is due in this tick, in the world and flat on the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blade {
    window: u32,
    segment: Segment,
}

/// Which of an actor's attacks can hit in this tick.
#[derive(Clone, Copy)]
pub(crate) struct AttacksDue {
    sweep: bool,
    splash: bool,
}

/// The actor that an attacker is tested against.
pub(crate) struct Victim<'a, 'w> {
    pub actor: &'a mut Actor,
    pub races: &'w Races,
}

impl<'w, O: Observer, L: Listener> ActorRules<'_, 'w, O, L> {
    /// Opens the hit tests phase. The caller then offers each victim to [`Self::test_victim`].
    #[inline(always)]
    pub fn attacks_due(&mut self) -> Option<AttacksDue> {
        if !self.me.is_attacking() {
            rule!(self, "hit.when:other-type" if self.me.playback.trail, else "hit.when:declined");
            if self.me.splash_is_live() {
                rule!(self, "splash.time:not-attacking");
            }
            return None;
        }
        rule!(self, "hit.when:attacking");

        let splash = self.me.splash_is_live();
        rule!(self, "splash.time:live" if splash, else "splash.time:declined");
        let (elapsed, dt) = (self.me.elapsed(), self.context.environment.dt);
        let sample_times = self.me.playback.outline.sweep;
        let sweep =
            sample_times.is_some_and(|(first, last)| first <= elapsed && elapsed - dt <= last);
        if !sweep && !splash {
            rule!(self, "hit.sweep:declined");
            return None;
        }
        self.context.blades.clear();
        Some(AttacksDue { sweep, splash })
    }

    /// The ground outside which these attacks touch nothing.
    #[inline(always)]
    pub fn attack_area(&mut self, due: AttacksDue) -> Option<Rectangle> {
        if let Some(attack) = self.sweep_of(due) {
            self.need_blades(attack);
        }
        let mut area = Rectangle::EMPTY;
        for Blade { segment, .. } in self.context.blades.iter() {
            area.include(segment.from, BLADE_RADIUS);
            area.include(segment.from + segment.along, BLADE_RADIUS);
        }
        if due.splash {
            for &(centre, radius) in &self.me.combat.splash.spheres {
                area.include(centre, radius.abs());
            }
        }
        (!area.is_empty()).then_some(area)
    }

    /// Tests the splash, and if that did not land, the sweep. The caller lands the hit.
    #[inline]
    pub fn test_victim(&mut self, due: AttacksDue, victim: &Victim) -> Option<Hit> {
        if self.is_immune(victim.actor) {
            return None;
        }
        if due.splash
            && let Some(hit) = self.test_splash(victim)
        {
            return Some(hit);
        }
        self.test_sweep(self.sweep_of(due)?, victim)
    }

    fn sweep_of(&self, due: AttacksDue) -> Option<&'w Attack> {
        self.data().filter(|_| due.sweep)?.attack.as_ref()
    }

    fn is_immune(&mut self, victim: &Actor) -> bool {
        if victim.condition.dead {
            rule!(self, "hit.immunity:dead");
            true
        } else if victim.combat.immune_until > self.context.environment.now {
            rule!(self, "hit.immunity:immune");
            true
        } else {
            rule!(self, "hit.immunity:open");
            false
        }
    }

    pub(super) fn is_in_range(&mut self, victim: &Actor, range: f32) -> bool {
        let d = victim.body.at - self.me.body.at;
        // The client counts height twice and leaves y out.
        let mut squared = d.x * d.x + d.z * d.z + d.z * d.z;
        if self.makes(Mistake::RangeOnGround) {
            squared = d.length_squared();
        }
        let is_inside = squared < range * range;
        rule!(self, "hit.range:inside" if is_inside, else "hit.range:outside");
        is_inside
    }

    #[inline(always)]
    fn test_sweep(&mut self, attack: &Attack, victim: &Victim) -> Option<Hit> {
        let is_giant = victim.actor.race == GIANT_RACE;
        let mut range = if is_giant { 500.0 } else { 300.0 };
        if self.makes(Mistake::NoRangeGate) {
            range = f32::INFINITY;
        }
        if !self.is_in_range(victim.actor, range) {
            return None;
        }
        self.need_blades(attack);
        let Some(window) = self.first_window_that_touches(attack, victim) else {
            rule!(self, "hit.sweep:missed");
            return None;
        };
        rule!(self, "hit.sweep:touched");
        if self.remember_exceeds_limit(attack, window, victim.actor.serial) {
            return None;
        }
        Some(Hit {
            damage: attack.damage,
            skill: self.me.playback.skill,
            send: true,
        })
    }

    /// Works out this tick's blades, unless that has been done for an earlier victim.
    #[inline(always)]
    fn need_blades(&mut self, attack: &Attack) {
        if self.context.blades.is_empty() {
            self.place_blades(attack);
        }
    }

    fn place_blades(&mut self, attack: &Attack) {
        let reach = self.me.ratios.reach;
        rule!(self, "hit.reach:declined" if reach == 1.0, else "hit.reach");
        let (elapsed, dt) = (self.me.elapsed(), self.context.environment.dt);
        let mut placing = self.me.body.pose;
        placing.rotation.change_to(self.me.body.facing);

        for (window, data) in (0..).zip(&attack.windows) {
            for sample in data.samples_between(elapsed - dt, elapsed) {
                let tip = sample.base + (sample.tip - sample.base) * reach;
                let segment = Segment::between(placing.through(sample.base), placing.through(tip));
                let segment = segment.flat();
                self.context.blades.push(Blade { window, segment });
            }
        }
    }

    fn first_window_that_touches(&mut self, attack: &Attack, victim: &Victim) -> Option<u32> {
        let mut first = 0;
        while let Some(&Blade { window, .. }) = self.context.blades.get(first) {
            let later = self.context.blades[first..].iter();
            let end = first + later.take_while(|blade| blade.window == window).count();
            if !self.window_skips(attack, window, victim.actor.serial)
                && self.blades_touch(first..end, victim)
            {
                return Some(window);
            }
            first = end;
        }
        None
    }

    fn blades_touch(&mut self, blades: Range<usize>, victim: &Victim) -> bool {
        for defending in victim.races.own.model.defending.iter() {
            let path = victim.actor.body.defending(defending).path().flat();
            for index in blades.clone() {
                let blade = self.context.blades[index].segment;
                let radii = BLADE_RADIUS + defending.radius;
                if self.context.touches(&self.me.name, blade, path, radii) {
                    return true;
                }
            }
        }
        false
    }

    fn memory_of(&self, window: u32, victim: Serial) -> Option<SweptVictim> {
        let mut swept = self.me.combat.swept.iter().copied();
        swept.find(|swept| swept.window == window && swept.victim == victim)
    }

    /// Whether the window skips a victim that it has touched before.
    fn window_skips(&mut self, attack: &Attack, window: u32, victim: Serial) -> bool {
        let Some(memory) = self.memory_of(window, victim) else {
            return false;
        };
        let mut hits_once = attack.motion_type == 2;
        if self.makes(Mistake::ComboHitsRepeat) {
            hits_once = false;
        }
        if hits_once {
            rule!(self, "hit.repeat:once-only");
            true
        } else if memory.until > self.me.clock.time {
            rule!(self, "hit.repeat:too-soon");
            true
        } else {
            rule!(self, "hit.repeat:again");
            false
        }
    }

    /// Remembers a touched victim, and says whether the window now holds too many.
    fn remember_exceeds_limit(&mut self, attack: &Attack, window: u32, victim: Serial) -> bool {
        let swept = self.me.combat.swept.iter();
        let held_before = swept.filter(|swept| swept.window == window).count() as i32;
        let mut held = held_before;
        if self.memory_of(window, victim).is_none() {
            held += 1;
            self.me.combat.swept.push(SweptVictim {
                window,
                victim,
                until: self.me.clock.time + attack.damage.invisible,
            });
        }
        let limit = match attack.motion_type {
            1 | 2 => VICTIM_LIMIT,
            _ => attack.damage.hit_limit,
        };
        let exceeds = held_before > 0 && held > limit;
        rule!(self, "hit.limit" if exceeds, else "hit.limit:declined");
        exceeds
    }
}
