//! `init`, and the config keys that its templates rely on. harness/tests/adapters.rs runs what it
//! writes.

use crate::support::{BINARY, Ran, Sandbox};

#[test]
fn a_file_in_the_way_stops_everything_unless_forced() {
    let sandbox = Sandbox::new();
    sandbox.write("my port/parity/adapter.cpp", "mine");
    sandbox
        .run(&["init", "cpp", "my port"])
        .exits(2)
        .says("adapter.cpp")
        .says("--force");
    assert_eq!(sandbox.read("my port/parity/adapter.cpp"), "mine");
    assert!(!sandbox.path("my port/m2parity.toml").exists());
    sandbox
        .run(&["init", "cpp", "my port", "--force"])
        .exits(0)
        .says("  cd ")
        .says("m2parity check");
    assert!(
        sandbox
            .read("my port/parity/adapter.cpp")
            .contains("int main()")
    );
}

#[test]
fn a_godot_project_is_kept_even_when_forced() {
    let sandbox = Sandbox::new();
    sandbox.write("project.godot", "mine");
    sandbox
        .run(&["init", "godot"])
        .exits(0)
        .says("parity/adapter.gd")
        .never_says("project.godot");
    sandbox.run(&["init", "godot", "--force"]).exits(0);
    assert_eq!(sandbox.read("project.godot"), "mine");
}

#[test]
fn godot_stands_for_the_program_in_the_variable() {
    let sandbox = Sandbox::new();
    Ran::of(
        sandbox
            .command(&["check", "queue/chain", "--subject", "godot serve"])
            .env("GODOT", BINARY),
    )
    .exits(0);
}

#[test]
fn build_runs_once_in_the_configs_folder_and_its_failure_stops_the_check() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "port/m2parity.toml",
        "subject = 'm2parity serve'\nbuild = 'echo built>> builds'\njobs = 3\n",
    );
    let check = ["check", "queue", "--config", "port/m2parity.toml"];
    sandbox.run(&check).exits(0);
    assert_eq!(sandbox.read("port/builds").trim(), "built");
    sandbox.edit("port/m2parity.toml", "echo built>> builds", "exit 1");
    sandbox
        .run(&check)
        .exits(2)
        .says("`build` failed")
        .never_says("passed");
}
