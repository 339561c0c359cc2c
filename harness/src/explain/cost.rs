//! What it costs to put a symptom down to a rule: the negative logarithm of how likely that is.
//!
//! The base is the share of a branch's chances after which such a symptom followed, so every case
//! in which it ran and agreed speaks for it. The surcharges were fitted to hidden known mistakes
//! (docs/findings.md), and `examples/practice.rs` measures any change to them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use m2parity_engine::Branch;

use super::influence::Influence;
use super::suspects::{Chances, Suspect, Testimony};
use super::symptom::{Direction, Look, Symptom};
use super::topic::Topic;

/// The cost of leaving a symptom unexplained.
pub const UNEXPLAINED: f64 = 18.0;
/// The price of blaming a rule at all, by which one rule is preferred to two.
pub const PRICE: f64 = 4.0;
/// For a branch that ran for a third actor.
const OF_ANOTHER: f64 = 2.0;
/// In a case that was written for other rules.
const UNLABELLED: f64 = 1.5;
/// The weight of a symptom in a case that was written for no rule, such as random play.
const RANDOM_PLAY: f64 = 0.4;

/// One judged case.
pub struct Witness<'a> {
    /// The rules that the case was written for.
    pub labels: &'a [String],
    pub testimony: &'a Testimony,
}

impl Witness<'_> {
    pub fn is_random_play(&self) -> bool {
        self.labels.is_empty()
    }

    /// Whether that is the first of its labels.
    pub fn is_mainly_for(&self, rule: &str) -> bool {
        self.labels.first().is_some_and(|label| label == rule)
    }

    pub fn is_written_for(&self, rule: &str) -> bool {
        self.labels.iter().any(|label| label == rule)
    }
}

/// How a branch could have made a symptom.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// It decides that topic, and ran in that tick.
    Direct,
    /// Likewise, but it also decides which motion starts, and got that right.
    Incidental,
    /// It ran before, and left something behind.
    Delayed,
    /// It decides something that the subject does not report, and that feeds the topic.
    Unreported,
    /// It decides that topic, but last ran some ticks before.
    Stale,
}

impl Link {
    fn of(suspect: Suspect, symptom: &Symptom, topic: Topic, influence: Influence) -> Self {
        if suspect.age == 0 && influence.now.contains(topic) {
            let started_right = influence.now.contains(Topic::Start) && !symptom.start_differs;
            if started_right {
                Self::Incidental
            } else {
                Self::Direct
            }
        } else if influence.later.contains(topic) {
            Self::Delayed
        } else if influence.through_unreported.contains(topic) {
            Self::Unreported
        } else {
            Self::Stale
        }
    }

    fn is_immediate(self) -> bool {
        matches!(self, Self::Direct | Self::Incidental)
    }

    fn surcharge(self, suspect: Suspect, direction: Direction) -> f64 {
        let age = f64::from(suspect.age).ln_1p();
        let of_link = match self {
            Self::Direct => 0.0,
            Self::Incidental => 0.5,
            Self::Delayed => 1.5 + 0.2 * age,
            Self::Unreported => 3.5 + 0.2 * age,
            Self::Stale => 4.0 + 1.5 * age,
        };
        // A rule that did nothing explains best what the subject did too much or too soon.
        let of_declining = match direction {
            _ if !suspect.branch.is_declined() => 0.0,
            Direction::Ahead if self.is_immediate() => 0.5,
            Direction::Other if self.is_immediate() => 3.5,
            _ => 2.5,
        };
        of_link + of_declining + if suspect.is_own { 0.0 } else { OF_ANOTHER }
    }
}

/// Over the whole run: how often each branch had the chance, and how often a symptom followed.
#[derive(Default)]
struct Counts {
    chances: HashMap<(Branch, Topic), Chances>,
    /// With whether it was at once.
    followed: HashMap<(Branch, Topic, bool), u32>,
}

impl Counts {
    fn of(witnesses: &[Witness], symptoms: &[Linked]) -> Self {
        let mut counts = Self::default();
        for witness in witnesses {
            for &(branch, topic, chances) in &witness.testimony.chances {
                let total = counts.chances.entry((branch, topic)).or_default();
                total.runs += chances.runs;
                total.actors += chances.actors;
            }
        }
        for symptom in symptoms {
            let Some(topic) = symptom.topic else { continue };
            for links in symptom.links.chunk_by(|a, b| a.0.branch == b.0.branch) {
                let branch = links[0].0.branch;
                *counts.followed.entry((branch, topic, false)).or_default() += 1;
                if links.iter().any(|(_, link)| link.is_immediate()) {
                    *counts.followed.entry((branch, topic, true)).or_default() += 1;
                }
            }
        }
        counts
    }

    fn share(&self, branch: Branch, topic: Topic, link: Link) -> f64 {
        let Chances { runs, actors } = self
            .chances
            .get(&(branch, topic))
            .copied()
            .unwrap_or_default();
        // The ticks of one actor are neither one chance, nor as many as there are.
        let independence = if link.is_immediate() { 0.4 } else { 0.8 };
        let actors = f64::from(actors.max(1));
        let chances = actors * (f64::from(runs.max(1)) / actors).powf(independence);
        let followed = f64::from(self.followed[&(branch, topic, link.is_immediate())]);
        // A little more than was seen, so that one in one does not outrank ninety in a hundred.
        followed / (chances.max(followed) + 0.5)
    }
}

struct Linked {
    id: SymptomId,
    topic: Option<Topic>,
    look: Look,
    links: Vec<(Suspect, Link)>,
}

/// A symptom, by the index of its witness and its own index there.
pub type SymptomId = (usize, usize);

/// A symptom with the cost of each rule that could have made it.
pub struct Clue {
    pub id: SymptomId,
    /// Symptoms that look alike are far from independent, so each of many counts for less.
    pub weight: f64,
    pub costs: BTreeMap<&'static str, f64>,
}

pub struct Candidate {
    /// Of blaming it at all.
    pub price: f64,
    /// The indices of those that it could have made.
    pub clues: Vec<usize>,
}

pub struct Costs {
    pub clues: Vec<Clue>,
    pub candidates: BTreeMap<&'static str, Candidate>,
}

impl Costs {
    pub fn of(
        witnesses: &[Witness],
        is_wanted: &dyn Fn(&Symptom) -> bool,
        influences: &[Influence],
        may_blame: &dyn Fn(&str) -> bool,
    ) -> Self {
        let symptoms = link_all(witnesses, is_wanted, influences);
        let counts = Counts::of(witnesses, &symptoms);
        let mut alike = HashMap::<_, u32>::default();
        let sort = |symptom: &Linked| {
            (
                symptom.topic,
                symptom.look.clone(),
                witnesses[symptom.id.0].is_random_play(),
            )
        };
        for symptom in &symptoms {
            *alike.entry(sort(symptom)).or_default() += 1;
        }
        let blameable = Vec::from_iter(Branch::all().map(|branch| may_blame(branch.rule())));

        let mut clues = Vec::new();
        let mut explainable = BTreeMap::<_, Vec<_>>::new();
        for symptom in &symptoms {
            let mut costs = BTreeMap::new();
            let witness = &witnesses[symptom.id.0];
            for &(suspect, link) in symptom
                .links
                .iter()
                .filter(|it| blameable[it.0.branch.index()])
            {
                let (rule, Some(topic)) = (suspect.branch.rule(), symptom.topic) else {
                    continue;
                };
                let mut cost = -counts.share(suspect.branch, topic, link).ln();
                cost += link.surcharge(suspect, symptom.look.direction);
                if !witness.is_random_play() && !witness.is_written_for(rule) {
                    cost += UNLABELLED;
                }
                let cheapest = costs.entry(rule).or_insert(UNEXPLAINED);
                *cheapest = cost.min(*cheapest);
            }
            for &rule in costs.keys() {
                explainable.entry(rule).or_default().push(clues.len());
            }
            let weight = if witness.is_random_play() {
                RANDOM_PLAY
            } else {
                1.0
            };
            clues.push(Clue {
                id: symptom.id,
                weight: weight / f64::from(alike[&sort(symptom)]).sqrt(),
                costs,
            });
        }
        let candidates = explainable
            .into_iter()
            .map(|(rule, explainable): (_, Vec<_>)| {
                let failing = explainable.iter().map(|&clue| clues[clue].id.0);
                let price = price(rule, failing.collect(), witnesses);
                (
                    rule,
                    Candidate {
                        price,
                        clues: explainable,
                    },
                )
            });
        Self {
            candidates: candidates.collect(),
            clues,
        }
    }
}

fn link_all(
    witnesses: &[Witness],
    is_wanted: &dyn Fn(&Symptom) -> bool,
    influences: &[Influence],
) -> Vec<Linked> {
    let mut linked = Vec::new();
    for (place, witness) in witnesses.iter().enumerate() {
        let symptoms = witness.testimony.symptoms.iter().enumerate();
        for (index, symptom) in symptoms.filter(|(_, symptom)| is_wanted(symptom)) {
            let link = |&suspect: &Suspect| {
                let influence = influences[suspect.branch.index()];
                Some((
                    suspect,
                    Link::of(suspect, symptom, symptom.topic?, influence),
                ))
            };
            linked.push(Linked {
                id: (place, index),
                topic: symptom.topic,
                look: Look::of(&symptom.difference),
                links: symptom.suspects.iter().filter_map(link).collect(),
            });
        }
    }
    linked
}

/// How many cases that were written for the rule agree in all that it decides.
pub fn agreeing_pins(rule: &str, witnesses: &[Witness]) -> usize {
    let decided = Influence::of(rule).all();
    let pins = witnesses
        .iter()
        .filter(|witness| witness.is_written_for(rule));
    pins.filter(|pin| !pin.testimony.differing.overlaps(decided))
        .count()
}

/// A rule is dearer to blame for each case that was written for it and agrees.
fn price(rule: &str, failing: BTreeSet<usize>, witnesses: &[Witness]) -> f64 {
    let agreeing = agreeing_pins(rule, witnesses) as f64;
    let failing = failing
        .into_iter()
        .filter(|&it| witnesses[it].is_written_for(rule));
    match failing.count() {
        0 => PRICE + 0.5 + agreeing.min(2.0),
        failing => PRICE + 2.0 * agreeing / (agreeing + failing as f64),
    }
}
