//! One line of a trace, read in a single pass whatever the order of its keys.

use std::borrow::Cow;
use std::fmt;

use m2parity_engine::{Field, Key, Mode, Queued, UnknownName, Value, Vec3};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use strum::IntoEnumIterator;

use crate::error::without_position;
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
    let mut deserializer = serde_json::Deserializer::from_str(line);
    let parsed = deserializer
        .deserialize_map(LineVisitor(fields))
        .and_then(|head| deserializer.end().map(|()| head));
    parsed.map_err(|error| explain(line, &error))
}

fn explain(line: &str, error: &serde_json::Error) -> String {
    let column = error.column();
    let from_error = line.get(column.saturating_sub(1)..).unwrap_or_default();
    let not_numbers = ["NaN", "nan", "Inf", "inf"];
    if error.is_eof() {
        format!("the line is cut short: `{}`", excerpt(line))
    } else if !line.starts_with('{') {
        let shown = excerpt(line);
        format!("not a JSON record: `{shown}`; logs belong on standard error")
    } else if line.contains('\r') {
        "lines end in CR alone; end them in LF or CRLF".into()
    } else if not_numbers.iter().any(|word| from_error.starts_with(word)) {
        format!("JSON has no NaN or infinity; write null (column {column})")
    } else {
        format!("{} (column {column})", without_position(error))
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

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Count(#[serde(deserialize_with = "json::whole")] u32);

struct LineVisitor<'f>(&'f mut Vec<(Field, Value<'static>)>);

impl<'de> Visitor<'de> for LineVisitor<'_> {
    type Value = Head<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Head<'de>, A::Error> {
        let (mut head, mut stray) = (Head::default(), None);
        while let Some(Text(key)) = map.next_key()? {
            match &*key {
                "tick" => head.tick = Some(map.next_value::<Count>()?.0),
                "actor" => head.actor = map.next_value::<Option<Text>>()?.map(|text| text.0),
                "type" => head.kind = map.next_value::<Text>()?.0,
                "ticks" => head.ticks = Some(map.next_value::<Count>()?.0),
                _ if !matches!(&*head.kind, "" | "state") => _ = map.next_value::<IgnoredAny>()?,
                _ => match key.parse::<Field>() {
                    Ok(field) if self.0.iter().any(|&(seen, _)| seen == field) => {
                        return Err(de::Error::duplicate_field(field.into()));
                    }
                    Ok(field) => {
                        self.0.push((field, map.next_value_seed(ValueOf(field))?));
                    }
                    Err(_) => stray = Some(map.next_value::<IgnoredAny>().map(|_| key)?),
                },
            }
        }
        match stray {
            _ if head.kind.is_empty() => Err(de::Error::missing_field("type")),
            Some(key) if head.kind == "state" => Err(de::Error::custom(UnknownName::among(
                "state field",
                &key,
                Field::iter().map(<&str>::from),
            ))),
            _ => Ok(head),
        }
    }
}

/// Reads any JSON value.
/// One that the field cannot have is kept as text, so that it shows as a difference.
struct ValueOf(Field);

impl<'de> DeserializeSeed<'de> for ValueOf {
    type Value = Value<'static>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// A state field's value, as a trace that spelt it so would have it.
pub fn state_value(field: Field, json: &serde_json::Value) -> Value<'static> {
    ValueOf(field)
        .deserialize(json)
        .unwrap_or_else(|_| foreign(json))
}

fn foreign(value: &serde_json::Value) -> Value<'static> {
    Value::Text(value.to_string().into())
}

impl<'de> Visitor<'de> for ValueOf {
    type Value = Value<'static>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok((number as f32).into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        let named = match self.0 {
            Field::Mode => Mode::from_trace(text).map(Value::Mode),
            Field::Motion => Key::from_trace(text).map(Value::Key),
            Field::Play => text.parse().ok().map(Value::Play),
            _ => None,
        };
        Ok(named.unwrap_or_else(|| Value::Text(text.to_owned().into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        let list = serde_json::Value::deserialize(SeqAccessDeserializer::new(items))?;
        let typed = match self.0 {
            Field::Queue => {
                Vec::<Queued>::deserialize(&list).map(|queue| Value::Queue(queue.into()))
            }
            // JSON writes a number that is not finite as null.
            _ => <[Option<f32>; 3]>::deserialize(&list)
                .map(|axes| Vec3::from(axes.map(|axis| axis.unwrap_or(f32::NAN))).into()),
        };
        Ok(typed.unwrap_or_else(|_| foreign(&list)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        serde_json::Value::deserialize(MapAccessDeserializer::new(map))
            .map(|object| foreign(&object))
    }
}
