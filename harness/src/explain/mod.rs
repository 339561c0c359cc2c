//! What a run's failures come down to, and what it says about each rule (docs/findings.md).
//!
//! Differences become causes ([`causes`]), which known mistakes account for ([`diagnose`]) or which
//! have suspects ([`suspects`]). The fewest rules are blamed for those ([`blame`]), and each is a
//! [`Finding`].

mod blame;
pub mod causes;
mod cost;
pub mod coverage;
mod diagnose;
mod examination;
mod finding;
pub mod holes;
mod influence;
mod suspects;
mod symptom;
mod topic;
pub mod unreported;
pub mod verdict;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::{Branches, Mistake, Mistakes, RecordType, Stage};
use rayon::prelude::*;

use self::blame::{Blame, Charge, NAMED_RULES};
use self::cost::Witness;
use self::diagnose::{Diagnosed, Inquiry, diagnose};
use self::examination::Examination;
pub use self::finding::{Basis, Finding};
use self::influence::Influence;
use self::symptom::Symptom;
use self::topic::Topics;
use crate::format::catalogue;
use crate::format::profile::Strictness;
use crate::judge::Run;
use crate::judge::compare::{Difference, Signal};
use crate::suite::Suite;

#[derive(Default)]
pub struct Findings {
    /// What to mend first comes first.
    pub ranked: Vec<Finding>,
    /// The rules that would explain some cause nearly as well as the one that is blamed.
    plausible: BTreeSet<&'static str>,
    /// By the index of an outcome that was examined: the branches that its case reaches.
    reached: BTreeMap<usize, Branches>,
    /// Likewise: the topics in which it differs from its golden.
    differing: BTreeMap<usize, Topics>,
}

impl Findings {
    pub fn of(run: &Run, suite: &Suite) -> Self {
        Self::knowing(Mistake::ALL.iter().copied().collect(), run, suite)
    }

    /// As if no other mistakes were known.
    pub fn knowing(mut known: Mistakes, run: &Run, suite: &Suite) -> Self {
        run.accepted_mistakes()
            .iter()
            .for_each(|accepted| known.remove(accepted));
        if run.profile.name == Strictness::Gameplay {
            known.remove(Mistake::WideClock);
        }
        let comparison = run.comparison();
        let influences = Influence::of_branches(Topics::seen_by(&comparison));
        let open = |index| {
            let examination = Examination::of(index, run, suite, &comparison)?;
            Some(Inquiry::open(examination, &influences))
        };
        let mut inquiries: Vec<_> = (0..run.outcomes.len())
            .into_par_iter()
            .filter_map(open)
            .collect();
        let reached = inquiries
            .iter()
            .map(|it| (it.examination.index, it.testimony.reached));
        let differing = inquiries
            .iter()
            .map(|it| (it.examination.index, it.examination.differing()));
        let mut findings = Self {
            reached: reached.collect(),
            differing: differing.collect(),
            ..Self::default()
        };

        let diagnosed = diagnose(&mut inquiries, &influences, known);
        let unexplained = Unexplained {
            run,
            inquiries: &inquiries,
            influences: &influences,
        };
        let constants = finding::constant_fields(run);
        for (kind, field) in &constants {
            findings.ranked.extend(unexplained.constant(*kind, field));
        }
        let is_of_constant = |symptom: &Symptom| {
            constants
                .iter()
                .any(|(kind, field)| is_wrong_in(&symptom.difference, *kind, field))
        };
        let blame = unexplained.blame(&|symptom| !is_of_constant(symptom));
        let charged = blame
            .charges
            .iter()
            .filter_map(|charge| unexplained.finding(charge));
        findings.ranked.extend(charged);
        findings
            .ranked
            .extend(diagnosed.into_iter().filter_map(|it| of_mistake(it, run)));
        findings.ranked.extend(of_contracts(run));
        findings
            .ranked
            .sort_by_key(|finding| (Reverse(finding.worth()), finding.rules.clone()));
        findings.plausible = blame.plausible;
        findings
    }

    /// The known mistakes among the findings, in their order.
    pub fn diagnosis(&self) -> Vec<Mistake> {
        self.ranked.iter().filter_map(Finding::mistake).collect()
    }
}

fn is_wrong_in(difference: &Difference, kind: RecordType, field: &str) -> bool {
    difference.signal == Signal::Record(Some(kind)) && difference.wrong_field() == Some(field)
}

fn is_aided(rule: &str, run: &Run) -> bool {
    let aid = catalogue::rule(rule).aid;
    aid.is_some_and(|aid| run.subject.capabilities.aids.contains(&aid))
}

/// What no known mistake accounts for.
struct Unexplained<'a, 'r> {
    run: &'r Run,
    inquiries: &'a [Inquiry<'r>],
    influences: &'a [Influence],
}

impl Unexplained<'_, '_> {
    fn blame(&self, is_wanted: &dyn Fn(&Symptom) -> bool) -> Blame {
        let witnesses = self.inquiries.iter().map(|inquiry| Witness {
            labels: &inquiry.examination.case.case.rules,
            testimony: &inquiry.testimony,
        });
        let may_blame = |rule: &str| !is_aided(rule, self.run);
        Blame::of(
            &Vec::from_iter(witnesses),
            is_wanted,
            self.influences,
            &may_blame,
        )
    }

    fn causes_of(&self, charge: &Charge) -> Vec<(usize, Difference)> {
        let causes = charge.symptoms.iter().map(|&(witness, symptom)| {
            let inquiry = &self.inquiries[witness];
            let difference = &inquiry.testimony.symptoms[symptom].difference;
            (inquiry.examination.index, difference.clone())
        });
        causes.collect()
    }

    fn finding(&self, charge: &Charge) -> Option<Finding> {
        let basis = if charge.is_confident {
            Basis::Evidence
        } else {
            Basis::Suspicion
        };
        Finding::of(
            charge.rules.clone(),
            basis,
            self.causes_of(charge),
            self.run,
        )
    }

    /// One finding, however many rules choose the field.
    fn constant(&self, kind: RecordType, field: &str) -> Option<Finding> {
        let blame = self.blame(&|symptom| is_wrong_in(&symptom.difference, kind, field));
        let mut charges = blame.charges;
        charges.sort_by_key(|charge| Reverse(charge.symptoms.len()));
        let rules = charges
            .iter()
            .filter_map(|charge| charge.rules.first().copied());
        let causes = charges.iter().flat_map(|charge| self.causes_of(charge));
        let basis = Basis::Constant(kind, field.into());
        Finding::of(
            rules.take(NAMED_RULES).collect(),
            basis,
            causes.collect(),
            self.run,
        )
    }
}

fn of_mistake(Diagnosed { mistake, causes }: Diagnosed, run: &Run) -> Option<Finding> {
    let about = mistake.about();
    // An aid stands in for loading. What the subject then does with the answer is its own affair.
    if about.stage == Stage::Load && is_aided(about.rule, run) {
        let users = Influence::rules_deciding(&causes)
            .into_iter()
            .filter(|rule| !is_aided(rule, run));
        let rules = users.take(NAMED_RULES).collect();
        return Finding::of(rules, Basis::MistakeBehindAid(mistake), causes, run);
    }
    // One case can go wrong in the same way for several reasons.
    if let [(index, _), ..] = causes[..]
        && causes.iter().all(|&(other, _)| other == index)
        && let Some(file) = &run.outcomes[index].case
        && !file.case.rules.iter().any(|label| label == about.rule)
    {
        let deciding = Influence::rules_deciding(&causes);
        let mut labelled = file
            .case
            .rules
            .iter()
            .filter_map(|label| deciding.iter().find(|rule| *rule == label));
        if let Some(&rule) = labelled.find(|rule| !is_aided(rule, run)) {
            return Finding::of(
                vec![rule, about.rule],
                Basis::Resemblance(mistake),
                causes,
                run,
            );
        }
    }
    Finding::of(vec![about.rule], Basis::Mistake(mistake), causes, run)
}

/// For the failures of rollback and multiplayer, whose rules are tested one by one.
fn of_contracts(run: &Run) -> Vec<Finding> {
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for (index, outcome) in run.outcomes.iter().enumerate() {
        let Some(failure) = outcome.failure() else {
            continue;
        };
        let broken = outcome.contract.iter().filter(|&(_, &held)| !held);
        let mut rules: Vec<_> = broken.map(|(&rule, _)| Some(rule)).collect();
        if rules.is_empty() && !outcome.is_of_one_run() {
            rules.push(None);
        }
        for rule in rules {
            by_rule
                .entry(rule)
                .or_default()
                .push((index, failure.first.clone()));
        }
    }
    let findings = by_rule.into_iter().filter_map(|(rule, causes)| {
        Finding::of(Vec::from_iter(rule), Basis::Contract, causes, run)
    });
    findings.collect()
}
