//! Recording goldens from a subject.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use super::compare::{Comparison, Failure};
use crate::format::case::CaseFile;
use crate::format::greeting::{Capabilities, Greeting};
use crate::format::manifest::{Coverage, Provenance, SourceKind};
use crate::format::profile::Strictness;
use crate::format::trace::Trace;
use crate::subject::{self, Job, Launch, Subject};
use crate::suite::{self, Assets, NewGolden, Selection, Suite};
use crate::{Kind, Result};

/// A trace that a subject gave every time, not yet stored.
pub struct Take {
    pub case: CaseFile,
    assets: Arc<Assets>,
    pub trace: Trace,
    /// The golden that it would replace, and how the two differ.
    pub replaces: Option<(Trace, Option<Failure>)>,
}

pub struct Capture<'s> {
    root: &'s Path,
    pub provenance: Provenance,
    capabilities: Capabilities,
    pub takes: Vec<Take>,
}

fn exact() -> Comparison {
    Comparison::whole(Strictness::Exact.into())
}

fn record(subject: &mut dyn Subject, job: Job) -> Result<Trace> {
    let refuse = |cause: String| Kind::Subject.error(cause).in_file(&job.case.path);
    if job.case.case.sync.is_some() {
        let cause = "a case with `sync` is judged by its `expect:`, and has no golden to record";
        return Err(Kind::Usage.error(cause).in_file(&job.case.path));
    }
    if let Some(lack) = subject.greeting().capabilities.obstacle(&job.case.case) {
        return Err(refuse(format!(
            "the subject lacks {lack}, so it cannot record this case"
        )));
    }
    let trace = subject.run(job).map_err(|error| {
        if error.file.is_none() {
            error.in_file(&job.case.path)
        } else {
            error
        }
    })?;
    let trace = trace.ok_or_else(|| refuse("the subject has no trace of this case".into()))?;
    match trace.ticks == job.case.case.ticks {
        true => Ok(trace),
        false => Err(refuse(format!(
            "the subject ran {} ticks of {}",
            trace.ticks, job.case.case.ticks
        ))),
    }
}

fn confirm(subject: &mut dyn Subject, take: &Take) -> Result<()> {
    let again = record(
        subject,
        Job {
            case: &take.case,
            assets: &take.assets,
        },
    )?;
    exact()
        .first(&mut take.trace.walk(), &mut again.walk())?
        .map_or(Ok(()), |divergence| {
            let cause =
                format!("the subject disagrees with itself, so nothing was recorded: {divergence}");
            Err(Kind::Subject.error(cause).in_file(&take.case.path))
        })
}

/// What the subject's own greeting allows of the provenance that the user claims.
fn vetted(claimed: Provenance, greeting: &Greeting) -> Result<Provenance> {
    match greeting
        .capabilities
        .aids
        .iter()
        .find(|aid| aid.spares_rules())
    {
        _ if greeting.is_engine() => Ok(Provenance {
            kind: SourceKind::Engine,
            ..claimed
        }),
        Some(aid) if claimed.kind == SourceKind::Client => Err(Kind::Usage.error(format!(
            "the subject takes the aid `{aid}`, which is our answer and not the client's; use \
             --kind port"
        ))),
        _ => Ok(claimed),
    }
}

impl<'s> Capture<'s> {
    /// Records the chosen cases: those that have no golden, and with `again` the others too.
    pub fn record(
        suite: &'s Suite,
        selection: &Selection,
        again: bool,
        launch: &Launch,
        jobs: NonZero<usize>,
        claimed: Provenance,
    ) -> Result<Self> {
        let root = suite.root().ok_or_else(|| {
            Kind::Usage.error(
                "there is no suite here to record into; make a `cases` folder and give --suite",
            )
        })?;
        let mut ids = suite.select(selection)?;
        // A case that states its own outcome needs no golden, and gets one only when it is named.
        let is_stated = |id| {
            suite
                .case(id)
                .is_ok_and(|file| !file.case.expect.is_empty())
        };
        ids.retain(|id| again || !(suite.has_golden(id) || is_stated(id)));
        if ids.is_empty() {
            return Err(
                Kind::Usage.error("every case has a golden or `expect:`; name a case to record it")
            );
        }
        let (greeting, takes) = subject::each(launch, jobs, &ids, |subject, id| {
            let case = suite.case(id)?;
            let assets = suite.assets(&case)?;
            case.check_races(&assets.pack)?;
            case.check_covered(&assets.pack)?;
            let trace = record(
                subject,
                Job {
                    case: &case,
                    assets: &assets,
                },
            )?;
            // A golden that cannot be read any more is replaced like any other.
            let old = suite
                .has_golden(id)
                .then(|| suite.stored_trace(id).ok().flatten().unwrap_or_default());
            let replaces = old
                .map(|old| {
                    exact()
                        .run(&mut old.walk(), &mut trace.walk())
                        .map(|difference| (old, difference))
                })
                .transpose()?;
            let take = Take {
                case,
                assets,
                trace,
                replaces,
            };
            confirm(subject, &take).map(|()| take)
        })?;
        let takes: Vec<Take> = takes.into_iter().collect::<Result<_>>()?;
        // A subject may also differ from one start to the next.
        subject::each(launch, jobs, &takes, confirm)?
            .1
            .into_iter()
            .collect::<Result<()>>()?;
        if subject::was_interrupted() {
            return Err(Kind::Interrupted.error("interrupted; nothing was recorded"));
        }
        Ok(Self {
            root,
            provenance: vetted(claimed, &greeting)?,
            capabilities: greeting.capabilities,
            takes,
        })
    }

    pub fn store(&self) -> Result<()> {
        let goldens = self.takes.iter().map(|take| {
            let mut golden = NewGolden::new(
                &take.case,
                &take.assets,
                &take.trace,
                self.provenance.clone(),
            );
            golden.only = self.coverage_of(&take.case);
            golden
        });
        suite::store(self.root, &goldens.collect::<Vec<_>>())
    }

    /// What the subject reports, if that is not all that this case can show.
    fn coverage_of(&self, file: &CaseFile) -> Option<Coverage> {
        let is_whole = self.capabilities.reports_all_of(file.case.level());
        (!is_whole).then(|| Coverage {
            omits: self.capabilities.omits.clone(),
            records: self.capabilities.records.clone(),
            state: self.capabilities.state.clone(),
        })
    }
}
