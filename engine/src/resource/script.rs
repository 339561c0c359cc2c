//! The `chrmgr` calls of `playersettingmodule.py`, which registers the player races.
//!
//! The crate `m2parity-script` evaluates the Python. This tells it what the client's modules hold.

use std::sync::Arc;

use m2parity_script::Parameter::{Int, OptionalInt, Text};
use m2parity_script::{Argument, Constant, Host, Parameter, RecordedCall, Signature, Stages};
pub use m2parity_script::{Defines, Mention, ScriptError, Source};

use crate::{Mode, Motion};

/// The script's dictionary of stages.
pub(super) const STAGES: &str = "loadGameDataDict";

const CLIENT: Host = Host {
    script: "playersettingmodule",
    stages: Stages {
        table: STAGES,
        first: "INIT",
        skipped: &["SOUND", "EFFECT", "SKILL", "NPC"],
    },
    modules: &["app", "chr", "chrmgr", "skill"],
    unread_modules: &["locale", "localeInfo"],
    registry: "chrmgr",
    registrars: &[
        takes("CreateRace", &[Int]),
        takes("SelectRace", &[Int]),
        takes("SetPathName", &[Text]),
        takes("LoadRaceData", &[Text]),
        takes("LoadLocalRaceData", &[Text]),
        takes("RegisterMotionMode", &[Int]),
        takes("RegisterMotionData", &[Int, Int, Text, OptionalInt]),
        takes("RegisterCacheMotionData", &[Int, Int, Text, OptionalInt]),
        takes("SetMotionRandomWeight", &[Int, Int, Int, Int]),
        takes("RegisterNormalAttack", &[Int, Int]),
        takes("ReserveComboAttack", &[Int, Int]),
        takes("ReserveComboAttackNew", &[Int, Int, Int]),
        takes("RegisterComboAttack", &[Int, Int, Int]),
        takes("RegisterComboAttackNew", &[Int, Int, Int, Int]),
    ],
    constant,
};

const fn takes(name: &'static str, parameters: &'static [Parameter]) -> Signature {
    Signature { name, parameters }
}

fn constant(module: &str, name: &str) -> Option<Constant> {
    match (module, name) {
        ("skill", "SKILL_EFFECT_COUNT") => Some(Constant::Known(4)),
        ("skill", "SKILL_GRADE_COUNT") => Some(Constant::Known(3)),
        ("skill", "SKILL_GRADEGAP") => Some(Constant::Known(25)),
        ("chr", _) if let Some(number) = motion_constant(name) => {
            Some(Constant::Known(number.into()))
        }
        ("chr", _) if is_spelt_as_constant(name) => Some(Constant::Unknown),
        _ => None,
    }
}

/// Such as `NEW_MOTION_X` or `MOTION_Dance`, where a function is like `SetArmor`.
fn is_spelt_as_constant(name: &str) -> bool {
    let first_word = name.split('_').next().unwrap_or(name);
    !first_word.is_empty() && !first_word.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn motion_constant(name: &str) -> Option<u16> {
    match name.strip_prefix("MOTION_")? {
        "SKILL" => Some(Motion::skill(0).0),
        rest if let Some(mode) = rest.strip_prefix("MODE_") => Some(Mode::from_name(mode)?.0),
        motion => Some(Motion::from_name(motion)?.0),
    }
}

/// What a script registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registrations {
    /// In order.
    pub calls: Vec<Registration>,
    /// The flags that were taken as 0 and decide a registration, each where that was tested.
    pub assumed_false: Vec<Mention>,
}

/// A call on `chrmgr`, and where the script makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    /// As a message shows it.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
    /// What is called, and with what.
    pub call: Call,
}

/// A call on `chrmgr`, with its arguments as the script gave them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(
    missing_docs,
    reason = "each is named as in docs/resources.md, which says what it does"
)]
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

/// Runs the stages of `script` that matter and returns their registrations in order.
///
/// `sibling("emotion")` gives `emotion.py` from the script's folder, or `None` for one of the
/// client's built-in modules.
pub fn evaluate(
    script: Source,
    sibling: &dyn Fn(&str) -> Option<Source>,
    defines: &Defines,
) -> Result<Registrations, ScriptError> {
    let evaluation = m2parity_script::evaluate(&CLIENT, script, sibling, defines)?;
    Ok(Registrations {
        calls: evaluation.calls.into_iter().map(registration).collect(),
        assumed_false: evaluation.assumed_false,
    })
}

fn registration(recorded: RecordedCall) -> Registration {
    // No registrar takes more than one text.
    let (mut numbers, mut text) = (Vec::new(), String::new());
    for argument in recorded.arguments {
        match argument {
            Argument::Int(number) => numbers.push(number),
            Argument::Text(given) => text = given,
        }
    }
    Registration {
        file: recorded.file,
        line: recorded.line,
        call: call(recorded.registrar, &numbers, text),
    }
}

#[rustfmt::skip]
fn call(registrar: &str, numbers: &[i64], text: String) -> Call {
    match (registrar, numbers) {
        ("CreateRace", &[race]) => Call::CreateRace(race),
        ("SelectRace", &[race]) => Call::SelectRace(race),
        ("SetPathName", []) => Call::SetPathName(text),
        ("LoadRaceData", []) => Call::LoadRaceData(text),
        ("LoadLocalRaceData", []) => Call::LoadLocalRaceData(text),
        ("RegisterMotionMode", &[mode]) => Call::RegisterMotionMode(mode),
        ("RegisterMotionData" | "RegisterCacheMotionData", &[mode, motion, ref weight @ ..]) =>
            Call::RegisterMotionData { mode, motion, file: text, weight: weight.first().copied() },
        ("SetMotionRandomWeight", &[mode, motion, variant, weight]) =>
            Call::SetMotionRandomWeight { mode, motion, variant, weight },
        ("RegisterNormalAttack", &[mode, motion]) =>
            Call::RegisterNormalAttack { mode, motion },
        ("ReserveComboAttack", &[mode, count]) =>
            Call::ReserveComboAttack { mode, combo_type: 0, count },
        ("ReserveComboAttackNew", &[mode, combo_type, count]) =>
            Call::ReserveComboAttack { mode, combo_type, count },
        ("RegisterComboAttack", &[mode, index, motion]) =>
            Call::RegisterComboAttack { mode, combo_type: 0, index, motion },
        ("RegisterComboAttackNew", &[mode, combo_type, index, motion]) =>
            Call::RegisterComboAttack { mode, combo_type, index, motion },
        _ => unreachable!("the evaluator keeps to the signature of {registrar}"),
    }
}
