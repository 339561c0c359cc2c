//! The end phase of a tick: LoopData, and what follows a motion that is over.

use super::Acting;
use crate::resource::Looping;
use crate::rule::rule;
use crate::{Mistake, Motion, Observer, Play, Record};

impl<O: Observer> Acting<'_, '_, O> {
    #[inline(always)]
    pub(super) fn end_of_motion(&mut self) {
        self.wrap_frames();
        if self.me.condition.dead {
            return;
        }
        let looping = self.me.playback.outline.has_loop_data;
        if !self.me.queue.is_empty() {
            rule!(
                self,
                if looping {
                    "loop.queue:loop-data"
                } else {
                    "loop.queue:plain"
                }
            );
            if looping && self.makes(Mistake::LoopIgnoresQueue) {
                self.aside().try_loop();
            }
            return;
        }
        let rewound = looping && self.aside().try_loop();
        if !rewound && self.me.clock.time > self.me.playback.end {
            self.aside().finish();
        }
    }

    /// Whether it rewound.
    fn try_loop(&mut self) -> bool {
        let Some(looping) = self.data().and_then(|data| data.looping.as_ref()) else {
            return false;
        };
        let due = self.me.clock.time - self.me.playback.start > looping.end;
        let loops = self.me.playback.loops;
        let last = if self.makes(Mistake::ExtraLoop) { 0 } else { 1 };
        if loops > last || loops == -1 {
            if due {
                rule!(
                    self,
                    if loops == -1 {
                        "loop.count:endless"
                    } else {
                        "loop.count:counted"
                    }
                );
                self.me.playback.loops -= i32::from(loops != -1);
                self.rewind(looping);
                return true;
            }
        } else if !self.me.targets.queued.is_empty() {
            rule!(self, "loop.targets:backup");
            self.me.targets.back_up();
            if due {
                rule!(self, "loop.targets:next");
                self.me.targets.current = self.me.targets.queued.pop_front();
                self.rewind(looping);
                return true;
            }
        } else if due {
            rule!(self, "loop.count:spent");
        }
        rule!(self, "loop.rewind:declined");
        false
    }

    fn rewind(&mut self, looping: &Looping) {
        rule!(self, "loop.rewind");
        if !self.makes(Mistake::RewindKeepsFrame) {
            self.me.playback.go_to((looping.start * 60.0) as i32);
        }
        let keeping_overshoot = self.me.clock.time - (looping.end - looping.start);
        let time = if self.makes(Mistake::LoopKeepsOvershoot) {
            keeping_overshoot
        } else {
            self.me.playback.start + looping.start
        };
        self.me.clock.set(time);
        self.write(Record::Rewind { time });
    }

    fn finish(&mut self) {
        if self.me.targets.restore() {
            rule!(self, "loop.targets:restore");
        }
        let motion = self.me.motion();
        let held = motion.is_down()
            || matches!(
                motion,
                Motion::DEAD | Motion::INTRO_SELECTED | Motion::INTRO_NOT_SELECTED
            );
        match self.me.playback.play {
            Play::Once if held && !self.makes(Mistake::NoHeldPose) => {
                rule!(self, "end.hold");
                self.me.playback.end += 3.0;
                self.write(Record::Hold);
            }
            Play::Once => {
                rule!(self, "end.once");
                self.wait();
            }
            Play::Loop if motion == Motion::WAIT && !self.makes(Mistake::WaitNeverRerolls) => {
                rule!(self, "end.wait:again");
                self.push(Motion::WAIT, Play::Loop, 0.5, 1.0);
            }
            Play::Loop => rule!(self, "end.wait:other-loop"),
            Play::None => {}
        }
    }
}
