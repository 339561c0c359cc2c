use rayon::prelude::*;

use super::options::{SelectionOptions, SuiteOptions};
use super::print;
use crate::Result;
use crate::report::Exit;
use crate::report::style::plain;
use crate::words::Language;

/// Print the ids and titles of a suite's cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity list combo")]
pub struct Arguments {
    #[command(flatten)]
    selection: SelectionOptions,
    /// The language of the built-in cases' titles
    #[arg(long, value_enum, default_value_t)]
    lang: Language,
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
            .map(|id| {
                let case = suite.case(id)?.case;
                let title = self.lang.title(&case.title);
                Ok(plain(format!("{id:width$}  {title}")) + "\n")
            })
            .collect();
        print(lines.into_iter().collect::<Result<String>>()?).map(|()| Exit::Agree)
    }
}
