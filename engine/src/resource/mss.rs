//! Reading a motion's sound script (mss.file).

use super::keys::lacks;
use super::motion::{Sound, frames};
use super::text::{self, Document};
use super::{Cause, Failure, Reading, normalise};

/// The sound script's resource path for a normalised .msa path.
pub fn sound_script_of(motion_file: &str) -> String {
    let tail = motion_file.get("d:/ymir work/".len()..).unwrap_or_default();
    let stem = tail.rsplit_once('.').map_or(tail, |(stem, _)| stem);
    format!("sound/{stem}.mss")
}

/// Reads an .mss as the client does.
pub fn parse_sounds(source: &[u8]) -> Result<Vec<Sound>, Failure> {
    Reading::default().mss(source)
}

impl Reading {
    pub(super) fn mss(&mut self, source: &[u8]) -> Result<Vec<Sound>, Failure> {
        let document = Document::read(source, self)?;
        let root = document.root();
        let count = self.required_count(root, "SoundDataCount")?;
        let mut sounds = Vec::new();
        for entry in root.numbered_entries("SoundData", count) {
            let number = sounds.len();
            let entry = entry.ok_or_else(|| lacks(root, &format!("SoundData{number:02}")))?;
            let &[time, file] = entry.values else {
                let cause = Cause::MalformedSound(entry.key.to_string());
                return Err(Failure::rejected(entry.offset, cause));
            };
            let spelling = text::decode(file);
            sounds.push(Sound {
                frame: frames(text::float_prefix(time).0),
                file: normalise(&spelling),
                spelling: spelling.into(),
            });
        }
        Ok(sounds)
    }
}
