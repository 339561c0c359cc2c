//! Reading every motion file, sound script and model, registered or not.

use m2parity_engine::resource::text::Document;
use m2parity_engine::resource::{Failure, Model, MotionData, Pack, parse_sounds, sound_script_of};
use rayon::prelude::*;

use super::race::Races;
use super::references::References;
use super::timing::Timing;
use super::{Finding, Sheet, entries, text};
use crate::Result;
use crate::format::lint_code::Code;

pub fn check(pack: &Pack, motions: &[String], races: &Races) -> Result<Vec<Finding>> {
    let (references, endings) = (References::new(pack)?, races.endings());
    let motion = |path: &String| {
        let mut timing = None;
        let mut findings = Sheet::check(pack, path, |sheet| {
            let Some((document, data)) = load(sheet, Code::LoadFails, MotionData::parse) else {
                return;
            };
            let length = references.check_motion(sheet, document.root(), &data);
            let ending = pack
                .find(path)
                .ok()
                .flatten()
                .and_then(|file| endings.get(file))
                .copied();
            timing =
                length.and_then(|length| Timing::new(&data, length, ending.unwrap_or_default()));
            super::timing::check(sheet, document.root(), &data, timing.as_ref());
        });
        findings.extend(Sheet::check(pack, &sound_script_of(path), |sheet| {
            let Some((document, sounds)) = load(sheet, Code::SoundsLost, parse_sounds) else {
                return;
            };
            let entries = document.root().numbered_entries("SoundData", sounds.len());
            for (sound, entry) in sounds.iter().zip(entries.iter().flatten()) {
                references.check_audio(sheet, entry.offset, &sound.file);
                timing.iter().for_each(|timing| {
                    timing.check_cue(sheet, entry.offset, "the sound", sound.frame)
                });
            }
        }));
        findings
    };
    let model = |path: &String| {
        Sheet::check(pack, path, |sheet| {
            if let Some((
                document,
                Model {
                    hidden_by: Some(offset),
                    ..
                },
            )) = load(sheet, Code::LoadFails, Model::parse)
                && document.root().child("AttachingData").is_some()
            {
                sheet.add(
                    Code::HiddenSpheres,
                    offset,
                    "this entry is incomplete, which hides `AttachingData`",
                );
            }
        })
    };
    let mut findings: Vec<_> = motions.par_iter().flat_map_iter(motion).collect();
    findings.par_extend(pack.paths_ending(".msm")?.par_iter().flat_map_iter(model));
    findings.extend(references.not_shipped());
    Ok(findings)
}

/// Checks a file's text and reads it.
/// A failure names the first slip in the text, which is nearly always its cause.
fn load<'a, T>(
    sheet: &mut Sheet<'a>,
    rejected: Code,
    parse: fn(&[u8]) -> Result<T, Failure>,
) -> Option<(Document<'a>, T)> {
    let bytes = &sheet.source.bytes;
    let (document, is_wide) = (Document::parse(bytes), text::check_mark(sheet));
    let readable = document.as_ref().ok().filter(|_| !is_wide);
    readable.inspect(|document| text::check(sheet, document));
    let slip = sheet
        .findings
        .first()
        .map(|slip| (slip.line.unwrap_or(1), slip.message.clone()));
    readable.inspect(|document| entries::check(sheet, document));
    let failure = match document.and_then(|document| Ok((document, parse(bytes)?))) {
        Ok(loaded) => return Some(loaded),
        Err(failure) => failure,
    };
    let message = match slip {
        _ if failure.undefined => failure.to_string(),
        _ if bytes.is_empty() => "the file is empty".into(),
        Some((line, slip)) if slip != failure.cause => {
            format!("{failure}, probably because of line {line}: {slip}")
        }
        _ => failure.to_string(),
    };
    sheet.add(
        if failure.undefined {
            Code::Undefined
        } else {
            rejected
        },
        failure.offset,
        message,
    );
    None
}
