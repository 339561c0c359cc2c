//! The end phase of a tick: LoopData, and what follows a motion that is over.

use super::{ActorRules, Listener, Request};
use crate::resource::Looping;
use crate::vocabulary::rule::rule;
use crate::{Mistake, Motion, Observer, Play, Record};

/// The `loops` of a motion that never runs out.
const ENDLESS: i32 = -1;
/// How many seconds a held pose adds to `end`.
const HOLD_SECONDS: f32 = 3.0;
/// The blend of a `WAIT` that follows a `WAIT`.
const WAIT_BLEND: f32 = 0.5;

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    /// The end phase.
    #[inline(always)]
    pub fn end_of_motion(&mut self) {
        self.wrap_frames();
        if self.me.condition.dead {
            return;
        }
        let has_loop_data = self.me.playback.outline.has_loop_data;
        if !self.me.queue.is_empty() {
            rule!(self, "loop.queue:loop-data" if has_loop_data, else "loop.queue:plain");
            if has_loop_data && self.makes(Mistake::LoopIgnoresQueue) {
                self.reborrow().try_rewind();
            }
            return;
        }
        if has_loop_data && self.reborrow().try_rewind() {
            return;
        }
        if self.me.clock.time > self.me.playback.end {
            self.pass_end();
        } else {
            self.report_end_not_due();
        }
    }

    pub fn set_loop_count(&mut self, loops: i32) {
        rule!(self, "loop.override");
        self.me.playback.loops = loops;
    }

    /// Whether it rewound.
    fn try_rewind(&mut self) -> bool {
        let Some(looping) = self.data().and_then(|data| data.looping.as_ref()) else {
            return false;
        };
        let is_due = self.me.clock.time - self.me.playback.start > looping.end;
        if self.has_loops_left() {
            if is_due {
                self.count_loop();
                self.rewind(looping);
                return true;
            }
        } else if !self.me.targets.queued.is_empty() {
            rule!(self, "loop.targets:backup");
            self.me.targets.back_up();
            if is_due {
                rule!(self, "loop.targets:next");
                self.me.targets.take_next();
                self.rewind(looping);
                return true;
            }
        } else if is_due {
            rule!(self, "loop.count:spent");
        }
        rule!(self, "loop.rewind:declined");
        false
    }

    fn count_loop(&mut self) {
        if self.me.playback.loops == ENDLESS {
            return rule!(self, "loop.count:endless");
        }
        rule!(self, "loop.count:counted");
        self.me.playback.loops -= 1;
    }

    fn has_loops_left(&self) -> bool {
        let loops = self.me.playback.loops;
        if loops == 1 && self.makes(Mistake::ExtraLoop) {
            return true;
        }
        loops > 1 || loops == ENDLESS
    }

    fn rewind(&mut self, looping: &Looping) {
        rule!(self, "loop.rewind");
        let mut frame = (looping.start * 60.0) as i32;
        if self.makes(Mistake::RewindKeepsFrame) {
            frame = self.me.playback.frame;
        }
        let mut time = self.me.playback.start + looping.start;
        if self.makes(Mistake::LoopKeepsOvershoot) {
            time = self.me.clock.time - (looping.end - looping.start);
        }
        self.me.playback.set_frame(frame);
        self.me.clock.set(time);
        self.write(Record::Rewind { time });
    }

    /// `time` is past `end`, and nothing was rewound.
    #[inline(always)]
    fn pass_end(&mut self) {
        if self.me.targets.has_backup() {
            rule!(self, "loop.targets:restore");
            self.me.targets.restore();
        }
        match self.me.playback.play {
            Play::Once => self.reborrow().end_once(),
            Play::Loop if self.me.motion() == Motion::WAIT => self.reborrow().wait_again(),
            Play::Loop => rule!(self, "end.wait:other-loop"),
            Play::None => {}
        }
    }

    #[inline(never)]
    fn end_once(&mut self) {
        if self.holds_last_pose() {
            rule!(self, "end.hold");
            self.me.playback.end += HOLD_SECONDS;
            self.hold();
        } else {
            rule!(self, "end.once");
            self.intercept(Request::looped(Motion::WAIT));
        }
    }

    #[inline(never)]
    fn wait_again(&mut self) {
        if self.makes(Mistake::WaitNeverRerolls) {
            return rule!(self, "end.wait:other-loop");
        }
        rule!(self, "end.wait:again");
        self.push(Request::looped(Motion::WAIT).with_blend(WAIT_BLEND));
    }

    fn holds_last_pose(&self) -> bool {
        if self.makes(Mistake::NoHeldPose) {
            return false;
        }
        matches!(
            self.me.motion(),
            Motion::DAMAGE_FLYING
                | Motion::DAMAGE_FLYING_BACK
                | Motion::DEAD
                | Motion::INTRO_SELECTED
                | Motion::INTRO_NOT_SELECTED
        )
    }

    #[inline(always)]
    fn report_end_not_due(&mut self) {
        match self.me.playback.play {
            Play::Once if self.holds_last_pose() => rule!(self, "end.hold:declined"),
            Play::Once => rule!(self, "end.once:declined"),
            Play::Loop => rule!(self, "end.wait:declined"),
            Play::None => {}
        }
    }
}
