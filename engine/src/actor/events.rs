//! Firing frames, and what each motion event does.

use std::ops::Range;
use std::sync::Arc;

use super::{Actor, ActorRules, Listener, Reference};
use crate::limits::MAX_CATCH_UP;
use crate::resource::{EventEffect, MotionData, ProjectileData};
use crate::vocabulary::geometry::floored_angle;
use crate::vocabulary::rule::rule;
use crate::{EffectPlace, Fault, Mistake, Notice, Observer, Play, Record, Target, Vec3};

/// How far before its target a warp lands.
const WARP_GAP: f32 = 270.0;

/// A projectile as its launcher lets it go.
pub(crate) struct Launch<'a> {
    pub file: &'a Arc<str>,
    pub data: &'a ProjectileData,
    pub from: Vec3,
    /// Its own copy of the launcher's `target`, just read.
    pub target: Reference,
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    /// The frames phase. Frames that may have an event or a sound are left to [`Self::fire_cues`].
    #[inline(always)]
    pub fn advance_frames(&mut self) -> Option<Range<i32>> {
        let (frame, until) = (self.me.playback.frame, self.first_frame_not_due());
        if until <= frame {
            return None;
        }
        self.me.playback.frame = until;
        if until > self.me.playback.quiet_until {
            return Some(frame..until);
        }
        if self.variant().is_some_and(|it| !it.cues.is_empty()) {
            rule!(self, "event.frame:declined");
        }
        None
    }

    #[inline(always)]
    fn first_frame_not_due(&mut self) -> i32 {
        let by_tick = |me: &Actor| me.playback.frame.saturating_add(1);
        let by_time = |me: &Actor| (me.elapsed() * 60.0) as i32;
        if self.me.is_attacking() {
            rule!(self, "event.attack-clock");
            if self.makes(Mistake::AttacksFirePerTick) {
                return by_tick(self.me);
            }
            by_time(self.me)
        } else {
            rule!(self, "event.tick-clock");
            if self.makes(Mistake::OneEventClock) {
                return by_time(self.me);
            }
            by_tick(self.me)
        }
    }

    /// Fires those of the frames that have an event or a sound. The others are only counted.
    /// `other` is the actor's target, if that is another actor.
    pub fn fire_cues(&mut self, frames: Range<i32>, other: Option<&Actor>) {
        if frames.len() > MAX_CATCH_UP as usize {
            let fault = Fault::TooManyFrames(self.me.name.clone());
            return self.context.fail(fault);
        }
        let mut quiet_until = frames.end.saturating_add_unsigned(MAX_CATCH_UP);
        if let Some(variant) = self.variant() {
            for &cue in variant.cues.iter().skip_while(|&&cue| cue < frames.start) {
                if cue >= frames.end {
                    quiet_until = quiet_until.min(cue);
                    break;
                }
                self.fire(&variant.data, cue, other);
            }
        }
        self.me.playback.quiet_until = quiet_until;
    }

    #[inline(always)]
    pub(super) fn wrap_frames(&mut self) {
        if self.me.playback.play != Play::Loop {
            return;
        }
        if self.me.playback.frame < self.me.playback.frames {
            return rule!(self, "event.wrap:declined");
        }
        rule!(self, "event.wrap");
        if self.makes(Mistake::FramesNeverWrap) {
            return;
        }
        self.me.playback.set_frame(0);
    }

    fn fire(&mut self, data: &MotionData, frame: i32, other: Option<&Actor>) {
        let events = (0..).zip(&data.events).filter(|(_, it)| it.frame == frame);
        let sounds = data.sounds.iter().filter(|sound| sound.frame == frame);
        let count = events.clone().count() + sounds.clone().count();
        rule!(self, "event.order:several" if count > 1, else "event.order:single");

        for (index, event) in events {
            self.reach(event.frame_branch());
            let kind = event.kind();
            self.write(Record::Event { index, kind, frame });
            self.run_event(&event.effect, frame, other);
        }
        for sound in sounds {
            rule!(self, "event.frame:sound");
            self.play_script_sound(sound);
        }
    }

    #[rustfmt::skip]
    fn run_event(&mut self, event: &EventEffect, frame: i32, other: Option<&Actor>) {
        use EventEffect::*;
        match *event {
            Effect { ref file, offset, ref bone, independent, attaching, following } => {
                if independent || attaching && !following {
                    self.place_own_effect(file, offset);
                } else {
                    self.attach_own_effect(file, attaching.then_some(bone), offset);
                }
            }
            TargetEffect { ref file, fishing: true, .. } => self.fishing_effect(file),
            TargetEffect { ref file, offset, following, .. } => {
                self.target_effect(file, offset, following, other);
            }
            Shake { seconds, power, range } => self.shake(seconds, power, range),
            Splash { seconds, send, damage, ref spheres } => {
                self.place_splash(seconds, send, damage, spheres);
            }
            Sound { ref file } => {
                rule!(self, "event.sound");
                self.write(Record::Sound { file, frame });
            }
            Fly { ref file, offset, ref projectile, .. } => {
                self.fly(file, offset, projectile.as_ref(), other);
            }
            Show {} => {
                rule!(self, "event.visibility:show");
                self.set_hidden(false);
            }
            Hide {} => {
                rule!(self, "event.visibility:hide");
                self.set_hidden(true);
            }
            Warp {} => self.warp(other),
        }
    }

    fn place_effect(&mut self, file: &str, at: Vec3) {
        let place = EffectPlace::World { at };
        self.write(Record::Effect { file, place });
    }

    fn place_own_effect(&mut self, file: &str, offset: Vec3) {
        rule!(self, "event.effect:placed");
        let mut at = self.me.body.pose.through(offset);
        if self.makes(Mistake::EffectNotTurned) {
            at = self.me.body.pose.at + offset;
        }
        self.place_effect(file, at);
    }

    fn attach_own_effect(&mut self, file: &str, bone: Option<&str>, offset: Vec3) {
        rule!(self, "event.effect:on-bone" if bone.is_some(), else "event.effect:on-actor");
        let on = &*self.me.name;
        let place = EffectPlace::Attached { on, bone, offset };
        self.context.about(on).write(Record::Effect { file, place });
    }

    fn target_effect(&mut self, file: &str, offset: Vec3, following: bool, other: Option<&Actor>) {
        if following && let Some(Target::Actor(on)) = self.me.shown_target(other) {
            let mut reporter = self.context.about(&self.me.name);
            rule!(reporter, "event.target-effect:attached");
            let bone = None;
            let place = EffectPlace::Attached { on, bone, offset };
            reporter.write(Record::Effect { file, place });
        } else if let Some(position) = self.read_target_position(other) {
            rule!(self, "event.target-effect:placed");
            self.place_effect(file, position + offset);
        } else {
            rule!(self, "event.target-effect:no-target");
        }
    }

    fn fishing_effect(&mut self, file: &Arc<str>) {
        rule!(self, "event.fishing");
        self.end_fishing_effect();
        self.place_effect(file, self.me.looks.fishing_spot);
        self.me.looks.fishing_effect = Some(file.clone());
    }

    pub(super) fn end_fishing_effect(&mut self) {
        if let Some(file) = self.me.looks.fishing_effect.take() {
            self.write(Record::EffectEnd { file: &file });
        }
    }

    fn shake(&mut self, seconds: f32, power: i32, range: i32) {
        let mut range = range as f32;
        if self.makes(Mistake::ShakeIgnoresRange) {
            range = f32::INFINITY;
        }
        let to_listener = self.me.body.at - self.context.environment.listener_at;
        if to_listener.length_squared() > range * range {
            return rule!(self, "event.shake:too-far");
        }
        rule!(self, "event.shake:felt");
        self.write(Record::Shake { seconds, power });
    }

    fn fly(
        &mut self,
        file: &Arc<str>,
        offset: Vec3,
        projectile: Option<&ProjectileData>,
        other: Option<&Actor>,
    ) {
        let Some(target) = self.me.shown_target(other) else {
            return rule!(self, "event.fly:no-target");
        };
        let skill = self.me.playback.skill;
        let mut from = self.me.body.pose.at + offset;
        if self.makes(Mistake::FlyTurned) {
            from = self.me.body.pose.through(offset);
        }
        let mut reporter = self.context.about(&self.me.name);
        rule!(reporter, "event.fly:launched");
        reporter.write(Record::Fly {
            file,
            from,
            target,
            skill,
        });
        if let Some((data, target)) = projectile.zip(self.me.copy_of_target(other)) {
            let launch = Launch {
                file,
                data,
                from,
                target,
            };
            L::launched(self.context, self.me, launch);
        }
        self.notify(Notice::Shoot { skill });
    }

    pub(super) fn set_hidden(&mut self, hidden: bool) {
        self.me.looks.hidden = hidden;
        self.me.looks.alpha = if hidden { 0.0 } else { 1.0 };
    }

    fn warp(&mut self, other: Option<&Actor>) {
        let Some(target) = self.read_target_position(other) else {
            return rule!(self, "event.warp:no-target");
        };
        let landing = target - (target - self.me.body.at).unit() * WARP_GAP;
        if self.context.environment.is_blocked(landing.map(f32::trunc)) {
            rule!(self, "event.warp:blocked");
        } else {
            rule!(self, "event.warp:landed");
            self.place(landing);
        }
        self.look_at(floored_angle(self.me.body.at, target));
        self.notify(Notice::Warp(self.stance()));
    }
}
