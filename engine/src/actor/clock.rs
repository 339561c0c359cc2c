//! The actor's own clock, and the commit that ends its tick.

use serde::{Deserialize, Serialize};

use super::Acting;
use crate::geometry::Rotation;
use crate::rule::rule;
use crate::{Mistake, Observer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Clock {
    pub time: f32,
    /// What the last commit added.
    pub advance: f32,
    pub hit_stop: f32,
    /// The sum of [`Mistake::WideClock`], which the client does not have.
    wide: f64,
}

impl Clock {
    pub fn new(age: f32) -> Self {
        Self {
            time: age,
            advance: 0.0,
            hit_stop: 0.0,
            wide: age.into(),
        }
    }

    pub fn set(&mut self, time: f32) {
        (self.time, self.wide) = (time, time.into());
    }

    fn add_wide(&mut self) -> f32 {
        self.wide += f64::from(self.advance);
        self.wide as f32
    }
}

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn set_hit_stop(&mut self, seconds: f32) {
        let left = self.me.clock.hit_stop;
        rule!(
            self,
            if left > 0.0 {
                "clock.hit-stop:replaced"
            } else {
                "clock.hit-stop:set"
            }
        );
        self.me.clock.hit_stop = if self.makes(Mistake::HitStopAdds) {
            left + seconds
        } else {
            seconds
        };
    }

    /// The fourth part of tick.order.
    #[inline(always)]
    pub fn commit(&mut self) {
        if self.me.horse.is_some() {
            self.aside().commit_horse();
        }
        self.commit_own();
    }

    #[inline(always)]
    pub(super) fn commit_own(&mut self) {
        let paralysed = self.me.condition.paralysed;
        if paralysed {
            rule!(self, "clock.paralysis");
        } else {
            self.advance_clock();
        }
        self.fade();
        if let Some(movement) = self.me.body.pending {
            self.me.body.pending = None;
            if !paralysed {
                self.me.body.at = self.me.body.at + movement;
            }
        }
        self.carry_by_root();

        let body = &mut self.me.body;
        body.previous_pose = body.pose;
        body.pose.at = body.at;
        if body.pose.rotation.degrees != body.facing {
            body.pose.rotation = Rotation::new(body.facing);
        }
        rule!(
            self,
            if self.me.body.pose == self.me.body.previous_pose {
                "tick.pose:declined"
            } else {
                "tick.pose:moved"
            }
        );
    }

    #[inline(always)]
    fn advance_clock(&mut self) {
        let (dt, hit_stop) = (self.scene.stage.dt, self.me.clock.hit_stop);
        let (advance, left) = if hit_stop > dt {
            rule!(self, "clock.hit-stop:frozen");
            (0.0, hit_stop - dt)
        } else {
            rule!(
                self,
                if hit_stop == 0.0 {
                    "clock.hit-stop:declined"
                } else {
                    "clock.hit-stop:resumed"
                }
            );
            (dt - hit_stop, 0.0)
        };
        rule!(self, "clock.local");
        let wide = self.makes(Mistake::WideClock);
        let clock = &mut self.me.clock;
        (clock.advance, clock.hit_stop) = (advance, left);
        clock.time = if wide {
            clock.add_wide()
        } else {
            clock.time + advance
        };
    }
}
