use std::fs;

use m2parity::Kind;
use m2parity::internals::{Assets, Suite};

use crate::support::{Ran, Sandbox, repository};

/// A suite with its own pack and no golden, and a port's trace of its one case in `port/`.
fn suite() -> Sandbox {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.run(&["export", "out"]).exits(0);
    fs::rename(sandbox.path("out/assets"), sandbox.path("cases/assets")).unwrap();
    fs::rename(sandbox.path("golden"), sandbox.path("port")).unwrap();
    sandbox
}

fn capture(sandbox: &Sandbox, more: &[&str]) -> Ran {
    sandbox.run(
        &[
            &[
                "capture", "--traces", "port", "--kind", "client", "--source", "my build",
            ],
            more,
        ]
        .concat(),
    )
}

#[test]
fn a_capture_records_its_source_and_then_checks() {
    let sandbox = suite();
    capture(&sandbox, &[])
        .exits(0)
        .says("recorded 1 golden of kind client");
    assert_eq!(
        sandbox.read("golden/hit/front.jsonl"),
        sandbox.read("port/hit/front.jsonl")
    );
    let ran = sandbox.run(&["check", "--format", "json"]).exits(0);
    assert_eq!(
        ran.case("hit/front")["golden"],
        serde_json::json!({ "kind": "client", "source": "my build" })
    );
    fs::remove_file(sandbox.path("golden/manifest.json")).unwrap();
    sandbox.run(&["check"]).exits(0).says("1 unknown");
}

#[test]
fn our_engine_is_never_recorded_as_the_client() {
    let arguments = [
        "capture",
        "--subject",
        "m2parity serve",
        "--kind",
        "client",
        "--source",
        "honest",
    ];
    let sandbox = suite();
    sandbox.run(&arguments).exits(0).says("of kind engine");
    sandbox
        .run(&["matrix", "--format", "markdown"])
        .exits(0)
        .says("no golden from the client");
}

#[test]
fn replacing_takes_force_and_shows_the_difference_first() {
    let sandbox = suite();
    capture(&sandbox, &[]).exits(0);
    let before = sandbox.read("golden/hit/front.jsonl");
    sandbox.edit("port/hit/front.jsonl", r#""roll":49"#, r#""roll":48"#);
    capture(&sandbox, &[])
        .exits(2)
        .says("every case has a golden");
    capture(&sandbox, &["hit/front"])
        .exits(2)
        .says("pick.roll")
        .says("takes --force");
    assert_eq!(sandbox.read("golden/hit/front.jsonl"), before);
    capture(&sandbox, &["--force"]).exits(0).says("pick.roll");
    sandbox.run(&["check"]).exits(1);
}

#[test]
fn a_stale_golden_is_refused_by_name() {
    let bite = "cases/assets/lab/ymir work/monster/hound/bite.msa";
    let changes = [
        (
            "cases/hit/front.yaml",
            "-150",
            "-151",
            "its case has changed",
        ),
        (
            "golden/hit/front.jsonl",
            "\"roll\":49",
            "\"roll\":48",
            "it has been edited",
        ),
        (
            bite,
            "MotionDuration ",
            "MotionDuration 1",
            "bite.msa has changed",
        ),
        (bite, "\n", "\r\n", "autocrlf"),
        (
            "cases/assets/lab/clips.yaml",
            "0.9",
            "0.8",
            "stretched.gr2 was 0.9 and is now 0.8",
        ),
    ];
    for (file, old, new, message) in changes {
        let sandbox = suite();
        capture(&sandbox, &[]).exits(0);
        sandbox
            .edit(file, old, new)
            .run(&["check"])
            .exits(2)
            .says("the golden of hit/front is stale")
            .says(message);
    }
    let sandbox = suite();
    capture(&sandbox, &[]).exits(0);
    sandbox
        .write("cases/assets/lab/sound/monster/hound/wait.mss", "")
        .run(&["check"])
        .exits(2)
        .says("wait.mss has been added");
}

#[test]
fn a_golden_from_a_partial_subject_gives_only_partial_passes() {
    let sandbox = suite();
    sandbox.write(
        "port/hello.json",
        sandbox
            .read("out/traces/hello.json")
            .replace("\"trail\",", ""),
    );
    sandbox.write(
        "port/hit/front.jsonl",
        sandbox
            .read("port/hit/front.jsonl")
            .replace(r#""trail":false,"#, ""),
    );
    capture(&sandbox, &[]).exits(0);
    sandbox.run(&["check"]).exits(0).says("1 partial");
    sandbox.edit("port/hello.json", "\"pack\"", "\"rolls\"");
    capture(&sandbox, &["--force"])
        .exits(2)
        .says("our answer and not the client's");
}

#[cfg(unix)]
#[test]
fn a_subject_that_disagrees_with_itself_is_refused() {
    let sandbox = suite();
    let hello =
        serde_json::from_str::<serde_json::Value>(&sandbox.read("out/traces/hello.json")).unwrap();
    sandbox.write("hello", format!("{hello}\n"));
    // The roll counts the cases that this process has run, or is its process id.
    for roll in ["$n", "$$"] {
        let script = format!(
            "cat hello; n=0; while read -r _; do n=$((n+1)); sed \"2,4s/:49,/:{roll},/\" \
             port/hit/front.jsonl; done"
        );
        let arguments = [
            "capture",
            "--subject",
            &script,
            "--kind",
            "port",
            "--source",
            "flaky",
        ];
        sandbox
            .run(&arguments)
            .exits(2)
            .says("disagrees with itself");
        assert!(!sandbox.path("golden").exists());
    }
}

#[test]
fn the_core_suites_manifest_tells_captured_goldens_from_the_engines() {
    let report = Ran::of(
        Sandbox::new()
            .command(&["check", "--format", "json"])
            .current_dir(repository("")),
    )
    .exits(0)
    .json();
    for case in report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| !case["golden"].is_null())
    {
        assert_eq!(case["golden"]["kind"], "client", "{}", case["id"]);
    }
}

#[test]
fn a_pack_that_takes_the_place_of_another_in_memory_is_checked_afresh() {
    let sandbox = suite();
    capture(&sandbox, &[]).exits(0);
    let suite = Suite::open(&sandbox.path(""), Default::default()).unwrap();
    let case = suite.case("hit/front").unwrap();
    let open_pack = || Assets::open(&sandbox.path("cases/assets/lab"), &Default::default());
    suite.golden(&case, &open_pack().unwrap()).unwrap();

    sandbox.write("cases/assets/lab/sound/monster/hound/wait.mss", "");
    // With this many alive at once, the allocator gives one of them the first pack's address.
    let packs: Vec<_> = (0..50).map(|_| open_pack().unwrap()).collect();
    for changed in &packs {
        let refusal = suite.golden(&case, changed).err();
        assert_eq!(refusal.map(|error| error.kind), Some(Kind::Stale));
    }
}

#[test]
fn our_engine_replaces_no_golden_of_another_kind() {
    let sandbox = suite();
    capture(&sandbox, &[]).exits(0);
    let by_engine = ["capture", "--force", "--kind", "client", "--source", "oops"];
    let manifest = sandbox.read("golden/manifest.json");
    sandbox
        .run(&by_engine)
        .exits(2)
        .says("golden of kind client");
    assert_eq!(sandbox.read("golden/manifest.json"), manifest);

    fs::remove_file(sandbox.path("golden/manifest.json")).unwrap();
    sandbox
        .run(&by_engine)
        .exits(2)
        .says("golden of kind unknown");

    fs::remove_file(sandbox.path("golden/hit/front.jsonl")).unwrap();
    for _ in 0..2 {
        sandbox.run(&by_engine).exits(0).says("of kind engine");
    }
}

#[test]
fn a_port_replaces_no_golden_of_the_client() {
    let sandbox = suite();
    capture(&sandbox, &[]).exits(0);
    let golden = sandbox.read("golden/hit/front.jsonl");
    sandbox.edit("port/hit/front.jsonl", "\"blend\":0.1", "\"blend\":0.2");
    let by_port = "capture --force --traces port --kind port --source mine";
    let ran = sandbox.run(&Vec::from_iter(by_port.split(' ')));
    ran.exits(2).says("a port's trace never replaces");
    assert_eq!(sandbox.read("golden/hit/front.jsonl"), golden);
}

#[test]
fn a_field_that_is_reported_twice_in_a_tick_is_recorded_once() {
    let sandbox = suite();
    let golden = sandbox.read("port/hit/front.jsonl");
    let last = golden
        .lines()
        .rfind(|line| line.contains("\"time\""))
        .unwrap();
    let earlier = last.replace("\"time\":", "\"time\":9");
    sandbox.edit("port/hit/front.jsonl", last, &format!("{earlier}\n{last}"));
    capture(&sandbox, &[]).exits(0);
    sandbox.run(&["check"]).exits(0).says("1 passed");
}

#[test]
fn a_golden_that_is_listed_but_gone_is_an_error_whatever_the_case_expects() {
    let sandbox = suite();
    let expectation = "expect: [{ tick: 0, actor: hero, state: { dead: false } }]\n";
    let case = sandbox.read("cases/hit/front.yaml") + expectation;
    sandbox.write("cases/hit/front.yaml", case);
    capture(&sandbox, &["hit/front"]).exits(0);
    fs::remove_file(sandbox.path("golden/hit/front.jsonl")).unwrap();
    sandbox
        .run(&["check"])
        .exits(2)
        .says("is listed here, but is gone");
    capture(&sandbox, &["hit/front"]).exits(0);
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn a_golden_of_unknown_origin_is_no_evidence_about_the_client() {
    let sandbox = suite();
    capture(&sandbox, &[]).exits(0);
    let passing = || sandbox.run(&["matrix", "--format", "json"]).json()["totals"]["PASS"].clone();
    assert_ne!(passing(), 0);
    fs::remove_file(sandbox.path("golden/manifest.json")).unwrap();
    assert_eq!(passing(), 0);
}
