use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use m2parity::engine::{Mistakes, RecordType};
use m2parity::internals::{Options, Suite};

use crate::client::{WOLF, lab};
use m2parity::trace::Trace;

use crate::support::{Sandbox, repository};

const TOUR: [&str; 4] = ["tour", "client", "--out", "suite"];
const FORCE: [&str; 5] = ["tour", "client", "--out", "suite", "--force"];
const CHECK: [&str; 5] = ["check", "--suite", "suite", "--subject", "m2parity serve"];

#[test]
fn a_tour_of_the_lab_plays_everything_and_passes_with_either_pack() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["tour", &lab(), "--out", "suite"])
        .exits(0)
        .never_says("skipped");
    sandbox.run(&CHECK).exits(0);
    sandbox
        .run(&[&CHECK[..], &["--assets", &lab()]].concat())
        .exits(0);

    let suite = Suite::open(&sandbox.path("suite"), Options::default()).unwrap();
    let by_hero = |prefix: &str, kind, field: &str| -> Vec<String> {
        let ids = suite.ids().into_iter().filter(|id| id.starts_with(prefix));
        let lines = ids.flat_map(|id| {
            let stored = suite.stored_trace(id).unwrap().unwrap();
            stored.read(|ticks| Trace::collect(ticks)).unwrap().records
        });
        let records = lines
            .filter(|line| line.kind == Some(kind))
            .map(|line| line.fields());
        let text = |it: serde_json::Map<_, _>| {
            format!(
                "{} {}",
                it[field].as_str().unwrap(),
                it.get("variant").unwrap_or(&0.into())
            )
        };
        records
            .filter(|record| record["actor"] == "hero")
            .map(text)
            .collect()
    };
    assert!(
        suite
            .ids()
            .iter()
            .all(|id| suite.provenance(id).is_from("tour"))
    );
    let played = BTreeSet::from_iter(by_hero("tour/race-0/", RecordType::Play, "motion"));
    let race = suite
        .assets_named("tour")
        .unwrap()
        .pack
        .race(0, Mistakes::NONE)
        .unwrap()
        .race
        .clone()
        .unwrap();
    for slot in race
        .slots()
        .filter(|slot| !slot[0].data.clip.ends_with("no_clip.gr2"))
    {
        for (index, chance) in m2parity::engine::resource::pick_chances(slot)
            .into_iter()
            .enumerate()
        {
            assert_eq!(
                played.contains(&format!("{} {index}", slot[0].key)),
                chance > 0,
                "{} {index}",
                slot[0].key
            );
        }
    }
    let mut chain = by_hero(
        "tour/race-0/onehand_sword-combos",
        RecordType::Play,
        "motion",
    );
    chain.retain(|motion| motion.contains("COMBO"));
    assert_eq!(
        chain[..3],
        [1, 2, 3].map(|step| format!("ONEHAND_SWORD/COMBO_ATTACK_{step} 0"))
    );
    assert!(
        !by_hero(
            "tour/race-0/onehand_sword-combos",
            RecordType::Hit,
            "victim"
        )
        .is_empty()
    );
}

#[test]
fn force_replaces_an_earlier_tour_and_nothing_else() {
    let sandbox = Sandbox::with_wolf();
    sandbox.motion("run", "").script(&[]).run(&TOUR).exits(0);
    sandbox.run(&TOUR).exits(2).says("takes --force");

    let own = [
        "suite/cases/tour/mine.yaml",
        "suite/cases/assets/tour/notes.txt",
    ];
    own.iter()
        .for_each(|file| _ = sandbox.write(file, "title: mine\nassets: tour\nticks: 1\n"));
    fs::remove_file(sandbox.path(crate::client::SCRIPT)).unwrap();
    fs::remove_file(sandbox.path(&format!("{WOLF}/run.msa"))).unwrap();
    sandbox
        .run(&[&FORCE[..], &["--define", "app.X=1"]].concat())
        .exits(0);
    assert!(own.iter().all(|file| sandbox.path(file).exists()));
    for gone in [
        "cases/tour/race-0/describe.yaml",
        "golden/tour/race-0/describe.jsonl",
        "cases/assets/tour/root/playersettingmodule.py",
    ] {
        assert!(!sandbox.path("suite").join(gone).exists(), "{gone}");
    }
    sandbox
        .run(&[&CHECK[..], &["tour/race-101", "tour/files"]].concat())
        .exits(0);
}

#[test]
fn force_never_drops_an_edit() {
    let edits = [
        (
            "suite/cases/tour/race-101/describe.yaml",
            "# why this matters\n",
        ),
        ("suite/golden/tour/race-101/describe.jsonl", "{}\n"),
        ("suite/cases/assets/tour/clips.yaml", "# measured\n"),
        ("suite/cases/assets/tour/clips.yaml", "x.gr2: 2\n"),
        ("suite/cases/assets/tour/root/npclist.txt", "\n102\twolf"),
    ];
    for (file, addition) in edits {
        for is_of_first_release in [false, true] {
            let sandbox = Sandbox::with_wolf();
            sandbox.run(&TOUR).exits(0);
            if is_of_first_release {
                write_as_first_release(&sandbox);
            }
            let written = sandbox.read(file);
            sandbox.write(file, written.clone() + addition);
            sandbox.run(&FORCE).exits(2).says("was edited after");
            assert!(sandbox.read(file).ends_with(addition));
            sandbox.write(file, written).run(&FORCE).exits(0);
        }
    }
}

/// Release 0.1.0 listed only the names of the pack's files, and only the lengths of its clips.
fn write_as_first_release(sandbox: &Sandbox) {
    let inventory = "suite/cases/assets/tour/tour.json";
    let hashes: BTreeMap<String, String> = serde_json::from_str(&sandbox.read(inventory)).unwrap();
    let names = Vec::from_iter(hashes.keys().filter(|name| *name != ".gitattributes"));
    sandbox.write(inventory, serde_json::to_string(&names).unwrap());
    sandbox.remove("suite/cases/assets/tour/.gitattributes");
    let list = "suite/cases/assets/tour/clips.yaml";
    sandbox.edit(list, "{ length: 1, travel: null }", "1");
}

#[test]
fn git_is_told_to_keep_line_ends_and_a_change_of_them_is_named() {
    let sandbox = Sandbox::with_wolf();
    let motion = format!("{WOLF}/wait.msa");
    let with_lf = sandbox.read(&motion);
    sandbox.write(&motion, with_lf.replace('\n', "\r\n"));
    sandbox.run(&TOUR).exits(0);
    let attributes = sandbox.read("suite/cases/assets/tour/.gitattributes");
    assert!(attributes.ends_with("\n* -text\n"));

    sandbox.write(
        &motion.replace("client", "suite/cases/assets/tour"),
        with_lf,
    );
    sandbox.run(&CHECK).exits(2).says("were changed to LF");
    sandbox.run(&FORCE).exits(0);
    sandbox.run(&CHECK).exits(0);
}

#[test]
fn force_never_touches_a_golden_of_another_kind() {
    let sandbox = Sandbox::with_wolf();
    sandbox.run(&TOUR).exits(0);
    sandbox.edit(
        "suite/golden/manifest.json",
        "\"kind\": \"engine\"",
        "\"kind\": \"client\"",
    );
    let manifest = sandbox.read("suite/golden/manifest.json");
    sandbox
        .run(&FORCE)
        .exits(2)
        .says("has a golden of kind client");
    assert_eq!(sandbox.read("suite/golden/manifest.json"), manifest);
}

#[test]
fn files_that_no_tour_wrote_are_not_overwritten() {
    let sandbox = Sandbox::with_wolf();
    sandbox
        .write("suite/cases/assets/tour/clips.yaml", "# mine")
        .run(&FORCE)
        .exits(2)
        .says("no tour wrote");
    assert_eq!(sandbox.read("suite/cases/assets/tour/clips.yaml"), "# mine");
    sandbox
        .run(&["tour", "client", "--out", "client/suite"])
        .exits(2)
        .says("outside it");
}

#[test]
fn what_cannot_be_loaded_is_skipped_and_named() {
    let sandbox = Sandbox::with_wolf();
    sandbox
        .motion("bad", "Group MotionEventData|{|MotionEventDataCount -1|}")
        .motion("run", "")
        .wolf("run.gr2", "?");
    sandbox.script(&["RegisterMotionData(1, chr.MOTION_RUN, 'run.msa')"]);
    sandbox
        .run(&TOUR)
        .exits(0)
        .says("bad.msa:5")
        .says("run.gr2")
        .says("2 files and 1 race described");
    sandbox.run(&CHECK).exits(0);

    sandbox.script(&["RegisterMotionMode(chr.MOTION_MODE_CLAW)"]);
    sandbox
        .run(&FORCE)
        .exits(0)
        .says("playersettingmodule.py:8")
        .says("2 files and 1 race described")
        .says("warning: no player race is toured");
    sandbox.run(&CHECK).exits(0);
}

#[test]
fn each_race_runs_attacks_is_hit_and_dies_in_a_game_case_and_riders_ride() {
    let sandbox = Sandbox::new();
    let field = repository("cases/assets/field");
    sandbox
        .run(&["tour", field.to_str().unwrap(), "--out", "suite"])
        .exits(0)
        .never_says("skipped");
    sandbox.run(&[&CHECK[..], &["fight"]].concat()).exits(0);

    let suite = Suite::open(&sandbox.path("suite"), Options::default()).unwrap();
    let events = |id: &str| -> BTreeSet<String> {
        let stored = suite.stored_trace(id).unwrap().unwrap();
        let records = stored.read(|ticks| Trace::collect(ticks)).unwrap().records;
        let event = |record: serde_json::Map<_, _>| {
            let what = record.get("motion").unwrap_or(&record["type"]).as_str()?;
            let what = what.rsplit('/').next()?;
            Some(format!("{} {what}", record["actor"].as_str()?))
        };
        records.iter().filter_map(|it| event(it.fields())).collect()
    };
    let mut wanted = vec![
        "hero COMBO_ATTACK_1".to_owned(),
        "opponent NORMAL_ATTACK".into(),
    ];
    for actor in ["hero", "opponent"] {
        wanted.extend(["RUN", "hit", "DEAD"].map(|what| format!("{actor} {what}")));
    }
    for id in ["race-0/onehand_sword-fight", "race-101/fight"] {
        let events = events(&format!("tour/{id}"));
        assert!(
            wanted.iter().all(|it| events.contains(it)),
            "{id}: {events:?}"
        );
    }
    assert!(events("tour/race-0/bow-fight").contains("hero impact"));
    let riding = events("tour/race-0/horse_onehand_sword-fight");
    assert!(riding.contains("hero.horse RUN") && riding.contains("hero COMBO_ATTACK_1"));
}
