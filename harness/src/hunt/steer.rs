//! Choosing the next case, toward the branches that have been reached least.

use std::rc::Rc;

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
    examples: Vec<Vec<Rc<Case>>>,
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
        if let Some(reached) = self.measure(file) {
            self.keep(&file.case, &reached);
        }
    }

    fn keep(&mut self, case: &Case, reached: &Branches) {
        let case = Rc::new(case.clone());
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
        let mut scored = Vec::new();
        for _ in 0..DRAFTS {
            if let Ok(file) = CaseFile::generated("hunt", self.draft())
                && let Some(reached) = self.measure(&file)
            {
                let rarities = reached.iter().map(|branch| self.rarity(branch.index()));
                scored.push((rarities.sum::<f64>(), reached, file));
            }
        }
        let (_, reached, file) = scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        for branch in reached.iter() {
            self.visits[branch.index()] += 1;
        }
        self.keep(&file.case, &reached);
        Some(file)
    }
}
