use std::path::PathBuf;

use super::hunt::save_and_show;
use super::options::JudgeOptions;
use crate::Result;
use crate::report::Exit;

/// Cut a failing case down to the few steps that make your port differ from the engine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity shrink soak/017 --subject \"python adapter.py\"")]
pub struct Arguments {
    /// A case's file, or its id in the suite
    case: PathBuf,
    /// The suite to save the small case into
    #[arg(long, value_name = "DIR", default_value = "found")]
    out: PathBuf,
    #[command(flatten)]
    judge: JudgeOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (config, suite, case) = self.judge.suite.open_case(&self.case)?;
        let mut subject = self.judge.subject.choose(&config)?.launch()?;
        let shrunk = self
            .judge
            .check(&config, &suite)?
            .shrink_case(&mut *subject, case)?;
        save_and_show(&mut [shrunk], &suite, &self.out, "shrink").map(|()| Exit::Differ)
    }
}
