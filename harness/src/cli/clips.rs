use super::client::{ClientOptions, progress};
use super::{note, print};
use crate::client::clips;
use crate::format::clips::spell;
use crate::report::Exit;
use crate::report::style::plain;
use crate::words::counted;
use crate::{Kind, Result};

/// Write each clip's length and travel to a client's clips.yaml, so that CI needs no .gr2 files
#[derive(clap::Args)]
#[command(after_help = "\
A line that disagrees with its .gr2 file is refreshed. Other lines and comments are kept.

Example:
  m2parity clips unpacked-client")]
pub struct Arguments {
    #[command(flatten)]
    client: ClientOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (_, assets) = self.client.open()?;
        let listing = clips::list(&assets.pack, &progress("reading clips"))?;
        let mut text = String::new();
        for (path, &listed) in &listing.outdated {
            let (before, now) = (spell(listed), spell(listing.clips[path]));
            text += &format!("{}: was {before}, now {now}\n", plain(path));
        }
        let clips = listing.clips.values();
        text += &format!(
            "{} lists {}: {} new, {} missing",
            plain(listing.file.display()),
            counted(listing.clips.len(), "clip"),
            listing.added,
            clips.filter(|clip| clip.length().is_none()).count()
        );
        let changes = [
            (listing.outdated.len(), "refreshed"),
            (listing.given_travel, "given a travel"),
        ];
        for (count, change) in changes.into_iter().filter(|&(count, _)| count > 0) {
            text += &format!(", {count} {change}");
        }
        print(text + "\n")?;
        if let Some(first) = listing.not_shipped.first() {
            let count = counted(listing.not_shipped.len(), "clip");
            note(format!(
                "MotionDuration still stands in for {count} in folders without .gr2 files, \
                 such as {first}"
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
