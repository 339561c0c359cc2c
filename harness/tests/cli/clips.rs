use crate::client::WOLF;
use crate::client::clip::clip;
use crate::support::Sandbox;

const DESCRIBE: &str =
    "title: t\nassets: any\nticks: 1\nsteps: [{ tick: 0, do: describe_race, race: 101 }]\n";
const RUN: [&str; 4] = ["run", "case.yaml", "--assets", "client"];

#[test]
fn the_list_gives_the_trace_that_the_clips_gave() {
    let sandbox = Sandbox::with_wolf();
    sandbox
        .motion("run", "")
        .wolf("run.gr2", clip(0.033333335))
        .motion("walk", "")
        .write("case.yaml", DESCRIBE);
    sandbox.rows("GENERAL RUN run.msa 100|GENERAL WALK walk.msa 100");
    let remove = |name| std::fs::remove_file(sandbox.path(&format!("{WOLF}/{name}.gr2"))).unwrap();
    remove("walk");
    let from_clips = sandbox
        .run(&RUN)
        .exits(0)
        .says("\"length\":0.033333335")
        .never_says("stood in");

    sandbox
        .run(&["clips", "client"])
        .exits(0)
        .says("3 clips: 3 new, 1 missing");
    assert!(
        sandbox
            .read("client/clips.yaml")
            .contains("\"d:/ymir work/monster/wolf/walk.gr2\": null")
    );
    ["wait", "run"].into_iter().for_each(remove);
    assert_eq!(sandbox.run(&RUN).exits(0).text(), from_clips.text());
}

#[test]
fn an_unreadable_clip_is_an_error_until_it_is_listed() {
    let sandbox = Sandbox::with_wolf();
    sandbox.motion("run", "").wolf("run.gr2", "damaged");
    sandbox
        .run(&["clips", "client"])
        .exits(2)
        .says("run.gr2: ")
        .says("list its length in the pack's clips.yaml");
    assert!(
        sandbox
            .read("client/clips.yaml")
            .ends_with("wolf/wait.gr2\": 1\n")
    );

    sandbox.write(
        "client/clips.yaml",
        "d:/ymir work/monster/wolf/run.gr2: 2.5\nd:/ymir work/monster/wolf/wait.gr2: 7",
    );
    sandbox
        .motion("walk", "")
        .run(&["clips", "client"])
        .exits(0)
        .says("3 clips: 1 new");
    let list = sandbox.read("client/clips.yaml");
    assert!(
        ["run.gr2\": 2.5\n", "wait.gr2\": 7\n", "walk.gr2\": 1\n"]
            .iter()
            .all(|line| list.contains(line)),
        "{list}"
    );
}

#[test]
fn a_folder_without_clips_keeps_its_stand_in_which_is_reported_once() {
    let sandbox = Sandbox::with_wolf();
    sandbox
        .rows("GENERAL RUN wait.msa 100")
        .write("case.yaml", DESCRIBE);
    std::fs::remove_file(sandbox.path(&format!("{WOLF}/wait.gr2"))).unwrap();
    sandbox
        .run(&["clips", "client"])
        .exits(0)
        .says("0 clips")
        .says("still stands in for 1 clip");
    assert_eq!(
        sandbox
            .run(&RUN)
            .exits(0)
            .says("\"length\":1")
            .stderr
            .matches("stood in")
            .count(),
        1
    );
}

#[test]
fn a_folder_that_is_no_client_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["clips", "."])
        .exits(2)
        .says("not an unpacked client");
    assert!(!sandbox.path("clips.yaml").exists());
}
