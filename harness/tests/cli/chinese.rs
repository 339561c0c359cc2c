//! No English sentence is left where Chinese was asked for. harness/tests/browser reads the page.

use serde_json::{Value, json};

use crate::support::Sandbox;

const CASES: [&str; 8] = [
    "loop/count",
    "loop/speed",
    "hit/front",
    "queue/chain",
    "horse/mirror",
    "race/script-scout",
    "remote/wait",
    "walk/wall",
];
const PORT: &str = "m2parity serve --mistake extra-loop,one-event-clock,root-ignores-heading";
/// No id, field name or command is one of these.
const ONLY_IN_SENTENCES: [&str; 9] = ["the", "a", "of", "is", "and", "not", "was", "in", "for"];

/// Its lines that have such a word, or three plain words in a row.
fn english_in(text: &str) -> Vec<&str> {
    let is_english = |line: &&str| {
        let words = Vec::from_iter(
            line.split(' ')
                .map(|word| word.trim_end_matches([',', '.'])),
        );
        let is_plain =
            |word: &&str| word.len() > 1 && word.bytes().all(|it| it.is_ascii_lowercase());
        words.iter().any(|word| ONLY_IN_SENTENCES.contains(word))
            || words.windows(3).any(|run| run.iter().all(is_plain))
    };
    text.lines().filter(is_english).collect()
}

#[track_caller]
fn is_chinese(sandbox: &Sandbox, arguments: &[&str]) {
    let text = sandbox.run(arguments).text();
    assert!(
        text.contains(|character| ('一'..='龥').contains(&character)),
        "{text}"
    );
    assert_eq!(english_in(&text), Vec::<&str>::new(), "{arguments:?}");
}

fn reports_are_chinese(sandbox: &Sandbox, explained: &[&str]) {
    is_chinese(sandbox, &["check"]);
    is_chinese(sandbox, &["check", "hit/front"]);
    is_chinese(sandbox, &["matrix"]);
    is_chinese(sandbox, &["matrix", "--format", "md"]);
    for what in explained {
        is_chinese(sandbox, &["explain", what]);
    }
}

#[test]
fn english_would_be_noticed() {
    let ran = Sandbox::with_cases(&["loop/count"]).run(&["check", "--subject", PORT]);
    assert!(english_in(&ran.stdout).len() > 3, "{}", ran.stdout);
}

#[test]
fn a_port_with_known_mistakes_is_told_in_chinese() {
    let sandbox = Sandbox::with_cases(&CASES);
    sandbox.copy_manifest().write(
        "m2parity.toml",
        format!("lang = 'zh-CN'\nsubject = '{PORT}'"),
    );
    reports_are_chinese(
        &sandbox,
        &[
            "loop.count",
            "hit.land",
            "extra-loop",
            "fly-turned",
            "walk/wall",
        ],
    );

    sandbox
        .run(&["matrix", "--format", "json", "--out", "new.json"])
        .exits(1);
    sandbox
        .run(&[
            "matrix", "--format", "json", "--out", "old.json", "--engine",
        ])
        .exits(0);
    is_chinese(&sandbox, &["compare", "old.json", "new.json"]);
    is_chinese(&sandbox, &["compare", "new.json", "old.json"]);
    sandbox.run(&["baseline", "--engine"]).exits(0);
    is_chinese(&sandbox, &["check"]);
}

#[test]
fn a_partial_port_with_an_unknown_mistake_is_told_in_chinese() {
    let sandbox = Sandbox::with_cases(&CASES);
    sandbox
        .copy_manifest()
        .run(&["export", "out", "--aid", "rolls"])
        .exits(0);
    for id in CASES {
        let golden = sandbox.read(&format!("golden/{id}.jsonl"));
        sandbox.write(&format!("out/traces/{id}.jsonl"), golden);
    }
    let mut hello: Value = serde_json::from_str(&sandbox.read("out/traces/hello.json")).unwrap();
    hello["features"] = json!([]);
    hello["state"]
        .as_array_mut()
        .unwrap()
        .retain(|it| it != "trail");
    hello["steps"]
        .as_array_mut()
        .unwrap()
        .retain(|it| it != "gc_add");
    sandbox
        .write("out/traces/hello.json", hello.to_string())
        .edit(
            "out/traces/hit/front.jsonl",
            r#""send":true"#,
            r#""send":false"#,
        )
        .write("m2parity.toml", "lang = 'zh-CN'\ntraces = 'out/traces'");
    reports_are_chinese(&sandbox, &["hit/front", "loop/count", "horse/mirror"]);
}

#[test]
fn lint_is_in_chinese() {
    let sandbox = Sandbox::new();
    let pack = crate::support::repository("cases/assets/lab");
    let text = sandbox
        .run(&["lint", pack.to_str().unwrap(), "--lang", "zh-CN"])
        .stdout;
    // What is quoted from the pack's files stands beside a line number or a margin.
    let is_quoted = |line: &str| {
        line.trim_start_matches([' ', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
            .starts_with('|')
    };
    let english = english_in(&text)
        .into_iter()
        .filter(|line| !is_quoted(line));
    assert_eq!(Vec::from_iter(english), Vec::<&str>::new());
    assert!(!text.is_ascii(), "{text}");
}
