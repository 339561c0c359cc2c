use std::path::PathBuf;

use m2parity_engine::resource::SCRIPT;

use super::client::ClientOptions;
use super::{note, print};
use crate::client::draft::draft;
use crate::report::Exit;
use crate::suite::output;
use crate::words::counted;
use crate::{Kind, Result};

/// Draft a registration script from the player folders, for a client that has its own in C++
#[derive(clap::Args)]
#[command(after_help = "\
A script in the pack's own folder is found before the one in root.

Example:
  m2parity draft unpacked-client --out unpacked-client/playersettingmodule.py")]
pub struct Arguments {
    #[command(flatten)]
    client: ClientOptions,
    /// A new file for the script [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, assets) = self.client.open()?;
        let draft = draft(&assets.pack)?;
        match &self.out {
            None => print(&draft.text)?,
            Some(file) if file.is_file() => {
                let cause = "a draft never replaces a file; move it away or choose another --out";
                return Err(Kind::Usage.error(cause).in_file(file));
            }
            Some(file) => output::write(file, &draft.text)?,
        }
        note(format!(
            "drafted {} with {}, and left {} commented out for you to complete; the script is \
             read once it lies at {}",
            counted(draft.races, "race"),
            counted(draft.registered, "motion file"),
            draft.left_open,
            self.client.folder.join(SCRIPT).display(),
        ));
        Ok(Exit::Agree)
    }
}
