//! Choosing the next case, toward the branches that have been reached least.

use std::rc::Rc;
use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Branch, Branches, Mistakes};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::coverage::branches_if_covered;
use super::generate::CaseGenerator;
use crate::format::case::{Case, CaseFile};

/// Drafts run only on the engine, which is cheap, and the subject gets the most promising.
const DRAFTS: usize = 3;
/// How many cases are kept for each branch, to make variations of.
const EXAMPLES_PER_BRANCH: usize = 4;
/// The share of drafts that are variations, and not new.
const VARIATIONS: f64 = 0.6;

#[derive(Clone, Default)]
struct BranchHistory {
    /// How many of the chosen cases reached it.
    visits: u32,
    /// Some cases that reach it.
    examples: Vec<Rc<Case>>,
}

impl BranchHistory {
    fn rarity(&self) -> f64 {
        1.0 / f64::from(self.visits + 1)
    }
}

pub struct CaseChooser {
    generator: CaseGenerator,
    pack: Arc<Pack>,
    /// The accepted deviations.
    mistakes: Mistakes,
    /// By [`Branch::index`].
    history: Vec<BranchHistory>,
}

impl CaseChooser {
    pub fn new(generator: CaseGenerator, pack: Arc<Pack>, mistakes: Mistakes) -> Self {
        Self {
            generator,
            pack,
            mistakes,
            history: vec![BranchHistory::default(); Branch::COUNT],
        }
    }

    /// Takes a case as a starting point for variations.
    pub fn add_example(&mut self, file: &CaseFile) {
        if let Some(reached) = self.reached_by(file) {
            self.keep_as_example(&file.case, &reached);
        }
    }

    /// Nothing if no draft could be run.
    pub fn next(&mut self) -> Option<CaseFile> {
        let mut drafts = Vec::new();
        for _ in 0..DRAFTS {
            if let Ok(file) = CaseFile::generated("hunt", self.draft())
                && let Some(reached) = self.reached_by(&file)
            {
                drafts.push((self.rarity_of(&reached), reached, file));
            }
        }
        let (_, reached, file) = drafts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        for branch in reached.iter() {
            self.history[branch.index()].visits += 1;
        }
        self.keep_as_example(&file.case, &reached);
        Some(file)
    }

    fn reached_by(&self, file: &CaseFile) -> Option<Branches> {
        branches_if_covered(file, self.pack.clone(), self.mistakes)
    }

    fn rarity_of(&self, reached: &Branches) -> f64 {
        let rarity = |branch: Branch| self.history[branch.index()].rarity();
        reached.iter().map(rarity).sum()
    }

    fn keep_as_example(&mut self, case: &Case, reached: &Branches) {
        let case = Rc::new(case.clone());
        for branch in reached.iter() {
            let examples = &mut self.history[branch.index()].examples;
            if examples.len() < EXAMPLES_PER_BRANCH {
                examples.push(case.clone());
            } else {
                // The first stays, since variations drift away from what it showed.
                let replaced = self.generator.random.random_range(1..EXAMPLES_PER_BRANCH);
                examples[replaced] = case.clone();
            }
        }
    }

    fn draft(&mut self) -> Case {
        let is_variation = self.generator.random.random_bool(VARIATIONS);
        match self.example_of_rare_branch().filter(|_| is_variation) {
            Some(example) => self.generator.variation(&example),
            None => self.generator.new_case(),
        }
    }

    fn example_of_rare_branch(&mut self) -> Option<Rc<Case>> {
        let with_examples = self.history.iter().filter(|it| !it.examples.is_empty());
        let with_examples: Vec<_> = with_examples.collect();
        let random = &mut self.generator.random;
        let branch = with_examples.choose_weighted(random, |it| it.rarity());
        branch.ok()?.examples.choose(random).cloned()
    }
}
