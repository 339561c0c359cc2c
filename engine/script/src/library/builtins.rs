//! Python's built-in functions, and those of them that work on numbers and strings.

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
                self.enumerate(source, start)
            }
            (B::Sorted, &[source, ref comparer @ ..]) => {
                let items = self.sorted(source, comparer.first().copied(), arguments)?;
                self.new_sequence(Value::List, items)
            }
            (B::Min | B::Max, _) => self.extreme(builtin == B::Max, arguments),
            (_, values) if arguments.keywords.is_empty() => self.on_scalars(builtin, values),
            _ => Err(self.unsupported(format_args!("`{builtin}` with keyword arguments"))),
        }
    }

    fn on_scalars(&mut self, builtin: Builtin, values: &[Value]) -> Flow {
        use Builtin as B;
        Ok(match (builtin, values) {
            (B::Bool, &[value]) => Value::Bool(self.truth(value)?),
            (B::Int | B::Float, &[text @ Value::Str(_), ref radix @ ..]) => {
                self.parse_number(builtin, text, radix.first().copied())?
            }
            (B::Int, &[Value::Float(number)]) => Value::Int(number.0 as i64),
            (B::Int, &[value]) => Value::Int(self.int(value)?),
            (B::Float, &[value]) => Value::float(self.float(value)?),
            (B::Round, &[value, ref digits @ ..]) => {
                let digits = self.float(digits.first().copied().unwrap_or(Value::Int(0)))?;
                let scale = 10f64.powf(digits);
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
                self.formatted(value, &spec)?
            }
            (B::Hex, &[value]) => self.formatted(value, b"#x")?,
            (B::Bin, &[value]) => self.formatted(value, b"#b")?,
            (B::Oct, &[value]) => self.oct(value)?,
            (B::Chr, &[code]) if let Ok(byte) = u8::try_from(self.int(code)?) => {
                self.new_str([byte])?
            }
            (B::Ord, &[text]) if let [byte] = *self.bytes(text)? => Value::Int(byte.into()),
            _ => return self.on_iterables(builtin, values),
        })
    }

    fn parse_number(&mut self, builtin: Builtin, text: Value, radix: Option<Value>) -> Flow {
        let (text, radix) = (
            self.bytes(text)?,
            self.int(radix.unwrap_or(Value::Int(10)))?,
        );
        let text = text.trim_ascii().to_str_lossy();
        let number = match builtin {
            _ if text.contains('_') => None,
            Builtin::Int => syntax::integer(&text, radix as u32).map(Value::Int),
            _ => text.parse().ok().map(Value::float),
        };
        number.ok_or_else(|| self.fault("ValueError", format_args!("`{text}` is not a number")))
    }

    fn formatted(&mut self, value: Value, spec: &[u8]) -> Flow {
        let text = self.format_value(value, spec)?;
        self.new_str(text)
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
}
