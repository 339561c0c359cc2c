//! Explaining the symptoms of a run by the fewest rules.
//!
//! Rules are chosen greedily, for the lowest cost of the whole. One is blamed with confidence if
//! no other comes close to it, and if it explains its symptoms well.

use std::collections::{BTreeMap, BTreeSet};

use super::cost::{Clue, Costs, PRICE, SymptomId, UNEXPLAINED, Witness, agreeing_pins};
use super::influence::Influence;
use super::symptom::Symptom;

/// The most rules that one charge names.
pub const NAMED_RULES: usize = 3;
/// Another rule that costs less than this more cannot be told from the one that is blamed.
const MARGIN: f64 = 1.1;
/// From this cost of a symptom on, the best rule for it is no more than a guess.
const POOR_FIT: f64 = 7.0;
/// With this much more than the best rule for each symptom, a rule is only a convenient one.
const CATCH_ALL: f64 = 0.75;
/// A rule that costs less than this more for any one symptom is not cleared.
const PLAUSIBLE: f64 = 1.0;

/// A rule, and the symptoms that are put down to it.
pub struct Charge {
    /// The likeliest first. There are several where the evidence cannot tell them apart, and none
    /// where it points to no rule.
    pub rules: Vec<&'static str>,
    pub is_confident: bool,
    pub symptoms: Vec<SymptomId>,
}

#[derive(Default)]
pub struct Blame {
    pub charges: Vec<Charge>,
    /// The rules that would explain some symptom nearly as well as the one that is blamed.
    pub plausible: BTreeSet<&'static str>,
}

type Rules = BTreeSet<&'static str>;

impl Blame {
    pub fn of(
        witnesses: &[Witness],
        is_wanted: &dyn Fn(&Symptom) -> bool,
        influences: &[Influence],
        may_blame: &dyn Fn(&str) -> bool,
    ) -> Self {
        let costs = Costs::of(witnesses, is_wanted, influences, may_blame);
        let blamed = costs.choose();
        let mut blame = Self::default();
        let mut clues_by_rule = BTreeMap::<_, Vec<usize>>::new();
        for (index, clue) in costs.clues.iter().enumerate() {
            let (rule, cost) = costs.cheapest(index, &blamed);
            clues_by_rule.entry(rule).or_default().push(index);
            let close = clue
                .costs
                .iter()
                .filter(|&(_, &other)| other < cost + PLAUSIBLE);
            blame.plausible.extend(close.map(|(&rule, _)| rule));
        }
        for (rule, clues) in clues_by_rule {
            let cases = || costs.witnesses_of(&clues, witnesses);
            let mut rules = Vec::from_iter(rule);
            if let Some(rule) = rule {
                rules.extend(costs.rivals(rule, &clues, &blamed, witnesses));
                // Among rules that cannot be told apart, the cases' own first label is the likeliest.
                rules.sort_by_key(|rule| !cases().all(|case| case.is_mainly_for(rule)));
                rules.truncate(NAMED_RULES);
            }
            let is_proven = |rule| {
                // Random play alone does not convict a rule whose own cases speak for it.
                let is_doubtful =
                    cases().all(Witness::is_random_play) && agreeing_pins(rule, witnesses) > 0;
                // Nor is a rule convicted that runs everywhere, and so gathers what others left over.
                let is_catch_all = !cases().any(|case| case.is_written_for(rule))
                    && costs.regret(rule, &clues) > CATCH_ALL;
                costs.fit(rule, &clues) < POOR_FIT && !is_doubtful && !is_catch_all
            };
            blame.charges.push(Charge {
                is_confident: matches!(rules[..], [rule] if is_proven(rule)),
                rules,
                symptoms: clues.iter().map(|&clue| costs.clues[clue].id).collect(),
            });
        }
        blame
    }
}

impl Costs {
    fn witnesses_of<'w>(
        &self,
        clues: &[usize],
        witnesses: &'w [Witness],
    ) -> impl Iterator<Item = &'w Witness<'w>> {
        clues.iter().map(|&clue| &witnesses[self.clues[clue].id.0])
    }

    /// The more mistakes a subject is known to make, the less surprising is another.
    fn price(&self, rule: &str, blamed: &Rules) -> f64 {
        let discount = 0.9 * (blamed.len().max(1) as f64).ln();
        (self.candidates[rule].price - discount).max(0.5)
    }

    /// The best of those rules for a clue, and its cost.
    fn cheapest(&self, clue: usize, rules: &Rules) -> (Option<&'static str>, f64) {
        let mut cheapest = (None, UNEXPLAINED);
        for (&rule, &cost) in &self.clues[clue].costs {
            if cost < cheapest.1 && rules.contains(rule) {
                cheapest = (Some(rule), cost);
            }
        }
        cheapest
    }

    /// How much cheaper those clues become with this rule. Each comes with its cost without it.
    fn saving(&self, rule: &str, clues: impl Iterator<Item = (usize, f64)>) -> f64 {
        let mut saving = 0.0;
        for (clue, without) in clues {
            let clue = &self.clues[clue];
            if let Some(cost) = clue.costs.get(rule) {
                saving += clue.weight * (without - cost).max(0.0);
            }
        }
        saving
    }

    /// The further rule that saves the most beyond its price, if any saves that much.
    fn best_addition(&self, blamed: &Rules) -> Option<&'static str> {
        let current = (0..self.clues.len()).map(|clue| self.cheapest(clue, blamed).1);
        let current = Vec::from_iter(current);
        let mut best = (None, 0.0);
        for (&rule, candidate) in self.candidates.iter().filter(|it| !blamed.contains(it.0)) {
            let clues = candidate.clues.iter().map(|&clue| (clue, current[clue]));
            let gain = self.saving(rule, clues) - self.price(rule, blamed);
            if gain > best.1 {
                best = (Some(rule), gain);
            }
        }
        best.0
    }

    fn choose(&self) -> Rules {
        let mut blamed = Rules::new();
        while let Some(rule) = self.best_addition(&blamed) {
            blamed.insert(rule);
        }
        // A rule that came early may since have lost its symptoms, or most of them.
        for rule in blamed.clone() {
            blamed.remove(rule);
            blamed.extend(self.best_addition(&blamed));
        }
        blamed
    }

    /// The rules that would do about as well for these clues, the closest first.
    fn rivals(
        &self,
        rule: &'static str,
        clues: &[usize],
        blamed: &Rules,
        witnesses: &[Witness],
    ) -> Vec<&'static str> {
        let mut others = blamed.clone();
        others.remove(rule);
        let without = clues
            .iter()
            .map(|&clue| (clue, self.cheapest(clue, &others).1));
        let without = Vec::from_iter(without);
        let gain = |rule| match others.contains(rule) {
            true => 0.0,
            false => self.saving(rule, without.iter().copied()) - self.price(rule, blamed),
        };
        let mut able = Rules::new();
        for &(clue, fallback) in &without {
            let costs = self.clues[clue].costs.iter();
            able.extend(
                costs
                    .filter(|&(_, &cost)| cost <= fallback)
                    .map(|(&rule, _)| rule),
            );
        }
        able.remove(rule);

        let weight: f64 = clues.iter().map(|&clue| self.clues[clue].weight).sum();
        let own_gain = gain(rule);
        let margins = able
            .into_iter()
            .map(|rival| (rival, (own_gain - gain(rival)) / weight.powf(0.6)));
        let mut margins = Vec::from_iter(margins);
        margins.sort_by(|a, b| a.1.total_cmp(&b.1));
        // Cases that were all written for another rule too do not speak against that one.
        let cases = || self.witnesses_of(clues, witnesses);
        let are_its_own = cases().all(|case| case.is_mainly_for(rule));
        let is_as_labelled = |rival| !are_its_own && cases().all(|case| case.is_written_for(rival));
        margins.retain(|&(rival, margin)| margin < MARGIN || is_as_labelled(rival));
        margins.into_iter().map(|(rival, _)| rival).collect()
    }

    fn mean(&self, clues: &[usize], of: impl Fn(&Clue) -> f64) -> f64 {
        let clues = || clues.iter().map(|&clue| &self.clues[clue]);
        let sum: f64 = clues().map(|clue| clue.weight * of(clue)).sum();
        sum / clues().map(|clue| clue.weight).sum::<f64>()
    }

    /// The mean cost of its clues, and what its own cases add to its price.
    fn fit(&self, rule: &str, clues: &[usize]) -> f64 {
        self.mean(clues, |clue| clue.costs[rule]) + self.candidates[rule].price - PRICE
    }

    /// How much cheaper its clues would be on average, if each could have a rule of its own.
    fn regret(&self, rule: &str, clues: &[usize]) -> f64 {
        let least = |clue: &Clue| clue.costs.values().copied().fold(UNEXPLAINED, f64::min);
        self.mean(clues, |clue| clue.costs[rule] - least(clue))
    }
}
