use std::path::PathBuf;

use super::out::OutOption;
use crate::Result;
use crate::format::config::Config;
use crate::report::Exit;
use crate::report::changes::{Changes, Snapshot};
use crate::suite::output::Content;
use crate::words::Language;

/// Print what a change fixed and broke, as Markdown for a pull request
#[derive(clap::Args)]
#[command(
    after_help = "The files are the output of `matrix --format json` or `check --format json`. \
The exit status is 1 if anything broke.

Example:
  m2parity compare before.json after.json --out changes.md"
)]
pub struct Arguments {
    old: PathBuf,
    new: PathBuf,
    /// [default: the config's, else en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
    #[command(flatten)]
    out: OutOption,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let language = match self.lang {
            Some(language) => language,
            None => Config::find(None)?.lang,
        };
        let (old, new) = (Snapshot::read(&self.old)?, Snapshot::read(&self.new)?);
        let changes = Changes::between(&old, &new, language);
        self.out
            .claim(Content::Changes)?
            .print(changes.to_markdown())?;
        Ok(if changes.broke_anything() {
            Exit::Differ
        } else {
            Exit::Agree
        })
    }
}
