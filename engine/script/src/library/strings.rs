//! The methods of strings.

use bstr::ByteSlice;

use crate::run::value::Value;
use crate::run::{Arguments, Flow, Machine};
use crate::syntax::Symbol;

pub const METHODS: &str = "capitalize center count decode encode endswith expandtabs find format \
    index isalnum isalpha isdigit islower isspace istitle isupper join ljust lower lstrip \
    partition replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith \
    strip swapcase title translate upper zfill";

const WHITE_SPACE: &[u8] = b" \t\n\r\x0B\x0C";

impl Machine<'_> {
    pub(super) fn string_method(
        &mut self,
        symbol: Symbol,
        name: &str,
        values: &[Value],
        arguments: &Arguments,
    ) -> Flow {
        let text = &*self.read(symbol)?;
        let all =
            |test: fn(&u8) -> bool| Ok(Value::Bool(!text.is_empty() && text.iter().all(test)));
        match (name, values) {
            ("format", _) => self.brace_format(text, values, arguments),
            _ if !arguments.keywords.is_empty() => self.no_method(name),
            ("lower", []) => self.new_str(text.to_ascii_lowercase()),
            ("upper", []) => self.new_str(text.to_ascii_uppercase()),
            ("capitalize" | "title", []) => {
                let starts_word =
                    |at: usize| at == 0 || (name == "title" && !text[at - 1].is_ascii_alphabetic());
                let case = |(at, byte): (usize, &u8)| {
                    if starts_word(at) {
                        byte.to_ascii_uppercase()
                    } else {
                        byte.to_ascii_lowercase()
                    }
                };
                self.new_str(text.iter().enumerate().map(case).collect::<Vec<_>>())
            }
            ("encode" | "decode", _) if text.is_ascii() && self.keeps_ascii(values.first())? => {
                Ok(Value::Str(symbol))
            }
            ("isdigit", []) => all(u8::is_ascii_digit),
            ("isalpha", []) => all(u8::is_ascii_alphabetic),
            ("isalnum", []) => all(u8::is_ascii_alphanumeric),
            ("isspace", []) => all(|byte| WHITE_SPACE.contains(byte)),
            ("isupper", []) => Ok(Value::Bool(
                text == text.to_ascii_uppercase() && text != text.to_ascii_lowercase(),
            )),
            ("islower", []) => Ok(Value::Bool(
                text == text.to_ascii_lowercase() && text != text.to_ascii_uppercase(),
            )),
            ("strip" | "lstrip" | "rstrip", [] | [_]) => {
                let unwanted = values
                    .first()
                    .map_or(Ok(WHITE_SPACE.into()), |&bytes| self.bytes(bytes))?;
                let end = if name == "lstrip" {
                    text.len()
                } else {
                    text.rfind_not_byteset(&unwanted).map_or(0, |at| at + 1)
                };
                let start = if name == "rstrip" {
                    0
                } else {
                    text.find_not_byteset(&unwanted).unwrap_or(end)
                };
                self.new_str(&text[start..end])
            }
            ("startswith" | "endswith", &[affixes]) => {
                let affixes = if let Value::Tuple(_) = affixes {
                    self.items(affixes)?
                } else {
                    vec![affixes]
                };
                let affixes = affixes
                    .into_iter()
                    .map(|affix| self.bytes(affix))
                    .collect::<Flow<Vec<_>>>()?;
                let test = if name == "startswith" {
                    <[u8]>::starts_with
                } else {
                    <[u8]>::ends_with
                };
                Ok(Value::Bool(affixes.iter().any(|affix| test(text, affix))))
            }
            ("find" | "rfind" | "index" | "rindex", &[part]) => {
                let part = self.bytes(part)?;
                let found = match name {
                    "rfind" | "rindex" => text.rfind(part),
                    _ => text.find(part),
                };
                match found {
                    None if name.ends_with("index") => {
                        Err(self.fault("ValueError", "no such substring"))
                    }
                    found => Ok(Value::Int(found.map_or(-1, |at| at as i64))),
                }
            }
            ("count", &[part]) => Ok(Value::Int(text.find_iter(&self.bytes(part)?).count() as i64)),
            ("replace", &[old, new, ref limit @ ..]) => {
                let (old, new, limit) = (
                    self.bytes(old)?,
                    self.bytes(new)?,
                    self.limit(limit.first())?,
                );
                self.allow_size(
                    text.find_iter(&old)
                        .take(limit)
                        .count()
                        .saturating_mul(new.len()),
                )?;
                self.new_str(text.replacen(old, new, limit))
            }
            ("join", &[source]) => self.items(source).and_then(|items| self.join(text, &items)),
            ("zfill" | "ljust" | "rjust" | "center", &[width, ref fill @ ..]) => {
                self.pad(text, name, width, fill.first().copied())
            }
            _ => self.split(text, name, values),
        }
    }

    fn pad(&mut self, text: &[u8], method: &str, width: Value, fill: Option<Value>) -> Flow {
        let width = usize::try_from(self.int(width)?).unwrap_or(0);
        let missing = width.saturating_sub(text.len());
        self.allow_size(missing)?;
        if method == "zfill" {
            let (sign, digits) = text.split_at(usize::from(matches!(text, [b'-' | b'+', ..])));
            return self.new_str([sign, &vec![b'0'; missing], digits].concat());
        }
        let fill = match fill {
            Some(fill) => self.bytes(fill)?.first().copied(),
            None => None,
        };
        let padding = vec![fill.unwrap_or(b' '); missing];
        let (before, after) = padding.split_at(match method {
            "ljust" => 0,
            "rjust" => missing,
            // The odd byte goes in front if the width is odd.
            _ => missing / 2 + (missing & width & 1),
        });
        self.new_str([before, text, after].concat())
    }

    fn keeps_ascii(&mut self, encoding: Option<&Value>) -> Flow<bool> {
        let Some(&encoding) = encoding else {
            return Ok(true);
        };
        let encoding = self.bytes(encoding)?.to_ascii_lowercase();
        Ok(["ascii", "utf-8", "utf8", "cp", "euc", "latin"]
            .iter()
            .any(|known| encoding.starts_with_str(known)))
    }

    /// A count that is unlimited if absent or negative.
    fn limit(&mut self, limit: Option<&Value>) -> Flow<usize> {
        Ok(limit
            .map_or(Ok(-1), |&limit| self.int(limit))?
            .try_into()
            .unwrap_or(usize::MAX))
    }

    fn split(&mut self, text: &[u8], name: &str, values: &[Value]) -> Flow {
        let separator = values
            .first()
            .filter(|&&value| value != Value::None)
            .map(|&value| self.bytes(value))
            .transpose()?;
        let most = self.limit(values.get(1))?.saturating_add(1);
        let pieces: Vec<&[u8]> = match (name, separator.as_deref()) {
            (_, Some([])) => return Err(self.fault("ValueError", "the separator is empty")),
            ("splitlines", None) => text.lines().collect(),
            ("split" | "rsplit", None) if most == usize::MAX => text
                .split(|byte| WHITE_SPACE.contains(byte))
                .filter(|piece| !piece.is_empty())
                .collect(),
            ("split", Some(separator)) => text.splitn_str(most, separator).collect(),
            ("rsplit", Some(separator)) => text
                .rsplitn_str(most, separator)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect(),
            ("partition", Some(separator)) => text
                .split_once_str(separator)
                .map_or(vec![text, b"", b""], |(a, b)| vec![a, separator, b]),
            ("rpartition", Some(separator)) => text
                .rsplit_once_str(separator)
                .map_or(vec![b"", b"", text], |(a, b)| vec![a, separator, b]),
            _ => return self.no_method(name),
        };
        let pieces = pieces
            .into_iter()
            .map(|piece| self.new_str(piece))
            .collect::<Flow<_>>()?;
        match name {
            "partition" | "rpartition" => self.new_sequence(Value::Tuple, pieces),
            _ => self.new_sequence(Value::List, pieces),
        }
    }

    pub(super) fn join(&mut self, separator: &[u8], items: &[Value]) -> Flow {
        let pieces = items
            .iter()
            .map(|&item| self.bytes(item))
            .collect::<Flow<Vec<_>>>()?;
        self.allow_size(separator.len().saturating_mul(pieces.len()))?;
        self.new_str(bstr::join(separator, pieces))
    }
}
