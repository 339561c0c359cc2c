use std::path::PathBuf;

use super::options::JudgeOptions;
use super::{note, print};
use crate::Result;
use crate::explain::Findings;
use crate::format::status::Status;
use crate::report::Exit;
use crate::report::html::{self, Timelines};
use crate::report::style::plain;
use crate::suite::output::{self, Content, Output};
use crate::words::Language;

/// Open one case's timeline in a browser: the golden above the subject
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity view combo/buffered --engine
  m2parity view cases/mine.yaml --subject \"python adapter.py\" --out mine.html")]
pub struct Arguments {
    /// A case's file, or its id in the suite
    case: PathBuf,
    /// Write the page here and open nothing [default: a temporary file, which is opened]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The language [default: the config's, or en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
    #[command(flatten)]
    judge: JudgeOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let out = Output::claim_if_given(self.out.as_deref(), Content::Page)?;
        let (config, suite, case) = self.judge.suite.open_case(&self.case)?;
        let check = self.judge.check(&config, &suite)?;
        let mut subject = self.judge.subject.choose(&config)?.launch()?;
        let run = html::run_alone(check, &mut *subject, case)?;
        drop(subject);
        let language = self.lang.unwrap_or(config.lang);
        let differs = run.has(Status::Fail);
        let findings = if differs {
            Findings::of(&run, &suite)
        } else {
            Findings::default()
        };
        let timelines = Timelines::new(&suite, language);
        let page = html::view(&run, &findings, &timelines, language)?;
        suite.notes().iter().for_each(note);
        let file = match out {
            Some(out) => out.write(page).map(|()| out.file().into())?,
            None => output::write_temporary(".html", page)?,
        };
        print(format!("{}\n", plain(file.display())))?;
        if self.out.is_none()
            && let Err(cause) = open::that_detached(&file)
        {
            note(format!(
                "no browser could be started ({cause}); open that file yourself"
            ));
        }
        Ok(if differs { Exit::Differ } else { Exit::Agree })
    }
}
