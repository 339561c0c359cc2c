//! Whom or what an actor aims at.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Acting, Actor, ActorId};
use crate::rule::rule;
use crate::{Observer, Target, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Reference {
    pub actor: Option<ActorId>,
    /// For an actor, the position last read through this reference.
    pub point: Vec3,
}

impl Reference {
    pub fn shown<'a>(self, find: impl FnOnce(ActorId) -> Option<&'a Actor>) -> Option<Target<'a>> {
        match self.actor {
            Some(id) => find(id).map(|actor| Target::Actor(&actor.name)),
            None => Some(Target::Point(self.point)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Targets {
    pub current: Option<Reference>,
    backup: Option<Reference>,
    pub queued: VecDeque<Reference>,
}

impl Targets {
    pub fn back_up(&mut self) {
        if self.backup.is_none_or(|backup| backup.actor.is_none()) {
            self.backup = self.current;
        }
    }

    /// Whether there was a backup to restore.
    pub fn restore(&mut self) -> bool {
        self.backup
            .take()
            .map(|backup| self.current = Some(backup))
            .is_some()
    }
}

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn set_target(&mut self, target: Reference) {
        rule!(self, "target.add:set");
        self.me.targets.current = Some(target);
    }

    pub(super) fn add_target(&mut self, target: Reference) {
        if self.me.targets.current.is_none() {
            return self.set_target(target);
        }
        rule!(self, "target.add:queued");
        self.me.targets.queued.push_back(target);
    }

    pub(super) fn clear_targets(&mut self) {
        rule!(self, "target.add:cleared");
        self.me.targets = Targets::default();
    }

    /// Any actor of the world, this one included.
    pub(super) fn actor(&self, id: ActorId) -> Option<&Actor> {
        if id == self.me.id {
            Some(self.me)
        } else {
            self.others.find(id)
        }
    }

    pub(super) fn read_target_position(&mut self) -> Option<Vec3> {
        let mut target = self.me.targets.current?;
        if let Some(actor) = target.actor.and_then(|id| self.actor(id)) {
            target.point = actor.body.pose.at;
            rule!(self, "target.despawn:read");
        }
        self.me.targets.current = Some(target);
        Some(target.point)
    }

    /// Turns each reference to an actor that has left into the point last read through it.
    pub fn forget(&mut self, gone: ActorId) {
        let Targets {
            current,
            backup,
            queued,
        } = &mut self.me.targets;
        let references = current.iter_mut().chain(backup).chain(queued);
        if references
            .filter_map(|reference| reference.actor.take_if(|id| *id == gone))
            .count()
            > 0
        {
            rule!(self, "target.despawn:left");
        }
    }
}
