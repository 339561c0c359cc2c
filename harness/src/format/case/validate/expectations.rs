//! Refusing an expectation that could never fail, or never hold.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use m2parity_engine::{Motion, replication::News};
use m2parity_engine::{Record, RecordType, UnknownName};
use schemars::schema_for;
use serde_json::Value;

use super::{Flaw, first_flaw};
use crate::Result;
use crate::format::case::scenario::Answered;
use crate::format::case::{CaseFile, Expectation};
use crate::format::catalogue::specified_rules;
use crate::format::limits;
use crate::format::yaml::Segment::{Index, Key};

/// The fields that each type of record may have, so that a misspelt one cannot make a count of 0
/// true.
static RECORD_FIELDS: LazyLock<BTreeMap<String, BTreeSet<String>>> = LazyLock::new(|| {
    fn gather(schema: &Value, root: &Value, fields: &mut BTreeSet<String>) {
        fields.extend(
            schema["properties"]
                .as_object()
                .into_iter()
                .flat_map(|properties| properties.keys().cloned()),
        );
        let referred = schema["$ref"]
            .as_str()
            .and_then(|reference| root.pointer(reference.strip_prefix('#')?));
        let parts = ["oneOf", "anyOf", "allOf"]
            .into_iter()
            .filter_map(|key| schema[key].as_array())
            .flatten();
        parts
            .chain(referred)
            .for_each(|part| gather(part, root, fields));
    }
    let mut types = BTreeMap::new();
    for root in [
        schema_for!(Record),
        schema_for!(News),
        schema_for!(Answered),
    ]
    .map(schemars::Schema::to_value)
    {
        for variant in root["oneOf"].as_array().into_iter().flatten() {
            let name = variant["properties"]["type"]["const"]
                .as_str()
                .unwrap_or_default();
            gather(variant, &root, types.entry(name.into()).or_default());
        }
    }
    types
});

impl CaseFile {
    pub(crate) fn check_expectations(&self) -> Result<()> {
        if self.case.expect.is_empty() {
            return Ok(());
        }
        let names = self.case.actors.iter().flat_map(|entrance| {
            [
                Some(entrance.actor.id.to_string()),
                entrance
                    .actor
                    .horse
                    .map(|_| format!("{}.horse", entrance.actor.id)),
            ]
        });
        let (actors, mut size): (HashSet<_>, u64) = (names.flatten().collect(), 0);
        for (index, expectation) in self.case.expect.iter().enumerate() {
            let fail =
                |(key, cause): Flaw| self.error(&[Key("expect"), Index(index), Key(key)], cause);
            expectation
                .check_claims()
                .and_then(|()| expectation.check_names(&actors))
                .map_err(fail)?;
            if self.case.sync.is_none()
                && expectation
                    .record_type()
                    .is_some_and(|kind| kind.parse::<RecordType>().is_err())
            {
                return Err(fail((
                    "record",
                    "only a case with `sync` has records of this type".into(),
                )));
            }
            self.check_ticks(expectation).map_err(fail)?;
            let watched = if expectation.actor.is_some() {
                1
            } else {
                actors.len().max(1)
            };
            size += (expectation.range(self.case.ticks).count() * watched) as u64;
            if size > limits::ACTOR_TICKS {
                let cause = format!(
                    "the expectations span more than the limit of {} actor-ticks",
                    limits::ACTOR_TICKS
                );
                return Err(fail(("until", cause)));
            }
        }
        Ok(())
    }

    fn check_ticks(
        &self,
        &Expectation {
            tick,
            until,
            entry,
            exit,
            ..
        }: &Expectation,
    ) -> Result<(), Flaw> {
        for (key, tick) in [
            ("tick", tick),
            ("until", until),
            ("entry", entry),
            ("exit", exit),
        ] {
            if let Some(tick) = tick.filter(|&tick| tick >= self.case.ticks) {
                return Err((key, self.past_the_end(tick)));
            }
        }
        match (tick, until) {
            (Some(tick), Some(until)) if until < tick => {
                Err(("until", "`until` is before `tick`".into()))
            }
            _ => Ok(()),
        }
    }
}

impl Expectation {
    fn check_claims(&self) -> Result<(), Flaw> {
        let (is_of_state, is_edge) = (
            !self.state.is_empty() || self.normalised_time.is_some(),
            self.entry.or(self.exit).is_some(),
        );
        let (has_record, has_motion) = (self.record.is_some(), self.motion.is_some());
        let is_sound = |number: Option<f64>| number.is_none_or(f64::is_finite);
        first_flaw([
            (
                is_edge && !has_motion,
                "entry",
                "`entry` and `exit` need `motion`",
            ),
            (
                self.count.is_some() && (is_edge || !has_record && !has_motion),
                "count",
                "`count` goes with `record`, or with `motion` without `entry` and `exit`",
            ),
            (
                has_record && has_motion,
                "motion",
                "give `record` and `motion` an expectation each",
            ),
            (
                self.within.is_some() && self.normalised_time.is_none(),
                "within",
                "`within` needs `normalised_time`",
            ),
            (
                !is_sound(self.normalised_time),
                "normalised_time",
                "`normalised_time` must be a finite number",
            ),
            (
                !is_sound(self.within) || self.within < Some(0.0) && self.within.is_some(),
                "within",
                "`within` must be a finite number, 0 or more",
            ),
            (
                !(is_of_state || has_record || has_motion || self.is_of_view()),
                "",
                "this expects nothing; add `state`, `normalised_time`, `record` or `motion`",
            ),
            (
                (is_of_state || has_motion) && self.actor.is_none(),
                "",
                "this expectation needs an `actor`",
            ),
            (
                is_of_state && self.tick.is_none(),
                "",
                "this expectation needs a `tick`",
            ),
        ])
    }

    fn check_names(&self, actors: &HashSet<String>) -> Result<(), Flaw> {
        if let Some(rule) = self
            .rule
            .as_ref()
            .filter(|rule| !specified_rules().any(|known| known == **rule))
        {
            return Err((
                "rule",
                UnknownName::among("specified rule", rule, specified_rules()).to_string(),
            ));
        }
        let in_record = ["victim", "on"]
            .into_iter()
            .filter_map(|key| self.record.as_ref()?.get(key)?.as_str());
        let mut named = self
            .actor
            .iter()
            .map(|actor| ("actor", &**actor))
            .chain(in_record.map(|name| ("record", name)));
        if let Some((key, name)) = named.find(|(_, name)| !actors.contains(*name)) {
            return Err((
                key,
                UnknownName::among("actor", name, BTreeSet::from_iter(actors)).to_string(),
            ));
        }
        let Some(record) = &self.record else {
            return Ok(());
        };
        let kind = self
            .record_type()
            .ok_or(("record", "`record` needs a `type`".to_owned()))?;
        let unknown = |what, name, known: Vec<&String>| {
            ("record", UnknownName::among(what, name, known).to_string())
        };
        let fields = RECORD_FIELDS
            .get(kind)
            .ok_or_else(|| unknown("record type", kind, RECORD_FIELDS.keys().collect()))?;
        if let Some(motion) = record
            .get("motion")
            .map(|motion| motion.as_str().unwrap_or_default())
        {
            let (is_named, form) = match kind {
                "notify" => (
                    Motion::from_trace(motion).is_some(),
                    "a motion's name, such as SKILL_1",
                ),
                _ => (
                    m2parity_engine::Key::from_trace(motion).is_some(),
                    "a key, such as GENERAL/WAIT",
                ),
            };
            if !is_named {
                return Err((
                    "record",
                    format!("the `motion` of a `{kind}` record is {form}, and `{motion}` is none"),
                ));
            }
        }
        let stray = record.keys().find(|key| !fields.contains(*key));
        stray.map_or(Ok(()), |key| {
            Err(unknown("record field", key, fields.iter().collect()))
        })
    }
}
