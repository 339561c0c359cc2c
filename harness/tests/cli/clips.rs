use crate::client::WOLF;
use crate::client::clip::{clip, travelling};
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
            .ends_with("wolf/wait.gr2\": { length: 1, travel: null }\n")
    );

    sandbox.write(
        "client/clips.yaml",
        "d:/ymir work/monster/wolf/run.gr2: 2.5",
    );
    sandbox.run(&["clips", "client"]).exits(0).says("2 clips");
    assert!(sandbox.read("client/clips.yaml").contains("run.gr2: 2.5\n"));
}

#[test]
fn a_readable_clip_wins_over_its_line_and_the_run_says_so() {
    for line in ["7", "null", "{ length: 1, travel: [0, -5, 0] }"] {
        let sandbox = Sandbox::with_wolf();
        let list = format!("d:/ymir work/monster/wolf/wait.gr2: {line}");
        sandbox.write("client/clips.yaml", list);
        sandbox.write("case.yaml", DESCRIBE);
        let run = sandbox.run(&RUN).exits(0).says("\"length\":1");
        run.says("clips.yaml disagrees with 1 .gr2 file");

        let change = format!("wait.gr2: was {line}, now {{ length: 1, travel: null }}");
        sandbox.run(&["clips", "client"]).exits(0).says(&change);
        sandbox.run(&RUN).exits(0).never_says("disagrees");
    }
}

#[test]
fn lines_gain_their_travel_and_keep_their_comments() {
    let sandbox = Sandbox::with_wolf();
    let ahead = [("Bip01", 1, [0.0, -300.5, 0.0])];
    sandbox.motion("run", "").motion("walk", "");
    sandbox.wolf("run.gr2", travelling(0.5, &ahead, 4));
    let before = "# ours\r\n\
        'D:\\Ymir Work\\monster\\wolf\\run.gr2': 0.5  # checked\r\n\
        d:/ymir work/monster/wolf/wait.gr2:\r\n  length: 3 # a guess\r\n  travel: null\r\n\
        \r\n\
        x.gr2: 1.25 # by hand";
    let after = "# ours\r\n\
        'D:\\Ymir Work\\monster\\wolf\\run.gr2': \
        { length: 0.5, travel: [0, -300.5, 0] }  # checked\r\n\
        d:/ymir work/monster/wolf/wait.gr2: { length: 1, travel: null }\r\n # a guess\r\n\
        \r\n\
        x.gr2: 1.25 # by hand\r\n\
        \"d:/ymir work/monster/wolf/walk.gr2\": { length: 1, travel: null }\r\n";
    sandbox.write("client/clips.yaml", before);
    let run = sandbox.run(&["clips", "client"]).exits(0);
    run.says("4 clips: 1 new, 0 missing, 1 refreshed, 1 given a travel");
    assert_eq!(sandbox.read("client/clips.yaml"), after);
}

#[test]
fn a_list_in_braces_is_rewritten_only_if_no_comment_is_lost() {
    let sandbox = Sandbox::with_wolf();
    let commented = "{ x.gr2: 2 } # by hand";
    sandbox.write("client/clips.yaml", commented);
    let run = sandbox.run(&["clips", "client"]).exits(2);
    run.says("without losing its comments");
    assert_eq!(sandbox.read("client/clips.yaml"), commented);

    sandbox.write("client/clips.yaml", "{ x.gr2: 2 }");
    sandbox.run(&["clips", "client"]).exits(0).says("2 clips");
    assert!(sandbox.read("client/clips.yaml").contains("\"x.gr2\": 2\n"));
}

#[test]
fn a_bad_line_is_named() {
    let lines = [
        ("{ length: 1 }", "missing field `travel`"),
        ("{ length: 1, travel: [0, 1] }", "length 2"),
        (
            "{ length: 1, travel: [0, .nan, 0] }",
            "three finite numbers",
        ),
        (
            "{ length: 1, travel: null, speed: 2 }",
            "unknown field `speed`",
        ),
        ("long", "expected a length in seconds"),
    ];
    for (line, cause) in lines {
        let sandbox = Sandbox::with_wolf();
        sandbox.write("client/clips.yaml", format!("a.gr2: 1\nb.gr2: {line}\n"));
        let run = sandbox.run(&["clips", "client"]).exits(2);
        run.says("clips.yaml:2: ").says(cause);
    }
}

#[test]
fn a_run_says_when_accumulation_stood_in_and_only_if_something_travels() {
    let sandbox = Sandbox::with_wolf();
    sandbox.remove(&format!("{WOLF}/wait.gr2"));
    sandbox.write("client/clips.yaml", "d:/ymir work/monster/wolf/wait.gr2: 1");
    let case = "title: t\nassets: any\nticks: 2\nactors: [{ id: a, race: 101 }]\n";
    sandbox.write("case.yaml", case);
    sandbox.run(&RUN).exits(0).never_says("stood in");
    sandbox.write("case.yaml", format!("{case}root_motion: true"));
    sandbox.run(&RUN).exits(0).says("Accumulation stood in");
}

#[test]
fn only_the_users_own_packs_get_notes() {
    let sandbox = Sandbox::new();
    let suite = crate::support::repository("");
    let check = ["check", "queue/chain", "--suite", suite.to_str().unwrap()];
    let run = sandbox.run(&check).exits(0);
    run.never_says("stood in").never_says("assumed false");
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
