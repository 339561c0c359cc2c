//! The main terminal outputs, whole. After a change that is meant, run the tests with
//! `INSTA_UPDATE=always` and read the diff of `snapshots/`.

use insta::assert_snapshot;

use crate::client::lab;
use crate::support::Sandbox;

const MISTAKEN: &str = "m2parity serve --mistake extra-loop";

fn suite() -> Sandbox {
    Sandbox::with_cases(&["hit/front", "loop/count", "queue/chain"])
}

/// What a command prints, and its exit status.
fn transcript(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let ran = sandbox.run(arguments);
    let mut text = ran.text();
    if cfg!(windows) {
        text = text.replace(&format!("\"{MISTAKEN}\""), &format!("'{MISTAKEN}'"));
    }
    format!("{text}[exit status {}]", ran.status.unwrap())
}

#[test]
fn check_passing() {
    assert_snapshot!(transcript(&Sandbox::new(), &["check", "hit/front"]));
}

#[test]
fn check_failing() {
    assert_snapshot!(transcript(&suite(), &["check", "--subject", MISTAKEN]));
}

#[test]
fn check_with_a_misspelt_step() {
    let sandbox = suite();
    sandbox.edit("cases/hit/front.yaml", "do: combo", "do: kombo");
    assert_snapshot!(transcript(&sandbox, &["check"]));
}

#[test]
fn gate_with_a_regression() {
    let sandbox = suite();
    sandbox
        .run(&["baseline", "--subject", "m2parity serve"])
        .exits(0);
    assert_snapshot!(transcript(&sandbox, &["check", "--subject", MISTAKEN]));
}

#[test]
fn diff() {
    let sandbox = suite();
    sandbox.write("mine.jsonl", sandbox.read("golden/hit/front.jsonl"));
    sandbox.edit(
        "mine.jsonl",
        r#""victim":"hound","skill":0"#,
        r#""victim":"hound","skill":7"#,
    );
    assert_snapshot!(transcript(
        &sandbox,
        &["diff", "golden/hit/front.jsonl", "mine.jsonl"]
    ));
}

#[test]
fn list() {
    assert_snapshot!(transcript(&suite(), &["list"]));
}

#[test]
fn lint() {
    let sandbox = Sandbox::with_wolf();
    sandbox.motion("broken", "Accumulation 1 2");
    assert_snapshot!(transcript(&sandbox, &["lint", "client"]));
}

#[test]
fn show() {
    assert_snapshot!(transcript(&Sandbox::new(), &["show", &lab(), "101"]));
}
