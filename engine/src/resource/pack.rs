//! A pack: an unpacked client, and the resources loaded from it so far.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::cache::Cache;
use super::index::Index;
use super::npclist::{self, NpcList};
use super::registry::{self, RaceLookup, Registry};
use super::script::{self, Defines, Registration};
use super::{
    ClipList, ClipNotes, EventEffect, Failure, Files, KnownClip, MotionData, ProjectileData,
    Reading, ResourceError, normalise, sound_script_of, text,
};
use crate::rule::rule;
use crate::{Branches, Mistakes};

pub const SCRIPT: &str = "playersettingmodule.py";

/// No text resource may be larger.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// Loads each resource on first use and keeps it. Share one between worlds and threads.
pub struct Pack {
    pub(super) index: Index,
    listed_clips: ClipList,
    clip_notes: Mutex<ClipNotes>,
    defines: Defines,
    script: OnceLock<Result<Script, ResourceError>>,
    npc_list: OnceLock<Result<NpcList, ResourceError>>,
    motions: Cache<(String, Mistakes), Arc<MotionLookup>>,
    projectiles: Cache<(String, Mistakes), Loaded<ProjectileData>>,
    races: Cache<(u32, Mistakes), Arc<RaceLookup>>,
    pub(super) clip_files: Cache<String, KnownClip>,
}

#[derive(Default)]
pub struct Script {
    pub(super) races: BTreeMap<u32, Vec<Registration>>,
    /// The flags that the script tested and that no define set.
    pub assumed_false: BTreeSet<String>,
    /// The resource paths that were read or looked for.
    pub consulted: Vec<String>,
}

impl Script {
    /// The calls that change a race, if the script creates it.
    pub fn calls(&self, race: u32) -> Option<&[Registration]> {
        self.races.get(&race).map(Vec::as_slice)
    }
}

/// A file of the pack.
pub struct Source {
    /// As a message shows it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Source {
    /// Tells a file that the client rejects (the inner error) from one on which it is undefined (the outer).
    pub(super) fn judge<T>(
        &self,
        read: Result<T, Failure>,
    ) -> Result<Result<T, ResourceError>, ResourceError> {
        let failure = match read {
            Ok(value) => return Ok(Ok(value)),
            Err(failure) => failure,
        };
        let line = text::LineIndex::new(&self.bytes).line_at(failure.offset);
        let error = ResourceError::new(&self.path, Some(line), &failure);
        if failure.undefined {
            Err(error)
        } else {
            Ok(Err(error))
        }
    }
}

#[derive(Debug)]
pub struct MotionLookup {
    pub outcome: Loaded,
    pub(crate) loaded_by: Branches,
}

#[derive(Clone, Debug)]
pub enum Loaded<T = Arc<MotionData>> {
    Ok(T),
    Absent,
    /// The client fails to load it, and goes on without it.
    Rejected(ResourceError),
}

impl Pack {
    pub fn new(files: impl Files + 'static, clips: ClipList, defines: Defines) -> Self {
        Self {
            index: Index::new(Box::new(files)),
            listed_clips: clips,
            clip_notes: Mutex::default(),
            defines,
            script: OnceLock::new(),
            npc_list: OnceLock::new(),
            motions: Cache::default(),
            projectiles: Cache::default(),
            races: Cache::default(),
            clip_files: Cache::default(),
        }
    }

    /// The pack as if it had no script, so that the other races load where that cannot be evaluated.
    #[must_use]
    pub fn without_script(self) -> Self {
        Self {
            script: OnceLock::from(Ok(Script::default())),
            ..self
        }
    }

    /// The list of clips that the pack was given.
    pub fn listed_clips(&self) -> &ClipList {
        &self.listed_clips
    }

    /// The stand-ins and outdated lines that the pack has met so far.
    pub fn clip_notes(&self) -> ClipNotes {
        self.notes().clone()
    }

    pub(super) fn notes(&self) -> MutexGuard<'_, ClipNotes> {
        let notes = self.clip_notes.lock();
        notes.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn files(&self) -> &dyn Files {
        &*self.index.files
    }

    /// Every file, as a path for [`Self::files`].
    pub fn all_files(&self) -> Result<Vec<&Path>, ResourceError> {
        self.index.all()
    }

    /// A resource path for each file whose name has this ending in lower case.
    pub fn paths_ending(&self, ending: &str) -> Result<Vec<String>, ResourceError> {
        let mut paths = Vec::new();
        for file in self.all_files()? {
            let own = normalise(&file.to_string_lossy());
            if own.ends_with(ending) {
                let under_root = own.split_once('/').map_or("", |(_, rest)| rest);
                let usual = [&*own, under_root]
                    .into_iter()
                    .find(|path| path.starts_with("ymir work/"));
                // A file that an earlier root hides can only be named from the pack's own folder.
                paths.push(match usual {
                    Some(usual) if self.find(usual)? == Some(file) => format!("d:/{usual}"),
                    _ => own,
                });
            }
        }
        Ok(paths)
    }

    /// The file that a resource path names, as a path for [`Self::files`].
    pub fn find(&self, path: &str) -> Result<Option<&Path>, ResourceError> {
        self.index.find(&normalise(path))
    }

    pub(super) fn read_file(&self, file: &Path, limit: u64) -> Result<Source, ResourceError> {
        let path = self.files().locate(file);
        match self.files().read(file, limit) {
            Ok(bytes) => Ok(Source { path, bytes }),
            Err(error) => Err(ResourceError::new(path, None, error)),
        }
    }

    /// The text resource that a resource path names, if it is there.
    pub fn read(&self, path: &str) -> Result<Option<Source>, ResourceError> {
        self.find(path)?
            .map(|file| self.read_file(file, MAX_TEXT_BYTES))
            .transpose()
    }

    pub fn script(&self) -> Result<&Script, ResourceError> {
        self.script
            .get_or_init(|| self.evaluate_script())
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The script, if anything has needed it yet.
    pub fn script_if_read(&self) -> Option<&Script> {
        self.script.get()?.as_ref().ok()
    }

    fn evaluate_script(&self) -> Result<Script, ResourceError> {
        let consulted = RefCell::new(vec![SCRIPT.to_owned()]);
        let Some(file) = self.find(SCRIPT)? else {
            return Ok(Script {
                consulted: consulted.take(),
                ..Script::default()
            });
        };
        let read = |file| {
            let Source { path, bytes } = self.read_file(file, MAX_TEXT_BYTES)?;
            Ok(script::Source {
                path: path.to_string_lossy().into(),
                bytes,
            })
        };
        let folder = file.parent().unwrap_or(Path::new("")).to_string_lossy();
        let unreadable = RefCell::new(None);
        let sibling = |module: &str| {
            let path = normalise(format!("{folder}/{module}.py").trim_start_matches('/'));
            let source = self.find(&path).and_then(|file| file.map(read).transpose());
            consulted.borrow_mut().push(path);
            source.unwrap_or_else(|error| unreadable.replace(Some(error)).and(None))
        };
        let evaluated = script::evaluate(read(file)?, &sibling, &self.defines);
        unreadable.take().map_or(Ok(()), Err)?;
        let script = evaluated
            .map_err(|error| ResourceError::new(&*error.file, Some(error.line), error.cause))?;
        let races = registry::calls_by_race(script.calls);
        Ok(Script {
            races,
            assumed_false: script.assumed_false,
            consulted: consulted.take(),
        })
    }

    pub(super) fn npc_list(&self) -> Result<&NpcList, ResourceError> {
        let read = || {
            Ok(self
                .read(npclist::FILE)?
                .map(|source| NpcList::parse(&source.bytes))
                .unwrap_or_default())
        };
        self.npc_list
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The races that the script creates or `npclist.txt` names. Not all of them need load.
    pub fn race_numbers(&self) -> Result<BTreeSet<u32>, ResourceError> {
        Ok(self
            .script()?
            .races
            .keys()
            .chain(self.npc_list()?.names.keys())
            .copied()
            .collect())
    }

    /// The line of `npclist.txt` that names a race.
    pub fn npc_line(&self, race: u32) -> Option<u32> {
        self.npc_list().ok()?.lines.get(&race).copied()
    }

    pub fn race(&self, number: u32, mistakes: Mistakes) -> Result<Arc<RaceLookup>, ResourceError> {
        let mistakes = mistakes.while_loading();
        let load = || Registry::load(self, number, mistakes).map(Arc::new);
        self.races.get_or_load_in_parallel((number, mistakes), load)
    }

    /// An .msa with its sound script.
    pub fn motion(
        &self,
        path: &str,
        mistakes: Mistakes,
    ) -> Result<Arc<MotionLookup>, ResourceError> {
        let (path, mistakes) = (normalise(path), mistakes.while_loading());
        let load = || {
            let mut reading = Reading::new(mistakes);
            let outcome = self.load_motion(&path, &mut reading)?;
            Ok(Arc::new(MotionLookup {
                outcome,
                loaded_by: reading.branches,
            }))
        };
        self.motions.get_or_load((path.clone(), mistakes), load)
    }

    /// An .msf.
    pub fn projectile(
        &self,
        path: &str,
        mistakes: Mistakes,
    ) -> Result<Loaded<ProjectileData>, ResourceError> {
        let (path, mistakes) = (normalise(path), mistakes.while_loading());
        let load = || {
            let Some(source) = self.read(&path)? else {
                return Ok(Loaded::Absent);
            };
            let read = source.judge(Reading::new(mistakes).msf(&source.bytes))?;
            Ok(read.map_or_else(Loaded::Rejected, Loaded::Ok))
        };
        self.projectiles.get_or_load((path.clone(), mistakes), load)
    }

    fn load_motion(&self, path: &str, reading: &mut Reading) -> Result<Loaded, ResourceError> {
        let Some(source) = self.read(path)? else {
            return Ok(Loaded::Absent);
        };
        let mut data = match source.judge(reading.msa(&source.bytes))? {
            Ok(data) => data,
            Err(error) => return Ok(Loaded::Rejected(error)),
        };
        if let Some(source) = self.read(&sound_script_of(path))? {
            let sounds = source.judge(reading.mss(&source.bytes))?;
            rule!(
                reading,
                if sounds.is_ok() {
                    "mss.file:read"
                } else {
                    "mss.file:incomplete"
                }
            );
            data.sounds = sounds.unwrap_or_default();
        }
        for event in &mut data.events {
            if let EventEffect::Fly {
                file, projectile, ..
            } = &mut event.effect
                && let Loaded::Ok(loaded) = self.projectile(file, reading.mistakes)?
            {
                *projectile = Some(loaded);
            }
        }
        (data.file, data.loaded_by) = (path.into(), reading.branches);
        Ok(Loaded::Ok(Arc::new(data)))
    }
}
