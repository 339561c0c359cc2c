//! The adapters that we ship and the code in the docs, run by the real tools.
//! A test whose tool is absent is ignored.

#[expect(dead_code, reason = "the cli tests use the rest")]
#[path = "cli/support.rs"]
mod support;

#[path = "adapters/cpp.rs"]
mod cpp;
#[path = "adapters/csharp.rs"]
mod csharp;
#[path = "adapters/godot.rs"]
mod godot;

use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use support::{Sandbox, repository};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

type Test = fn();

fn main() -> ExitCode {
    let has = |tool: &str| {
        let ran = Command::new(tool).arg("--version").output();
        ran.is_ok_and(|ran| ran.status.success())
    };
    // A GODOT that does not run is a broken set-up, which should fail rather than be skipped.
    let has_godot = env::var_os("GODOT").is_some_and(|path| !path.is_empty()) || has("godot");
    let python: &[(&str, Test)] = &[("adapter_in_the_docs", python_adapter)];
    let mut trials = Vec::new();
    for (language, has_tool, tests) in [
        ("godot", has_godot, godot::TESTS),
        ("cpp", has("g++"), cpp::TESTS),
        ("csharp", has("dotnet"), csharp::TESTS),
        ("python", has(PYTHON), python),
    ] {
        for &(name, test) in tests {
            let trial = Trial::test(format!("{language}::{name}"), move || {
                test();
                Ok(())
            });
            trials.push(trial.with_ignored_flag(!has_tool));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn initialised(template: &str, level: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", template, "--level", level]).exits(0);
    sandbox
}

/// Checks one case, and spares later commands the build.
fn build_once(sandbox: &Sandbox, case: &str) {
    sandbox.run(&["check", case]).exits(0);
    sandbox.edit("m2parity.toml", "build = ", "# build = ");
}

/// The first block of that language on a page of the docs.
fn snippet(page: &str, language: &str) -> String {
    let text = fs::read_to_string(repository(page)).unwrap();
    let (_, rest) = text.split_once(&format!("```{language}")).unwrap();
    rest.split_once("```").unwrap().0.trim_start().into()
}

fn with_status<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let cases = report["cases"].as_array().unwrap().iter();
    let chosen = cases.filter(|case| case["status"] == status);
    chosen.map(|case| case["id"].as_str().unwrap()).collect()
}

/// Of the built-in suite, exactly these cases fail, and at least so many pass in part.
#[track_caller]
fn assert_verdicts(sandbox: &Sandbox, options: &[&str], partial: usize, failures: &[&str]) {
    let ran = sandbox.run(&[&["check", "--format", "json"], options].concat());
    let report = ran.exits(i32::from(!failures.is_empty())).json();
    assert_eq!(with_status(&report, "fail"), failures);
    let agreeing = with_status(&report, "partial");
    assert!(agreeing.len() >= partial, "{agreeing:?}");
    assert_eq!(with_status(&report, "pass"), [""; 0]);
    let adapter_check = [&["adapter-check"], options].concat();
    sandbox.run(&adapter_check).exits(0);
}

/// A game example agrees with every case of `remote/` that it supports.
/// With the options, it is also tried on a few cases that come, go and fall behind.
#[track_caller]
fn assert_game_verdicts(sandbox: &Sandbox, options: &[&str]) {
    let report = sandbox.run(&["check", "--format", "json"]).exits(1).json();
    // It has no affects, deaths, add.main-again or bodies.
    let failures = [
        "add/asleep",
        "add/corpse",
        "add/main-again",
        "body/door-stops-others",
        "body/others-lunge",
    ];
    assert_eq!(with_status(&report, "fail"), failures);
    let agreeing = with_status(&report, "partial");
    let remote = agreeing.iter().filter(|id| id.starts_with("remote/"));
    assert_eq!(remote.count(), 34);
    let few = [
        "check",
        "remote/jitter",
        "remote/leaving-obeys",
        "add/remove",
        "add/again",
    ];
    sandbox
        .run(&[&few, options].concat())
        .exits(0)
        .says("4 partial");
    sandbox.run(&["adapter-check"]).exits(0);
}

/// The example keeps the simulation contract, until the line that restores its generator is taken
/// out.
fn loses_the_generator(sandbox: &Sandbox, adapter: &str, restores_generator: &str) {
    let check = ["check", "pick/", "queue/chain", "--rollback", "8"];
    sandbox.run(&check).exits(0).says("partial");
    sandbox.edit(adapter, restores_generator, "");
    let ran = sandbox.run(&check).exits(1);
    ran.says("sim.restore").says("pick.roll");
}

/// The first release's adapter works as it is, and with today's protocol file copied over its own.
fn assert_upgrades(template: &str, protocol_file: &str) {
    let sandbox = Sandbox::from_first_release(template);
    let ran = sandbox.run(&["check"]).exits(1);
    ran.says("stale   root/once").never_says("broken");
    sandbox.run(&["baseline"]).exits(0);
    let todays = initialised(template, "actor").read(protocol_file);
    sandbox.write(protocol_file, todays);
    sandbox.run(&["check"]).exits(0).says("gate passed");
}

fn assert_odd_id_survives(sandbox: &Sandbox) {
    let actor = r#"{ id: "é \"\\ \t\x01 기사", race: 0 }"#;
    sandbox.write(
        "odd.yaml",
        format!("title: An odd id\nassets: lab\nticks: 1\nactors: [{actor}]\n"),
    );
    let trace = sandbox
        .run(&["run", "odd.yaml", "--configured"])
        .exits(0)
        .stdout;
    let first: Value = serde_json::from_str(trace.lines().next().unwrap()).unwrap();
    assert_eq!(first["actor"], "é \"\\ \t\x01 기사");
}

fn python_adapter() {
    let sandbox = Sandbox::new();
    sandbox.write("adapter.py", snippet("docs/protocol.md", "python"));
    assert_verdicts(
        &sandbox,
        &["--subject", &format!("{PYTHON} adapter.py")],
        40,
        &[],
    );
}
