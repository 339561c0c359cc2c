use std::path::PathBuf;

use super::options::{SelectionOptions, SuiteOptions};
use super::{note, print};
use crate::Result;
use crate::format::greeting::Aid;
use crate::report::Exit;
use crate::report::style::{plain, quoted};
use crate::subject::export::export;
use crate::words::counted;

/// Write the cases as JSON with their assets, for a port that can only work from files
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  m2parity export out --aid races --aid rolls\n  m2parity check \
                  --traces out/traces"
)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    selection: SelectionOptions,
    /// Also put this into each case; the rules that it answers are then not tested
    #[arg(long, value_delimiter = ',')]
    aid: Vec<Aid>,
    #[command(flatten)]
    suite: SuiteOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, suite) = self.suite.open()?;
        let exported = export(
            &suite,
            &self.selection.selection(),
            &self.aid.into_iter().collect(),
            &self.folder,
        )?;
        for aid in exported.earlier_aids {
            note(format!(
                "an earlier export here had the aid `{aid}`, so every trace here counts as aided; \
                 export to a new folder for a full pass"
            ));
        }
        let traces = plain(quoted(&self.folder.join("traces").to_string_lossy()));
        print(format!(
            "exported {}. Write each trace to {traces} as ID.jsonl, cut hello.json there down to \
             what your port reports, and run:\n  m2parity check --traces {traces}\n",
            counted(exported.cases, "case")
        ))?;
        Ok(Exit::Agree)
    }
}
