//! A pack's registration script, and the races that it creates (script.modes).

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::script::{self, Call, Mention, Registration, Registrations, STAGES, ScriptError};
use super::{Pack, ResourceError, normalise};

/// The resource path of the registration script.
pub const SCRIPT: &str = "playersettingmodule.py";

/// What a pack's script registers. A pack without one has an empty one.
#[derive(Default)]
pub struct Script {
    pub(super) races: BTreeMap<u32, Vec<Registration>>,
    /// The flags that no define set and that decide a registration.
    pub assumed_false: Vec<Mention>,
    /// The resource paths that were read or looked for.
    pub consulted: Vec<String>,
    /// Why a script that is there gives no race.
    pub failure: Option<ScriptFailure>,
}

impl Script {
    /// The calls that change a race, with their file names made whole, if the script creates it.
    pub fn calls(&self, race: u32) -> Option<&[Registration]> {
        self.races.get(&race).map(Vec::as_slice)
    }
}

/// Why the player races are unknown. Those of `npclist.txt` load all the same.
#[derive(Clone, Debug)]
pub enum ScriptFailure {
    /// The script cannot be read or evaluated.
    Error(ResourceError),
    /// Registrations depend on these constants, of which there is at least one.
    UnknownConstants(Vec<Mention>),
    /// The script in this file creates no race, so the client's executable must.
    CreatesNoRace(PathBuf),
}

impl ScriptFailure {
    /// The error for whoever needs a player race.
    pub fn to_error(&self) -> ResourceError {
        match self {
            Self::Error(error) => error.clone(),
            Self::UnknownConstants(constants) => {
                let names = Vec::from_iter(constants.iter().map(|it| it.name.as_str()));
                let cause = format!(
                    "no number is known for {}; give each with --define NAME=N, or in \
                     m2parity.toml\n{}",
                    names.join(", "),
                    defines_to_paste(constants)
                );
                ResourceError::new(&*constants[0].file, Some(constants[0].line), cause)
            }
            Self::CreatesNoRace(file) => {
                let cause = "the script creates no race, so this client registers its players in \
                    its executable or a native module; `m2parity draft` writes a script for them";
                ResourceError::new(file, None, cause)
            }
        }
    }
}

/// A table for `m2parity.toml`, in which each `N` is to be replaced by a number.
pub fn defines_to_paste(constants: &[Mention]) -> String {
    let mut table = "[defines]".to_owned();
    for constant in constants {
        table += &format!("\n\"{}\" = N", constant.name);
    }
    table
}

impl Pack {
    pub(super) fn evaluate_script(&self) -> Script {
        let mut script = Script {
            consulted: vec![SCRIPT.into()],
            ..Script::default()
        };
        script.failure = self.fill_script(&mut script).err();
        script
    }

    fn fill_script(&self, script: &mut Script) -> Result<(), ScriptFailure> {
        let Some(file) = self.find(SCRIPT).map_err(ScriptFailure::Error)? else {
            return Ok(());
        };
        let registrations = self.run_script(file, &mut script.consulted)?;
        script.assumed_false = registrations.assumed_false;
        script.races = calls_by_race(registrations.calls);
        if script.races.is_empty() {
            return Err(ScriptFailure::CreatesNoRace(self.files().locate(file)));
        }
        Ok(())
    }

    fn run_script(
        &self,
        file: &Path,
        consulted: &mut Vec<String>,
    ) -> Result<Registrations, ScriptFailure> {
        let source = self.read_python(file).map_err(ScriptFailure::Error)?;
        let names_races = source.bytes.contains_str("CreateRace");
        let folder = file.parent().unwrap_or(Path::new("")).to_string_lossy();
        let (consulted, unreadable) = (RefCell::new(consulted), RefCell::new(None));
        let sibling = |module: &str| {
            let beside = normalise(format!("{folder}/{module}.py").trim_start_matches('/'));
            let read = self.read_module(module, beside, &mut consulted.borrow_mut());
            read.unwrap_or_else(|error| {
                unreadable.replace(Some(error));
                None
            })
        };
        let evaluated = script::evaluate(source, &sibling, &self.defines);
        if let Some(error) = unreadable.take() {
            return Err(ScriptFailure::Error(error));
        }
        let shown = self.files().locate(file);
        evaluated.map_err(|error| match error {
            ScriptError::Failed { file, line, cause } => {
                ScriptFailure::Error(ResourceError::new(&*file, Some(line), cause))
            }
            ScriptError::UnknownConstants(constants) => ScriptFailure::UnknownConstants(constants),
            ScriptError::NoStages if names_races => {
                let cause = format!(
                    "the script defines no `{STAGES}`; add one that maps \"INIT\" to a function"
                );
                ScriptFailure::Error(ResourceError::new(shown, Some(1), cause))
            }
            ScriptError::NoStages => ScriptFailure::CreatesNoRace(shown),
        })
    }

    /// A module from beside the script, or else from any archive, as when a patch holds the script.
    fn read_module(
        &self,
        module: &str,
        beside: String,
        consulted: &mut Vec<String>,
    ) -> Result<Option<script::Source>, ResourceError> {
        let anywhere = normalise(&format!("{module}.py"));
        let own = self.find(&beside)?;
        let other = self.find(&anywhere)?;
        let other = other.filter(|&file| Some(file) != own && !is_of_python(file));
        let (path, file) = match (own, other) {
            (None, Some(_)) => (anywhere, other),
            (Some(_), Some(_)) if self.index.is_chosen_by_rule(&anywhere)? => (anywhere, other),
            _ => (beside, own),
        };
        consulted.push(path);
        file.map(|file| self.read_python(file)).transpose()
    }

    fn read_python(&self, file: &Path) -> Result<script::Source, ResourceError> {
        let source = self.read_text_file(file)?;
        Ok(script::Source {
            path: source.path.to_string_lossy().into(),
            bytes: source.bytes,
        })
    }
}

/// A client's folder `lib` holds Python's own modules, which the evaluator has a rule for.
fn is_of_python(file: &Path) -> bool {
    normalise(&file.to_string_lossy()).starts_with("lib/")
}

/// The script's calls for each race that it creates, with file names made whole.
fn calls_by_race(calls: Vec<Registration>) -> BTreeMap<u32, Vec<Registration>> {
    let mut races: BTreeMap<u32, Vec<Registration>> = BTreeMap::new();
    let (mut selected, mut prefix) = (None, String::new());
    for mut registration in calls {
        match &mut registration.call {
            Call::CreateRace(race) => _ = races.entry(*race as u32).or_default(),
            Call::SelectRace(race) => selected = Some(*race as u32),
            Call::SetPathName(path) => prefix = std::mem::take(path),
            call => {
                make_file_whole(call, &prefix);
                if let Some(calls) = selected.and_then(|race| races.get_mut(&race)) {
                    calls.push(registration);
                }
            }
        }
    }
    races
}

fn make_file_whole(call: &mut Call, prefix: &str) {
    match call {
        Call::LoadLocalRaceData(file) => *file = normalise(file),
        Call::LoadRaceData(file) | Call::RegisterMotionData { file, .. } => {
            let prefix = if file.starts_with('.') { "" } else { prefix };
            *file = normalise(&format!("{prefix}{file}"));
        }
        _ => {}
    }
}
