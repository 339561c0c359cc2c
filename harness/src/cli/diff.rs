use std::path::PathBuf;

use serde::Serialize;

use super::options::ProfileOptions;
use super::{Format, print};
use crate::Result;
use crate::format::config::Config;
use crate::format::json;
use crate::judge::compare::{Comparison, Failure};
use crate::report::style::{GOOD, paint};
use crate::report::{Exit, failure};
use crate::words::Language;

/// Compare two trace files, plain or .gz, of any size
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity diff golden/hit/front.jsonl mine.jsonl")]
pub struct Arguments {
    golden: PathBuf,
    actual: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    profile: ProfileOptions,
}

#[derive(Serialize)]
struct Answer<'a> {
    equal: bool,
    #[serde(flatten)]
    difference: Option<&'a Failure>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let difference = Comparison::whole(self.profile.profile(&Config::default())?)
            .of_files(&self.golden, &self.actual)?;
        print(match (self.format, &difference) {
            (Format::Json, _) => {
                json::to_string(&Answer {
                    equal: difference.is_none(),
                    difference: difference.as_ref(),
                }) + "\n"
            }
            (Format::Text, Some(difference)) => {
                format!(
                    "the traces differ\n{}",
                    failure::first_difference(difference, Language::En)
                )
            }
            (Format::Text, None) => paint(GOOD, "the traces agree") + "\n",
        })?;
        Ok(if difference.is_none() {
            Exit::Agree
        } else {
            Exit::Differ
        })
    }
}
