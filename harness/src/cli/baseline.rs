use std::path::PathBuf;

use super::options::{JudgeOptions, SelectionOptions};
use super::print;
use crate::Result;
use crate::format::baseline;
use crate::format::baseline::Baseline;
use crate::format::config::Config;
use crate::report::style::plain;
use crate::report::{Exit, terminal};

/// Write down what your port passes and fails today, for `check` to gate by
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  m2parity baseline\n  m2parity baseline queue    # only these entries"
)]
pub struct Arguments {
    #[command(flatten)]
    selection: SelectionOptions,
    /// The file to write [default: the config's, else m2parity-baseline.toml]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeOptions,
}

pub(super) fn file(given: Option<PathBuf>, config: &Config) -> PathBuf {
    given
        .or(config.baseline.clone())
        .unwrap_or_else(|| config.folder().join(baseline::FILE))
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (config, suite) = self.judge.suite.open()?;
        let file = file(self.baseline, &config);
        // A file that cannot be read is refused before the run.
        if file.exists() {
            Baseline::read(&file)?;
        }
        let run = self
            .judge
            .run(&config, &suite, &self.selection.selection(), None)?;
        run.ensure_sound()?;
        Baseline::rewrite(&file, &run, &suite.ids())?;
        print(format!(
            "{}\nwrote {}\n",
            terminal::counts(&run, config.lang),
            plain(file.display())
        ))
        .map(|()| Exit::Agree)
    }
}
