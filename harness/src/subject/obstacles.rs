//! Which cases a subject's capabilities let it be judged on.

use std::collections::BTreeSet;

use m2parity_engine::{Level, RecordType, Verb};

use crate::format::case::Case;
use crate::format::greeting::{Aid, Capabilities, Feature};
use crate::format::lack::{Lack, Lacks};
use crate::format::trace::{Line, Trace};

impl Capabilities {
    /// Why the case cannot be put to the subject, if it cannot.
    pub(crate) fn obstacle(&self, case: &Case) -> Option<Lacks> {
        Lacks::of(self.lacks_to_run(case))
    }

    /// All that the subject would have to declare to run the case.
    pub(crate) fn lacks_to_run(&self, case: &Case) -> Vec<Lack> {
        let verbs = case.verbs();
        let feature = |feature, is_needed: bool| {
            (is_needed && !self.features.contains(&feature)).then_some(Lack::Feature(feature))
        };
        let mut lacks = Vec::new();
        let has_level = |level| self.steps.iter().any(|verb| verb.level() == level);
        if case.level == Level::Actor && has_level(Level::Game) && !has_level(Level::Actor) {
            lacks.push(Lack::ActorLevel);
        }
        // Without replication, no step would make a multiplayer case possible.
        lacks.extend(feature(Feature::Replication, case.sync.is_some()));
        lacks.extend(verbs.difference(&self.steps).copied().map(Lack::Step));
        lacks.extend(feature(Feature::Horses, case.has_horses()));
        lacks.extend(feature(Feature::RootMotion, case.root_motion));
        for (verb, aid) in [
            (Verb::DescribeRace, Aid::Races),
            (Verb::DescribeMotion, Aid::Motions),
        ] {
            if verbs.contains(&verb) && self.aids.contains(&aid) {
                lacks.push(Lack::Unaided(verb, aid));
            }
        }
        lacks
    }

    /// The records of what the golden shows and the subject does not do, so that it would differ
    /// for that reason alone.
    pub(crate) fn lacks_to_follow(&self, golden: &Trace) -> Vec<Lack> {
        let mut seen = BTreeSet::new();
        let mut lacks = Vec::new();
        for line in &golden.records {
            if let Some(kind) = line.kind.filter(|kind| !self.records.contains(kind))
                && changes_motion(line)
                && seen.insert(kind)
            {
                lacks.push(Lack::Record(kind));
            }
        }
        lacks
    }
}

/// A rewind and a hit move clocks, and a projectile makes its target flinch.
fn changes_motion(line: &Line) -> bool {
    match line.kind {
        Some(RecordType::Rewind | RecordType::Hit) => true,
        Some(RecordType::Impact) => line.fields().get("on").is_some_and(|on| on == "target"),
        _ => false,
    }
}
