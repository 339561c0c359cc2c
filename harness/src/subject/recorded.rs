//! A folder of traces as a subject, for ports that can only work from files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Job, Subject};
use crate::format::export::{self, Export};
use crate::format::files;
use crate::format::greeting::{Capabilities, Feature, Greeting};
use crate::format::protocol::Hello;
use crate::format::trace::{self, Reader, TickReader, Trace};
use crate::suite::GOLDEN_ENDINGS;
use crate::{Kind, Result};

/// The greeting of a port that reports less than everything, beside its traces.
pub const GREETING_FILE: &str = "hello.json";

/// The traces that a port wrote into a folder.
pub struct Recorded {
    folder: PathBuf,
    greeting: Greeting,
    /// The cases that the export around the folder lists, if there is one.
    exported: BTreeSet<String>,
}

impl Recorded {
    /// Reads the folder's greeting and the export around it, if it has those.
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.is_dir() {
            return Err(Kind::Usage
                .error("there is no such folder of traces")
                .in_file(folder));
        }
        let file = folder.join(GREETING_FILE);
        let greeting = match file.exists() {
            true => {
                Hello::parse(&files::read_text(&file)?)
                    .map_err(|error| error.in_file(file))?
                    .greeting
            }
            false => Greeting {
                name: "recorded traces".into(),
                capabilities: Capabilities::traces_only(),
            },
        };
        let mut greeting = Greeting {
            capabilities: greeting.capabilities.without_hooks(),
            ..greeting
        };
        let mut exported = BTreeSet::new();
        if let Some(export) = export_around(folder)? {
            greeting.capabilities.aids.extend(export.record.aids);
            exported = export.ids;
        }
        Ok(Self {
            folder: folder.into(),
            greeting,
            exported,
        })
    }
}

/// A folder that is a link has two parents.
fn export_around(folder: &Path) -> Result<Option<Export>> {
    let as_given = folder.file_name().and(folder.parent());
    match as_given.map(Export::find).transpose()?.flatten() {
        Some(export) => Ok(Some(export)),
        None => Export::find(&folder.join("..")),
    }
}

impl Capabilities {
    /// Everything that a trace alone can show.
    pub(super) fn traces_only() -> Self {
        Self::all().without_hooks()
    }

    fn without_hooks(mut self) -> Self {
        self.features
            .retain(|feature| !matches!(feature, Feature::Simulation | Feature::Replication));
        self
    }
}

impl Subject for Recorded {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn run(&mut self, job: Job) -> Result<Option<Trace>> {
        super::run_by_streaming(self, job)
    }

    fn stream(&mut self, job: Job, read: &mut TickReader) -> Result<()> {
        let paths = GOLDEN_ENDINGS.map(|ending| self.folder.join(job.case.id.clone() + ending));
        let mut present = paths.iter().filter(|path| path.exists());
        match (present.next(), present.next()) {
            (Some(path), None) => {
                let mut lines = trace::open(path, Kind::Protocol)?;
                read(&mut Reader::new(&mut lines).with(job.sends()))
            }
            (Some(path), Some(_)) => Err(Kind::Protocol
                .error("there is a .gz of this trace too; keep one of the two")
                .in_file(path)),
            (None, _) if self.exported.contains(&job.case.id) => {
                let cause = format!(
                    "the port wrote no trace of this case, which the export's {} lists; if it \
                     cannot run it, take what it lacks out of {GREETING_FILE}",
                    export::INDEX
                );
                Err(Kind::Subject.error(cause).in_file(&paths[0]))
            }
            (None, _) => Ok(()),
        }
    }
}
