//! The actor's own clock, and the commit that ends its tick.

use serde::{Deserialize, Serialize};

use super::{Actor, ActorRules, Listener};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Mistakes, Observer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub(super) time: f32,
    /// What the last commit added.
    pub advance: f32,
    pub(super) hit_stop: f32,
    /// The sum of [`Mistake::WideClock`], which the client does not have.
    wide_time: f64,
    /// While the clock is skewed, what `time` was before.
    unskewed_time: Option<f32>,
}

impl Clock {
    pub(super) fn new(age: f32) -> Self {
        Self {
            time: age,
            advance: 0.0,
            hit_stop: 0.0,
            wide_time: age.into(),
            unskewed_time: None,
        }
    }

    pub(super) fn set(&mut self, time: f32) {
        self.time = time;
        self.wide_time = time.into();
        self.unskewed_time = None;
    }
}

impl Actor {
    /// Shifts its `time`, and its horse's, until [`Self::unskew_clock`].
    pub fn skew_clock(&mut self, seconds: f32) {
        self.clock.unskewed_time.get_or_insert(self.clock.time);
        self.clock.time += seconds;
        if let Some(horse) = &mut self.horse {
            horse.skew_clock(seconds);
        }
    }

    /// After a commit, gives the clock the very `time` that it would have had without the skew.
    pub fn unskew_clock(&mut self, mistakes: Mistakes) {
        let clock = &mut self.clock;
        if let Some(before) = clock.unskewed_time.take() {
            clock.time = if self.condition.paralysed {
                before
            } else if mistakes.has(Mistake::WideClock) {
                clock.wide_time as f32
            } else {
                before + clock.advance
            };
        }
        if let Some(horse) = &mut self.horse {
            horse.unskew_clock(mistakes);
        }
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub fn set_hit_stop(&mut self, mut seconds: f32) {
        let left = self.me.clock.hit_stop;
        rule!(self, "clock.hit-stop:replaced" if left > 0.0, else "clock.hit-stop:set");
        if self.makes(Mistake::HitStopAdds) {
            seconds += left;
        }
        self.me.clock.hit_stop = seconds;
    }

    /// The commit of tick.order: clock, fade, movement, pose.
    #[inline(always)]
    pub fn commit(&mut self) {
        if self.me.horse.is_some() {
            self.reborrow().commit_horse();
        }
        self.commit_self();
    }

    #[inline(always)]
    pub(super) fn commit_self(&mut self) {
        if self.me.condition.paralysed {
            rule!(self, "clock.paralysis");
            self.me.body.pending = None;
        } else {
            self.advance_clock();
        }
        self.fade();
        if let Some(movement) = self.me.body.pending {
            self.me.body.at = self.me.body.at + movement;
            self.me.body.pending = None;
        }
        self.record_pose();
    }

    #[inline(always)]
    fn advance_clock(&mut self) {
        let advance = self.spend_hit_stop();
        self.tell_layers_of(advance);

        rule!(self, "clock.local");
        self.me.clock.advance = advance;
        self.me.clock.time += advance;
        if self.makes(Mistake::WideClock) {
            self.me.clock.wide_time += f64::from(advance);
            self.me.clock.time = self.me.clock.wide_time as f32;
        }
    }

    /// Gives the advance: what the hit-stop leaves of dt.
    #[inline(always)]
    fn spend_hit_stop(&mut self) -> f32 {
        let (dt, hit_stop) = (self.context.environment.dt, self.me.clock.hit_stop);
        if hit_stop > dt {
            rule!(self, "clock.hit-stop:frozen");
            self.me.clock.hit_stop = hit_stop - dt;
            return 0.0;
        }
        rule!(self, "clock.hit-stop:declined" if hit_stop == 0.0, else "clock.hit-stop:resumed");
        self.me.clock.hit_stop = 0.0;
        dt - hit_stop
    }

    #[inline(always)]
    fn record_pose(&mut self) {
        let body = &self.me.body;
        let is_still = body.pose.at == body.at && body.pose.rotation.degrees == body.turned_facing;
        rule!(self, "tick.pose:declined" if is_still, else "tick.pose:moved");

        let body = &mut self.me.body;
        body.previous_pose = body.pose;
        body.pose.at = body.at;
        body.pose.rotation.change_to(body.turned_facing);
    }
}
