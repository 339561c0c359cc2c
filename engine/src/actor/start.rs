//! Starting a motion, which every request and the queue come down to.

use super::{Actor, ActorRules, Listener};
use crate::resource::{Clip, Length, MotionData, ResourceError, Variant};
use crate::vocabulary::rule::rule;
use crate::{Key, Mistake, Motion, Notice, Observer, Play, Record, Stance};

/// The skill that the client treats as running.
pub(super) const CHARGE_SKILL: u32 = 137;

/// What a start takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Start {
    pub key: Key,
    pub play: Play,
    pub blend: f32,
    pub speed: f32,
    pub skill: u32,
}

impl Actor {
    /// Whether a start of that motion would be refused.
    pub(super) fn refuses(&self, next: Motion) -> bool {
        self.refuses_as_dead(next) || self.refuses_as_moving(next)
    }

    fn refuses_as_dead(&self, next: Motion) -> bool {
        self.condition.dead && !next.is_down() && !next.is_dying()
    }

    fn refuses_as_moving(&self, next: Motion) -> bool {
        self.motion().is_moving() && !self.main && (next.is_flinching() || next.is_down())
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub(super) fn clear(&mut self) {
        let playback = &mut self.me.playback;
        playback.set_frame(0);
        playback.frames = 0;
        playback.skill = 0;
        playback.loops = 0;
        playback.play = Play::None;
        playback.trail = false;
        if self.makes(Mistake::InterceptKeepsQueue) {
            return;
        }
        self.me.queue.clear();
    }

    /// Makes this the current motion, from `start_time` on the actor's clock, unless it is
    /// refused. The caller sets `end` and `frames`.
    pub(super) fn start(&mut self, start: Start, start_time: f32) -> bool {
        let Some(slot) = self.race().slot_range(start.key) else {
            return false;
        };
        if slot.len() > 1 {
            let is_refused = self.me.refuses(start.key.motion);
            rule!(self, "pick.when:refused" if is_refused, else "pick.when:started");
        }
        let variant = self.pick(start.key, &self.race().variants[slot.clone()]);
        if !self.admit_and_notify(start) {
            return false;
        }
        self.clean_up();

        let data = slot.start + variant;
        self.take_on(&self.race().variants[data].data);
        let blend = self.own_blend(start);
        self.bind(Start { blend, ..start }, variant, Some(data));
        self.me.playback.start = start_time;
        self.me.playback.speed = start.speed;
        self.me.playback.skill = start.skill;

        if let Some(mut horse) = self.horse() {
            horse.mirror_rider(start, variant);
        }
        true
    }

    /// Steps 1 to 4 of a start. Says whether it goes on.
    fn admit_and_notify(&mut self, start: Start) -> bool {
        let (current, next) = (self.me.motion(), start.key.motion);
        let charges = start.skill == CHARGE_SKILL;

        if self.me.refuses_as_dead(next) {
            rule!(self, "start.dead:refused");
            return false;
        } else if self.me.condition.dead {
            rule!(self, "start.dead:admitted");
        }

        if current.is_casting() || current.is_rising() {
            rule!(self, "notify.stop");
            self.notify(Notice::Stop(self.stance()));
        } else {
            rule!(self, "notify.stop:declined");
        }

        if self.me.refuses_as_moving(next) {
            rule!(self, "start.moving:refused");
            return false;
        } else if current.is_moving() && (next.is_moving() || charges) {
            rule!(self, "start.moving:goes-on");
        } else if current.is_moving() {
            rule!(self, "start.moving:stops");
            self.notify(Notice::Stop(self.stance()));
        } else if next == Motion::RUN || charges {
            rule!(self, "notify.move");
            self.notify(Notice::Move(self.stance()));
        } else {
            rule!(self, "notify.move:declined");
        }
        true
    }

    fn clean_up(&mut self) {
        if self.me.looks.hidden {
            self.show_again();
        } else {
            rule!(self, "start.cleanup:declined");
        }
        if self.me.looks.fishing_effect.is_some() {
            rule!(self, "start.cleanup:fishing");
            self.end_fishing_effect();
        }
    }

    fn show_again(&mut self) {
        rule!(self, "start.cleanup:shown");
        if self.makes(Mistake::StaysHidden) {
            return;
        }
        self.set_hidden(false);
    }

    /// Takes on what the new data says of loops, attacks and combos.
    fn take_on(&mut self, data: &MotionData) {
        rule!(self, "start.bind:attack" if data.attack.is_some(), else "start.bind:plain");
        self.me.playback.loops = data.looping.map_or(0, |looping| looping.count);
        self.me.playback.may_cancel = data.looping.is_some_and(|looping| looping.cancel);
        self.me.playback.trail = data.attack.is_some();
        if data.attack.is_some() {
            self.me.combat.swept.clear();
        }
        if data.combo.is_none() {
            self.reset_combo();
        }
    }

    /// The blend of the actor's own `play`, which for a rider's `DEAD` is 0.
    fn own_blend(&mut self, start: Start) -> f32 {
        if self.me.horse.is_none() || start.key.motion != Motion::DEAD {
            return start.blend;
        }
        rule!(self, "horse.mirror:rider-dies");
        if self.makes(Mistake::RiderDeathBlends) {
            return start.blend;
        }
        0.0
    }

    /// Hands a variant to the renderer and makes it the actor's data. A horse may lack it.
    pub(super) fn bind(&mut self, start: Start, number: usize, data: Option<usize>) {
        let variant = data.map(|index| &self.race().variants[index]);
        let clip = variant.and_then(|variant| self.clip_of(variant));
        if let Some((variant, clip)) = variant.zip(clip) {
            self.write(Record::Play {
                motion: start.key,
                variant: number as u32,
                once: start.play == Play::Once,
                blend: start.blend,
                speed: start.speed,
            });
            self.add_layer(clip, &variant.data, start);
        }
        let playback = &mut self.me.playback;
        playback.key = Some(start.key);
        playback.motion = start.key.motion;
        playback.variant = number as u32;
        playback.data = data.map(|index| index as u32);
        playback.outline = variant.map(|variant| variant.outline).unwrap_or_default();
        playback.play = start.play;
        playback.length = clip.map_or(0.0, |clip| clip.length);
        playback.set_frame(0);
    }

    /// Nothing for a missing clip.
    pub(super) fn clip_of(&mut self, variant: &Variant) -> Option<Clip> {
        let data = &variant.data;
        let mut clip = self.read_clip(data).unwrap_or_else(|error| {
            self.context.fail(error);
            None
        });
        let is_same = clip.map_or(0.0, |clip| clip.length) == data.duration;
        rule!(self, "duration.clip:same" if is_same, else "duration.clip:differs");
        if self.makes(Mistake::MsaDuration) {
            clip.get_or_insert_default().length = data.duration;
        }
        if clip.is_none() {
            rule!(self, "duration.missing-clip");
        }
        clip
    }

    /// The pack notes a stand-in for each travel that is asked for, so only root motion asks.
    fn read_clip(&self, data: &MotionData) -> Result<Option<Clip>, ResourceError> {
        if self.me.layers.is_some() {
            return self.context.pack.clip(data);
        }
        let length = self.context.pack.length(data)?;
        Ok((length != Length::Missing).then(|| Clip {
            length: length.seconds(),
            travel: None,
        }))
    }

    /// What a notification carries: `at`, and the heading.
    pub fn stance(&self) -> Stance {
        Stance {
            at: self.me.body.at,
            facing: self.me.body.heading,
        }
    }

    pub fn notify(&mut self, notice: Notice) {
        if !self.me.is_horse {
            L::notified(self.context, self.me, notice);
        }
    }
}
