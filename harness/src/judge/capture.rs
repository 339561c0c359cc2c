//! Recording goldens from a subject.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use super::compare::{Comparison, Failure};
use crate::format::case::CaseFile;
use crate::format::greeting::{Capabilities, Greeting};
use crate::format::manifest::{Coverage, Provenance, SourceKind};
use crate::format::profile::Strictness;
use crate::format::trace::{Tick, Trace, Watched};
use crate::subject::{self, Job, Launch, Subject};
use crate::suite::{self, Assets, NewGolden, Selection, StoredTrace, Suite};
use crate::{Kind, Result};

/// A trace that a subject gave every time, not yet stored.
pub struct Recording {
    pub case: CaseFile,
    assets: Arc<Assets>,
    trace: StoredTrace,
    /// If it would replace a golden: how it differs from that, if it does.
    pub replaces: Option<Option<Failure>>,
}

pub struct Capture<'s> {
    root: &'s Path,
    pub provenance: Provenance,
    capabilities: Capabilities,
    pub recordings: Vec<Recording>,
}

fn exact() -> Comparison {
    Comparison::whole(Strictness::Exact.into())
}

fn record(subject: &mut dyn Subject, job: Job) -> Result<StoredTrace> {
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
    let mut recorded = None;
    let streamed = subject.stream(job, &mut |ticks| {
        let mut count = 0;
        let watch = |_: Tick| count += 1;
        recorded = Some((StoredTrace::of(Watched { ticks, watch })?, count));
        Ok(())
    });
    streamed.map_err(|error| match error.file {
        Some(_) => error,
        None => error.in_file(&job.case.path),
    })?;
    let due = job.case.case.ticks;
    match recorded {
        Some((trace, ticks)) if ticks == due => Ok(trace),
        Some((_, ticks)) => Err(refuse(format!("the subject ran {ticks} ticks of {due}"))),
        None => Err(refuse("the subject has no trace of this case".into())),
    }
}

fn difference(old: &StoredTrace, new: &StoredTrace) -> Result<Option<Failure>> {
    old.read(|mut old| new.read(|mut new| exact().run(&mut old, &mut new)))
}

/// A golden that cannot be read any more is replaced like an empty one.
fn difference_from_golden(suite: &Suite, id: &str, new: &StoredTrace) -> Result<Option<Failure>> {
    let old = suite.stored_trace(id).ok().flatten();
    match old.map(|old| difference(&old, new)) {
        Some(Ok(difference)) => Ok(difference),
        _ => difference(&StoredTrace::from(&Trace::default()), new),
    }
}

fn confirm(subject: &mut dyn Subject, recording: &Recording) -> Result<()> {
    let (case, assets) = (&recording.case, &*recording.assets);
    let again = record(subject, Job { case, assets })?;
    let Some(Failure { first, .. }) = difference(&recording.trace, &again)? else {
        return Ok(());
    };
    let cause = format!("the subject disagrees with itself, so nothing was recorded: {first}");
    Err(Kind::Subject.error(cause).in_file(&case.path))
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
        let first = subject::each(launch, jobs, &ids, |subject, id| {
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
            let replaces = suite
                .has_golden(id)
                .then(|| difference_from_golden(suite, id, &trace));
            let replaces = replaces.transpose()?;
            let recording = Recording {
                case,
                assets,
                trace,
                replaces,
            };
            confirm(subject, &recording).map(|()| recording)
        })?;
        let greeting = first.greeting.clone();
        let recordings = first.all()?;
        // A subject may also differ from one start to the next.
        subject::each(launch, jobs, &recordings, confirm)?.all()?;
        if subject::was_interrupted() {
            return Err(Kind::Interrupted.error("interrupted; nothing was recorded"));
        }
        Ok(Self {
            root,
            provenance: vetted(claimed, &greeting)?,
            capabilities: greeting.capabilities,
            recordings,
        })
    }

    pub fn store(&self) -> Result<()> {
        let goldens = self.recordings.iter().map(|recording| {
            let mut golden = NewGolden::new(
                &recording.case,
                &recording.assets,
                recording.trace.clone(),
                self.provenance.clone(),
            );
            golden.only = self.coverage_of(&recording.case);
            golden
        });
        suite::store(self.root, &goldens.collect::<Vec<_>>())
    }

    /// What the subject reports, if that is not all that this case can show.
    fn coverage_of(&self, file: &CaseFile) -> Option<Coverage> {
        let is_whole = self.capabilities.reports_all_of(file.case.level);
        (!is_whole).then(|| Coverage {
            omits: self.capabilities.omits.clone(),
            records: self.capabilities.records.clone(),
            state: self.capabilities.state.clone(),
        })
    }
}
