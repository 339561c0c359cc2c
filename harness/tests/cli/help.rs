//! What the binary and the docs say about each other.

use std::fs;

use crate::support::{Sandbox, repository};

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).exits(0).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 15, "{commands:?}");
    for command in commands {
        sandbox
            .run(&[command, "--help"])
            .exits(0)
            .says("Example")
            .says(&format!("m2parity {command}"));
    }
    sandbox
        .run(&["completions", "bash"])
        .exits(0)
        .says("--transport");
}

#[test]
fn the_schemas_name_what_the_formats_have() {
    let sandbox = Sandbox::new();
    let all = sandbox.run(&["schema"]).exits(0).json();
    let words = [
        ("case", "intercept_once"),
        ("case", "SKILL_254"),
        ("trace", "targets_queued"),
        ("protocol", "rolls"),
        ("config", "tolerances"),
    ];
    for (document, word) in words {
        assert_eq!(
            all[document]["$schema"],
            "http://json-schema.org/draft-07/schema#"
        );
        assert!(
            all[document].to_string().contains(word),
            "{document} lacks {word}"
        );
        assert_eq!(
            sandbox.run(&["schema", document]).exits(0).json(),
            all[document]
        );
    }
}

#[test]
fn the_trace_schema_says_what_every_event_of_a_motion_file_has() {
    let schema = Sandbox::new().run(&["schema", "trace"]).exits(0).json();
    let required = &schema["definitions"]["Event"]["required"];
    assert_eq!(*required, serde_json::json!(["kind", "time", "frame"]));
}

/// Each `m2parity` line of the page's `sh` blocks, in an empty folder.
/// `# exits N` gives a status other than 0.
fn run_commands_of(page: &str) {
    let (sandbox, text) = (
        Sandbox::new(),
        fs::read_to_string(repository(page)).unwrap(),
    );
    let blocks = text
        .split("```")
        .filter_map(|block| block.strip_prefix("sh"));
    let lines = blocks.flat_map(str::lines).filter_map(|line| {
        line.strip_prefix("m2parity ")
            .or(line.strip_prefix("cargo run --release -- "))
    });
    let mut ran = 0;
    for line in lines {
        let (command, remark) = line.split_once(" #").unwrap_or((line, ""));
        let quoted_or_not = command.split('"').enumerate();
        let arguments: Vec<_> = quoted_or_not
            .flat_map(|(index, part)| {
                if index % 2 == 1 {
                    vec![part]
                } else {
                    part.split_whitespace().collect()
                }
            })
            .collect();
        sandbox.run(&arguments).exits(
            remark
                .split_once("exits ")
                .map_or(0, |(_, status)| status[..1].parse().unwrap()),
        );
        ran += 1;
    }
    assert!(ran >= 4, "{page}");
}

#[test]
fn the_readmes_commands_run() {
    run_commands_of("README.md");
}

#[test]
fn the_chinese_quick_starts_commands_run() {
    run_commands_of("docs/quick-start.zh-CN.md");
}

#[test]
fn links_in_the_docs_lead_somewhere() {
    let pages = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for page in pages
        .chain(["README.md", "golden/README.md"].map(repository))
        .filter(|page| page.is_file())
    {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            assert!(
                page.with_file_name(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}
