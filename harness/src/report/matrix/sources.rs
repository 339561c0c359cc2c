//! The config's remarks on rows, and links to the port's code that they name.

use std::path::{Component, Path, PathBuf};

use m2parity_engine::UnknownName;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::format::catalogue::CATALOGUE;
use crate::format::config::Config;
use crate::suite::output;
use crate::words::{Language, say};
use crate::{Error, Kind, Result};

/// What is escaped in a file's name, and in what is a URL already.
const IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const IN_A_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'|')
    .add(b'\\')
    .add(b'`');

#[derive(Serialize)]
pub struct Source {
    /// As the config has it.
    pub text: String,
    /// Nothing if it is neither on the web nor a file that exists.
    pub url: Option<String>,
}

impl Source {
    /// A file is linked from `folder`.
    pub fn of(text: &str, config: &Config, folder: &Path) -> Self {
        let url = if is_on_the_web(text) {
            Some(utf8_percent_encode(text, IN_A_URL).to_string())
        } else {
            locate(text, config).and_then(|(file, anchor)| relative_url(&file, &anchor, folder))
        };
        Self {
            text: text.into(),
            url,
        }
    }
}

fn is_on_the_web(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// The file of `PATH`, `PATH#ANCHOR` or `PATH:LINE`, and the anchor in it.
fn locate(text: &str, config: &Config) -> Option<(PathBuf, String)> {
    let anchored = text
        .rsplit_once('#')
        .map(|(path, anchor)| (path, anchor.into()));
    let numbered = text
        .rsplit_once(':')
        .and_then(|(path, line)| Some((path, format!("L{}", line.parse::<u32>().ok()?))));
    let readings = [Some((text, String::new())), anchored, numbered];
    let readings = readings.into_iter().flatten();
    let mut files = readings.map(|(path, anchor)| (config.folder().join(path), anchor));
    files.find(|(file, _)| file.exists())
}

fn relative_url(file: &Path, anchor: &str, folder: &Path) -> Option<String> {
    let way = pathdiff::diff_paths(output::resolved(file), output::resolved(&folder.join(".")))?;
    let mut parts = Vec::new();
    for part in way.components() {
        // Nothing leads from one drive to another.
        if matches!(part, Component::Prefix(_) | Component::RootDir) {
            return None;
        }
        parts.push(utf8_percent_encode(part.as_os_str().to_str()?, IN_A_NAME).to_string());
    }
    let path = if parts.is_empty() {
        ".".into()
    } else {
        parts.join("/")
    };
    Some(match anchor {
        "" => path,
        _ => format!("{path}#{}", utf8_percent_encode(anchor, IN_A_NAME)),
    })
}

/// Refuses a remark on a row that does not exist, and gives a note for each source that is not
/// found.
pub fn check_remarks(config: &Config, language: Language) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (row, remark) in &config.rows {
        if !CATALOGUE.areas.contains(row) {
            let unknown = UnknownName::among("row", row, &CATALOGUE.areas);
            return Err(Error {
                file: config.file.clone(),
                ..Kind::Usage.error(unknown)
            });
        }
        for source in &remark.sources {
            if !is_on_the_web(source) && locate(source, config).is_none() {
                notes.push(say!(language, "matrix.no_source", row, source));
            }
        }
    }
    Ok(notes)
}
