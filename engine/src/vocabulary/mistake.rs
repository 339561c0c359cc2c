//! Known mistakes: named deviations from the client that the engine can make on purpose.
//!
//! Each is an entry here and one `makes(Mistake::…)` at the place that it alters. What it does
//! is put into words in harness/src/words/catalogue/mistake.toml.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::UnknownName;
use super::bit_set::bit_set;

macro_rules! mistakes {
    ($($stage:ident $mistake:ident $name:literal $rule:literal;)*) => {
        /// A known mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, schemars::JsonSchema)]
        #[serde(try_from = "String")]
        #[schemars(!try_from)]
        pub enum Mistake {
            $(
                #[doc = concat!("Breaks ", $rule, ". `m2parity mistakes` says how.")]
                #[serde(rename = $name)]
                $mistake,
            )*
        }

        impl Mistake {
            /// Every known mistake.
            pub const ALL: &[Self] = &[$(Self::$mistake),*];

            /// Its name, its rule and its stage.
            pub const fn about(self) -> About {
                match self {
                    $(Self::$mistake => About { name: $name, rule: $rule, stage: Stage::$stage },)*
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
    Run HorseFallsToGeneral "horse-falls-to-general" "key.parent";
    Run FallbackChain "fallback-chain" "key.parent";
    Run UnregisteredModeFallsBack "unregistered-mode-falls-back" "key.unregistered-mode";
    Run PolymorphKeepsMode "polymorph-keeps-mode" "key.polymorph";

    Run NormalisedWeights "normalised-weights" "pick.weights";
    Run InclusiveWeights "inclusive-weights" "pick.weights";
    Run RemainderPicksLast "remainder-picks-last" "pick.remainder";
    Run SingleVariantRolls "single-variant-rolls" "pick.single";
    Load DefaultWeight100 "default-weight-100" "script.register";

    Run MsaDuration "msa-duration" "duration.clip";
    Run LengthIgnoresSpeed "length-ignores-speed" "duration.speed";
    Run WaitNeverRerolls "wait-never-rerolls" "end.wait";
    Run NoHeldPose "no-held-pose" "end.hold";

    Run AlwaysRootMotion "always-root-motion" "msa.accumulation";
    Load LenientAccumulation "lenient-accumulation" "msa.accumulation";
    Run RootIgnoresHeading "root-ignores-heading" "travel.move";
    Run RootIgnoresSpeed "root-ignores-speed" "travel.move";

    Run ExtraLoop "extra-loop" "loop.count";
    Run LoopKeepsOvershoot "loop-keeps-overshoot" "loop.rewind";
    Run RewindKeepsFrame "rewind-keeps-frame" "loop.rewind";
    Run LoopIgnoresQueue "loop-ignores-queue" "loop.queue";

    Run QueueIgnoresBlend "queue-ignores-blend" "queue.push";
    Run QueueLengthBySpeed "queue-length-by-speed" "queue.push";
    Run SameLoopContinues "same-loop-continues" "queue.set-loop";
    Run QueuedStartIsNow "queued-start-is-now" "queue.start";
    Run InterceptKeepsQueue "intercept-keeps-queue" "queue.intercept";

    Run NoInputBuffer "no-input-buffer" "combo.buffer";
    Run NoInputLimit "no-input-limit" "combo.window";
    Run LateBowDropped "late-bow-dropped" "combo.bow";
    Run ComboNeverReset "combo-never-reset" "combo.reset";
    Run ComboWrapsOnFoot "combo-wraps-on-foot" "combo.end";
    Run AttackWaitsForEnd "attack-waits-for-end" "attack.input";

    Run TrueSegmentDistance "true-segment-distance" "hit.distance";
    Run RangeOnGround "range-on-ground" "hit.range";
    Run NoRangeGate "no-range-gate" "hit.range";
    Run MirroredSplash "mirrored-splash" "splash.place";
    Run ComboHitsRepeat "combo-hits-repeat" "hit.repeat";
    Run AlwaysImmune "always-immune" "hit.land";

    Run StaysHidden "stays-hidden" "start.cleanup";
    Run EffectNotTurned "effect-not-turned" "event.effect";
    Run FlyTurned "fly-turned" "event.fly";
    Run ShakeIgnoresRange "shake-ignores-range" "event.shake";

    Load RoundedEventFrame "rounded-event-frame" "event.frame";
    Run OneEventClock "one-event-clock" "event.tick-clock";
    Run AttacksFirePerTick "attacks-fire-per-tick" "event.attack-clock";
    Run FramesNeverWrap "frames-never-wrap" "event.wrap";

    Run NoSoundThrottle "no-sound-throttle" "sound.throttle";
    Run SoundsAtAnyDistance "sounds-at-any-distance" "sound.throttle";
    Run PlayersThrottled "players-throttled" "sound.frame";

    Load BlankLinesSkipped "blank-lines-skipped" "motlist.blank";
    Load NoSpawnFallback "no-spawn-fallback" "motlist.spawn";
    Load EverySphereDefends "every-sphere-defends" "race.model";

    Load LastDuplicateWins "last-duplicate-wins" "text.keys";
    Load BareKeySkipped "bare-key-skipped" "text.keys";
    Load BomSkipped "bom-skipped" "text.lines";
    Load UnknownEventSkipped "unknown-event-skipped" "msa.events";

    Run NoFlinchWhileRising "no-flinch-while-rising" "react.down";
    Run LockedVictimFlinches "locked-victim-flinches" "react.good";
    Run CastersFall "casters-fall" "react.great";
    Run HitStopAdds "hit-stop-adds" "clock.hit-stop";
    Run HitStopVictimOnly "hit-stop-victim-only" "hit.land";

    Run WideClock "wide-clock" "clock.local";
    Run SixtiethTick "sixtieth-tick" "tick.order";
    Run InstantTurn "instant-turn" "turn.blend";
    Run ReviveKeepsMain "revive-keeps-main" "life.revive";

    Run HorsePlaysFirstVariant "horse-plays-first-variant" "horse.mirror";
    Run RiderDeathBlends "rider-death-blends" "horse.mirror";
    Run HorseKeepsUp "horse-keeps-up" "horse.position";

    Run TravelByAccumulation "travel-by-accumulation" "clip.travel";
    Run TravelIgnoresBlend "travel-ignores-blend" "travel.weight";
    Run TravelFollowsFacing "travel-follows-facing" "travel.move";
    Run TravelByAdvance "travel-by-advance" "travel.stride";
    Run LayersKeepUp "layers-keep-up" "travel.clock";
    Run OnlyLoopsTravel "only-loops-travel" "travel.once";
    Run WaitTravels "wait-travels" "travel.wait";

    Run NoPacketBudget "no-packet-budget" "net.budget";
    Run SyncTeleports "sync-teleports" "net.direct";
    Run MainOnlyStunned "main-only-stunned" "net.stun";
    Run FlyPointNegated "fly-point-negated" "net.fly-target";
    Run NoFadeIn "no-fade-in" "add.create";
    Run RemovedAtOnce "removed-at-once" "add.remove";
    Run MainAgainKeepsOthers "main-again-keeps-others" "add.main-again";

    Run ObeysAtOnce "obeys-at-once" "command.due";
    Run CommandsWait "commands-wait" "command.lost";
    Run SlidesOverDuration "slides-over-duration" "command.set-off";
    Run TeleportsToAct "teleports-to-act" "command.set-off";
    Run FacesAtOnce "faces-at-once" "walk.swing";
    Run HorseTurnsFast "horse-turns-fast" "walk.steer";
    Run StopsAfterMove "stops-after-move" "arrive.move";
    Run NeverTurnsBack "never-turns-back" "arrive.overshoot";

    Run BodiesPassThrough "bodies-pass-through" "block.body";
    Run BumpAlwaysBlocks "bump-always-blocks" "block.slide";
    Run EveryoneCollides "everyone-collides" "block.who";
    Run CorpsesBlock "corpses-block" "block.bump";
    Run GroundNeverBlocks "ground-never-blocks" "block.ground";
    Run PushedThroughStones "pushed-through-stones" "block.push";
    Run FriendlyFire "friendly-fire" "hit.sides";

    Run MainLandsOnDestination "main-lands-on-destination" "arrive.main";
    Run NoShortestWalk "no-shortest-walk" "input.ground";
    Run BusyClickDropped "busy-click-dropped" "input.ground";
    Run AutoAttackStrikesOnce "auto-attack-strikes-once" "errand.auto";
    Run AnyHorseFights "any-horse-fights" "horse.level";
    Run HitAlwaysSelects "hit-always-selects" "select.lock";

    Run MoveEveryTick "move-every-tick" "send.running";
    Run SendsOwnPosition "sends-own-position" "send.running";
    Run NoStandingReport "no-standing-report" "send.standing";
    Run RotRounded "rot-rounded" "send.move";
    Run NoSendGate "no-send-gate" "send.gate";
    Run NoSyncSent "no-sync-sent" "send.push";

    Run HitAtLaunch "hit-at-launch" "flight.target";
    Run NoSpread "no-spread" "flight.spread";
    Run NoGravity "no-gravity" "flight.move";
    Run NoHoming "no-homing" "flight.homing";
    Run BystandersReact "bystanders-react" "flight.bystander";
    Run NoPierce "no-pierce" "flight.pierce";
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
