use std::fs;

use crate::support::{Ran, Sandbox, repository};

fn with_wrong_golden() -> Sandbox {
    let sandbox = Sandbox::with_cases(&["hit/front", "event/warp", "event/warp-near"]);
    sandbox.edit(
        "golden/hit/front.jsonl",
        r#""victim":"hound","skill":0"#,
        r#""victim":"hound","skill":7"#,
    );
    sandbox
}

#[test]
fn an_empty_folder_checks_the_built_in_suite_against_the_clients_goldens() {
    Sandbox::new()
        .run(&["check"])
        .exits(0)
        .says("built-in core suite")
        .says("662 client")
        .never_says("unknown");
}

#[test]
fn a_failure_shows_its_tick_actor_values_steps_and_context() {
    let ran = with_wrong_golden().run(&["check"]).exits(1);
    let ran = ran
        .says("FAIL hit/front  A hit from the front")
        .says("tick 11, actor hero: hit.skill");
    let ran = ran
        .says("expected  7")
        .says("actual    0")
        .says("cases/hit/front.yaml:9  { tick: 0, actor: hero, do: combo");
    let ran = ran
        .says(r#"-   11  hero {"type":"hit","victim":"hound","skill":7"#)
        .says("rerun: m2parity check hit/front\n");
    ran.says("3 cases: 2 passed, 1 failed");
}

#[test]
fn json_has_each_cases_status_and_a_failures_tick() {
    let ran = with_wrong_golden()
        .run(&["check", "--format", "json"])
        .exits(1);
    assert_eq!(
        (
            &ran.case("hit/front")["status"],
            &ran.case("hit/front")["tick"]
        ),
        (&"fail".into(), &11.into())
    );
    assert_eq!(ran.case("event/warp")["status"], "pass");
    assert_eq!(ran.json()["diagnosis"], serde_json::json!([]));
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = with_wrong_golden();
    Ran::of(sandbox.command(&["check"]).env("CLICOLOR_FORCE", "1")).says("\x1b[");
    Ran::of(
        sandbox
            .command(&["check"])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", "1"),
    )
    .never_says("\x1b[");
}

#[test]
fn a_filter_is_an_id_then_a_folder_then_any_part() {
    let sandbox = with_wrong_golden();
    sandbox
        .run(&["check", "event/warp"])
        .exits(0)
        .says("1 case:");
    sandbox.run(&["check", "event"]).exits(0).says("2 cases:");
    sandbox
        .run(&["list", "near", "front"])
        .exits(0)
        .says("event/warp-near")
        .says("hit/front")
        .never_says("event/warp ");
    sandbox
        .run(&["check", "event", "hit/frnt"])
        .exits(2)
        .says("did you mean `hit/front`?");
}

#[test]
fn shards_cover_every_case_once() {
    let listed = |arguments: &[&str]| Sandbox::new().run(arguments).exits(0).stdout;
    let ids = |text: String| {
        text.lines()
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let mut sharded = ids(["1/3", "2/3", "3/3"]
        .map(|shard| listed(&["list", "--shard", shard]))
        .concat());
    sharded.sort();
    assert_eq!(sharded, ids(listed(&["list"])));
}

#[test]
fn a_case_or_a_golden_on_its_own_is_an_error() {
    let sandbox = Sandbox::with_cases(&["hit/front", "hit/back", "event/warp"]);
    fs::remove_file(sandbox.path("golden/hit/front.jsonl")).unwrap();
    fs::remove_file(sandbox.path("cases/hit/back.yaml")).unwrap();
    sandbox
        .run(&["check"])
        .exits(2)
        .says("has no golden")
        .says("has no case")
        .says("1 passed, 2 errors");
}

#[test]
fn run_prints_the_golden_byte_for_byte() {
    let ran = Sandbox::new()
        .run(&["run", repository("cases/hit/front.yaml").to_str().unwrap()])
        .exits(0);
    assert_eq!(
        ran.stdout,
        fs::read_to_string(repository("golden/hit/front.jsonl")).unwrap()
    );
}

#[test]
fn assets_replaces_the_pack_of_every_case() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.write("other/npclist.txt", "");
    sandbox
        .run(&["check", "--assets", "other"])
        .exits(2)
        .says("front.yaml:6: the pack has no race 0");
    sandbox
        .run(&[
            "check",
            "--assets",
            repository("cases/assets/lab").to_str().unwrap(),
        ])
        .exits(0);
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    for file in ["cases/hit/front.yaml", "golden/hit/front.jsonl"] {
        sandbox.write(
            file,
            format!("\u{FEFF}{}", sandbox.read(file).replace('\n', "\r\n\r\n")),
        );
    }
    sandbox.write(
        "golden/manifest.json",
        fs::read(repository("golden/manifest.json")).unwrap(),
    );
    sandbox.run(&["check"]).exits(0).says("1 client");
}

#[test]
fn a_title_cannot_act_on_the_terminal() {
    let sandbox = with_wrong_golden();
    sandbox.edit(
        "cases/hit/front.yaml",
        "title: A hit from the front plays DAMAGE and stops both clocks",
        r#"title: "a\e[2Jb\n::error::c""#,
    );
    Ran::of(sandbox.command(&["check"]).env("CLICOLOR_FORCE", "1"))
        .exits(1)
        .never_says("\x1b[2J")
        .never_says("\n::error");
}

#[test]
fn no_case_or_trace_is_passed_over_in_silence() {
    let sandbox = Sandbox::new();
    let case = "title: t\nassets: lab\nticks: 1\nactors: [{ id: a, race: 0 }]\nexpect: \
                [{ tick: 0, actor: a, state: { dead: true } }]";
    sandbox
        .write("cases/mine.YAML", case)
        .run(&["check"])
        .exits(1)
        .says("FAIL mine");
    sandbox
        .write("traces/mien.jsonl", "")
        .run(&["check", "--traces", "traces"])
        .exits(1)
        .says("1 trace, such as mien");
}
