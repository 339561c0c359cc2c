//! What must hold for the comparison of any two traces, as a function of any bytes.

use m2parity::Kind;
use m2parity::compare::Strictness;
use m2parity::internals::{Comparison, Lines, Reader, Shape, Signal};
use m2parity::trace::Trace;

/// Records that differ in a value, in what they are about, and in their form.
const RECORDS: [&str; 5] = [
    r#""type":"rewind","time":N"#,
    r#""type":"event","index":N,"kind":"sound","frame":3"#,
    r#""type":"notify","what":"formN""#,
    r#""type":"hold""#,
    r#""type":"despawn""#,
];
/// Within the slack, past it, and past the latest that a record may come.
const PAUSES: [u32; 4] = [1, 1, 3, 61];

/// Each byte lets time pass, or adds a line to one trace or to both.
fn spell(input: &[u8]) -> [String; 2] {
    let (mut texts, mut tick) = ([String::new(), String::new()], 0);
    for &byte in input {
        let [sides, what, actor, value] =
            [byte & 3, byte >> 2 & 7, byte >> 5 & 1, byte >> 6].map(usize::from);
        let fields = match RECORDS.get(what) {
            Some(record) => record,
            None if what == RECORDS.len() => r#""type":"state","frame":N"#,
            None => {
                tick += PAUSES[value];
                continue;
            }
        };
        let fields = fields.replace('N', &value.to_string());
        for (side, text) in texts.iter_mut().enumerate() {
            if sides == side || sides > 1 {
                *text += &format!("{{\"tick\":{tick},\"actor\":\"a{actor}\",{fields}}}\n");
            }
        }
    }
    texts.map(|text| format!("{text}{{\"type\":\"end\",\"ticks\":{}}}", tick + 1))
}

pub fn align(input: &[u8]) {
    let [golden, subject] = spell(&input[..input.len().min(400)]).map(|text| {
        let mut lines = Lines::new(text.as_bytes(), Kind::Trace, None);
        Reader::new(&mut lines).into_trace().unwrap()
    });
    let exact = differs(Strictness::Exact, &golden, &subject);
    let gameplay = differs(Strictness::Gameplay, &golden, &subject);
    assert_eq!(exact, differs(Strictness::Exact, &subject, &golden));
    assert!(exact || !gameplay, "what is exact is within the slack");

    let records = |trace: &Trace| Vec::from_iter(trace.records.iter().map(|it| it.json.clone()));
    let comparison = Comparison::whole(Strictness::Exact.into());
    let differences = comparison.every_difference(&golden, &subject);
    let in_records = differences
        .iter()
        .any(|it| matches!(it.signal, Signal::Record(_)));
    assert_eq!(in_records, records(&golden) != records(&subject));
}

fn differs(strictness: Strictness, golden: &Trace, subject: &Trace) -> bool {
    let comparison = Comparison::whole(strictness.into());
    let differences = comparison.every_difference(golden, subject);
    let unpaired = |shape: Shape| {
        let of_records = differences
            .iter()
            .filter(|it| matches!(it.signal, Signal::Record(_)));
        of_records.filter(|it| it.shape == shape).count()
    };
    assert_eq!(
        golden.records.len() - unpaired(Shape::Missing),
        subject.records.len() - unpaired(Shape::Extra),
        "every other record has one counterpart"
    );
    assert!(differences.is_sorted_by_key(|it| it.tick));

    let first = comparison.first(&mut golden.walk(), &mut subject.walk());
    assert_eq!(first.unwrap().is_some(), !differences.is_empty());
    !differences.is_empty()
}
