//! A check's report as one JSON object.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Report;
use super::finding::WordedFinding;
use crate::Error;
use crate::engine::Mistake;

use crate::format::config::Accepted;
use crate::format::greeting::Greeting;
use crate::format::manifest::Provenance;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::gate::{Gate, Shift};
use crate::judge::compare::Failure;
use crate::judge::{Outcome, Verdict};
use crate::words::Language;

#[derive(Serialize)]
struct Json<'a> {
    subject: &'a Greeting,
    profile: &'a Profile,
    accepted: &'a [Accepted],
    #[serde(skip_serializing_if = "Option::is_none")]
    rollback: Option<u32>,
    summary: BTreeMap<Status, usize>,
    interrupted: bool,
    diagnosis: Vec<Mistake>,
    findings: &'a [WordedFinding<'a>],
    causes: Vec<Cause<'a>>,
    gate: Option<GateJson<'a>>,
    notes: &'a [String],
    cases: Vec<CaseJson<'a>>,
}

/// A finding in short.
#[derive(Serialize)]
struct Cause<'a> {
    rules: &'a [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    mistake: Option<Mistake>,
    cases: &'a [&'a str],
}

#[derive(Serialize)]
struct GateJson<'a> {
    passed: bool,
    findings: Vec<ChangeJson<'a>>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    shift: Shift,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    what: String,
}

impl<'a> GateJson<'a> {
    fn of(gate: &'a Gate, language: Language) -> Self {
        let changes = gate.changes.iter().map(|change| ChangeJson {
            shift: change.shift,
            id: change.id.as_deref(),
            what: change.why.words(language),
        });
        Self {
            passed: gate.passed(),
            findings: changes.collect(),
        }
    }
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

pub fn render(report: &Report) -> String {
    let (run, language) = (report.run, report.language);
    let findings = WordedFinding::all(&report.findings.ranked, run, language);
    let causes = findings.iter().map(|finding| Cause {
        rules: finding.rules,
        mistake: finding.mistake,
        cases: &finding.cases,
    });
    crate::format::json::to_pretty(&Json {
        subject: &run.subject,
        profile: &run.profile,
        accepted: &run.accepted,
        rollback: run.rollback,
        summary: run.counts(),
        interrupted: run.interrupted,
        diagnosis: report.findings.diagnosis(),
        findings: &findings,
        causes: causes.collect(),
        gate: report
            .gate
            .as_ref()
            .map(|gate| GateJson::of(gate, language)),
        notes: &report.notes,
        cases: run.outcomes.iter().map(Into::into).collect(),
    })
}
