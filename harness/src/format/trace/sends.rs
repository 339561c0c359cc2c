//! `send` records that are spelt as the bytes which were sent.

use std::sync::Arc;

use m2parity_engine::{Observer, Record, RecordType, Roster, SentPacket};
use serde_json::{Value, json};

use super::{Line, Recorder};
use crate::format::wire::{self, BadBytes};

/// What a recorder does with the `send`s that it is given.
#[derive(Clone, Default)]
pub(crate) enum Sends {
    #[default]
    Keep,
    /// Turns a line with `bytes` into the records of the packets in them.
    Decode(Arc<Roster>),
    /// Writes a record as its bytes at this time of the server's.
    Encode(Arc<Roster>, u32),
}

impl Sends {
    /// For a subject's traces of a case with these characters, if it has any.
    pub fn decoding(roster: Option<Roster>) -> Self {
        roster.map_or(Self::Keep, |roster| Self::Decode(roster.into()))
    }
}

impl Recorder {
    /// Records a line that a subject wrote.
    pub(super) fn read_record(&mut self, actor: Option<&str>, kind: &str, text: &str) {
        let kind = kind.parse().ok();
        if kind == Some(RecordType::Send)
            && let Sends::Decode(roster) = self.sends.clone()
            && let Ok(Value::Object(mut fields)) = serde_json::from_str(text)
            && let Some(bytes) = fields.remove("bytes")
        {
            return self.decode_send(actor, &bytes, &roster);
        }
        self.push_line(actor, kind, text.into());
    }

    /// Bad bytes become a `send` that agrees with no golden's, and whose `packet` says why.
    fn decode_send(&mut self, actor: Option<&str>, spelt: &Value, roster: &Roster) {
        let main = roster.entries().iter().find(|entry| entry.main);
        let actor = actor.or(main.map(|main| &*main.id));
        let bytes = match spelt {
            Value::String(hex) => wire::from_hex(hex),
            _ => Err(BadBytes {
                offset: 0,
                field: "the hex",
                cause: "`bytes` is text, with two hex digits for each".into(),
            }),
        };
        let record = |packet: SentPacket| self.record(actor, &Record::Send(packet));
        if let Err(bad) = bytes.and_then(|bytes| wire::decode_sent(&bytes, roster, record)) {
            self.push_send(actor, "packet", format!("{BAD_BYTES} {bad}"));
        }
    }

    pub(super) fn push_send(&mut self, actor: Option<&str>, key: &str, value: String) {
        let line = json!({ "tick": self.trace.ticks, "actor": actor, "type": "send", key: value });
        self.push_line(actor, Some(RecordType::Send), line.to_string().into());
    }
}

const BAD_BYTES: &str = "bad bytes";

impl Line {
    /// What was wrong with the bytes, if this stands for a `send` that could not be decoded.
    pub(crate) fn bad_bytes(&self) -> Option<String> {
        let packet = self.fields().remove("packet")?;
        let text = packet.as_str()?;
        text.starts_with(BAD_BYTES).then(|| text.into())
    }
}
