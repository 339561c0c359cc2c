//! Requests, and the queue of motions that wait their turn.

use serde::{Deserialize, Serialize};

use super::Acting;
use super::start::Request;
use crate::resource::frames;
use crate::rule::rule;
use crate::step::BLEND;
use crate::{Fault, Mistake, Motion, Notice, Observer, Play, Record, limits::MAX_QUEUE};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub request: Request,
    pub start: f32,
    /// Of variant 0, at speed 1.
    length: f32,
}

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn intercept(
        &mut self,
        motion: Motion,
        play: Play,
        blend: f32,
        speed: f32,
        skill: u32,
    ) -> bool {
        let Some(key) = self.look_up(motion) else {
            return false;
        };
        rule!(
            self,
            if self.me.queue.is_empty() {
                "queue.intercept:idle"
            } else {
                "queue.intercept:clears-queue"
            }
        );
        self.clear();
        if !self.start_timed(
            Request {
                key,
                play,
                blend,
                speed,
                skill,
            },
            self.me.clock.time,
        ) {
            rule!(self, "queue.intercept:refused");
            return false;
        }
        let aims = self.variant().is_some_and(|variant| variant.aims);
        rule!(
            self,
            if aims {
                "notify.aim"
            } else {
                "notify.aim:declined"
            }
        );
        if aims {
            self.notify(Notice::Aim);
        }
        true
    }

    /// `intercept_once` with the defaults.
    pub(super) fn play_once(&mut self, motion: Motion) -> bool {
        self.intercept(motion, Play::Once, BLEND, 1.0, 0)
    }

    /// `intercept_loop` of `WAIT` with the defaults.
    pub(super) fn wait(&mut self) {
        self.intercept(Motion::WAIT, Play::Loop, BLEND, 1.0, 0);
    }

    /// A start whose `end` and `frames` follow from its length at its speed.
    fn start_timed(&mut self, request: Request, start: f32) -> bool {
        let started = self.start(request, start);
        if started {
            rule!(
                self,
                if request.speed == 1.0 {
                    "duration.speed:declined"
                } else {
                    "duration.speed:scaled"
                }
            );
            let speed = if self.makes(Mistake::LengthIgnoresSpeed) {
                1.0
            } else {
                request.speed
            };
            let seconds = self.me.playback.length / speed;
            (self.me.playback.end, self.me.playback.frames) = (start + seconds, frames(seconds));
        }
        started
    }

    pub(super) fn set_loop(&mut self, motion: Motion, blend: f32, speed: f32) {
        let Some(key) = self.look_up(motion) else {
            return;
        };
        let playing = self.me.playback.key == Some(key) && self.me.playback.play == Play::Loop;
        rule!(
            self,
            if playing {
                "queue.set-loop:restart"
            } else {
                "queue.set-loop:new"
            }
        );
        if playing && self.makes(Mistake::SameLoopContinues) {
            return;
        }
        self.clear();
        if self.start(
            Request {
                key,
                play: Play::Loop,
                blend,
                speed,
                skill: 0,
            },
            self.me.clock.time,
        ) {
            rule!(
                self,
                if speed == 1.0 {
                    "duration.speed:declined"
                } else {
                    "duration.speed:set-loop"
                }
            );
            (self.me.playback.end, self.me.playback.frames) =
                (0.0, frames(self.me.playback.length));
        }
    }

    pub(super) fn push(&mut self, motion: Motion, play: Play, blend: f32, speed: f32) -> bool {
        let Some(key) = self.look_up(motion) else {
            return false;
        };
        if self.me.queue.len() == MAX_QUEUE {
            self.scene.fail(Fault::QueueTooLong(self.me.name.clone()));
            return false;
        }
        let overlap = if self.makes(Mistake::QueueIgnoresBlend) {
            0.0
        } else {
            blend
        };
        let start = if let Some(&last) = self.me.queue.back() {
            rule!(self, "queue.push:after-entry");
            last.start + last.length - overlap
        } else if self.me.playback.play == Play::Once {
            rule!(self, "queue.push:after-once");
            self.me.playback.end - overlap
        } else {
            rule!(self, "queue.push:at-once");
            self.me.clock.time
        };
        let length = self
            .race()
            .slot(key)
            .first()
            .and_then(|variant| self.length_of(variant))
            .unwrap_or(0.0);
        let length = if self.makes(Mistake::QueueLengthBySpeed) {
            length / speed
        } else {
            length
        };
        self.me.queue.push_back(Entry {
            request: Request {
                key,
                play,
                blend,
                speed,
                skill: 0,
            },
            start,
            length,
        });
        true
    }

    /// A push with the defaults.
    pub(super) fn then(&mut self, motion: Motion, play: Play) {
        self.push(motion, play, BLEND, 1.0);
    }

    #[inline(always)]
    pub(super) fn start_queued(&mut self) {
        match self.me.queue.front() {
            Some(&entry) if entry.start <= self.me.clock.time => self.aside().start_entry(entry),
            Some(_) => rule!(self, "queue.start:declined"),
            None => {}
        }
    }

    fn start_entry(&mut self, entry: Entry) {
        let rising = entry.request.key.motion.is_rising();
        if rising && self.me.condition.fainted {
            rule!(self, "queue.faint");
            self.write(Record::Hold);
            self.me
                .queue
                .iter_mut()
                .for_each(|entry| entry.start += 1.0);
            return;
        }
        self.me.queue.pop_front();
        if rising && self.me.condition.dead {
            rule!(self, "queue.dead");
            self.clear();
            self.write(Record::Hold);
            return;
        }
        let start = if self.makes(Mistake::QueuedStartIsNow) {
            self.me.clock.time
        } else {
            entry.start
        };
        let started = self.start_timed(entry.request, start);
        rule!(
            self,
            if started {
                "queue.start:started"
            } else {
                "queue.start:refused"
            }
        );
    }
}
