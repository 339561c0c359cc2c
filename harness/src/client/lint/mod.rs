//! What the client silently gets wrong in a pack.
//! Each file here is a family of checks on what the engine read.

mod entries;
mod motlist;
mod race;
mod references;
mod resource;
mod script;
mod text;
mod timing;

use std::cell::OnceCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use m2parity_engine::resource::text::LineIndex;
use m2parity_engine::resource::{Folder, Origin, Pack, ResourceError, Source};

use crate::Result;
use crate::format::config::lint::Settings;
use crate::format::lint_code::{Code, Severity};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub code: Code,
    /// As a message shows it. The pack's folder, for a finding about all of it.
    pub file: PathBuf,
    pub line: Option<u32>,
    pub message: String,
}

impl Finding {
    fn new(code: Code, file: impl Into<PathBuf>, line: Option<u32>, message: impl Display) -> Self {
        Self {
            code,
            file: file.into(),
            line,
            message: message.to_string(),
        }
    }

    fn at(code: Code, origin: &Origin, message: impl Display) -> Self {
        Self::new(code, &*origin.file, Some(origin.line), message)
    }

    fn of_error(code: Code, ResourceError { file, line, cause }: ResourceError) -> Self {
        Self::new(code, file, line, cause)
    }

    /// Its file as a path for [`Pack::files`].
    pub fn file_in(&self, pack: &Pack) -> &Path {
        self.file
            .strip_prefix(folder_of(pack))
            .unwrap_or(&self.file)
    }
}

fn folder_of(pack: &Pack) -> PathBuf {
    pack.files().locate(Path::new(""))
}

/// One file, and what has been found in it.
struct Sheet<'a> {
    source: &'a Source,
    lines: OnceCell<LineIndex>,
    findings: Vec<Finding>,
}

impl<'a> Sheet<'a> {
    fn add(&mut self, code: Code, offset: usize, message: impl Display) {
        let line = self
            .lines
            .get_or_init(|| LineIndex::new(&self.source.bytes))
            .line_at(offset);
        self.findings
            .push(Finding::new(code, &self.source.path, Some(line), message));
    }

    /// What `check` finds in the file that a resource path names.
    fn check(pack: &Pack, path: &str, check: impl FnOnce(&mut Sheet)) -> Vec<Finding> {
        match pack.read(path) {
            Ok(Some(source)) => {
                let mut sheet = Sheet {
                    source: &source,
                    lines: OnceCell::new(),
                    findings: Vec::new(),
                };
                check(&mut sheet);
                sheet.findings
            }
            Ok(None) => Vec::new(),
            Err(error) => vec![Finding::of_error(Code::Unreadable, error)],
        }
    }
}

pub struct Report {
    /// Sorted by code, so the gravest come first.
    pub findings: Vec<Finding>,
    /// How many more the settings allow.
    pub allowed: usize,
    pub motion_files: usize,
    pub races: usize,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.code.about().severity == severity)
            .count()
    }
}

/// Reports the given codes, or all if none is given.
pub fn run(pack: &Pack, settings: &Settings, only: &[Code]) -> Result<Report> {
    let mut findings = script::check(pack)?;
    let scriptless = pack.script().is_err().then(|| {
        Pack::new(
            Folder(folder_of(pack)),
            pack.listed_clips().clone(),
            Default::default(),
        )
        .without_script()
    });
    let pack = scriptless.as_ref().unwrap_or(pack);

    let races = race::Races::load(pack, &settings.horses)?;
    let motions = pack.paths_ending(".msa")?;
    findings.extend(resource::check(pack, &motions, &races)?);
    findings.extend(motlist::check(pack, &races)?);
    findings.extend(races.check());

    // Races that share a folder share its faults.
    findings.sort();
    findings.dedup();
    findings.retain(|finding| only.is_empty() || only.contains(&finding.code));
    let found = findings.len();
    findings.retain(|finding| !settings.allows(finding.code, finding.file_in(pack)));
    Ok(Report {
        allowed: found - findings.len(),
        findings,
        motion_files: motions.len(),
        races: races.loaded().count(),
    })
}
