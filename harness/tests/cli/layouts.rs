//! The trees that unpackers leave, and archives that hold the same file or were not unpacked.

use std::fs;

use crate::client::clip::clip;
use crate::client::{SCRIPT, WOLF};
use crate::lint::{faultless, places};
use crate::support::Sandbox;

const SHOW: [&str; 3] = ["show", "client", "101"];
const NOTHING: [&str; 0] = [];

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    fs::rename(sandbox.path(from), sandbox.path("moving")).unwrap();
    fs::create_dir_all(sandbox.path(to).parent().unwrap()).unwrap();
    fs::rename(sandbox.path("moving"), sandbox.path(to)).unwrap();
}

#[test]
fn every_usual_tree_is_read_alike() {
    for folder in [
        "ymir work/monster",
        "d_/ymir work/monster",
        "Monster/d_/ymir work/monster",
        "Monster/d/Ymir Work/monster",
        "Monster/monster",
        "monster",
        "pack/Monster/ymir work/monster",
        "pack/Monster/d_/ymir work/monster",
        "pack/monster",
    ] {
        let sandbox = faultless();
        let sounds = "SoundDataCount 1\nSoundData00 5 sound/a.wav";
        sandbox.write("client/sound/monster/wolf/wait.mss", sounds);
        sandbox.write("client/sound/a.wav", "");
        rename(&sandbox, WOLF, "wolf");
        fs::remove_dir_all(sandbox.path("client/monster")).unwrap();
        rename(&sandbox, "wolf", &format!("client/{folder}/wolf"));
        if folder.starts_with("pack/") {
            rename(&sandbox, "client/root", "client/pack/root");
        }
        assert_eq!(places(&sandbox), ["late-event wait.mss:2"], "{folder}");
        sandbox.run(&SHOW).exits(0).never_says("stand-in");
        sandbox.run(&["tour", "client", "--out", "suite"]).exits(0);
        sandbox.run(&["check", "--suite", "suite"]).exits(0);
    }
}

#[test]
fn archives_that_are_still_packed_are_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("client/pack/root.eix", "")
        .write("client/pack/root.epk", "");
    let lint = sandbox.run(&["lint", "client"]).exits(2);
    lint.says("must be unpacked first");
}

#[test]
fn the_index_decides_between_copies_and_without_it_they_are_reported() {
    let sandbox = faultless();
    sandbox.write("client/Update/ymir work/monster/wolf/wait.gr2", clip(2.5));
    assert_eq!(places(&sandbox), ["copies-differ wait.gr2:null"]);
    sandbox.run(&["lint", "client"]).says("Update/ymir work");

    sandbox.write(
        "client/Index",
        "PACK\r\n*\r\nupdate\r\nd:/ymir work/monster/\r\nMonster\r\n",
    );
    sandbox.run(&SHOW).says("2.500 s");
    assert_eq!(places(&sandbox), ["duration wait.msa:2"]);

    sandbox.write("client/Index", "PACK\n*\nmonster\n*\nupdate");
    sandbox.write(
        "client/Update/ymir work/monster/wolf/wait.msa",
        "never read",
    );
    sandbox.run(&SHOW).says("1.000 s");
    assert_eq!(places(&sandbox), NOTHING);
}

#[test]
fn a_patched_script_finds_its_modules_in_root() {
    let sandbox = faultless();
    sandbox.write("client/root/emotion.py", "RACE = 3");
    sandbox.edit(SCRIPT, "app,", "emotion,");
    let patched = sandbox
        .read(SCRIPT)
        .replace("Race(0)", "Race(emotion.RACE)");
    sandbox.write("client/update/playersettingmodule.py", patched);
    sandbox.write("client/Index", "PACK\n*\nupdate\n");
    sandbox.run(&["show", "client", "3"]).exits(0);
    assert_eq!(places(&sandbox), NOTHING);

    // And a patched module is found by the script in root, also in the pack of a tour.
    rename(&sandbox, "client/update/playersettingmodule.py", SCRIPT);
    sandbox.write("client/update/emotion.py", "RACE = 5");
    sandbox.run(&["show", "client", "5"]).exits(0);
    sandbox.run(&["tour", "client", "--out", "suite"]).exits(0);
    sandbox.run(&["check", "--suite", "suite"]).exits(0);
}

#[test]
fn a_clip_is_missing_unless_its_part_of_the_client_has_no_clips() {
    let cases = [
        ("E:/art/a.gr2", "missing-clip a.msa:1"),
        ("a.gr2", "missing-clip a.msa:1"),
        ("d:/ymir work/monster/wolff/a.gr2", "missing-clip a.msa:1"),
        ("d:/ymir work/monster2/wolf/a.gr2", "not-shipped :null"),
    ];
    for (path, expected) in cases {
        let sandbox = faultless();
        sandbox.wolf(
            "a.msa",
            format!("MotionFileName \"{path}\"\nMotionDuration 1"),
        );
        assert_eq!(places(&sandbox), [expected], "{path}");
    }
}

#[test]
fn an_archive_that_was_not_unpacked_is_one_note_despite_a_stray_file() {
    // With the wolf's archive as the stray, and with the rows' own archive absent altogether.
    for first in [102, 9001] {
        let sandbox = faultless();
        let rows = (first..first + 30).map(|race| format!("\n{race}\tbeast{race}"));
        sandbox.write(
            "client/root/npclist.txt",
            format!("101\twolf{}", String::from_iter(rows)),
        );
        assert_eq!(places(&sandbox), ["not-shipped :null"]);
    }
    let sandbox = faultless();
    sandbox.script(&[
        "CreateRace(4)",
        "SelectRace(4)",
        "RegisterMotionMode(1)",
        "SetPathName('d:/ymir work/pc2/warrior/')",
        "RegisterMotionData(1, chr.MOTION_WAIT, 'wait.msa')",
    ]);
    assert_eq!(places(&sandbox), ["not-shipped :null"]);
}

#[test]
fn a_race_in_a_newer_folder_loads_with_a_note() {
    let sandbox = Sandbox::with_wolf();
    rename(&sandbox, WOLF, "client/npc/ymir work/npc_pet/wolf");
    sandbox.run(&SHOW).exits(0).says("40250 does not look");
}

#[test]
fn monsters_need_no_script_and_players_are_told_why_they_are_unknown() {
    let scripts = [
        ("RACE_WARRIOR = 0", "m2parity draft"),
        (
            "import chrmgr\nchrmgr.CreateRace(open('f'))",
            "`open` cannot be evaluated",
        ),
    ];
    for (script, cause) in scripts {
        let sandbox = Sandbox::with_wolf();
        sandbox.write(SCRIPT, script);
        sandbox.run(&SHOW).exits(0).says("GENERAL/WAIT");
        sandbox.run(&["show", "client", "0"]).exits(2).says(cause);
        let tour = sandbox.run(&["tour", "client", "--out", "suite"]).exits(0);
        tour.says("1 race described").says(cause);
        sandbox.run(&["check", "--suite", "suite"]).exits(0);
    }
}

#[test]
fn a_tour_without_a_race_is_no_success() {
    let sandbox = Sandbox::with_wolf();
    sandbox.write("client/root/npclist.txt", "102\tbear");
    let tour = sandbox.run(&["tour", "client", "--out", "suite"]).exits(1);
    tour.says("0 races described").says("1 failed");
}
