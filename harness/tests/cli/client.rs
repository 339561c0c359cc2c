//! Small clients for the commands that take one.

use crate::support::{Sandbox, repository};

#[path = "../../../engine/tests/support/clip.rs"]
pub mod clip;

pub const WOLF: &str = "client/monster/ymir work/monster/wolf";
pub const SCRIPT: &str = "client/root/playersettingmodule.py";
/// A model with one body sphere. `|` stands for a line end.
pub const BODY: &str = "Group AttachingData|{|AttachingDataCount 1|Group AttachingData00|{|\
    AttachingDataType 1|isAttaching 0|AttachingModelIndex 0|AttachingBoneName b|CollisionType 1|\
    SphereDataCount 1|Group SphereData00|{|Radius 50|Position 0 0 0|}|}|}|";

pub fn lab() -> String {
    repository("cases/assets/lab").to_str().unwrap().into()
}

impl Sandbox {
    /// A faultless `client/` with no script and race 101, whose only motion is `wait`.
    pub fn with_wolf() -> Self {
        let sandbox = Self::new();
        sandbox
            .write("client/root/npclist.txt", "101\twolf")
            .model("");
        sandbox
            .wolf("motlist.txt", "GENERAL WAIT wait.msa 100")
            .motion("wait", "");
        sandbox
    }

    pub fn wolf(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{WOLF}/{file}"), contents)
    }

    /// The wolf's model, with these lines before its body.
    pub fn model(&self, lines: impl AsRef<[u8]>) -> &Self {
        let body = BODY.replace('|', "\n");
        self.wolf(
            "wolf.msm",
            [lines.as_ref(), b"\n", body.as_bytes()].concat(),
        )
    }

    /// A motion of one second with its clip.
    /// `|` stands for a line end, so its own text begins on line 3.
    pub fn motion(&self, name: &str, text: &str) -> &Self {
        let header = format!(
            "MotionFileName \"D:\\Ymir Work\\monster\\wolf\\{name}.GR2\"|MotionDuration 1|"
        );
        self.wolf(&format!("{name}.msa"), (header + text).replace('|', "\n"));
        self.wolf(&format!("{name}.gr2"), clip::clip(1.0))
    }

    /// Gives a motion a clip of one second that travels so far along y.
    pub fn runs(&self, name: &str, y: f32) -> &Self {
        let clip = clip::travelling(1.0, &[("Bip01", 1, [0.0, y, 0.0])], 4);
        self.wolf(&format!("{name}.gr2"), clip)
    }

    pub fn remove(&self, file: &str) -> &Self {
        std::fs::remove_file(self.path(file)).unwrap();
        self
    }

    /// Adds rows to the wolf's motion list, from line 2.
    pub fn rows(&self, rows: &str) -> &Self {
        self.wolf(
            "motlist.txt",
            format!("GENERAL WAIT wait.msa 100|{rows}").replace('|', "\n"),
        )
    }

    /// A script whose race 0 waits like the wolf, and then makes these calls on `chrmgr`, from line
    /// 8.
    pub fn script(&self, calls: &[&str]) -> &Self {
        let usual = [
            "CreateRace(0)",
            "SelectRace(0)",
            "SetPathName('d:/ymir work/monster/wolf/')",
            "RegisterMotionMode(1)",
            "RegisterMotionData(1, chr.MOTION_WAIT, 'wait.msa')",
        ];
        let body: String = usual
            .iter()
            .chain(calls)
            .map(|call| format!("\tchrmgr.{call}\n"))
            .collect();
        self.write(
            SCRIPT,
            format!(
                "import app, chr, chrmgr\ndef init():\n{body}loadGameDataDict = {{'INIT': init}}\n"
            ),
        )
    }
}
