//! Hunting for differences that no case shows, by comparing a subject with the engine on generated
//! cases.

mod generate;
mod save;
mod shrink;
mod steer;

use std::collections::{BTreeMap, HashMap};
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rand_pcg::Pcg64;

pub use self::save::save;
use self::shrink::Shrinker;
use self::steer::Pilot;
use crate::explain::Findings;
use crate::format::case::{Case, CaseFile};
use crate::format::status::Status;
use crate::judge::{Check, Expected, Outcome, Run, Verdict};
use crate::subject::{self, Job, Launch, Subject};
use crate::{Kind, Result};

/// Differences that look alike before shrinking may have different causes, so a few of each are
/// shrunk.
const SHRUNK_PER_SYMPTOM: usize = 3;
/// Agreeing cases that are kept to hold a diagnosis in check.
const KEPT_AGREEING: usize = 100;
/// The longest that one case is shrunk for, which only a slow or hanging subject takes.
const SHRINK_TIME: Duration = Duration::from_secs(60);

pub struct Hunt<'a> {
    pub check: &'a Check<'a>,
    /// The name of the pack to hunt with.
    pub assets: String,
    pub seed: u64,
    pub time: Duration,
    /// Stop after this many cases, even if there is time left.
    pub cases: Option<u64>,
    /// Told how many cases have been tried, after each.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

pub struct Bag {
    pub tried: u64,
    /// The smallest case for each distinct divergence.
    pub catches: Vec<Catch>,
}

pub struct Catch {
    pub outcome: Outcome,
    /// The known mistake or the rules that it comes down to, if any.
    pub cause: Vec<&'static str>,
}

/// How a subject fails, and from which tick. Shrinking keeps the first.
fn symptom(outcome: &Outcome) -> Option<(String, u32)> {
    match &outcome.verdict {
        Verdict::Fail(difference) => Some((difference.first.what(), difference.first.tick)),
        Verdict::Error(error) if error.kind.is_subjects() => {
            Some(("error".into(), outcome.case.as_ref()?.case.ticks))
        }
        _ => None,
    }
}

fn size(outcome: &Outcome) -> Option<(usize, usize, u32)> {
    outcome
        .case
        .as_ref()
        .map(|CaseFile { case, .. }| (case.steps.len(), case.actors.len(), case.ticks))
}

impl Check<'_> {
    /// Judges a case by the engine's trace in place of a golden.
    pub fn judge_by_engine(&self, subject: &mut dyn Subject, case: CaseFile) -> Outcome {
        let judged = self.suite.assets(&case).and_then(|assets| {
            let job = Job {
                case: &case,
                assets: &assets,
            };
            self.judge_against(subject, job, &Expected::Engine(self.accepted_mistakes()))
        });
        let (verdict, traces) = judged.unwrap_or_else(|error| (Verdict::Error(error), None));
        Outcome {
            id: case.id.clone(),
            case: Some(case),
            verdict,
            provenance: None,
            deviates: false,
            traces,
            contract: BTreeMap::new(),
        }
    }

    /// The smallest case found that fails as this outcome does.
    /// One that does not fail comes back as it is.
    pub fn shrink(&self, subject: &mut dyn Subject, outcome: Outcome) -> Outcome {
        let Some(((wanted, tick), file)) = symptom(&outcome).zip(outcome.case.as_ref()) else {
            return outcome;
        };
        let mut smallest = None;
        let mut fails = |case: &Case| {
            let judged =
                self.judge_by_engine(subject, CaseFile::generated(&file.id, case.clone()).ok()?);
            let (_, tick) = symptom(&judged).filter(|(found, _)| *found == wanted)?;
            smallest = Some(judged);
            Some(tick)
        };
        let slack = 2 * self.profile.slack();
        Shrinker {
            case: generate::played_part(&file.case),
            fails: &mut fails,
            slack,
            deadline: Instant::now() + SHRINK_TIME,
        }
        .shrink(tick);
        smallest.unwrap_or(outcome)
    }

    /// Shrinks a case that the user gives.
    pub fn shrink_case(&self, subject: &mut dyn Subject, case: CaseFile) -> Result<Catch> {
        if case.case.sync.is_some() {
            return Err(Kind::Usage
                .error("a case with `sync` cannot be shrunk")
                .in_file(case.path));
        }
        let (path, outcome) = (case.path.clone(), self.judge_by_engine(subject, case));
        match &outcome.verdict {
            _ if symptom(&outcome).is_some() => Ok(Catch {
                outcome: self.shrink(subject, outcome),
                cause: Vec::new(),
            }),
            Verdict::Error(error) => Err(error.clone()),
            Verdict::Unsupported(lack) => Err(Kind::Usage
                .error(format!("the subject lacks {lack}"))
                .in_file(path)),
            _ => Err(Kind::Usage
                .error(
                    "the subject agrees with the engine on this case, so there is nothing to \
                        shrink",
                )
                .in_file(path)),
        }
    }
}

impl Hunt<'_> {
    /// Each job hunts on its own, from the seed and its number, so its cases do not depend on
    /// timing.
    pub fn run(&self, launch: &Launch, jobs: NonZero<usize>) -> Result<Bag> {
        let suite = self.check.suite;
        let seeds: Vec<_> = suite
            .ids()
            .into_iter()
            .filter_map(|id| suite.case(id).ok())
            .filter(|file| file.case.assets == self.assets && file.case.sync.is_none())
            .filter(|file| file.case.level == m2parity_engine::Level::Actor)
            .collect();
        let (tried, deadline) = (AtomicU64::new(0), Instant::now() + self.time);
        let numbers = Vec::from_iter(0..jobs.get() as u64);
        let quota = |number: u64| {
            self.cases.map_or(u64::MAX, |cases| {
                cases.saturating_sub(number).div_ceil(jobs.get() as u64)
            })
        };
        let done = subject::each(launch, jobs, &numbers, |subject, &number| {
            self.stalk(subject, number, &seeds, (deadline, quota(number)), &tried)
        })?;

        let mut outcomes: Vec<_> = done
            .results
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        if let Some((_, fault)) = done.late_faults.first()
            && outcomes.iter().all(|outcome| symptom(outcome).is_none())
        {
            return Err(fault.clone());
        }
        outcomes.sort_by_key(size);
        let run = Run {
            subject: done.greeting,
            profile: self.check.profile.clone(),
            accepted: self.check.accepted.clone(),
            rollback: None,
            outcomes,
            interrupted: false,
        };
        if run.judged_nothing() && !run.has(Status::Error) {
            return Err(Kind::Subject.error(
                "nothing was judged: the subject supports none of the cases that were generated",
            ));
        }
        Ok(Bag {
            tried: tried.into_inner(),
            catches: self.distinct(run),
        })
    }

    /// Gives the shrunk failures, and some cases that agreed.
    fn stalk(
        &self,
        subject: &mut dyn Subject,
        job: u64,
        seeds: &[CaseFile],
        (deadline, quota): (Instant, u64),
        tried: &AtomicU64,
    ) -> Result<Vec<Outcome>> {
        let (assets, capabilities) = (
            self.check.suite.assets_named(&self.assets)?,
            subject.greeting().capabilities.clone(),
        );
        let author = generate::Author::new(
            Pcg64::new(self.seed.into(), job.into()),
            &assets.pack,
            &self.assets,
            &capabilities,
        )?;
        let mut pilot = Pilot::new(author, &assets, self.check.accepted_mistakes());
        seeds
            .iter()
            .filter(|file| {
                !file.case.rules.is_empty() && capabilities.obstacle(&file.case).is_none()
            })
            .for_each(|file| pilot.learn(file));

        let (mut kept, mut agreeing, mut seen) = (Vec::new(), 0, HashMap::<String, usize>::new());
        for number in (0..quota).take_while(|&number| {
            (number == 0 || Instant::now() < deadline) && !subject::was_interrupted()
        }) {
            let Some(case) = pilot.next() else { continue };
            let outcome = self.check.judge_by_engine(
                subject,
                CaseFile {
                    id: format!("hunt/{job}-{number}"),
                    ..case
                },
            );
            if let Some((symptom, _)) = symptom(&outcome) {
                let count = seen.entry(symptom).or_default();
                *count += 1;
                kept.extend(
                    (*count <= SHRUNK_PER_SYMPTOM).then(|| self.check.shrink(subject, outcome)),
                );
            } else if matches!(outcome.verdict.status(), Status::Pass | Status::Partial)
                && agreeing < KEPT_AGREEING
            {
                agreeing += 1;
                kept.push(outcome);
            }
            (self.progress)(tried.fetch_add(1, Ordering::Relaxed) + 1);
        }
        Ok(kept)
    }

    /// The first, and so the smallest, of the failures that share a diagnosed mistake or else a
    /// symptom.
    fn distinct(&self, run: Run) -> Vec<Catch> {
        let mut causes = HashMap::new();
        for finding in Findings::of(&run, self.check.suite).ranked {
            let mistake = finding.mistake();
            let cause = mistake.map_or(finding.rules, |mistake| vec![mistake.about().name]);
            for index in finding.cases {
                causes.entry(index).or_insert((mistake, cause.clone()));
            }
        }
        let mut catches = BTreeMap::new();
        for (index, outcome) in run.outcomes.into_iter().enumerate() {
            let (mistake, cause) = causes.remove(&index).unwrap_or_default();
            if let Some((symptom, _)) = symptom(&outcome) {
                catches
                    .entry(mistake.ok_or((symptom.to_owned(), cause.clone())))
                    .or_insert(Catch { outcome, cause });
            }
        }
        catches.into_values().collect()
    }
}
