//! Sound scripts.

use super::{ActorRules, Listener};
use crate::resource::Sound;
use crate::vocabulary::rule::rule;
use crate::{Kind, Mistake, Observer, Record};

/// How far from the listener anyone but a `pc` is heard.
const HEARING_RANGE: f32 = 5000.0;
/// How many seconds must pass before anyone but a `pc` repeats a file.
const REPEAT_PAUSE: f32 = 0.3;

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub(super) fn play_script_sound(&mut self, sound: &Sound) {
        let mut is_throttled = self.me.kind != Kind::Pc;
        if self.makes(Mistake::PlayersThrottled) {
            is_throttled = true;
        }
        if !is_throttled {
            rule!(self, "sound.frame");
        } else if self.is_out_of_hearing() {
            return rule!(self, "sound.throttle:too-far");
        } else if self.passed_lately(sound) {
            return rule!(self, "sound.throttle:too-soon");
        } else {
            rule!(self, "sound.throttle:passed");
            let environment = &mut *self.context.environment;
            let passed = &mut environment.sounds_passed;
            match passed.get_mut(&sound.spelling) {
                Some(last) => *last = environment.now,
                None => _ = passed.insert(sound.spelling.clone(), environment.now),
            }
        }
        self.write(Record::Sound {
            file: &sound.file,
            frame: sound.frame,
        });
    }

    fn is_out_of_hearing(&self) -> bool {
        if self.makes(Mistake::SoundsAtAnyDistance) {
            return false;
        }
        let to_listener = self.me.body.at - self.context.environment.listener_at;
        to_listener.flat().length_squared() > HEARING_RANGE * HEARING_RANGE
    }

    fn passed_lately(&self, sound: &Sound) -> bool {
        if self.makes(Mistake::NoSoundThrottle) {
            return false;
        }
        let environment = &*self.context.environment;
        let last = environment.sounds_passed.get(&sound.spelling);
        last.is_some_and(|last| environment.now - last < REPEAT_PAUSE)
    }
}
