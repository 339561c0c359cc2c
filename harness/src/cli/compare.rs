use std::path::PathBuf;

use super::print;
use crate::Result;
use crate::report::Exit;
use crate::report::changes::{Changes, Snapshot};

/// Print what a change fixed and broke, as Markdown for a pull request
#[derive(clap::Args)]
#[command(
    after_help = "The files are the output of `matrix --format json` or `check --format json`. \
The exit status is 1 if anything broke.

Example:
  m2parity compare before.json after.json"
)]
pub struct Arguments {
    old: PathBuf,
    new: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let changes = Changes::between(&Snapshot::read(&self.old)?, &Snapshot::read(&self.new)?);
        print(changes.to_markdown())?;
        Ok(if changes.broke_anything() {
            Exit::Differ
        } else {
            Exit::Agree
        })
    }
}
