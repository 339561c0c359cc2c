//! A check's report as one JSON object.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Report;
use crate::Error;
use crate::engine::Mistake;
use crate::explain::blame::Group;
use crate::format::config::Accepted;
use crate::format::greeting::Greeting;
use crate::format::manifest::Provenance;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::gate::Gate;
use crate::judge::compare::Failure;
use crate::judge::{Outcome, Verdict};

#[derive(Serialize)]
struct Json<'a> {
    subject: &'a Greeting,
    profile: &'a Profile,
    accepted: &'a [Accepted],
    #[serde(skip_serializing_if = "Option::is_none")]
    rollback: Option<u32>,
    summary: BTreeMap<Status, usize>,
    interrupted: bool,
    diagnosis: &'a [Mistake],
    causes: Vec<Cause<'a>>,
    gate: Option<&'a Gate>,
    notes: &'a [String],
    cases: Vec<CaseJson<'a>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    #[serde(flatten)]
    group: &'a Group,
    cases: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct CaseJson<'a> {
    id: &'a str,
    title: &'a str,
    status: Status,
    #[serde(flatten)]
    difference: Option<&'a Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_looked_at: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lacks: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lacks_all: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    deviates: bool,
    golden: Option<&'a Provenance>,
}

impl<'a> From<&'a Outcome> for CaseJson<'a> {
    fn from(outcome: &'a Outcome) -> Self {
        let lacks_all: Vec<_> = match &outcome.verdict {
            Verdict::Unsupported(lacks) => lacks.all().iter().map(ToString::to_string).collect(),
            _ => Vec::new(),
        };
        Self {
            id: &outcome.id,
            title: outcome.title(),
            status: outcome.verdict.status(),
            difference: outcome.failure(),
            error: outcome.error(),
            not_looked_at: if let Verdict::Partial(omitted) = &outcome.verdict {
                Some(omitted)
            } else {
                None
            },
            lacks: lacks_all.first().cloned(),
            lacks_all,
            deviates: outcome.deviates,
            golden: outcome.provenance.as_ref(),
        }
    }
}

pub fn render(
    Report {
        run,
        findings,
        gate,
        notes,
        ..
    }: &Report,
) -> String {
    let ids = |group: &Group| {
        group
            .failures
            .iter()
            .map(|&index| &*run.outcomes[index].id)
            .collect()
    };
    crate::format::json::to_pretty(&Json {
        subject: &run.subject,
        profile: &run.profile,
        accepted: &run.accepted,
        rollback: run.rollback,
        summary: run.counts(),
        interrupted: run.interrupted,
        diagnosis: &findings.diagnosis.mistakes,
        causes: findings
            .groups
            .iter()
            .map(|group| Cause {
                group,
                cases: ids(group),
            })
            .collect(),
        gate: gate.as_ref(),
        notes,
        cases: run.outcomes.iter().map(Into::into).collect(),
    })
}
