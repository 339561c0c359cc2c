//! How long a variant lasts and how far it travels, which its clip decides (clip.travel).

use std::collections::HashMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{MotionData, Pack, ResourceError, gr2};
use crate::Vec3;

/// What the client takes from a `.gr2` clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// In seconds.
    pub length: f32,
    /// How far it carries its model in one length. A travel of zero is not none.
    pub travel: Option<Vec3>,
}

/// What a `.gr2` file or a pack's list says of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KnownClip {
    /// Its length and its travel.
    Whole(Clip),
    /// Its length in seconds, and nothing of its travel.
    LengthOnly(f32),
    /// The client finds no animation.
    Missing,
}

impl KnownClip {
    /// In seconds. Nothing for a missing clip.
    pub fn length(self) -> Option<f32> {
        match self {
            Self::Whole(Clip { length, .. }) | Self::LengthOnly(length) => Some(length),
            Self::Missing => None,
        }
    }

    /// Whether all that this says is true of the clip that a file holds.
    pub fn agrees_with(self, file: Self) -> bool {
        match self {
            Self::LengthOnly(length) => file.length() == Some(length),
            Self::Whole(_) | Self::Missing => self == file,
        }
    }
}

/// Clips by normalised resource path, for those whose file is absent or cannot be read.
pub type ClipList = HashMap<String, KnownClip>;

/// A variant's length in seconds, and where it comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// From the `.gr2` file or the pack's list.
    Clip(f32),
    /// `MotionDuration`, for a pack that was shipped without the clip's folder.
    StandIn(f32),
    /// The clip is missing, so the variant lasts no time.
    Missing,
}

impl Length {
    /// 0 for a missing clip.
    pub fn seconds(self) -> f32 {
        match self {
            Self::Clip(seconds) | Self::StandIn(seconds) => seconds,
            Self::Missing => 0.0,
        }
    }
}

/// The pack's answers for one motion, kept with it so that a tick looks nothing up.
#[derive(Debug, Default)]
pub(crate) struct ClipMemo {
    length: OnceLock<Result<Length, ResourceError>>,
    clip: OnceLock<Result<Option<Clip>, ResourceError>>,
}

impl Pack {
    /// How long a motion lasts. Its clip is read the first time that it is asked for.
    #[inline]
    pub fn length(&self, data: &MotionData) -> Result<Length, ResourceError> {
        let memo = &data.clip_memo.length;
        memo.get_or_init(|| self.find_length(data)).clone()
    }

    /// A motion's length and travel, or nothing if its clip is missing.
    ///
    /// This notes a stand-in for the travel, so ask for [`Self::length`] where nothing travels.
    #[inline]
    pub fn clip(&self, data: &MotionData) -> Result<Option<Clip>, ResourceError> {
        let memo = &data.clip_memo.clip;
        memo.get_or_init(|| self.find_clip(data)).clone()
    }

    fn find_length(&self, data: &MotionData) -> Result<Length, ResourceError> {
        let Some(known) = self.known_clip(&data.clip)? else {
            self.note().length_stand_ins.insert(data.file.clone());
            return Ok(Length::StandIn(data.duration));
        };
        Ok(known.length().map_or(Length::Missing, Length::Clip))
    }

    fn find_clip(&self, data: &MotionData) -> Result<Option<Clip>, ResourceError> {
        match self.known_clip(&data.clip)? {
            Some(KnownClip::Whole(clip)) => Ok(Some(clip)),
            Some(KnownClip::Missing) => Ok(None),
            Some(KnownClip::LengthOnly(_)) | None => {
                self.note().travel_stand_ins.insert(data.file.clone());
                Ok(Some(Clip {
                    length: self.length(data)?.seconds(),
                    travel: data.accumulation.filter(|&travel| travel != Vec3::ZERO),
                }))
            }
        }
    }

    /// What the pack knows of the clip at a normalised resource path: its file if that can be
    /// read, or else its line in the list. Nothing if the pack was shipped without it.
    pub fn known_clip(&self, clip: &str) -> Result<Option<KnownClip>, ResourceError> {
        let listed = self.listed_clips().get(clip).copied();
        match (self.clip_file(clip), listed) {
            (Ok(Some(file)), _) => {
                if listed.is_some_and(|listed| !listed.agrees_with(file)) {
                    self.note().outdated_clips.insert(clip.into());
                }
                Ok(Some(file))
            }
            (_, Some(listed)) => Ok(Some(listed)),
            (Ok(None), None) if self.would_hold(clip)? => Ok(Some(KnownClip::Missing)),
            (Ok(None), None) => Ok(None),
            (Err(error), None) => Err(error),
        }
    }

    /// Whether the pack would hold this clip if the client had it.
    fn would_hold(&self, clip: &str) -> Result<bool, ResourceError> {
        if self.has_beside(clip, ".gr2")? {
            return Ok(true);
        }
        // A server's copy of a folder has its motion files without their clips.
        Ok(!self.has_beside(clip, ".msa")? && self.ships(clip, ".gr2")?)
    }

    /// What the `.gr2` file at a normalised resource path holds, if it is there.
    fn clip_file(&self, clip: &str) -> Result<Option<KnownClip>, ResourceError> {
        let Some(file) = self.find(clip)? else {
            return Ok(None);
        };
        let read = || {
            let source = self.read_file(file, gr2::MAX_FILE_BYTES as u64)?;
            match gr2::clip(&source.bytes) {
                Ok(found) => Ok(found.map_or(KnownClip::Missing, KnownClip::Whole)),
                Err(error) => {
                    let cause = format!(
                        "{error}; list its length in the pack's clips.yaml, as \
                         `\"{clip}\": SECONDS`"
                    );
                    Err(ResourceError::new(source.path, None, cause))
                }
            }
        };
        self.clip_files.get_or_load(clip.into(), read).map(Some)
    }
}
