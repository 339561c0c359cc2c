//! Each bad input gets one message with its file, line and cause.

use std::process::Stdio;

use crate::support::{Ran, Sandbox};

const HEAD: &str = "title: t\nassets: lab\nticks: 10\nactors:\n  - { id: hero, race: 0 }\n  - \
                    { id: late, race: 101, spawn: 5 }\n";

#[track_caller]
fn refused(case: impl AsRef<[u8]>, message: &str) {
    let ran = Sandbox::new()
        .write("bad.yaml", case)
        .run(&["run", "bad.yaml"])
        .exits(2)
        .says(&format!("error: bad.yaml:{message}"));
    assert_eq!(
        (ran.stdout.as_str(), ran.stderr.lines().count()),
        ("", 1),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_bad_step_is_refused_at_its_line() {
    let steps = [
        (
            "tick: 0, actor: hero, do: mvoe",
            "steps[1]: unknown step `mvoe`; did you mean `move`?",
        ),
        (
            "tick: 0, actor: hero, do: move, speed: 2",
            "steps[1]: `move`: unknown field `speed`",
        ),
        (
            "tick: 0, actor: hero, do: set_loop",
            "steps[1]: `set_loop`: missing field `motion`",
        ),
        (
            "tick: 0, actor: hero, do: set_loop, motion: WIAT",
            "steps[1]: `motion` of `set_loop`: unknown motion `WIAT`; did you mean `WAIT`?",
        ),
        (
            "tick: 0, actor: hero, do: set_mode, mode: bow",
            "steps[1]: `mode` of `set_mode`: unknown mode `bow`; did you mean `BOW`?",
        ),
        (
            "tick: 0, actor: hero, do: fade, alpha: 1, seconds: long",
            "steps[1]: `seconds` of `fade`: invalid type",
        ),
        (
            "tick: 0, actor: hero, do: look_at, facing: .nan",
            "steps[1]: `facing` of `look_at` is empty, or not a finite number",
        ),
        (
            "tick: 0, actor: hero, do: look_at, facing: 1e39",
            "`facing` must be a finite",
        ),
        (
            "tick: 0, tick: 1, actor: hero, do: move",
            "steps[1]: `tick` is given twice",
        ),
        (
            "tick: -1, actor: hero, do: move",
            "steps[1].tick: invalid type",
        ),
        ("actor: hero, do: move", "steps[1]: missing field `tick`"),
        ("tick: 0, actor: hero", "steps[1]: a step needs `do`"),
        ("tick: 0, do: move", "`move` needs an `actor`"),
        (
            "tick: 0, actor: hreo, do: move",
            "unknown actor `hreo`; did you mean `hero`?",
        ),
        (
            "tick: 0, actor: hero, do: set_target, target: nobody",
            "unknown actor `nobody`",
        ),
        ("tick: 10, actor: hero, do: move", "tick 10 is past the end"),
        (
            "tick: 0, until: 10, actor: hero, do: move",
            "tick 10 is past the end",
        ),
        (
            "tick: 0, until: 5, every: 0, actor: hero, do: move",
            "`every` must be at least 1",
        ),
        (
            "tick: 4, actor: late, do: move",
            "`late` is not there in tick 4: it spawns in tick 5",
        ),
        (
            "tick: 8, actor: hero, do: move",
            "`hero` is not there in tick 8: it despawns in tick 8",
        ),
        (
            "tick: 0, actor: hero, do: push_once, motion: RUN, speed: 0",
            "`speed` must be above 0",
        ),
        (
            "tick: 0, actor: hero, do: set_move_speed, value: -1",
            "`value` must be above 0",
        ),
        (
            "tick: 0, actor: hero, do: use_skill, motion: RUN",
            "`motion` must be one of SKILL_0 to SKILL_254",
        ),
    ];
    for (step, message) in steps {
        refused(
            format!(
                "{HEAD}steps:\n  - {{ tick: 8, actor: hero, do: despawn }}\n  - {{ {step} }}\n"
            ),
            &format!("9: {message}"),
        );
    }
}

#[test]
fn a_bad_setting_or_actor_is_refused_at_its_line() {
    let additions = [
        ("tick: 5", "unknown field `tick`"),
        ("ticks: 5", "duplicate field `ticks`"),
        (
            "expect: [{ record: { type: play, motion: WAIT }, count: 0 }]",
            "`motion` is never \"WAIT\"; write a key",
        ),
        (
            "expect: [{ tick: 0, actor: hero, state: { dead: true, dead: false } }]",
            "expect[0]: `dead` is given twice",
        ),
        ("seed: 2147483647", "`seed` must be from 0 to 2147483646"),
        ("deltas: [16, 0]", "`deltas` needs one or more tick lengths"),
        ("blocked: [[5, 0, 1, 1]]", "a rectangle is finite"),
        (
            "  - { id: hero, race: 1 }",
            "there is already an actor `hero`",
        ),
        (
            "  - { id: x, race: 100 }",
            "the pack has no race 100 that loads; the nearest that it names is 101",
        ),
        (
            "  - { id: x, race: 0, horse: 20100 }",
            "the pack has no race 20100",
        ),
        (
            "  - { id: x, race: 0, speed: 2 }",
            "actors[2]: unknown field `speed`",
        ),
        (
            "  - { id: x, race: 0, spawn: 10 }",
            "tick 10 is past the end",
        ),
    ];
    for (line, message) in additions {
        refused(format!("{HEAD}{line}\n"), &format!("7: {message}"));
    }
    refused(
        HEAD.replace("lab", "labs"),
        "2: there is no pack cases/assets/labs",
    );
    refused(
        HEAD.replace("lab", "../lab"),
        "2: `assets` is the name of a folder",
    );
    refused("", "1: missing field `title`");
    refused(b"title: t\nassets: \xFF\n", "2: this is not UTF-8 text");
}

#[test]
fn a_case_past_a_limit_is_refused() {
    refused(
        HEAD.replace("10", "10000001"),
        "3: `ticks` must be from 1 to the limit",
    );
    let long = HEAD.replace("10", "9000000");
    refused(
        format!("{long}  - {{ id: third, race: 0 }}"),
        "3: actors × ticks is over the limit",
    );
    refused(
        format!("{long}steps:\n  - {{ tick: 0, until: 8000000, actor: hero, do: move }}"),
        "8: the repeats come to more than the limit",
    );
    refused(
        format!("{HEAD}blocked: {}", "[".repeat(100_000)),
        "7: brackets are nested deeper than the limit",
    );
    let laughs: String = (0..8)
        .map(|level| {
            format!(
                "  - &l{} [{}]\n",
                level + 1,
                format!("*l{level}, ").repeat(9)
            )
        })
        .collect();
    let bomb = format!("title: &l0 {}\nrules:\n{laughs}", "ha".repeat(100_000));
    Sandbox::new()
        .write("bad.yaml", bomb)
        .run(&["run", "bad.yaml"])
        .exits(2)
        .says("the aliases expand past the limit");
    let aliased = format!("{HEAD}steps:\n  - &go {{ tick: 0, actor: hero, do: move }}\n  - *go");
    Sandbox::new()
        .write("good.yaml", aliased)
        .run(&["run", "good.yaml"])
        .exits(0);

    let pushes = "  - { tick: 0, until: 9, actor: hero, do: push_once, motion: DIG }\n".repeat(101);
    let ran = Sandbox::new()
        .write("bad.yaml", format!("{HEAD}steps:\n{pushes}"))
        .run(&["run", "bad.yaml"]);
    ran.exits(2)
        .says("`hero` would have more than the limit of 1000 motions queued");

    let fast = format!(
        "{HEAD}steps:\n  - {{ tick: 0, actor: hero, do: push_loop, motion: NORMAL_ATTACK, speed: \
         1e30 }}"
    );
    Sandbox::new()
        .write("bad.yaml", fast)
        .run(&["run", "bad.yaml"])
        .exits(2)
        .says("`hero` would catch up more than the limit");
}

#[test]
fn a_resource_on_which_the_client_is_undefined_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.yaml",
        "title: t\nassets: mine\nticks: 1\nsteps: [{ tick: 0, do: describe_motion, file: a.msa }]",
    );
    let head = "MotionFileName a.gr2\nMotionDuration 1\nGroup MotionEventData\n{\n";
    let files = [
        (
            "MotionEventDataCount 1\nGroup Event00\n{\nMotionEventType 5\nStartingTime 0\n}\n}",
            "6: group `Event00` lacks `SoundFileName`",
        ),
        (
            "MotionEventDataCount 1\nGroup Event00\n{\nMotionEventType 7\nStartingTime -1\n}\n}",
            "6: `StartingTime` is negative",
        ),
        (
            "MotionEventDataCount 2000000000\n}",
            "5: `MotionEventDataCount` is 2000000000",
        ),
        (
            &"Group A\n".repeat(100),
            "68: groups are nested deeper than the limit",
        ),
    ];
    for (tail, message) in files {
        sandbox.write("pack/a.msa", format!("{head}{tail}"));
        sandbox
            .run(&["run", "a.yaml", "--assets", "pack"])
            .exits(2)
            .says(&format!("a.msa:{message}"));
    }
    sandbox.write("pack/clips.yaml", "a.gr2: 1\nb.gr2: -1\n");
    sandbox
        .run(&["run", "a.yaml", "--assets", "pack"])
        .exits(2)
        .says("clips.yaml:2: `b.gr2` needs a length");
}

#[test]
fn no_resource_path_leads_out_of_its_pack() {
    let (sandbox, motion) = (Sandbox::new(), "MotionFileName a.gr2\nMotionDuration 1\n");
    sandbox
        .write("outside.msa", motion)
        .write("pack/sub/inside.msa", motion);
    let describe = |file: &str| {
        sandbox.write(
            "a.yaml",
            format!(
                "title: t\nassets: p\nticks: 1\nsteps: [{{ tick: 0, do: describe_motion, \
                     file: '{file}' }}]"
            ),
        );
        sandbox.run(&["run", "a.yaml", "--assets", "pack"])
    };
    describe(r"D:\Sub\..\Inside.msa")
        .exits(0)
        .says(r#""ok":true"#);
    for file in [
        "../outside.msa",
        "sub/../../outside.msa",
        sandbox.path("outside.msa").to_str().unwrap(),
    ] {
        describe(file).exits(0).says(r#""ok":false"#);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("outside.msa"), sandbox.path("pack/link.msa"))
            .unwrap();
        describe("link.msa").exits(2).says("leads out of");
    }
}

#[test]
fn a_bad_config_is_refused_at_its_line() {
    let configs = [
        ("profil = \"exact\"", "2: unknown field `profil`"),
        (
            "accept = [\"wide-clock\"]",
            "2: say why the port keeps this deviation",
        ),
        (
            "accept = [\"wide-clok: doubles\"]",
            "2: unknown mistake `wide-clok`; did you mean `wide-clock`?",
        ),
        (
            "[tolerances]\nvariant = 1",
            "2: unknown tolerance `variant`",
        ),
    ];
    for (line, message) in configs {
        Sandbox::new()
            .write("m2parity.toml", format!("\n{line}\n"))
            .run(&["check"])
            .exits(2)
            .says(&format!("m2parity.toml:{message}"));
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    for arguments in [&["run", "soak/000"][..], &["list"], &["schema"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(
            Sandbox::new()
                .command(arguments)
                .stdout(writer)
                .stderr(Stdio::piped()),
        )
        .exits(0);
        assert_eq!(ran.stderr, "");
    }
}
