//! What users stored with the first release still opens.

use std::fs;

use crate::support::{Sandbox, repository};

const OLD_POSITION: &str = "at: [100, -60, 0]";

#[test]
fn a_project_opens_whole_and_passes_its_gate_after_the_changelogs_steps() {
    let sandbox = Sandbox::from_first_release("project");
    let ran = sandbox.run(&["check"]).exits(1);
    ran.says("stale   loop/count")
        .never_says("broken")
        .says("5 cases: 4 passed, 1 failed")
        .says("profile gameplay, at ±1.5, rollback 2")
        .says("1 client, 2 engine")
        .says("hit-stop-adds accepted");

    sandbox.run(&["baseline"]).exits(0);
    assert!(sandbox.read("known.toml").contains("loops are next month"));
    sandbox.run(&["check"]).exits(0).says("gate passed");

    let matrix = || sandbox.run(&["matrix", "--format", "markdown"]).exits(1);
    matrix().says("One player per actor").says("not found");
    sandbox.edit("m2parity.toml", "../src/", "src/");
    matrix().says("(<src/queue.gd>)").never_says("not found");
}

#[test]
fn its_reports_are_compared_with_todays() {
    let sandbox = Sandbox::from_first_release("project");
    let mended = "m2parity serve --mistake hit-stop-adds";
    for command in ["check", "matrix"] {
        let (old, new) = (format!("{command}.json"), format!("new-{command}.json"));
        let write = [command, "--format", "json", "--out", &new];
        sandbox.run(&write).exits(1);
        let same = sandbox.run(&["compare", &old, &new]).exits(0);
        same.never_says("loop/count");

        sandbox.run(&[&write[..], &["--subject", mended]].concat());
        let fixed = sandbox.run(&["compare", &old, &new]).exits(0);
        fixed.says("loop/count");
        sandbox.run(&["compare", &new, &old]).exits(1);
    }
}

#[test]
fn a_golden_of_the_old_root_motion_differs_until_it_is_captured_as_the_changelog_says() {
    let sandbox = Sandbox::from_first_release("root_motion");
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
    let sandbox = Sandbox::from_first_release("root_motion");
    fs::remove_dir_all(sandbox.path("golden")).unwrap();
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
    let names = include_str!("../first_release/mistakes.txt");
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
