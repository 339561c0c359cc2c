//! The registration script as a whole.

use bstr::ByteSlice;
use m2parity_engine::resource::{Pack, SCRIPT};

use super::{Finding, Sheet};
use crate::Result;
use crate::format::lint_code::Code;

pub fn check(pack: &Pack) -> Result<Vec<Finding>> {
    let script = match pack.script() {
        Ok(script) => script,
        Err(error) => return Ok(vec![Finding::of_error(Code::Script, error)]),
    };
    let emotions = script
        .consulted
        .iter()
        .find(|path| path.rsplit('/').next() == Some("emotion.py"));
    let lacks_emotions = emotions.map(|path| pack.find(path)).transpose()? == Some(None);
    Ok(Sheet::check(pack, SCRIPT, |sheet| {
        let bytes = &sheet.source.bytes;
        if lacks_emotions {
            let import = ["import emotion", "from emotion", "emotion"]
                .iter()
                .find_map(|text| bytes.find(text));
            sheet.add(
                Code::MissingEmotions,
                import.unwrap_or(0),
                "`emotion` is imported, and there is no emotion.py",
            );
        }
        for flag in &script.assumed_false {
            let first_use = bytes.find(flag.trim_end_matches("()")).unwrap_or(0);
            sheet.add(
                Code::AssumedFlags,
                first_use,
                format!("`{flag}` is taken to be false"),
            );
        }
    }))
}
