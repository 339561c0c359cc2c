use std::path::PathBuf;

use super::client::{ClientOptions, progress};
use super::{note, print};
use crate::Result;
use crate::client::tour;
use crate::report::Exit;
use crate::report::style::{BAD, WARN, paint, plain, quoted};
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
            "wrote {} with engine goldens: {} and {} described, {}, {} and {} played\n\
             {} loaded, with {}; {} failed\n\
             next: m2parity check --suite {} --subject CMD\n",
            counted(tour.cases, "case"),
            counted(tour.files, "file"),
            counted(tour.races.loaded, "race"),
            counted(tour.motions, "motion"),
            counted(tour.combos, "combo"),
            counted(tour.fights, "fight"),
            counted(tour.races.loaded, "race"),
            counted(tour.races.players, "player"),
            tour.races.failed,
            plain(quoted(&self.out.to_string_lossy())),
        ))?;
        if tour.races.loaded == 0 {
            print(paint(BAD, "error:") + " no race loads; see `m2parity lint`\n")?;
            return Ok(Exit::Differ);
        }
        if tour.races.players == 0 {
            print(paint(WARN, "warning:") + " no player race is toured; see `m2parity lint`\n")?;
        }
        Ok(Exit::Agree)
    }
}
