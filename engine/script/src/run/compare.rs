//! Truth, equality and order.

use std::cmp::Ordering;

use bstr::ByteSlice;

use super::value::Value;
use super::{Arguments, Flow, Machine};
use crate::syntax::ast::Comparison;

impl Machine<'_> {
    pub fn truth(&mut self, value: Value) -> Flow<bool> {
        self.rely_on(value)?;
        match self.known(value)? {
            Value::None => Ok(false),
            Value::Str(_) | Value::Tuple(_) | Value::List(_) | Value::Dict(_) | Value::Set(_) => {
                Ok(self.length(value)? > 0)
            }
            Value::Instance(_) => {
                for name in ["__nonzero__", "__bool__", "__len__"] {
                    if let Some(method) = self.special_method(value, name)? {
                        let answer = self.call(method, Arguments::default())?;
                        return Ok(self.int(answer)? != 0);
                    }
                }
                Ok(true)
            }
            _ => Ok(value.as_float() != Some(0.0)),
        }
    }

    pub(super) fn compare(
        &mut self,
        left: Value,
        comparison: Comparison,
        right: Value,
    ) -> Flow<bool> {
        self.rely_on(left)?;
        self.rely_on(right)?;
        let plain = |value| {
            if let Value::Stub(_, number) = value {
                Value::Int(number)
            } else {
                value
            }
        };
        Ok(match comparison {
            Comparison::Equal => self.equal(left, right)?,
            Comparison::NotEqual => !self.equal(left, right)?,
            Comparison::Less => self.order(left, right)?.is_lt(),
            Comparison::AtMost => self.order(left, right)?.is_le(),
            Comparison::Greater => self.order(left, right)?.is_gt(),
            Comparison::AtLeast => self.order(left, right)?.is_ge(),
            Comparison::In => self.contains(right, left)?,
            Comparison::NotIn => !self.contains(right, left)?,
            Comparison::Is => plain(self.known(left)?) == plain(self.known(right)?),
            Comparison::IsNot => plain(self.known(left)?) != plain(self.known(right)?),
        })
    }

    pub fn equal(&mut self, left: Value, right: Value) -> Flow<bool> {
        self.nested(|this| match (this.known(left)?, this.known(right)?) {
            (Value::Tuple(_), Value::Tuple(_)) | (Value::List(_), Value::List(_)) => {
                Ok(this.length(left)? == this.length(right)?
                    && this.first_difference(left, right)?.is_none())
            }
            (Value::Dict(a), Value::Dict(b)) | (Value::Set(a), Value::Set(b)) => {
                for (key, value) in this.entries(Value::Dict(a))? {
                    match this.entry(b, key)? {
                        Some(other) if this.equal(value, other)? => {}
                        _ => return Ok(false),
                    }
                }
                Ok(this.length(left)? == this.length(right)?)
            }
            _ if let Some(method) = this.special_method(left, "__eq__")? => {
                let answer = this.call(method, Arguments::of([right]))?;
                this.truth(answer)
            }
            _ => Ok(numeric_order(left, right).map_or(left == right, Ordering::is_eq)),
        })
    }

    fn first_difference(&mut self, left: Value, right: Value) -> Flow<Option<(Value, Value)>> {
        for (left, right) in self.items(left)?.into_iter().zip(self.items(right)?) {
            if !self.equal(left, right)? {
                return Ok(Some((left, right)));
            }
        }
        Ok(None)
    }

    pub fn order(&mut self, left: Value, right: Value) -> Flow<Ordering> {
        self.nested(|this| match (this.known(left)?, this.known(right)?) {
            _ if let Some(order) = numeric_order(left, right) => Ok(order),
            (Value::Str(left), Value::Str(right)) => Ok(this.read(left)?.cmp(&this.read(right)?)),
            (Value::Tuple(_), Value::Tuple(_)) | (Value::List(_), Value::List(_)) => {
                match this.first_difference(left, right)? {
                    Some((left, right)) => this.order(left, right),
                    None => Ok(this.length(left)?.cmp(&this.length(right)?)),
                }
            }
            // Python 2 puts `None` before numbers, and numbers before strings.
            _ if left.is_scalar() && right.is_scalar() => {
                let rank = |value: Value| (value != Value::None, value.as_float().is_none());
                Ok(rank(left).cmp(&rank(right)))
            }
            _ => Err(this.unsupported(format_args!(
                "the order of {} and {}",
                left.type_name(),
                right.type_name()
            ))),
        })
    }

    pub fn contains(&mut self, container: Value, wanted: Value) -> Flow<bool> {
        match container {
            Value::Dict(id) | Value::Set(id) => Ok(self.entry(id, wanted)?.is_some()),
            Value::Str(text) => Ok(self.read(text)?.contains_str(self.bytes(wanted)?)),
            _ => Ok(self.position(container, wanted)?.is_some()),
        }
    }

    pub fn position(&mut self, sequence: Value, wanted: Value) -> Flow<Option<usize>> {
        for (index, item) in self.items(sequence)?.into_iter().enumerate() {
            if self.equal(item, wanted)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

fn numeric_order(left: Value, right: Value) -> Option<Ordering> {
    match left.as_int().zip(right.as_int()) {
        Some((left, right)) => Some(left.cmp(&right)),
        None => left.as_float()?.partial_cmp(&right.as_float()?),
    }
}
