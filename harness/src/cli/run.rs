use std::path::PathBuf;

use m2parity_engine::Mistake;

use super::note;
use super::options::{SubjectOptions, SuiteOptions};
use super::out::OutOption;
use crate::format::trace;
use crate::judge::session::Session;
use crate::report::Exit;
use crate::subject::{Engine, Job};
use crate::suite::StoredTrace;
use crate::suite::output::{self, Content};
use crate::{Kind, Result};

/// Print one case's trace, from our engine or from a subject
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity run cases/hit/front.yaml
  m2parity run hit/front --subject \"python adapter.py\" --out mine.jsonl")]
pub struct Arguments {
    /// A case's file, or its id in the suite
    case: PathBuf,
    /// Run the engine with a known mistake
    #[arg(long, value_name = "NAME", conflicts_with = "who")]
    mistake: Vec<Mistake>,
    /// Use the config's subject. Without this or --subject, the engine runs
    #[arg(long, group = "who")]
    configured: bool,
    #[command(flatten)]
    out: OutOption,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    suite: SuiteOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let out = self.out.claim(Content::Trace)?;
        let (config, suite, case) = self.suite.open_case(&self.case)?;
        let assets = suite.assets(&case)?;
        case.check_races(&assets.pack)?;
        let job = Job {
            case: &case,
            assets: &assets,
        };
        let (is_port, mistakes) = (
            self.subject.is_given() || self.configured,
            self.mistake.into_iter().collect(),
        );
        if let (Some(file), Some(traces)) = (self.out.file(), self.subject.traces(&config))
            && is_port
            && output::lies_in(file, traces)
        {
            let cause = "the traces are read from here; write to another place";
            return Err(Kind::Usage.error(cause).in_file(file));
        }
        if is_port || case.case.sync.is_some() {
            let mut subject = if is_port {
                self.subject.choose(&config)?.launch()?
            } else {
                Box::new(Engine::new(mistakes))
            };
            if let Some(lack) = subject.greeting().capabilities.obstacle(&case.case) {
                return Err(Kind::Usage
                    .error(format!("the subject lacks {lack}"))
                    .in_file(&case.path));
            }
            // Nothing is written of an answer that goes wrong, and a pager keeps no subject waiting.
            let mut answer = None;
            match &case.case.sync {
                None => subject.stream(job, &mut |ticks| {
                    answer = Some(StoredTrace::of(ticks)?);
                    Ok(())
                })?,
                Some(scenario) => {
                    let session = Session::run(&mut *subject, job, scenario)?;
                    answer = session.map(|session| StoredTrace::from(&session.merged()));
                }
            }
            let answer = answer.ok_or_else(|| {
                Kind::Usage.error(format!("the subject has no trace of {}", case.id))
            })?;
            answer.read(|mut ticks| trace::write(&mut ticks, &mut out.open()?))?;
        } else {
            trace::write(&mut job.on_engine(mistakes), &mut out.open()?)?;
        }
        suite.notes().iter().for_each(note);
        Ok(Exit::Agree)
    }
}
