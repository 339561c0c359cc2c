use std::io;
use std::path::PathBuf;

use m2parity_engine::Mistake;

use super::note;
use super::options::{SubjectOptions, SuiteOptions};
use crate::format::trace;
use crate::judge::session::Session;
use crate::report::Exit;
use crate::subject::{Engine, Job};
use crate::{Kind, Result};

/// Print one case's trace, from our engine or from a subject
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity run cases/hit/front.yaml
  m2parity run hit/front --subject \"python adapter.py\" > mine.jsonl")]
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
    subject: SubjectOptions,
    #[command(flatten)]
    suite: SuiteOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (config, suite, case) = self.suite.open_case(&self.case)?;
        let assets = suite.assets(&case)?;
        case.check_races(&assets.pack)?;
        let (job, mut output) = (
            Job {
                case: &case,
                assets: &assets,
            },
            io::stdout().lock(),
        );
        let (is_port, mistakes) = (
            self.subject.is_given() || self.configured,
            self.mistake.into_iter().collect(),
        );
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
            let trace = match &case.case.sync {
                Some(scenario) => {
                    Session::run(&mut *subject, job, scenario)?.map(|session| session.merged())
                }
                None => subject.run(job)?,
            };
            let trace = trace.ok_or_else(|| {
                Kind::Usage.error(format!("the subject has no trace of {}", case.id))
            })?;
            trace::write(&mut trace.walk(), &mut output)?;
        } else {
            trace::write(&mut job.on_engine(mistakes), &mut output)?;
        }
        suite.notes().iter().for_each(note);
        Ok(Exit::Agree)
    }
}
