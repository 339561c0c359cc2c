//! Findings: what `check` and `explain` say of a port that is wrong in several ways.

use std::num::NonZero;

use m2parity::compare::Strictness;
use m2parity::engine::{Mistake, Mistakes};
use m2parity::internals::{Check, Findings, Selection, Suite};
use m2parity::subject::{Engine, Subject};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// The folders of the cases that were each written for a few rules.
const CURATED: &str = "add body combo duration edge event fight file flight hit horse key life loop \
                       move pick queue race remote skill sound splash travel update walk";

#[test]
fn a_mistake_that_diagnosis_is_not_told_of_has_its_rule_named_first() {
    let suite = Suite::built_in(Default::default()).unwrap();
    let curated = Selection {
        filters: CURATED.split_whitespace().map(Into::into).collect(),
        shard: None,
    };
    let mut random = rand_pcg::Pcg64::seed_from_u64(40250);
    let mut missed = Vec::new();
    for &hidden in Mistake::ALL.sample(&mut random, 8) {
        let made = Mistakes::NONE.with(hidden);
        let launch = || Ok(Box::new(Engine::new(made)) as Box<dyn Subject>);
        let check = Check::new(&suite, Strictness::Exact);
        let run = check
            .run(&curated, &launch, NonZero::new(2).unwrap())
            .unwrap();
        let findings = Findings::knowing(Mistakes::NONE, &run, &suite).ranked;
        if findings[0].rules.first() != Some(&hidden.about().rule) {
            missed.push((hidden, findings[0].rules.clone()));
        }
    }
    assert!(missed.len() <= 1, "{missed:?}");
}

const CASES: [&str; 9] = [
    "hit/front",
    "hit/hit-stop",
    "life/late-spawn",
    "loop/count",
    "loop/endless",
    "move/fade",
    "move/look-at",
    "move/walk-and-run",
    "queue/chain",
];

/// A port that reports one blend, loops once too often, and lets its fades stop short.
fn messy_port() -> Sandbox {
    let sandbox = Sandbox::with_cases(&CASES);
    for id in CASES {
        let run = [
            "run",
            id,
            "--subject",
            "m2parity serve --mistake extra-loop",
        ];
        let mut trace = String::new();
        for line in sandbox.run(&run).exits(0).stdout.lines() {
            let mut record: Value = serde_json::from_str(line).unwrap();
            if let Some(blend) = record.get_mut("blend") {
                *blend = json!(0.15);
            }
            if let Some(alpha) = record.get_mut("alpha") {
                *alpha = json!(alpha.as_f64().unwrap().max(0.75));
            }
            trace += &format!("{record}\n");
        }
        sandbox.write(&format!("port/{id}.jsonl"), trace);
    }
    sandbox.write("m2parity.toml", "traces = \"port\"\n");
    sandbox
}

#[test]
fn a_constant_blend_hides_neither_a_known_mistake_nor_an_unknown_one() {
    let report = messy_port()
        .run(&["check", "--format", "json"])
        .exits(1)
        .json();
    let findings = report["findings"].as_array().unwrap();
    let mut first_rules =
        Vec::from_iter(findings.iter().map(|it| it["rules"][0].as_str().unwrap()));
    assert_eq!(findings[0]["cases"].as_array().unwrap().len(), CASES.len());
    first_rules[1..].sort_unstable();
    assert_eq!(first_rules, ["tick.spawn", "alpha.fade", "loop.count"]);
    assert_eq!(report["diagnosis"], json!(["extra-loop"]));
    assert!(
        report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .all(|case| case["tick"] == 0)
    );
}

#[test]
fn check_gives_the_first_findings_and_explain_the_rest() {
    let sandbox = messy_port();
    let check = sandbox.run(&["check"]).exits(1);
    assert!(check.stdout.lines().count() <= 60, "{}", check.stdout);
    check
        .says("with blend 0.15, not 0.1")
        .says("This is the known mistake extra-loop")
        .says("In the client: CActorInstance::")
        .says("m2parity explain tick.spawn");
    let explain = |what| sandbox.run(&["explain", what]);
    explain("alpha.fade")
        .exits(0)
        .says("After `fade`, each commit")
        .says("FAIL move/fade")
        .says("around it");
    explain("extra-loop")
        .exits(0)
        .says("rewinds its loop, which it does not in the client");
    explain("stays-hidden")
        .exits(0)
        .says("was not seen to make it");
    explain("loop/count")
        .exits(0)
        .says("Its causes:")
        .says("tick 51: hero rewinds");
    explain("loop.cont")
        .exits(2)
        .says("did you mean `loop.count`");
}

#[test]
fn an_omitted_field_is_not_held_against_the_port() {
    let sandbox = messy_port();
    sandbox.run(&["export", "out"]).exits(0);
    let mut hello: Value = serde_json::from_str(&sandbox.read("out/traces/hello.json")).unwrap();
    hello["omits"] = json!(["play.blend"]);
    sandbox.write("port/hello.json", hello.to_string());
    let check = sandbox.run(&["check", "--format", "json"]).exits(1);
    assert_eq!(check.case("queue/chain")["status"], "partial");
    assert_eq!(check.json()["findings"].as_array().unwrap().len(), 2);
}

#[test]
fn compare_does_not_call_a_failure_that_a_fix_uncovers_a_regression() {
    let sandbox = Sandbox::new();
    let report = |tick: u32, verdict: &str| {
        let rule =
            json!({ "id": "loop.count", "verdict": verdict, "cases_failing": ["loop/count"] });
        let case = json!({ "id": "loop/count", "status": "fail", "tick": tick });
        json!({ "profile": { "name": "exact" }, "cases": [case], "rules": [rule] }).to_string()
    };
    sandbox
        .write("blocked.json", report(3, "BLOCKED"))
        .write("later.json", report(51, "FAIL"))
        .write("earlier.json", report(2, "FAIL"));
    let compare = |new| sandbox.run(&["compare", "blocked.json", new]);
    compare("later.json")
        .exits(0)
        .says("Uncovered")
        .says("1 fixed, 0 broken");
    compare("earlier.json").exits(1).says("0 fixed, 2 broken");
}
