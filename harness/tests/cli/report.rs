//! What the report says in each format. matrix.rs has its verdicts.

use serde_json::{Value, json};

use crate::misbehaviour::unruly;
use crate::support::Sandbox;

const TWO_MISTAKES: &str = "m2parity serve --mistake extra-loop,one-event-clock";
const CASES: [&str; 4] = ["loop/count", "loop/speed", "hit/front", "remote/wait"];

fn row(report: &Value, id: &str) -> Option<Value> {
    let mut rows = report["branch_matrix"].as_array().unwrap().iter();
    rows.find(|row| row["id"] == id).cloned()
}

/// A port that gives the goldens, and declares only the steps that pass the test.
fn port_with_steps(is_declared: impl Fn(&str) -> bool) -> Sandbox {
    let sandbox = Sandbox::with_cases(&CASES);
    sandbox.copy_manifest().run(&["export", "out"]).exits(0);
    for id in CASES {
        let golden = sandbox.read(&format!("golden/{id}.jsonl"));
        sandbox.write(&format!("out/traces/{id}.jsonl"), golden);
    }
    let mut hello: Value = serde_json::from_str(&sandbox.read("out/traces/hello.json")).unwrap();
    let steps = hello["steps"].as_array_mut().unwrap();
    steps.retain(|step| is_declared(step.as_str().unwrap()));
    hello["features"] = json!([]);
    sandbox.write("out/traces/hello.json", hello.to_string());
    sandbox.write("m2parity.toml", "traces = 'out/traces'");
    sandbox
}

#[test]
fn every_format_opens_with_the_state_and_then_the_findings() {
    let sandbox = Sandbox::with_cases(&CASES);
    for format in ["text", "markdown", "json"] {
        let ran = sandbox.run(&["matrix", "--format", format, "--subject", TWO_MISTAKES]);
        let text = ran.exits(1).stdout.replace('\n', " ");
        let in_order = ["ran 4 cases", "Mend loop.count", "Uses the mode's own slot"];
        let places = in_order.map(|part| text.find(part).expect(part));
        assert!(places.is_sorted(), "{text}");
    }
}

#[test]
fn a_row_has_the_clients_functions_words_labelled_counts_and_the_next_step() {
    let sandbox = Sandbox::with_cases(&CASES);
    let subject = "m2parity serve --mistake extra-loop";
    let report = sandbox
        .run(&["matrix", "--format", "json", "--subject", subject])
        .json();
    let row = row(&report, "loops").unwrap();
    assert_eq!(row["functions"][0], report["findings"][0]["client"][0]);
    assert!(
        row["functions"][0]["file"]
            .as_str()
            .unwrap()
            .ends_with(".cpp")
    );
    assert!(
        row["subject"]
            .as_str()
            .unwrap()
            .contains("rewinds while its loop count is above 0")
    );
    assert!(
        row["counts"][0]
            .as_str()
            .unwrap()
            .contains(" rules: 1 FAIL, ")
    );
    assert_eq!(row["counts"][1], "2 cases test it");
    assert_eq!(row["cases"], json!(["loop/count", "loop/speed"]));
    assert_eq!(row["next_step"], report["findings"][0]["next_step"]);
}

#[test]
fn what_a_port_does_not_declare_takes_a_line_or_none() {
    let sandbox = port_with_steps(|step| !step.starts_with("gc_") && step != "combo");
    let report = sandbox.run(&["matrix", "--format", "json"]).exits(0).json();
    for id in ["rollback", "prediction", "others"] {
        assert_eq!(row(&report, id), None);
    }
    let hits = row(&report, "hits").unwrap();
    assert_eq!(hits["next_step"], "Declare step combo, for hit/front.");
    let rules = report["rules"].as_array().unwrap();
    assert!(
        ["sim.tick", "arrive.wait"]
            .iter()
            .all(|id| rules.iter().any(|it| it["id"] == *id))
    );
    sandbox
        .run(&["matrix"])
        .says("The game level is not supported (1 case)");

    let whole = sandbox
        .run(&["matrix", "--format", "json", "--engine"])
        .json();
    assert!(
        ["rollback", "prediction", "others"]
            .iter()
            .all(|id| row(&whole, id).is_some())
    );
    assert_eq!(whole["unsupported_levels"], json!([]));
}

#[test]
fn a_case_that_crashes_is_shown_in_every_format() {
    let sandbox = unruly("crash pick/seed-1");
    for format in ["text", "markdown"] {
        let ran = sandbox
            .run(&["matrix", "--format", format, "--html", "page.html"])
            .exits(1);
        let (_, section) = ran.stdout.split_once("Cases that crashed").unwrap();
        assert!(
            section
                .lines()
                .take(3)
                .any(|line| line.contains("pick/seed-1")),
            "{section}"
        );
    }
    assert!(
        sandbox
            .read("page.html")
            .contains("<section id=\"errors\">")
    );
    let report = sandbox.run(&["matrix", "--format", "json"]).json();
    assert_eq!(report["errors"][0]["cases"], json!(["pick/seed-1"]));
}

#[test]
fn a_source_is_linked_from_where_the_report_is_written() {
    let sandbox = Sandbox::with_cases(&["loop/count"]);
    let sources = r#"["src/my loop.gd:12", "src/gone.gd", "https://example.com/a b"]"#;
    let config = format!("suite = '..'\n[rows.loops]\nsources = {sources}");
    sandbox
        .write("port/src/my loop.gd", "")
        .write("port/m2parity.toml", config);
    let matrix = |more: &[&str]| {
        let arguments = ["matrix", "--config", "port/m2parity.toml", "--format", "md"];
        sandbox.run(&[&arguments, more].concat()).exits(0)
    };
    matrix(&["--html", "port/page.html"])
        .says("`src/gone.gd` of the row `loops` was not found")
        .says("[src/my loop.gd:12](<port/src/my%20loop.gd#L12>)<br>src/gone.gd (not found)")
        .says("(<https://example.com/a%20b>)");
    let page = sandbox.read("port/page.html").replace("&#x2f;", "/");
    assert!(page.contains("href=\"src/my%20loop.gd#L12\""));
    matrix(&["--out", "docs/audit/port.md"]);
    assert!(
        sandbox
            .read("docs/audit/port.md")
            .contains("(<../../port/src/my%20loop.gd#L12>)")
    );
    matrix(&["--write"]);
    assert!(
        sandbox
            .read("reports/m2parity-engine.md")
            .contains("(<../port/src/my%20loop.gd#L12>)")
    );
}

#[test]
fn the_terminals_table_breaks_no_word() {
    let sandbox = Sandbox::with_cases(&CASES);
    for language in ["en", "zh-CN"] {
        let arguments = [
            "matrix",
            "--lang",
            language,
            "--subject",
            TWO_MISTAKES,
            "--format",
        ];
        let table = sandbox.run(&[&arguments[..], &["text"]].concat()).stdout;
        let report = sandbox.run(&[&arguments[..], &["json"]].concat()).json();
        for row in report["branch_matrix"].as_array().unwrap() {
            let texts = [
                &row["client"],
                &row["subject"],
                &row["next_step"],
                &row["functions"][0]["function"],
            ];
            let is_gap = |character: char| !character.is_ascii_graphic();
            for word in texts
                .iter()
                .flat_map(|text| text.as_str().unwrap_or("").split(is_gap))
            {
                assert!(table.contains(word), "{word} in\n{table}");
            }
        }
        assert!(
            table.lines().all(|line| line.chars().count() <= 100),
            "{table}"
        );
    }
}

#[test]
fn markup_in_a_name_a_title_or_a_note_stays_text() {
    let markup = r#""<img src=x> [a](b) **c** | `d` https://e.example \u001b[31m\n# f""#;
    let sandbox = port_with_steps(|_| true);
    let mut hello: Value = serde_json::from_str(&sandbox.read("out/traces/hello.json")).unwrap();
    hello["name"] = serde_json::from_str(markup).unwrap();
    let config =
        format!("traces = 'out/traces'\n[rows.loops]\nnote = {markup}\nsources = [{markup}]");
    sandbox
        .write("out/traces/hello.json", hello.to_string())
        .write("m2parity.toml", config)
        .edit(
            "out/traces/hit/front.jsonl",
            r#""victim":"hound""#,
            &format!(r#""victim":{markup}"#),
        );
    let ran = sandbox
        .run(&["matrix", "--format", "md", "--html", "page.html"])
        .exits(1);
    let escaped = r"&lt;img src=x&gt; \[a\](b) \*\*c\*\* \| \`d\` https\://e.example";
    assert!(ran.stdout.matches(escaped).count() >= 4, "{}", ran.stdout);
    assert!(
        !["<img", "\u{1b}", "\n# f"]
            .iter()
            .any(|raw| ran.stdout.contains(raw))
    );
    assert!(!sandbox.read("page.html").contains("<img"));
    sandbox
        .run(&["matrix"])
        .says("<img src=x>")
        .never_says("\u{1b}")
        .never_says("\n# f");
}
