//! Game cases: reading them, what is refused, and each command on them.

use std::fs;

use m2parity::case::CaseFile;
use m2parity::internals::Suite;
use serde_json::{Value, json};

use crate::support::{Sandbox, repository};

/// A further actor is on line 8, and with none, a further step is on line 10.
const HEAD: &str = "title: Mine\nassets: field\nlevel: game\nticks: 90\nactors:
  - { id: hero, race: 0, main: true, x: 5000, y: 5000, weapon: sword }
  - { id: wolf, race: 101, x: 5000, y: 5150 }\n";
const STEPS: &str = "steps:\n  - { tick: 2, do: click_actor, target: wolf }\n";

fn with_case(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cases/mine.yaml", text);
    sandbox
}

fn is_refused(text: &str, line: usize, cause: &str) {
    with_case(text)
        .run(&["run", "mine"])
        .exits(2)
        .says(&format!("mine.yaml:{line}"))
        .says(cause);
}

#[test]
fn a_bad_actor_is_refused_with_its_line() {
    for (keys, cause) in [
        ("race: 0", "needs `x` and `y`"),
        ("race: 0, x: 1", "needs both `x` and `y`"),
        ("race: 0, x: 1, y: 1, at: [0, 0, 0]", "`at` is for actor"),
        ("race: 0, x: 1, y: 1, team: 0", "`team` is for actor"),
        ("race: 0, x: 1.5, y: 1", "expected i32"),
        ("race: 0, x: 16777217, y: 1", "within ±16777216"),
        ("race: 0, x: 1, y: 1, weapon: axe", "`axe`"),
        ("race: 0, x: 1, y: 1, empire: 4", "1 to 3"),
        ("race: 0, x: 1, y: 1, move_speed: 0", "1 to 255"),
        ("race: 0, x: 1, y: 1, main: true", "only one actor"),
        ("race: 0, x: 1, y: 1, spawn: 90", "past the end"),
        ("race: 101, x: 1, y: 1, weapon: bow", "only for a pc"),
        ("race: 101, x: 1, y: 1, kind: building", "in a game case"),
        ("race: 999, x: 1, y: 1", "no race 999"),
        ("race: 0, x: 1, y: 1, horse: 20205", "no golden covers"),
        ("race: 0, x: 25000, y: 5000", "more than 19000 from main"),
    ] {
        let text = format!("{HEAD}  - {{ id: third, {keys} }}\n{STEPS}");
        is_refused(&text, 8, cause);
    }
}

#[test]
fn a_bad_step_is_refused_with_its_line() {
    for (keys, cause) in [
        ("actor: hero, do: move", "a step of `level: actor`"),
        ("do: gc_stun", "needs an `actor`"),
        ("actor: hero, do: hold_attack", "takes no `actor`"),
        ("actor: wolv, do: gc_stun", "wolf"),
        ("do: select, target: wolv", "wolf"),
        ("do: select, target: hero", "other than main"),
        ("do: hold_direction, facing: 360", "below 360"),
        (
            "actor: wolf, do: gc_move, func: combo, x: 1, y: 1",
            "motion",
        ),
        ("actor: wolf, do: gc_add, horse: 20104", "only for a pc"),
        ("actor: hero, do: gc_add, horse: 999", "no race 999"),
        ("actor: hero, do: gc_remove", "of main is not covered"),
        ("actor: hero, do: gc_fishing, what: start", "not covered"),
        (
            "actor: hero, do: gc_update, weapon: rod",
            "no golden covers",
        ),
        ("do: click_actor, target: hero", "main cannot attack"),
    ] {
        let text = format!("{HEAD}{STEPS}  - {{ tick: 5, {keys} }}\n");
        is_refused(&text, 10, cause);
    }
}

#[test]
fn a_case_of_the_wrong_shape_for_its_level_is_refused() {
    for (old, new, line, cause) in [
        ("level: game", "seed: 1", 6, "need `level: game`"),
        ("level: game", "level: packets", 3, "`actor` or `game`"),
        ("main: true, ", "", 6, "exactly one character"),
        ("main: true", "main: true, spawn: 1", 6, "in tick 0"),
        ("actors:", "root_motion: false\nactors:", 5, "always on"),
        ("actors:", "sync: { peers: [] }\nactors:", 5, "actor cases"),
    ] {
        is_refused(&(HEAD.replace(old, new) + STEPS), line, cause);
    }
}

#[test]
fn what_shows_only_in_a_run_is_refused_before_any_subject_is_asked() {
    let readded = "  - { tick: 5, actor: wolf, do: gc_remove }
  - { tick: 9, actor: wolf, do: gc_add }\n";
    let flood = "  - { tick: 5, until: 80, actor: wolf, do: gc_move, func: wait, x: 1, y: 1 }\n";
    for (steps, cause) in [
        (
            readded.into(),
            "in tick 9, `wolf` is added while it is still",
        ),
        (flood.repeat(40), "8192 bytes or more of packets wait"),
    ] {
        let expect = "expect: [{ record: { type: hit } }]\n";
        let sandbox = with_case(&format!("{HEAD}{STEPS}{steps}{expect}"));
        sandbox.write(
            "port/hello.json",
            include_str!("../first_release/greeting.json"),
        );
        let ran = sandbox.run(&["check", "--traces", "port"]);
        ran.exits(2).says("mine.yaml:").says(cause);
    }
}

#[test]
fn a_written_game_case_reads_back_the_same() {
    let suite = Suite::built_in(Default::default()).unwrap();
    let ids = suite.ids().into_iter();
    let chosen: Vec<_> = ids.filter(|id| id.starts_with("play/")).collect();
    assert_eq!(chosen.len(), 80);
    for id in chosen {
        let case = suite.case(id).unwrap().case;
        assert_eq!(CaseFile::parse(id, id, case.to_yaml()).unwrap().case, case);
    }
}

#[test]
fn run_begins_a_second_life_with_a_complete_state_as_the_golden_does() {
    let sandbox = Sandbox::with_cases(&["add/main-again"]);
    let trace = sandbox.run(&["run", "add/main-again"]).exits(0).stdout;
    let golden = sandbox.read("golden/add/main-again.jsonl");
    let keys = |text: &str| -> Vec<Vec<String>> {
        let lines = text
            .lines()
            .map(serde_json::from_str::<serde_json::Map<_, _>>);
        let keys = lines.map(|line| line.unwrap().keys().cloned().collect());
        keys.filter(|keys: &Vec<_>| keys.contains(&"mode".into()))
            .collect()
    };
    assert_eq!(keys(&trace), keys(&golden));

    sandbox.write("same.jsonl", &trace);
    sandbox.write("other.jsonl", trace.replace("[5100,", "[5101,"));
    let diff = |file| sandbox.run(&["diff", "golden/add/main-again.jsonl", file]);
    diff("same.jsonl").exits(0);
    diff("other.jsonl").exits(1).says("20");
}

#[test]
fn the_manuals_examples_hold() {
    let blocks = |page| -> Vec<String> {
        let text = fs::read_to_string(repository(page)).unwrap();
        let starts = text.split("```yaml").skip(1);
        starts
            .map(|rest| rest.split("```").next().unwrap().into())
            .collect()
    };
    for page in ["docs/game-format.md", "docs/quick-start.zh-CN.md"] {
        let ran = with_case(&blocks(page).concat()).run(&["check"]);
        ran.exits(0).says("1 passed");
    }
}

fn status_of(steps: &str, expectation: &str) -> Option<i32> {
    let sandbox = with_case(&format!("{HEAD}{STEPS}{steps}expect: [{expectation}]\n"));
    sandbox.run(&["check"]).status
}

#[test]
fn expectations_know_the_games_records() {
    for (record, status) in [
        ("type: send, packet: attack, victim: wolf", 0),
        ("type: send, packet: attack, victim: hero", 1),
        ("type: send, packet: target, target: wolv", 2),
        ("type: send, motion: GENERAL/WAIT", 2),
        ("type: impact, on: range", 1),
        ("type: notify", 2),
    ] {
        let expectation = format!("{{ record: {{ {record} }} }}");
        assert_eq!(status_of("", &expectation), Some(status), "{record}");
    }
}

#[test]
fn expectations_follow_a_character_that_leaves_and_comes_back() {
    let steps = "  - { tick: 40, actor: wolf, do: gc_remove }
  - { tick: 85, actor: wolf, do: gc_add }
  - { tick: 87, actor: hero, do: gc_add, horse: 20104 }\n";
    for (expectation, status) in [
        ("tick: 10, actor: wolf, state: { dead: false }", 0),
        ("tick: 84, actor: wolf, state: { dead: false }", 1),
        ("tick: 85, actor: wolf, state: { dead: false }", 0),
        ("tick: 85, actor: wolf, motion: GENERAL/WAIT", 0),
        ("tick: 89, actor: hero, state: { dead: false }", 0),
        ("tick: 89, actor: hero.horse, state: { play: loop }", 0),
    ] {
        let found = status_of(steps, &format!("{{ {expectation} }}"));
        assert_eq!(found, Some(status), "{expectation}");
    }
}

#[test]
fn a_captured_golden_answers_for_travel_and_projectile_files() {
    let sandbox = Sandbox::with_cases(&["fight/bow"]);
    let capture = "capture fight/bow --force --kind port --source mine";
    fs::remove_dir_all(sandbox.path("golden")).unwrap();
    sandbox.run(&Vec::from_iter(capture.split(' '))).exits(0);
    sandbox.run(&["check"]).exits(0).says("1 passed");

    let manifest: Value = serde_json::from_str(&sandbox.read("golden/manifest.json")).unwrap();
    let shipped = fs::read_to_string(repository("golden/manifest.json")).unwrap();
    let shipped: Value = serde_json::from_str(&shipped).unwrap();
    let keys = &manifest["goldens"]["fight/bow"]["reads"];
    assert_eq!(*keys, shipped["goldens"]["fight/bow"]["reads"]);
    let reads = manifest["reads"].to_string();
    assert!(reads.contains("arrow.msf") && reads.contains(r#""travel":"#));
}

#[test]
fn characters_that_come_and_go_can_be_rolled_back() {
    let cases = ["add/main-again", "add/mount", "add/remove", "flight/spread"];
    let ran = Sandbox::with_cases(&cases).run(&["check", "--rollback", "8"]);
    ran.exits(0).says("4 passed");
}

#[test]
fn the_schema_gives_each_level_its_own_steps_and_keys() {
    let schema = Sandbox::new().run(&["schema", "case"]).exits(0).json();
    let [game, actor] = ["then", "else"].map(|branch| &schema[branch]["properties"]);
    let has_step = |level: &Value, verb| {
        let verbs = &level["steps"]["items"]["properties"]["do"]["enum"];
        verbs.as_array().unwrap().contains(&json!(verb))
    };
    assert!(has_step(game, "gc_move") && !has_step(game, "move"));
    assert!(has_step(actor, "move") && !has_step(actor, "gc_move"));
    assert_eq!(game["actors"]["items"]["required"], json!(["x", "y"]));
    assert_eq!(actor["actors"]["items"]["properties"]["weapon"], false);
}
