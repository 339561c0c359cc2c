//! Arithmetic, and the operators of strings, lists and sets.

use super::value::Value;
use super::{Arguments, Flow, Machine};
use crate::syntax::ast::Operator;

impl Machine<'_> {
    /// `left += right` and the like, which change a list or a set where it is.
    pub(super) fn in_place(&mut self, left: Value, operator: Operator, right: Value) -> Flow {
        let method = match (left, operator) {
            (Value::List(_), Operator::Add) => "extend",
            (Value::Set(_), Operator::BitOr) => "update",
            (Value::Set(_), Operator::BitAnd) => "intersection_update",
            (Value::Set(_), Operator::Subtract) => "difference_update",
            (Value::Unknown(cause), _) => {
                self.spoil(left, cause, &[right])?;
                return self.blur(cause, &[left, right]);
            }
            _ => return self.binary(left, operator, right),
        };
        let method = self.symbols.intern(method);
        self.call_method(method, &Arguments::of([left, right]))?;
        Ok(left)
    }

    pub fn binary(&mut self, left: Value, operator: Operator, right: Value) -> Flow {
        use Operator as O;
        self.rely_on(left)?;
        self.rely_on(right)?;
        let is_sequence = |value| matches!(value, Value::Str(_) | Value::Tuple(_) | Value::List(_));
        match (self.known(left)?, operator, self.known(right)?) {
            (_, O::Divide | O::TrueDivide | O::FloorDivide | O::Modulo, _)
                if left.as_float().is_some() && right.as_float() == Some(0.0) =>
            {
                Err(match right {
                    Value::Stub(..) => self.mismatch(right, "a divisor"),
                    _ => self.fault("ZeroDivisionError", "division by zero"),
                })
            }
            _ if let Some((left, right)) = left.as_int().zip(right.as_int()) => {
                integers(left, operator, right)
                    .ok_or_else(|| self.unsupported("a number beyond 64-bit integers"))
            }
            _ if let Some(number) = floats(left, operator, right) => Ok(Value::float(number)),
            (Value::Str(template), O::Modulo, _) => self.percent_format(template, right),
            (Value::Str(left), O::Add, Value::Str(right)) => {
                self.new_str([self.symbols.bytes(left), self.symbols.bytes(right)].concat())
            }
            (Value::Tuple(_), O::Add, Value::Tuple(_))
            | (Value::List(_), O::Add, Value::List(_)) => {
                let items = [self.items(left)?, self.items(right)?].concat();
                self.new_like(left, items)
            }
            (_, O::Multiply, _) if is_sequence(left) => self.repeated(left, right),
            (_, O::Multiply, _) if is_sequence(right) => self.repeated(right, left),
            (Value::Set(_), O::BitOr, Value::Set(_)) => self.union(&[left, right]),
            (Value::Set(set), O::BitAnd, Value::Set(_)) => self.intersection(set, right),
            (Value::Set(set), O::Subtract, Value::Set(_)) => self.difference(set, right),
            (Value::Stub(..) | Value::Instance(_), ..) => {
                Err(self.mismatch(left, "an operand of the right type"))
            }
            _ => Err(self.mismatch(
                right,
                &format!("something that goes with {} {operator}", left.type_name()),
            )),
        }
    }

    fn new_like(&mut self, model: Value, items: Vec<Value>) -> Flow {
        match model {
            Value::List(_) => self.new_sequence(Value::List, items),
            _ => self.new_sequence(Value::Tuple, items),
        }
    }

    fn repeated(&mut self, sequence: Value, times: Value) -> Flow {
        let times = usize::try_from(self.int(times)?).unwrap_or(0);
        let length = self.length(sequence)?;
        self.allow_size(length.saturating_mul(times))?;
        if let Value::Str(text) = sequence {
            return self.new_str(self.symbols.bytes(text).repeat(times));
        }
        let items = self.items(sequence)?.repeat(times);
        self.new_like(sequence, items)
    }
}

/// `None` on overflow.
fn integers(left: i64, operator: Operator, right: i64) -> Option<Value> {
    use Operator as O;
    let floored = || {
        Some(left.checked_div(right)? - i64::from(left % right != 0 && (left < 0) != (right < 0)))
    };
    Some(Value::Int(match operator {
        O::Add => left.checked_add(right)?,
        O::Subtract => left.checked_sub(right)?,
        O::Multiply => left.checked_mul(right)?,
        O::Divide | O::FloorDivide => floored()?,
        O::Modulo => left.wrapping_sub(floored()?.wrapping_mul(right)),
        O::Power if right >= 0 => left.checked_pow(right.try_into().ok()?)?,
        O::ShiftLeft => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?)?,
        O::ShiftRight => left >> u32::try_from(right).ok()?.min(63),
        O::BitAnd => left & right,
        O::BitOr => left | right,
        O::BitXor => left ^ right,
        O::TrueDivide | O::Power | O::Matrix => {
            return floats(Value::Int(left), operator, Value::Int(right)).map(Value::float);
        }
    }))
}

fn floats(left: Value, operator: Operator, right: Value) -> Option<f64> {
    let (left, right) = (left.as_float()?, right.as_float()?);
    Some(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide | Operator::TrueDivide => left / right,
        Operator::FloorDivide => ((left - float_modulo(left, right)) / right).round(),
        Operator::Modulo => float_modulo(left, right),
        Operator::Power => left.powf(right),
        _ => return None,
    })
}

/// With the sign of the divisor.
fn float_modulo(left: f64, right: f64) -> f64 {
    let rest = left % right;
    if rest != 0.0 && (rest < 0.0) != (right < 0.0) {
        rest + right
    } else {
        rest
    }
}
