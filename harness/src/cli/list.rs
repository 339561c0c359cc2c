use rayon::prelude::*;

use super::options::{SelectionOptions, SuiteOptions};
use super::print;
use crate::Result;
use crate::report::Exit;
use crate::report::style::plain;

/// Print the ids and titles of a suite's cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity list combo")]
pub struct Arguments {
    #[command(flatten)]
    selection: SelectionOptions,
    #[command(flatten)]
    suite: SuiteOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, suite) = self.suite.open()?;
        let ids = suite.select(&self.selection.selection())?;
        let width = ids.iter().map(|id| id.chars().count()).max().unwrap_or(0);
        let lines: Vec<_> = ids
            .into_par_iter()
            .map(|id| Ok(plain(format!("{id:width$}  {}", suite.case(id)?.case.title)) + "\n"))
            .collect();
        print(lines.into_iter().collect::<Result<String>>()?).map(|()| Exit::Agree)
    }
}
