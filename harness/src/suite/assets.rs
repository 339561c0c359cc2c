//! A pack as the harness opens it: with its `clips.yaml`, and with a folder to give to a subject.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use m2parity_engine::resource::script::Defines;
use m2parity_engine::resource::{ClipList, Files, Folder, MAX_FILE_BYTES, Pack, normalise};
use tempfile::TempDir;

use super::builtin::BuiltIn;
use super::output;
use crate::format::files;
use crate::format::yaml::{self, Segment};
use crate::{Error, Kind, Result};

pub const CLIPS_FILE: &str = "clips.yaml";

pub struct Assets {
    pub pack: Arc<Pack>,
    pub defines: Defines,
    /// Nothing for the embedded pack.
    on_disk: Option<PathBuf>,
    unpacked: OnceLock<Result<TempDir>>,
}

impl Assets {
    pub fn open(folder: &Path, defines: &Defines) -> Result<Self> {
        let absolute = dunce::canonicalize(folder)
            .ok()
            .filter(|folder| folder.is_dir());
        let absolute = absolute.ok_or_else(|| {
            Kind::Usage
                .error("there is no such folder of assets")
                .in_file(folder)
        })?;
        Self::new(Folder(folder.into()), Some(absolute), defines)
    }

    pub(super) fn built_in(name: &str, defines: &Defines) -> Option<Result<Self>> {
        let files = BuiltIn(Path::new("cases/assets").join(name));
        files
            .list(Path::new(""))
            .is_ok()
            .then(|| Self::new(files, None, defines))
    }

    fn new(
        files: impl Files + 'static,
        on_disk: Option<PathBuf>,
        defines: &Defines,
    ) -> Result<Self> {
        let clips = read_clips(&files)?;
        let pack = Arc::new(Pack::new(files, clips, defines.clone()));
        Ok(Self {
            pack,
            defines: defines.clone(),
            on_disk,
            unpacked: OnceLock::new(),
        })
    }

    /// An absolute path. The embedded pack is unpacked to a temporary folder, which lasts as long as this value.
    pub fn folder(&self) -> Result<&Path> {
        if let Some(folder) = &self.on_disk {
            return Ok(folder);
        }
        let unpack = || {
            let folder =
                TempDir::with_prefix("m2parity-").map_err(Error::io(std::env::temp_dir()))?;
            self.copy(self.pack.all_files()?, folder.path())
                .map(|()| folder)
        };
        self.unpacked
            .get_or_init(unpack)
            .as_ref()
            .map(TempDir::path)
            .map_err(Clone::clone)
    }

    /// Copies files of the pack to the same places under another folder.
    pub fn copy<'a>(&self, files: impl IntoIterator<Item = &'a Path>, to: &Path) -> Result<()> {
        files.into_iter().try_for_each(|file| {
            let source = self.pack.files();
            output::write(
                &to.join(file),
                source
                    .read(file, MAX_FILE_BYTES)
                    .map_err(Error::io(source.locate(file)))?,
            )
        })
    }

    /// What a run on this pack assumed, for the user to be told once.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(folder) = &self.on_disk {
            if let [first, rest @ ..] = &self.pack.stand_ins()[..] {
                notes.push(format!(
                    "{}: MotionDuration stood in for the length of {} motion(s) whose clips are neither present nor in \
                     {CLIPS_FILE}, such as {first}",
                    folder.file_name().unwrap_or_default().display(),
                    rest.len() + 1
                ));
            }
            if let Some(script) = self
                .pack
                .script_if_read()
                .filter(|script| !script.assumed_false.is_empty())
            {
                let flags =
                    Vec::from_iter(script.assumed_false.iter().map(String::as_str)).join(", ");
                notes.push(format!(
                    "the script's flags were assumed false (set one with --define NAME=1): {flags}"
                ));
            }
        }
        notes
    }
}

fn read_clips(files: &impl Files) -> Result<ClipList> {
    let path = files.locate(Path::new(CLIPS_FILE));
    let text = match files.read(Path::new(CLIPS_FILE), files::MAX_TEXT_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(ClipList::new()),
        read => files::decode(read.map_err(Error::io(&path))?, &path)?,
    };
    let listed: Option<yaml::Pairs<String, Option<f32>>> = yaml::parse(&text, &path)?;
    let mut clips = ClipList::new();
    for (clip, seconds) in listed.into_iter().flat_map(|pairs| pairs.0) {
        let cause = match clips.insert(normalise(&clip), seconds) {
            _ if seconds.is_some_and(|seconds| !(seconds.is_finite() && seconds >= 0.0)) => {
                "needs a length in seconds, 0 or more"
            }
            Some(earlier) if earlier != seconds => "is listed twice, with different lengths",
            _ => continue,
        };
        let line = yaml::line_of(&text, &[Segment::Key(&clip)]);
        return Err(Kind::Resource
            .error(format!("`{clip}` {cause}"))
            .in_file(path)
            .at_line(line));
    }
    Ok(clips)
}

/// The text of a `clips.yaml`.
pub fn clips_to_yaml(clips: &BTreeMap<String, Option<f32>>) -> String {
    let lines = clips.iter().map(|(clip, seconds)| {
        format!(
            "{}: {}\n",
            crate::format::json::to_string(clip),
            crate::format::json::to_string(seconds)
        )
    });
    "# Clip lengths in seconds; null is a missing clip.\n".to_owned() + &lines.collect::<String>()
}
