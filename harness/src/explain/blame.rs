//! Explaining the symptoms of a run by the fewest rules.
//!
//! Each explanation has a cost, the negative logarithm of how likely it is. A symptom is cheap to
//! put down to a branch that ran just then, and after which that symptom nearly always follows.
//! Blaming a rule at all has a price too, so that one rule is preferred to two. The rules are then
//! chosen greedily, for the lowest cost of the whole.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use m2parity_engine::Branch;

use super::influence::Influence;
use super::suspects::{Chances, Look, Suspect, Symptom, Testimony};
use super::topic::Topic;

macro_rules! knob {
    ($name:literal, $default:expr) => {{
        static V: std::sync::LazyLock<f64> = std::sync::LazyLock::new(|| {
            std::env::var($name)
                .ok()
                .and_then(|v| v.parse().ok())
                .unwrap_or($default)
        });
        *V
    }};
}

/// One judged case.
pub struct Witness<'a> {
    /// The rules that the case was written for.
    pub labels: &'a [String],
    pub testimony: &'a Testimony,
}

/// A symptom, by the index of its witness and its own index there.
pub type SymptomId = (usize, usize);

/// A rule, and the symptoms that are put down to it.
#[derive(Debug)]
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
    /// The rules that would explain a symptom well enough not to be cleared, blamed or not.
    pub plausible: BTreeSet<&'static str>,
}

/// How a branch could have made a symptom.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    /// It ran in that tick.
    Now,
    /// It ran before, and left something behind.
    Earlier,
}

/// The link, and how strong it is from 0 to 1.
fn link(suspect: Suspect, topic: Topic, influence: Influence) -> (Link, f64) {
    let age = f64::from(suspect.age);
    let nearness = if suspect.is_own {
        1.0
    } else {
        knob!("K_OTHER", 0.15)
    };
    let (link, strength) = if suspect.age == 0 && influence.now.contains(topic) {
        (Link::Now, 1.0)
    } else if influence.later.contains(topic) {
        (
            Link::Earlier,
            knob!("K_LATER", 0.6) / (1.0 + age / knob!("K_AGE", 10.0)),
        )
    } else {
        (Link::Earlier, knob!("K_STALE", 0.15) / (1.0 + age))
    };
    (link, strength * nearness)
}

/// Over the whole run: how often each branch had the chance, and how often a symptom followed.
#[derive(Default)]
struct Record {
    chances: HashMap<(Branch, Topic), Chances>,
    followed: HashMap<(Branch, Topic, Link), f64>,
    followed_by_look: HashMap<(Branch, Topic, Link, usize), f64>,
}

/// A symptom's topic and look, with the strongest link of each of its suspects.
struct Clue {
    id: SymptomId,
    topic: Option<Topic>,
    look: usize,
    links: BTreeMap<Branch, Vec<(Link, f64)>>,
}

impl Clue {
    fn of(id: SymptomId, symptom: &Symptom, look: usize, influences: &[Influence]) -> Self {
        let mut links = BTreeMap::<_, Vec<_>>::new();
        if let Some(topic) = symptom.topic {
            for &suspect in &symptom.suspects {
                let found = link(suspect, topic, influences[suspect.branch.index()]);
                links.entry(suspect.branch).or_default().push(found);
            }
        }
        Self {
            id,
            topic: symptom.topic,
            look,
            links,
        }
    }
}

impl Record {
    fn of(witnesses: &[Witness], clues: &[Clue]) -> Self {
        let mut record = Self::default();
        for witness in witnesses {
            for &(branch, topic, chances) in &witness.testimony.chances {
                let total = record.chances.entry((branch, topic)).or_default();
                total.runs += chances.runs;
                total.actors += chances.actors;
            }
        }
        for clue in clues {
            let Some(topic) = clue.topic else { continue };
            for (&branch, links) in &clue.links {
                let is_now = links.iter().any(|&(link, _)| link == Link::Now);
                for link in [Link::Earlier]
                    .into_iter()
                    .chain(is_now.then_some(Link::Now))
                {
                    *record.followed.entry((branch, topic, link)).or_default() += 1.0;
                    *record
                        .followed_by_look
                        .entry((branch, topic, link, clue.look))
                        .or_default() += 1.0;
                }
            }
        }
        record
    }

    /// The share of a branch's chances after which a symptom like this one followed.
    fn share(&self, branch: Branch, topic: Topic, link: Link, look: usize) -> f64 {
        let chances = self
            .chances
            .get(&(branch, topic))
            .copied()
            .unwrap_or_default();
        let chances = f64::from(match link {
            Link::Now => chances.runs,
            Link::Earlier => chances.actors,
        });
        let of_topic = self.followed[&(branch, topic, link)];
        let alike = self.followed_by_look[&(branch, topic, link, look)];
        let followed = alike + knob!("K_UNLIKE", 0.3) * (of_topic - alike);
        // One chance more than were seen, so that one in one does not outrank ninety in a hundred.
        followed / (chances.max(of_topic) + 1.0)
    }
}

/// The costs of every explanation.
struct Costs {
    /// For each clue, the cost of putting it down to each rule.
    of_clues: Vec<BTreeMap<&'static str, f64>>,
    /// The price of blaming each rule at all, with the clues that it could explain.
    of_rules: BTreeMap<&'static str, (f64, Vec<usize>)>,
}

fn unexplained() -> f64 {
    knob!("K_UNEXPLAINED", 12.0)
}

impl Costs {
    fn of(witnesses: &[Witness], clues: &[Clue], may_blame: &dyn Fn(&str) -> bool) -> Self {
        let record = Record::of(witnesses, clues);
        let mut costs = Self {
            of_clues: Vec::new(),
            of_rules: BTreeMap::new(),
        };
        for (index, clue) in clues.iter().enumerate() {
            let labels = witnesses[clue.id.0].labels;
            let mut by_rule = BTreeMap::new();
            for (&branch, links) in &clue.links {
                let (rule, Some(topic)) = (branch.rule(), clue.topic) else {
                    continue;
                };
                let likelihoods = links.iter().map(|&(link, strength)| {
                    strength * record.share(branch, topic, link, clue.look)
                });
                let mut cost = -likelihoods.fold(0.0, f64::max).ln();
                if !labels.is_empty() && !labels.iter().any(|label| label == rule) {
                    cost += knob!("K_LABEL", 1.0);
                }
                if cost < unexplained() {
                    let known = by_rule.entry(rule).or_insert(cost);
                    *known = cost.min(*known);
                }
            }
            by_rule.retain(|rule, _| may_blame(rule));
            for &rule in by_rule.keys() {
                costs.of_rules.entry(rule).or_default().1.push(index);
            }
            costs.of_clues.push(by_rule);
        }
        for (rule, (price, explainable)) in &mut costs.of_rules {
            let mut failing = BTreeSet::new();
            let mut agreeing = 0.0_f64;
            for &index in explainable.iter() {
                if witnesses[clues[index].id.0]
                    .labels
                    .iter()
                    .any(|label| label == rule)
                {
                    failing.insert(clues[index].id.0);
                }
            }
            for witness in witnesses {
                if witness.labels.iter().any(|label| label == rule)
                    && !clues
                        .iter()
                        .any(|clue| std::ptr::eq(&witnesses[clue.id.0], witness))
                {
                    agreeing += 1.0;
                }
            }
            *price = knob!("K_PRICE", 4.0);
            if failing.is_empty() {
                *price += knob!("K_NOPIN", 1.0) + knob!("K_AGREE", 1.5) * agreeing.min(2.0);
            } else {
                *price += knob!("K_MIXED", 1.0) * agreeing / (agreeing + failing.len() as f64);
            }
        }
        costs
    }

    /// The cheapest of those rules for a clue.
    fn best(&self, clue: usize, is_allowed: impl Fn(&str) -> bool) -> (Option<&'static str>, f64) {
        let allowed = self.of_clues[clue]
            .iter()
            .filter(|(rule, _)| is_allowed(rule));
        match allowed.min_by(|a, b| a.1.total_cmp(b.1)) {
            Some((&rule, &cost)) => (Some(rule), cost),
            None => (None, unexplained()),
        }
    }

    /// How much cheaper the whole becomes if this rule is blamed too, given each clue's cost now.
    fn saving(&self, rule: &str, current: &[f64]) -> f64 {
        let (price, explainable) = &self.of_rules[rule];
        let savings = explainable
            .iter()
            .map(|&clue| (current[clue] - self.of_clues[clue][rule]).max(0.0));
        savings.sum::<f64>() - price
    }

    fn current(&self, blamed: &BTreeSet<&'static str>) -> Vec<f64> {
        (0..self.of_clues.len())
            .map(|clue| self.best(clue, |rule| blamed.contains(rule)).1)
            .collect()
    }

    fn best_addition(&self, blamed: &BTreeSet<&'static str>) -> Option<&'static str> {
        let current = self.current(blamed);
        let others = self.of_rules.keys().filter(|rule| !blamed.contains(*rule));
        let savings = others.map(|&rule| (rule, self.saving(rule, &current)));
        let best = savings.max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|&(_, saving)| saving > 0.0)
            .map(|(rule, _)| rule)
    }

    fn choose(&self) -> BTreeSet<&'static str> {
        let mut blamed = BTreeSet::new();
        while let Some(rule) = self.best_addition(&blamed) {
            blamed.insert(rule);
        }
        // A rule that came early may since have lost its symptoms, or most of them.
        for _ in 0..2 {
            for rule in blamed.clone() {
                blamed.remove(rule);
                blamed.extend(self.best_addition(&blamed));
            }
        }
        while let Some(rule) = self.best_addition(&blamed) {
            blamed.insert(rule);
        }
        blamed
    }

    /// Every other rule, with how much dearer it would be to put these clues down to it, or to
    /// another rule that is blamed anyway. The closest comes first.
    fn rivals(
        &self,
        rule: &'static str,
        clues: &[usize],
        blamed: &BTreeSet<&'static str>,
    ) -> Vec<(&'static str, f64)> {
        let own = self.of_rules[rule].0
            + clues
                .iter()
                .map(|&clue| self.of_clues[clue][rule])
                .sum::<f64>();
        let fallbacks: Vec<f64> = clues
            .iter()
            .map(|&clue| {
                self.best(clue, |other| other != rule && blamed.contains(other))
                    .1
            })
            .collect();
        let candidates = BTreeSet::from_iter(
            clues
                .iter()
                .flat_map(|&clue| self.of_clues[clue].keys().copied()),
        );
        let mut rivals = Vec::new();
        for rival in candidates.into_iter().filter(|&rival| rival != rule) {
            let mut cost = if blamed.contains(rival) {
                0.0
            } else {
                self.of_rules[rival].0
            };
            let mut takes_any = false;
            for (&clue, &fallback) in clues.iter().zip(&fallbacks) {
                let rivals_cost = self.of_clues[clue]
                    .get(rival)
                    .copied()
                    .unwrap_or(f64::INFINITY);
                takes_any |= rivals_cost <= fallback;
                cost += rivals_cost.min(fallback);
            }
            // Many symptoms of one mistake are far from independent.
            if takes_any {
                rivals.push((rival, (cost - own) / (clues.len() as f64).sqrt()));
            }
        }
        rivals.sort_by(|a, b| a.1.total_cmp(&b.1));
        rivals
    }
}

impl Blame {
    pub fn of(
        witnesses: &[Witness],
        is_wanted: &dyn Fn(&Symptom) -> bool,
        influences: &[Influence],
        may_blame: &dyn Fn(&str) -> bool,
    ) -> Self {
        let mut looks = HashMap::default();
        let mut clues = Vec::new();
        for (place, witness) in witnesses.iter().enumerate() {
            for (index, symptom) in witness.testimony.symptoms.iter().enumerate() {
                if !is_wanted(symptom) {
                    continue;
                }
                let count = looks.len();
                let look = *looks.entry(Look::of(&symptom.difference)).or_insert(count);
                clues.push(Clue::of((place, index), symptom, look, influences));
            }
        }
        let costs = Costs::of(witnesses, &clues, may_blame);
        let blamed = costs.choose();
        let mut by_rule = BTreeMap::<_, Vec<usize>>::new();
        let mut blame = Self::default();
        for clue in 0..clues.len() {
            let (rule, cost) = costs.best(clue, |rule| blamed.contains(rule));
            by_rule.entry(rule).or_default().push(clue);
            let close = costs.of_clues[clue]
                .iter()
                .filter(|(_, other)| **other < cost + knob!("K_PLAUSIBLE", 1.0));
            blame.plausible.extend(close.map(|(&rule, _)| rule));
        }
        for (rule, explained) in by_rule {
            let symptoms = explained.iter().map(|&clue| clues[clue].id).collect();
            let Some(rule) = rule else {
                blame.charges.push(Charge {
                    rules: Vec::new(),
                    is_confident: false,
                    symptoms,
                });
                continue;
            };
            let rivals = costs.rivals(rule, &explained, &blamed);
            let close = rivals
                .iter()
                .take_while(|(_, margin)| *margin < knob!("K_MARGIN", 0.7));
            let rules: Vec<_> = [rule]
                .into_iter()
                .chain(close.map(|&(rival, _)| rival).take(2))
                .collect();
            let cheapest = explained
                .iter()
                .map(|&clue| costs.of_clues[clue][rule])
                .fold(f64::INFINITY, f64::min);
            if std::env::var_os("K_DEBUG").is_some() {
                let mean = explained
                    .iter()
                    .map(|&clue| costs.of_clues[clue][rule])
                    .sum::<f64>()
                    / explained.len() as f64;
                let first = &witnesses[clues[explained[0]].id.0];
                let shown: String = first.testimony.symptoms[clues[explained[0]].id.1]
                    .difference
                    .to_string()
                    .chars()
                    .take(110)
                    .collect();
                eprintln!(
                    "  {rule} n={} price={:.1} min={cheapest:.1} mean={mean:.1} {:.1?} {:?} {shown}",
                    explained.len(),
                    costs.of_rules[rule].0,
                    &rivals[..rivals.len().min(3)],
                    first.labels
                );
            }
            let is_confident =
                rules.len() == 1 && cheapest + costs.of_rules[rule].0 < knob!("K_GOOD", 7.5);
            blame.charges.push(Charge {
                rules,
                is_confident,
                symptoms,
            });
        }
        blame
    }
}
