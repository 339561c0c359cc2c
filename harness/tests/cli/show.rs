use crate::client::lab;
use crate::support::{Ran, Sandbox};

/// The cells of the tables' rows that begin with `first`.
fn rows(ran: &Ran, first: &str) -> Vec<Vec<String>> {
    let cells = ran
        .stdout
        .lines()
        .map(|line| Vec::from_iter(line.split('|').map(|cell| cell.trim().to_owned())));
    cells.filter(|cells| cells[0] == first).collect()
}

#[test]
fn chances_are_those_of_the_rolls_and_not_the_weights() {
    let sandbox = Sandbox::with_wolf();
    sandbox.rows(
        "G RUN wait.msa 10|G RUN wait.msa 30|\
        G WALK wait.msa 70|G WALK wait.msa 70|G WALK wait.msa 5",
    );
    let ran = sandbox.run(&["show", "client", "101"]).exits(0);
    let chances = |key| Vec::from_iter(rows(&ran, key).into_iter().map(|cells| cells[3].clone()));
    assert_eq!(chances("GENERAL/RUN"), ["70%", "30%"]);
    assert_eq!(chances("GENERAL/WALK"), ["70%", "30%", "0%"]);
}

#[test]
fn a_motion_shows_the_frames_of_its_events_and_its_windows() {
    let sandbox = Sandbox::with_wolf();
    let events = "Group MotionEventData|{|MotionEventDataCount 1|\
                  Group Event00|{|MotionEventType 8|StartingTime 0.5|}|}";
    let ran = sandbox
        .motion("wait", events)
        .run(&["show", "client", "101", "WAIT"])
        .exits(0)
        .says("59, which advance");
    assert_eq!(rows(&ran, "29"), [["29", "0.500 s", "hide", ""]]);
    sandbox
        .run(&["show", &lab(), "0", "ONEHAND_SWORD/COMBO_ATTACK_1"])
        .exits(0)
        .says("hit window")
        .says("pre_input");
}

#[test]
fn a_motion_that_travels_shows_how_far_and_how_fast() {
    let sandbox = Sandbox::with_wolf();
    sandbox
        .motion("run", "")
        .runs("run", -300.0)
        .rows("G RUN run.msa 100");
    let ran = sandbox.run(&["show", "client", "101"]).exits(0);
    assert_eq!(rows(&ran, "GENERAL/RUN")[0][5..7], ["300 cm", "300 cm/s"]);

    sandbox
        .motion("run", "Accumulation 0 -200 0")
        .wolf("run.gr2", "damaged");
    sandbox.write(
        "client/clips.yaml",
        "d:/ymir work/monster/wolf/run.gr2: 0.5",
    );
    let ran = sandbox.run(&["show", "client", "101", "RUN"]).exits(0);
    let ran = ran.says("0.00 -200.00 0.00 (stand-in), 400 cm/s");
    ran.says("Accumulation stood in for the travel of 1 motion");
}

#[test]
fn a_key_is_resolved_as_a_request_is() {
    let sandbox = Sandbox::with_wolf();
    sandbox.script(&["RegisterMotionMode(chr.MOTION_MODE_BOW)"]);
    sandbox
        .run(&["show", "client", "0", "BOW/WAIT"])
        .exits(0)
        .says("BOW/WAIT falls back to GENERAL/WAIT");
    sandbox
        .run(&["show", "client", "0", "FAN/WAIT"])
        .exits(2)
        .says("has no mode FAN");
    sandbox
        .run(&["show", "client", "0", "BOW/RUN"])
        .exits(2)
        .says("has no BOW/RUN");
    sandbox
        .run(&["show", "client", "0", "WAITT"])
        .exits(2)
        .says("did you mean `WAIT`");
    sandbox
        .run(&["show", "client", "5"])
        .exits(2)
        .says("there is no race 5");
}
