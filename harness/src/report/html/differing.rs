//! The ticks in which two tracks of an actor differ, field by field, by the comparison's own
//! tolerances.

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::{Field, Value};

use super::track::Track;
use crate::format::trace::Line;
use crate::judge::compare::Comparison;

/// By a state field's name, or `records`: the ticks at which they begin and cease to differ, in
/// turn.
pub type Differing = BTreeMap<&'static str, Vec<u32>>;

/// Nothing before the first divergence counts, since the profile's slack has excused it.
pub fn differing(
    golden: &Track,
    subject: &Track,
    comparison: &Comparison,
    first: u32,
) -> Differing {
    let fields = comparison.fields.iter().map(|&field| {
        let [expected, actual] =
            [golden, subject].map(|track| track.changes.get(&field).map_or(&[][..], |list| list));
        (field.into(), in_field(field, expected, actual, comparison))
    });
    let all = fields.chain([(
        "records",
        in_records(&golden.records, &subject.records, comparison),
    )]);
    let since_first = |edges: Vec<u32>| {
        let kept = edges
            .chunks(2)
            .filter(|stretch| stretch.get(1).is_none_or(|&end| end > first));
        Vec::from_iter(kept.flatten().map(|&tick| tick.max(first)))
    };
    all.map(|(name, edges)| (name, since_first(edges)))
        .filter(|(_, edges)| !edges.is_empty())
        .collect()
}

type Changes<'a> = &'a [(u32, &'a Value<'static>)];

fn in_field(field: Field, expected: Changes, actual: Changes, comparison: &Comparison) -> Vec<u32> {
    let (mut sides, mut values, mut edges) = ([expected, actual], [None, None], Vec::new());
    while let Some(tick) = sides.iter().filter_map(|side| Some(side.first()?.0)).min() {
        for (side, value) in sides.iter_mut().zip(&mut values) {
            while let Some((&(_, next), rest)) =
                side.split_first().filter(|(change, _)| change.0 == tick)
            {
                (*value, *side) = (Some(next), rest);
            }
        }
        let differed = edges.len() % 2 == 1;
        if comparison.values_agree(field, values[0], values[1]) == differed {
            edges.push(tick);
        }
    }
    edges
}

fn in_records(expected: &[&Line], actual: &[&Line], comparison: &Comparison) -> Vec<u32> {
    let ticks = BTreeSet::from_iter(expected.iter().chain(actual).map(|line| line.tick));
    let differs = |&tick: &u32| {
        let [expected, actual] = [expected, actual].map(|lines| {
            let from = lines[lines.partition_point(|line| line.tick < tick)..].iter();
            Vec::from_iter(
                from.take_while(|line| line.tick == tick)
                    .filter(|line| comparison.looks_at(line)),
            )
        });
        expected.len() != actual.len()
            || expected
                .iter()
                .zip(actual)
                .any(|(a, b)| !comparison.records_agree(a, b))
    };
    ticks
        .into_iter()
        .filter(differs)
        .flat_map(|tick| [tick, tick + 1])
        .collect()
}
