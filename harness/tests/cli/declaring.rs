//! What `check` says to declare next, and leaving a field out of a record.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

/// A folder of the engine's traces of those cases, with a greeting that declares everything.
fn port(ids: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&[&["export", "out"], ids].concat()).exits(0);
    for id in ids {
        let trace = sandbox.run(&["run", id]).exits(0).stdout;
        sandbox.write(&format!("out/traces/{id}.jsonl"), trace);
    }
    sandbox.write("m2parity.toml", "traces = 'out/traces'");
    sandbox
}

fn greet(sandbox: &Sandbox, change: impl FnOnce(&mut Value)) {
    let mut hello = serde_json::from_str(&sandbox.read("out/traces/hello.json")).unwrap();
    change(&mut hello);
    sandbox.write("out/traces/hello.json", hello.to_string());
}

fn check(sandbox: &Sandbox, ids: &[&str]) -> Ran {
    sandbox.run(&[&["check", "--format", "json"], ids].concat())
}

#[test]
fn a_declaration_unlocks_just_the_cases_that_were_promised() {
    let ids = [
        "key/own-mode",
        "queue/chain",
        "queue/push-after-once",
        "hit/front",
        "remote/wait",
    ];
    let sandbox = port(&ids);
    greet(&sandbox, |hello| {
        let gone = ["push_once", "combo", "gc_add", "gc_move", "hit"].map(Value::from);
        for list in ["steps", "records"] {
            let declared = hello[list].as_array_mut().unwrap();
            declared.retain(|name| !gone.contains(name));
        }
    });
    let ran = check(&sandbox, &ids);
    assert_eq!(ran.case("hit/front")["lacks"], "step combo");
    assert_eq!(
        ran.case("hit/front")["lacks_all"],
        json!(["step combo", "record hit"])
    );
    assert_eq!(ran.json()["summary"]["unsupported"], 4);
    sandbox
        .run(&[&["check"], &ids[..]].concat())
        .says("One more declaration would unlock: step push_once (2)\n")
        .says("step combo + record hit (1), step gc_add + step gc_move (1)");

    let declare = |hello: &mut Value| {
        hello["steps"]
            .as_array_mut()
            .unwrap()
            .push("push_once".into())
    };
    greet(&sandbox, declare);
    assert_eq!(check(&sandbox, &ids).json()["summary"]["unsupported"], 2);
}

#[test]
fn an_omitted_field_is_not_compared_and_the_pass_is_partial() {
    let ids = ["queue/chain"];
    let (sandbox, trace) = (port(&ids), "out/traces/queue/chain.jsonl");
    sandbox.edit(trace, r#""blend":0.1,"#, "");
    check(&sandbox, &ids).exits(1);
    greet(&sandbox, |hello| {
        hello["omits"] = json!(["play.blend", "hit.send"])
    });
    let case = check(&sandbox, &ids).exits(0).case(ids[0]);
    assert_eq!(case["status"], "partial");
    assert_eq!(case["not_looked_at"], json!(["field play.blend"]));
    sandbox.edit(trace, r#""once":true"#, r#""once":false"#);
    check(&sandbox, &ids).exits(1);
}

#[test]
fn a_newly_omitted_field_breaks_the_gate() {
    let sandbox = port(&["queue/chain"]);
    sandbox.run(&["baseline"]).exits(0);
    greet(&sandbox, |hello| hello["omits"] = json!(["hit.send"]));
    sandbox
        .run(&["check"])
        .exits(1)
        .says("record field hit.send");
}

#[test]
fn an_expectation_of_an_omitted_field_is_not_judged() {
    let sandbox = Sandbox::new();
    let case = "title: t\nassets: lab\nticks: 1\nactors: [{ id: a, race: 0 }]\n\
                expect: [{ record: { type: play, blend: 0.7 } }]\n";
    sandbox.write("cases/one.yaml", case);
    sandbox.run(&["export", "out"]).exits(0);
    greet(&sandbox, |hello| hello["omits"] = json!(["play.blend"]));
    let ran = check(&sandbox, &["--traces", "out/traces"]);
    assert_eq!(ran.case("one")["lacks"], "field play.blend");
}

#[test]
fn only_a_real_field_can_be_omitted() {
    let sandbox = port(&["queue/chain"]);
    for (field, message) in [
        ("play.blnd", "blend"),
        ("blend", "a record and a field"),
        ("send.packet", "says what the record is"),
    ] {
        greet(&sandbox, |hello| hello["omits"] = json!([field]));
        sandbox.run(&["check"]).exits(2).says(message);
    }
}
