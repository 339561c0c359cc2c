//! The reader of `playersettingmodule.py` (docs/scripts.md).

use std::path::Path;

use bstr::ByteSlice;
use m2parity_engine::resource::script::{
    Call, Defines, Registrations, ScriptError, Source, evaluate,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Outcome = Result<Registrations, ScriptError>;

const MAIN: &str = "playersettingmodule";

/// Runs the script in a folder, after `edit` has changed each file.
fn run_folder(folder: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Outcome {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let read = |name: &str| {
        let path = format!("{name}.py");
        let bytes = std::fs::read(folder.join(&path))
            .ok()?
            .replace("\r\n", "\n");
        Some(Source {
            path: path.into(),
            bytes: edit(bytes),
        })
    };
    evaluate(read(MAIN).unwrap(), &read, &Defines::new())
}

/// Runs `body` as the only stage, from line 2. `race` is `chrmgr.CreateRace`, and `helper` the
/// only sibling.
fn run_with(body: &[u8], helper: &str, defines: &[(&str, i64)]) -> Outcome {
    let end = b"\nimport app, chr, chrmgr\nrace = chrmgr.CreateRace\n\
        loadGameDataDict = {'INIT': stage}\n";
    let bytes = [&b"def stage():\n "[..], &body.replace("\n", "\n "), end].concat();
    let sibling = |name: &str| {
        (name == "helper").then(|| Source {
            path: "helper.py".into(),
            bytes: helper.into(),
        })
    };
    let defines = defines
        .iter()
        .map(|&(name, value)| (name.into(), value))
        .collect();
    evaluate(
        Source {
            path: "main.py".into(),
            bytes,
        },
        &sibling,
        &defines,
    )
}

fn run(body: &str) -> Outcome {
    run_with(body.as_bytes(), "", &[])
}

fn calls(outcome: Outcome) -> Vec<Call> {
    outcome
        .unwrap()
        .calls
        .into_iter()
        .map(|registration| registration.call)
        .collect()
}

#[track_caller]
fn assert_refused(outcome: Outcome, expected: &str, body: &str) {
    let error = outcome.expect_err(body).to_string();
    assert!(error.contains(expected), "{body}\ngave: {error}");
}

#[test]
fn a_modded_script_registers_what_cpython_does() {
    let found = run_folder("tests/scripts/modded", |bytes| bytes).unwrap();
    let calls: Vec<String> = found
        .calls
        .iter()
        .map(|registration| format!("{:?}", registration.call))
        .collect();
    assert_eq!(
        calls,
        include_str!("scripts/modded/calls.txt")
            .lines()
            .collect::<Vec<_>>()
    );
    assert_eq!(
        Vec::from_iter(found.assumed_false.iter().map(|flag| &flag.name)),
        ["app.ENABLE_CLAWS", "localeInfo.IsYMIR()"]
    );
    assert!(
        found
            .calls
            .iter()
            .any(|registration| (&*registration.file, registration.line) == ("gestures.py", 10))
    );
}

#[test]
fn line_ends_marks_and_comments_change_nothing() {
    let edited = |edit: fn(Vec<u8>) -> Vec<u8>| run_folder("tests/scripts/modded", edit).unwrap();
    let plain = edited(|bytes| bytes);
    assert_eq!(edited(|bytes| bytes.replace("\n", "\r\n")), plain);
    assert_eq!(edited(|bytes| bytes.replace("\n", "\r")), plain);
    assert_eq!(
        edited(|bytes| [b"\xEF\xBB\xBF", bytes.trim_ascii_end()].concat()),
        plain
    );
    assert_eq!(
        edited(|bytes| bytes.replace(":\n", b": # it's \xB0\xA1\xB0\n")),
        plain
    );
}

#[test]
fn a_call_alone_on_its_line_is_read_as_any_other() {
    for arguments in [
        "1",
        "010",
        "1 + x + chr.MOTION_RUN",
        "1,",
        "1, 'a', \"b\"",
        "0x10",
        "1L",
        "1.5",
        "1 .real",
        "True",
        "'a' 'b'",
        "''+'a'",
        "'a\\'",
        "x.y",
        "x, x = 1",
        "1 +",
        ", 1",
        "1)(2",
        "09",
        "99999999999999999999",
        "1,\n 2",
        "",
    ] {
        let with = |end: &str| {
            run(&format!(
                "x = 2\nrace(1){end}\nrace({arguments}){end}\nrace(3)"
            ))
        };
        assert_eq!(with(""), with(";"), "{arguments}");
    }
}

#[test]
fn strings_are_windows_949() {
    let outcome = run_with(b"chrmgr.SetPathName('\xB0\xA1/')", "", &[]);
    assert_eq!(calls(outcome), [Call::SetPathName("\u{AC00}/".into())]);
}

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

/// The text that a script's `result` has, as `repr` gives it.
fn repr_of_result(body: &str) -> String {
    match &calls(run(&format!("{body}\nchrmgr.SetPathName(repr(result))")))[..] {
        [Call::SetPathName(text)] => text.clone(),
        other => panic!("{other:?}"),
    }
}

/// Each was run on CPython 2.7.15, whose hashes give these keys the same order in 32 and 64 bits.
#[test]
fn these_give_what_python_2_gives() {
    let diamond = |root: &str| {
        format!(
            "class A{root}: x = 1\nclass B(A): pass\nclass C(A): x = 2\nclass D(B, C): pass\n\
             result = D.x"
        )
    };
    let (old_style, new_style) = (diamond(""), diamond("(object)"));
    let cases = [
        ("result = list({14: 0, 3: 0, 8: 0})", "[8, 3, 14]"),
        ("result = list({9: 0, 1: 0, 17: 0})", "[9, 17, 1]"),
        (
            "result = {'a': 0, 'b': 0, 'c': 0}.keys()",
            "['a', 'c', 'b']",
        ),
        ("result = list(set([100, 7, 64, -1]))", "[64, 100, -1, 7]"),
        (
            "d = {1: 0, 9: 0}\ndel d[1]\nd[17] = 0\nresult = list(d)",
            "[17, 9]",
        ),
        (
            "import collections\nresult = list(collections.OrderedDict([(9, 0), (8, 0)]))",
            "[9, 8]",
        ),
        (&old_style, "1"),
        (&new_style, "2"),
        (
            "result = oct(8), oct(0), oct(-9), bin(5)",
            "('010', '0', '-011', '0b101')",
        ),
        (
            "result = 'ab'.center(5, '*'), 'a'.center(4)",
            "('**ab*', ' a  ')",
        ),
        ("result = map(None, [1, 2], 'a')", "[(1, 'a'), (2, None)]"),
        ("result = zip([1, 2], 'a')", "[(1, 'a')]"),
        (
            "result = list(enumerate('a', 3)), max(2, 5), sum([1], 2)",
            "([(3, 'a')], 5, 3)",
        ),
        (
            "result = any([0, 1]), all([1, 0]), range(5, 0, -2)",
            "(True, False, [5, 3, 1])",
        ),
        (
            "def async(await=1): return await\nresult = async(await=2)",
            "2",
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(repr_of_result(body), expected, "{body}");
    }
}

#[test]
fn an_order_that_depends_on_addresses_may_not_decide_a_registration() {
    let table = "def f(): pass\ntable = {f: 1, None: 2}";
    let looped = run(&format!(
        "{table}\nfor number in table.values(): race(number)"
    ));
    assert_refused(looped, "main.py:4: Python 2's order of these keys", "");
    let looked_up = run(&format!("{table}\nrace(table[f])"));
    assert_eq!(calls(looked_up), [Call::CreateRace(1)]);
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
fn a_stage_that_fails_matters_only_if_it_had_more_to_register() {
    let run = |rest: &str| {
        let text = format!(
            "import app, chrmgr\ndef check():\n assert app.Load()\n assert app.Load()\n {rest}\n\
             loadGameDataDict = {{'INIT': check, 'OFF': 0, 'LAST': lambda: chrmgr.CreateRace(1)}}"
        );
        evaluate(
            Source {
                path: "main.py".into(),
                bytes: text.into(),
            },
            &|_| None,
            &Defines::new(),
        )
    };
    assert_eq!(calls(run("app.Show()")), [Call::CreateRace(1)]);
    assert_refused(
        run("chrmgr.CreateRace(2)"),
        "main.py:3: the script raises an exception",
        "",
    );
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

#[test]
fn a_faulty_script_is_an_error_with_its_line() {
    for (body, expected) in [
        (
            "pass\nrace(1 2)",
            "main.py:3: this line is not valid Python",
        ),
        (
            "if 1 +:\n race(1)",
            "main.py:2: this line is not valid Python",
        ),
        (
            "x = 1\nx = = 2\nrace(x)",
            "main.py:3: this line is not valid Python",
        ),
        ("pass\n  pass", "main.py:3: unexpected indentation"),
        ("x = '''", "main.py:2: this string never ends"),
        ("race(nothing)", "main.py:2: NameError"),
        ("race('1')", "main.py:2: TypeError"),
        ("race()", "main.py:2: chrmgr.CreateRace lacks argument 1"),
        ("def f(a): race(1)\nf()", "main.py:3: TypeError"),
        (
            "raise RuntimeError('no')\nrace(1)",
            "main.py:2: the script raises",
        ),
        (
            "import math\nrace(math.floor(1))",
            "main.py:3: `math.floor` cannot be evaluated",
        ),
        (
            "chrmgr.SetPathName(app.GetPath() + '/')",
            "main.py:2: only the running client knows `app.GetPath()`",
        ),
    ] {
        assert_refused(run(body), expected, body);
    }
}

#[test]
fn a_faulty_sibling_matters_only_when_it_is_needed() {
    let with = |helper: &str, body: &str| {
        run_with(format!("import helper\n{body}").as_bytes(), helper, &[])
    };
    for helper in [
        " x = 1\n",
        "import app\nx = 0\nwhile app.Read() != '': x += 1",
        "raise SystemExit\nx = 1",
        "import ui\nclass A(ui.Window): pass\nx = A().Width()",
    ] {
        assert_eq!(
            calls(with(helper, "helper.Show()\nrace(1)")),
            [Call::CreateRace(1)],
            "{helper}"
        );
        assert_refused(with(helper, "race(helper.x)"), "helper.py:", helper);
    }
    assert_refused(
        with("def Add():\n  pass\n chrmgr.CreateRace(1)", "helper.Add()"),
        "helper.py:3: ",
        "indentation",
    );
    let division = with(
        "from __future__ import division\nx = 3 / 2 * 2",
        "race(helper.x)\nrace(3 / 2 * 2)",
    );
    assert_eq!(calls(division), [Call::CreateRace(3), Call::CreateRace(2)]);
}

#[test]
fn limits_are_errors() {
    for (body, expected) in [
        ("while 1: pass".into(), "steps"),
        ("def f(): f()\nf()".into(), "levels deep"),
        (
            "def f(n): return [map(f, [x]) for x in [n]]\nf(1)".into(),
            "levels deep",
        ),
        ("x = []\nx.append(x)\nstr(x)".into(), "levels deep"),
        ("s = 'exec s'\nexec s".into(), "levels deep"),
        ("x = 'a'\nwhile 1: x += x".into(), "grows beyond"),
        ("range(1 << 60)".into(), "grows beyond"),
        ("'%999999999999d' % 1".into(), "grows beyond"),
        ("(".repeat(10_000), "nested"),
        ("-".repeat(10_000) + "1", "nested"),
        ("#".repeat(5 << 20), "larger than"),
    ] {
        assert_refused(run(&body), expected, &body[..body.len().min(50)]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_script_gives_calls_or_a_located_error(
        at in 0.0..1.0f64,
        cut in 0..12usize,
        junk in "[-()\\[\\]:,.'\"*=`\\\\\t\n a0]{0,3}",
    ) {
        let outcome = run_folder("tests/scripts/modded", |mut bytes| {
            let start = (at * bytes.len() as f64) as usize;
            if bytes.contains_str("loadGameDataDict") {
                bytes.splice(start..(start + cut).min(bytes.len()), junk.bytes());
            }
            bytes
        });
        if let Err(ScriptError::Failed { file, line, .. }) = outcome {
            prop_assert!(file.ends_with(".py") && (1..200).contains(&line), "{file}:{line}");
        }
    }
}
