//! Naming the known mistakes that a subject makes, among however many unknown ones.
//!
//! The engine is made to make a mistake. A case speaks for it if a cause goes away, and against it
//! if a cause appears where the subject had agreed. Once a mistake is named the engine keeps it,
//! which shows what it had hidden.

use m2parity_engine::{Branch, Branches, Mistake, Mistakes, Stage};
use rayon::prelude::*;

use super::examination::{Examination, Standing};
use super::influence::Influence;
use super::suspects::Testimony;
use crate::judge::compare::Difference;

/// A mistake is first tried on this many cases, those that are likeliest to speak for it.
const SCREENING: usize = 5;
/// A port's version of a mistake is seldom just ours, so one case in this many may speak against it.
const SUPPORT_PER_OBJECTION: usize = 8;

/// A known mistake that the subject makes.
pub struct Diagnosed {
    pub mistake: Mistake,
    /// The causes that it accounts for, each with the index of its outcome.
    pub causes: Vec<(usize, Difference)>,
}

/// One case, as it stands with the mistakes named so far.
pub struct Inquiry<'r> {
    pub examination: Examination<'r>,
    pub standing: Standing,
    pub testimony: Testimony,
    is_reproduced: bool,
}

/// What one case says of one mistake.
enum Vote {
    /// With the causes that it accounts for.
    For(Vec<Difference>, Standing),
    Against(Standing),
    /// With the new standing, if the mistake changes only consequences.
    Abstains(Option<Standing>),
}

impl<'r> Inquiry<'r> {
    pub fn open(examination: Examination<'r>, influences: &[Influence]) -> Self {
        let standing = examination.as_judged();
        Self {
            testimony: examination.testimony(&examination.model, &standing, influences),
            is_reproduced: examination.is_reproduced(),
            examination,
            standing,
        }
    }

    fn vote(&self, named: Mistakes, mistake: Mistake) -> Vote {
        let (examination, old) = (&self.examination, &self.standing);
        let model = examination.model.with(named.with(mistake));
        let Some(new) = examination.against(&model) else {
            return Vote::Abstains(None);
        };
        if new.differences == old.differences {
            return Vote::Abstains(None);
        }
        if new
            .causes_absent_from(old, examination.slack())
            .next()
            .is_some()
        {
            return Vote::Against(new);
        }
        let gone = Vec::from_iter(old.causes_absent_from(&new, examination.slack()).cloned());
        if gone.is_empty() {
            Vote::Abstains(Some(new))
        } else {
            Vote::For(gone, new)
        }
    }

    /// Lower is likelier to speak for a mistake in those branches. Nothing if it cannot.
    fn promise(&self, rule: &str, branches: &Branches) -> Option<(bool, u32, u32)> {
        let suspects = self
            .testimony
            .symptoms
            .iter()
            .flat_map(|symptom| &symptom.suspects);
        let suspects = suspects.filter(|suspect| branches.contains(suspect.branch));
        let age = suspects
            .map(|it| it.age + u32::from(it.branch.is_declined()))
            .min()?;
        let case = &self.examination.case.case;
        let is_labelled = case.rules.iter().any(|label| label == rule);
        self.is_reproduced
            .then_some((!is_labelled, age, case.ticks))
    }
}

fn branches_of(mistake: Mistake) -> Branches {
    let rule = mistake.about().rule;
    Branch::all()
        .filter(|branch| branch.rule() == rule)
        .collect()
}

struct Search<'i, 'r> {
    inquiries: &'i mut [Inquiry<'r>],
    influences: &'i [Influence],
    named: Mistakes,
    diagnosed: Vec<Diagnosed>,
}

impl Search<'_, '_> {
    /// The share of the likeliest cases that speak for the mistake, if they do not refute it.
    fn screen(&self, mistake: Mistake) -> Option<f64> {
        let (rule, branches) = (mistake.about().rule, branches_of(mistake));
        let promising = self
            .inquiries
            .iter()
            .filter_map(|it| Some((it.promise(rule, &branches)?, it)));
        let mut promising: Vec<_> = promising.collect();
        promising.sort_by_key(|&(promise, _)| promise);
        let (mut support, mut objections) = (0, 0);
        for (_, inquiry) in promising.iter().take(SCREENING) {
            match inquiry.vote(self.named, mistake) {
                Vote::For(..) => support += 1,
                Vote::Against(_) => objections += 1,
                Vote::Abstains(_) => {}
            }
        }
        (support > objections).then(|| f64::from(support - objections))
    }

    /// Puts the mistake to every case that it could change, and names it if they bear it out.
    fn try_to_name(&mut self, mistake: Mistake) -> bool {
        let branches = branches_of(mistake);
        let could_change = |inquiry: &Inquiry| {
            let is_reached = branches
                .iter()
                .any(|it| inquiry.testimony.reached.contains(it));
            // A mistake can act outside its rule's branches. If a failing case were left out here,
            // the next mistake to be tried would get the credit for it.
            let is_failing = !inquiry.standing.differences.is_empty();
            inquiry.is_reproduced
                && (is_reached || is_failing || mistake.about().stage == Stage::Load)
        };
        let vote = |inquiry: &Inquiry| match could_change(inquiry) {
            true => inquiry.vote(self.named, mistake),
            false => Vote::Abstains(None),
        };
        let votes: Vec<_> = self.inquiries.par_iter().map(vote).collect();
        let support = votes
            .iter()
            .filter(|vote| matches!(vote, Vote::For(..)))
            .count();
        let objections = votes
            .iter()
            .filter(|vote| matches!(vote, Vote::Against(_)))
            .count();
        if support == 0 || objections * SUPPORT_PER_OBJECTION > support {
            return false;
        }

        self.named.insert(mistake);
        let (named, influences) = (self.named, self.influences);
        let update = |(inquiry, vote): (&mut Inquiry, Vote)| {
            let (causes, standing) = match vote {
                Vote::For(causes, standing) => (causes, standing),
                Vote::Against(standing) | Vote::Abstains(Some(standing)) => (Vec::new(), standing),
                Vote::Abstains(None) => return Vec::new(),
            };
            inquiry.adopt(standing, named, influences);
            let index = inquiry.examination.index;
            causes.into_iter().map(|cause| (index, cause)).collect()
        };
        let causes = self
            .inquiries
            .par_iter_mut()
            .zip(votes)
            .flat_map_iter(update)
            .collect();
        self.diagnosed.push(Diagnosed { mistake, causes });
        true
    }

    /// Whether a later mistake accounts for all that this one did.
    fn is_superfluous(&self, diagnosed: &Diagnosed) -> bool {
        let mut others = self.named;
        others.remove(diagnosed.mistake);
        let has_spoken = |inquiry: &&Inquiry| {
            diagnosed
                .causes
                .iter()
                .any(|&(index, _)| index == inquiry.examination.index)
        };
        self.inquiries.iter().filter(has_spoken).all(|inquiry| {
            let examination = &inquiry.examination;
            let [with, without] =
                [self.named, others].map(|it| examination.against(&examination.model.with(it)));
            with.zip(without)
                .is_some_and(|(with, without)| with.differences == without.differences)
        })
    }
}

impl Inquiry<'_> {
    fn adopt(&mut self, standing: Standing, named: Mistakes, influences: &[Influence]) {
        let model = self.examination.model.with(named);
        self.testimony = self.examination.testimony(&model, &standing, influences);
        self.standing = standing;
    }

    /// With other mistakes the ties fall elsewhere.
    fn resolve_ties(&mut self, named: Mistakes, influences: &[Influence]) {
        let model = self.examination.model_with(named);
        if model != self.examination.model.with(named)
            && let Some(standing) = self.examination.against(&model)
            && self
                .standing
                .causes_absent_from(&standing, 0)
                .next()
                .is_some()
        {
            self.testimony = self.examination.testimony(&model, &standing, influences);
            self.standing = standing;
        }
    }
}

/// Names those of the candidates that the subject makes, and leaves the inquiries with what they
/// do not account for.
pub fn diagnose(
    inquiries: &mut [Inquiry],
    influences: &[Influence],
    candidates: Mistakes,
) -> Vec<Diagnosed> {
    let mut search = Search {
        inquiries,
        influences,
        named: Mistakes::NONE,
        diagnosed: Vec::new(),
    };
    let mut candidates = Vec::from_iter(candidates.iter());
    loop {
        let screened = candidates
            .par_iter()
            .filter_map(|&it| Some((it, search.screen(it)?)));
        let mut screened: Vec<_> = screened.collect();
        screened.sort_by(|a, b| b.1.total_cmp(&a.1));
        let known = search.named;
        for (mistake, _) in screened {
            if search.named == known || search.screen(mistake).is_some() {
                search.try_to_name(mistake);
            }
        }
        if search.named == known {
            break;
        }
        candidates.retain(|&mistake| !search.named.contains(mistake));
    }

    let mut index = 0;
    while index + 1 < search.diagnosed.len() {
        if search.is_superfluous(&search.diagnosed[index]) {
            let dropped = search.diagnosed.remove(index);
            search.named.remove(dropped.mistake);
        } else {
            index += 1;
        }
    }
    let named = search.named;
    let is_open = |it: &&mut Inquiry| it.is_reproduced && !it.standing.differences.is_empty();
    if !named.is_empty() {
        let open = search.inquiries.par_iter_mut().filter(is_open);
        open.for_each(|inquiry| inquiry.resolve_ties(named, influences));
    }
    search.diagnosed
}
