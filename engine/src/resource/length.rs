//! How long a variant lasts, which its clip decides.

use std::sync::{Arc, PoisonError};

use super::{MotionData, Pack, ResourceError, gr2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// From the list of lengths or the .gr2 file.
    Clip(f32),
    /// `MotionDuration`, for a pack that was shipped without the clip's folder.
    StandIn(f32),
    Missing,
}

impl Length {
    pub fn seconds(self) -> f32 {
        match self {
            Self::Clip(seconds) | Self::StandIn(seconds) => seconds,
            Self::Missing => 0.0,
        }
    }
}

impl Pack {
    /// Reads the clip the first time that it is asked for.
    #[inline]
    pub fn length(&self, data: &MotionData) -> Result<Length, ResourceError> {
        data.length.get_or_init(|| self.measure(data)).clone()
    }

    fn measure(&self, data: &MotionData) -> Result<Length, ResourceError> {
        let seconds = match self.clips.get(&data.clip) {
            Some(&listed) => Some(listed),
            None => self.read_clip(&data.clip)?,
        };
        Ok(match seconds {
            Some(seconds) => seconds.map_or(Length::Missing, Length::Clip),
            None => {
                self.stand_ins
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(data.file.clone());
                Length::StandIn(data.duration)
            }
        })
    }

    /// What the files say of a clip: its length, that it is missing, or nothing if its folder has no clips at all.
    pub fn read_clip(&self, clip: &str) -> Result<Option<Option<f32>>, ResourceError> {
        let Some(file) = self.find(clip)? else {
            return Ok(self.index.has_clips_beside(clip)?.then_some(None));
        };
        let source = self.read_file(file, gr2::MAX_FILE_BYTES as u64)?;
        gr2::duration(&source.bytes).map(Some).map_err(|error| {
            let cause = format!(
                "{error}; list its length in the pack's clips.yaml, as `\"{clip}\": SECONDS`"
            );
            ResourceError::new(source.path, None, cause)
        })
    }

    /// The lengths that the pack was given.
    pub fn listed_clips(&self) -> &super::ClipList {
        &self.clips
    }

    /// The motion files whose `MotionDuration` has stood in for a clip so far.
    pub fn stand_ins(&self) -> Vec<Arc<str>> {
        self.stand_ins
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .cloned()
            .collect()
    }
}
