//! Reading a motion's sound script (mss.file).

use super::group::lacks;
use super::motion::{Sound, frames};
use super::text::{self, Document};
use super::{Failure, Reading, normalise};

/// The sound script's resource path for a normalised .msa path.
pub fn sound_script_of(motion_file: &str) -> String {
    let tail = motion_file.get("d:/ymir work/".len()..).unwrap_or_default();
    format!(
        "sound/{}.mss",
        tail.rsplit_once('.').map_or(tail, |(stem, _)| stem)
    )
}

/// Reads an .mss as the client does.
pub fn parse_sounds(source: &[u8]) -> Result<Vec<Sound>, Failure> {
    Reading::default().mss(source)
}

impl Reading {
    pub(super) fn mss(&mut self, source: &[u8]) -> Result<Vec<Sound>, Failure> {
        let document = Document::read(source, self)?;
        let root = document.root();
        let count = self
            .count(root, "SoundDataCount")?
            .ok_or_else(|| lacks(root, "SoundDataCount"))?;
        let sounds = root
            .numbered_entries("SoundData", count)
            .into_iter()
            .enumerate()
            .map(|(number, entry)| {
                let entry = entry.ok_or_else(|| lacks(root, &format!("SoundData{number:02}")))?;
                let &[time, file] = entry.values else {
                    return Err(Failure::rejected(
                        entry.offset,
                        format!("`{}` needs exactly a time and a file", entry.key),
                    ));
                };
                let spelling = text::decode(file);
                Ok(Sound {
                    frame: frames(text::float_prefix(time).0),
                    file: normalise(&spelling),
                    spelling: spelling.into(),
                })
            });
        sounds.collect()
    }
}
