//! Telling a case's causes from their consequences.
//!
//! A difference casts doubt on the topics that it feeds, for the actors that it can reach. One that
//! begins where there is no doubt yet is a cause, and only causes are held against rules.

use foldhash::HashMap;
use m2parity_engine::{ActorId, Level, Name, RecordType};
use strum::EnumCount;

use super::topic::{Topic, Topics};
use crate::format::case::Case;
use crate::format::profile::Profile;
use crate::judge::Outcome;
use crate::judge::compare::{Difference, Signal};

/// How many ticks after its `play` a wrong blend has shown in the position, if it ever does.
const BLEND_SHOWS_WITHIN: u32 = 3;
const FOR_EVER: u32 = u32::MAX;

/// The ticks in which each topic of one actor is in doubt.
#[derive(Clone)]
struct Doubts {
    /// From when it is for good.
    lasting: [u32; Topic::COUNT],
    /// The last tick of a doubt that passes.
    passing: [Option<u32>; Topic::COUNT],
}

impl Default for Doubts {
    fn default() -> Self {
        Self {
            lasting: [FOR_EVER; _],
            passing: [None; _],
        }
    }
}

impl Doubts {
    fn cast(&mut self, topics: Topics, from: u32, until: u32) {
        for index in topics.iter().map(|topic| topic as usize) {
            if until == FOR_EVER {
                self.lasting[index] = self.lasting[index].min(from);
            } else {
                self.passing[index] = self.passing[index].max(Some(until));
            }
        }
    }

    fn cover(&self, topic: Topic, tick: u32) -> bool {
        self.lasting[topic as usize] <= tick || self.passing[topic as usize] >= Some(tick)
    }
}

#[derive(Clone, Default)]
pub struct Causes {
    /// Indices into the differences, in order.
    pub indices: Vec<usize>,
    /// By declared id, since a horse goes astray with its rider.
    of_actor: HashMap<Name, Doubts>,
    of_everyone: Doubts,
}

/// The declared id of the actor whose difference it is, or nothing but "" for a resource's.
pub(super) fn owner(difference: &Difference) -> &str {
    ActorId::parse(difference.actor.as_deref().unwrap_or_default()).declared
}

/// Those that a difference's records name as their victim.
pub fn victims(difference: &Difference) -> Vec<Name> {
    use RecordType::{Hit, Impact, Send};
    let mut victims = Vec::new();
    if let Signal::Record(Some(Hit | Impact | Send)) = difference.signal {
        for fields in difference.records().map(|line| line.fields()) {
            let landings = fields.get("victims").and_then(|it| it.as_array());
            let pushed = landings
                .into_iter()
                .flatten()
                .map(|landing| &landing["actor"]);
            // An `attack` packet only reports a hit, which has a record of its own.
            let struck = fields
                .get("victim")
                .filter(|_| !fields.contains_key("packet"));
            victims.extend(
                pushed
                    .chain(struck)
                    .filter_map(|it| it.as_str())
                    .map(Name::from),
            );
        }
    }
    victims.sort();
    victims.dedup();
    victims
}

impl Causes {
    /// Among the differences of its failure, if it has one.
    pub fn of(outcome: &Outcome, profile: &Profile) -> Self {
        match (outcome.failure(), &outcome.case) {
            (Some(failure), Some(file)) => {
                Self::among(&failure.differences, &file.case, profile.slack())
            }
            _ => Self::default(),
        }
    }

    pub fn among(differences: &[Difference], case: &Case, slack: u32) -> Self {
        let topics = differences.iter().map(Topic::of).enumerate();
        let mut in_order: Vec<_> = topics.collect();
        in_order.sort_by_key(|&(index, topic)| precedence(&differences[index], topic));
        let mut causes = Self::default();
        for (index, topic) in in_order {
            let difference = &differences[index];
            let is_cause = match topic {
                Some(topic) => !causes.doubts(owner(difference), topic, difference.tick),
                None => causes.indices.is_empty(),
            };
            if is_cause {
                causes.indices.push(index);
            }
            if let Some(topic) = topic {
                causes.cast_doubt(difference, topic, case, slack);
            }
        }
        causes
    }

    /// Whether that was in doubt as of the differences taken so far.
    fn doubts(&self, actor: &str, topic: Topic, tick: u32) -> bool {
        let own = self.of_actor.get(actor);
        self.of_everyone.cover(topic, tick) || own.is_some_and(|own| own.cover(topic, tick))
    }

    /// The tick from which an actor's topic is in doubt for good, or else `u32::MAX`.
    pub(super) fn doubted_from(&self, actor: &str, topic: Topic) -> u32 {
        let own = self.of_actor.get(actor).into_iter();
        let doubts = own.chain([&self.of_everyone]);
        doubts.fold(FOR_EVER, |from, doubts| {
            from.min(doubts.lasting[topic as usize])
        })
    }

    fn cast_doubt(&mut self, difference: &Difference, topic: Topic, case: &Case, slack: u32) {
        use Topic::*;
        let (actor, tick) = (owner(difference), difference.tick);
        let is_game = case.level == Level::Game;
        match topic {
            Presence | Mode | Hit | Rewind | Key | Start | Variant | Speed | HitStop | Clock
            | Dead | Gates => self.derail(actor, tick, case),
            At | Facing if is_game => self.derail(actor, tick, case),
            At | Facing => {
                self.cast(actor, topic.feeds(), tick, FOR_EVER);
                self.disturb_others(tick);
            }
            Roll | Sound => self.of_everyone.cast(topic.feeds(), tick, FOR_EVER),
            Impact | Landing => self.cast(actor, Topics::from_iter([topic]), tick, FOR_EVER),
            Event => self.cast(actor, fed_by_event(difference), tick, FOR_EVER),
            Target | Fly | Send | Frame => self.cast(actor, topic.feeds(), tick, FOR_EVER),
            Blend if is_game || case.root_motion => {
                self.cast(actor, topic.feeds(), tick, tick + BLEND_SHOWS_WITHIN);
            }
            // These are a plan, which can do harm only while it differs.
            End | Queue | Loops | Combo | Skill | Visibility => {
                self.cast(actor, topic.feeds(), tick, difference.until + 1 + slack);
            }
            Cue | Blend | Resource | Trail | Effect | Shake | Notify | Result => {}
        }
        for victim in victims(difference) {
            self.derail(&victim, tick, case);
        }
    }

    /// The actor has taken another course, so nothing more can be learnt from it.
    fn derail(&mut self, actor: &str, tick: u32, case: &Case) {
        self.cast(actor, Topics::ALL, tick, FOR_EVER);
        self.disturb_others(tick);
        if case.level == Level::Game
            && let Some(main) = case.main()
        {
            // The player chases, selects and bumps into anyone.
            self.cast(main, Topics::ALL, tick, FOR_EVER);
        }
    }

    /// What all actors share, and what depends on where another is.
    fn disturb_others(&mut self, tick: u32) {
        use Topic::*;
        let shared = [
            Roll, Variant, Sound, Shake, Hit, Impact, Effect, Target, At, Facing,
        ];
        self.of_everyone
            .cast(Topics::from_iter(shared), tick, FOR_EVER);
    }

    fn cast(&mut self, actor: &str, topics: Topics, from: u32, until: u32) {
        let doubts = self.of_actor.entry(actor.into()).or_default();
        doubts.cast(topics, from, until);
    }
}

/// Of two differences in one tick, the lower is taken for the cause. Among equals it is the first.
fn precedence(difference: &Difference, topic: Option<Topic>) -> impl Ord + use<> {
    use Topic::*;
    let is_horses = difference
        .actor
        .as_deref()
        .is_some_and(|id| ActorId::parse(id).is_horse);
    // These can disturb each other in any order, which their records show.
    let topic = topic.map(|topic| match topic {
        Key | Variant | Speed => Start,
        Roll if difference.wrong_field().is_some() => Start,
        other => other,
    });
    (difference.tick, topic.is_none(), is_horses, topic)
}

fn fed_by_event(difference: &Difference) -> Topics {
    use Topic::*;
    let fields = difference
        .record()
        .map(|line| line.fields())
        .unwrap_or_default();
    let fed: &[Topic] = match fields.get("kind").and_then(|kind| kind.as_str()) {
        Some("effect" | "target_effect") => &[Effect],
        Some("shake") => &[Shake],
        Some("sound") => &[Sound],
        Some("splash") => &[Hit],
        Some("show" | "hide") => &[Visibility],
        Some("fly") => &[Fly, Impact, Notify, Send],
        Some("warp") => &[At, Facing, Notify, Send],
        _ => return Event.feeds(),
    };
    fed.iter().copied().chain([Event]).collect()
}
