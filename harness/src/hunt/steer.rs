//! Choosing the next case, toward the branches that have been reached least.

use m2parity_engine::{Branch, Branches, Mistakes};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::generate::Author;
use crate::explain::coverage::reached_by;
use crate::format::case::{Case, CaseFile};
use crate::suite::Assets;

/// Drafts run only on the engine, which is cheap, and the subject gets the most promising.
const DRAFTS: usize = 3;
/// How many cases are kept for each branch, to make variations of.
const KEPT: usize = 4;

pub struct Pilot<'a> {
    author: Author,
    assets: &'a Assets,
    mistakes: Mistakes,
    /// By branch: how many of the chosen cases reached it, and some cases that do.
    visits: Vec<u32>,
    examples: Vec<Vec<std::rc::Rc<Case>>>,
}

impl<'a> Pilot<'a> {
    pub fn new(author: Author, assets: &'a Assets, mistakes: Mistakes) -> Self {
        Self {
            author,
            assets,
            mistakes,
            visits: vec![0; Branch::COUNT],
            examples: vec![Vec::new(); Branch::COUNT],
        }
    }

    fn measure(&self, file: &CaseFile) -> Option<Branches> {
        reached_by(file, self.assets.pack.clone(), self.mistakes).ok()
    }

    /// Takes a case as a starting point for variations.
    pub fn learn(&mut self, file: &CaseFile) {
        self.measure(file)
            .into_iter()
            .for_each(|reached| self.keep(&file.case, &reached));
    }

    fn keep(&mut self, case: &Case, reached: &Branches) {
        let case = std::rc::Rc::new(case.clone());
        for examples in reached.iter().map(Branch::index) {
            match &mut self.examples[examples] {
                examples if examples.len() < KEPT => examples.push(case.clone()),
                // The first stays, since variations drift away from what it showed.
                examples => examples[self.author.random.random_range(1..KEPT)] = case.clone(),
            }
        }
    }

    fn rarity(&self, branch: usize) -> f64 {
        1.0 / f64::from(self.visits[branch] + 1)
    }

    fn draft(&mut self) -> Case {
        let known: Vec<_> = (0..Branch::COUNT)
            .filter(|&branch| !self.examples[branch].is_empty())
            .map(|branch| (branch, self.rarity(branch)))
            .collect();
        let random = &mut self.author.random;
        let branch = known
            .choose_weighted(random, |&(_, rarity)| rarity)
            .ok()
            .filter(|_| random.random_bool(0.6));
        match branch.and_then(|&(branch, _)| self.examples[branch].choose(random)) {
            Some(example) => self.author.variation(example),
            None => self.author.fresh(),
        }
    }

    /// Nothing if no draft could be run.
    pub fn next(&mut self) -> Option<CaseFile> {
        let drafts: Vec<_> = (0..DRAFTS)
            .filter_map(|_| CaseFile::generated("hunt", self.draft()).ok())
            .collect();
        let scored = drafts.into_iter().filter_map(|file| {
            let reached = self.measure(&file)?;
            Some((
                reached
                    .iter()
                    .map(|branch| self.rarity(branch.index()))
                    .sum::<f64>(),
                reached,
                file,
            ))
        });
        let (_, reached, file) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        reached
            .iter()
            .for_each(|branch| self.visits[branch.index()] += 1);
        self.keep(&file.case, &reached);
        Some(file)
    }
}
