use crate::support::{Ran, Sandbox};

const BASELINE: &str = "m2parity-baseline.toml";

/// A port whose loops run once too often, with its baseline written.
fn port() -> Sandbox {
    let sandbox = Sandbox::with_cases(&["loop/count", "queue/chain", "hit/front"]);
    sandbox.write(
        "m2parity.toml",
        "subject = \"m2parity serve --mistake extra-loop\"\n",
    );
    sandbox.run(&["check"]).exits(1);
    sandbox
        .run(&["baseline"])
        .exits(0)
        .says("2 passed, 1 failed");
    sandbox
}

#[test]
fn a_known_failure_passes_the_gate_and_a_new_one_does_not() {
    let sandbox = port();
    assert!(
        sandbox
            .read(BASELINE)
            .contains("\"hit/front\" = \"pass\"\n\"loop/count\" = { "),
        "{}",
        sandbox.read(BASELINE)
    );
    sandbox
        .run(&["check"])
        .exits(0)
        .says("gate passed")
        .never_says("FAIL");
    sandbox
        .run(&["check", "--no-baseline"])
        .exits(1)
        .says("FAIL loop/count");
    sandbox.edit(
        "m2parity.toml",
        "extra-loop",
        "extra-loop,hit-stop-victim-only",
    );
    sandbox
        .run(&["check"])
        .exits(1)
        .says("hit/front: fails at tick 11; it was pass")
        .says("gate failed");
    sandbox.run(&["check", "queue", "loop"]).exits(0);
}

#[test]
fn a_further_mistake_in_a_known_failure_is_news() {
    let sandbox = Sandbox::with_cases(&["hit/front", "hit/two-windows"]);
    let with = |command, mistakes| {
        sandbox.run(&[
            command,
            "--subject",
            &format!("m2parity serve --mistake {mistakes}"),
        ])
    };
    with("baseline", "wide-clock").exits(0).says("2 failed");
    with("check", "wide-clock").exits(0);
    with("check", "wide-clock,combo-hits-repeat")
        .exits(1)
        .says("changed hit/two-windows: still fails at tick")
        .says("gate failed");
}

#[test]
fn noise_within_the_tolerance_is_no_news_and_leaves_the_file_alone() {
    let sandbox = Sandbox::with_cases(&["move/knock-back-near"]);
    let golden = sandbox.read("golden/move/knock-back-near.jsonl");
    let record = |offset: f64| {
        let mut trace = String::new();
        for line in golden.lines() {
            let mut record: serde_json::Value = serde_json::from_str(line).unwrap();
            if let Some(x) = record.pointer_mut("/at/0") {
                *x = (x.as_f64().unwrap() + offset).into();
            }
            trace += &format!("{record}\n");
        }
        sandbox.write("port/move/knock-back-near.jsonl", trace)
    };
    record(10.0)
        .write("m2parity.toml", "traces = 'port'")
        .run(&["baseline"])
        .exits(0);
    let written = sandbox.read(BASELINE);
    record(10.04).run(&["check"]).exits(0);
    sandbox.run(&["baseline"]).exits(0);
    assert_eq!(sandbox.read(BASELINE), written);
    record(10.5)
        .run(&["check"])
        .exits(1)
        .says("other differences");
}

#[test]
fn a_gate_that_judged_nothing_fails() {
    let sandbox = Sandbox::with_cases(&["hit/front", "hit/back"]);
    sandbox
        .write(
            "port/hit/front.jsonl",
            sandbox.read("golden/hit/front.jsonl"),
        )
        .write("m2parity.toml", "traces = 'port'");
    sandbox.run(&["baseline"]).exits(0);
    let report = sandbox
        .run(&["check", "hit/back", "--format", "json"])
        .exits(1)
        .json();
    assert_eq!(report["gate"]["passed"], false);
}

#[test]
fn a_rewrite_keeps_every_comment() {
    let sandbox = port();
    let comments = [
        "# above",
        "# beside",
        "# of a step",
        "# of a case that is gone",
    ];
    sandbox
        .edit(BASELINE, "\"loop/count\" =", "# above\n\"loop/count\" =")
        .edit(
            BASELINE,
            "\"hit/front\" = \"pass\"",
            "\"hit/front\" = \"pass\" # beside",
        )
        .edit(BASELINE, "\"fade\",", "\"fade\", # of a step")
        .edit(
            BASELINE,
            "[cases]",
            "[cases]\ngone = 'pass' # of a case that is gone",
        )
        .edit("m2parity.toml", "extra-loop", "hit-stop-victim-only");
    sandbox.run(&["baseline"]).exits(0);
    let rewritten = sandbox.read(BASELINE);
    assert!(
        comments.iter().all(|it| rewritten.contains(it)),
        "{rewritten}"
    );
    assert!(
        rewritten.contains("# above\n\"loop/count\" = \"pass\""),
        "{rewritten}"
    );
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn shards_that_write_at_once_keep_each_others_entries() {
    let sandbox = port();
    let whole = sandbox.read(BASELINE);
    std::fs::remove_file(sandbox.path(BASELINE)).unwrap();
    let shards = ["1/3", "2/3", "3/3"].map(|shard| {
        let mut command = sandbox.command(&["baseline", "--shard", shard]);
        command.stdout(std::process::Stdio::null()).spawn().unwrap()
    });
    for mut shard in shards {
        assert!(shard.wait().unwrap().success());
    }
    assert_eq!(sandbox.read(BASELINE), whole);
}

#[test]
fn a_fix_is_printed_and_must_be_recorded() {
    let sandbox = port();
    sandbox.edit("m2parity.toml", " --mistake extra-loop", "");
    sandbox
        .run(&["check"])
        .exits(1)
        .says("fixed   loop/count")
        .says("m2parity baseline");
    sandbox.run(&["baseline"]).exits(0);
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn an_entry_for_a_case_that_is_gone_is_stale_in_a_whole_run_and_in_one_shard() {
    let sandbox = port();
    sandbox.write(
        BASELINE,
        sandbox.read(BASELINE) + "\"gone/case\" = \"pass\"\n",
    );
    sandbox
        .run(&["check"])
        .exits(1)
        .says("gone/case: the suite has no such case");
    sandbox.run(&["check", "--shard", "1/2"]).exits(1);
    sandbox.run(&["check", "--shard", "2/2"]).exits(0);
    sandbox.run(&["check", "hit"]).exits(0);
}

#[test]
fn looser_terms_fail_the_gate() {
    let sandbox = port();
    sandbox
        .run(&["check", "hit", "--profile", "gameplay"])
        .exits(1)
        .says("looser than the baseline's");
    sandbox
        .run(&["check", "hit", "--tolerance", "at=1"])
        .exits(1)
        .says("looser than the baseline's");
    sandbox
        .run(&["check", "hit", "--tolerance", "at=0.01"])
        .exits(0);
    sandbox.write(
        "m2parity.toml",
        sandbox.read("m2parity.toml") + "accept = [\"wide-clock: doubles\"]\n",
    );
    sandbox
        .run(&["check", "hit"])
        .exits(1)
        .says("does not accept wide-clock");
}

#[test]
fn a_lost_capability_fails_the_gate_even_if_no_case_needs_it() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.run(&["export", "out"]).exits(0);
    sandbox
        .write(
            "out/traces/hit/front.jsonl",
            sandbox.read("golden/hit/front.jsonl"),
        )
        .write("m2parity.toml", "traces = \"out/traces\"");
    sandbox.run(&["baseline"]).exits(0);
    sandbox
        .edit("out/traces/hello.json", "\"fade\",", "")
        .run(&["check"])
        .exits(1)
        .says("lost capability: step fade");
}

#[test]
fn a_rewrite_keeps_reasons_and_the_entries_of_other_cases() {
    let sandbox = port();
    let with_reason = sandbox.read(BASELINE).replace(
        "status = \"fail\"",
        "status = \"fail\", reason = \"循环 #12 \\\"later\\\"\"",
    );
    sandbox.write(
        BASELINE,
        format!("\u{FEFF}{}", with_reason.replace('\n', "\r\n")),
    );
    sandbox.run(&["baseline", "loop"]).exits(0);
    let rewritten = sandbox.read(BASELINE);
    assert!(
        rewritten.contains("循环 #12") && rewritten.contains("\"hit/front\" = \"pass\""),
        "{rewritten}"
    );
    sandbox.run(&["check"]).exits(0);
    sandbox
        .edit(BASELINE, "version = 2", "version = 3\nnovelty = true")
        .run(&["check"])
        .exits(2)
        .says("format version 3");
}

#[test]
fn junit_and_github_show_what_is_new_and_keep_text_as_text() {
    let sandbox = port();
    sandbox
        .edit("cases/hit/front.yaml", "title: A hit", "title: A <b>&hit")
        .edit(
            "m2parity.toml",
            "extra-loop",
            "extra-loop,hit-stop-victim-only",
        );
    let ran = Ran::of(
        sandbox
            .command(&["check", "--junit", "out/junit.xml"])
            .env("GITHUB_ACTIONS", "true"),
    )
    .exits(1);
    ran.says("::error file=cases/hit/front.yaml,line=9,title=hit/front::tick 11, hero")
        .never_says("title=loop/count");
    let junit = sandbox.read("out/junit.xml");
    for part in [
        "A &lt;b&gt;&amp;hit",
        "<failure message=\"tick 11, hero",
        "<skipped message=\"known to the baseline: tick 51",
    ] {
        assert!(junit.contains(part), "{part} in {junit}");
    }
}

#[test]
fn a_rewrite_of_part_or_of_another_suite_cannot_loosen_or_lose_the_baseline() {
    let (sandbox, other) = (port(), Sandbox::with_cases(&["hit/back"]));
    let (before, folder) = (
        sandbox.read(BASELINE),
        other.path("").to_str().unwrap().to_owned(),
    );
    sandbox
        .run(&["baseline", "queue", "--profile", "gameplay"])
        .exits(2)
        .says("without a filter");
    sandbox
        .run(&["baseline", "--suite", &folder])
        .exits(2)
        .says("another suite's baseline");
    sandbox
        .run(&["check", "--suite", &folder])
        .exits(0)
        .says("every failure counts");
    assert_eq!(sandbox.read(BASELINE), before);
}

#[test]
fn a_folder_below_the_config_does_not_judge_our_engine_instead() {
    let sandbox = port();
    sandbox.write("below/empty", "");
    let below = |arguments: &[&str]| {
        Ran::of(
            sandbox
                .command(arguments)
                .current_dir(sandbox.path("below")),
        )
    };
    below(&["check"]).exits(2).says("in a folder above");
    below(&["check", "hit/front", "--engine"]).exits(0);
    below(&["check", "--config", "../m2parity.toml", "--suite", ".."])
        .exits(0)
        .says("gate passed");
}

/// What users have stored must open in every release, so this text is never changed.
#[test]
fn a_baseline_of_format_1_opens_with_its_reasons_and_is_stale_until_rewritten() {
    let stored = r#"version = 1
accepted = ["wide-clock"]
rollback = 1

[profile]
name = "gameplay"
tolerances = { at = 1.5 }

[capabilities]
steps = ["combo"]
records = ["play"]
state = ["time"]
features = ["horses"]
aids = ["races"]

[cases]
"hit/front" = "pass"
"loop/count" = { status = "fail", tick = 51, first = "hero, record", reason = "later" }
"queue/chain" = "pass"
"#;
    let sandbox = port();
    let check = || sandbox.run(&["check", "--rollback", "1"]);
    sandbox.write(BASELINE, stored);
    check()
        .exits(1)
        .says("stale   loop/count")
        .never_says("broken");
    sandbox.run(&["baseline", "--rollback", "1"]).exits(0);
    assert!(sandbox.read(BASELINE).contains(r#"reason = "later""#));
    check().exits(0).says("gate passed: nothing differs");
}
