//! Python's built-in functions.

use std::cmp::Ordering;

use bstr::ByteSlice;
use strum::{Display, EnumString};

use super::among;
use crate::run::value::{Order, Value};
use crate::run::{Arguments, Flow, Machine, Stop};
use crate::syntax::ast::Operator;
use crate::syntax::{self, UNREADABLE};

/// Built-in names of Python or the host that reach outside the script, or are not modelled.
const OPAQUE: &str = "open file pack_open old_open input raw_input compile reload dir id hash \
    bytearray buffer coerce complex delattr help intern issubclass memoryview next slice unichr \
    exit quit Ellipsis NotImplemented __file__ __doc__ __builtins__ __debug__";

#[derive(Clone, Copy, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub enum Builtin {
    Abs, All, Any, Apply, Bin, Bool, Callable, Chr, Classmethod, Cmp, Dict, Divmod, Enumerate, Eval,
    Exec, Execfile, Filter, Float, Format, Getattr, Globals, Hasattr, Hex, Isinstance, Len, Locals,
    Map, Max, Min, Oct, Ord, Pow, Print, Property, Reduce, Repr, Reversed, Round, Setattr, Sorted,
    Staticmethod, Sum, Super, Tuple, Type, Vars, Zip,
    #[strum(to_string = "collections.OrderedDict")]
    OrderedDict,
    #[strum(to_string = "__import__")]
    Import,
    #[strum(to_string = "int", serialize = "long")]
    Int,
    #[strum(to_string = "list", serialize = "iter")]
    List,
    #[strum(to_string = "functools.partial")]
    Partial,
    #[strum(to_string = "range", serialize = "xrange")]
    Range,
    #[strum(to_string = "set", serialize = "frozenset")]
    Set,
    #[strum(to_string = "str", serialize = "unicode")]
    #[strum(serialize = "basestring", serialize = "bytes")]
    Str,
}

impl Machine<'_> {
    pub fn builtin(&mut self, name: &str) -> Option<Flow> {
        Some(match name {
            // The host's start-up script adds these two.
            "TRUE" => Ok(Value::Int(1)),
            "FALSE" => Ok(Value::Int(0)),
            UNREADABLE => Err(Stop::Unknown(
                self.unknown("this line is not valid Python; fix its syntax"),
            )),
            _ if among(OPAQUE, name) => Err(self.unsupported(format_args!("`{name}`"))),
            _ => Ok(Value::Builtin(name.parse().ok()?)),
        })
    }

    pub fn keyword(&mut self, arguments: &Arguments, name: &str) -> Option<Value> {
        let name = self.symbols.intern(name);
        arguments
            .keywords
            .iter()
            .find(|keyword| keyword.0 == name)
            .map(|keyword| keyword.1)
    }

    pub fn call_builtin(&mut self, builtin: Builtin, arguments: &Arguments) -> Flow {
        use Builtin as B;
        arguments.rest.map(|rest| self.known(rest)).transpose()?;
        match (builtin, &arguments.positional[..]) {
            (B::Print, _) => Ok(Value::None),
            (B::Dict | B::OrderedDict, [] | [_]) => {
                let id = match builtin {
                    B::OrderedDict => self.new_table(Order::Written),
                    _ => self.new_table(Order::default()),
                };
                self.update_dict(id, arguments.positional.first().copied(), arguments)?;
                Ok(Value::Dict(id))
            }
            (B::Enumerate, &[source, ref start @ ..]) => {
                let start = start.first().copied().or(self.keyword(arguments, "start"));
                let start = start.map_or(Ok(0), |start| self.int(start))?;
                let items = self.items(source)?;
                let indices = (0..items.len() as i64)
                    .map(|index| Value::Int(start.saturating_add(index)))
                    .collect();
                self.tuples(&[indices, items], Iterator::min)
            }
            (B::Sorted, &[source, ref comparer @ ..]) => {
                let items = self.sorted(source, comparer.first().copied(), arguments)?;
                self.new_sequence(Value::List, items)
            }
            (B::Min | B::Max, values) => {
                let source = if let [source] = values {
                    *source
                } else {
                    self.new_sequence(Value::Tuple, values.into())?
                };
                let mut options = arguments.clone();
                options.keywords.push((
                    self.symbols.intern("reverse"),
                    Value::Bool(builtin == B::Max),
                ));
                let first = self.sorted(source, None, &options)?.first().copied();
                first
                    .or(self.keyword(arguments, "default"))
                    .ok_or_else(|| self.fault("ValueError", "no items to choose from"))
            }
            (_, values) if arguments.keywords.is_empty() => self.on_scalars(builtin, values),
            _ => Err(self.unsupported(format_args!("`{builtin}` with keyword arguments"))),
        }
    }

    fn on_scalars(&mut self, builtin: Builtin, values: &[Value]) -> Flow {
        use Builtin as B;
        Ok(match (builtin, values) {
            (B::Bool, &[value]) => Value::Bool(self.truth(value)?),
            (B::Int | B::Float, &[Value::Str(text), ref radix @ ..]) => {
                let (text, radix) = (
                    self.read(text)?,
                    radix.first().map_or(Ok(10), |&radix| self.int(radix))?,
                );
                let text = text.trim_ascii().to_str_lossy();
                let number = match builtin {
                    B::Int => syntax::integer(&text, radix as u32).map(Value::Int),
                    _ => text.parse().ok().map(Value::float),
                };
                number.filter(|_| !text.contains('_')).ok_or_else(|| {
                    self.fault("ValueError", format_args!("`{text}` is not a number"))
                })?
            }
            (B::Int, &[Value::Float(number)]) => Value::Int(number.0 as i64),
            (B::Int, &[value]) => Value::Int(self.int(value)?),
            (B::Float, &[value]) => Value::float(self.float(value)?),
            (B::Round, &[value, ref digits @ ..]) => {
                let scale = 10f64.powf(
                    digits
                        .first()
                        .map_or(Ok(0.0), |&digits| self.float(digits))?,
                );
                Value::float((self.float(value)? * scale).round() / scale)
            }
            (B::Abs, &[value]) if self.float(value)? < 0.0 => {
                self.binary(Value::Int(0), Operator::Subtract, value)?
            }
            (B::Abs, &[value]) => value,
            (B::Pow, &[base, exponent]) => self.binary(base, Operator::Power, exponent)?,
            (B::Divmod, &[a, b]) => {
                let parts = vec![
                    self.binary(a, Operator::FloorDivide, b)?,
                    self.binary(a, Operator::Modulo, b)?,
                ];
                self.new_sequence(Value::Tuple, parts)?
            }
            (B::Cmp, &[left, right]) => Value::Int(self.order(left, right)? as i64),
            (B::Str, []) => self.new_str("")?,
            (B::Str, &[value]) => self.str_of(value).and_then(|text| self.new_str(text))?,
            (B::Repr, &[value]) => self.repr(value).and_then(|text| self.new_str(text))?,
            (B::Format, &[value, spec]) => {
                let spec = self.bytes(spec)?;
                self.format_value(value, &spec)
                    .and_then(|text| self.new_str(text))?
            }
            (B::Hex, &[value]) => self
                .format_value(value, b"#x")
                .and_then(|text| self.new_str(text))?,
            (B::Bin, &[value]) => {
                let text = self.format_value(value, b"#b")?;
                self.new_str(text)?
            }
            (B::Oct, &[value]) => self.oct(value)?,
            (B::Chr, &[code]) if let Ok(byte) = u8::try_from(self.int(code)?) => {
                self.new_str([byte])?
            }
            (B::Ord, &[text]) if let [byte] = *self.bytes(text)? => Value::Int(byte.into()),
            _ => return self.on_collections(builtin, values),
        })
    }

    fn oct(&mut self, value: Value) -> Flow {
        match self.int(value)? {
            0 => self.new_str("0"),
            number @ 1.. => self.new_str(format!("0{number:o}")),
            number => self.new_str(format!("-0{:o}", number.unsigned_abs())),
        }
    }

    pub fn float(&mut self, value: Value) -> Flow<f64> {
        self.rely_on(value)?;
        value
            .as_float()
            .ok_or_else(|| self.mismatch(value, "a number"))
    }

    fn on_collections(&mut self, builtin: Builtin, values: &[Value]) -> Flow {
        use Builtin as B;
        match (builtin, values) {
            (B::Len, &[value]) => Ok(Value::Int(self.length(value)? as i64)),
            (B::Range, [_] | [_, _] | [_, _, _]) => {
                let bounds = values
                    .iter()
                    .map(|&value| self.int(value))
                    .collect::<Flow<Vec<_>>>()?;
                let (start, stop) = if let [start, stop, ..] = bounds[..] {
                    (start, stop)
                } else {
                    (0, bounds[0])
                };
                let items = self
                    .range(start, stop, bounds.get(2).copied().unwrap_or(1))?
                    .map(Value::Int)
                    .collect();
                self.new_sequence(Value::List, items)
            }
            (B::Set, [] | [_]) => self.union(values),
            (B::List | B::Tuple | B::Reversed, [] | [_]) => {
                let items = values
                    .first()
                    .map_or(Ok(Vec::new()), |&source| self.items(source))?;
                match builtin {
                    B::Tuple => self.new_sequence(Value::Tuple, items),
                    B::Reversed => {
                        self.new_sequence(Value::List, items.into_iter().rev().collect())
                    }
                    _ => self.new_sequence(Value::List, items),
                }
            }
            (B::Zip, sources) => self
                .columns(sources)
                .and_then(|columns| self.tuples(&columns, Iterator::min)),
            (B::Map, &[function, ref sources @ ..]) => {
                let rows = self
                    .columns(sources)
                    .and_then(|columns| self.tuples(&columns, Iterator::max))?;
                let results = self.items(rows)?.into_iter().map(|row| match function {
                    Value::None if sources.len() == 1 => self.item(row, Value::Int(0)),
                    Value::None => Ok(row),
                    _ => self
                        .items(row)
                        .and_then(|row| self.call(function, Arguments::of(row))),
                });
                let results = results.collect::<Flow<_>>()?;
                self.new_sequence(Value::List, results)
            }
            (B::Filter, &[test, source]) => {
                let mut kept = Vec::new();
                for item in self.items(source)? {
                    let verdict = if test == Value::None {
                        item
                    } else {
                        self.call(test, Arguments::of([item]))?
                    };
                    kept.extend(self.truth(verdict)?.then_some(item));
                }
                match source {
                    Value::Str(_) => self.join(b"", &kept),
                    Value::Tuple(_) => self.new_sequence(Value::Tuple, kept),
                    _ => self.new_sequence(Value::List, kept),
                }
            }
            (B::Any | B::All, &[source]) => {
                let decisive = builtin == B::Any;
                for item in self.items(source)? {
                    if self.truth(item)? == decisive {
                        return Ok(Value::Bool(decisive));
                    }
                }
                Ok(Value::Bool(!decisive))
            }
            (B::Sum, &[source, ref start @ ..]) => {
                let start = start.first().copied().unwrap_or(Value::Int(0));
                self.items(source)?
                    .into_iter()
                    .try_fold(start, |sum, item| self.binary(sum, Operator::Add, item))
            }
            (B::Reduce, &[function, source, ref start @ ..]) => {
                let mut items = start.iter().copied().chain(self.items(source)?);
                let first = items
                    .next()
                    .ok_or_else(|| self.fault("TypeError", "no items to reduce"))?;
                items.try_fold(first, |sum, item| {
                    self.call(function, Arguments::of([sum, item]))
                })
            }
            _ => self.on_objects(builtin, values),
        }
    }

    fn columns(&mut self, sources: &[Value]) -> Flow<Vec<Vec<Value>>> {
        sources.iter().map(|&source| self.items(source)).collect()
    }

    /// The rows of `columns`, as many as `count` picks from their lengths, padded with `None`.
    fn tuples(
        &mut self,
        columns: &[Vec<Value>],
        count: fn(std::vec::IntoIter<usize>) -> Option<usize>,
    ) -> Flow {
        let count =
            count(columns.iter().map(Vec::len).collect::<Vec<_>>().into_iter()).unwrap_or(0);
        let row = |index| {
            columns
                .iter()
                .map(|column| column.get(index).copied().unwrap_or(Value::None))
                .collect()
        };
        let rows = (0..count)
            .map(|index: usize| self.new_sequence(Value::Tuple, row(index)))
            .collect::<Flow<_>>()?;
        self.new_sequence(Value::List, rows)
    }

    /// `options` may hold `key`, `cmp` and `reverse`.
    pub fn sorted(
        &mut self,
        source: Value,
        comparer: Option<Value>,
        options: &Arguments,
    ) -> Flow<Vec<Value>> {
        let comparer = comparer
            .or(self.keyword(options, "cmp"))
            .filter(|&comparer| comparer != Value::None);
        let key = self
            .keyword(options, "key")
            .filter(|&key| key != Value::None);
        let reverse = self
            .keyword(options, "reverse")
            .map_or(Ok(false), |reverse| self.truth(reverse))?;
        // Insertion by binary search, since a comparison can fail, and a script's own need not be
        // consistent.
        let mut sorted: Vec<(Value, Value)> = Vec::new();
        let goes_before = if reverse {
            Ordering::Greater
        } else {
            Ordering::Less
        };
        let items = match source {
            // No two keys are equal, so they sort alike from any order.
            Value::Dict(id) | Value::Set(id) if key.or(comparer).is_none() => {
                let entries = self.entries_in_any_order(id)?;
                entries.into_iter().map(|(key, _)| key).collect()
            }
            _ => self.items(source)?,
        };
        for item in items {
            let rank = key.map_or(Ok(item), |key| self.call(key, Arguments::of([item])))?;
            let (mut low, mut high) = (0, sorted.len());
            while low < high {
                let middle = low.midpoint(high);
                let order = match comparer {
                    Some(comparer) => {
                        let sign = self.call(comparer, Arguments::of([rank, sorted[middle].0]))?;
                        self.int(sign)?.cmp(&0)
                    }
                    None => self.order(rank, sorted[middle].0)?,
                };
                if order == goes_before {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            self.spend((sorted.len() - low) / 64)?;
            sorted.insert(low, (rank, item));
        }
        Ok(sorted.into_iter().map(|(_, item)| item).collect())
    }
}
