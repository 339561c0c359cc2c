//! Which cases a subject's capabilities let it be judged on.

use m2parity_engine::{RecordType, Verb};

use crate::format::case::Case;
use crate::format::greeting::{Aid, Capabilities, Feature};
use crate::format::trace::Trace;

impl Capabilities {
    /// Why the case cannot be put to the subject, if it cannot.
    pub fn obstacle(&self, case: &Case) -> Option<String> {
        let verbs = case.verbs();
        let needed = [
            (Feature::Replication, case.sync.is_some()),
            (Feature::Horses, case.has_horses()),
            (Feature::RootMotion, case.root_motion),
        ];
        let answered = [
            (Verb::DescribeRace, Aid::Races),
            (Verb::DescribeMotion, Aid::Motions),
        ];
        let step = verbs
            .difference(&self.steps)
            .next()
            .map(|verb| format!("step {verb}"));
        let feature = needed
            .iter()
            .find(|(feature, needed)| *needed && !self.features.contains(feature));
        let aided = answered
            .iter()
            .find(|(verb, aid)| verbs.contains(verb) && self.aids.contains(aid));
        let feature = feature.map(|(feature, _)| format!("feature {feature}"));
        // Without replication, no step would make a multiplayer case possible.
        if case.sync.is_some() {
            feature.or(step)
        } else {
            step.or(feature)
        }
        .or(aided.map(|(verb, aid)| format!("step {verb} without the aid {aid}")))
    }

    /// Why a subject that cannot do what the golden shows would differ from it for that reason
    /// alone.
    pub fn obstacle_in(&self, golden: &Trace) -> Option<String> {
        let mut kinds = golden.records.iter().filter_map(|line| line.kind);
        let moves_clocks = |kind: &RecordType| matches!(kind, RecordType::Rewind | RecordType::Hit);
        kinds
            .find(|kind| moves_clocks(kind) && !self.records.contains(kind))
            .map(|kind| format!("record {kind}"))
    }
}
