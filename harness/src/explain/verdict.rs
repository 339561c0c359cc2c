//! The verdict on one rule, from the findings and from the cases that reached it.

use std::collections::BTreeSet;

use m2parity_engine::{Branch, Branches, Mistake};
use serde::{Deserialize, Serialize};

use super::influence::Influence;
use super::topic::Topics;
use super::{Finding, Findings, is_aided};
use crate::format::catalogue::{CATALOGUE, Evidence, Rule};
use crate::format::status::Status;
use crate::judge::{Outcome, Run};
use crate::words::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
#[rustfmt::skip]
pub enum Grade {
    Pass,
    /// The port deviates on purpose, and does just what that deviation does.
    Accepted,
    /// It agrees as far as it was seen, but not all of it was.
    Partial,
    #[serde(rename = "NOT TESTED")]
    #[strum(serialize = "NOT TESTED")]
    NotTested,
    /// Every case that reaches it differs for another reason in what it decides.
    Blocked,
    /// A finding names it, but not with confidence.
    Suspect,
    Fail,
}

impl Grade {
    /// Of a row, from those of its rules.
    pub fn of_all(grades: &[Self]) -> Self {
        let (Some(&best), Some(&worst)) = (grades.iter().min(), grades.iter().max()) else {
            return Self::NotTested;
        };
        match (best, worst) {
            (_, Self::Fail | Self::Suspect | Self::Pass | Self::Accepted) => worst,
            (Self::NotTested | Self::Blocked, _) => worst,
            _ => Self::Partial,
        }
    }
}

/// Why a rule has less than a PASS.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// An aid gave the subject our own answer.
    Aided,
    /// The subject reports none, or only some, of what the rule decides.
    Unreported,
    /// No case of the suite reaches it, or one of its branches.
    Unreached,
    /// Cases that it needs are unsupported.
    Unsupported,
    /// Cases that it needs differ in what it decides.
    Diverged,
    /// Its goldens are not known to be the client's.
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
    /// Those of them that were written for it.
    pub pinned_by: Vec<String>,
    /// How many that reach it agree in all that it decides.
    pub cases_agreeing: usize,
    /// The cases of the findings that name it.
    pub cases_failing: Vec<String>,
    /// The diagnosed or accepted mistakes that break it.
    pub mistakes: Vec<Mistake>,
}

/// What the cases show of one rule.
#[derive(Default)]
struct Tally {
    cases: Vec<String>,
    pinned_by: Vec<String>,
    agreeing: usize,
    reachable: Branches,
    /// Reached by a case that the subject ran.
    attempted: Branches,
    agreed: Branches,
    was_attempted: bool,
    has_client_witness: bool,
    /// Why a case that was written for it is no evidence for it.
    limits_of_pins: BTreeSet<Limit>,
}

fn is_written_for(outcome: &Outcome, rule: &Rule) -> bool {
    let labels = outcome
        .case
        .as_ref()
        .map_or(&[][..], |file| &file.case.rules);
    let wrong = CATALOGUE.wrong_labels.get(&outcome.id);
    labels.contains(&rule.id) && !wrong.is_some_and(|wrong| wrong.contains(&rule.id))
}

impl Tally {
    fn of(
        rule: &Rule,
        branches: &[Branch],
        run: &Run,
        findings: &Findings,
        reached: &[Branches],
    ) -> Self {
        let decided = Influence::of(&rule.id).all();
        let mut tally = Self::default();
        for (index, (outcome, reached)) in run.outcomes.iter().zip(reached).enumerate() {
            // Without a golden, most of what a case reaches is not looked at.
            let has_golden = outcome.provenance.is_some();
            let reaches = has_golden && branches.iter().any(|&branch| reached.contains(branch));
            let held = outcome.contract.get(&*rule.id).copied();
            let is_pin = is_written_for(outcome, rule) && (has_golden || branches.is_empty());
            if !(reaches || held.is_some() || is_pin) {
                continue;
            }
            tally.cases.push(outcome.id.clone());
            tally.reachable.insert_all(reached);
            let was_attempted = outcome.verdict.status() != Status::Unsupported;
            if was_attempted {
                tally.was_attempted = true;
                tally.attempted.insert_all(reached);
            }
            let differing = findings.differing.get(&index);
            let is_clear = differing.is_some_and(|differing| !differing.overlaps(decided));
            if reaches && is_clear || outcome.is_judged() && held == Some(true) {
                tally.agreeing += 1;
                tally.agreed.insert_all(reached);
                tally.has_client_witness |= outcome.is_from_client();
            }
            if is_pin {
                tally.pinned_by.push(outcome.id.clone());
                if !is_clear && held != Some(true) {
                    tally
                        .limits_of_pins
                        .insert(Self::limit(true, was_attempted));
                }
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

    fn limits(&self, rule: &Rule, branches: &[Branch]) -> BTreeSet<Limit> {
        let mut limits = self.limits_of_pins.clone();
        for &branch in branches.iter().filter(|&&it| !self.agreed.contains(it)) {
            let was_attempted = self.attempted.contains(branch);
            limits.insert(Self::limit(self.reachable.contains(branch), was_attempted));
        }
        if self.agreeing == 0 {
            limits.insert(Self::limit(!self.cases.is_empty(), self.was_attempted));
        } else if rule.evidence == Evidence::Captured && !self.has_client_witness {
            limits.insert(Limit::NotTheClient);
        }
        limits
    }
}

impl RuleVerdict {
    /// `reached` is from [`super::coverage::measure`].
    pub fn of(
        rule: &'static Rule,
        run: &Run,
        findings: &Findings,
        reached: &[Branches],
        language: Language,
    ) -> Self {
        let id = &*rule.id;
        let branches = Vec::from_iter(rule.branches());
        let tally = Tally::of(rule, &branches, run, findings, reached);
        let mut limits = tally.limits(rule, &branches);

        let influence = Influence::of(id);
        let decided = if influence.now.is_empty() {
            influence.later
        } else {
            influence.now
        };
        let unreported = decided.without(Topics::seen_by(&run.comparison()));
        let is_seen = !is_aided(id, run) && (unreported != decided || decided.is_empty());
        limits.extend(is_aided(id, run).then_some(Limit::Aided));
        limits.extend((!unreported.is_empty()).then_some(Limit::Unreported));
        limits.extend(findings.plausible.contains(id).then_some(Limit::Diverged));

        let naming = Vec::from_iter(findings.ranked.iter().filter(|it| it.rules.contains(&id)));
        let convicts = |finding: &&Finding| finding.is_confident() && finding.rules[0] == id;
        let accepted = run.accepted_mistakes().iter();
        let accepted = Vec::from_iter(accepted.filter(|mistake| mistake.about().rule == id));
        let verdict = if naming.iter().any(convicts) {
            Grade::Fail
        } else if !naming.is_empty() {
            Grade::Suspect
        } else if !accepted.is_empty() {
            Grade::Accepted
        } else if !is_seen || !tally.was_attempted {
            Grade::NotTested
        } else if tally.agreeing == 0 {
            Grade::Blocked
        } else if limits.is_empty() {
            Grade::Pass
        } else {
            Grade::Partial
        };

        let failing = BTreeSet::from_iter(naming.iter().flat_map(|finding| &finding.cases));
        let agreed = branches
            .iter()
            .filter(|&&branch| tally.agreed.contains(branch));
        Self {
            id,
            statement: rule.says(language),
            area: &rule.area,
            evidence: rule.evidence,
            verdict,
            limits: limits.into_iter().collect(),
            branches: branches.len(),
            branches_agreeing: if is_seen { agreed.count() } else { 0 },
            cases_agreeing: if is_seen { tally.agreeing } else { 0 },
            cases: tally.cases,
            pinned_by: tally.pinned_by,
            cases_failing: failing
                .iter()
                .map(|&&it| run.outcomes[it].id.clone())
                .collect(),
            mistakes: match verdict {
                Grade::Accepted => accepted,
                _ => naming
                    .iter()
                    .filter_map(|finding| finding.mistake())
                    .collect(),
            },
        }
    }
}
