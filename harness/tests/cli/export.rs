//! A port that works from files earns no pass by accident, and an export loses nothing.

use std::fs;

use crate::support::Sandbox;

const IDS: [&str; 2] = ["key/own-mode", "hit/front"];
const CHECK: [&str; 3] = ["check", "--traces", "out/traces"];

fn write_trace(sandbox: &Sandbox, id: &str) {
    let golden = sandbox.read(&format!("golden/{id}.jsonl"));
    sandbox.write(&format!("out/traces/{id}.jsonl"), golden);
}

#[test]
fn a_missing_trace_is_an_error_where_it_was_exported_and_is_supported() {
    let sandbox = Sandbox::with_cases(&IDS);
    sandbox.run(&["export", "out"]).exits(0);
    write_trace(&sandbox, IDS[0]);
    let ran = sandbox.run(&CHECK).exits(2);
    ran.says("ERROR hit/front").says("wrote no trace");

    fs::rename(sandbox.path("out/traces"), sandbox.path("plain")).unwrap();
    let ran = sandbox.run(&["check", "--traces", "plain"]);
    ran.exits(0).says("1 unsupported");
    fs::rename(sandbox.path("plain"), sandbox.path("out/traces")).unwrap();

    sandbox.edit("out/traces/hello.json", "\"combo\",", "");
    sandbox.run(&CHECK).exits(0).says("1 unsupported");
}

#[test]
fn aids_outlast_a_second_export_and_the_greeting() {
    let sandbox = Sandbox::with_cases(&IDS[..1]);
    sandbox.run(&["export", "out", "--aid", "races"]).exits(0);
    write_trace(&sandbox, IDS[0]);
    sandbox
        .run(&["export", "out"])
        .exits(0)
        .says("the aid `races`");
    assert!(sandbox.read("out/traces/hello.json").contains("races"));
    sandbox.run(&CHECK).exits(0).says("1 partial");
    fs::remove_file(sandbox.path("out/traces/hello.json")).unwrap();
    sandbox.run(&CHECK).exits(0).says("1 partial");
}

#[test]
fn an_export_replaces_only_what_an_export_wrote() {
    for file in [
        "out/index.json",
        "out/export.json",
        "out/traces/hello.json",
        "out/cases/key/own-mode.json",
        "out/assets/lab/clips.yaml",
    ] {
        for is_second in [false, true] {
            let sandbox = Sandbox::with_cases(&IDS[..1]);
            if is_second {
                sandbox.run(&["export", "out"]).exits(0);
            }
            sandbox.write(file, "{}").run(&["export", "out"]).exits(2);
            assert_eq!(sandbox.read(file), "{}");
        }
    }
}

#[test]
fn an_export_follows_a_pack_that_has_changed_but_never_writes_into_it() {
    let sandbox = Sandbox::with_cases(&IDS[..1]);
    sandbox.run(&["export", "out"]).exits(0);
    let ran = sandbox.run(&["export", "out", "--assets", "out/assets/lab"]);
    ran.exits(2).says("its own pack");

    sandbox.run(&["export", "mine"]).exits(0);
    let script = "assets/lab/root/playersettingmodule.py";
    let edited = sandbox.read(&format!("mine/{script}")) + "\n# edited\n";
    sandbox.write(&format!("mine/{script}"), &edited);
    sandbox
        .run(&["export", "out", "--assets", "mine/assets/lab"])
        .exits(0);
    assert_eq!(sandbox.read(&format!("out/{script}")), edited);
}
