//! What a port should declare next, and how many cases that would really unlock.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::style::{WARN, paint};
use crate::format::lack::Lack;
use crate::judge::{Outcome, Verdict};
use crate::words::{Language, say};

const SINGLES_SHOWN: usize = 5;
const COMBINATIONS_SHOWN: usize = 2;
/// More declarations than these are no next step, unless nothing smaller unlocks a case.
const SMALL_COMBINATION: usize = 3;

/// Some declarations, and the number of cases that lack nothing else.
struct Offer<'a> {
    declarations: BTreeSet<&'a Lack>,
    cases: usize,
}

/// A few lines, or none if every case was supported.
pub fn render(outcomes: &[Outcome], language: Language) -> String {
    let mut cases_by_lacks = BTreeMap::<BTreeSet<&Lack>, usize>::new();
    for outcome in outcomes {
        if let Verdict::Unsupported(lacks) = &outcome.verdict {
            let lacks = lacks.all().iter().collect();
            *cases_by_lacks.entry(lacks).or_default() += 1;
        }
    }
    if cases_by_lacks.is_empty() {
        return String::new();
    }
    let n: usize = cases_by_lacks.values().sum();
    let mut lines = vec![paint(WARN, say!(language, "lack.unsupported", n)).to_string()];

    let all_offers = offers(&cases_by_lacks).into_iter();
    let (singles, mut combinations): (Vec<_>, Vec<_>) =
        all_offers.partition(|offer| offer.declarations.len() == 1);
    if !singles.is_empty() {
        let offers = list(&singles, SINGLES_SHOWN, language);
        lines.push(say!(language, "lack.one_more", offers));
    }
    // A combination is news only where no part of it would unlock anything by itself.
    combinations.retain(|offer| offer.cases == cases_by_lacks[&offer.declarations]);
    let sizes = combinations.iter().map(|offer| offer.declarations.len());
    let largest = match sizes.min() {
        Some(smallest) if singles.is_empty() => smallest.max(SMALL_COMBINATION),
        _ => SMALL_COMBINATION,
    };
    combinations.retain(|offer| offer.declarations.len() <= largest);
    if !combinations.is_empty() {
        let offers = list(&combinations, COMBINATIONS_SHOWN, language);
        lines.push(say!(language, "lack.several", offers));
    }
    for lack in [Lack::ActorLevel, Lack::Signals, Lack::Trace] {
        let groups = cases_by_lacks.iter().filter(|(all, _)| all.contains(&lack));
        let n: usize = groups.map(|(_, cases)| cases).sum();
        if n > 0 {
            lines.push(say!(language, "lack.beyond", what = lack.phrase(), n));
        }
    }
    lines.join("\n  ") + "\n"
}

/// Each set of declarations that some case lacks, the most rewarding first.
fn offers<'a>(cases_by_lacks: &BTreeMap<BTreeSet<&'a Lack>, usize>) -> Vec<Offer<'a>> {
    let mut offers = Vec::new();
    for declarations in cases_by_lacks.keys() {
        if !declarations.iter().all(|lack| lack.is_declaration()) {
            continue;
        }
        let groups = cases_by_lacks.iter();
        let unlocked = groups.filter(|(lacks, _)| lacks.is_subset(declarations));
        offers.push(Offer {
            declarations: declarations.clone(),
            cases: unlocked.map(|(_, cases)| cases).sum(),
        });
    }
    offers.sort_by_key(|offer| Reverse(offer.cases));
    offers
}

fn list(offers: &[Offer], most: usize, language: Language) -> String {
    let mut shown = Vec::new();
    for offer in offers.iter().take(most) {
        let names = offer.declarations.iter();
        let what = Vec::from_iter(names.map(|lack| lack.phrase().words(language))).join(" + ");
        shown.push(say!(language, "lack.offer", what, n = offer.cases));
    }
    if offers.len() > most {
        shown.push("…".into());
    }
    language.list(shown)
}
