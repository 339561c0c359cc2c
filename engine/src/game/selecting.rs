//! The player's selected target.

use super::{GameRules, PlayerRules};
use crate::actor::Reference;
use crate::vocabulary::rule::rule;
use crate::{Mistake, Observer, Record, SentPacket};

/// How many ms the lock lasts after the player has chosen a target, and after anything else.
const LONG_LOCK: u64 = 2000;
const SHORT_LOCK: u64 = 1000;

impl<O: Observer> GameRules<'_, '_, O> {
    /// Main selects null, if that character is selected.
    pub(super) fn deselect(&mut self, index: usize) {
        let is_selected = self.context.listener.player.selected == Some(self.members[index].vid());
        if is_selected && let Some(mut player) = self.player() {
            player.select(None);
        }
    }
}

impl<O: Observer> PlayerRules<'_, '_, O> {
    /// select.set
    pub(super) fn select(&mut self, vid: Option<u32>) {
        if self.would_change_selection(vid) {
            self.lock_for(LONG_LOCK);
            self.change_selection(vid);
        }
    }

    /// select.lock
    pub(super) fn select_gently(&mut self, vid: u32) {
        if !self.would_change_selection(Some(vid)) {
            return;
        }
        if self.makes(Mistake::HitAlwaysSelects) {
            self.player().lock = 0;
        }
        if self.player().lock > self.all.context.environment.milliseconds {
            return rule!(self, "select.lock:locked");
        }
        rule!(self, "select.lock:changes");
        self.lock_for(SHORT_LOCK);
        self.change_selection(Some(vid));
    }

    /// Deals with the selections that change nothing, and says whether this is another.
    fn would_change_selection(&mut self, vid: Option<u32>) -> bool {
        let variant = self.main().actor.variant(&self.all.races[self.main].own);
        if variant.is_some_and(|variant| variant.aims) {
            rule!(self, "select.set:aiming");
            return false;
        }
        if vid == self.player().selected {
            rule!(self, "select.set:same");
            self.lock_for(SHORT_LOCK);
            return false;
        }
        true
    }

    fn lock_for(&mut self, milliseconds: u64) {
        self.player().lock = self.all.context.environment.milliseconds + milliseconds;
    }

    fn change_selection(&mut self, vid: Option<u32>) {
        let living = vid.and_then(|vid| self.all.living(vid));
        if let Some(index) = living {
            rule!(self, "select.set:actor");
            self.player().selected = vid;
            self.set_mark(index);
            let target = Reference::to_actor(self.all.members[index].actor.serial);
            self.main_rules().actor().set_target(target);
        } else {
            rule!(self, "select.set:null");
            self.player().selected = None;
            self.main_rules().actor().clear_targets();
        }
        let characters = &*self.all.members;
        let target = living.map(|index| &*characters[index].actor.name);
        let mut main = self.all.context.about(&characters[self.main].actor.name);
        main.write(Record::Send(SentPacket::Target { target }));
    }
}
