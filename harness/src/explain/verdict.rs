//! The verdict on one rule, from the cases that reached it.

use m2parity_engine::{Branch, Branches, Field, Mistake, RecordType};
use serde::{Deserialize, Serialize};

use super::Findings;
use crate::format::catalogue::{Evidence, Rule};
use crate::format::greeting::Capabilities;
use crate::format::status::Status;
use crate::judge::Run;
use crate::words::Language;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Grade {
    Pass,
    /// The port deviates on purpose, and does just what that deviation does.
    Accepted,
    /// Nothing differs, but not all of it was seen.
    Partial,
    #[serde(rename = "NOT TESTED")]
    #[strum(serialize = "NOT TESTED")]
    NotTested,
    /// Every case that would reach it diverged before.
    Blocked,
    Fail,
}

impl Grade {
    /// Of a row, from those of its rules.
    pub fn of_all(grades: &[Self]) -> Self {
        let (best, worst) = (grades.iter().min(), grades.iter().max());
        match best.copied().zip(worst.copied()) {
            None => Self::NotTested,
            Some((_, worst @ (Self::Fail | Self::Pass | Self::Accepted)))
            | Some((Self::NotTested | Self::Blocked, worst)) => worst,
            Some(_) => Self::Partial,
        }
    }
}

/// Why a rule has less than a PASS.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// An aid gave the subject our own answer.
    Aided,
    /// The subject reports none, or only some, of what the rule shows in.
    Unreported,
    /// No case of the suite reaches it, or one of its branches.
    Unreached,
    /// The cases that do are unsupported.
    Unsupported,
    /// The cases that do diverge before.
    Diverged,
    /// Its goldens are from an engine or a port.
    NotTheClient,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleVerdict {
    pub id: &'static str,
    pub statement: &'static str,
    pub area: &'static str,
    pub evidence: Evidence,
    pub verdict: Grade,
    pub limits: Vec<Limit>,
    /// How many branches it has, and in how many the subject was seen to agree.
    pub branches: usize,
    pub branches_agreeing: usize,
    /// The cases that reach it.
    pub cases: Vec<String>,
    /// How many of them did so before any divergence.
    pub cases_agreeing: usize,
    /// The cases for whose divergence it is to blame.
    pub cases_failing: Vec<String>,
    /// The diagnosed or accepted mistakes that break it.
    pub mistakes: Vec<Mistake>,
}

/// The share of what the rule shows in that the subject reports, as (reported, all).
fn visibility(rule: &Rule, capabilities: &Capabilities) -> (usize, usize) {
    let reports = |name: &&String| {
        let (record, field) = (name.parse::<RecordType>().ok(), name.parse::<Field>().ok());
        record.is_some_and(|record| capabilities.records.contains(&record))
            || field.is_some_and(|field| capabilities.state.contains(&field))
    };
    (rule.shows.iter().filter(reports).count(), rule.shows.len())
}

/// What the cases show of one rule.
#[derive(Default)]
struct Tally {
    cases: Vec<String>,
    agreeing: usize,
    reachable: Branches,
    /// Reached by a case that the subject ran, before or after it diverged.
    attempted: Branches,
    agreed: Branches,
    was_attempted: bool,
    has_client_witness: bool,
}

impl Tally {
    fn of(rule: &Rule, branches: &[Branch], run: &Run, findings: &Findings) -> Self {
        let mut tally = Self::default();
        for (outcome, reached) in run.outcomes.iter().zip(&findings.reached) {
            // Without a golden, most of what a case reaches is not looked at.
            let has_golden = outcome.provenance.is_some();
            let touches =
                |set: &Branches| has_golden && branches.iter().any(|&branch| set.contains(branch));
            let held = outcome.contract.get(&*rule.id).copied();
            let is_labelled = branches.is_empty()
                && outcome
                    .case
                    .as_ref()
                    .is_some_and(|file| file.case.rules.contains(&rule.id));
            if !(touches(&reached.whole) || held.is_some() || is_labelled) {
                continue;
            }
            tally.cases.push(outcome.id.clone());
            tally.reachable.insert_all(&reached.whole);
            if outcome.verdict.status() != Status::Unsupported {
                tally.was_attempted = true;
                tally.attempted.insert_all(&reached.whole);
            }
            if outcome.is_judged() && (touches(&reached.before) || held == Some(true)) {
                tally.agreeing += 1;
                tally.agreed.insert_all(&reached.before);
                tally.has_client_witness |= outcome.is_from_client();
            }
        }
        tally
    }

    /// Why something was not seen to agree.
    fn limit(is_reachable: bool, was_attempted: bool) -> Limit {
        match (is_reachable, was_attempted) {
            (false, _) => Limit::Unreached,
            (true, false) => Limit::Unsupported,
            (true, true) => Limit::Diverged,
        }
    }
}

impl RuleVerdict {
    pub fn of(rule: &'static Rule, run: &Run, findings: &Findings, language: Language) -> Self {
        let (branches, capabilities): (Vec<_>, _) =
            (rule.branches().collect(), &run.subject.capabilities);
        let tally = Tally::of(rule, &branches, run, findings);
        let blaming = || {
            findings
                .groups
                .iter()
                .filter(|group| group.rules.contains(&&*rule.id))
        };
        let mut cases_failing: Vec<_> = blaming()
            .flat_map(|group| &group.failures)
            .map(|&index| run.outcomes[index].id.clone())
            .collect();
        cases_failing.sort();
        let of_rule = |mistake: &Mistake| mistake.about().rule == rule.id;
        let diagnosed: Vec<_> = findings
            .diagnosis
            .mistakes
            .iter()
            .copied()
            .filter(of_rule)
            .collect();
        let accepted: Vec<_> = run.accepted_mistakes().iter().filter(of_rule).collect();

        let (reported, shown) = visibility(rule, capabilities);
        let is_aided = rule.aid.is_some_and(|aid| capabilities.aids.contains(&aid));
        let is_seen = !is_aided && (reported > 0 || shown == 0);
        let unseen = branches
            .iter()
            .filter(|&&branch| !tally.agreed.contains(branch));
        let mut limits: Vec<_> = unseen
            .map(|&branch| {
                Tally::limit(
                    tally.reachable.contains(branch),
                    tally.attempted.contains(branch),
                )
            })
            .collect();
        limits.extend(
            (tally.agreeing == 0)
                .then(|| Tally::limit(!tally.cases.is_empty(), tally.was_attempted)),
        );
        limits.extend(is_aided.then_some(Limit::Aided));
        limits.extend((reported < shown).then_some(Limit::Unreported));
        limits.extend(
            (rule.evidence == Evidence::Captured
                && tally.agreeing > 0
                && !tally.has_client_witness)
                .then_some(Limit::NotTheClient),
        );
        limits.sort();
        limits.dedup();

        let verdict = match () {
            _ if !cases_failing.is_empty() || !diagnosed.is_empty() => Grade::Fail,
            _ if !accepted.is_empty() => Grade::Accepted,
            _ if is_seen && tally.agreeing > 0 && limits.is_empty() => Grade::Pass,
            _ if is_seen && tally.agreeing > 0 => Grade::Partial,
            _ if is_seen && tally.was_attempted => Grade::Blocked,
            _ => Grade::NotTested,
        };
        Self {
            id: &rule.id,
            statement: rule.says(language),
            area: &rule.area,
            evidence: rule.evidence,
            verdict,
            limits,
            branches: branches.len(),
            branches_agreeing: branches
                .iter()
                .filter(|&&branch| is_seen && tally.agreed.contains(branch))
                .count(),
            cases: tally.cases,
            cases_agreeing: if is_seen { tally.agreeing } else { 0 },
            cases_failing,
            mistakes: if verdict == Grade::Fail {
                diagnosed
            } else {
                accepted
            },
        }
    }
}
