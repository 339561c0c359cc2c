//! No output costs the user a file.

use std::fs;
use std::thread;

use m2parity::internals::output;

use crate::support::{Ran, Sandbox};

const CASE: &str = "key/own-mode";

/// Each command line, up to the name of the file that it writes.
const WRITERS: [&[&str]; 13] = [
    &["check", "--junit"],
    &["check", "--subject", "m2parity serve", "--log"],
    &["check", "--format", "json", "--out"],
    &["matrix", "--html"],
    &["matrix", "--out"],
    &["matrix", "--lang", "zh-CN", "--out"],
    &["matrix", "--format", "md", "--out"],
    &["matrix", "--format", "md", "--lang", "zh-CN", "--out"],
    &["matrix", "--format", "json", "--out"],
    &["view", CASE, "--out"],
    &["run", CASE, "--out"],
    &["schema", "--out"],
    &["compare", "report.json", "report.json", "--out"],
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_cases(&[CASE]);
    let report = ["check", "--format", "json", "--out", "report.json"];
    sandbox.run(&report).exits(0);
    sandbox
}

#[test]
fn an_output_replaces_an_earlier_one_of_its_kind() {
    let sandbox = sandbox();
    for (index, writer) in WRITERS.iter().enumerate() {
        let file = format!("new/{index}");
        for _ in 0..2 {
            sandbox.run(&[writer, &[&*file][..]].concat()).exits(0);
        }
        assert!(sandbox.read(&file).len() > 20, "{writer:?}");
        assert!(!sandbox.read(&file).contains('\u{1b}'), "{writer:?}");
    }
}

#[test]
fn no_output_replaces_a_file_of_another_kind_or_of_the_suite() {
    let sandbox = sandbox();
    sandbox
        .write("index.html", "<!doctype html>\n<body>my game</body>")
        .write(
            "unit.xml",
            "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\"/>",
        )
        .write("package.json", "{\n  \"name\": \"mine\"\n}");
    let [case, golden] = [format!("cases/{CASE}.yaml"), format!("golden/{CASE}.jsonl")];
    for file in ["index.html", "unit.xml", "package.json", &case, &golden] {
        let before = sandbox.read(file);
        for writer in WRITERS {
            sandbox.run(&[writer, &[file]].concat()).exits(2).says(file);
            assert_eq!(sandbox.read(file), before, "{writer:?}");
        }
    }
}

#[test]
fn no_output_adds_a_file_to_a_suite_or_replaces_its_input() {
    let sandbox = sandbox();
    for file in [
        "golden/new.jsonl",
        "cases/../golden/new.jsonl",
        "cases/new.yaml",
    ] {
        let ran = sandbox.run(&["run", CASE, "--out", file]);
        ran.exits(2).says("a suite's own files");
        assert!(!sandbox.path(file).exists());
    }
    let trace = "port/key/own-mode.jsonl";
    sandbox.run(&["run", CASE, "--out", trace]).exits(0);
    let ran = sandbox.run(&["run", CASE, "--traces", "port", "--out", trace]);
    ran.exits(2).says("read from here");
}

#[test]
fn a_stored_matrix_replaces_no_page_of_the_users() {
    let sandbox = sandbox();
    sandbox.write("reports/m2parity-engine.md", "# My notes on 40250\n");
    sandbox
        .run(&["matrix", "--write"])
        .exits(2)
        .says("not a matrix");
    assert_eq!(
        sandbox.read("reports/m2parity-engine.md"),
        "# My notes on 40250\n"
    );
}

#[test]
fn a_file_in_utf16_is_named_as_such() {
    let sandbox = sandbox();
    let to_utf16 = |file: &str| {
        let text = format!("\u{FEFF}{}", sandbox.read(file));
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let golden = format!("golden/{CASE}.jsonl");
    sandbox.write("saved.json", to_utf16("report.json"));
    sandbox.write("saved.jsonl", to_utf16(&golden));
    for command in [
        ["compare", "report.json", "saved.json"],
        ["diff", &golden, "saved.jsonl"],
    ] {
        sandbox.run(&command).exits(2).says("UTF-16").says("--out");
    }
}

#[test]
fn updates_at_the_same_time_all_count() {
    let sandbox = Sandbox::new();
    let file = sandbox.path("shared.txt");
    let append = || output::update(&file, |old| Ok(old.unwrap_or_default().to_owned() + "x"));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| append().unwrap()));
        }
    });
    assert_eq!(sandbox.read("shared.txt").len(), 40);
    assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 1);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn are_written_through_even_before_their_file_exists() {
        let sandbox = sandbox();
        for (link, command) in [
            ("junit.xml", &["check", "--junit", "junit.xml"][..]),
            ("m2parity-baseline.toml", &["baseline"]),
        ] {
            let file = format!("kept/{link}");
            symlink(&file, sandbox.path(link)).unwrap();
            for _ in 0..2 {
                sandbox.run(command).exits(0);
            }
            assert!(sandbox.path(link).is_symlink());
            assert!(sandbox.read(&file).contains(CASE));
        }
    }

    #[test]
    fn lead_no_output_into_a_suite() {
        let sandbox = sandbox();
        symlink(format!("golden/{CASE}.jsonl"), sandbox.path("mine.jsonl")).unwrap();
        let ran = sandbox.run(&["run", CASE, "--out", "mine.jsonl"]);
        ran.exits(2).says("a suite's own files");
    }

    #[test]
    fn and_permissions_outlast_a_new_report() {
        let sandbox = sandbox();
        sandbox.write("private.xml", "").write("first.xml", "");
        fs::set_permissions(
            sandbox.path("private.xml"),
            PermissionsExt::from_mode(0o600),
        )
        .unwrap();
        fs::hard_link(sandbox.path("first.xml"), sandbox.path("second.xml")).unwrap();
        for file in ["private.xml", "first.xml"] {
            sandbox.run(&["check", "--junit", file]).exits(0);
        }
        let mode = sandbox
            .path("private.xml")
            .metadata()
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o777, 0o600);
        assert!(sandbox.read("second.xml").contains(CASE));
    }

    #[test]
    fn to_the_file_that_takes_our_output_lose_none_of_it() {
        let sandbox = sandbox();
        symlink("printed", sandbox.path("link")).unwrap();
        let mut command = sandbox.command(&["check", "--junit", "link"]);
        command.stdout(fs::File::create(sandbox.path("printed")).unwrap());
        assert!(command.status().unwrap().success());
        let printed = sandbox.read("printed");
        assert!(printed.contains("1 passed") && printed.contains("</testsuites>"));
    }
}

const MISTAKEN: [&str; 3] = ["check", "--subject", "m2parity serve --mistake extra-loop"];

#[test]
fn a_junit_failure_has_a_message_and_a_body() {
    let sandbox = Sandbox::with_cases(&["loop/count"]);
    sandbox
        .run(&[&MISTAKEN[..], &["--junit", "junit.xml"]].concat())
        .exits(1);
    let junit = sandbox.read("junit.xml");
    let (_, failure) = junit.split_once("<failure message=\"tick 51").unwrap();
    let (_, body) = failure.split_once('>').unwrap();
    assert!(
        body.starts_with("tick 51") && body.contains("FAIL loop/count"),
        "{junit}"
    );
}

#[test]
fn an_annotation_names_its_file_from_the_top_of_the_repository() {
    let (sandbox, suite) = (Sandbox::new(), Sandbox::with_cases(&["loop/count"]));
    for file in ["cases/loop/count.yaml", "golden/loop/count.jsonl"] {
        sandbox.write(&format!("checkout/port/tests/{file}"), suite.read(file));
    }
    sandbox
        .write("checkout/.git/HEAD", "")
        .write("checkout/port/.git", "");
    let mut command = sandbox.command(&[&MISTAKEN[..], &["--suite", "./tests"]].concat());
    command.current_dir(sandbox.path("checkout/port"));
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", sandbox.path("."));
    let ran = Ran::of(&mut command).exits(1);
    assert!(
        ran.stdout
            .contains("::error file=port/tests/cases/loop/count.yaml,"),
        "{}",
        ran.stdout
    );
}
