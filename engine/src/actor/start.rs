//! Starting a motion, which every request and the queue come down to.

use serde::{Deserialize, Serialize};

use super::Acting;
use crate::resource::{Length, Variant};
use crate::rule::rule;
use crate::{Key, Mistake, Motion, Notice, Observer, Play, Record, Stance};

/// The skill that the client treats as running.
const CHARGE: u32 = 137;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Request {
    pub key: Key,
    pub play: Play,
    pub blend: f32,
    pub speed: f32,
    pub skill: u32,
}

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn clear(&mut self) {
        if !self.makes(Mistake::InterceptKeepsQueue) {
            self.me.queue.clear();
        }
        let playback = &mut self.me.playback;
        playback.go_to(0);
        (playback.frames, playback.skill, playback.loops) = (0, 0, 0);
        (playback.play, playback.trail) = (Play::None, false);
    }

    /// Makes the request the current motion, from `start` on the actor's clock, unless it is refused.
    /// The caller sets `end` and `frames`.
    pub(super) fn start(&mut self, request: Request, start: f32) -> bool {
        let Some(slot) = self.race().slot_range(request.key) else {
            return false;
        };
        let number = self.pick(request.key, &self.race().variants[slot.clone()]);
        let admitted = self.admit(request);
        if slot.len() > 1 {
            rule!(
                self,
                if admitted {
                    "pick.when:started"
                } else {
                    "pick.when:refused"
                }
            );
        }
        if !admitted {
            return false;
        }
        self.clean_up();
        let dismounting = self.me.horse.is_some() && request.key.motion == Motion::DEAD;
        let blend = if dismounting && !self.makes(Mistake::RiderDeathBlends) {
            0.0
        } else {
            request.blend
        };
        self.bind(
            Request { blend, ..request },
            number,
            Some(slot.start + number),
        );
        self.arm();
        let playback = &mut self.me.playback;
        (playback.start, playback.speed, playback.skill) = (start, request.speed, request.skill);
        self.mirror_on_horse(request, number);
        true
    }

    /// Tells the network what the change of motion means, and says whether it may happen.
    fn admit(&mut self, request: Request) -> bool {
        let (current, next) = (self.me.motion(), request.key.motion);
        if self.me.condition.dead {
            let admitted = next.is_down() || next.is_dying();
            rule!(
                self,
                if admitted {
                    "start.dead:admitted"
                } else {
                    "start.dead:refused"
                }
            );
            if !admitted {
                return false;
            }
        }
        let interrupted = current.is_casting() || current.is_rising();
        rule!(
            self,
            if interrupted {
                "notify.stop"
            } else {
                "notify.stop:declined"
            }
        );
        if interrupted {
            self.notify(Notice::Stop(self.stance()));
        }
        if !current.is_moving() {
            let sets_off = next == Motion::RUN || request.skill == CHARGE;
            rule!(
                self,
                if sets_off {
                    "notify.move"
                } else {
                    "notify.move:declined"
                }
            );
            if sets_off {
                self.notify(Notice::Move(self.stance()));
            }
        } else if !self.me.main
            && (matches!(next, Motion::DAMAGE | Motion::DAMAGE_BACK) || next.is_down())
        {
            rule!(self, "start.moving:refused");
            return false;
        } else if next.is_moving() || request.skill == CHARGE {
            rule!(self, "start.moving:goes-on");
        } else {
            rule!(self, "start.moving:stops");
            self.notify(Notice::Stop(self.stance()));
        }
        true
    }

    fn clean_up(&mut self) {
        rule!(
            self,
            if self.me.looks.hidden {
                "start.cleanup:shown"
            } else {
                "start.cleanup:declined"
            }
        );
        if self.me.looks.hidden && !self.makes(Mistake::StaysHidden) {
            self.set_hidden(false);
        }
        if self.end_fishing_effect() {
            rule!(self, "start.cleanup:fishing");
        }
    }

    /// Hands a variant to the renderer and makes it the actor's data. A horse may lack it.
    pub(super) fn bind(&mut self, request: Request, number: usize, data: Option<usize>) {
        let Request {
            key,
            play,
            blend,
            speed,
            ..
        } = request;
        let variant = data.map(|index| &self.race().variants[index]);
        let length = variant.and_then(|variant| self.length_of(variant));
        if length.is_some() {
            self.write(Record::Play {
                motion: key,
                variant: number as u32,
                once: play == Play::Once,
                blend,
                speed,
            });
        }
        let playback = &mut self.me.playback;
        (playback.key, playback.variant, playback.data) =
            (Some(key), number as u32, data.map(|index| index as u32));
        (playback.play, playback.length, playback.carried) = (play, length.unwrap_or(0.0), 0.0);
        playback.outline = variant.map(|variant| variant.outline).unwrap_or_default();
        playback.go_to(0);
    }

    /// Takes on what the new data says of loops, attacks and combos.
    fn arm(&mut self) {
        let Some(data) = self.data() else { return };
        rule!(
            self,
            if data.attack.is_some() {
                "start.bind:attack"
            } else {
                "start.bind:plain"
            }
        );
        self.me.playback.loops = data.looping.map_or(0, |looping| looping.count);
        self.me.playback.trail = data.attack.is_some();
        if data.attack.is_some() {
            self.me.strikes.forget_sweeps();
        }
        if data.combo.is_none() {
            self.reset_combo();
        }
    }

    /// Nothing for a missing clip.
    pub(super) fn length_of(&mut self, variant: &Variant) -> Option<f32> {
        let data = &variant.data;
        let length = self.scene.pack.length(data).unwrap_or_else(|error| {
            self.scene.fail(error);
            Length::Missing
        });
        rule!(
            self,
            if length.seconds() == data.duration {
                "duration.clip:same"
            } else {
                "duration.clip:differs"
            }
        );
        if self.makes(Mistake::MsaDuration) {
            return Some(data.duration);
        }
        if length == Length::Missing {
            rule!(self, "duration.missing-clip");
            return None;
        }
        Some(length.seconds())
    }

    pub(super) fn stance(&self) -> Stance {
        Stance {
            at: self.me.body.at,
            facing: self.me.body.heading,
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if !self.me.is_horse {
            self.write(Record::Notify(notice));
        }
    }
}
