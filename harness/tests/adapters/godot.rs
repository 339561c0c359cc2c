//! The Godot examples, and the GDScript in the docs.

use std::env;
use std::process::Command;

use crate::support::Ran;
use crate::{
    Test, assert_game_verdicts, assert_upgrades, assert_verdicts, initialised, loses_the_generator,
    snippet,
};

pub const TESTS: &[(&str, Test)] = &[
    ("actor_example", actor_example),
    ("game_example", game_example),
    ("new_user", new_user),
    ("script_errors", script_errors),
    ("animation_player_in_the_docs", animation_player),
    ("rollback", rollback),
    ("first_release", first_release),
];

fn actor_example() {
    // That comes of start.moving, which the examples lack. None fails for its 64-bit clocks.
    let failures = ["queue/remote-ignores-damage"];
    assert_verdicts(&initialised("godot", "actor"), &[], 55, &failures);
}

fn game_example() {
    assert_game_verdicts(&initialised("godot", "game"), &["--rollback", "3"]);
}

fn rollback() {
    let sandbox = initialised("godot", "actor");
    loses_the_generator(&sandbox, "parity/adapter.gd", "_dice.state = state.dice");
}

fn new_user() {
    let (sandbox, actor) = (initialised("godot", "actor"), "parity/example_actor.gd");
    sandbox.run(&["check"]).exits(1);
    sandbox.run(&["baseline"]).exits(0);
    sandbox.run(&["check"]).exits(0);
    let (sound, broken) = ("_start(queue.pop_front())", "_start(queue.pop_back())");
    sandbox.edit(actor, sound, broken);
    sandbox
        .run(&["check"])
        .exits(1)
        .says("queue/chain: fails at tick 13");
    sandbox.edit(actor, broken, sound);
    sandbox.run(&["check"]).exits(0);
}

fn script_errors() {
    let (sandbox, actor) = (initialised("godot", "actor"), "parity/example_actor.gd");
    let (sound, source) = ("end += 3.0", sandbox.read(actor));
    let line = source
        .lines()
        .position(|line| line.contains(sound))
        .unwrap()
        + 1;
    let check = |faulty: &str| {
        sandbox.write(actor, source.replace(sound, faulty));
        let cases = ["duration/held-poses", "duration/speed"];
        sandbox.run(&[&["check", "--format", "json"], &cases[..]].concat())
    };
    for (faulty, message) in [
        ("end += _race.no_such_key", "no_such_key"),
        (r#"assert(false, "asserted")"#, "asserted"),
        (r#"push_error("pushed")"#, "pushed"),
    ] {
        let ran = check(faulty).exits(2).says(message);
        let ran = ran.says(&format!("example_actor.gd:{line}:"));
        assert_eq!(ran.case("duration/held-poses")["status"], "error");
        assert_eq!(ran.case("duration/speed")["status"], "partial");
    }
    check(r#"end += 3.0; push_warning("warned"); load("res://missing.png")"#).exits(0);
    check("end += (")
        .exits(2)
        .says("Parse Error")
        .says("the subject exited");
}

fn animation_player() {
    let sandbox = initialised("godot", "actor");
    let check = r#"
func _initialize() -> void:
	await process_frame
	var player := stand_in_player({"slots": {"GENERAL/CLAP": [{"length": 1.0}, {"length": 0.3}]}})
	root.add_child(player)
	var finished := []
	player.animation_finished.connect(finished.append)
	player.play("GENERAL/CLAP_1")
	var ticks := 0
	while finished.is_empty() and ticks < 100:
		player.advance(0.016)
		ticks += 1
	print("%s ended in tick %d" % [finished[0], ticks])
	var ahead := Basis(Vector3.UP, deg_to_rad(90.0)) * Vector3.MODEL_FRONT
	print(to_godot([100, 0, 0]).is_equal_approx(ahead), " ",
		to_godot([0, -100, 0]) == Vector3.MODEL_FRONT)
	print(to_client(to_godot([100, 200, 300])))
	quit()
"#;
    sandbox.write(
        "docs.gd",
        format!(
            "extends SceneTree\n{}{check}",
            snippet("docs/ports.md", "gdscript")
        ),
    );
    let mut godot = Command::new(
        env::var_os("GODOT")
            .filter(|path| !path.is_empty())
            .unwrap_or("godot".into()),
    );
    godot
        .args(["--headless", "--quit-after", "9", "--script", "docs.gd"])
        .current_dir(sandbox.path(""));
    Ran::of(&mut godot)
        .exits(0)
        .says("GENERAL/CLAP_1 ended in tick 19")
        .says("true true")
        .says("[100.0, 200.0, 300.0]");
}

fn first_release() {
    assert_upgrades("godot", "parity/protocol.gd");
}
