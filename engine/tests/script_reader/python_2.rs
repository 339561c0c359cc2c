//! Scripts give what CPython 2 gives.

use m2parity_engine::resource::script::Call;

use crate::{assert_refused, calls, run, run_folder};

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
        include_str!("../scripts/modded/calls.txt")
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
