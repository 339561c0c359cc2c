//! What users stored with the first release still opens. `first_release/` is as it wrote it.

use std::fs;

use crate::support::{Sandbox, repository};

const OLD_POSITION: &str = "at: [100, -60, 0]";

fn stored(file: &str) -> String {
    let folder = repository("harness/tests/cli/first_release");
    fs::read_to_string(folder.join(file)).unwrap()
}

fn with_stored(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files {
        sandbox.write(file, stored(file));
    }
    sandbox
}

#[test]
fn a_golden_of_the_old_root_motion_differs_until_it_is_captured_as_the_changelog_says() {
    let sandbox = with_stored(&[
        "cases/root/once.yaml",
        "golden/root/once.jsonl",
        "golden/manifest.json",
    ]);
    sandbox.run(&["check"]).exits(1).never_says("stale");

    // Its expectation is of the old model too.
    sandbox.edit("cases/root/once.yaml", OLD_POSITION, "dead: false");
    let command = "capture --force --kind port --source engine";
    let changelog = fs::read_to_string(repository("CHANGELOG.md")).unwrap();
    assert!(changelog.contains(command));
    let arguments: Vec<_> = command.split(' ').chain(["root/once"]).collect();
    sandbox.run(&arguments).exits(0);
    sandbox.run(&["check"]).exits(0).says("1 passed");
}

#[test]
fn an_expectation_may_still_name_the_old_rule() {
    let sandbox = with_stored(&["cases/root/once.yaml"]);
    sandbox.edit("cases/root/once.yaml", OLD_POSITION, "dead: false");
    let named = "rule: root.accumulation, until";
    sandbox.edit("cases/root/once.yaml", "until", named);
    sandbox.run(&["check"]).exits(0).says("1 passed");
}

#[test]
fn a_list_of_lengths_alone_still_gives_the_goldens() {
    let sandbox = Sandbox::with_cases(&["duration/clip-longer", "duration/clip-missing"]);
    let list = fs::read_to_string(repository("cases/assets/lab/clips.yaml")).unwrap();
    assert!(
        !list.contains("travel"),
        "the lab's list is of lengths alone"
    );
    sandbox.copy_manifest();
    sandbox.run(&["check"]).exits(0).says("2 passed");
}

#[test]
fn every_old_mistake_can_still_be_accepted() {
    let names = stored("mistakes.txt");
    let accepted: Vec<_> = names.lines().map(|name| format!("{name}: ours")).collect();
    let sandbox = Sandbox::with_cases(&["pick/single-variant"]);
    sandbox.write("m2parity.toml", format!("accept = {accepted:?}\n"));
    let mistakes = names.lines().map(|name| format!(" --mistake {name}"));
    let subject = format!("m2parity serve{}", mistakes.collect::<String>());
    sandbox
        .run(&["check", "--subject", &subject])
        .exits(0)
        .says("1 passed");
}
