use std::path::PathBuf;

use super::client::{ClientOptions, progress};
use super::{note, print};
use crate::Result;
use crate::client::tour;
use crate::report::Exit;
use crate::report::style::{plain, quoted};
use crate::words::counted;

/// Write a suite that describes and plays everything in your client, with goldens from our engine
#[derive(clap::Args)]
#[command(after_help = "Example:
  m2parity tour unpacked-client --out my-suite
  m2parity check --suite my-suite --subject \"python adapter.py\"")]
pub struct Arguments {
    #[command(flatten)]
    client: ClientOptions,
    /// The suite's folder
    #[arg(long, value_name = "SUITE")]
    out: PathBuf,
    /// Replace what an earlier tour wrote there
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, assets) = self.client.open()?;
        let tour = tour::write(&assets, &self.out, self.force, &progress("touring"))?;
        tour.skipped
            .iter()
            .for_each(|cause| note(format!("skipped what needs {cause}")));
        if tour.unpicked > 0 {
            let count = counted(tour.unpicked, "variant");
            note(format!(
                "not played, since no roll picks them: {count}; see `m2parity lint --code \
                 hidden-variant`"
            ));
        }
        assets.notes().iter().for_each(note);
        print(format!(
            "wrote {} with engine goldens: {} and {} described, {} and {} played\n\
             next: m2parity check --suite {} --subject CMD\n",
            counted(tour.cases, "case"),
            counted(tour.files, "file"),
            counted(tour.races, "race"),
            counted(tour.motions, "motion"),
            counted(tour.combos, "combo"),
            plain(quoted(&self.out.to_string_lossy())),
        ))
        .map(|()| Exit::Agree)
    }
}
