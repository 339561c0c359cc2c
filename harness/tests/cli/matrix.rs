use serde_json::{Value, json};

use crate::support::Sandbox;

fn matrix(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox
        .run(&[&["matrix", "--format", "json"], arguments].concat())
        .json()
}

fn find<'a>(matrix: &'a Value, list: &str, id: &str) -> &'a Value {
    matrix[list]
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["id"] == id)
        .unwrap()
}

#[test]
fn no_known_mistake_and_few_branches_get_past_the_captured_goldens() {
    let matrix = matrix(&Sandbox::new(), &[]);
    assert_eq!(matrix["holes"]["mistakes"], json!([]));
    assert_eq!(
        matrix["holes"]["branches"],
        json!([
            "update.affects:stone",
            "walk.to:there",
            "errand.actor:friend",
            "input.attack:friend",
            "send.hit:silent"
        ])
    );
    assert_eq!(
        (
            &find(&matrix, "rules", "walk.to")["verdict"],
            &find(&matrix, "rules", "queue.push")["verdict"]
        ),
        (&json!("PARTIAL"), &json!("PASS"))
    );
}

#[test]
fn an_early_mistake_fails_its_own_rule_and_no_later_one() {
    let sandbox = Sandbox::with_cases(&["hit/front", "queue/chain"]);
    let matrix = matrix(
        &sandbox,
        &["--subject", "m2parity serve --mistake one-event-clock"],
    );
    let verdict = |rule| find(&matrix, "rules", rule)["verdict"].as_str().unwrap();
    assert_eq!(
        ["event.tick-clock", "hit.land", "horse.mirror"].map(verdict),
        ["FAIL", "PARTIAL", "NOT TESTED"]
    );
    assert_eq!(matrix["totals"]["FAIL"], 1);
    assert!(
        find(&matrix, "branch_matrix", "timing")["subject"]
            .as_str()
            .unwrap()
            .starts_with("Finding 1, the known mistake one-event-clock: ")
    );
}

#[test]
fn a_rule_that_an_aid_answers_or_that_goes_unreported_is_not_tested() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.copy_manifest();
    sandbox.run(&["export", "out", "--aid", "rolls"]).exits(0);
    sandbox.write(
        "out/traces/hit/front.jsonl",
        sandbox.read("golden/hit/front.jsonl"),
    );
    let verdicts = || {
        let matrix = matrix(&sandbox, &["--traces", "out/traces"]);
        ["pick.generator", "sound.frame"]
            .map(|rule| find(&matrix, "rules", rule)["verdict"].clone())
    };
    assert_eq!(verdicts(), ["NOT TESTED", "PASS"]);
    sandbox.edit("out/traces/hello.json", "\"sound\",", "");
    assert_eq!(verdicts(), ["NOT TESTED", "NOT TESTED"]);
}

#[test]
fn an_accepted_deviation_is_never_a_pass_and_hides_nothing_else() {
    let sandbox = Sandbox::with_cases(&["hit/front", "loop/count"]);
    sandbox.write(
        "m2parity.toml",
        "subject = \"m2parity serve --mistake wide-clock\"\naccept = [\"wide-clock: we keep \
         doubles\"]",
    );
    sandbox.run(&["check"]).exits(0).says("wide-clock accepted");
    assert_eq!(
        find(&matrix(&sandbox, &[]), "rules", "clock.local")["verdict"],
        "ACCEPTED"
    );
    let ran = sandbox
        .run(&[
            "check",
            "--format",
            "json",
            "--subject",
            "m2parity serve --mistake wide-clock,extra-loop",
        ])
        .exits(1);
    assert_eq!(ran.json()["diagnosis"], json!(["extra-loop"]));
}

#[test]
fn remarks_stay_text_and_change_no_verdict() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    let totals = matrix(&sandbox, &[])["totals"].clone();
    sandbox.write("src/queue.gd", "").write(
        "m2parity.toml",
        "[rows.queue]\nnote = \"<b>a|b</b>\\n# PASS\"\nsources = \
         [\"src/queue.gd#L3\", \"javascript:alert(1)\"]",
    );
    let ran = sandbox
        .run(&["matrix", "--format", "markdown", "--lang", "zh-CN"])
        .exits(0)
        .says("| 场景 | 40250 | 当前端 | 结论 |");
    let ran = ran
        .says("| 项目 | 状态 | 证据/限制 |")
        .says("&lt;b&gt;a\\|b&lt;/b&gt;")
        .says("](<src/queue.gd#L3>)");
    ran.never_says("](<javascript").never_says("\n# PASS");
    assert_eq!(matrix(&sandbox, &[])["totals"], totals);
    sandbox
        .edit("m2parity.toml", "queue]", "qeue]")
        .run(&["matrix"])
        .exits(2)
        .says("did you mean `queue`?");
}

#[test]
fn stored_reports_go_stale_when_a_verdict_changes() {
    let sandbox = Sandbox::with_cases(&["loop/count"]);
    sandbox
        .run(&["matrix", "--check"])
        .exits(1)
        .says("stale")
        .says("--write");
    sandbox
        .run(&["matrix", "--write"])
        .exits(0)
        .says("reports/m2parity-engine.md")
        .says("reports/m2parity-engine.zh-CN.md");
    sandbox.run(&["matrix", "--check"]).exits(0);
    sandbox
        .run(&[
            "matrix",
            "--check",
            "--subject",
            "m2parity serve --mistake extra-loop",
        ])
        .exits(1);
}

#[test]
fn compare_prints_what_was_fixed_and_what_broke() {
    let sandbox = Sandbox::with_cases(&["hit/front", "loop/count"]);
    for (file, mistake) in [
        ("old.json", "extra-loop"),
        ("new.json", "hit-stop-victim-only"),
    ] {
        sandbox.write(
            file,
            matrix(
                &sandbox,
                &["--subject", &format!("m2parity serve --mistake {mistake}")],
            )
            .to_string(),
        );
    }
    let ran = sandbox.run(&["compare", "old.json", "new.json"]).exits(1);
    let (broken, fixed) = ran.stdout.split_once("Fixed").unwrap();
    assert!(
        broken.contains("| case | hit/front | pass | fail at tick 11 |")
            && broken.contains("| rule | hit.land |"),
        "{broken}"
    );
    assert!(
        fixed.contains("| case | loop/count | fail at tick 51 | pass |")
            && fixed.contains("| rule | loop.count | FAIL |"),
        "{fixed}"
    );
    sandbox
        .run(&["compare", "old.json", "old.json"])
        .exits(0)
        .says("0 fixed, 0 broken");
    sandbox
        .run(&["compare", "old.json", "cases/hit/front.yaml"])
        .exits(2)
        .says("front.yaml:1:");
}

#[test]
fn a_case_without_a_golden_is_no_evidence_for_the_rules_that_it_reaches() {
    let sandbox = Sandbox::new();
    let case = "title: t\nassets: lab\nticks: 1\nactors: [{ id: a, race: 0 }]\nexpect: \
                [{ tick: 0, actor: a, state: { dead: false } }]";
    assert_eq!(
        find(
            &matrix(sandbox.write("cases/a.yaml", case), &[]),
            "rules",
            "key.own"
        )["verdict"],
        "NOT TESTED"
    );
}
