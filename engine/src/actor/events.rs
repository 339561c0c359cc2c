//! Firing frames: motion events and the sound script.

use std::ops::Range;
use std::sync::Arc;

use super::Acting;
use crate::resource::{EventEffect, MotionData, Sound};
use crate::rule::rule;
use crate::{
    EffectPlace, Fault, Kind, Mistake, Notice, Observer, Play, Record, Vec3, limits::MAX_CATCH_UP,
};

const WARP_GAP: f32 = 270.0;
const EARSHOT: f32 = 5000.0;
const SOUND_PAUSE: f32 = 0.3;

impl<O: Observer> Acting<'_, '_, O> {
    #[inline(always)]
    pub(super) fn fire_frames(&mut self) {
        let (frame, attacking) = (self.me.playback.frame, self.me.playback.outline.is_attack);
        rule!(
            self,
            if attacking {
                "event.attack-clock"
            } else {
                "event.tick-clock"
            }
        );
        let by_time = if attacking {
            !self.makes(Mistake::AttacksFirePerTick)
        } else {
            self.makes(Mistake::OneEventClock)
        };
        let until = if by_time {
            (self.me.elapsed() * 60.0) as i32
        } else {
            frame.saturating_add(1)
        };
        if until > frame {
            if until > self.me.playback.quiet_until {
                self.aside().fire_cues(frame..until);
            }
            self.me.playback.frame = until;
        }
    }

    /// Frames without an event or a sound are only counted.
    fn fire_cues(&mut self, frames: Range<i32>) {
        if frames.len() > MAX_CATCH_UP as usize {
            return self.scene.fail(Fault::TooManyFrames(self.me.name.clone()));
        }
        self.me.playback.quiet_until = frames.end.saturating_add_unsigned(MAX_CATCH_UP);
        let Some(variant) = self.variant() else {
            return;
        };
        for &cue in variant.cues.iter().skip_while(|&&cue| cue < frames.start) {
            if cue >= frames.end {
                self.me.playback.quiet_until = cue.min(self.me.playback.quiet_until);
                break;
            }
            self.fire(&variant.data, cue);
        }
    }

    #[inline(always)]
    pub(super) fn wrap_frames(&mut self) {
        if self.me.playback.play == Play::Loop && self.me.playback.frame >= self.me.playback.frames
        {
            rule!(self, "event.wrap");
            if !self.makes(Mistake::FramesNeverWrap) {
                self.me.playback.go_to(0);
            }
        }
    }

    fn fire(&mut self, data: &MotionData, frame: i32) {
        let mut fired = 0;
        for (index, event) in (0..)
            .zip(&data.events)
            .filter(|(_, event)| event.frame == frame)
        {
            self.reach(event.frame_branch());
            self.write(Record::Event {
                index,
                kind: event.kind(),
                frame,
            });
            self.run_event(&event.effect, frame);
            fired += 1;
        }
        for sound in data.sounds.iter().filter(|sound| sound.frame == frame) {
            rule!(self, "event.frame:sound");
            if self.is_heard(sound) {
                self.write(Record::Sound {
                    file: &sound.file,
                    frame,
                });
            }
            fired += 1;
        }
        rule!(
            self,
            if fired > 1 {
                "event.order:several"
            } else {
                "event.order:single"
            }
        );
    }

    fn run_event(&mut self, event: &EventEffect, frame: i32) {
        match *event {
            EventEffect::Effect {
                ref file,
                offset,
                ref bone,
                independent,
                attaching,
                following,
            } => {
                if independent || attaching && !following {
                    rule!(self, "event.effect:placed");
                    let pose = self.me.body.pose;
                    self.place_effect(
                        file,
                        if self.makes(Mistake::EffectNotTurned) {
                            pose.at + offset
                        } else {
                            pose.through(offset)
                        },
                    );
                } else {
                    rule!(
                        self,
                        if attaching {
                            "event.effect:on-bone"
                        } else {
                            "event.effect:on-actor"
                        }
                    );
                    let place = EffectPlace::Attached {
                        on: &self.me.name,
                        bone: attaching.then_some(bone),
                        offset,
                    };
                    self.scene
                        .observer
                        .record(Some(&self.me.name), &Record::Effect { file, place });
                }
            }
            EventEffect::TargetEffect {
                ref file,
                fishing: true,
                ..
            } => self.cast_line(file),
            EventEffect::TargetEffect {
                ref file,
                offset,
                following,
                ..
            } => self.target_effect(file, offset, following),
            EventEffect::Shake {
                seconds,
                power,
                range,
            } => {
                let range = range as f32;
                let too_far =
                    (self.me.body.at - self.scene.stage.listener).length_squared() > range * range;
                rule!(
                    self,
                    if too_far {
                        "event.shake:too-far"
                    } else {
                        "event.shake:felt"
                    }
                );
                if !too_far || self.makes(Mistake::ShakeIgnoresRange) {
                    self.write(Record::Shake { seconds, power });
                }
            }
            EventEffect::Splash {
                seconds,
                send,
                damage,
                ref spheres,
            } => self.place_splash(seconds, send, damage, spheres),
            EventEffect::Sound { ref file } => {
                rule!(self, "event.sound");
                self.write(Record::Sound { file, frame });
            }
            EventEffect::Fly {
                ref file, offset, ..
            } => self.launch(file, offset),
            EventEffect::Show {} => {
                rule!(self, "event.visibility:show");
                self.set_hidden(false);
            }
            EventEffect::Hide {} => {
                rule!(self, "event.visibility:hide");
                self.set_hidden(true);
            }
            EventEffect::Warp {} => self.warp(),
        }
    }

    fn place_effect(&mut self, file: &str, at: Vec3) {
        self.write(Record::Effect {
            file,
            place: EffectPlace::World { at },
        });
    }

    pub(super) fn set_hidden(&mut self, hidden: bool) {
        (self.me.looks.hidden, self.me.looks.alpha) = (hidden, if hidden { 0.0 } else { 1.0 });
    }

    /// Whether there was one.
    pub(super) fn end_fishing_effect(&mut self) -> bool {
        self.me
            .looks
            .fishing_effect
            .take()
            .map(|file| self.write(Record::EffectEnd { file: &file }))
            .is_some()
    }

    fn cast_line(&mut self, file: &Arc<str>) {
        rule!(self, "event.fishing");
        self.end_fishing_effect();
        self.place_effect(file, self.me.looks.fishing_spot);
        self.me.looks.fishing_effect = Some(file.clone());
    }

    fn target_effect(&mut self, file: &str, offset: Vec3, following: bool) {
        let followed = self
            .me
            .targets
            .current
            .and_then(|target| self.actor(target.actor?))
            .filter(|_| following);
        if let Some(on) = followed.map(|actor| actor.name.clone()) {
            rule!(self, "event.target-effect:attached");
            self.write(Record::Effect {
                file,
                place: EffectPlace::Attached {
                    on: &on,
                    bone: None,
                    offset,
                },
            });
        } else if let Some(position) = self.read_target_position() {
            rule!(self, "event.target-effect:placed");
            self.place_effect(file, position + offset);
        } else {
            rule!(self, "event.target-effect:no-target");
        }
    }

    fn launch(&mut self, file: &str, offset: Vec3) {
        rule!(
            self,
            if self.me.targets.current.is_some() {
                "event.fly:launched"
            } else {
                "event.fly:no-target"
            }
        );
        let (me, others) = (&*self.me, &self.others);
        let find = |id| {
            if id == me.id {
                Some(me)
            } else {
                others.find(id)
            }
        };
        let Some(target) = me.targets.current.and_then(|target| target.shown(find)) else {
            return;
        };
        let (pose, skill) = (me.body.pose, me.playback.skill);
        let from = if self.makes(Mistake::FlyTurned) {
            pose.through(offset)
        } else {
            pose.at + offset
        };
        self.scene.observer.record(
            Some(&me.name),
            &Record::Fly {
                file,
                from,
                target,
                skill,
            },
        );
        self.notify(Notice::Shoot { skill });
    }

    fn warp(&mut self) {
        let Some(target) = self.read_target_position() else {
            return rule!(self, "event.warp:no-target");
        };
        let landing = target - (target - self.me.body.at).unit() * WARP_GAP;
        let blocked = self.scene.stage.is_blocked(landing.map(f32::trunc));
        rule!(
            self,
            if blocked {
                "event.warp:blocked"
            } else {
                "event.warp:landed"
            }
        );
        if !blocked {
            self.place(landing);
        }
        let direction = (target - self.me.body.at).flat().map(f32::floor).unit();
        let angle = (-direction.y).acos().to_degrees();
        self.look_at(if direction.x < 0.0 {
            360.0 - angle
        } else {
            angle
        });
        self.notify(Notice::Warp(self.stance()));
    }

    fn is_heard(&mut self, sound: &Sound) -> bool {
        if self.me.kind == Kind::Pc && !self.makes(Mistake::PlayersThrottled) {
            rule!(self, "sound.frame");
            return true;
        }
        let too_far = (self.me.body.at - self.scene.stage.listener)
            .flat()
            .length_squared()
            > EARSHOT * EARSHOT;
        if too_far && !self.makes(Mistake::SoundsAtAnyDistance) {
            rule!(self, "sound.throttle:too-far");
            return false;
        }
        let (now, throttled) = (self.scene.stage.now, !self.makes(Mistake::NoSoundThrottle));
        match self.scene.stage.sounds_passed.get_mut(&sound.spelling) {
            Some(last) if now - *last < SOUND_PAUSE && throttled => {
                rule!(self, "sound.throttle:too-soon");
                return false;
            }
            Some(last) => *last = now,
            None => {
                _ = self
                    .scene
                    .stage
                    .sounds_passed
                    .insert(sound.spelling.clone(), now)
            }
        }
        rule!(self, "sound.throttle:passed");
        true
    }
}
