//! What a trace shows of an actor at the end of a tick.

use super::{Actor, Reporter, Serial};
use crate::resource::Race;
use crate::vocabulary::rounding::Spatial;
use crate::{Observer, State, Target};

impl Actor {
    /// `find` gives the actor that its target names.
    pub fn state<'a>(&'a self, find: impl FnOnce(Serial) -> Option<&'a Actor>) -> State<'a> {
        let target = self
            .targets
            .current()
            .and_then(|target| match target.actor {
                Some(serial) => find(serial).map(|actor| Target::Actor(&actor.name)),
                None => Some(Target::Point(target.point.rounded())),
            });
        let playback = &self.playback;
        State {
            time: self.clock.time,
            mode: self.mode,
            motion: playback.key,
            variant: playback.variant,
            play: playback.play,
            frame: playback.frame,
            frames: playback.frames,
            start: playback.start,
            end: playback.end,
            speed: playback.speed,
            loops: playback.loops,
            skill: playback.skill,
            queue: self.queue.shown(),
            combo: self.combo.step,
            buffered: self.combo.buffered,
            buffered_next: self.combo.buffered_next,
            hit_stop: self.clock.hit_stop,
            hidden: self.looks.hidden,
            alpha: self.looks.alpha.rounded(),
            trail: playback.trail,
            dead: self.condition.dead,
            locked: self.is_locked(),
            can_move: self.can_move(),
            can_attack: self.can_attack(),
            target,
            targets_queued: self.targets.queued.len() as u32,
            at: self.body.at.rounded(),
            facing: self.body.facing.rounded(),
        }
    }

    /// Reports its state, after the rules that loaded its resources and decide its gates.
    pub fn report<'a>(
        &'a self,
        race: &Race,
        find: impl FnOnce(Serial) -> Option<&'a Actor>,
        observer: &mut impl Observer,
    ) {
        let actor = &*self.name;
        observer.loaded_by(Some(actor), &race.loaded_by);
        if let Some(variant) = self.variant(race) {
            observer.loaded_by(Some(actor), &variant.data.loaded_by);
        }
        self.report_gates(Reporter { observer, actor });
        observer.state(actor, self.is_horse, &self.state(find));
    }
}
