//! One line of a trace, read in a single pass whatever the order of its keys.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, Peek};
use m2parity_engine::{Field, Fields, Key, Mode, Queued, UnknownName, Value, Vec3};
use strum::IntoEnumIterator;

use crate::format::json;

/// The keys that any line may have.
#[derive(Default)]
pub(super) struct Head<'a> {
    pub kind: Cow<'a, str>,
    pub tick: Option<u32>,
    pub ticks: Option<u32>,
    pub actor: Option<Cow<'a, str>>,
}

/// Parses a line. For a `state`, its fields are left in `fields`.
pub(super) fn parse<'a>(
    line: &'a str,
    fields: &mut Vec<(Field, Value<'static>)>,
) -> Result<Head<'a>, String> {
    fields.clear();
    let mut parser = Parser::new(line);
    let parsed = parser.record(fields);
    parsed.map_err(|flaw| flaw.explain(line, parser.json.current_index()))
}

/// A state field's value, as a trace that spelt it so would have it.
pub fn state_value(field: Field, json: &serde_json::Value) -> Value<'static> {
    let text = json.to_string();
    let value = Parser::new(&text).value(field);
    value.unwrap_or_else(|_| Value::Text(text.into()))
}

enum Flaw {
    Syntax(JiterError),
    Content(String),
}

impl From<JiterError> for Flaw {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

impl Flaw {
    /// `read` is how many bytes of the line had been read.
    #[cold]
    fn explain(self, line: &str, read: usize) -> String {
        let (cause, offset) = match self {
            Self::Syntax(error) => (error.error_type.to_string(), error.index),
            Self::Content(cause) => return format!("{cause} (column {read})"),
        };
        let column = offset + 1;
        // `nan` is taken for `null` until its second letter.
        let from_error = line.get(offset.saturating_sub(1)..).unwrap_or_default();
        let near = String::from_iter(from_error.chars().take(5)).to_ascii_lowercase();
        if !line.starts_with('{') {
            let shown = excerpt(line);
            format!("not a JSON record: `{shown}`; logs belong on standard error")
        } else if offset >= line.len() {
            format!("the line is cut short: `{}`", excerpt(line))
        } else if line.contains('\r') {
            "lines end in CR alone; end them in LF or CRLF".into()
        } else if near.contains("nan") || near.contains("inf") {
            format!("JSON has no NaN or infinity; write null (column {column})")
        } else {
            format!("{cause} (column {column})")
        }
    }
}

fn excerpt(line: &str) -> String {
    let shown: String = line.chars().take(80).collect();
    if shown.len() < line.len() {
        shown + "…"
    } else {
        shown
    }
}

struct Parser<'a> {
    line: &'a str,
    json: Jiter<'a>,
}

impl<'a> Parser<'a> {
    fn new(line: &'a str) -> Self {
        let json = Jiter::new(line.as_bytes());
        Self { line, json }
    }

    fn record(&mut self, fields: &mut Vec<(Field, Value<'static>)>) -> Result<Head<'a>, Flaw> {
        let (mut head, mut seen, mut stray) = (Head::default(), Fields::NONE, None);
        let mut next_key = self.json.next_object()?;
        while let Some(key) = next_key {
            match key {
                "tick" => head.tick = Some(self.count()?),
                "ticks" => head.ticks = Some(self.count()?),
                "type" => head.kind = self.text()?,
                "actor" => head.actor = self.text_or_null()?,
                _ if !matches!(&*head.kind, "" | "state") => self.json.next_skip()?,
                _ => match key.parse::<Field>() {
                    Ok(field) if seen.contains(field) => {
                        return Err(Flaw::Content(format!("duplicate field `{field}`")));
                    }
                    Ok(field) => {
                        seen.insert(field);
                        fields.push((field, self.value(field)?));
                    }
                    Err(_) => {
                        stray = Some(key.to_owned());
                        self.json.next_skip()?;
                    }
                },
            }
            next_key = self.json.next_key()?;
        }
        self.json.finish()?;
        if head.kind.is_empty() {
            return Err(Flaw::Content("missing field `type`".into()));
        }
        if let Some(key) = stray.filter(|_| head.kind == "state") {
            let unknown = UnknownName::among("state field", &key, Field::iter().map(<&str>::from));
            return Err(Flaw::Content(unknown.to_string()));
        }
        Ok(head)
    }

    #[inline]
    fn count(&mut self) -> Result<u32, Flaw> {
        json::as_count(self.json.next_float()?).map_err(Flaw::Content)
    }

    /// Borrowed from the line, unless it has escapes.
    #[inline]
    fn text(&mut self) -> Result<Cow<'a, str>, Flaw> {
        let text = self.json.next_str()?;
        Ok(match offset_in(self.line, text) {
            Some(start) => self.line[start..start + text.len()].into(),
            None => text.to_owned().into(),
        })
    }

    #[inline]
    fn text_or_null(&mut self) -> Result<Option<Cow<'a, str>>, Flaw> {
        if self.json.peek()? == Peek::Null {
            self.json.known_null()?;
            return Ok(None);
        }
        self.text().map(Some)
    }

    /// Any JSON value. One that the field cannot have is kept as text, to show as a difference.
    #[inline]
    fn value(&mut self, field: Field) -> Result<Value<'static>, Flaw> {
        Ok(match self.json.peek()? {
            Peek::Null => self.json.known_null().map(|()| Value::Null)?,
            peek @ (Peek::True | Peek::False) => self.json.known_bool(peek)?.into(),
            Peek::String => named_value(field, self.json.known_str()?),
            Peek::Array | Peek::Object => self.compound_value(field)?,
            peek => (self.json.known_float(peek)? as f32).into(),
        })
    }

    fn compound_value(&mut self, field: Field) -> Result<Value<'static>, Flaw> {
        if field != Field::Queue {
            let mut attempt = self.json.clone();
            if let Some(point) = point(&mut attempt) {
                self.json = attempt;
                return Ok(point.into());
            }
        }
        let start = self.json.current_index();
        self.json.next_skip()?;
        let text = &self.line[start..self.json.current_index()];
        if field == Field::Queue
            && let Ok(queue) = serde_json::from_str::<Vec<Queued>>(text)
        {
            return Ok(Value::Queue(queue.into()));
        }
        let compact = serde_json::from_str::<serde_json::Value>(text).map(|it| it.to_string());
        Ok(Value::Text(compact.unwrap_or_else(|_| text.into()).into()))
    }
}

/// Where a part begins, if it is a slice of the whole.
fn offset_in(whole: &str, part: &str) -> Option<usize> {
    let offset = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    (offset < whole.len()).then_some(offset)
}

fn named_value(field: Field, text: &str) -> Value<'static> {
    let named = match field {
        Field::Mode => Mode::from_trace(text).map(Value::Mode),
        Field::Motion => Key::from_trace(text).map(Value::Key),
        Field::Play => text.parse().ok().map(Value::Play),
        _ => None,
    };
    named.unwrap_or_else(|| Value::Text(text.to_owned().into()))
}

/// Nothing unless a list of three numbers comes next.
fn point(json: &mut Jiter) -> Option<Vec3> {
    let mut axes = [0.0; 3];
    let mut next = json.next_array().ok()?;
    for axis in &mut axes {
        *axis = match next? {
            // JSON writes a number that is not finite as null.
            Peek::Null => json.known_null().map(|()| f32::NAN).ok()?,
            peek => json.known_float(peek).ok()? as f32,
        };
        next = json.array_step().ok()?;
    }
    next.is_none().then(|| axes.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(fields: &str) -> Result<Vec<Value<'static>>, String> {
        let (line, mut read) = (format!(r#"{{"type":"state",{fields}}}"#), Vec::new());
        parse(&line, &mut read)?;
        Ok(read.into_iter().map(|(_, value)| value).collect())
    }

    #[test]
    fn only_a_number_that_json_lacks_is_called_one() {
        for word in [
            "nan",
            "-nan",
            "NaN",
            "inf",
            "-inf",
            "Infinity",
            "[0, nan, 0]",
        ] {
            let cause = state(&format!(r#""at":{word}"#)).unwrap_err();
            assert!(cause.contains("write null"), "{word}: {cause}");
        }
        let cause = state(r#""actor":"banana","time":?"#).unwrap_err();
        assert_eq!(cause, "expected value (column 41)");
    }

    #[test]
    fn a_value_that_its_field_cannot_have_is_kept_as_text() {
        let values = state(r#""at":[1, 2],"target":[1, 2, 3],"queue":{"a": 1}"#).unwrap();
        let (point, text) = (Vec3::new(1.0, 2.0, 3.0), |it: &'static str| {
            Value::Text(it.into())
        });
        assert_eq!(values, [text("[1,2]"), point.into(), text(r#"{"a":1}"#)]);
    }
}
