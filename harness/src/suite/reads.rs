//! Which of a pack's files a case reads, and what they hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bstr::ByteSlice;
use m2parity_engine::resource::{
    EventEffect, KnownClip, Loaded, Pack, Source, normalise, sound_script_of,
};
use m2parity_engine::{Action, Mistakes};
use xxhash_rust::xxh3::xxh3_64;

use super::assets::Assets;
use super::output;
use crate::Result;
use crate::format::case::Case;
use crate::format::manifest::Reads;
use crate::format::{clips, json};

/// Keeps git from changing the line ends in a pack, which the client would read differently.
const GIT_ATTRIBUTES: &str = "# Line ends matter to the client.\n* -text\n";

pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn hash_file(pack: &Pack, path: &str) -> Result<Option<String>> {
    Ok(pack.read(path)?.map(|source| hash(&source.bytes)))
}

/// Nothing where the .msa stands in, or the clip cannot be read.
fn known_clip(pack: &Pack, clip: &str) -> Option<KnownClip> {
    pack.known_clip(clip).ok().flatten()
}

fn describe_length(pack: &Pack, clip: &str) -> String {
    match known_clip(pack, clip).map(KnownClip::length) {
        Some(Some(seconds)) => seconds.to_string(),
        Some(None) => "missing".into(),
        None => "unknown".into(),
    }
}

fn describe_travel(pack: &Pack, clip: &str) -> String {
    match known_clip(pack, clip) {
        Some(KnownClip::Whole(clip)) => clips::spell_travel(clip.travel),
        Some(KnownClip::Missing) => clips::spell_travel(None),
        Some(KnownClip::LengthOnly(_)) | None => "unknown".into(),
    }
}

/// Says how a file differs from the one that had the `recorded` hash.
fn describe_change(source: &Source, recorded: &str) -> String {
    let with_lf = source.bytes.replace("\r\n", "\n");
    let line_ends = if hash(&with_lf) == recorded {
        "CRLF"
    } else if hash(&with_lf.replace("\n", "\r\n")) == recorded {
        "LF"
    } else {
        return format!("the asset {} has changed", source.path.display());
    };
    format!(
        "the line ends of {} were changed to {line_ends}, which the client reads differently; \
         if git's autocrlf did that, put `cases/** -text` in .gitattributes, and commit and check \
         out the original files again",
        source.path.display()
    )
}

impl Reads {
    fn of_files(pack: &Pack, files: &[String]) -> Result<Self> {
        let mut reads = Self::default();
        for path in BTreeSet::from_iter(files) {
            reads.files.insert(path.clone(), hash_file(pack, path)?);
        }
        Ok(reads)
    }

    /// What these cases read between them, unit by unit.
    pub fn of<'a>(
        pack: &Pack,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Result<BTreeMap<Unit, Self>> {
        let units = Vec::from_iter(cases.into_iter().flat_map(Unit::all_of));
        Self::of_units(pack, &units)
    }

    pub fn of_units<'a>(
        pack: &Pack,
        units: impl IntoIterator<Item = &'a Unit>,
    ) -> Result<BTreeMap<Unit, Self>> {
        let mut reads = BTreeMap::new();
        for unit in BTreeSet::from_iter(units) {
            reads.insert(unit.clone(), unit.reads(pack)?);
        }
        Ok(reads)
    }

    pub(super) fn digest(&self) -> String {
        hash(json::to_string(self).as_bytes())
    }

    /// Says how the pack differs from when this was recorded, if it does.
    pub(super) fn change_in(&self, pack: &Pack) -> Result<Option<String>> {
        for (path, recorded) in &self.files {
            let source = pack.read(path)?;
            if source.as_ref().map(|source| hash(&source.bytes)) == *recorded {
                continue;
            }
            return Ok(Some(match (source, recorded) {
                (None, _) => format!("the asset {path} is gone"),
                (_, None) => format!("the asset {path} has been added"),
                (Some(source), Some(recorded)) => describe_change(&source, recorded),
            }));
        }
        for (clip, recorded) in &self.clips {
            let now = describe_length(pack, clip);
            if now != *recorded {
                let change = format!("the length of {clip} was {recorded} and is now {now}");
                return Ok(Some(change));
            }
        }
        for (clip, recorded) in &self.travel {
            let now = describe_travel(pack, clip);
            if now != *recorded {
                let change = format!("the travel of {clip} was {recorded} and is now {now}");
                return Ok(Some(change));
            }
        }
        Ok(None)
    }
}

/// Something that is loaded as a whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Script,
    Race(u32),
    /// The travel of a race's clips, and its projectiles.
    Travel(u32),
    Motions(Vec<String>),
}

impl Unit {
    pub(super) fn all_of(case: &Case) -> BTreeSet<Self> {
        let (mut races, mut motions) = (case.races(), Vec::new());
        for step in &case.steps {
            match &step.action {
                Action::DescribeRace { race } => _ = races.insert(*race),
                Action::DescribeMotion { file } => motions.push(normalise(file)),
                _ => {}
            }
        }
        let others = [
            (!races.is_empty()).then_some(Self::Script),
            (!motions.is_empty()).then_some(Self::Motions(motions)),
        ];
        let travelling = case.races().into_iter().filter(|_| case.travels());
        races
            .into_iter()
            .map(Self::Race)
            .chain(travelling.map(Self::Travel))
            .chain(others.into_iter().flatten())
            .collect()
    }

    fn reads(&self, pack: &Pack) -> Result<Reads> {
        match self {
            Self::Script => Reads::of_files(pack, &pack.script().consulted),
            Self::Race(number) => {
                let lookup = pack.race(*number, Mistakes::NONE)?;
                let mut reads = Reads::of_files(pack, &lookup.consulted)?;
                for variant in lookup.race.iter().flat_map(|race| &race.variants) {
                    let clip = &variant.data.clip;
                    reads
                        .clips
                        .insert(clip.clone(), describe_length(pack, clip));
                }
                Ok(reads)
            }
            Self::Travel(number) => {
                let lookup = pack.race(*number, Mistakes::NONE)?;
                let mut reads = Reads::default();
                for variant in lookup.race.iter().flat_map(|race| &race.variants) {
                    let clip = &variant.data.clip;
                    reads
                        .travel
                        .insert(clip.clone(), describe_travel(pack, clip));
                    for event in &variant.data.events {
                        if let EventEffect::Fly { file, .. } = &event.effect {
                            reads.files.insert(file.to_string(), hash_file(pack, file)?);
                        }
                    }
                }
                Ok(reads)
            }
            Self::Motions(motions) => {
                let mut files = motions.clone();
                for motion in motions {
                    if let Loaded::Ok(_) = pack.motion(motion, Mistakes::NONE)?.outcome {
                        files.push(sound_script_of(motion));
                    }
                }
                Reads::of_files(pack, &files)
            }
        }
    }
}

impl Assets {
    /// Makes a pack of just the text files that were read, with the clips in its `clips.yaml`.
    pub fn extract<'a>(&self, reads: impl IntoIterator<Item = &'a Reads>, to: &Path) -> Result<()> {
        let (mut found, mut listed) = (BTreeSet::new(), BTreeMap::new());
        for unit in reads {
            for path in unit.files.keys() {
                found.extend(self.pack.find(path)?);
            }
            for path in unit.clips.keys() {
                listed.extend(known_clip(&self.pack, path).map(|clip| (path.clone(), clip)));
            }
        }
        self.copy(found, to)?;
        output::write(&to.join(".gitattributes"), GIT_ATTRIBUTES)?;
        output::write(&to.join(clips::FILE), clips::to_yaml(&listed))
    }
}
