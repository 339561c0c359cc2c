//! Game cases through the protocol and through files: by name, and as wire bytes.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

const CURATED: [&str; 7] = [
    "add/", "body/", "fight/", "flight/", "remote/", "update/", "walk/",
];

fn check(sandbox: &Sandbox, arguments: &[&[&str]]) -> Ran {
    let command = [&["check", "--format", "json"], &arguments.concat()[..]].concat();
    sandbox.run(&command)
}

#[track_caller]
fn assert_all_pass(ran: Ran) {
    let report = ran.exits(0).json();
    let count = report["cases"].as_array().unwrap().len();
    assert_eq!(report["summary"], json!({ "pass": count }));
}

fn exported(sandbox: &Sandbox, id: &str, aids: &str) -> Value {
    sandbox.run(&["export", "out", id, "--aid", aids]).exits(0);
    serde_json::from_str(&sandbox.read(&format!("out/cases/{id}.json"))).unwrap()
}

/// Exports a case, cuts each packet down to its bytes, and lets `serve --wire` write its trace.
fn answer_from_bytes(sandbox: &Sandbox, id: &str) -> String {
    let mut case = exported(sandbox, id, "wire");
    for tick in case["ticks"].as_array_mut().unwrap() {
        for step in tick["steps"].as_array_mut().unwrap() {
            if step["do"].as_str().unwrap().starts_with("gc_") {
                *step = json!({ "bytes": step["bytes"] });
            }
        }
    }
    sandbox.write("request", format!("{case}\n"));
    let mut serve = sandbox.command(&["serve", "--wire"]);
    serve.current_dir(sandbox.path("out"));
    serve.stdin(File::open(sandbox.path("request")).unwrap());
    let output = Ran::of(&mut serve).exits(0).stdout;
    let (_greeting, trace) = output.split_once('\n').unwrap();
    sandbox.write(&format!("out/traces/{id}.jsonl"), trace);
    trace.into()
}

#[test]
fn every_curated_game_case_passes_as_bytes() {
    let subject = ["--subject", "m2parity serve --wire"];
    assert_all_pass(check(&Sandbox::new(), &[&CURATED, &subject]));
}

#[test]
fn a_game_rolls_back_by_name_and_as_bytes() {
    let cases = ["fight/push-two", "flight/arrow", "fight/mount-ends-auto"];
    for subject in ["m2parity serve", "m2parity serve --wire"] {
        let options = ["--subject", subject, "--rollback", "2"];
        assert_all_pass(check(&Sandbox::new(), &[&cases, &options]));
    }
}

#[test]
fn bytes_alone_in_both_directions_give_a_full_pass() {
    let (sandbox, id) = (Sandbox::new(), "fight/push-two");
    let trace = answer_from_bytes(&sandbox, id);
    assert!(trace.contains(r#""type":"send","bytes":"08"#) && !trace.contains("packet"));
    assert_all_pass(check(&sandbox, &[&[id, "--traces", "out/traces"]]));
}

#[test]
fn bad_bytes_fail_their_case_with_the_offset_and_the_field() {
    let (sandbox, id) = (Sandbox::new(), "walk/hold");
    answer_from_bytes(&sandbox, id);
    let trace = "out/traces/walk/hold.jsonl";
    sandbox.edit(trace, r#""bytes":"0701"#, r#""bytes":"0709"#);
    let ran = check(&sandbox, &[&[id, "--traces", "out/traces"]]).exits(1);
    assert_eq!(ran.case(id)["status"], "fail");
    sandbox
        .run(&["check", id, "--traces", "out/traces"])
        .says("bad bytes at offset 1, in func: 9 is none of");
}

#[test]
fn a_game_case_spells_out_its_characters_its_clock_and_every_key() {
    let case = exported(&Sandbox::new(), "remote/speed", "pack");
    let wolf = json!({
        "id": "wolf", "vid": 2, "race": 101, "kind": "monster", "main": false, "empire": 1
    });
    assert_eq!(case["characters"][1], wolf);
    assert_eq!(case["ticks"][1]["server_time"], 1_000_033);
    let add = json!({
        "actor": "wolf", "do": "gc_add", "x": 6000, "y": 5000, "facing": 0, "weapon": "none",
        "horse": null, "move_speed": 180, "attack_speed": 100, "affects": []
    });
    assert_eq!(case["ticks"][0]["steps"][1], add);
}

#[test]
fn the_aids_give_travel_spheres_and_projectiles() {
    let case = exported(&Sandbox::new(), "flight/arrow", "races,motions");
    let wolf = &case["races"]["101"];
    assert!(
        wolf["slots"]["GENERAL/RUN"][0]["travel"][1]
            .as_f64()
            .unwrap()
            < -100.0
    );
    assert_eq!(wolf["defending_groups"][0][0], wolf["defending"][0]);
    assert!(wolf["body_groups"][0][0]["radius"].as_f64().unwrap() > 0.0);
    let motions = case["motions"].as_object().unwrap().values();
    let mut events = motions.flat_map(|motion| motion["events"].as_array().unwrap());
    assert!(events.any(|event| event["projectile"]["initial_velocity"].as_f64() > Some(0.0)));
}

#[test]
fn an_actor_case_says_nothing_of_the_game_level() {
    let case = exported(&Sandbox::new(), "queue/chain", "races,motions,wire").to_string();
    for key in [
        "characters",
        "server_time",
        "bytes",
        "travel",
        "body_groups",
        "projectile",
    ] {
        assert!(!case.contains(&format!("\"{key}\"")), "{key}");
    }
}

#[test]
fn a_port_that_only_shows_others_is_judged_where_that_is_enough() {
    let sandbox = Sandbox::new();
    let ids = [
        "remote/wait",
        "remote/pose-lags",
        "remote/wait-spares-flinch",
    ];
    answer_from_bytes(&sandbox, ids[0]);
    let hello = json!({
        "type": "hello", "protocol": 1, "name": "viewer", "features": ["horses"],
        "steps": ["gc_add", "gc_move", "gc_fly_target"], "records": [], "state": ["at"]
    });
    sandbox.write("out/traces/hello.json", hello.to_string());
    let ran = check(&sandbox, &[&ids, &["--traces", "out/traces"]]).exits(0);
    assert_eq!(ran.case(ids[0])["status"], "partial");
    assert_eq!(
        ran.case(ids[1])["lacks_all"],
        json!(["step hold_direction"])
    );
    assert_eq!(ran.case(ids[2])["lacks_all"], json!(["record impact"]));

    // This case has no step that the port could lack.
    let ran = check(
        &sandbox,
        &[&["duration/wait-rerolls", "--traces", "out/traces"]],
    );
    assert_eq!(
        ran.case("duration/wait-rerolls")["lacks"],
        "the actor level"
    );
}

#[test]
fn a_folder_without_a_greeting_supports_the_game_level() {
    let (sandbox, id) = (Sandbox::new(), "walk/hold");
    let trace = sandbox.run(&["run", id]).exits(0).stdout;
    sandbox.write("traces/walk/hold.jsonl", trace);
    assert_all_pass(check(&sandbox, &[&[id, "--traces", "traces"]]));
}
