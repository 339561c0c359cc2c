//! The tick: the phases of each character.

use super::{CharacterRules, Game, GameRules};
use crate::vocabulary::rule::rule;
use crate::{Fault, Observer};

impl Game {
    /// Parts 4 to 7 of game.order.
    pub(super) fn update_characters(&mut self, observer: &mut impl Observer) -> Result<(), Fault> {
        self.apply_rules(observer, |all| all.update_present())?;

        let mut next = 0;
        while let Some(&serial) = self.client.leaving.get(next) {
            let mut has_faded = true;
            self.apply_rules(observer, |all| {
                if let Some(index) = all.index_of(serial) {
                    has_faded = all.update_leaving(index);
                }
            })?;
            if has_faded {
                self.despawn(&[serial], observer)?;
            } else {
                next += 1;
            }
        }
        Ok(())
    }
}

impl<O: Observer> GameRules<'_, '_, O> {
    #[inline(always)]
    fn update_present(&mut self) {
        self.context.listener.longest_body_move = 0.0;
        for index in 0..self.members.len() {
            if !self.members[index].is_leaving {
                self.update(index);
            }
        }
        for index in 0..self.members.len() {
            if !self.members[index].is_leaving {
                self.meet_obstacles(index);
            }
        }
        for index in 0..self.members.len() {
            if !self.members[index].is_leaving {
                self.character(index).report_and_commit();
            }
        }
        self.poses_changed();
        self.follow_mark();
    }

    /// Says whether it has faded out.
    #[inline(never)]
    fn update_leaving(&mut self, index: usize) -> bool {
        self.update(index);
        self.character(index).report_and_commit();
        self.follow_mark();
        self.character(index).fade_out()
    }

    #[inline(always)]
    fn update(&mut self, index: usize) {
        let mut character = self.character(index);
        rule!(character, "game.order");
        character.take_commands();
        character.actor().slide();
        character.actor().turn();
        character.actor().combo_buffer();
        character.actor().travel();
        character.keep_pace();
        character.ground();
        character.place_body_spheres();
        if let Some(due) = character.actor().attacks_due() {
            self.reborrow().test_hits(index, due);
        }
        let mut character = self.character(index);
        character.arrive();
        character.swing();
        self.play_motion(index);
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// The grounding phase.
    #[inline(always)]
    fn ground(&mut self) {
        if self.me.actor.body.has_movement() || self.me.mover().body.has_movement() {
            rule!(self, "game.ground");
            self.me.actor.body.at.z = 0.0;
        } else {
            rule!(self, "game.ground:declined");
        }
        self.actor().bring_horse();
    }

    #[inline(always)]
    fn report_and_commit(&mut self) {
        if self.me.actor.main {
            self.reborrow().report_movement();
        }
        let turned_late = self.me.actor.body.turned_late();
        rule!(self, "game.pose:late" if turned_late, else "game.pose:declined");
        self.actor().commit();
        self.place_defending_spheres();
    }
}
