//! Root motion: how the clips that an actor plays carry it.

use serde::{Deserialize, Serialize};

use super::start::Start;
use super::{ActorRules, Listener, Reporter};
use crate::limits::MAX_LAYERS;
use crate::resource::{Clip, MotionData};
use crate::vocabulary::geometry::Rotation;
use crate::vocabulary::rule::rule;
use crate::{Fault, Mistake, Motion, Observer, Play, Record, Vec3};

/// A layer that weighs no more than this does not count.
const NEGLIGIBLE_WEIGHT: f32 = 0.001;

/// The clips that an actor is blending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Layers {
    newest: Option<Layer>,
    /// From the oldest. Those without a travel never count, and are not kept.
    fading: Vec<FadingLayer>,
    stride: f32,
    /// trunc(`time` × 120) as of when the layers' clocks were last set.
    clocks_set_in: i32,
    /// The last direction of travel, kept to spare the trigonometry.
    direction: Rotation,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            newest: None,
            fading: Vec::new(),
            stride: 0.03,
            clocks_set_in: 0,
            direction: Rotation::new(0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Layer {
    clip: Clip,
    speed: f32,
    is_once: bool,
    /// 0 for the actor's first.
    blend: f32,
    begin: f32,
    clock: f32,
    /// Its clock when `hold` last put it at its length.
    held_at: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct FadingLayer {
    layer: Layer,
    fade_start: f32,
    fade_length: f32,
}

/// S of travel.weight.
#[inline(always)]
fn smooth_step(u: f32) -> f32 {
    if u >= 1.0 {
        return 1.0;
    }
    let u = u.max(0.0);
    u * u * (3.0 - 2.0 * u)
}

impl FadingLayer {
    fn is_over(&self) -> bool {
        self.layer.clock >= self.fade_start + self.fade_length
    }

    fn weight(&self) -> f32 {
        if self.fade_length == 0.0 {
            return 1.0;
        }
        1.0 - smooth_step((self.layer.clock - self.fade_start) / self.fade_length)
    }
}

impl Layer {
    #[inline(always)]
    fn weight_as_newest(&self) -> f32 {
        if self.blend == 0.0 {
            return 1.0;
        }
        smooth_step((self.clock - self.begin) / self.blend)
    }

    /// p of travel.once.
    fn position(&self) -> f32 {
        match self.held_at {
            Some(held_at) => self.clip.length + (self.clock - held_at) * self.speed,
            None => (self.clock - self.begin) * self.speed,
        }
    }

    /// How far it carries the actor in one stride, or nothing if it does not count.
    #[inline(always)]
    fn movement(&self, stride: f32, reporter: &mut Reporter<impl Observer>) -> Option<Vec3> {
        let (length, travel) = (self.clip.length, self.clip.travel?);
        let mut covered = stride * self.speed;
        if self.is_once {
            let end = self.position();
            let begin = end - covered;
            if begin >= length {
                rule!(reporter, "travel.once:over");
                return None;
            }
            let is_whole = begin >= 0.0 && end <= length;
            rule!(reporter, "travel.once:within" if is_whole, else "travel.once:cut");
            if !is_whole {
                covered = (end.min(length) - begin.max(0.0)).max(0.0);
            }
        }
        (length > 0.0).then(|| travel * (covered / length))
    }
}

impl Layers {
    /// The average movement, by weight, of the layers that count.
    #[inline(always)]
    fn movement(&self, reporter: &mut Reporter<impl Observer>) -> Option<Vec3> {
        if !self.fading.is_empty() {
            return self.blended_movement(reporter);
        }
        if let Some(newest) = &self.newest
            && newest.weight_as_newest() > NEGLIGIBLE_WEIGHT
            && let Some(movement) = newest.movement(self.stride, reporter)
        {
            rule!(reporter, "travel.weight:alone");
            return Some(movement);
        }
        rule!(reporter, "travel.weight:none-counts");
        None
    }

    #[inline(never)]
    fn blended_movement(&self, reporter: &mut Reporter<impl Observer>) -> Option<Vec3> {
        let (mut sum, mut total_weight, mut count) = (Vec3::ZERO, 0.0, 0);
        let mut add = |layer: &Layer, weight: f32| {
            if weight > NEGLIGIBLE_WEIGHT
                && let Some(movement) = layer.movement(self.stride, reporter)
            {
                sum = sum + movement * weight;
                total_weight += weight;
                count += 1;
            }
        };
        for fading in &self.fading {
            add(&fading.layer, fading.weight());
        }
        if let Some(newest) = &self.newest {
            add(newest, newest.weight_as_newest());
        }
        match count {
            0 => rule!(reporter, "travel.weight:none-counts"),
            1 => rule!(reporter, "travel.weight:alone"),
            _ => rule!(reporter, "travel.weight:blended"),
        }
        (count > 0).then(|| sum.map(|axis| axis / total_weight))
    }

    /// travel.clock
    #[inline]
    fn set_clocks(&mut self, time: f32, reporter: &mut Reporter<impl Observer>) {
        let step = (time * 120.0) as i32;
        if step > 1 && step == self.clocks_set_in {
            return rule!(reporter, "travel.clock:skipped");
        }
        rule!(reporter, "travel.clock:set");
        self.clocks_set_in = step;
        if let Some(newest) = &mut self.newest {
            newest.clock = time;
        }
        if !self.fading.is_empty() {
            self.fading.retain_mut(|fading| {
                fading.layer.clock = time;
                if fading.is_over() {
                    rule!(reporter, "travel.layers:dropped");
                }
                !fading.is_over()
            });
        }
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    /// Follows each `play` record.
    #[inline]
    pub(super) fn add_layer(&mut self, clip: Clip, data: &MotionData, start: Start) {
        let Some(layers) = &mut self.me.layers else {
            return;
        };
        let time = self.me.clock.time;
        let mut layer = Layer {
            clip,
            speed: start.speed,
            is_once: start.play == Play::Once,
            blend: start.blend,
            begin: time,
            clock: time,
            held_at: None,
        };
        if self.context.makes(Mistake::RootIgnoresSpeed) {
            layer.speed = 1.0;
        }
        if self.context.makes(Mistake::TravelByAccumulation) {
            layer.clip = Clip {
                length: data.duration,
                travel: data.accumulation,
            };
        }
        if self.context.makes(Mistake::OnlyLoopsTravel) && layer.is_once {
            layer.clip.travel = None;
        }
        if self.context.makes(Mistake::TravelIgnoresBlend) {
            layers.newest = None;
        }
        let mut reporter = self.context.about(&self.me.name);
        rule!(reporter, "clip.travel:some" if clip.travel.is_some(), else "clip.travel:none");
        let Some(before) = layers.newest else {
            rule!(reporter, "travel.layers:first");
            layer.blend = 0.0;
            layers.newest = Some(layer);
            return;
        };
        rule!(reporter, "travel.layers:added");
        layers.newest = Some(layer);
        let fading = FadingLayer {
            layer: before,
            fade_start: time,
            fade_length: start.blend,
        };
        if before.clip.travel.is_none() || fading.is_over() {
            return;
        }
        if layers.fading.len() == MAX_LAYERS {
            let fault = Fault::TooManyLayers(self.me.name.clone());
            return self.context.fail(fault);
        }
        layers.fading.push(fading);
    }

    /// The layers' part of a commit, before the advance is added to `time`.
    #[inline(always)]
    pub(super) fn tell_layers_of(&mut self, advance: f32) {
        let Some(layers) = &mut self.me.layers else {
            return;
        };
        let mut time = self.me.clock.time;
        if self.context.makes(Mistake::LayersKeepUp) {
            time += advance;
        }
        let mut reporter = self.context.about(&self.me.name);
        layers.set_clocks(time, &mut reporter);
        rule!(reporter, "travel.stride");
        layers.stride += (advance - layers.stride) / 4.0;
        if self.context.makes(Mistake::TravelByAdvance) {
            layers.stride = advance;
        }
    }

    /// Tells the renderer to keep the last pose.
    pub fn hold(&mut self) {
        self.write(Record::Hold);
        if let Some(newest) = self.me.layers.as_mut().and_then(|it| it.newest.as_mut()) {
            rule!(self.context.about(&self.me.name), "travel.hold");
            newest.held_at = Some(newest.clock);
        }
    }

    /// The travel phase.
    #[inline(always)]
    pub fn travel(&mut self) {
        if self.me.layers.is_none() {
            return;
        }
        if self.me.horse.is_some() {
            self.reborrow().travel_by_horse();
        } else {
            self.travel_toward(self.me.body.heading);
        }
    }

    #[inline(never)]
    fn travel_by_horse(&mut self) {
        let facing = self.me.body.facing;
        if let Some(mut horse) = self.horse() {
            rule!(horse, "travel.horse");
            horse.travel_toward(facing);
        }
    }

    #[inline(always)]
    fn travel_toward(&mut self, mut direction: f32) {
        if self.me.motion() == Motion::WAIT && !self.makes(Mistake::WaitTravels) {
            return rule!(self, "travel.wait");
        }
        if self.makes(Mistake::RootIgnoresHeading) {
            direction = 0.0;
        }
        if self.makes(Mistake::TravelFollowsFacing) {
            direction = self.me.body.facing;
        }
        let Some(layers) = &mut self.me.layers else {
            return;
        };
        let mut reporter = self.context.about(&self.me.name);
        let Some(movement) = layers.movement(&mut reporter) else {
            return rule!(reporter, "travel.move:declined");
        };
        rule!(reporter, "travel.move:straight" if direction == 0.0, else "travel.move:turned");
        layers.direction.change_to(direction);
        self.me.body.add_movement(layers.direction.turn(movement));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far a stride of 0.25 s goes, of a clip of 1 s and 100 cm that plays once.
    fn covered(clock: f32, held_at: Option<f32>) -> Option<f32> {
        let travel = Some(Vec3::new(100.0, 0.0, 0.0));
        let layer = Layer {
            clip: Clip {
                length: 1.0,
                travel,
            },
            speed: 1.0,
            is_once: true,
            blend: 0.0,
            begin: 0.0,
            clock,
            held_at,
        };
        let (observer, actor) = (&mut (), "hero");
        let movement = layer.movement(0.25, &mut Reporter { observer, actor });
        movement.map(|movement| movement.x)
    }

    #[test]
    fn a_once_layer_covers_only_what_lies_within_its_clip() {
        let at_clocks = [0.0, 0.125, 0.5, 1.125, 1.25].map(|clock| covered(clock, None));
        assert_eq!(
            at_clocks,
            [Some(0.0), Some(12.5), Some(25.0), Some(12.5), None]
        );
    }

    #[test]
    fn a_hold_repeats_the_last_stride() {
        assert_eq!(covered(5.0, Some(5.0)), Some(25.0));
    }
}
