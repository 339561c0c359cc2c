//! Ports that declare only part of the behaviour, here through files.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

const IDS: [&str; 5] = [
    "queue/chain",
    "hit/front",
    "horse/mirror",
    "loop/count",
    "race/script-scout",
];

/// A port that gives the goldens, with its greeting changed.
fn check(change: impl FnOnce(&mut Value)) -> Ran {
    let sandbox = Sandbox::with_cases(&IDS);
    sandbox.run(&["export", "out"]).exits(0);
    for id in IDS {
        let golden = sandbox.read(&format!("golden/{id}.jsonl"));
        // What is not declared is not looked at, however wrong it is.
        sandbox.write(
            &format!("out/traces/{id}.jsonl"),
            golden.replace(r#""trail":false"#, r#""trail":true"#),
        );
    }
    let mut hello: Value = serde_json::from_str(&sandbox.read("out/traces/hello.json")).unwrap();
    without(&mut hello["state"], "trail");
    change(&mut hello);
    sandbox
        .write("out/traces/hello.json", hello.to_string())
        .run(&["check", "--traces", "out/traces", "--format", "json"])
}

fn without(list: &mut Value, name: &str) {
    list.as_array_mut().unwrap().retain(|item| item != name);
}

#[test]
fn an_undeclared_field_gives_a_partial_pass_that_says_so() {
    let ran = check(|_| {}).exits(0);
    assert_eq!(
        (
            &ran.case("hit/front")["status"],
            &ran.case("hit/front")["not_looked_at"]
        ),
        (&json!("partial"), &json!(["state trail"]))
    );
    assert_eq!(ran.case("race/script-scout")["status"], "pass");
}

#[test]
fn an_undeclared_step_horse_hit_or_rewind_makes_a_case_unsupported() {
    let ran = check(|hello| {
        without(&mut hello["steps"], "push_once");
        without(&mut hello["features"], "horses");
        ["hit", "rewind"]
            .into_iter()
            .for_each(|record| without(&mut hello["records"], record));
    });
    let lacks = IDS.map(|id| ran.case(id)["lacks"].clone());
    assert_eq!(
        json!(lacks),
        json!([
            "step push_once",
            "record hit",
            "feature horses",
            "record rewind",
            null
        ])
    );
}

#[test]
fn what_an_aid_answers_is_never_a_pass() {
    let ran = check(|hello| hello["aids"] = json!(["races", "rolls"])).exits(0);
    assert_eq!(ran.case("race/script-scout")["status"], "unsupported");
    assert_eq!(
        ran.case("hit/front")["not_looked_at"],
        json!(["state trail", "aid races", "aid rolls"])
    );
}

#[test]
fn a_run_that_judged_nothing_fails() {
    let ran = check(|hello| (hello["records"], hello["state"]) = (json!([]), json!([]))).exits(1);
    assert_eq!(ran.json()["summary"], json!({ "unsupported": 5 }));
}

#[test]
fn an_exported_case_has_its_defaults_repeats_aids_and_a_pack_that_gives_the_golden() {
    let sandbox = Sandbox::with_cases(&["combo/held"]);
    sandbox
        .write("project/index.json", "mine")
        .run(&["export", "project"])
        .exits(2)
        .says("not from an earlier export");
    sandbox
        .run(&["export", "out", "--aid", "races,motions,rolls"])
        .exits(0);
    let case: Value = serde_json::from_str(&sandbox.read("out/cases/combo/held.json")).unwrap();
    let ticks = case["ticks"].as_array().unwrap();
    assert_eq!(
        (
            &ticks[0]["ms"],
            &ticks[1]["ms"],
            &ticks[0]["spawns"][0]["kind"]
        ),
        (&json!(17), &json!(16), &json!("pc"))
    );
    assert!(
        ticks
            .iter()
            .filter(|tick| tick["steps"][0]["do"] == "combo_input")
            .count()
            > 10
    );
    assert_eq!(
        (
            &case["rolls"][0],
            &case["races"]["0"]["slots"]["GENERAL/WAIT"][1]["weight"]
        ),
        (&json!(7), &json!(30))
    );
    let combo = &case["motions"]["d:/ymir work/pc/fighter/sword/combo_1.msa"];
    assert_eq!(
        combo["attack"]["windows"][0]["samples"][5]["tip"],
        json!([0, -170, 120])
    );
    sandbox
        .run(&[
            "check",
            "--assets",
            &format!("out/{}", case["pack"].as_str().unwrap()),
        ])
        .exits(0);
}
