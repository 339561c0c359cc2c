//! A rider's horse: an actor of its own that mirrors the rider, and otherwise only fires frames.

use super::start::Start;
use super::{Actor, ActorRules, Listener, Serial};
use crate::resource::frames;
use crate::vocabulary::rule::rule;
use crate::{ActorId, Kind, Mistake, Mode, Observer, Spawn};

impl Actor {
    pub(super) fn new_horse(serial: Serial, race: u32, rider: &Spawn, root_motion: bool) -> Self {
        let spawn = Spawn {
            id: ActorId::horse_of(&rider.id).to_string().into(),
            race,
            kind: Kind::Npc,
            horse: None,
            age: 0.0,
            ..*rider
        };
        let mut horse = Self::new(serial, &spawn, root_motion);
        horse.is_horse = true;
        horse.playback.speed = 1.0;
        horse
    }
}

impl<'w, O: Observer, L: Listener> ActorRules<'_, 'w, O, L> {
    /// The rules of its horse, if it rides.
    #[inline(always)]
    pub fn horse(&mut self) -> Option<ActorRules<'_, 'w, O, L>> {
        Some(ActorRules {
            me: self.me.horse.as_deref_mut()?,
            races: self.races.horse.as_deref()?,
            context: self.context,
        })
    }

    /// The horse's part in a start of its rider's.
    pub(super) fn mirror_rider(&mut self, mut start: Start, mut variant: usize) {
        start.key.mode = Mode::GENERAL;
        if self.makes(Mistake::HorsePlaysFirstVariant) {
            variant = 0;
        }
        let slot = self.race().slot_range(start.key);
        let data = slot.and_then(|mut slot| slot.nth(variant));
        rule!(self, "horse.mirror:played" if data.is_some(), else "horse.mirror:lacking");
        self.bind(start, variant, data);
        self.me.playback.frames = frames(self.me.playback.length);
    }

    /// The last phase of a rider's update.
    #[inline(always)]
    pub fn fire_horse_frames(&mut self) {
        if let Some(mut horse) = self.horse() {
            horse.fire_frames_as_horse();
        }
    }

    #[inline(never)]
    fn fire_frames_as_horse(&mut self) {
        rule!(self, "horse.frames");
        if let Some(frames) = self.advance_frames() {
            self.fire_cues(frames, None);
        }
        self.wrap_frames();
    }

    /// Puts the horse at its rider, if either is about to be moved.
    #[inline(always)]
    pub fn bring_horse(&mut self) {
        let Some(horse) = &mut self.me.horse else {
            return;
        };
        if !self.me.body.has_movement() && !horse.body.has_movement() {
            return rule!(self, "horse.position:declined");
        }
        rule!(self.context.about(&self.me.name), "horse.position:dragged");
        horse.body.at = self.me.body.at;
        if self.context.makes(Mistake::HorseKeepsUp)
            && let Some(movement) = self.me.body.pending.take()
        {
            horse.body.at = horse.body.at + movement;
        }
    }

    /// The horse commits first, and the rider's `at` becomes the horse's.
    #[inline(never)]
    pub(super) fn commit_horse(&mut self) {
        rule!(self, "horse.position:carried");
        if let Some(mut horse) = self.horse() {
            horse.commit_self();
            self.me.body.at = horse.me.body.at;
        }
    }
}
