//! Values as text: `str`, `repr`, `%` and `format`.

use bstr::ByteSlice;

use crate::run::value::Value;
use crate::run::{Arguments, Flow, Machine};
use crate::syntax::Symbol;

/// How to write one value. `%` and `format` spell the same options differently.
#[derive(Default)]
struct Spec {
    fill: Option<u8>,
    align: Option<u8>,
    sign: Option<u8>,
    radix_prefix: bool,
    width: usize,
    precision: Option<usize>,
    kind: Option<u8>,
}

fn take_any(text: &mut &[u8], wanted: &[u8]) -> Option<u8> {
    text.first().filter(|byte| wanted.contains(byte))?;
    text.split_off_first().copied()
}

fn take_number(text: &mut &[u8]) -> usize {
    let digits = std::iter::from_fn(|| take_any(text, b"0123456789"));
    digits.fold(0, |number, digit| {
        number
            .saturating_mul(10)
            .saturating_add(usize::from(digit - b'0'))
    })
}

impl Machine<'_> {
    pub(super) fn str_of(&mut self, value: Value) -> Flow<Vec<u8>> {
        match value {
            Value::Str(text) => Ok(self.read(text)?.to_vec()),
            // Python 2 shows twelve significant digits.
            Value::Float(number) => self.repr(Value::float(
                format!("{:.11e}", number.0).parse().unwrap_or(number.0),
            )),
            _ if let Some(method) = self.special_method(value, "__str__")? => {
                let text = self.call(method, Arguments::default())?;
                Ok(self.bytes(text)?.to_vec())
            }
            _ => self.repr(value),
        }
    }

    pub(super) fn repr(&mut self, value: Value) -> Flow<Vec<u8>> {
        self.rely_on(value)?;
        Ok(match self.known(value)? {
            Value::None => "None".into(),
            Value::Bool(flag) => if flag { "True" } else { "False" }.into(),
            Value::Int(number) | Value::Stub(_, number) => number.to_string().into(),
            Value::Float(number) if number.0 == 0.0 || (1e-4..1e11).contains(&number.0.abs()) => {
                format!("{:?}", number.0).into()
            }
            Value::Str(text) if !self.symbols.bytes(text).contains(&b'\'') => {
                format!("'{}'", self.read(text)?.escape_ascii())
                    .replace("\\\"", "\"")
                    .into()
            }
            Value::Tuple(_) | Value::List(_) => {
                let items = self
                    .items(value)?
                    .into_iter()
                    .map(|item| self.nested(|this| this.repr(item)));
                let items = items.collect::<Flow<Vec<_>>>()?;
                let (open, close) = match (value, items.len()) {
                    (Value::List(_), _) => ("[", "]"),
                    (_, 1) => ("(", ",)"),
                    _ => ("(", ")"),
                };
                [open.as_bytes(), &bstr::join(", ", items), close.as_bytes()].concat()
            }
            _ => {
                return Err(
                    self.unsupported(format_args!("the text of this {}", value.type_name()))
                );
            }
        })
    }

    pub fn percent_format(&mut self, template: Symbol, operand: Value) -> Flow {
        let mut values = if let Value::Tuple(_) = operand {
            self.items(operand)?
        } else {
            vec![operand]
        }
        .into_iter();
        let mut next = |this: &mut Self| {
            values.next().ok_or_else(|| match operand {
                Value::Stub(..) => this.mismatch(operand, "a tuple"),
                _ => this.fault("TypeError", "too few values for the format"),
            })
        };
        let (mut rest, mut output) = (&*self.read(template)?, Vec::new());
        while let Some((plain, after)) = rest.split_once_str("%") {
            output.extend_from_slice(plain);
            rest = after;
            let mut named = None;
            if let Some((name, after)) = rest
                .strip_prefix(b"(")
                .and_then(|rest| rest.split_once_str(")"))
            {
                named = Some(
                    self.new_str(name)
                        .and_then(|name| self.item(operand, name))?,
                );
                rest = after;
            }
            let flags: Vec<u8> = std::iter::from_fn(|| take_any(&mut rest, b"-+ #0")).collect();
            let mut number = |this: &mut Self, rest: &mut &[u8]| match take_any(rest, b"*") {
                Some(_) => usize::try_from(next(this).and_then(|value| this.int(value))?)
                    .map_err(|_| this.unsupported("a negative width")),
                None => Ok(take_number(rest)),
            };
            let width = number(self, &mut rest)?;
            let precision = take_any(&mut rest, b".")
                .map(|_| number(self, &mut rest))
                .transpose()?;
            take_any(&mut rest, b"hlL");
            let kind = *rest
                .split_off_first()
                .ok_or_else(|| self.fault("ValueError", "the format ends too soon"))?;
            if kind == b'%' {
                output.push(kind);
                continue;
            }
            let align = match (
                flags.contains(&b'-'),
                flags.contains(&b'0') && !b"src".contains(&kind),
            ) {
                (true, _) => b'<',
                (_, true) => b'=',
                _ => b'>',
            };
            let sign = b"+ ".iter().copied().find(|sign| flags.contains(sign));
            let (fill, radix_prefix) = ((align == b'=').then_some(b'0'), flags.contains(&b'#'));
            let spec = Spec {
                fill,
                align: Some(align),
                sign,
                radix_prefix,
                width,
                precision,
                kind: Some(kind),
            };
            let value = named.map_or_else(|| next(self), Ok)?;
            output.extend(self.write(value, &spec)?);
            self.allow_size(output.len())?;
        }
        if values.len() > 0 && !matches!(operand, Value::Dict(_)) {
            return Err(self.fault("TypeError", "too many values for the format"));
        }
        self.new_str([&output, rest].concat())
    }

    pub(super) fn brace_format(
        &mut self,
        mut rest: &[u8],
        values: &[Value],
        arguments: &Arguments,
    ) -> Flow {
        let (mut output, mut automatic) = (Vec::new(), 0..);
        while let Some(at) = rest.find_byteset(b"{}") {
            if rest.get(at + 1) == Some(&rest[at]) {
                output.extend_from_slice(&rest[..=at]);
                rest = &rest[at + 2..];
                continue;
            }
            output.extend_from_slice(&rest[..at]);
            let field = rest[at..]
                .strip_prefix(b"{")
                .and_then(|rest| rest.split_once_str("}"));
            let (field, after) = field
                .ok_or_else(|| self.fault("ValueError", "a brace in the format has no partner"))?;
            let (field, spec) = field.split_once_str(":").unwrap_or((field, b""));
            let (name, conversion) = field.split_once_str("!").unwrap_or((field, b""));
            let name = name.to_str_lossy();
            let index = if name.is_empty() {
                automatic.next()
            } else {
                name.parse::<usize>().ok()
            };
            let value = index.map_or_else(
                || self.keyword(arguments, &name),
                |index| values.get(index).copied(),
            );
            let mut value =
                value.ok_or_else(|| self.unsupported(format_args!("the field `{{{name}}}`")))?;
            if let Some(&kind) = conversion.first() {
                value = self
                    .write(
                        value,
                        &Spec {
                            kind: Some(kind),
                            ..Spec::default()
                        },
                    )
                    .and_then(|text| self.new_str(text))?;
            }
            output.extend(self.format_value(value, spec)?);
            self.allow_size(output.len())?;
            rest = after;
        }
        self.new_str([&output, rest].concat())
    }

    pub(super) fn format_value(&mut self, value: Value, mut text: &[u8]) -> Flow<Vec<u8>> {
        let mut spec = Spec::default();
        if let [fill, b'<' | b'>' | b'^' | b'=', ..] = *text {
            (spec.fill, text) = (Some(fill), &text[1..]);
        }
        spec.align = take_any(&mut text, b"<>^=");
        spec.sign = take_any(&mut text, b"+- ").filter(|&sign| sign != b'-');
        spec.radix_prefix = take_any(&mut text, b"#").is_some();
        if let Some(zero) = take_any(&mut text, b"0") {
            (spec.fill, spec.align) = (spec.fill.or(Some(zero)), spec.align.or(Some(b'=')));
        }
        spec.width = take_number(&mut text);
        spec.precision = take_any(&mut text, b".").map(|_| take_number(&mut text));
        spec.kind = text
            .split_off_first()
            .copied()
            .or(matches!(value, Value::Int(_)).then_some(b'd'));
        spec.align.get_or_insert(if value.as_float().is_some() {
            b'>'
        } else {
            b'<'
        });
        if !text.is_empty()
            || (spec.kind.is_none() && spec.precision.is_some() && value.as_float().is_some())
        {
            return Err(self.unsupported("this format"));
        }
        self.write(value, &spec)
    }

    fn write(&mut self, value: Value, spec: &Spec) -> Flow<Vec<u8>> {
        self.allow_size(spec.width)?;
        let (lead, body) = match spec.kind.unwrap_or(b's') {
            kind @ (b's' | b'r') => {
                let mut text = if kind == b's' {
                    self.str_of(value)?
                } else {
                    self.repr(value)?
                };
                text.truncate(spec.precision.unwrap_or(usize::MAX));
                (String::new(), text)
            }
            b'c' if let Some(code) = value.as_int() => (String::new(), vec![code as u8]),
            b'c' => (String::new(), self.bytes(value)?.to_vec()),
            kind => self
                .digits(value, kind, spec)
                .map(|(lead, digits)| (lead, digits.into_bytes()))?,
        };
        let padding =
            vec![spec.fill.unwrap_or(b' '); spec.width.saturating_sub(lead.len() + body.len())];
        let (before, after) = padding.split_at(match spec.align {
            Some(b'=') => return Ok([lead.as_bytes(), &padding, &body].concat()),
            Some(b'<') => 0,
            Some(b'^') => padding.len() / 2,
            _ => padding.len(),
        });
        Ok([before, lead.as_bytes(), &body, after].concat())
    }

    /// A number's sign and prefix, and its digits.
    fn digits(&mut self, value: Value, kind: u8, spec: &Spec) -> Flow<(String, String)> {
        let number = self.float(value)?;
        let whole = value.as_int().unwrap_or(number as i64);
        let (size, least) = (whole.unsigned_abs(), spec.precision.unwrap_or(0));
        let (prefix, digits) = match kind {
            _ if least > 100 => return Err(self.unsupported("so high a precision")),
            b'd' | b'i' | b'u' => ("", format!("{size:0least$}")),
            b'x' => ("0x", format!("{size:0least$x}")),
            b'X' => ("0X", format!("{size:0least$X}")),
            b'o' if !spec.radix_prefix => ("", format!("{size:0least$o}")),
            b'b' => ("0b", format!("{size:0least$b}")),
            b'f' | b'F' => (
                "",
                format!("{:.*}", spec.precision.unwrap_or(6), number.abs()),
            ),
            _ => return Err(self.unsupported(format_args!("the format `{}`", kind.escape_ascii()))),
        };
        let is_negative = if b"fF".contains(&kind) {
            number < 0.0
        } else {
            whole < 0
        };
        let sign = if is_negative {
            Some('-')
        } else {
            spec.sign.map(char::from)
        };
        Ok((
            sign.into_iter()
                .chain(prefix.chars().filter(|_| spec.radix_prefix))
                .collect(),
            digits,
        ))
    }
}
