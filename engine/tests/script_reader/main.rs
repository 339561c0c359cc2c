//! The reader of `playersettingmodule.py` (docs/scripts.md).

mod errors;
mod python_2;
mod random_damage;
mod spelling;
mod unknowns;

use std::path::Path;

use bstr::ByteSlice;
use m2parity_engine::resource::script::{
    Call, Defines, Registrations, ScriptError, Source, evaluate,
};

type Outcome = Result<Registrations, ScriptError>;

const MAIN: &str = "playersettingmodule";

/// Runs the script in a folder, after `edit` has changed each file.
fn run_folder(folder: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Outcome {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let read = |name: &str| {
        let path = format!("{name}.py");
        let bytes = std::fs::read(folder.join(&path))
            .ok()?
            .replace("\r\n", "\n");
        Some(Source {
            path: path.into(),
            bytes: edit(bytes),
        })
    };
    evaluate(read(MAIN).unwrap(), &read, &Defines::new())
}

/// Runs `body` as the only stage, from line 2. `race` is `chrmgr.CreateRace`, and `helper` the
/// only sibling.
fn run_with(body: &[u8], helper: &str, defines: &[(&str, i64)]) -> Outcome {
    let end = b"\nimport app, chr, chrmgr\nrace = chrmgr.CreateRace\n\
        loadGameDataDict = {'INIT': stage}\n";
    let bytes = [&b"def stage():\n "[..], &body.replace("\n", "\n "), end].concat();
    let sibling = |name: &str| {
        (name == "helper").then(|| Source {
            path: "helper.py".into(),
            bytes: helper.into(),
        })
    };
    let defines = defines
        .iter()
        .map(|&(name, value)| (name.into(), value))
        .collect();
    evaluate(
        Source {
            path: "main.py".into(),
            bytes,
        },
        &sibling,
        &defines,
    )
}

fn run(body: &str) -> Outcome {
    run_with(body.as_bytes(), "", &[])
}

fn calls(outcome: Outcome) -> Vec<Call> {
    outcome
        .unwrap()
        .calls
        .into_iter()
        .map(|registration| registration.call)
        .collect()
}

#[track_caller]
fn assert_refused(outcome: Outcome, expected: &str, body: &str) {
    let error = outcome.expect_err(body).to_string();
    assert!(error.contains(expected), "{body}\ngave: {error}");
}
