//! The page as a file. harness/tests/browser checks what it shows.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::Sandbox;

const LONE: &str = "title: Alone\nassets: lab\nticks: 80\nactors: [{ id: hero, race: 0 }]
steps: [{ tick: 0, actor: hero, do: intercept_once, motion: SKILL_1 }]\n";
const EXTRA_LOOP: &str = "m2parity serve --mistake extra-loop";

/// What `view` packs into its page.
fn viewed(sandbox: &Sandbox, arguments: &[&str], status: i32) -> Value {
    sandbox
        .run(&[&["view", "--out", "page.html"], arguments].concat())
        .exits(status)
        .says("page.html");
    let page = sandbox.read("page.html");
    let packed = page
        .split_once("application/gzip")
        .unwrap()
        .1
        .split(['>', '<'])
        .nth(1)
        .unwrap();
    serde_json::from_reader(GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..])).unwrap()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn is_in_band(track: &Value, kinds: &[&str], tick: &Value) -> bool {
    let covers = |band: &Value| {
        band["from"].as_u64() <= tick.as_u64()
            && band["to"]
                .as_u64()
                .is_none_or(|to| Some(to) > tick.as_u64())
    };
    list(&track["bands"]).any(|band| kinds.iter().any(|kind| band["kind"] == *kind) && covers(band))
}

#[test]
fn a_subject_is_stored_only_where_it_differs() {
    let sandbox = Sandbox::new();
    let agreeing = viewed(&sandbox, &["loop/count"], 0);
    assert_eq!(
        (&agreeing["origin"], &agreeing["lanes"][0]["subject"]),
        (&json!("client"), &Value::Null)
    );

    let timeline = viewed(&sandbox, &["loop/count", "--subject", EXTRA_LOOP], 1);
    let lane = &timeline["lanes"][0];
    assert_eq!(
        (
            &timeline["causes"][0]["tick"],
            &timeline["causes"][0]["finding"]
        ),
        (&json!(51), &json!(1))
    );
    assert!(
        lane["subject"]["columns"]["time"].is_object()
            && lane["subject"]["columns"]["mode"].is_null()
    );
    let is_cause = |signal: &str| {
        let difference = list(&lane["differences"]).find(|it| it["signal"] == signal);
        difference.map(|it| it["is_cause"] == true)
    };
    assert_eq!(
        ["rewind", "time", "mode"].map(is_cause),
        [Some(true), Some(false), None]
    );
}

#[test]
fn differences_past_those_that_a_failure_keeps_are_marked_too() {
    let sandbox = Sandbox::new();
    let subject = "m2parity serve --mistake sixtieth-tick,one-event-clock";
    let case = "title: Long\nassets: lab\nticks: 9000\nactors: [{ id: hero, race: 0 }]
steps: [{ tick: 0, until: 8999, every: 15, actor: hero, do: intercept_once, motion: SKILL_1 }]";
    let timeline = viewed(
        sandbox.write("long.yaml", case),
        &["long.yaml", "--subject", subject],
        1,
    );
    let ticks = list(&timeline["lanes"][0]["differences"]).map(|it| it["tick"].as_u64().unwrap());
    let ticks = Vec::from_iter(ticks);
    assert!(
        ticks.len() > 1000 && ticks.last() > Some(&8900),
        "{}",
        ticks.len()
    );
}

#[test]
fn every_captured_hit_lands_in_a_drawn_window() {
    for id in [
        "hit/front",
        "hit/two-windows",
        "hit/fast-attack-skips-samples",
        "splash/lingers",
    ] {
        let track = &viewed(&Sandbox::new(), &[id], 0)["lanes"][0]["golden"];
        let hits =
            Vec::from_iter(list(&track["records"]).filter(|record| record[1]["type"] == "hit"));
        assert!(
            !hits.is_empty()
                && hits
                    .iter()
                    .all(|hit| is_in_band(track, &["sweep", "splash"], &hit[0])),
            "{id}"
        );
        assert!(!is_in_band(track, &["sweep", "splash"], &json!(0)), "{id}");
    }
}

#[test]
fn captured_combo_input_is_taken_just_in_the_drawn_window() {
    let timeline = viewed(&Sandbox::new(), &["combo/window-edges"], 0);
    let mut answers = Vec::new();
    for track in list(&timeline["lanes"]).map(|lane| &lane["golden"]) {
        // The first input starts the combo, and needs no window.
        for result in list(&track["records"])
            .filter(|record| record[1]["type"] == "result")
            .skip(1)
        {
            assert_eq!(
                result[1]["ok"],
                is_in_band(track, &["combo"], &result[0]),
                "{result}"
            );
            answers.push(result[1]["ok"] == true);
        }
    }
    assert!(answers.contains(&true) && answers.contains(&false));
}

#[test]
fn the_engine_is_never_passed_off_as_a_golden() {
    let sandbox = Sandbox::new();
    sandbox.write("lone.yaml", LONE);
    let alone = viewed(&sandbox, &["lone.yaml"], 0);
    assert_eq!(
        (&alone["origin"], &alone["has_golden"]),
        (&json!("no_golden"), &json!(false))
    );
    let compared = viewed(&sandbox, &["lone.yaml", "--subject", EXTRA_LOOP], 1);
    assert_eq!(
        (&compared["origin"], &compared["causes"][0]["tick"]),
        (&json!("no_golden"), &json!(51))
    );

    sandbox.write("m2parity.toml", "accept = [\"extra-loop: on purpose\"]");
    assert_eq!(
        viewed(&sandbox, &["loop/count", "--subject", EXTRA_LOOP], 0)["origin"],
        "deviating"
    );
}

#[test]
fn a_failed_expectation_is_marked_on_the_subject_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lone.yaml",
        format!("{LONE}expect: [{{ tick: 5, actor: hero, state: {{ dead: true }} }}]"),
    );
    let timeline = viewed(&sandbox, &["lone.yaml"], 1);
    assert_eq!(
        (&timeline["origin"], &timeline["has_golden"]),
        (&json!("stated"), &json!(false))
    );
    assert_eq!(
        (
            &timeline["causes"][0]["tick"],
            &timeline["lanes"][0]["differences"][0]["signal"]
        ),
        (&json!(5), &json!("dead"))
    );
}

#[test]
fn a_file_does_not_take_the_golden_of_its_namesake() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.write("other/cases/hit/front.yaml", LONE);
    assert_eq!(
        viewed(&sandbox, &["other/cases/hit/front.yaml", "--suite", "."], 0)["origin"],
        "no_golden"
    );
    assert_eq!(
        viewed(&sandbox, &["cases/hit/front.yaml"], 0)["has_golden"],
        true
    );
}

#[test]
fn a_case_that_the_subject_lacks_still_shows_its_golden() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    let timeline = viewed(
        sandbox.write("mine/other.jsonl", ""),
        &["hit/front", "--traces", "mine"],
        0,
    );
    assert_eq!(
        (&timeline["has_golden"], &timeline["has_subject"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(
        timeline["lanes"][0]["golden"]["bars"][0]["motion"],
        "ONEHAND_SWORD/COMBO_ATTACK_1"
    );
}

#[test]
fn a_bad_case_writes_no_page() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.yaml", LONE.replace("race: 0", "race: 9999"));
    sandbox
        .run(&["view", "bad.yaml", "--out", "page.html"])
        .exits(2)
        .says("bad.yaml:4");
    assert!(!sandbox.path("page.html").exists());
}

#[test]
fn the_report_is_the_same_every_time_and_in_the_chosen_language() {
    let sandbox = Sandbox::with_cases(&["hit/front", "loop/count", "horse/mirror"]);
    let [first, second] = ["1", "3"].map(|jobs| {
        let arguments = [
            "matrix",
            "--html",
            "r.html",
            "--lang",
            "zh-CN",
            "--subject",
            EXTRA_LOOP,
            "--jobs",
            jobs,
        ];
        sandbox.run(&arguments).exits(1).says("wrote r.html");
        sandbox.read("r.html")
    });
    assert!(first == second);
    assert!(
        [
            "<html lang=\"zh-CN\">",
            "分支矩阵",
            "问题（按建议的修复顺序）"
        ]
        .iter()
        .all(|part| first.contains(part))
    );
}

#[test]
fn the_whole_report_is_under_15_mb_when_every_clock_differs() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&[
            "matrix",
            "--html",
            "r.html",
            "--subject",
            "m2parity serve --mistake sixtieth-tick",
        ])
        .exits(1);
    let bytes = sandbox.read("r.html").len();
    assert!(bytes < 15_000_000, "{bytes}");
}

#[test]
fn a_session_has_lanes_for_each_node_with_its_own_steps_and_corrections() {
    let timeline = viewed(&Sandbox::new(), &["sync/correct"], 0);
    let summary = |lane: &Value| {
        let corrections =
            list(&lane["subject"]["records"]).filter(|record| record[1]["type"] == "correction");
        json!([
            lane["peer"],
            lane["actor"],
            lane["steps"][0]["do"],
            corrections.count()
        ])
    };
    assert_eq!(
        Value::from_iter(list(&timeline["lanes"]).map(summary)),
        json!([
            ["authority", "", null, 0],
            ["authority", "hero", "place", 0],
            ["alice", "", null, 0],
            ["alice", "hero", "move", 1]
        ])
    );
}
