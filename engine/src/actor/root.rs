//! Root motion. The client takes it from the clip; this is our own model of it, which no golden confirms.

use super::Acting;
use crate::geometry::Rotation;
use crate::rule::rule;
use crate::{Mistake, Motion, Observer, Play};

impl<O: Observer> Acting<'_, '_, O> {
    #[inline(always)]
    pub(super) fn carry_by_root(&mut self) {
        if self.scene.stage.root_motion || self.makes(Mistake::AlwaysRootMotion) {
            self.aside().carry();
        }
    }

    #[inline(never)]
    fn carry(&mut self) {
        let Some(accumulation) = self
            .data()
            .and_then(|data| data.accumulation)
            .filter(|_| !self.me.is_horse)
        else {
            return;
        };
        let playback = &self.me.playback;
        if self.me.motion() == Motion::WAIT || playback.play == Play::None || playback.length <= 0.0
        {
            return rule!(self, "root.accumulation:declined");
        }
        let elapsed = if self.makes(Mistake::RootIgnoresSpeed) {
            self.me.clock.time - playback.start
        } else {
            self.me.elapsed()
        };
        let once = playback.play == Play::Once;
        // A rewind holds the actor until its clock is back where it was, so a motion carries it just once.
        let carried = (elapsed / playback.length)
            .min(if once { 1.0 } else { f32::MAX })
            .max(playback.carried);
        let heading = if self.makes(Mistake::RootIgnoresHeading) {
            0.0
        } else {
            self.me.body.heading
        };
        let movement = Rotation::new(heading).turn(accumulation) * (carried - playback.carried);
        rule!(
            self,
            if once {
                "root.accumulation:once"
            } else {
                "root.accumulation:loop"
            }
        );
        self.me.playback.carried = carried;
        self.place(self.me.body.at + movement);
    }
}
