use super::client::{ClientOptions, progress};
use super::{note, print};
use crate::client::clips;
use crate::report::Exit;
use crate::report::style::plain;
use crate::words::counted;
use crate::{Kind, Result};

/// Write a client's clip lengths to its clips.yaml, so that CI needs no .gr2 files
#[derive(clap::Args)]
#[command(
    after_help = "Lengths that are already listed are kept.\n\nExample:\n  m2parity clips unpacked-client"
)]
pub struct Arguments {
    #[command(flatten)]
    client: ClientOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, assets) = self.client.open()?;
        let listing = clips::list(&assets.pack, &progress("reading clips"))?;
        print(format!(
            "{} lists {}: {} new, {} missing\n",
            plain(listing.file.display()),
            counted(listing.lengths.len(), "clip"),
            listing.lengths.len() - assets.pack.listed_clips().len(),
            listing
                .lengths
                .values()
                .filter(|length| length.is_none())
                .count()
        ))?;
        if let Some(first) = listing.not_shipped.first() {
            let count = counted(listing.not_shipped.len(), "clip");
            note(format!(
                "MotionDuration still stands in for {count} in folders without .gr2 files, such as {first}"
            ));
        }
        if listing.unreadable.is_empty() {
            return Ok(Exit::Agree);
        }
        let causes: String = listing
            .unreadable
            .iter()
            .map(|error| format!("\n{}", plain(error)))
            .collect();
        Err(Kind::Resource.error(format!(
            "{} could not be read:{causes}",
            counted(listing.unreadable.len(), "file")
        )))
    }
}
