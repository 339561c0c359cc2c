//! Reading every motion file, sound script and model, registered or not.

use m2parity_engine::resource::text::Document;
use m2parity_engine::resource::{
    Failure, Model, MotionData, Pack, ProjectileData, parse_sounds, sound_script_of,
};
use rayon::prelude::*;

use super::races::{Races, Use};
use super::timing::{self, Timing};
use super::{Finding, Findings, Sheet, entries, failure, references, text, travel};
use crate::format::lint_code::Code;
use crate::words::{Phrase, phrase};

pub fn check(pack: &Pack, motions: &[String], models: &[String], races: &Races) -> Findings {
    let uses = races.uses();
    let motions = motions.par_iter().map(|path| {
        let file = pack.find(path).ok().flatten();
        let used = file.and_then(|file| uses.get(file)).copied();
        check_motion(pack, path, used.unwrap_or_default())
    });
    let models = models
        .par_iter()
        .map(|path| Sheet::check(pack, path, check_model));
    motions
        .chain(models)
        .reduce(Findings::default, |mut all, more| {
            all.append(more);
            all
        })
}

fn check_motion(pack: &Pack, path: &str, used: Use) -> Findings {
    let mut timing = None;
    let mut found = Sheet::check(pack, path, |sheet| {
        let Some((document, data)) = load(sheet, Code::LoadFails, MotionData::parse) else {
            return;
        };
        let root = document.root();
        references::check_events(pack, sheet, &data);
        let length = references::check_clip(pack, sheet, root, &data);
        timing = length.and_then(|length| Timing::new(&data, length, used.ending));
        timing::check(sheet, root, &data, timing.as_ref(), used);
        travel::check(pack, sheet, root, &data, used);
    });
    let sounds = |sheet: &mut Sheet| check_sounds(pack, sheet, timing.as_ref());
    found.append(Sheet::check(pack, &sound_script_of(path), sounds));
    found
}

fn check_sounds(pack: &Pack, sheet: &mut Sheet, timing: Option<&Timing>) {
    let Some((document, sounds)) = load(sheet, Code::SoundsLost, parse_sounds) else {
        return;
    };
    let entries = document.root().numbered_entries("SoundData", sounds.len());
    for (sound, entry) in sounds.iter().zip(entries.iter().flatten()) {
        references::check_audio(pack, sheet, entry.offset, &sound.file);
        if let Some(timing) = timing {
            timing.check_cue(sheet, entry.offset, phrase!("lint.the-sound"), sound.frame);
        }
    }
}

fn check_model(sheet: &mut Sheet) {
    if let Some((document, model)) = load(sheet, Code::LoadFails, Model::parse)
        && let Some(offset) = model.hidden_by
        && document.root().child("AttachingData").is_some()
    {
        sheet.add(Code::HiddenSpheres, offset, phrase!("lint.hidden-spheres"));
    }
}

pub fn check_projectile(sheet: &mut Sheet) {
    load(sheet, Code::LoadFails, ProjectileData::parse);
}

/// Checks a file's text and reads it. `rejected` is the code for a file that the client drops.
fn load<'a, T>(
    sheet: &mut Sheet<'a>,
    rejected: Code,
    parse: fn(&[u8]) -> Result<T, Failure>,
) -> Option<(Document<'a>, T)> {
    let bytes = &sheet.source.bytes;
    let (document, is_wide) = (Document::parse(bytes), text::check_mark(sheet));
    let readable = document.as_ref().ok().filter(|_| !is_wide);
    if let Some(document) = readable {
        text::check(sheet, document);
    }
    let first_slip = sheet.found.findings.first().cloned();
    if let Some(document) = readable {
        entries::check(sheet, document);
    }
    let failure = match document.and_then(|document| Ok((document, parse(bytes)?))) {
        Ok(loaded) => return Some(loaded),
        Err(failure) => failure,
    };
    let cause = failure::describe(&failure.cause);
    if failure.undefined {
        sheet.add(Code::Undefined, failure.offset, cause);
    } else if bytes.is_empty() {
        sheet.add(rejected, failure.offset, phrase!("lint.empty-file"));
    } else {
        sheet.add(rejected, failure.offset, with_slip(cause, first_slip));
    }
    None
}

/// The first slip in a file's text is nearly always why it fails.
fn with_slip(cause: Phrase, slip: Option<Finding>) -> Phrase {
    match slip {
        Some(slip) if slip.message != cause => {
            let line = slip.line.unwrap_or(1);
            phrase!("lint.because-of-slip", cause, line, slip = slip.message)
        }
        _ => cause,
    }
}
