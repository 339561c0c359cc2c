//! The adapters that we ship and the code in the docs, run by the real tools.
//! A test whose tool is absent is ignored.

#[expect(dead_code, reason = "the cli tests use the rest")]
#[path = "cli/support.rs"]
mod support;

use std::ffi::OsStr;
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};
use support::{Ran, Sandbox, repository};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

fn main() -> ExitCode {
    let has = |tool: &OsStr| {
        Command::new(tool)
            .arg("--version")
            .output()
            .is_ok_and(|ran| ran.status.success())
    };
    // A GODOT that does not run is a broken set-up, which should fail rather than be skipped.
    let godot = env::var_os("GODOT").is_some_and(|path| !path.is_empty()) || has("godot".as_ref());
    let (cpp, python) = (has("g++".as_ref()), has(PYTHON.as_ref()));
    let trial = |name: &str, has_tool: bool, test: fn()| {
        let run = move || {
            test();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(!has_tool)
    };
    let trials = vec![
        trial("godot::example", godot, godot_example),
        trial("godot::new_user", godot, new_user),
        trial("godot::script_errors", godot, script_errors),
        trial(
            "godot::animation_player_in_the_docs",
            godot,
            animation_player,
        ),
        trial("godot::rollback", godot, || {
            rollback("godot", "parity/adapter.gd", "_dice.state = state.dice")
        }),
        trial("cpp::rollback", cpp, || {
            rollback(
                "cpp",
                "parity/adapter.cpp",
                r#"dice_.state = std::stoll(state["dice"].text());"#,
            )
        }),
        trial("cpp::example", cpp, cpp_example),
        trial("python::adapter_in_the_docs", python, python_adapter),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn initialised(template: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", template]).exits(0);
    sandbox
}

/// The first block of that language on a page of the docs.
fn snippet(page: &str, language: &str) -> String {
    let text = fs::read_to_string(repository(page)).unwrap();
    let (_, rest) = text.split_once(&format!("```{language}")).unwrap();
    rest.split_once("```").unwrap().0.trim_start().into()
}

/// Of the core suite, exactly these cases fail, and at least so many pass in part.
#[track_caller]
fn assert_verdicts(sandbox: &Sandbox, options: &[&str], partial: usize, failures: &[&str]) {
    let ran = sandbox
        .run(&[&["check", "--format", "json"], options].concat())
        .exits(i32::from(!failures.is_empty()));
    let report = ran.json();
    let with = |status: &str| -> Vec<_> {
        let cases = report["cases"].as_array().unwrap().iter();
        cases
            .filter(|case| case["status"] == status)
            .map(|case| case["id"].as_str().unwrap())
            .collect()
    };
    assert_eq!(with("fail"), failures);
    assert!(
        with("partial").len() >= partial && with("pass").is_empty(),
        "{:?}",
        with("partial")
    );
    sandbox
        .run(&[&["adapter-check"], options].concat())
        .exits(0);
}

fn godot_example() {
    // The first three come of 64-bit clocks, and the last of start.moving, which the examples lack.
    let failures = [
        "duration/long-uptime",
        "duration/very-long-uptime",
        "event/frames-30hz",
        "queue/remote-ignores-damage",
    ];
    assert_verdicts(&initialised("godot"), &[], 52, &failures);
}

/// The example keeps the simulation contract, until the line that restores its generator is taken
/// out.
fn rollback(template: &str, adapter: &str, restores_generator: &str) {
    let (sandbox, check) = (
        initialised(template),
        ["check", "pick/", "queue/chain", "--rollback", "8"],
    );
    sandbox.run(&check).exits(0).says("partial");
    sandbox.edit(adapter, restores_generator, "");
    sandbox
        .run(&check)
        .exits(1)
        .says("sim.restore")
        .says("pick.roll");
}

fn new_user() {
    let (sandbox, actor) = (initialised("godot"), "parity/example_actor.gd");
    sandbox.run(&["check"]).exits(1);
    sandbox.run(&["baseline"]).exits(0);
    sandbox.run(&["check"]).exits(0);
    let (sound, broken) = ("_start(queue.pop_front())", "_start(queue.pop_back())");
    sandbox.edit(actor, sound, broken);
    sandbox
        .run(&["check"])
        .exits(1)
        .says("queue/chain")
        .says("tick 13, actor hero");
    sandbox.edit(actor, broken, sound);
    sandbox.run(&["check"]).exits(0);
}

fn script_errors() {
    let (sandbox, actor) = (initialised("godot"), "parity/example_actor.gd");
    sandbox.edit(actor, "end += 3.0", "end += _race.no_such_key");
    let ran = sandbox
        .run(&["check", "duration", "--format", "json"])
        .exits(2)
        .says("example_actor.gd:");
    assert_eq!(ran.case("duration/held-poses")["status"], "error");
    assert_eq!(ran.case("duration/speed")["status"], "partial");
    sandbox.edit(actor, "func update()", "func update(");
    sandbox
        .run(&["check"])
        .exits(2)
        .says("Parse Error")
        .says("the subject exited");
}

fn animation_player() {
    let sandbox = initialised("godot");
    let check = r#"
func _initialize() -> void:
	await process_frame
	var player := stand_in_player({"slots": {"GENERAL/CLAP": [{"length": 1.0}, {"length": 0.3}]}})
	root.add_child(player)
	var finished := []
	player.animation_finished.connect(finished.append)
	player.play("GENERAL/CLAP_1")
	var ticks := 0
	while finished.is_empty() and ticks < 100:
		player.advance(0.016)
		ticks += 1
	print("%s ended in tick %d" % [finished[0], ticks])
	var ahead := Basis(Vector3.UP, deg_to_rad(90.0)) * Vector3.MODEL_FRONT
	print(to_godot([100, 0, 0]).is_equal_approx(ahead), " ",
		to_godot([0, -100, 0]) == Vector3.MODEL_FRONT)
	print(to_client(to_godot([100, 200, 300])))
	quit()
"#;
    sandbox.write(
        "docs.gd",
        format!(
            "extends SceneTree\n{}{check}",
            snippet("docs/ports.md", "gdscript")
        ),
    );
    let mut godot = Command::new(
        env::var_os("GODOT")
            .filter(|path| !path.is_empty())
            .unwrap_or("godot".into()),
    );
    godot
        .args(["--headless", "--quit-after", "9", "--script", "docs.gd"])
        .current_dir(sandbox.path(""));
    Ran::of(&mut godot)
        .exits(0)
        .says("GENERAL/CLAP_1 ended in tick 19")
        .says("true true")
        .says("[100.0, 200.0, 300.0]");
}

fn cpp_example() {
    let sandbox = initialised("cpp");
    sandbox.edit(
        "m2parity.toml",
        "g++ ",
        "g++ -Wall -Wextra -Wpedantic -Werror ",
    );
    sandbox.edit(
        "parity/adapter.cpp",
        "actor.time = ",
        "std::puts(\"a log line\");\nstd::fflush(stdout);\nactor.time = ",
    );
    sandbox.run(&["check", "queue/chain"]).exits(0);
    sandbox.edit("m2parity.toml", "build = ", "# build = ");
    for transport in if cfg!(windows) {
        &["stdio"][..]
    } else {
        &["stdio", "tcp"]
    } {
        assert_verdicts(
            &sandbox,
            &["--transport", transport],
            55,
            &["queue/remote-ignores-damage"],
        );
    }
    let actor = r#"{ id: "é \"\\ \t\x01 기사", race: 0 }"#;
    sandbox.write(
        "odd.yaml",
        format!("title: An odd id\nassets: lab\nticks: 1\nactors: [{actor}]\n"),
    );
    let trace = sandbox
        .run(&["run", "odd.yaml", "--configured"])
        .exits(0)
        .stdout;
    let first: serde_json::Value = serde_json::from_str(trace.lines().next().unwrap()).unwrap();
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
