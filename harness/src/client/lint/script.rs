//! The registration script as a whole.

use bstr::ByteSlice;
use m2parity_engine::resource::script::Mention;
use m2parity_engine::resource::{Pack, SCRIPT, ScriptFailure};

use super::{Finding, Findings, Sheet};
use crate::Result;
use crate::format::lint_code::Code;
use crate::words::{Phrase, phrase};

const EMOTIONS: &str = "emotion.py";

pub fn check(pack: &Pack) -> Result<Findings> {
    let script = pack.script();
    let mut found = match &script.failure {
        Some(failure) => Findings {
            findings: describe(failure),
            references: Vec::new(),
        },
        None => check_emotions(pack)?,
    };
    for flag in &script.assumed_false {
        let message = phrase!("lint.assumed-flag", name = &flag.name);
        found.findings.push(at(Code::AssumedFlags, flag, message));
    }
    Ok(found)
}

fn at(code: Code, mention: &Mention, message: Phrase) -> Finding {
    Finding::new(code, &*mention.file, Some(mention.line), message)
}

fn describe(failure: &ScriptFailure) -> Vec<Finding> {
    match failure {
        ScriptFailure::Error(error) => vec![Finding::of_error(Code::Script, error.clone())],
        ScriptFailure::UnknownConstants(constants) => {
            let finding = |constant: &Mention| {
                let message = phrase!("lint.unknown-constant", name = &constant.name);
                at(Code::Script, constant, message)
            };
            constants.iter().map(finding).collect()
        }
        ScriptFailure::CreatesNoRace(file) => {
            let message = phrase!("lint.native-players");
            vec![Finding::new(Code::NativePlayers, file, None, message)]
        }
    }
}

fn check_emotions(pack: &Pack) -> Result<Findings> {
    let mut modules = pack.script().consulted.iter();
    let looked_for = modules.rfind(|path| path.rsplit('/').next() == Some(EMOTIONS));
    if looked_for.map(|path| pack.find(path)).transpose()? != Some(None) {
        return Ok(Findings::default());
    }
    Ok(Sheet::check(pack, SCRIPT, |sheet| {
        let mut spellings = ["import emotion", "from emotion", "emotion"].iter();
        let import = spellings.find_map(|text| sheet.source.bytes.find(text));
        let message = phrase!("lint.missing-emotions");
        sheet.add(Code::MissingEmotions, import.unwrap_or(0), message);
    }))
}
