//! A character: an actor, and what the server and the player need to drive it.

use serde::{Deserialize, Serialize};

use super::bodies::BodySpheres;
use super::commands::Commands;
use super::roster::Side;
use super::walking::Walk;
use super::{Client, GameRules};
use crate::actor::{Actor, ActorRules, Body, Context, Races};
use crate::{Affects, Branch, Mistake, Observer, Vec3, Weapon};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Character {
    pub actor: Actor,
    pub side: Side,
    pub is_leaving: bool,
    pub weapon: Weapon,
    pub affects: Affects,
    pub walk: Walk,
    pub commands: Commands,
    pub body_spheres: BodySpheres,
}

impl Character {
    pub fn vid(&self) -> u32 {
        self.actor.serial.order
    }

    pub fn at(&self) -> Vec3 {
        self.actor.body.at
    }

    pub fn is_dead(&self) -> bool {
        self.actor.condition.dead
    }

    pub fn is_moving(&self) -> bool {
        self.actor.motion().is_moving()
    }

    pub fn is_waiting(&self) -> bool {
        self.actor.motion().is_waiting()
    }

    pub fn is_sliding(&self) -> bool {
        self.actor.body.slide.is_some()
    }

    pub fn is_syncing(&self) -> bool {
        self.is_dead() || self.actor.condition.stunned || self.is_sliding()
    }

    /// The actor whose pending movement is the character's: for a rider, the horse.
    pub fn mover(&self) -> &Actor {
        self.actor.horse.as_deref().unwrap_or(&self.actor)
    }

    pub fn mover_body(&mut self) -> &mut Body {
        match &mut self.actor.horse {
            Some(horse) => &mut horse.body,
            None => &mut self.actor.body,
        }
    }

    pub fn movement(&self) -> Vec3 {
        self.mover().body.movement()
    }

    pub fn block(&mut self) {
        self.mover_body().set_movement(Vec3::ZERO);
    }
}

impl AsRef<Actor> for Character {
    fn as_ref(&self) -> &Actor {
        &self.actor
    }
}

impl AsMut<Actor> for Character {
    fn as_mut(&mut self) -> &mut Actor {
        &mut self.actor
    }
}

/// Of a character that is present or leaving.
#[inline]
pub(super) fn index_of(characters: &[Character], vid: u32) -> Option<usize> {
    // It is right here unless one before it is missing.
    let likely = (vid as usize).wrapping_sub(1);
    if characters.get(likely).is_some_and(|it| it.vid() == vid) {
        return Some(likely);
    }
    characters.binary_search_by_key(&vid, Character::vid).ok()
}

/// One character with its context.
pub(super) struct CharacterRules<'a, 'w, O> {
    pub me: &'a mut Character,
    races: &'w Races,
    pub context: &'a mut Context<'w, O, Client>,
}

impl<'w, O: Observer> CharacterRules<'_, 'w, O> {
    /// The rules of its actor.
    #[inline(always)]
    pub fn actor(&mut self) -> ActorRules<'_, 'w, O, Client> {
        ActorRules {
            me: &mut self.me.actor,
            races: self.races,
            context: self.context,
        }
    }

    /// For calling a rule that most ticks skip, as [`ActorRules::reborrow`] is.
    #[inline(always)]
    pub fn reborrow(&mut self) -> CharacterRules<'_, 'w, O> {
        CharacterRules {
            me: self.me,
            races: self.races,
            context: self.context,
        }
    }

    #[inline(always)]
    pub fn reach(&mut self, branch: Branch) {
        self.actor().reach(branch);
    }

    #[inline(always)]
    pub fn makes(&self, mistake: Mistake) -> bool {
        self.context.makes(mistake)
    }
}

impl<'w, O: Observer> GameRules<'_, 'w, O> {
    #[inline(always)]
    pub(super) fn character(&mut self, index: usize) -> CharacterRules<'_, 'w, O> {
        CharacterRules {
            me: &mut self.members[index],
            races: &self.races[index],
            context: self.context,
        }
    }

    /// The index of the character with that VID, if it is present.
    pub(super) fn present(&self, vid: u32) -> Option<usize> {
        index_of(self.members, vid).filter(|&index| !self.members[index].is_leaving)
    }

    /// The same, if it is also not dead.
    pub(super) fn living(&self, vid: u32) -> Option<usize> {
        let present = self.present(vid);
        present.filter(|&index| !self.members[index].is_dead())
    }
}
