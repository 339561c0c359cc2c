//! Which of a pack's files a case reads, and what they hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use m2parity_engine::resource::{Loaded, Pack, normalise, sound_script_of};
use m2parity_engine::{Action, Mistakes};
use xxhash_rust::xxh3::xxh3_64;

use super::assets::{Assets, CLIPS_FILE, clips_to_yaml};
use super::output;
use crate::Result;
use crate::format::case::Case;
use crate::format::json;
use crate::format::manifest::Reads;

pub(super) fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn hash_file(pack: &Pack, path: &str) -> Result<Option<String>> {
    Ok(pack.read(path)?.map(|source| hash(&source.bytes)))
}

/// Nothing where `MotionDuration` stands in, or the clip cannot be read.
fn clip_length(pack: &Pack, clip: &str) -> Option<Option<f32>> {
    pack.listed_clips()
        .get(clip)
        .copied()
        .or_else(|| pack.read_clip(clip).ok().flatten())
}

fn describe_clip(pack: &Pack, clip: &str) -> String {
    clip_length(pack, clip).map_or("unknown".into(), |length| {
        length.map_or("missing".into(), |seconds| seconds.to_string())
    })
}

impl Reads {
    fn new<'a>(
        pack: &Pack,
        files: &[String],
        clips: impl Iterator<Item = &'a String>,
    ) -> Result<Self> {
        let files = BTreeSet::from_iter(files)
            .into_iter()
            .map(|path| Ok((path.clone(), hash_file(pack, path)?)));
        let clips = BTreeSet::from_iter(clips)
            .into_iter()
            .map(|clip| (clip.clone(), describe_clip(pack, clip)));
        Ok(Self {
            files: files.collect::<Result<_>>()?,
            clips: clips.collect(),
        })
    }

    /// What these cases read between them, unit by unit.
    pub fn of<'a>(
        pack: &Pack,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Result<BTreeMap<Unit, Self>> {
        let units: BTreeSet<_> = cases.into_iter().flat_map(Unit::all_of).collect();
        units
            .into_iter()
            .map(|unit| unit.reads(pack).map(|reads| (unit, reads)))
            .collect()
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
            let with_lf = |bytes: &[u8]| hash(&bstr::ByteSlice::replace(bytes, "\r\n", "\n"));
            return Ok(Some(match (source, recorded) {
                (None, _) => format!("the asset {path} is gone"),
                (_, None) => format!("the asset {path} has been added"),
                (Some(source), Some(recorded)) if with_lf(&source.bytes) == *recorded => format!(
                    "the line ends of {} were changed to CRLF, which the client reads differently; if git's autocrlf \
                     did that, put `cases/** -text` in .gitattributes and check the files out again",
                    source.path.display()
                ),
                (Some(source), _) => format!("the asset {} has changed", source.path.display()),
            }));
        }
        let mut clips = self
            .clips
            .iter()
            .map(|(clip, recorded)| (clip, recorded, describe_clip(pack, clip)));
        let changed = clips.find(|(_, recorded, now)| *recorded != now);
        Ok(changed.map(|(clip, recorded, now)| {
            format!("the length of {clip} was {recorded} and is now {now}")
        }))
    }
}

/// Something that is loaded as a whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Script,
    Race(u32),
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
        races
            .into_iter()
            .map(Self::Race)
            .chain(others.into_iter().flatten())
            .collect()
    }

    fn reads(&self, pack: &Pack) -> Result<Reads> {
        match self {
            Self::Script => Reads::new(pack, &pack.script()?.consulted, [].into_iter()),
            Self::Race(number) => {
                let lookup = pack.race(*number, Mistakes::NONE)?;
                let variants = lookup.race.iter().flat_map(|race| &race.variants);
                Reads::new(
                    pack,
                    &lookup.consulted,
                    variants.map(|variant| &variant.data.clip),
                )
            }
            Self::Motions(motions) => {
                let mut files = motions.clone();
                for motion in motions {
                    if let Loaded::Ok(_) = pack.motion(motion, Mistakes::NONE)?.outcome {
                        files.push(sound_script_of(motion));
                    }
                }
                Reads::new(pack, &files, [].into_iter())
            }
        }
    }
}

impl Assets {
    /// Makes a pack of just the text files that were read, with the clips' lengths in its `clips.yaml`.
    pub fn extract<'a>(&self, reads: impl IntoIterator<Item = &'a Reads>, to: &Path) -> Result<()> {
        let (mut found, mut clips) = (BTreeSet::new(), BTreeMap::new());
        for Reads {
            files,
            clips: names,
        } in reads
        {
            for path in files.keys() {
                found.extend(self.pack.find(path)?);
            }
            clips.extend(
                names
                    .keys()
                    .filter_map(|clip| Some((clip.clone(), clip_length(&self.pack, clip)?))),
            );
        }
        self.copy(found, to)?;
        output::write(&to.join(CLIPS_FILE), clips_to_yaml(&clips))
    }
}
