//! A finding, and gathering those of one file.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use m2parity_engine::resource::text::LineIndex;
use m2parity_engine::resource::{Origin, Pack, ResourceError, Source};

use super::absent::Reference;
use crate::format::lint_code::Code;
use crate::words::{Phrase, phrase};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub code: Code,
    /// As a message shows it. The pack's folder, for a finding about all of it.
    pub file: PathBuf,
    pub line: Option<u32>,
    pub message: Phrase,
}

impl Finding {
    pub(super) fn new(
        code: Code,
        file: impl Into<PathBuf>,
        line: Option<u32>,
        message: Phrase,
    ) -> Self {
        Self {
            code,
            file: file.into(),
            line,
            message,
        }
    }

    pub(super) fn at(code: Code, origin: &Origin, message: Phrase) -> Self {
        Self::new(code, &*origin.file, Some(origin.line), message)
    }

    pub(super) fn of_pack(code: Code, pack: &Pack, message: Phrase) -> Self {
        Self::new(code, folder_of(pack), None, message)
    }

    pub(super) fn of_error(code: Code, error: ResourceError) -> Self {
        let message = phrase!("lint.as-given", cause = error.cause);
        Self::new(code, error.file, error.line, message)
    }

    /// Its file as a path for [`Pack::files`].
    pub fn file_in(&self, pack: &Pack) -> &Path {
        let within = self.file.strip_prefix(folder_of(pack));
        within.unwrap_or(&self.file)
    }
}

fn folder_of(pack: &Pack) -> PathBuf {
    pack.files().locate(Path::new(""))
}

/// The file that a resource path names, as a message shows it.
pub fn locate(pack: &Pack, path: &str) -> PathBuf {
    let file = pack.find(path).ok().flatten();
    pack.files().locate(file.unwrap_or(Path::new(path)))
}

/// What checks have found, and the references that can only be judged all together.
#[derive(Default)]
pub struct Findings {
    pub findings: Vec<Finding>,
    pub references: Vec<Reference>,
}

impl Findings {
    pub fn append(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.references.extend(other.references);
    }
}

/// One file, and what has been found in it.
pub struct Sheet<'a> {
    pub source: &'a Source,
    pub found: Findings,
    lines: OnceCell<LineIndex>,
}

impl Sheet<'_> {
    /// What `check` finds in the file that a resource path names.
    pub fn check(pack: &Pack, path: &str, check: impl FnOnce(&mut Sheet)) -> Findings {
        match pack.read(path) {
            Ok(Some(source)) => {
                let mut sheet = Sheet {
                    source: &source,
                    found: Findings::default(),
                    lines: OnceCell::new(),
                };
                check(&mut sheet);
                sheet.found
            }
            Ok(None) => Findings::default(),
            Err(error) => Findings {
                findings: vec![Finding::of_error(Code::Unreadable, error)],
                references: Vec::new(),
            },
        }
    }

    /// A finding on the line of a byte of this file.
    pub fn finding(&self, code: Code, offset: usize, message: Phrase) -> Finding {
        let lines = self
            .lines
            .get_or_init(|| LineIndex::new(&self.source.bytes));
        Finding::new(
            code,
            &self.source.path,
            Some(lines.line_at(offset)),
            message,
        )
    }

    pub fn add(&mut self, code: Code, offset: usize, message: Phrase) {
        let finding = self.finding(code, offset, message);
        self.found.findings.push(finding);
    }
}
