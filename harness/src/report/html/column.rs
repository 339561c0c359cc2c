//! One field of one actor over time, spelt so that it compresses well.

use m2parity_engine::Value;
use serde::Serialize;

#[derive(Clone, PartialEq, Serialize)]
pub struct Column<'a> {
    /// The ticks from each change to the next, starting from tick 0.
    gaps: Vec<i64>,
    #[serde(flatten)]
    values: Values<'a>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Values<'a> {
    /// The steps between the bits of 32-bit floats. A clock's repeat, where its digits do not.
    Bits(Vec<i64>),
    /// The same, for x, y and z.
    Points([Vec<i64>; 3]),
    /// The steps between thousandths, or nothing where there is no number.
    Thousandths(Vec<Option<i64>>),
    Plain(Vec<&'a Value<'static>>),
}

/// Turns each number that it is given into its distance from the one before.
fn stepper() -> impl FnMut(i64) -> i64 {
    let mut last = 0;
    move |next| next - std::mem::replace(&mut last, next)
}

fn bit_steps(numbers: impl IntoIterator<Item = f32>) -> Vec<i64> {
    let bits = numbers.into_iter().map(|number| number.to_bits().into());
    bits.map(stepper()).collect()
}

fn gaps<T>(changes: &[(u32, T)]) -> Vec<i64> {
    changes
        .iter()
        .map(|&(tick, _)| tick.into())
        .map(stepper())
        .collect()
}

impl<'a> Column<'a> {
    pub fn exact(changes: &[(u32, &'a Value<'static>)]) -> Self {
        let values = changes.iter().map(|&(_, value)| value);
        let numbers = values.clone().map(|value| match value {
            Value::Number(number) => Some(*number),
            _ => None,
        });
        let points = values.clone().map(|value| match value {
            Value::Point(point) => Some([point.x, point.y, point.z]),
            _ => None,
        });
        let values = if let Some(numbers) = numbers.collect::<Option<Vec<_>>>() {
            Values::Bits(bit_steps(numbers))
        } else if let Some(points) = points.collect::<Option<Vec<_>>>() {
            Values::Points([0, 1, 2].map(|axis| bit_steps(points.iter().map(|it| it[axis]))))
        } else {
            Values::Plain(values.collect())
        };
        Self {
            gaps: gaps(changes),
            values,
        }
    }

    pub fn rounded(changes: &[(u32, Option<f32>)]) -> Self {
        let mut step = stepper();
        let steps = changes
            .iter()
            .map(|&(_, number)| Some(step(((number? * 1000.0).round() as i32).into())));
        Self {
            gaps: gaps(changes),
            values: Values::Thousandths(steps.collect()),
        }
    }
}
