//! `adapter-check` names each protocol mistake, under its own topic, and excuses the motion.

use crate::misbehaviour::unruly;
use crate::support::Sandbox;

#[track_caller]
fn finds(fault: &str, topics: &[&str], mistakes: &[&str]) {
    let ran = unruly(fault)
        .run(&["adapter-check", "--timeout", "5"])
        .exits(2);
    let failed: Vec<_> = ran
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("FAIL "))
        .collect();
    let are_those = failed.len() == topics.len()
        && failed
            .iter()
            .zip(topics)
            .all(|(line, it)| line.contains(it));
    assert!(are_those, "expected {topics:?} in:\n{}", ran.text());
    mistakes.iter().fold(ran, |ran, mistake| ran.says(mistake));
}

#[test]
fn the_engine_is_sound_in_every_record_of_the_core_suite() {
    Sandbox::new()
        .run(&["adapter-check", "--subject", "m2parity serve"])
        .exits(0)
        .says("the motion agrees");
}

#[test]
fn wrong_motion_is_no_protocol_mistake() {
    unruly("wrong-motion queue/chain")
        .run(&["adapter-check"])
        .exits(0)
        .says("differs in 1 of 3 cases");
}

#[test]
fn it_needs_a_process() {
    Sandbox::new()
        .run(&["adapter-check"])
        .exits(2)
        .says("give --subject");
}

#[test]
fn mistakes_in_the_greeting() {
    finds("misspelt-greeting", &["greets"], &["`aid`", "`aids`"]);
    finds(
        "declares-nothing",
        &["greets"],
        &["every case is unsupported"],
    );
    finds(
        "undeclared",
        &["records", "state"],
        &["`play` is written but not", "`alpha` is reported but not"],
    );
}

#[test]
fn mistakes_in_the_answer() {
    finds(
        "extra-tick queue/chain",
        &["answers each"],
        &["queue/chain: `ticks` in `end` is off by +1"],
    );
    finds(
        "stranger",
        &["answers each"],
        &["key/own-mode and 2 more: the case has no actor `Player`"],
    );
    finds(
        "crash queue/chain",
        &["answers each"],
        &["the port fell over"],
    );
    finds("misspelt-field", &["answers each"], &["`tme`", "`time`"]);
}

#[test]
fn mistakes_in_records() {
    finds(
        "misspelt-key",
        &["records"],
        &["`play` lacks `blend`", "`blnd`"],
    );
    finds("misspelt-type", &["records"], &["`plai`"]);
    finds(
        "no-results",
        &["records"],
        &["`result` is declared, but never written", "must write one"],
    );
}

#[test]
fn mistakes_in_state() {
    finds("incomplete-state", &["state"], &["`alpha` is missing"]);
    finds(
        "bare-motion",
        &["state"],
        &[r#"`motion` cannot be "WAIT"; it is written like "GENERAL/"#],
    );
}

#[test]
fn mistakes_in_the_conversation() {
    finds(
        "carry-over",
        &["carries nothing"],
        &["a second run gave another trace"],
    );
    finds("short-buffer", &["long request"], &["JSONDecodeError"]);
    finds("cases-only", &["unknown request"], &["the subject exited"]);
    finds("stay", &["bye"], &["had to be stopped"]);
}
