//! Outcomes that a case states under `expect:`.

use std::fs;

use serde_json::{Map, Value, json};

use crate::support::{Ran, Sandbox, repository};

/// hit/front without its golden. The first expectation is on line 11.
fn stating(expectations: &[&str]) -> Sandbox {
    let (sandbox, case) = (
        Sandbox::new(),
        fs::read_to_string(repository("cases/hit/front.yaml")).unwrap(),
    );
    let lines: String = expectations
        .iter()
        .map(|expectation| format!("  - {expectation}\n"))
        .collect();
    sandbox.write("cases/mine.yaml", format!("{case}expect:\n{lines}"));
    sandbox
}

fn check(expectation: &str, options: &[&str]) -> Ran {
    stating(&[expectation]).run(&[&["check", "--suite", "."], options].concat())
}

#[test]
fn the_manuals_examples_hold_without_a_golden() {
    let manual = fs::read_to_string(repository("docs/formats.md")).unwrap();
    let block = manual.lines().skip_while(|line| *line != "expect:").skip(1);
    let examples: Vec<_> = block.map_while(|line| line.strip_prefix("  - ")).collect();
    assert_eq!(examples.len(), 6);
    let ran = stating(&examples)
        .run(&["check", "--suite", ".", "--format", "json"])
        .exits(0);
    assert_eq!(ran.case("mine")["status"], "pass");
}

#[test]
fn each_kind_of_claim_fails_with_its_line() {
    for (expectation, said) in [
        (
            "{ tick: 5, until: 20, actor: hound, state: { motion: GENERAL/WAIT } }",
            "tick 11, actor hound: motion",
        ),
        (
            "{ tick: 5, actor: hound, state: { at: [0, -150.1, 0] } }",
            "tick 5, actor hound: at",
        ),
        (
            "{ tick: 24, actor: hound, normalised_time: 0.9 }",
            "normalised time",
        ),
        (
            "{ actor: hero, record: { type: hit, skill: 1 } }",
            "count of",
        ),
        ("{ record: { type: sound }, count: 0 }", "tick 9: count of"),
        (
            "{ actor: hound, motion: GENERAL/DAMAGE, entry: 12 }",
            "entry of GENERAL/DAMAGE",
        ),
        (
            "{ actor: hound, motion: GENERAL/DAMAGE, entry: 11, exit: 33 }",
            "exit of GENERAL/DAMAGE",
        ),
        (
            "{ actor: hound, motion: GENERAL/DEAD }",
            "entries of GENERAL/DEAD",
        ),
    ] {
        check(expectation, &[])
            .exits(1)
            .says(said)
            .says("mine.yaml:11");
    }
}

#[test]
fn the_profile_sets_the_tolerance_and_the_slack() {
    check(
        "{ tick: 5, actor: hound, state: { at: [0, -151, 0] } }",
        &["--tolerance", "at=2"],
    )
    .exits(0);
    for (tick, status) in [(10, 0), (9, 1)] {
        for claim in [
            "hound, state: { motion: GENERAL/DAMAGE }",
            "hero, record: { type: hit }",
        ] {
            check(
                &format!("{{ tick: {tick}, actor: {claim} }}"),
                &["--profile", "gameplay"],
            )
            .exits(status);
        }
    }
}

#[test]
fn an_actor_that_has_left_has_no_state() {
    let sandbox = stating(&["{ tick: 60, actor: hound, state: { dead: false } }"]);
    sandbox.edit(
        "cases/mine.yaml",
        "expect:",
        "  - { tick: 50, actor: hound, do: despawn }\nexpect:",
    );
    sandbox
        .run(&["check", "--suite", "."])
        .exits(1)
        .says("actual    nothing");
}

#[test]
fn an_expectation_that_could_not_fail_is_an_error() {
    for (expectation, said) in [
        ("{ tick: 3, actor: hero }", "expects nothing"),
        ("{ actor: hreo, record: { type: hit }, count: 0 }", "hero"),
        ("{ record: { type: hti }, count: 0 }", "record type"),
        (
            "{ record: { type: hit, victm: hound }, count: 0 }",
            "victim",
        ),
        ("{ record: { type: hit, victim: hund }, count: 0 }", "hound"),
        (
            "{ tick: 70, record: { type: hit }, count: 0 }",
            "past the end",
        ),
        (
            "{ tick: 9, until: 3, record: { type: hit }, count: 0 }",
            "before",
        ),
        ("{ tick: 3, actor: hero, state: { fram: 1 } }", "fram"),
        (
            "{ tick: 3, actor: hero, state: { dead: no } }",
            "write true or false",
        ),
        ("{ tick: 3, actor: hero, state: { play: Once } }", "once"),
        (
            "{ tick: 3, actor: hero, state: { mode: 1 } }",
            "a mode's name",
        ),
        (
            "{ tick: 3, actor: hero, state: { motion: WAIT } }",
            "GENERAL/WAIT",
        ),
        ("{ tick: 3, actor: hero, state: { target: hund } }", "hound"),
        (
            "{ tick: 3, actor: hero, state: { queue: [{ play: once }] } }",
            "all of it",
        ),
        (
            "{ tick: 3, actor: hero, state: { <<: { dead: false } } }",
            "write the keys out",
        ),
        (
            "{ rule: hit.sweep, record: { type: hit } }",
            "specified rule",
        ),
    ] {
        check(expectation, &[])
            .exits(2)
            .says(said)
            .says("mine.yaml:11");
    }
    check("{ record: { type: notify, what: attack, facing: 0 } }", &[]).exits(0);
}

#[test]
fn a_record_that_no_trace_could_have_is_an_error() {
    for (record, said) in [
        ("type: notify, what: Move", "move"),
        ("type: notify, what: aim, facing: 0", "all of these at once"),
        ("type: notify, motion: GENERAL/WAIT", "`motion`"),
        ("type: notify, motion: 1", "SKILL_1"),
        ("type: notify, at: [0, 0]", "[x, y, z]"),
        ("type: event, kind: sond", "sound"),
        ("type: event, index: 1.5", "a whole number"),
        ("type: event, index: -1", "a whole number"),
        ("type: play, once: 'false'", "true or false"),
        ("type: play, speed: '1'", "a number"),
        ("type: play, motion: GENERAL/WIAT", "a key"),
        ("type: result, do: atack", "attack"),
        ("type: hit, victim: 1", "text"),
        ("type: fly, target: hund", "hound"),
        ("type: sound, file: Sound/Hit.wav", "lower case"),
    ] {
        let ran = check(&format!("{{ record: {{ {record} }}, count: 0 }}"), &[]);
        ran.exits(2).says(said).says("mine.yaml:11");
    }
}

#[test]
fn every_line_of_a_golden_can_be_stated() {
    for id in [
        "hit/front",
        "file/every-event-kind",
        "event/effects",
        "event/fly-at-point",
        "queue/chain",
    ] {
        let sandbox = Sandbox::with_cases(&[id]);
        let mut expectations = Vec::new();
        let golden = sandbox.read(&format!("golden/{id}.jsonl"));
        for line in golden.lines() {
            let mut fields: Map<String, Value> = serde_json::from_str(line).unwrap();
            let (tick, actor) = (fields.remove("tick"), fields.remove("actor"));
            if fields["type"] == "state" {
                fields.remove("type");
                expectations.push(json!({ "tick": tick, "actor": actor, "state": fields }));
            } else if fields["type"] != "end" {
                let count = golden.lines().filter(|other| *other == line).count();
                expectations.push(json!({
                    "tick": tick, "actor": actor, "record": fields, "count": count,
                }));
            }
        }
        let file = format!("cases/{id}.yaml");
        let case = format!("{}expect: {}", sandbox.read(&file), json!(expectations));
        sandbox
            .write(&file, case)
            .run(&["check"])
            .exits(0)
            .says("1 passed");
    }
}

#[test]
fn yamls_older_words_for_true_and_false_get_a_message() {
    let sandbox = stating(&[]);
    sandbox.edit("cases/mine.yaml", "main: true", "main: yes");
    sandbox
        .run(&["check"])
        .exits(2)
        .says("expected true or false");
}

#[test]
fn what_the_subject_does_not_report_never_passes() {
    let (unseen, seen) = (
        "{ record: { type: shake }, count: 0 }",
        "{ record: { type: hit } }",
    );
    for (expectations, status) in [(&[unseen][..], "unsupported"), (&[unseen, seen], "partial")] {
        let sandbox = stating(expectations);
        sandbox.run(&["export", "out", "--suite", "."]).exits(0);
        sandbox.edit("out/traces/hello.json", "\"shake\",", "");
        sandbox.write(
            "out/traces/mine.jsonl",
            fs::read(repository("golden/hit/front.jsonl")).unwrap(),
        );
        let ran = sandbox.run(&[
            "check",
            "--suite",
            ".",
            "--traces",
            "out/traces",
            "--format",
            "json",
        ]);
        assert_eq!(ran.case("mine")["status"], status);
    }
}

#[test]
fn a_golden_does_not_excuse_an_expectation() {
    let sandbox = stating(&["{ record: { type: hit }, count: 2 }"]);
    sandbox.write(
        "golden/mine.jsonl",
        fs::read(repository("golden/hit/front.jsonl")).unwrap(),
    );
    sandbox.run(&["check"]).exits(1).says("mine.yaml:11");
}

const MOVING: &str = "title: t
assets: lab
ticks: 60
actors: [{ id: hero, race: 0 }]
steps: [{ tick: 0, actor: hero, do: move }]
";

#[test]
fn an_accepted_deviation_excuses_no_expectation() {
    let sandbox = Sandbox::new();
    sandbox.write("m2parity.toml", "accept = ['wide-clock: doubles']");
    for (dead, status) in [(false, 0), (true, 1)] {
        let expect = format!("expect: [{{ tick: 30, actor: hero, state: {{ dead: {dead} }} }}]");
        sandbox.write("cases/mine.yaml", MOVING.to_owned() + &expect);
        let subject = "m2parity serve --mistake wide-clock";
        let ran = sandbox.run(&["check", "--subject", subject, "--format", "json"]);
        assert_eq!(ran.exits(status).case("mine")["deviates"], true);
    }
}
