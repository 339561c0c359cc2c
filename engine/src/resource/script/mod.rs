//! Finds the `chrmgr` calls that `playersettingmodule.py` makes, without a Python interpreter (docs/scripts.md).
//!
//! `syntax` turns bytes into a tree, `run` walks it, and `library` is what a script can call.

mod library;
mod run;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, mpsc};
use std::{panic, thread};

/// A script, or a module from its folder.
#[derive(Clone, Debug)]
pub struct Source {
    /// What errors and calls show.
    pub path: Arc<str>,
    pub bytes: Vec<u8>,
}

/// Values for attributes of modules, such as `app.ENABLE_WOLFMAN_CHARACTER` or `chr.MOTION_MODE_CLAW`.
pub type Defines = BTreeMap<String, i64>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registrations {
    pub calls: Vec<Registration>,
    /// Flags such as `app.ENABLE_X` or `localeInfo.IsYMIR()` that a condition tested and that were taken as 0.
    pub assumed_false: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    pub file: Arc<str>,
    pub line: u32,
    pub call: Call,
}

/// A call on `chrmgr` with its arguments as the script gave them. Strings are decoded from Windows-949.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Call {
    CreateRace(i64),
    SelectRace(i64),
    SetPathName(String),
    LoadRaceData(String),
    LoadLocalRaceData(String),
    RegisterMotionMode(i64),
    /// Also `RegisterCacheMotionData`.
    RegisterMotionData {
        mode: i64,
        motion: i64,
        file: String,
        weight: Option<i64>,
    },
    SetMotionRandomWeight {
        mode: i64,
        motion: i64,
        variant: i64,
        weight: i64,
    },
    RegisterNormalAttack {
        mode: i64,
        motion: i64,
    },
    /// Also `ReserveComboAttackNew`.
    ReserveComboAttack {
        mode: i64,
        combo_type: i64,
        count: i64,
    },
    /// Also `RegisterComboAttackNew`.
    RegisterComboAttack {
        mode: i64,
        combo_type: i64,
        index: i64,
        motion: i64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct ScriptError {
    pub file: Arc<str>,
    pub line: u32,
    pub cause: String,
}

/// Room for the deepest evaluation that the limits allow, in a debug build.
const STACK_BYTES: usize = 64 << 20;

/// Runs the stages of `script` that matter and returns their registrations in order.
///
/// `sibling("emotion")` gives `emotion.py` from the script's folder, or `None` for one of the client's built-in modules.
pub fn evaluate(
    script: Source,
    sibling: &dyn Fn(&str) -> Option<Source>,
    defines: &Defines,
) -> Result<Registrations, ScriptError> {
    let file = script.path.clone();
    thread::scope(|scope| {
        // `sibling` need not be `Sync`, so this thread answers for it until the evaluation hangs up.
        let (ask, requests) = mpsc::channel::<String>();
        let (answer, answers) = mpsc::channel();
        let fetch = move |name: &str| {
            ask.send(name.into())
                .ok()
                .and_then(|()| answers.recv().ok().flatten())
        };
        let evaluation = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, move || {
                run::Machine::new(&fetch, defines).run(script)
            })
            .map_err(|error| ScriptError {
                file,
                line: 1,
                cause: format!("cannot start a thread: {error}"),
            })?;
        for name in requests {
            answer.send(sibling(&name)).ok();
        }
        evaluation
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
