//! How much of a case a subject's greeting lets us judge.

use std::collections::BTreeSet;

use m2parity_engine::{Field, RecordType};
use strum::IntoEnumIterator;

use super::Check;
use super::compare::Comparison;
use crate::format::case::Case;
use crate::format::greeting::{Aid, Capabilities, Feature};
use crate::format::lack::{Lack, Lacks};
use crate::format::manifest::Coverage;
use crate::format::trace::Trace;

impl Check<'_> {
    /// Compares what both the subject and the golden's source report.
    pub(super) fn comparison(
        &self,
        declared: &Capabilities,
        only: Option<&Coverage>,
    ) -> Comparison {
        let mut shared = declared.clone();
        if let Some(only) = only {
            shared.records = &declared.records & &only.records;
            shared.state = &declared.state & &only.state;
            shared.omits = &declared.omits | &only.omits;
        }
        Comparison::of(&shared, self.profile.clone())
    }

    /// All that keeps the case from judging the subject, by its golden or else its expectations.
    pub(super) fn lacks(
        &self,
        declared: &Capabilities,
        case: &Case,
        golden: Option<(&Trace, &Comparison)>,
    ) -> Option<Lacks> {
        let mut lacks = Vec::new();
        // A session rolls back by itself.
        let needs_hooks = self.rollback.is_some() && case.sync.is_none();
        if needs_hooks && !declared.features.contains(&Feature::Simulation) {
            lacks.push(Lack::Feature(Feature::Simulation));
        }
        lacks.extend(declared.lacks_to_run(case));
        if let Some((golden, comparison)) = golden {
            let for_motion = declared.lacks_to_follow(golden);
            // Declaring one of those records would also give the case something to judge.
            if for_motion.is_empty() && !comparison.looks_at_any(case, golden) {
                lacks.push(Lack::Signals);
            }
            lacks.extend(for_motion);
        } else {
            let unreported = case.expect.iter().map(|it| it.unreported(declared));
            if let Some(of_each) = unreported.collect::<Option<Vec<_>>>() {
                lacks.extend(of_each.into_iter().min_by_key(Lack::to_string));
            }
        }
        Lacks::of(lacks)
    }
}

fn kinds_in(trace: &Trace) -> BTreeSet<RecordType> {
    trace.records.iter().filter_map(|line| line.kind).collect()
}

fn fields_of(case: &Case) -> BTreeSet<Field> {
    let occurs = |field: &Field| !case.actors.is_empty() && field.occurs_at(case.level);
    Field::iter().filter(occurs).collect()
}

impl Comparison {
    fn looks_at_any(&self, case: &Case, golden: &Trace) -> bool {
        !fields_of(case).is_disjoint(&self.fields) || !kinds_in(golden).is_disjoint(&self.records)
    }

    /// What the golden has and this passes over.
    pub(super) fn not_looked_at(&self, case: &Case, golden: &Trace) -> Vec<String> {
        let mut unseen = Vec::new();
        for kind in kinds_in(golden).difference(&self.records) {
            unseen.push(format!("record {kind}"));
        }
        for (kind, key) in &self.omitted {
            let mut records = golden.records.iter().filter(|it| it.kind == Some(*kind));
            if self.records.contains(kind) && records.any(|it| it.fields().contains_key(key)) {
                unseen.push(format!("field {kind}.{key}"));
            }
        }
        for field in fields_of(case).difference(&self.fields) {
            unseen.push(format!("state {field}"));
        }
        unseen
    }
}

impl Capabilities {
    /// The aids that did some of the subject's work in this trace.
    pub(super) fn answers(&self, case: &Case, trace: &Trace) -> Vec<String> {
        let answers = |aid: &&Aid| match aid {
            Aid::Pack | Aid::Wire => false,
            Aid::Races | Aid::Motions => !case.actors.is_empty(),
            Aid::Rolls => kinds_in(trace).contains(&RecordType::Pick),
        };
        let aids = self.aids.iter().filter(answers);
        aids.map(|aid| format!("aid {aid}")).collect()
    }
}
