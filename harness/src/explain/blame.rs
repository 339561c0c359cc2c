//! Which rules are to blame for each failure.
//!
//! The first difference is often a record that another rule wrote, or an absent one. So every rule consulted in that
//! tick is a suspect, and the suite ranks them: a branch is guilty in the measure that cases diverge where they reach it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use m2parity_engine::{Branch, Mistake};
use serde::Serialize;

use super::coverage::Reached;
use super::diagnose::Diagnosis;
use crate::format::catalogue::{self, Rule};
use crate::judge::Run;
use crate::judge::compare::Difference;

/// Suspects within this much of the best share are as good as it.
const NEARLY: f64 = 0.9;

/// Failures with one cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// The best suspects. Empty if no rule was consulted, as when a trace has the wrong length.
    pub rules: Vec<&'static str>,
    /// The diagnosed mistake that reproduces them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Mistake>,
    /// Indices into the run's outcomes.
    #[serde(skip)]
    pub failures: Vec<usize>,
}

/// For each branch, the share of the cases that reached it which diverge there.
fn shares(run: &Run, reached: &[Reached]) -> Vec<f64> {
    let judged = run
        .outcomes
        .iter()
        .zip(reached)
        .filter(|(outcome, _)| outcome.is_judged());
    let mut counts = vec![(0_u32, 0_u32); Branch::COUNT];
    for (_, reached) in judged {
        for branch in Branch::all() {
            let (diverging, reaching) = &mut counts[branch.index()];
            *diverging += u32::from(reached.suspects.contains(branch));
            *reaching +=
                u32::from(reached.suspects.contains(branch) || reached.before.contains(branch));
        }
    }
    // One case more than were seen, so that one in one does not outrank ninety in a hundred.
    counts
        .into_iter()
        .map(|(diverging, reaching)| f64::from(diverging) / f64::from(reaching + 1))
        .collect()
}

fn best_suspects(reached: &Reached, shares: &[f64], first: &Difference) -> Vec<&'static str> {
    let best = reached
        .suspects
        .iter()
        .map(|branch| shares[branch.index()])
        .fold(0.0, f64::max);
    let leading = || {
        reached
            .suspects
            .iter()
            .filter(|branch| shares[branch.index()] >= best * NEARLY)
    };
    // Rules that are always consulted together cannot be told apart by counting, but may be by what they write.
    let writing: BTreeSet<_> = leading()
        .map(Branch::rule)
        .filter(|rule| catalogue::rule(rule).could_cause(first))
        .collect();
    let rules = if writing.is_empty() {
        leading().map(Branch::rule).collect()
    } else {
        writing
    };
    rules.into_iter().collect()
}

pub fn groups(run: &Run, reached: &[Reached], diagnosis: &Diagnosis) -> Vec<Group> {
    let shares = shares(run, reached);
    let explained: HashMap<_, _> = diagnosis
        .explained
        .iter()
        .map(|(id, mistake)| (id, *mistake))
        .collect();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, outcome) in run.outcomes.iter().enumerate() {
        let Some(difference) = outcome.failure() else {
            continue;
        };
        let mistake = explained.get(&outcome.id).copied();
        let broken: Vec<_> = outcome
            .contract
            .iter()
            .filter(|&(_, &held)| !held)
            .map(|(&rule, _)| rule)
            .collect();
        let rules = match mistake {
            Some(mistake) => vec![mistake.about().rule],
            None if !broken.is_empty() => broken,
            None => best_suspects(&reached[index], &shares, &difference.first),
        };
        groups.entry((rules, mistake)).or_default().push(index);
    }
    let mut groups: Vec<_> = groups
        .into_iter()
        .map(|((rules, mistake), failures)| Group {
            rules,
            mistake,
            failures,
        })
        .collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.failures.len()));
    groups
}

impl Rule {
    /// Whether its work shows in what differs.
    pub fn could_cause(&self, divergence: &Difference) -> bool {
        let mentions = |side: &Option<String>, name| {
            side.as_ref()
                .is_some_and(|record| record.contains(&format!(r#""type":"{name}""#)))
        };
        let (what, [expected, actual]) = (divergence.what(), divergence.sides());
        let what = what.split(['.', ' ']).next();
        self.shows
            .iter()
            .any(|name| what == Some(name) || mentions(&expected, name) || mentions(&actual, name))
    }
}
