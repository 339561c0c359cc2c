//! JSON as traces and the protocol spell it.

use std::io::{self, Write};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::ser::{CompactFormatter, Formatter};

/// Writes `3` for 3.0, as the goldens do.
struct WholeNumbers;

impl Formatter for WholeNumbers {
    fn write_f32<W: ?Sized + Write>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        match value as i32 {
            whole if whole as f32 == value && whole != i32::MAX => self.write_i32(writer, whole),
            _ => CompactFormatter.write_f32(writer, value),
        }
    }
}

pub fn append(buffer: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(
        buffer,
        WholeNumbers,
    ));
    written.expect("our types have text keys, and a vector takes any number of bytes");
}

pub fn to_string(value: &(impl Serialize + ?Sized)) -> String {
    let mut buffer = Vec::with_capacity(128);
    append(&mut buffer, value);
    String::from_utf8(buffer).expect("JSON is UTF-8")
}

/// Unlike `serde_json::to_value`, keeps a 32-bit 0.1 as 0.1.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> serde_json::Value {
    serde_json::from_str(&to_string(value)).expect("what we write, we can read")
}

pub fn to_pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have text keys") + "\n"
}

/// A count, which a writer that has only doubles may spell `3.0`.
pub fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    as_count(f64::deserialize(deserializer)?).map_err(de::Error::custom)
}

#[inline]
pub fn as_count(number: f64) -> Result<u32, String> {
    let whole = number as u32;
    if f64::from(whole) == number {
        Ok(whole)
    } else {
        Err(format!("expected a whole number, not {number}"))
    }
}
