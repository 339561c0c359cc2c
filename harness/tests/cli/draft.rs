use crate::client::{BODY, SCRIPT};
use crate::lint::places;
use crate::support::Sandbox;

const DRAFT: [&str; 4] = ["draft", "client", "--out", "client/playersettingmodule.py"];

/// A client whose script holds only constants, with motion files under `ymir work`.
fn native_client(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_wolf();
    sandbox.write(SCRIPT, "RACE_WARRIOR = 0");
    sandbox.write("client/root/sura_w.msm", BODY.replace('|', "\n"));
    let motion = sandbox.read(&format!("{}/wait.msa", crate::client::WOLF));
    for file in files {
        sandbox.write(&format!("client/PC/ymir work/{file}.msa"), &motion);
    }
    sandbox
}

#[test]
fn a_draft_registers_the_usual_files_and_leaves_the_rest_to_complete() {
    let sandbox = native_client(&[
        "pc2/sura/general/wait",
        "pc2/sura/general/wait_1",
        "pc2/sura/general/falling_stand",
        "pc2/sura/onehand_sword/combo_01",
        "pc2/sura/onehand_sword/combo_02",
        "pc2/sura/skill/fireball",
        "pc2/sura/claw/wait",
        "pc/hero/wait",
    ]);
    let draft = sandbox.run(&DRAFT).exits(0);
    draft.says("drafted 2 races with 6 motion files, and left 2");
    assert_eq!(places(&sandbox), [] as [&str; 0]);

    let sura = sandbox.run(&["show", "client", "6"]).exits(0);
    let sura = sura
        .says("1 body sphere")
        .says("70%")
        .says("GENERAL/STAND_UP");
    sura.says("COMBO_ATTACK_1 > COMBO_ATTACK_2");
    sandbox
        .run(&["show", "client", "0"])
        .exits(0)
        .says("pc/hero/wait.msa");
    let script = sandbox.read("client/playersettingmodule.py");
    assert!(script.contains("# chrmgr.RegisterMotionData(chr.MOTION_MODE_NAME, chr.MOTION_WAIT"));
    assert!(script.contains("chr.MOTION_SKILL + N, \"fireball.msa\""));
}

#[test]
fn a_draft_replaces_no_file_and_needs_a_player_folder() {
    let sandbox = native_client(&["pc/hero/wait"]);
    sandbox.write("client/playersettingmodule.py", "# mine");
    sandbox.run(&DRAFT).exits(2).says("never replaces");
    assert_eq!(sandbox.read("client/playersettingmodule.py"), "# mine");

    let run = native_client(&[]).run(&["draft", "client"]).exits(2);
    run.says("no .msa file under ymir work/pc");
}
