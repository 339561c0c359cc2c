//! Naming mistakes, and finding them unaided.

use std::collections::BTreeSet;
use std::fs;

use crate::support::Sandbox;
use m2parity::engine::{Mistake, Stage};

fn diagnosis(sandbox: &Sandbox, arguments: &[&str]) -> BTreeSet<String> {
    let report = sandbox
        .run(&[&["check", "--format", "json"], arguments].concat())
        .exits(1)
        .json();
    serde_json::from_value(report["diagnosis"].clone()).unwrap()
}

#[test]
fn three_mistakes_at_once_are_all_named() {
    let folders = ["duration", "event", "hit", "loop", "pick", "queue", "race"];
    for mistakes in [
        ["extra-loop", "one-event-clock", "wide-clock"],
        ["normalised-weights", "default-weight-100", "msa-duration"],
    ] {
        let subject = format!("m2parity serve --mistake {}", mistakes.join(","));
        assert_eq!(
            diagnosis(
                &Sandbox::new(),
                &[&folders[..], &["--subject", &subject]].concat()
            ),
            BTreeSet::from(mistakes.map(String::from))
        );
    }
}

#[test]
fn a_mistake_that_acts_outside_its_branches_lends_no_cases_to_another() {
    let subject = "m2parity serve --mistake sixtieth-tick";
    assert_eq!(
        diagnosis(
            &Sandbox::new(),
            &["hit", "add", "remote", "--subject", subject]
        ),
        BTreeSet::from(["sixtieth-tick".to_string()])
    );
}

#[test]
fn a_mistake_that_no_list_holds_gets_no_name() {
    let sandbox = Sandbox::with_cases(&["loop/count", "hit/front"]);
    sandbox.write(
        "port/hit/front.jsonl",
        sandbox
            .read("golden/hit/front.jsonl")
            .replace(r#""send":true"#, r#""send":false"#),
    );
    sandbox
        .run(&["check", "--traces", "port"])
        .exits(1)
        .says("1. hit.sweep  1 case")
        .never_says("known mistake");

    sandbox.write(
        "port/loop/count.jsonl",
        sandbox
            .run(&["run", "loop/count", "--mistake", "extra-loop"])
            .stdout,
    );
    sandbox
        .run(&["check", "--traces", "port"])
        .exits(1)
        .says("hit.sweep  1 case")
        .says("the known mistake extra-loop");
}

#[test]
fn a_mistake_that_would_break_a_passing_case_gets_no_name() {
    let sandbox = Sandbox::with_cases(&["loop/count", "loop/speed"]);
    sandbox.write(
        "port/loop/count.jsonl",
        sandbox
            .run(&["run", "loop/count", "--mistake", "extra-loop"])
            .stdout,
    );
    sandbox.write(
        "port/loop/speed.jsonl",
        sandbox.read("golden/loop/speed.jsonl"),
    );
    assert!(diagnosis(&sandbox, &["--traces", "port"]).is_empty());
}

#[test]
fn mistakes_lists_each_with_its_rule_and_fix() {
    let listed = Sandbox::new()
        .run(&["mistakes", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(listed.as_array().unwrap().len(), Mistake::ALL.len());
    assert!(
        Mistake::ALL
            .iter()
            .filter(|mistake| mistake.about().stage == Stage::Run)
            .count()
            >= 40
    );
    Sandbox::new()
        .run(&["mistakes"])
        .exits(0)
        .says("extra-loop  loop.count")
        .says("Instead, rewind only while");
    Sandbox::new()
        .run(&["mistakes", "--lang", "zh-CN"])
        .exits(0)
        .says("HomingFlag 被忽略。应当");
}

fn hunt(sandbox: &Sandbox, subject: &str, seed: &str) -> crate::support::Ran {
    sandbox.run(&[
        "hunt",
        "--subject",
        subject,
        "--cases",
        "200",
        "--time",
        "600",
        "--jobs",
        "2",
        "--seed",
        seed,
    ])
}

#[test]
fn a_hunt_saves_a_small_case_that_the_engine_passes_and_the_subject_fails() {
    for mistake in [
        "stays-hidden",
        "queue-ignores-blend",
        "hit-stop-victim-only",
        "stops-after-move",
    ] {
        let (sandbox, subject) = (
            Sandbox::new(),
            format!("m2parity serve --mistake {mistake}"),
        );
        let ran = hunt(&sandbox, &subject, "1")
            .exits(1)
            .says(&format!("suspect: {mistake}"))
            .says("1 distinct difference");
        let saved = fs::read_dir(sandbox.path("found/cases/hunt"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        assert!(
            fs::read_to_string(&saved).unwrap().matches("tick:").count() <= 3,
            "{}",
            ran.stdout
        );
        sandbox
            .run(&["check", "--suite", "found"])
            .exits(0)
            .says("1 engine");
        sandbox
            .run(&["check", "--suite", "found", "--subject", &subject])
            .exits(1);
        fs::write(&saved, "edited").unwrap();
        assert_eq!(hunt(&sandbox, &subject, "1").stdout, ran.stdout);
        assert_eq!(fs::read_to_string(&saved).unwrap(), "edited");
    }
}

#[test]
fn a_hunt_of_the_plain_engine_finds_nothing() {
    let sandbox = Sandbox::new();
    hunt(&sandbox, "m2parity serve", "2")
        .exits(0)
        .says("no difference in 200 cases");
    assert!(!sandbox.path("found").exists());
    sandbox.run(&["hunt"]).exits(2).says("give --subject");
}

#[test]
fn shrink_cuts_random_play_down_and_refuses_a_case_that_passes() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&[
            "shrink",
            "soak/003",
            "--subject",
            "m2parity serve --mistake queue-ignores-blend",
        ])
        .exits(1)
        .says(": 2 steps");
    sandbox
        .run(&["shrink", "soak/003", "--subject", "m2parity serve"])
        .exits(2)
        .says("nothing to shrink");
}

#[test]
fn a_hunt_keeps_to_the_level_that_it_is_given() {
    let subject = "m2parity serve --mistake no-fade-in";
    let at = |level| {
        let arguments = [
            "hunt",
            "--subject",
            subject,
            "--cases",
            "4",
            "--level",
            level,
        ];
        Sandbox::new().run(&arguments)
    };
    at("actor").exits(0);
    at("game")
        .exits(1)
        .says("suspect: no-fade-in")
        .says(": 0 steps");
}

#[test]
fn shrink_cuts_a_game_case_down_to_one_click() {
    let subject = "m2parity serve --mistake move-every-tick";
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&["shrink", "play/001", "--subject", subject]);
    ran.exits(1).says(": 1 step");
    sandbox.run(&["check", "--suite", "found"]).exits(0);
    let check = ["check", "--suite", "found", "--subject", subject];
    sandbox.run(&check).exits(1);
}
