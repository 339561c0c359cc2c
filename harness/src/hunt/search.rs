//! The loop of a hunt: choose a case, judge it, and shrink it if it fails.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use m2parity_engine::Level;
use rand_pcg::Pcg64;
use strum::IntoEnumIterator;

use super::Hunt;
use super::choose::CaseChooser;
use super::generate::CaseGenerator;
use super::judge::{Failing, Symptom};
use crate::format::case::{Case, CaseFile};
use crate::format::greeting::Capabilities;
use crate::format::status::Status;
use crate::judge::Outcome;
use crate::subject::{self, Subject};
use crate::{Kind, Result};

/// Differences that look alike before shrinking may have different causes, so a few of each are
/// shrunk.
const SHRUNK_PER_SYMPTOM: usize = 3;
/// Agreeing cases that are kept, since they speak against a wrong diagnosis.
const KEPT_AGREEING: usize = 100;
/// For a suite without any case.
const DEFAULT_PACK: &str = "lab";

/// What the cases of one level are made from.
pub struct Source {
    level: Level,
    pack: String,
    /// The suite's curated cases of that level and pack.
    examples: Vec<CaseFile>,
}

impl Source {
    pub fn for_each_level(hunt: &Hunt) -> Vec<Self> {
        let suite = hunt.check.suite;
        let readable = suite.ids().into_iter().filter_map(|id| suite.case(id).ok());
        let all: Vec<_> = readable.filter(|file| file.case.sync.is_none()).collect();

        let mut sources = Vec::new();
        for level in Level::iter().filter(|&level| hunt.level.is_none_or(|only| only == level)) {
            let of_level = all.iter().filter(|file| file.case.level == level);
            let pack = (hunt.pack.as_deref())
                .or_else(|| most_used_pack(of_level.clone()))
                .or_else(|| most_used_pack(all.iter()))
                .unwrap_or(DEFAULT_PACK);
            let is_example = |it: &&CaseFile| it.case.assets == pack && !it.case.rules.is_empty();
            sources.push(Self {
                level,
                pack: pack.into(),
                examples: of_level.filter(is_example).cloned().collect(),
            });
        }
        sources
    }
}

fn most_used_pack<'a>(files: impl Iterator<Item = &'a CaseFile>) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for file in files {
        *counts.entry(&file.case.assets).or_default() += 1;
    }
    let (pack, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    Some(pack)
}

fn supports(capabilities: &Capabilities, level: Level) -> bool {
    let without_steps = Case {
        level,
        ..Case::new("", "", 1)
    };
    capabilities.obstacle(&without_steps).is_none()
}

/// What the jobs of a hunt share.
pub struct Search<'a> {
    pub hunt: &'a Hunt<'a>,
    pub sources: Vec<Source>,
    pub jobs: u64,
    pub deadline: Instant,
    pub tried: AtomicU64,
}

impl Search<'_> {
    /// Gives the shrunk failures, and some cases that agreed.
    /// A job's cases follow from the seed and its number, so they do not depend on timing.
    pub fn run_job(&self, subject: &mut dyn Subject, job: u64) -> Result<Vec<Outcome>> {
        let check = self.hunt.check;
        let mut choosers = self.choosers(&subject.greeting().capabilities, job)?;
        let levels = choosers.len();

        let (mut kept, mut agreeing) = (Vec::new(), 0);
        let mut seen = HashMap::<Symptom, usize>::new();
        for number in 0..self.quota(job) {
            if (number > 0 && Instant::now() >= self.deadline) || subject::was_interrupted() {
                break;
            }
            let Some(mut case) = choosers[number as usize % levels].next() else {
                continue;
            };
            case.id = format!("hunt/{job}-{number}");
            let outcome = check.judge_by_engine(subject, case);
            let agrees = matches!(outcome.verdict.status(), Status::Pass | Status::Partial);
            if let Some(failing) = Failing::of(&outcome) {
                let times_seen = seen.entry(failing.symptom).or_default();
                *times_seen += 1;
                if *times_seen <= SHRUNK_PER_SYMPTOM {
                    kept.push(check.shrink(subject, outcome));
                }
            } else if agrees && agreeing < KEPT_AGREEING {
                agreeing += 1;
                kept.push(outcome);
            }
            (self.hunt.progress)(self.tried.fetch_add(1, Ordering::Relaxed) + 1);
        }
        Ok(kept)
    }

    /// That job's share of `--cases`.
    fn quota(&self, job: u64) -> u64 {
        let share = |cases: u64| cases.saturating_sub(job).div_ceil(self.jobs);
        self.hunt.cases.map_or(u64::MAX, share)
    }

    /// One for each level that the subject supports. They take turns.
    fn choosers(&self, capabilities: &Capabilities, job: u64) -> Result<Vec<CaseChooser>> {
        let check = self.hunt.check;
        let mut choosers = Vec::new();
        for source in &self.sources {
            if !supports(capabilities, source.level) {
                continue;
            }
            let pack = check.suite.assets_named(&source.pack)?.pack.clone();
            let random = Pcg64::new(self.hunt.seed.into(), job.into());
            let generator =
                CaseGenerator::new(random, source.level, &pack, &source.pack, capabilities)?;
            let mut chooser = CaseChooser::new(generator, pack, check.accepted_mistakes());
            for example in &source.examples {
                if capabilities.obstacle(&example.case).is_none() {
                    chooser.add_example(example);
                }
            }
            choosers.push(chooser);
        }
        if choosers.is_empty() {
            let cause = "the subject does not support that level; leave out --level";
            return Err(Kind::Usage.error(cause));
        }
        Ok(choosers)
    }
}
