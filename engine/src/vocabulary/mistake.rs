//! Known mistakes: named deviations from the client that the engine can make on purpose.
//!
//! Each is an entry here and one `makes(Mistake::…)` at the place that it alters.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::UnknownName;
use super::bit_set::bit_set;

macro_rules! mistakes {
    ($($stage:ident $mistake:ident $name:literal $rule:literal: $did:literal, $fix:literal;)*) => {
        /// A known mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, schemars::JsonSchema)]
        #[serde(try_from = "String")]
        #[schemars(!try_from)]
        pub enum Mistake {
            $(#[doc = $did] #[serde(rename = $name)] $mistake,)*
        }

        impl Mistake {
            /// Every known mistake.
            pub const ALL: &[Self] = &[$(Self::$mistake),*];

            /// Its name, its rule and its fix.
            pub const fn about(self) -> About {
                match self {
                    $(Self::$mistake => About {
                        name: $name, rule: $rule, stage: Stage::$stage, did: $did, fix: $fix,
                    },)*
                }
            }
        }
    };
}

/// What is known of a mistake.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct About {
    /// As the command line and the config spell it.
    pub name: &'static str,
    /// The id of the rule that it breaks.
    pub rule: &'static str,
    /// When it is made.
    pub stage: Stage,
    /// What the port did.
    pub did: &'static str,
    /// What it should do instead.
    pub fix: &'static str,
}

/// When a mistake is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// Changes how resources are read.
    Load,
    /// Changes how a tick runs.
    Run,
}

mistakes! {
    Run HorseFallsToGeneral "horse-falls-to-general" "key.parent":
        "a HORSE_ weapon mode falls back to GENERAL", "fall back to HORSE";
    Run FallbackChain "fallback-chain" "key.parent":
        "a lookup goes on from HORSE to GENERAL", "try one parent only";
    Run UnregisteredModeFallsBack "unregistered-mode-falls-back" "key.unregistered-mode":
        "an unregistered mode falls back to its parent",
        "fail the lookup when the mode is not registered";
    Run PolymorphKeepsMode "polymorph-keeps-mode" "key.polymorph":
        "a polymorphed actor takes the mode that it is given", "keep it in GENERAL";

    Run NormalisedWeights "normalised-weights" "pick.weights":
        "the roll is scaled to the sum of the weights",
        "compare the roll, 0 to 99, with the running sum as it is";
    Run InclusiveWeights "inclusive-weights" "pick.weights":
        "a running sum equal to the roll wins", "take the first running sum that exceeds the roll";
    Run RemainderPicksLast "remainder-picks-last" "pick.remainder":
        "a roll past all weights picks the last variant", "pick variant 0";
    Run SingleVariantRolls "single-variant-rolls" "pick.single":
        "a slot with one variant draws a roll", "draw only when there are two or more";
    Load DefaultWeight100 "default-weight-100" "script.register":
        "a variant registered without a weight gets 100", "give it 0";

    Run MsaDuration "msa-duration" "duration.clip":
        "the motion ends by MotionDuration", "use the clip's length, as the client does";
    Run LengthIgnoresSpeed "length-ignores-speed" "duration.speed":
        "a motion lasts as long at any speed", "divide its length by the speed";
    Run WaitNeverRerolls "wait-never-rerolls" "end.wait":
        "WAIT loops without being queued again", "push WAIT with blend 0.5 each time it ends";
    Run NoHeldPose "no-held-pose" "end.hold":
        "a knock-down or intro pose returns to WAIT when it ends",
        "add 3 s to its end and hold the last pose";

    Run AlwaysRootMotion "always-root-motion" "msa.accumulation":
        "clips move the actor in every case",
        "apply root motion only in cases with root_motion: true";
    Load LenientAccumulation "lenient-accumulation" "msa.accumulation":
        "an Accumulation without three values is ignored", "fail the file";
    Run RootIgnoresHeading "root-ignores-heading" "travel.move":
        "a clip's travel is applied along the world's axes", "turn it by the heading";
    Run RootIgnoresSpeed "root-ignores-speed" "travel.move":
        "a clip's travel is covered at speed 1", "cover stride × speed seconds of it in each tick";

    Run ExtraLoop "extra-loop" "loop.count":
        "a motion rewinds while its loop count is above 0",
        "rewind only while it is above 1, or -1";
    Run LoopKeepsOvershoot "loop-keeps-overshoot" "loop.rewind":
        "a rewind keeps the time past LoopEndTime",
        "set the clock to start + LoopStartTime exactly";
    Run RewindKeepsFrame "rewind-keeps-frame" "loop.rewind":
        "a rewind leaves the frame counter alone", "set it to trunc(LoopStartTime × 60)";
    Run LoopIgnoresQueue "loop-ignores-queue" "loop.queue":
        "a motion rewinds although another is queued",
        "skip the loop rules while anything is queued";

    Run QueueIgnoresBlend "queue-ignores-blend" "queue.push":
        "a queued motion starts when the one before it ends", "start it earlier by its blend";
    Run QueueLengthBySpeed "queue-length-by-speed" "queue.push":
        "a queued entry's length is divided by its speed", "use variant 0's length as it is";
    Run SameLoopContinues "same-loop-continues" "queue.set-loop":
        "a set_loop of the loop that is playing is ignored", "clear and restart it";
    Run QueuedStartIsNow "queued-start-is-now" "queue.start":
        "a queued motion starts at the current time", "keep the entry's own start";
    Run InterceptKeepsQueue "intercept-keeps-queue" "queue.intercept":
        "a request leaves the queue in place", "empty the queue before the start";

    Run NoInputBuffer "no-input-buffer" "combo.buffer":
        "combo input before DirectInputTime is dropped", "buffer it from PreInputTime on";
    Run NoInputLimit "no-input-limit" "combo.window":
        "combo input past InputLimitTime still advances", "refuse it";
    Run ComboWrapsOnFoot "combo-wraps-on-foot" "combo.end":
        "a combo's last step wraps round on foot too", "wrap only on a horse";
    Run AttackWaitsForEnd "attack-waits-for-end" "attack.input":
        "attack input waits for the whole MotionDuration", "take it after 90%";

    Run TrueSegmentDistance "true-segment-distance" "hit.distance":
        "hits use the true distance between segments",
        "use the client's formula, with its sign of t";
    Run RangeOnGround "range-on-ground" "hit.range":
        "the range gate measures x and y", "measure dx² + dz² + dz², as the client does";
    Run ComboHitsRepeat "combo-hits-repeat" "hit.repeat":
        "a combo window hits again after InvisibleTime",
        "let a MotionType 2 window hit each victim once";
    Run AlwaysImmune "always-immune" "hit.land":
        "every hit makes its victim immune",
        "grant immunity only for a skill or the main actor's hit";

    Run StaysHidden "stays-hidden" "start.cleanup":
        "a hidden actor stays hidden when a motion starts", "show it at every start";
    Run EffectNotTurned "effect-not-turned" "event.effect":
        "a placed effect's offset is not turned with the actor", "take the offset through the pose";
    Run FlyTurned "fly-turned" "event.fly":
        "a projectile's offset is turned with the actor", "add it to the position as it is";
    Run ShakeIgnoresRange "shake-ignores-range" "event.shake":
        "the screen shakes at any distance",
        "compare the distance to the listener with AffectingRange";

    Load RoundedEventFrame "rounded-event-frame" "event.frame":
        "an event's frame is rounded to the nearest", "truncate time / (1 / 60) in 32 bits";
    Run OneEventClock "one-event-clock" "event.tick-clock":
        "every actor's events follow elapsed time",
        "fire one frame per tick unless the actor is attacking";
    Run AttacksFirePerTick "attacks-fire-per-tick" "event.attack-clock":
        "an attacking actor fires one frame per tick", "fire while frame < trunc(elapsed × 60)";
    Run FramesNeverWrap "frames-never-wrap" "event.wrap":
        "a loop's frame counter never returns to 0", "reset it when it reaches the frame count";

    Run NoSoundThrottle "no-sound-throttle" "sound.throttle":
        "monsters repeat a sound within 0.3 s",
        "drop a file that passed for anyone in the last 0.3 s";
    Run SoundsAtAnyDistance "sounds-at-any-distance" "sound.throttle":
        "monsters are heard at any distance", "drop their sounds beyond 5000 cm";
    Run PlayersThrottled "players-throttled" "sound.frame":
        "a player's sounds are throttled like a monster's", "play every sound of a pc";

    Load BlankLinesSkipped "blank-lines-skipped" "motlist.blank":
        "empty motlist lines are skipped", "register the previous row again for each";
    Load NoSpawnFallback "no-spawn-fallback" "motlist.spawn":
        "a race without a SPAWN row has no SPAWN", "add the last DAMAGE file as SPAWN";
    Load EverySphereDefends "every-sphere-defends" "race.model":
        "all of a model's spheres take hits", "use only those of CollisionType 3";

    Load LastDuplicateWins "last-duplicate-wins" "text.keys":
        "the last of two equal keys wins", "keep the first";
    Load BareKeySkipped "bare-key-skipped" "text.keys":
        "a key without a value is skipped", "end the current group there";
    Load BomSkipped "bom-skipped" "text.lines":
        "a byte-order mark is skipped", "read it as part of the first key";
    Load UnknownEventSkipped "unknown-event-skipped" "msa.events":
        "an event of an unknown type is skipped", "fail the file";

    Run NoFlinchWhileRising "no-flinch-while-rising" "react.down":
        "a rising victim ignores good hits too", "let it ignore only great hits";
    Run LockedVictimFlinches "locked-victim-flinches" "react.good":
        "a good hit interrupts a locked victim", "leave a locked victim's motion alone";
    Run HitStopAdds "hit-stop-adds" "clock.hit-stop":
        "a new hit-stop is added to what is left", "replace what is left";
    Run HitStopVictimOnly "hit-stop-victim-only" "hit.land":
        "only the victim's clock stops", "stop the attacker's too";

    Run WideClock "wide-clock" "clock.local":
        "the actor's clock is summed in 64 bits", "round it to 32 bits after every tick";
    Run SixtiethTick "sixtieth-tick" "tick.order":
        "every tick lasts 1/60 s", "use the tick's own length in whole milliseconds";
    Run InstantTurn "instant-turn" "turn.blend":
        "a turn takes no time", "blend it over 0.3 s, or 0.1 s for an attack";
    Run ReviveKeepsMain "revive-keeps-main" "life.revive":
        "a revived actor is still main", "unset main with the other flags";

    Run HorsePlaysFirstVariant "horse-plays-first-variant" "horse.mirror":
        "the horse always plays variant 0", "give it the rider's variant";
    Run RiderDeathBlends "rider-death-blends" "horse.mirror":
        "a rider's DEAD keeps the request's blend", "play it with blend 0";
    Run HorseKeepsUp "horse-keeps-up" "horse.position":
        "the horse moves with its sliding rider at once",
        "place it where the rider was before the commit";
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.about().name)
    }
}

impl FromStr for Mistake {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL
            .iter()
            .copied()
            .find(|mistake| mistake.about().name == name);
        found.ok_or_else(|| {
            UnknownName::among(
                "mistake",
                name,
                Self::ALL.iter().map(|mistake| mistake.about().name),
            )
        })
    }
}

impl TryFrom<String> for Mistake {
    type Error = UnknownName;

    fn try_from(name: String) -> Result<Self, UnknownName> {
        name.parse()
    }
}

impl Mistake {
    const COUNT: usize = Self::ALL.len();

    fn index(self) -> usize {
        self as usize
    }

    fn at_index(index: usize) -> Self {
        Self::ALL[index]
    }
}

bit_set! {
    /// The mistakes in force. The default, none, is the client.
    Mistakes of Mistake
}

impl Mistakes {
    /// Whether that mistake is in force.
    #[inline]
    pub fn has(self, mistake: Mistake) -> bool {
        self.contains(mistake)
    }

    /// These and one more.
    #[must_use]
    pub fn with(mut self, mistake: Mistake) -> Self {
        self.insert(mistake);
        self
    }

    /// These less one.
    #[must_use]
    pub fn without(mut self, mistake: Mistake) -> Self {
        self.remove(mistake);
        self
    }

    /// Only those that change how resources are read, which is what their caches are keyed by.
    pub(crate) fn while_loading(self) -> Self {
        self.iter()
            .filter(|mistake| mistake.about().stage == Stage::Load)
            .collect()
    }
}
