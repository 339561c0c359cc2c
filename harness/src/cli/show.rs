use m2parity_engine::Key;

use super::client::ClientOptions;
use super::{note, print};
use crate::Result;
use crate::client::show::load_race;
use crate::report::{Exit, show};

/// Print a race's slots with their real pick chances, or one motion's frames, windows and events
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity show unpacked-client 101
  m2parity show unpacked-client 0 ONEHAND_SWORD/COMBO_ATTACK_1")]
pub struct Arguments {
    #[command(flatten)]
    client: ClientOptions,
    /// The race's number
    race: u32,
    /// One of its motions; without a mode, in GENERAL
    #[arg(value_name = "MODE/MOTION")]
    key: Option<Key>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, assets) = self.client.open()?;
        let race = load_race(&assets.pack, self.race)?;
        print(match self.key {
            Some(key) => show::motion(&assets.pack, &race, key)?,
            None => show::race(&assets.pack, &race)?,
        })?;
        assets.notes().iter().for_each(note);
        Ok(Exit::Agree)
    }
}
