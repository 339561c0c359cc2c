//! Multiplayer cases through the binary.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, repository};

/// With the manual's example as its one case.
fn example() -> Sandbox {
    let (sandbox, manual) = (
        Sandbox::new(),
        fs::read_to_string(repository("docs/multiplayer.md")).unwrap(),
    );
    let case = manual
        .split("```yaml")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap();
    sandbox
        .write("cases/mine.yaml", case.trim_start())
        .write("m2parity.toml", "suite = \".\"\n");
    sandbox
}

#[test]
fn the_cases_pass_through_serve_on_both_transports() {
    for transport in ["stdio", "tcp"] {
        let arguments = [
            "check",
            "sync",
            "--subject",
            "m2parity serve",
            "--transport",
            transport,
            "--format",
            "json",
        ];
        let summary = Sandbox::new().run(&arguments).exits(0).json()["summary"].take();
        assert!(
            summary["pass"].as_u64() >= Some(30) && summary.as_object().unwrap().len() == 1,
            "{summary}"
        );
    }
}

#[test]
fn a_failure_names_the_peer_and_the_line() {
    example().run(&["check"]).exits(0).says("1 passed");
    // Without its lead, the peer's input comes late, and it is ahead of the authority for a while.
    let late = example();
    late.edit("cases/mine.yaml", "latency: 150", "latency: 150, lead: 0");
    late.run(&["check"])
        .exits(1)
        .says("tick 30, actor alice:hero")
        .says("mine.yaml:18")
        .says("sync.hit-once");
}

#[test]
fn run_prints_one_trace_of_all_nodes_wherever_they_run() {
    let run = |subject: &[&str]| {
        Sandbox::new()
            .run(&[&["run", "sync/correct"], subject].concat())
            .exits(0)
            .stdout
    };
    let trace = run(&[]);
    assert_eq!(trace, run(&["--subject", "m2parity serve"]));
    let lines: Vec<Value> = trace
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for (actor, kind) in [
        ("authority:hero", "state"),
        ("alice:hero", "correction"),
        ("alice", "world_added"),
    ] {
        assert!(
            lines
                .iter()
                .any(|line| line["actor"] == actor && line["type"] == kind),
            "{actor} {kind}"
        );
    }
}

#[test]
fn links_follow_the_seed_and_their_settings() {
    let joined_at = |seed: u32, link: &str| {
        let sandbox = example();
        sandbox.edit("cases/mine.yaml", "latency: 150", link).edit(
            "cases/mine.yaml",
            "ticks:",
            &format!("seed: {seed}\nticks:"),
        );
        let trace = sandbox.run(&["run", "mine"]).exits(0).stdout;
        let added = trace.lines().find(|line| line.contains("world_added"))?;
        serde_json::from_str::<Value>(added).unwrap()["tick"].as_u64()
    };
    assert_eq!(joined_at(1, "latency: 99, lead: 0"), Some(6));
    assert_eq!(joined_at(1, "latency: 99, lead: 5"), Some(11));
    assert_eq!(joined_at(1, "loss: 1"), None);
    assert!(joined_at(1, "outages: [[0, 40]]") > Some(40));
    let jittered = [1, 2, 3, 4, 1].map(|seed| joined_at(seed, "jitter: 400, loss: 0.5, lead: 0"));
    assert!(
        jittered[0] == jittered[4] && jittered.iter().any(|tick| *tick != jittered[0]),
        "{jittered:?}"
    );
}

#[test]
fn files_cannot_stand_in_for_a_session() {
    let sandbox = example();
    sandbox.run(&["export", "out"]).exits(0).says("0 cases");
    let ran = sandbox.run(&["check", "--traces", "out/traces", "--format", "json"]);
    assert_eq!(ran.case("mine")["lacks"], "feature replication");
    sandbox
        .write("golden/mine.jsonl", "")
        .run(&["check"])
        .exits(2)
        .says("has no golden; remove");
}

#[test]
fn a_bad_scenario_is_refused_with_its_line() {
    for (old, new, line, said) in [
        (
            "latency: 150",
            "latency: 4294967295, jitter: 5",
            10,
            "limit of 300",
        ),
        ("ticks: 90", "ticks: 20001", 9, "limit of 20000"),
        ("latency: 150", "loss: 1.5", 10, "from 0 to 1"),
        ("id: alice", "id: authority", 10, "must not be"),
        ("control: alice", "control: alise", 12, "alice"),
        (
            "do: publish, peer: alice",
            "do: publish, peer: alice, world: cave",
            14,
            "world",
        ),
        (
            "do: publish, peer: alice",
            "do: publish, peer: alice, until: 3",
            14,
            "until",
        ),
        ("tick: 30, node: alice,", "tick: 30,", 15, "needs the peer"),
        (
            "do: combo, motion: COMBO_ATTACK_1",
            "do: despawn",
            15,
            "other than `despawn`",
        ),
        ("{ node: alice, actor", "{ node: bob, actor", 17, "bob"),
        (
            "node: alice, tick: 30, until",
            "tick: 30, until",
            18,
            "needs a peer",
        ),
    ] {
        example()
            .edit("cases/mine.yaml", old, new)
            .run(&["check"])
            .exits(2)
            .says(&format!("mine.yaml:{line}"))
            .says(said);
    }
}

#[test]
fn the_matrix_passes_our_rules_only_where_they_were_tested() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.write("cases/mine.yaml", example().read("cases/mine.yaml"));
    let verdicts = |options: &[&str]| {
        let matrix = sandbox
            .run(&[&["matrix", "--format", "json"], options].concat())
            .json();
        let rules = matrix["rules"].as_array().unwrap();
        ["sim.restore", "sync.hit-once"]
            .map(|id| rules.iter().find(|rule| rule["id"] == id).unwrap()["verdict"].clone())
    };
    assert_eq!(verdicts(&["--rollback", "2"]), ["PASS", "PASS"]);
    assert_eq!(verdicts(&[]), ["NOT TESTED", "PASS"]);
    assert_eq!(
        verdicts(&["--traces", "golden"]),
        ["NOT TESTED", "NOT TESTED"]
    );
}
