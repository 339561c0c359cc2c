//! Faulty scripts and limits: when they matter, and which line is named.

use m2parity_engine::resource::script::{Call, Defines, Source, evaluate};

use crate::{assert_refused, calls, run, run_with};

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
