//! Flags, constants and other values that only the running client knows.

use m2parity_engine::resource::script::{Call, ScriptError};

use crate::{assert_refused, calls, run, run_with};

#[test]
fn defines_set_flags_and_constants() {
    let body = "import helper, localeInfo\n\
        if app.CLAWS and localeInfo.IsYMIR() and helper.ON and not app.OFF:\n \
        race(chr.MOTION_MODE_CLAW)";
    let flags = [
        ("app.CLAWS", 1),
        ("localeInfo.IsYMIR", 1),
        ("helper.ON", 1),
        ("app.OFF", 0),
        ("chr.MOTION_MODE_CLAW", 17),
    ];
    let with = |count: usize| run_with(body.as_bytes(), "ON = 0", &flags[..count]);
    assert_eq!(calls(with(0)), []);
    assert_refused(with(4), "no value is known for chr.MOTION_MODE_CLAW", body);
    assert!(with(5).unwrap().assumed_false.is_empty());
    assert_eq!(calls(with(5)), [Call::CreateRace(17)]);
}

#[test]
fn every_unknown_constant_that_a_registration_needs_is_named_at_once() {
    let body = "unused = chr.MOTION_IDLE\n\
        table = {chr.MOTION_JUGGLE: 1, chr.NEW_MOTION_YAWN: 2}\n\
        for motion in table: race(motion)\n\
        race(chr.RACE_WOLFMAN + 1)";
    let Err(ScriptError::UnknownConstants(constants)) = run(body) else {
        panic!("the constants were taken for numbers");
    };
    let found = Vec::from_iter(constants.iter().map(|it| (it.name.as_str(), it.line)));
    let expected = [
        ("chr.MOTION_JUGGLE", 3),
        ("chr.NEW_MOTION_YAWN", 3),
        ("chr.RACE_WOLFMAN", 5),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_flag_is_named_where_it_is_tested_and_only_if_it_decides_a_registration() {
    let helper = "import app\nif app.MAP: SIZE = 2\nRACE = 1\nif app.CLAWS: RACE = 2";
    let cases: [(&str, &[&str]); 9] = [
        ("if app.A: app.Show()\nrace(1)", &[]),
        ("if app.A: x = 1\nif app.A: race(1)", &["app.A main.py:3"]),
        (
            "on = app.A\nif not on: return\nrace(1)",
            &["app.A main.py:3"],
        ),
        (
            "if app.A or app.B(): race(1)",
            &["app.A main.py:2", "app.B() main.py:2"],
        ),
        (
            "if app.B: pass\nif app.A and app.B: race(1)",
            &["app.A main.py:3"],
        ),
        (
            "if app.Locale() == 'de': race(1)",
            &["app.Locale() main.py:2"],
        ),
        (
            "import player\nrace(player.WOLF + 1)",
            &["player.WOLF main.py:3"],
        ),
        (
            "race(getattr(chr, 'MOTION_NEW', 0))",
            &["chr.MOTION_NEW main.py:2"],
        ),
        (
            "import helper\nrace(helper.RACE)",
            &["app.CLAWS helper.py:4"],
        ),
    ];
    for (body, expected) in cases {
        let flags = run_with(body.as_bytes(), helper, &[])
            .unwrap()
            .assumed_false;
        let found = flags
            .iter()
            .map(|it| format!("{} {}:{}", it.name, it.file, it.line));
        assert_eq!(Vec::from_iter(found), expected, "{body}");
    }
}

#[test]
fn each_of_these_registers_race_1_and_nothing_else() {
    for body in [
        "x = chr.MOTION_NEW + 1\nrace(1)",
        "race([open('f'), 1][1])",
        "if open('f'):\n x = 2\nrace(1)",
        "for line in open('f'):\n if line: break\n app.Show(line)\nrace(1)",
        "f = open('f')\nwhile 1:\n if not f.readline(): break\nrace(1)",
        "try: execfile('locale/x.py')\nexcept IOError: pass\nrace(1)",
        "with open('f') as f:\n exec f.read()\nrace(1)",
        "def down(n):\n if n: down(n - 1)\ndown(open('f'))\nrace(1)",
        "d = {1: 1, 2: 2}\nif open('f'): d[2] = 3\nrace(d[1])",
        "x = app.GetLocalePath() + '/a'\nrace(1)",
        "def unused():\n x = = 2\n chrmgr.CreateRace(2\ndef other(:\n print 'a\nrace(1)",
        "x = 1 +* 2\nrace(1)",
        "race(1)\nif not app.IsExistFile('f'): raise IOError('f')\nassert app.LoadTable('f')",
        "if hasattr(chr, 'MOTION_NEW'): race(2)\nrace(getattr(chr, 'MOTION_NEW', 1))",
        "if open('f') and app.ENABLE_X: race(2)\nrace(1)",
        "import renamed as chrmgr\nchrmgr.CreateRace(1)",
        "first, *rest = 0, 1\nn: int = 2\nrace(int(f'{n - rest[0]:02d}'))\nprint(n, end='')",
        "race(*'a 1'.split()[2:] + [1])",
    ] {
        assert_eq!(
            calls(run(body).inspect_err(|_| println!("{body}"))),
            [Call::CreateRace(1)],
            "{body}"
        );
    }
}

#[test]
fn a_registration_that_depends_on_an_unknown_is_an_error_at_its_source() {
    for rest in [
        "race(u + 1)",
        "if u: race(1)",
        "if u: pass\nelse: race(1)",
        "u and race(1)",
        "for x in u: race(1)",
        "[race(1) for x in [1] if u]",
        "while u: race(1)",
        "if u: return\nrace(1)",
        "for x in 1, 2:\n race(x)\n if u: break",
        "for x in 1, 2:\n if u: continue\n race(x)",
        "x = 1\nif u: x = 2\nrace(x)",
        "a = b = 0\nfor x in u:\n if a: race(1)\n a = b\n b = 1",
        "x = []\nif u: x.append(1)\nfor y in x: race(y)",
        "x = []\nu.fill(x)\nrace(len(x))",
        "x = [1]\n(x if u else []).pop()\nrace(len(x))",
        "for x in {u: 1}: race(1)",
        "{1: race}[u](1)",
        "{1: race}.get(u)(1)",
        "getattr(chrmgr, u)(1)",
        "u.CreateRace(1)",
        "map(race, u)",
        "race(*u)",
        "def f():\n if u: return 1\n return 2\nrace(f())",
        "try: u()\nexcept IOError: race(1)",
        "try:\n u()\n race(1)\nexcept IOError: pass",
        "try:\n if u: raise ValueError\nexcept ValueError: return\nrace(1)",
    ] {
        assert_refused(
            run(&format!("u = open('f')\n{rest}")),
            "main.py:2: `open` cannot be evaluated",
            rest,
        );
    }
}
