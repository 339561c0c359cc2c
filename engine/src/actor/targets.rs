//! Whom or what an actor aims at.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Actor, ActorRules, Listener, Serial};
use crate::vocabulary::rule::rule;
use crate::{Observer, Target, Vec3};

/// An actor or a point as a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reference {
    pub actor: Option<Serial>,
    /// For an actor, the position last read through this reference.
    pub point: Vec3,
}

impl Reference {
    pub fn to_actor(serial: Serial) -> Self {
        Self {
            actor: Some(serial),
            point: Vec3::ZERO,
        }
    }

    pub fn to_point(point: Vec3) -> Self {
        Self { actor: None, point }
    }

    /// Becomes the point last read, if it names the actor that has despawned. Says whether it did.
    pub fn lose(&mut self, gone: Serial) -> bool {
        self.actor.take_if(|actor| *actor == gone).is_some()
    }
}

/// `target` or the backup. Even when empty, it remembers a position and stays on the lists of the
/// actors that it was set to (target.forgotten).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct ListedReference {
    reference: Reference,
    is_set: bool,
    listed_by: Vec<Serial>,
}

impl ListedReference {
    fn get(&self) -> Option<Reference> {
        self.is_set.then_some(self.reference)
    }

    fn overwrite(&mut self, source: Reference, is_set: bool) {
        if let Some(named) = self.reference.actor {
            self.leave_list_of(named);
        }
        self.reference = source;
        self.is_set = is_set;
        if let Some(named) = source.actor.filter(|it| !self.listed_by.contains(it)) {
            self.listed_by.push(named);
        }
    }

    fn empty(&mut self) {
        self.reference.actor = None;
        self.is_set = false;
    }

    /// Says whether it was on that list.
    fn leave_list_of(&mut self, actor: Serial) -> bool {
        let place = self.listed_by.iter().position(|&it| it == actor);
        place.map(|place| self.listed_by.remove(place)).is_some()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Targets {
    current: ListedReference,
    backup: ListedReference,
    pub queued: VecDeque<Reference>,
}

impl Targets {
    pub fn current(&self) -> Option<Reference> {
        self.current.get()
    }

    pub fn has_backup(&self) -> bool {
        self.backup.is_set
    }

    /// The backup becomes a copy of `target`, unless it already names an actor.
    pub fn back_up(&mut self) {
        if self.backup.reference.actor.is_none() {
            let current = &self.current;
            self.backup.overwrite(current.reference, current.is_set);
        }
    }

    pub fn take_next(&mut self) {
        if let Some(next) = self.queued.pop_front() {
            self.current.overwrite(next, true);
        }
    }

    /// Moves the backup into `target`.
    pub fn restore(&mut self) {
        self.current.overwrite(self.backup.reference, true);
        self.backup.empty();
    }
}

/// In these, `other` is the actor's target if that is another actor. It may also be its own.
impl Actor {
    /// `target` as a record shows it.
    pub(super) fn shown_target<'a>(&'a self, other: Option<&'a Actor>) -> Option<Target<'a>> {
        let target = self.targets.current()?;
        Some(match target.actor {
            Some(_) => Target::Actor(&other.unwrap_or(self).name),
            None => Target::Point(target.point),
        })
    }

    /// A copy of `target` through which its position has been read.
    pub(super) fn copy_of_target(&self, other: Option<&Actor>) -> Option<Reference> {
        let mut copy = self.targets.current()?;
        if copy.actor.is_some() {
            copy.point = other.unwrap_or(self).body.pose.at;
        }
        Some(copy)
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub fn set_target(&mut self, target: Reference) {
        rule!(self, "target.add:set");
        self.me.targets.current.overwrite(target, true);
    }

    pub fn add_target(&mut self, target: Reference) {
        if self.me.targets.current().is_none() {
            return self.set_target(target);
        }
        rule!(self, "target.add:queued");
        self.me.targets.queued.push_back(target);
    }

    pub fn clear_targets(&mut self) {
        rule!(self, "target.add:cleared");
        self.me.targets.current.empty();
        self.me.targets.backup.empty();
        self.me.targets.queued.clear();
    }

    pub(super) fn read_target_position(&mut self, other: Option<&Actor>) -> Option<Vec3> {
        let target = self.me.copy_of_target(other)?;
        if target.actor.is_some() {
            rule!(self, "target.despawn:read");
        }
        self.me.targets.current.reference = target;
        Some(target.point)
    }

    /// Another actor has despawned. Each reference on its list becomes the point that it remembers.
    pub fn lose_target(&mut self, gone: Serial) {
        let mut reporter = self.context.about(&self.me.name);
        let targets = &mut self.me.targets;
        for listed in [&mut targets.current, &mut targets.backup] {
            if listed.leave_list_of(gone) {
                let names_it = listed.reference.actor == Some(gone);
                rule!(reporter, "target.despawn:left" if names_it, else "target.forgotten");
                listed.reference.actor = None;
                listed.is_set = true;
            }
        }
        for queued in &mut targets.queued {
            if queued.lose(gone) {
                rule!(reporter, "target.despawn:left");
            }
        }
    }
}
