//! The clips, effects and audio that motions name.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use m2parity_engine::resource::{EventEffect, Group, Length, MotionData, Pack};

use super::{Finding, Sheet, folder_of};
use crate::Result;
use crate::format::lint_code::Code;
use crate::words::counted;

/// A kind of file that is often left out of a pack altogether.
struct Kind {
    is_shipped: bool,
    /// The references that could not be checked for that reason.
    unchecked: AtomicUsize,
}

pub struct References<'p> {
    pack: &'p Pack,
    effects: Kind,
    audio: Kind,
    stand_ins: AtomicUsize,
}

impl<'p> References<'p> {
    pub fn new(pack: &'p Pack) -> Result<Self> {
        let files = pack.all_files()?;
        let kind = |extensions: [&str; 2]| {
            let is_one = |file: &&Path| {
                extensions.iter().any(|it| {
                    file.extension()
                        .is_some_and(|own| own.eq_ignore_ascii_case(it))
                })
            };
            Kind {
                is_shipped: files.iter().any(is_one),
                unchecked: 0.into(),
            }
        };
        Ok(Self {
            pack,
            effects: kind(["mse", "msf"]),
            audio: kind(["wav", "mp3"]),
            stand_ins: 0.into(),
        })
    }

    fn check(&self, sheet: &mut Sheet, (kind, code): (&Kind, Code), offset: usize, file: &str) {
        if !kind.is_shipped {
            kind.unchecked.fetch_add(1, Relaxed);
        } else if matches!(self.pack.find(file), Ok(None)) {
            sheet.add(code, offset, format!("there is no `{file}`"));
        }
    }

    pub fn check_audio(&self, sheet: &mut Sheet, offset: usize, file: &str) {
        self.check(sheet, (&self.audio, Code::MissingAudio), offset, file);
    }

    /// Gives the motion's length, unless its clip cannot be read.
    pub fn check_motion(
        &self,
        sheet: &mut Sheet,
        root: Group,
        data: &MotionData,
    ) -> Option<Length> {
        for event in &data.events {
            match &event.effect {
                EventEffect::Sound { file } => self.check_audio(sheet, event.offset, file),
                EventEffect::Effect { file, .. }
                | EventEffect::Fly { file, .. }
                | EventEffect::TargetEffect { file, .. } => {
                    self.check(
                        sheet,
                        (&self.effects, Code::MissingEffect),
                        event.offset,
                        file,
                    );
                }
                _ => {}
            }
        }
        let length = self.pack.length(data);
        match &length {
            Ok(Length::Clip(_)) => {}
            Ok(Length::StandIn(_)) => _ = self.stand_ins.fetch_add(1, Relaxed),
            Ok(Length::Missing) => {
                let offset = root.entry("MotionFileName").map_or(0, |entry| entry.offset);
                sheet.add(
                    Code::MissingClip,
                    offset,
                    format!("`{}` is missing, or holds no animation", data.clip),
                );
            }
            Err(error) => sheet
                .findings
                .push(Finding::of_error(Code::Unreadable, error.clone())),
        }
        length.ok()
    }

    /// One note for each kind.
    pub fn not_shipped(&self) -> impl Iterator<Item = Finding> {
        let kinds = [
            ("clips", &self.stand_ins),
            ("effects", &self.effects.unchecked),
            ("audio", &self.audio.unchecked),
        ];
        kinds
            .into_iter()
            .filter(|(_, count)| count.load(Relaxed) > 0)
            .map(|(kind, count)| {
                let message = format!(
                    "the pack lacks the {kind} for {}",
                    counted(count.load(Relaxed), "reference")
                );
                Finding::new(Code::NotShipped, folder_of(self.pack), None, message)
            })
    }
}
