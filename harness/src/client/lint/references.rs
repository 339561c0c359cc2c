//! The clips, effects, projectiles and audio that motions name.

use m2parity_engine::Mistakes;
use m2parity_engine::resource::{EventEffect, Group, Length, Loaded, MotionData, Pack};

use super::absent::{FileKind, Presence, Reference};
use super::{Finding, Sheet};
use crate::format::lint_code::Code;
use crate::words::phrase;

fn refer(pack: &Pack, sheet: &mut Sheet, kind: FileKind, code: Code, offset: usize, file: &str) {
    let presence = match pack.find(file) {
        Ok(None) => Presence::Absent(sheet.finding(code, offset, phrase!("lint.absent", file))),
        _ => Presence::Found,
    };
    let path = file.into();
    sheet.found.references.push(Reference {
        kind,
        path,
        presence,
    });
}

pub fn check_audio(pack: &Pack, sheet: &mut Sheet, offset: usize, file: &str) {
    refer(
        pack,
        sheet,
        FileKind::Audio,
        Code::MissingAudio,
        offset,
        file,
    );
}

pub fn check_events(pack: &Pack, sheet: &mut Sheet, data: &MotionData) {
    for event in &data.events {
        let offset = event.offset;
        match &event.effect {
            EventEffect::Sound { file } => check_audio(pack, sheet, offset, file),
            EventEffect::Effect { file, .. } | EventEffect::TargetEffect { file, .. } => {
                refer(
                    pack,
                    sheet,
                    FileKind::Effect,
                    Code::MissingEffect,
                    offset,
                    file,
                );
            }
            EventEffect::Fly { file, .. } => check_projectile(pack, sheet, offset, file),
            _ => {}
        }
    }
}

fn check_projectile(pack: &Pack, sheet: &mut Sheet, offset: usize, file: &str) {
    refer(
        pack,
        sheet,
        FileKind::Effect,
        Code::NoProjectile,
        offset,
        file,
    );
    if let Ok(Loaded::Rejected(_)) | Err(_) = pack.projectile(file, Mistakes::NONE) {
        sheet.add(
            Code::NoProjectile,
            offset,
            phrase!("lint.does-not-load", file),
        );
        let causes = Sheet::check(pack, file, super::resource::check_projectile);
        sheet.found.append(causes);
    }
}

/// Gives the motion's length, unless its clip cannot be read.
pub fn check_clip(
    pack: &Pack,
    sheet: &mut Sheet,
    root: Group,
    data: &MotionData,
) -> Option<Length> {
    let length = pack.length(data);
    match &length {
        Ok(Length::Clip(_)) => {}
        Ok(Length::StandIn(_)) => sheet.found.references.push(Reference {
            kind: FileKind::Clip,
            path: data.clip.clone(),
            presence: Presence::NotShipped,
        }),
        Ok(Length::Missing) => {
            let offset = root.entry("MotionFileName").map_or(0, |entry| entry.offset);
            let message = phrase!("lint.missing-clip", clip = &data.clip);
            sheet.add(Code::MissingClip, offset, message);
        }
        Err(error) => {
            let finding = Finding::of_error(Code::Unreadable, error.clone());
            sheet.found.findings.push(finding);
        }
    }
    length.ok()
}
