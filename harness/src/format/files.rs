//! Reading the harness's own files.

use std::fs;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::without_position;
use crate::{Error, Kind, Result};

/// No case, config, baseline, manifest or list of clips may be larger.
pub const MAX_TEXT_BYTES: u64 = 32 << 20;

/// For a file that begins with UTF-16's byte-order mark.
pub fn utf16_complaint(bytes: &[u8]) -> Option<&'static str> {
    let cause = "this is UTF-16, as PowerShell 5 writes with `>`; save it as UTF-8, or let \
                 m2parity write it with --out";
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]).then_some(cause)
}

/// UTF-8, without a byte-order mark.
pub fn decode(bytes: Vec<u8>, file: &Path) -> Result<String> {
    if let Some(cause) = utf16_complaint(&bytes) {
        return Err(Kind::Io.error(cause).in_file(file));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok(text
            .strip_prefix('\u{FEFF}')
            .map(Into::into)
            .unwrap_or(text)),
        Err(error) => {
            let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
            Err(Kind::Io
                .error("this is not UTF-8 text; save the file as UTF-8")
                .in_file(file)
                .at_line(line))
        }
    }
}

pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

pub fn read_text(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(file)
        .and_then(|open| open.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io(file))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Kind::Io
            .error(format!(
                "larger than the limit of {} MiB",
                MAX_TEXT_BYTES >> 20
            ))
            .in_file(file));
    }
    decode(bytes, file)
}

pub fn parse_json<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Kind::Usage
            .error(without_position(&error))
            .in_file(file)
            .at_line(error.line())
    })
}

pub fn parse_toml<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = error
            .span()
            .map(|span| line_at(text.as_bytes(), span.start));
        Kind::Usage
            .error(error.message())
            .in_file(file)
            .at_line(line)
    })
}

/// Just the version of a stored file, which can be read whatever else a later release has added.
#[derive(serde::Deserialize)]
pub struct Versioned {
    pub version: u32,
}

pub fn check_version(found: Option<u32>, known: u32, file: &Path) -> Result<()> {
    match found.filter(|&found| found != known) {
        Some(found) => Err(Kind::Usage
            .error(format!(
                "this has format version {found}, and this m2parity reads {known}; upgrade it"
            ))
            .in_file(file)),
        None => Ok(()),
    }
}
