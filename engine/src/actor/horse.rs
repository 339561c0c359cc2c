//! A rider's horse: an actor of its own that mirrors the rider, and otherwise only fires frames.

use super::start::Request;
use super::{Acting, Actor, ActorId};
use crate::resource::frames;
use crate::rule::rule;
use crate::{Key, Kind, Mistake, Mode, Observer, Spawn, Vec3};

impl Actor {
    pub(super) fn new_horse(id: ActorId, race: u32, rider: &Spawn) -> Self {
        let (name, kind) = (format!("{}.horse", rider.id).into(), Kind::Npc);
        let spawn = Spawn {
            id: name,
            race,
            kind,
            horse: None,
            age: 0.0,
            ..*rider
        };
        let mut horse = Self::new(id, &spawn);
        (horse.is_horse, horse.playback.speed) = (true, 1.0);
        horse
    }
}

impl<'w, O: Observer> Acting<'_, 'w, O> {
    #[inline(always)]
    pub(super) fn with_horse(&mut self, act: impl FnOnce(&mut Acting<'_, 'w, O>)) {
        if let Some(horse) = &mut self.me.horse
            && let Some(cast) = &self.cast.horse
        {
            act(&mut Acting::alone(horse, cast, self.scene));
        }
    }

    pub(super) fn mirror_on_horse(&mut self, request: Request, variant: usize) {
        self.with_horse(|horse| {
            let key = Key {
                mode: Mode::GENERAL,
                ..request.key
            };
            let variant = if horse.makes(Mistake::HorsePlaysFirstVariant) {
                0
            } else {
                variant
            };
            let data = horse
                .race()
                .slot_range(key)
                .and_then(|mut slot| slot.nth(variant));
            rule!(
                horse,
                if data.is_some() {
                    "horse.mirror:played"
                } else {
                    "horse.mirror:lacking"
                }
            );
            horse.bind(Request { key, ..request }, variant, data);
            horse.me.playback.frames = frames(horse.me.playback.length);
        });
    }

    #[inline(always)]
    pub(super) fn horse_frames(&mut self) {
        self.with_horse(|horse| horse.update_as_horse());
    }

    #[inline(never)]
    fn update_as_horse(&mut self) {
        rule!(self, "horse.frames");
        self.turn();
        self.fire_frames();
        self.wrap_frames();
    }

    /// Puts the horse under a rider that is about to be moved.
    pub(super) fn bring_horse(&mut self) {
        if self.me.body.pending.is_some() && self.me.horse.is_some() {
            rule!(self, "horse.position:dragged");
            let lead = if self.makes(Mistake::HorseKeepsUp) {
                self.me.body.pending.take()
            } else {
                None
            };
            let at = self.me.body.at + lead.unwrap_or(Vec3::ZERO);
            self.with_horse(|horse| horse.me.body.at = at);
        }
    }

    #[inline(never)]
    pub(super) fn commit_horse(&mut self) {
        rule!(self, "horse.position:carried");
        let mut at = self.me.body.at;
        self.with_horse(|horse| {
            horse.commit_own();
            at = horse.me.body.at;
        });
        self.me.body.at = at;
    }
}
