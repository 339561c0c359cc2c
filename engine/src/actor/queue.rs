//! Requests, and the queue of motions that wait their turn.

use serde::{Deserialize, Serialize};

use super::start::Start;
use super::{ActorRules, Listener};
use crate::limits::MAX_QUEUE;
use crate::resource::frames;
use crate::vocabulary::rule::rule;
use crate::vocabulary::step::BLEND;
use crate::{Fault, Key, Mistake, Motion, Notice, Observer, Play, Queued};

/// A motion as it is asked for, before its lookup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub motion: Motion,
    pub play: Play,
    pub blend: f32,
    pub speed: f32,
    pub skill: u32,
}

impl Request {
    /// With the defaults of `intercept_once` and `push_once`.
    pub fn once(motion: Motion) -> Self {
        Self {
            motion,
            play: Play::Once,
            blend: BLEND,
            speed: 1.0,
            skill: 0,
        }
    }

    /// With the defaults of `intercept_loop` and `push_loop`.
    pub fn looped(motion: Motion) -> Self {
        Self {
            play: Play::Loop,
            ..Self::once(motion)
        }
    }

    pub fn with_blend(self, blend: f32) -> Self {
        Self { blend, ..self }
    }

    pub fn at_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    fn in_slot(self, key: Key) -> Start {
        Start {
            key,
            play: self.play,
            blend: self.blend,
            speed: self.speed,
            skill: self.skill,
        }
    }
}

/// Two lists of one length, so that a state can borrow what a trace shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Queue {
    shown: Vec<Queued>,
    timings: Vec<Timing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Timing {
    blend: f32,
    speed: f32,
    /// Of variant 0, at speed 1.
    length: f32,
}

impl Queue {
    pub fn shown(&self) -> &[Queued] {
        &self.shown
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    pub fn clear(&mut self) {
        self.shown.clear();
        self.timings.clear();
    }

    /// The last entry's start + its length.
    fn end(&self) -> Option<f32> {
        Some(self.shown.last()?.start + self.timings.last()?.length)
    }

    fn append(&mut self, entry: Queued, timing: Timing) {
        self.shown.push(entry);
        self.timings.push(timing);
    }

    fn remove_first(&mut self) -> Start {
        let (entry, timing) = (self.shown.remove(0), self.timings.remove(0));
        Start {
            key: entry.motion,
            play: entry.play,
            blend: timing.blend,
            speed: timing.speed,
            skill: 0,
        }
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    /// `intercept_once` and `intercept_loop`. Says whether the motion started.
    pub fn intercept(&mut self, request: Request) -> bool {
        let Some(key) = self.look_up(request.motion) else {
            return false;
        };
        let is_idle = self.me.queue.is_empty();
        rule!(self, "queue.intercept:idle" if is_idle, else "queue.intercept:clears-queue");
        if self.me.refuses(key.motion) {
            rule!(self, "queue.intercept:refused");
        }
        self.clear();
        if !self.start(request.in_slot(key), self.me.clock.time) {
            return false;
        }
        self.set_end();

        if self.variant().is_some_and(|variant| variant.aims) {
            rule!(self, "notify.aim");
            self.notify(Notice::Aim);
        } else {
            rule!(self, "notify.aim:declined");
        }
        true
    }

    /// Sets `end` and `frames` of a motion just started, from its length at its speed.
    fn set_end(&mut self) {
        let (length, speed) = (self.me.playback.length, self.me.playback.speed);
        rule!(self, "duration.speed:declined" if speed == 1.0, else "duration.speed:scaled");
        let mut seconds = length / speed;
        if self.makes(Mistake::LengthIgnoresSpeed) {
            seconds = length;
        }
        self.me.playback.end = self.me.playback.start + seconds;
        self.me.playback.frames = frames(seconds);
    }

    pub fn set_loop(&mut self, motion: Motion, blend: f32, speed: f32) {
        let Some(key) = self.look_up(motion) else {
            return;
        };
        let is_playing = self.me.playback.key == Some(key) && self.me.playback.play == Play::Loop;
        rule!(self, "queue.set-loop:restart" if is_playing, else "queue.set-loop:new");
        if is_playing && self.makes(Mistake::SameLoopContinues) {
            return;
        }
        self.clear();
        let request = Request::looped(motion).with_blend(blend).at_speed(speed);
        if self.start(request.in_slot(key), self.me.clock.time) {
            rule!(self, "duration.speed:declined" if speed == 1.0, else "duration.speed:set-loop");
            self.me.playback.end = 0.0;
            self.me.playback.frames = frames(self.me.playback.length);
        }
    }

    /// `push_once` and `push_loop`. Says whether the motion was queued.
    pub fn push(&mut self, request: Request) -> bool {
        let Some(key) = self.look_up(request.motion) else {
            return false;
        };
        if self.me.queue.shown.len() == MAX_QUEUE {
            self.context.fail(Fault::QueueTooLong(self.me.name.clone()));
            return false;
        }
        let entry = Queued {
            motion: key,
            play: request.play,
            start: self.start_of_new_entry(request.blend),
        };
        let first_clip = self.race().slot(key).first();
        let first_clip = first_clip.and_then(|variant| self.clip_of(variant));
        let mut timing = Timing {
            blend: request.blend,
            speed: request.speed,
            length: first_clip.map_or(0.0, |clip| clip.length),
        };
        if self.makes(Mistake::QueueLengthBySpeed) {
            timing.length /= request.speed;
        }
        self.me.queue.append(entry, timing);
        true
    }

    fn start_of_new_entry(&mut self, mut blend: f32) -> f32 {
        if self.makes(Mistake::QueueIgnoresBlend) {
            blend = 0.0;
        }
        if let Some(end) = self.me.queue.end() {
            rule!(self, "queue.push:after-entry");
            end - blend
        } else if self.me.playback.play == Play::Once {
            rule!(self, "queue.push:after-once");
            self.me.playback.end - blend
        } else {
            rule!(self, "queue.push:at-once");
            self.me.clock.time
        }
    }

    /// The queue phase.
    #[inline(always)]
    pub fn start_queued(&mut self) {
        let Some(entry) = self.me.queue.shown.first() else {
            return;
        };
        if entry.start <= self.me.clock.time {
            let entry = *entry;
            self.reborrow().start_first_entry(entry);
        } else {
            rule!(self, "queue.start:declined");
        }
    }

    fn start_first_entry(&mut self, mut entry: Queued) {
        let motion = entry.motion.motion;
        if motion.is_rising() && self.me.condition.fainted {
            rule!(self, "queue.faint");
            self.hold();
            for entry in &mut self.me.queue.shown {
                entry.start += 1.0;
            }
            return;
        }
        let start = self.me.queue.remove_first();
        if motion.is_rising() && self.me.condition.dead {
            rule!(self, "queue.dead");
            self.clear();
            self.hold();
            return;
        }
        rule!(self, "queue.start:refused" if self.me.refuses(motion), else "queue.start:started");
        if self.makes(Mistake::QueuedStartIsNow) {
            entry.start = self.me.clock.time;
        }
        if self.start(start, entry.start) {
            self.set_end();
        }
    }
}
