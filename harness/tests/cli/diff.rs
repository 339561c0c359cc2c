use std::collections::BTreeMap;
use std::fs;

use m2parity::Kind;
use m2parity::compare::Strictness;
use m2parity::internals::{Comparison, Lines, Reader};
use m2parity::trace::Trace;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Map, Value, json};

use crate::support::{Sandbox, repository};

fn golden(id: &str) -> String {
    fs::read_to_string(repository(&format!("golden/{id}.jsonl"))).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn parse(lines: &[Value]) -> Trace {
    Reader::new(&mut Lines::new(text(lines).as_bytes(), Kind::Trace, None))
        .into_trace()
        .unwrap()
}

fn first_tick(strictness: Strictness, a: &[Value], b: &[Value]) -> Option<u32> {
    Comparison::whole(strictness.into())
        .run(&mut parse(a).walk(), &mut parse(b).walk())
        .unwrap()
        .map(|found| found.first.tick)
}

/// Every field of every actor in every tick, with keys sorted and whole numbers as floats, as Godot
/// writes them.
fn spelt_in_full(lines: &[Value]) -> Vec<Value> {
    let (mut states, mut full) = (BTreeMap::<String, Map<String, Value>>::new(), Vec::new());
    for tick in 0..lines.last().unwrap()["ticks"].as_u64().unwrap() {
        for line in lines.iter().filter(|line| line["tick"] == tick) {
            let actor = line["actor"].as_str().unwrap_or_default().to_owned();
            match line["type"].as_str().unwrap() {
                "state" => states
                    .entry(actor)
                    .or_default()
                    .extend(line.as_object().unwrap().clone()),
                kind => {
                    states.retain(|name, _| {
                        kind != "despawn" || name.trim_end_matches(".horse") != actor
                    });
                    full.push(line.clone());
                }
            }
        }
        states
            .values_mut()
            .for_each(|state| state["tick"] = json!(tick as f64));
        full.extend(states.values().cloned().map(Value::Object));
    }
    full.push(lines.last().unwrap().clone());
    full.iter_mut().for_each(Value::sort_all_objects);
    full
}

/// The JSON pointers of a line's numbers, texts and flags.
fn leaves(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(map) => map
            .iter()
            .for_each(|(key, value)| leaves(value, format!("{pointer}/{key}"), found)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| leaves(item, format!("{pointer}/{index}"), found)),
        _ => found.push(pointer),
    }
}

#[test]
fn both_spellings_agree_and_any_value_changed_beyond_its_tolerance_is_caught() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(40250);
    let ids = [
        "hit/front",
        "horse/despawn",
        "event/fly-at-point",
        "file/every-event-kind",
        "race/script-scout",
        "queue/chain",
        "event/warp",
    ];
    for original in ids.map(|id| lines(&golden(id))) {
        let full = spelt_in_full(&original);
        assert_eq!(first_tick(Strictness::Exact, &original, &full), None);
        for _ in 0..40 {
            let mut changed = if random.random_bool(0.2) {
                full.clone()
            } else {
                original.clone()
            };
            let index = random.random_range(0..changed.len() - 1);
            let mut pointers = Vec::new();
            leaves(&changed[index], String::new(), &mut pointers);
            pointers.retain(|pointer| pointer != "/tick");
            let (pointer, tick) = (
                pointers.choose(&mut random).unwrap(),
                changed[index]["tick"].as_f64().unwrap() as u32,
            );
            let is_spatial = pointer
                .split('/')
                .any(|key| ["at", "from", "offset", "target", "facing", "alpha"].contains(&key));
            let value = changed[index].pointer_mut(pointer).unwrap();
            *value = match &*value {
                Value::Number(number) if is_spatial => json!(number.as_f64().unwrap() + 0.06),
                Value::Number(number) => json!((number.as_f64().unwrap() as f32).next_up()),
                Value::String(text) => json!(format!("{text}x")),
                Value::Bool(flag) => json!(!flag),
                _ => json!(0),
            };
            assert_eq!(
                first_tick(Strictness::Exact, &original, &changed),
                Some(tick),
                "{}",
                changed[index]
            );
        }
    }
}

fn with(lines: &[Value], kind: &str, change: impl Fn(&mut Value)) -> Vec<Value> {
    let mut lines = lines.to_vec();
    lines
        .iter_mut()
        .filter(|line| line["type"] == kind)
        .for_each(change);
    lines.sort_by_key(|line| line["tick"].as_f64().map_or(u32::MAX, |tick| tick as u32));
    lines
}

fn add(key: &str, amount: f64) -> impl Fn(&mut Value) {
    move |line| {
        line.get_mut(key)
            .into_iter()
            .for_each(|value| *value = json!(value.as_f64().unwrap() + amount))
    }
}

#[test]
fn exact_allows_only_the_spatial_tolerance() {
    let original = lines(&golden("hit/front"));
    assert_eq!(
        first_tick(
            Strictness::Exact,
            &original,
            &with(&original, "state", add("facing", 0.05))
        ),
        None
    );
    assert_eq!(
        first_tick(
            Strictness::Exact,
            &original,
            &with(&original, "state", add("facing", 360.0))
        ),
        Some(0)
    );
    assert_eq!(
        first_tick(
            Strictness::Exact,
            &original,
            &with(&original, "sound", add("tick", 1.0))
        ),
        Some(9)
    );
}

#[test]
fn gameplay_allows_a_millisecond_a_whole_turn_and_one_tick() {
    let original = lines(&golden("hit/front"));
    let judged = |kind, key, amount| {
        first_tick(
            Strictness::Gameplay,
            &original,
            &with(&original, kind, add(key, amount)),
        )
    };
    assert_eq!(
        (
            judged("state", "end", 0.0009),
            judged("state", "end", 0.002)
        ),
        (None, Some(0))
    );
    assert_eq!(
        (
            judged("state", "facing", -360.0),
            judged("state", "facing", 2.1)
        ),
        (None, Some(0))
    );
    assert_eq!(
        (
            judged("sound", "tick", 1.0),
            judged("sound", "tick", -1.0),
            judged("sound", "tick", -2.0)
        ),
        (None, None, Some(7))
    );
    assert_eq!(judged("pick", "variant", 1.0), Some(0));

    let late = with(&original, "state", |line| {
        line["tick"] =
            json!(
                line["tick"]
                    .as_u64()
                    .map(|tick| if tick == 0 { 0 } else { (tick + 1).min(69) })
            )
    });
    assert_eq!(
        (
            first_tick(Strictness::Gameplay, &original, &late),
            first_tick(Strictness::Exact, &original, &late)
        ),
        (None, Some(1))
    );
    let mut swapped = original.clone();
    swapped.swap(1, 2);
    assert_eq!(
        first_tick(Strictness::Gameplay, &original, &swapped),
        Some(0)
    );
}

#[test]
fn diff_reads_plain_and_compressed_files_and_takes_tolerances() {
    let (sandbox, compressed) = (Sandbox::new(), repository("golden/soak/000.jsonl.gz"));
    let compressed = compressed.to_str().unwrap();
    sandbox.write(
        "mine.jsonl",
        sandbox.run(&["run", "soak/000"]).exits(0).stdout,
    );
    assert_eq!(
        sandbox
            .run(&["diff", compressed, "mine.jsonl", "--format", "json"])
            .exits(0)
            .json(),
        json!({ "equal": true })
    );
    sandbox.edit("mine.jsonl", r#""at":[88,-99,0]"#, r#""at":[89,-99,0]"#);
    let answer = sandbox
        .run(&["diff", compressed, "mine.jsonl", "--format", "json"])
        .exits(1)
        .json();
    assert_eq!(
        (&answer["equal"], &answer["tick"], &answer["actor"]),
        (&json!(false), &json!(0), &json!("mob1"))
    );
    sandbox
        .run(&["diff", compressed, "mine.jsonl", "--tolerance", "at=1"])
        .exits(0);
    sandbox
        .run(&["diff", compressed, "mine.jsonl", "--tolerance", "variant=1"])
        .exits(2)
        .says("never relaxed");
}

#[test]
fn a_longer_trace_differs_where_the_shorter_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", golden("hit/front")).write(
        "b.jsonl",
        golden("hit/front").replace(r#""ticks":70"#, r#""ticks":71"#),
    );
    sandbox
        .run(&["diff", "a.jsonl", "b.jsonl"])
        .exits(1)
        .says("tick 70: ticks");
}

#[test]
fn a_malformed_trace_is_an_error_with_its_line_even_if_both_sides_have_it() {
    let whole = golden("hit/front");
    let end = whole.lines().count();
    let damaged = [
        (
            whole[..whole.rfind('{').unwrap()].to_owned(),
            format!(":{}: the trace is cut short", end - 1),
        ),
        (whole[..100].to_owned(), ":2: the line is cut short".into()),
        (
            whole.replacen(r#""frame":1}"#, r#""frmae":1}"#, 1),
            ":9: unknown state field `frmae`; did you mean `frame`?".into(),
        ),
        (
            whole.replacen(r#"{"tick":2,"#, r#"{"tick":0,"#, 1),
            ":11: tick 0 comes after tick 1".into(),
        ),
        (
            whole.replacen(r#"{"tick":2,"#, "{", 1),
            ":11: the record has no `tick`".into(),
        ),
        (
            format!("loading...\n{whole}"),
            ":1: not a JSON record: `loading...`".into(),
        ),
        (
            whole.replace('\n', "\r"),
            ":1: lines end in CR alone".into(),
        ),
        (
            whole.replacen("0.1", "NaN", 1),
            ":2: JSON has no NaN".into(),
        ),
        (
            whole.replacen(r#""time":0.033"#, r#""time":9,"time":0.033"#, 1),
            ":9: duplicate field `time`".into(),
        ),
        (
            whole.repeat(2),
            format!(":{}: there is more after the `end` record", end + 1),
        ),
        (
            whole.replace(r#""ticks":70"#, r#""ticks":69"#),
            format!(":{end}: `end` says 69 ticks"),
        ),
        (String::new(), ":1: the trace is cut short".into()),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("good.jsonl", &whole);
    for (text, message) in damaged {
        sandbox.write("bad.jsonl", text);
        for golden in ["good.jsonl", "bad.jsonl"] {
            sandbox
                .run(&["diff", golden, "bad.jsonl"])
                .exits(2)
                .says(&format!("bad.jsonl{message}"));
        }
    }
    let compressed = fs::read(repository("golden/soak/000.jsonl.gz")).unwrap();
    sandbox.write("half.jsonl.gz", &compressed[..compressed.len() / 2]);
    sandbox
        .run(&["diff", "half.jsonl.gz", "half.jsonl.gz"])
        .exits(2)
        .says("half.jsonl.gz:")
        .says("cut short");
}

#[test]
fn large_files_that_differ_only_at_the_end_are_judged_like_small_ones() {
    let state = |tick: u32, fields: &str| {
        format!(
            "{{\"tick\":{tick},\"actor\":\"{}\",\"type\":\"state\",{fields}}}\n",
            "a".repeat(900)
        )
    };
    let start: String = (0..5000)
        .map(|tick| {
            state(
                tick,
                &if tick == 0 {
                    r#""loops":3"#.into()
                } else {
                    format!(r#""frame":{tick}"#)
                },
            )
        })
        .collect();
    let sandbox = Sandbox::new();
    let diff = |golden: &str, actual: &str| {
        for (file, last) in [("a.jsonl", golden), ("b.jsonl", actual)] {
            sandbox.write(
                file,
                format!(
                    "{start}{}{{\"type\":\"end\",\"ticks\":5001}}\n",
                    state(5000, last)
                ),
            );
        }
        sandbox.run(&["diff", "a.jsonl", "b.jsonl"])
    };
    diff(r#""frame":0"#, r#""frame":1"#)
        .exits(1)
        .says("tick 5000")
        .says("expected  0");
    diff(r#""frame":0"#, r#""frame":0,"loops":3"#).exits(0);
    diff(r#""frame":0"#, r#""frame":0,"loops":4"#)
        .exits(1)
        .says("tick 5000")
        .says("expected  3");
    diff(r#""frame":0"#, r#""frame":"#)
        .exits(2)
        .says("b.jsonl:5001:");
}

#[test]
fn a_malformed_line_is_refused_even_if_two_large_files_share_it() {
    let actor = "a".repeat(900);
    let state = |tick, frame: &str| {
        format!(r#"{{"tick":{tick},"actor":"{actor}","type":"state","frame":{frame}}}"#) + "\n"
    };
    let shared: String = (0..5000)
        .map(|tick| state(tick, if tick == 7 { "" } else { "0" }))
        .collect();
    let sandbox = Sandbox::new();
    for (file, frame) in [("a.jsonl", "1"), ("b.jsonl", "2")] {
        let end = r#"{"type":"end","ticks":5001}"#;
        sandbox.write(file, format!("{shared}{}{end}", state(5000, frame)));
    }
    sandbox
        .run(&["diff", "a.jsonl", "b.jsonl"])
        .exits(2)
        .says("a.jsonl:8:");
}
