use std::collections::BTreeSet;
use std::fs;

use m2parity::internals::Code;
use serde_json::Value;
use strum::IntoEnumIterator;

use crate::client::clip::clip;
use crate::client::{BODY, SCRIPT, WOLF, lab};
use crate::support::{Sandbox, repository};

/// Each as `code file:line`, with its message.
fn findings(sandbox: &Sandbox, arguments: &[&str]) -> Vec<(String, String)> {
    let report = sandbox
        .run(&[&["lint", "--format", "json"], arguments].concat())
        .json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let brief = |it: &Value| {
        let file = text(&it["file"]);
        let name = file.rsplit(['/', '\\']).next().unwrap();
        (
            format!("{} {name}:{}", text(&it["code"]), it["line"]),
            text(&it["message"]),
        )
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}

/// The wolf, with a player beside it.
pub fn faultless() -> Sandbox {
    let sandbox = Sandbox::with_wolf();
    sandbox.script(&[]);
    sandbox
}

pub fn places(sandbox: &Sandbox) -> Vec<String> {
    findings(sandbox, &["client"])
        .into_iter()
        .map(|(place, _)| place)
        .collect()
}

fn event(time: f32, fields: &str) -> String {
    format!(
        "Group MotionEventData|{{|MotionEventDataCount 1|Group Event00|{{|StartingTime \
         {time}|MotionEventType {fields}|}}|}}|"
    )
}

fn attack(motion_type: i32, sample: f32) -> String {
    format!(
        "Group AttackingData|{{|MotionType {motion_type}|HittingType 2|StiffenTime \
         0|InvisibleTime 0|ExternalForce 0|\
         AttackingStartTime 0|AttackingEndTime 1|List HitPosition|{{|{sample} 0 0 0 0 -100 0|}}|}}|"
    )
}

fn looping(start: f32, end: f32) -> String {
    format!("Group LoopData|{{|LoopStartTime {start}|LoopEndTime {end}|}}")
}

fn combo(early: f32, direct: f32, limit: f32) -> String {
    format!(
        "Group ComboInputData|{{|PreInputTime {early}|DirectInputTime {direct}|InputLimitTime \
         {limit}|}}"
    )
}

const SOUNDS: &str = "client/sound/monster/wolf/wait.mss";
const FLY: &str = "6|AttachingEnable 0|AttachingBoneName b|FlyFileName b.msf|FlyPosition 0 0 0";
const RUNS: &str = "Accumulation 0 -100 0|";
const JAB: &str = "RegisterMotionData(1, 14, 'a.msa')";
const EFFECT: &str = "10|EffectFileName b.mse|EffectPosition 0 0 0";

/// A change to the faultless wolf, and all that is then found.
type Fault = (fn(&Sandbox) -> &Sandbox, &'static [&'static str]);

#[rustfmt::skip]
const FAULTS: &[Fault] = &[
    (|it| it, &[]),
    (|it| it.motion("a", "Accumulation 1 2"), &["load-fails a.msa:3"]),
    (|it| it.motion("wait", &event(-1.0, "7")), &["undefined wait.msa:6", "no-races :null"]),
    (|it| it.wolf("wait.gr2", "damaged"), &["unreadable wait.gr2:null"]),
    (|it| it.script(&["RegisterMotionMode(chr.MOTION_MODE_CLAW)"]).rows("G RUN b.msa 1"),
        &["script playersettingmodule.py:8", "missing-file motlist.txt:2"]),
    (|it| it.write(SOUNDS, "SoundDataCount 1"), &["sounds-lost wait.mss:1"]),
    (|it| it.wolf("a.msa", "MotionDuration 1\nMotionFileName \"d:/ymir \
                            work/monster/wolf/a.gr2\""), &["missing-clip a.msa:2"]),
    (|it| it.script(&["RegisterMotionData(5, 1, 'wait.msa')"]),
        &["missing-mode playersettingmodule.py:8"]),
    (|it| it.model("BaseModelFileName d:/ymir work/a.gr2\""),
        &["unopened-quote wolf.msm:1"]),
    (|it| it.model("\u{FEFF}BaseModelFileName a.gr2"), &["bom wolf.msm:1"]),
    (|it| it.model(b"Note caf\xE9\nKey 1"), &["odd-high-byte wolf.msm:1"]),
    (|it| it.motion("a", "Note \"open"), &["unclosed-quote a.msa:3"]),
    (|it| it.motion("a", "Group LoopData {|}"), &["group-header a.msa:3", "unbalanced a.msa:4"]),
    (|it| it.motion("a", "//|Accumulation 0 0 0"), &["bare-key a.msa:3", "unread-text a.msa:4"]),
    (|it| it.motion("a", "MotionDuration 2"), &["unread-entry a.msa:3"]),
    (|it| it.motion("a", "Accumulation 0 1,5 0"), &["bad-number a.msa:3"]),
    (|it| it.model("Group HairData\n\
                               {\nPathName p\nHairDataCount 1\nGroup HairData00\n{\n}\n}\nGroup \
                               AttachingData\n{\n}"),
        &["hidden-spheres wolf.msm:5"]),
    (|it| it.motion("a", &event(0.0, EFFECT)).write("client/a.mse", ""),
        &["missing-effect a.msa:6"]),
    (|it| it.motion("a", &event(0.0, EFFECT)).write("client/b.mse", ""), &[]),
    (|it| it.motion("a", &event(0.0, &EFFECT.replace("b.mse", "\"d:/ymir work/effect/b.mse\""))),
        &["not-shipped :null"]),
    (|it| it.motion("a", &event(0.0, FLY)), &["no-projectile a.msa:6"]),
    (|it| it.motion("a", &event(0.0, FLY)).write("client/b.msf", "Range 1"),
        &["load-fails b.msf:1", "no-projectile a.msa:6"]),
    (|it| it.motion("a", &event(0.0, FLY)).write("client/b.msf", "Range 1\nInitialVelocity 1"),
        &[]),
    (|it| it.wolf("wolf.msm", "ScriptType RaceDataScript"), &["no-body wolf.msm:null"]),
    (|it| it.rows("G NORMAL_ATTACK wait.msa 100"), &["no-run motlist.txt:2"]),
    (|it| it.motion("a", "").rows("G WALK a.msa 100"), &["no-accumulation a.msa:1"]),
    (|it| it.rows("G RUN wait.msa 100"), &[]),
    (|it| it.motion("a", RUNS).runs("a", -120.0), &["wrong-accumulation a.msa:3"]),
    (|it| it.motion("a", RUNS).runs("a", -100.4), &[]),
    (|it| it.motion("a", &combo(0.9, 1.9, 0.4)).script(&[JAB, "ReserveComboAttack(1, 1)",
        "RegisterComboAttack(1, 0, 14)"]), &[]),
    (|it| it.motion("a", &combo(0.9, 0.9, 0.4)).script(&[JAB, "ReserveComboAttack(1, 2)",
        "RegisterComboAttack(1, 0, 14)", "RegisterComboAttack(1, 1, 14)"]),
        &["combo-order a.msa:6"]),
    (|it| it.write(SCRIPT, "RACE_WARRIOR = 0"), &["native-players playersettingmodule.py:null"]),
    (|it| it.write(SCRIPT, "import native\nloadGameDataDict = {'INIT': native.Load}"),
        &["native-players playersettingmodule.py:null"]),
    (|it| it.remove(SCRIPT), &["no-players :null"]),
    (|it| it.remove(SCRIPT).remove("client/root/npclist.txt"), &["no-races :null"]),
    (|it| it.write("client/patch/npclist.txt", "101\twolf\n"), &["copies-differ npclist.txt:null"]),
    (|it| it.write("client/patch/npclist.txt", "101\twolf"), &[]),
    (|it| it.write("client/root/npclist.txt", "101\twolf\n20101\tpony")
        .write("client/ymir work/npc_mount/pony/pony.msm", BODY.replace('|', "\n")),
        &["no-motions npclist.txt:2", "newer-folder npclist.txt:2"]),
    (|it| it.write("client/root/npclist.txt", "").rows("G RUN b.msa 100"),
        &["missing-file motlist.txt:2"]),
    (|it| it.write(SOUNDS, "SoundDataCount 1\nSoundData00 0 b.wav").write("client/a.wav", ""),
        &["missing-audio wait.mss:2"]),
    (|it| it.script(&[]).edit(SCRIPT, "app,", "emotion,"),
        &["missing-emotions playersettingmodule.py:1"]),
    (|it| it.write("client/root/npclist.txt", "101\twolf\n102\tbear"),
        &["missing-race npclist.txt:2"]),
    (|it| it.motion("a", &event(2.0, "7")), &["late-event a.msa:6"]),
    (|it| it.motion("a", &event(2.0, "7")).rows("G DEAD a.msa 100"), &[]),
    (|it| it.write(SOUNDS, "SoundDataCount 1\nSoundData00 1 a.wav").write("client/a.wav", ""),
        &["late-event wait.mss:2"]),
    (|it| it.motion("a", &attack(1, 1.02)).motion("b", &attack(1, 1.01)),
        &["late-samples a.msa:3"]),
    (|it| it.motion("a", &attack(0, 0.5)), &["untested-sweep a.msa:5"]),
    (|it| it.motion("a", &looping(0.5, 0.2)).motion("b", &looping(0.2, 1.1)),
        &["loop-order a.msa:6", "late-loop b.msa:6"]),
    (|it| it.motion("a", &(looping(0.2, 1.1) + "|" + RUNS)).runs("a", -100.0)
        .rows("G RUN a.msa 100"), &[]),
    (|it| it.motion("a", &combo(0.3, 0.2, 0.5)).motion("b", &combo(0.1, 1.1, 1.2))
        .motion("c", &combo(0.1, 0.2, 9.0)),
        &["combo-order a.msa:6", "late-combo b.msa:6"]),
    (|it| it.script(&["ReserveComboAttack(1, 1)"]), &["combo-step playersettingmodule.py:8"]),
    (|it| it.wolf("motlist.txt", "G DEAD wait.msa 100"), &["no-wait npclist.txt:1"]),
    (|it| it.rows("G BACK_KNOCKDOWN wait.msa 100|G FRONT_STANDUP wait.msa 100"),
        &["no-stand-up motlist.txt:2"]),
    (|it| it.script(&["RegisterMotionMode(9)", "RegisterMotionData(9, 3, 'wait.msa')"])
        .write("m2parity.toml", "lint.horses = [101]"),
        &["horse-lacks playersettingmodule.py:9"]),
    (|it| it.motion("a", "").rows("G WAIT a.msa 50"),
        &["hidden-variant motlist.txt:2", "weights-over motlist.txt:1"]),
    (|it| it.motion("a", "").rows("G DEAD a.msa 0|G DEAD wait.msa 50"),
        &["weights-short motlist.txt:2"]),
    (|it| it.rows("G run wait.msa 100|G WALK"),
        &["skipped-row motlist.txt:2", "short-row motlist.txt:3"]),
    (|it| it.rows(""), &["blank-row motlist.txt:2"]),
    (|it| it.wolf("wait.gr2", clip(1.5)), &["duration wait.msa:2"]),
    (|it| it.model("MotionListFileName none.txt"), &["no-motions npclist.txt:1"]),
    (|it| it.script(&["SetPathName('a' if app.ENABLE_X else 'b')"]),
        &["assumed-flags playersettingmodule.py:8"]),
];

#[test]
fn every_code_fires_on_its_fault_and_nothing_else_does() {
    for (change, expected) in FAULTS {
        assert_eq!(places(change(&faultless())), *expected);
    }
    let fired = FAULTS
        .iter()
        .flat_map(|(_, places)| *places)
        .map(|place| place.split(' ').next().unwrap().to_owned());
    assert_eq!(
        BTreeSet::from_iter(fired),
        Code::iter().map(|code| code.to_string()).collect()
    );
}

#[test]
fn an_event_is_late_exactly_if_the_engine_never_fires_it() {
    // The clip ends just after a tick, which is the case that lets the most fire.
    for (row, text) in [
        ("SPECIAL", String::new()),
        ("SPECIAL", attack(1, 0.5)),
        ("RUN", String::new()),
    ] {
        let sandbox = Sandbox::with_wolf();
        let step = if row == "RUN" {
            "move"
        } else {
            "intercept_once, motion: SPECIAL_1"
        };
        let case = "title: t\nassets: any\nticks: 200\nactors: [{ id: a, race: 101 }]\n";
        sandbox.rows(&format!("G {row} a.msa 100"));
        sandbox.write(
            "case.yaml",
            format!("{case}steps: [{{ tick: 0, actor: a, do: {step} }}]"),
        );
        let verdicts = (57..64).map(|frame| {
            sandbox
                .motion("a", &(event((frame as f32 + 0.5) / 60.0, "7") + &text))
                .wolf("a.gr2", clip(0.9905));
            let fires = sandbox
                .run(&["run", "case.yaml", "--assets", "client"])
                .exits(0)
                .stdout
                .contains("\"event\"");
            assert_eq!(
                places(&sandbox).contains(&"late-event a.msa:6".into()),
                !fires,
                "{row} {text} frame {frame}"
            );
            fires
        });
        assert_eq!(BTreeSet::from_iter(verdicts).len(), 2);
    }
}

#[test]
fn each_quirk_that_fails_or_is_cut_short_has_its_cause_named() {
    use m2parity::engine::resource::{MotionData, text::Document};
    #[rustfmt::skip]
    let causes = [
        ("attack_without_force", "`ExternalForce`"), ("attack_without_type", "`MotionType`"),
        ("bare_comment", "has no value"), ("bom_before_needed_key", "byte-order mark"),
        ("brace_on_group_line", "brace is on the Group"),
        ("combo_without_limit", "`InputLimitTime`"), ("empty", "is empty"),
        ("event_count_high", "`Group Event02`"), ("event_without_time", "`StartingTime`"),
        ("event_without_type", "`MotionEventType`"), ("extra_closing_brace", "unbalanced"),
        ("key_without_value", "has no value"), ("loop_without_end", "`LoopEndTime`"),
        ("missing_last_brace", "closing brace"), ("missing_opening_brace", "unbalanced"),
        ("no_duration", "`MotionDuration`"), ("odd_high_byte", "odd high byte"),
        ("screen_flash_event", "Type` 3"), ("too_few_windows", "`HitDataCount`"),
        ("two_axis_accumulation", "`Accumulation`"), ("unclosed_quote", "never closed"),
        ("unknown_event", "Type` 11"), ("utf16", "UTF-16"),
    ];
    let found = findings(&Sandbox::new(), &[&lab()]);
    for (name, cause) in causes {
        assert!(
            found
                .iter()
                .any(|it| it.0.contains(&format!(" {name}.msa:")) && it.1.contains(cause)),
            "{name}"
        );
    }
    for file in fs::read_dir(repository("cases/assets/lab/ymir work/quirks"))
        .unwrap()
        .map(|it| it.unwrap().path())
    {
        let bytes = fs::read(&file).unwrap();
        let is_whole = Document::parse(&bytes)
            .is_ok_and(|it| it.unbalanced_at().is_none() && it.read_until == bytes.len());
        let is_listed = causes
            .iter()
            .any(|(name, _)| file.file_stem().unwrap() == *name);
        assert_eq!(
            is_listed,
            !is_whole || MotionData::parse(&bytes).is_err(),
            "{file:?}"
        );
    }
}

#[test]
fn errors_fail_unless_the_config_allows_them() {
    let sandbox = faultless();
    let lint = |config: &str| {
        sandbox
            .write("m2parity.toml", config)
            .run(&["lint", "client"])
    };
    sandbox.rows("");
    lint("").exits(0).says("0 errors, 0 warnings and 1 note");
    sandbox.motion("a", "Accumulation 1 2");
    lint("")
        .exits(1)
        .says(&format!("{WOLF}/a.msa:3"))
        .says("3 | Accumulation 1 2")
        .says("help: ");
    lint("lint.allow = ['load-fails']")
        .exits(0)
        .says("1 allowed");
    lint("lint.allow_in = [{ code = 'load-fails', path = 'D:\\Ymir Work\\monster\\wolf' }]")
        .exits(0);
    lint(
        "lint.allow_in = [{ code = 'load-fails', path = 'monster/wol' }, \
          { code = 'bom', path = 'wolf' }]",
    )
    .exits(1);
    lint("lint.allow = ['load-fail']")
        .exits(2)
        .says("m2parity.toml:1");
}

#[test]
fn bad_usage_is_not_a_pass() {
    let sandbox = Sandbox::with_wolf();
    sandbox.run(&["lint", "absent"]).exits(2);
    sandbox
        .write("other/a.txt", "")
        .run(&["lint", "other"])
        .exits(2)
        .says("not an unpacked client");
    sandbox
        .run(&["lint", "client", "--code", "nonsense"])
        .exits(2);
    sandbox
        .run(&["lint", "client", "--horse", "7"])
        .exits(2)
        .says("there is no race 7");
}

#[test]
fn many_findings_are_summarised_and_a_files_text_stays_text() {
    let sandbox = Sandbox::with_wolf();
    for number in 0..40 {
        sandbox.motion(&format!("m{number}"), "Accumulation 0 0 \x1B]0;x\x07");
    }
    let lint = |more: &[&str]| {
        sandbox
            .run(&[&["lint", "client"], more].concat())
            .exits(0)
            .never_says("\x07")
    };
    assert!(
        lint(&[])
            .says("warning[bad-number] x40")
            .stdout
            .lines()
            .count()
            < 12
    );
    assert_eq!(
        lint(&["--code", "bad-number"])
            .stdout
            .matches("3 | Accumulation")
            .count(),
        40
    );
    lint(&["--code", "bom"]).says("0 warnings");
}

#[test]
fn it_ends_with_what_it_covered() {
    let sandbox = faultless();
    sandbox.write(
        "client/root/npclist.txt",
        "101\twolf\n102\tbear\n9001\tsmith",
    );
    let lint = sandbox.run(&["lint", "client"]).exits(0);
    assert!(lint.stdout.ends_with(
        "read 1 motion file, 1 model and 1 motion list\n\
         2 races loaded, with 1 player; 1 failed, 1 not shipped\n"
    ));
}

#[test]
fn unknown_constants_come_with_the_table_to_paste() {
    let sandbox = Sandbox::with_wolf();
    sandbox.script(&[
        "RegisterMotionMode(chr.MOTION_MODE_CLAW)",
        "RegisterMotionData(1, chr.NEW_MOTION_YAWN, 'wait.msa')",
    ]);
    let table = "[defines]\n\"chr.MOTION_MODE_CLAW\" = N\n\"chr.NEW_MOTION_YAWN\" = N\n";
    sandbox.run(&["lint", "client"]).exits(1).says(table);
    sandbox.write("m2parity.toml", table.replace("= N", "= 40"));
    assert_eq!(places(&sandbox), [] as [&str; 0]);
}

#[test]
fn every_code_and_finding_is_given_in_chinese() {
    let sandbox = faultless();
    sandbox.write("m2parity.toml", "lang = 'zh-CN'");
    let list = sandbox.run(&["lint", "--list"]).exits(0);
    assert!(list.stdout.lines().all(|line| !line.is_ascii()));
    for (place, message) in findings(&sandbox, &[&lab(), "--lang", "zh-CN"]) {
        assert!(!message.is_ascii(), "{place}: {message}");
    }
}

#[test]
fn the_manual_lists_every_code() {
    let codes = Sandbox::new()
        .run(&["lint", "--list", "--format", "json"])
        .exits(0)
        .json();
    let row = |it: &Value| {
        let [code, severity, consequence] =
            ["code", "severity", "consequence"].map(|key| it[key].as_str().unwrap());
        format!("| `{code}` | {severity} | {consequence} |\n")
    };
    let table = format!(
        "| --- | --- | --- |\n{}\n",
        String::from_iter(codes.as_array().unwrap().iter().map(row))
    );
    let manual = fs::read_to_string(repository("docs/your-client.md"))
        .unwrap()
        .replace('\r', "");
    assert!(
        manual.contains(&table),
        "put this table into docs/your-client.md:\n{table}"
    );
}
