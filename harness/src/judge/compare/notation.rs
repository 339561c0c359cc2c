//! A difference in the notation of traces, which is the same in every language. The report's JSON,
//! the baseline and error messages use it; `report::difference` has the sentences.

use std::fmt;

use serde::Serialize;

use super::{Claim, Difference, Failure, Reading, Shape, Signal};
use crate::format::json;
use crate::format::trace::Line;

/// The most of a value that is shown.
const SHOWN_CHARS: usize = 300;

fn shortened(value: &serde_json::Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

impl Line {
    /// Its JSON without the tick and the actor.
    pub fn brief(&self) -> String {
        let mut fields = self.fields();
        fields.retain(|key, _| key != "tick" && key != "actor");
        shortened(&fields.into())
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Actor => f.write_str("actor"),
            Self::NormalisedTime => f.write_str("normalised time"),
            Self::Count(record) => write!(f, "count of {}", json::to_string(record)),
            Self::Entries(motion) => write!(f, "entries of {motion}"),
            Self::Entry(motion) => write!(f, "entry of {motion}"),
            Self::Exit(motion) => write!(f, "exit of {motion}"),
            Self::Worlds => f.write_str("worlds"),
            Self::Actors => f.write_str("actors"),
            Self::Vars => f.write_str("vars"),
            Self::Shown => f.write_str("shown"),
            Self::Hook(hook) => f.write_str(hook),
        }
    }
}

impl Shape {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Late(_) => "late",
            Self::Early(_) => "early",
            Self::Swapped => "swapped",
            Self::WrongValue | Self::WrongField(_) => "wrong",
        }
    }
}

impl Difference {
    /// A state field (`frame`), a record's field (`play.variant`), `record`, `ticks` or a claim.
    pub fn what(&self) -> String {
        match (&self.signal, &self.shape) {
            (Signal::State(field), _) => field.to_string(),
            (Signal::Record(Some(kind)), Shape::WrongField(mismatch)) => {
                format!("{kind}.{}{}", mismatch.field, mismatch.within)
            }
            (Signal::Record(_), _) => "record".into(),
            (Signal::Ticks, _) => "ticks".into(),
            (Signal::Claim(claim), _) => claim.to_string(),
        }
    }

    /// What the golden and the subject have of [`Self::what`] in its tick.
    pub fn sides(&self) -> [Option<String>; 2] {
        let [expected, actual] = [&self.expected, &self.actual].map(|side| {
            side.as_ref().map(|reading| match reading {
                Reading::Record(line) => self.spell_record(line),
                Reading::State(value) => json::to_string(value),
                Reading::Stated(text) => text.clone(),
            })
        });
        match (&self.signal, &self.shape) {
            (Signal::Record(Some(_)), Shape::WrongField(mismatch)) => {
                [&mismatch.expected, &mismatch.actual].map(|side| side.as_ref().map(shortened))
            }
            (Signal::Record(_), Shape::Late(_)) => [expected, None],
            (Signal::Record(_), Shape::Early(_)) => [None, actual],
            _ => [expected, actual],
        }
    }

    fn spell_record(&self, line: &Line) -> String {
        match line.fields().get("actor").and_then(|actor| actor.as_str()) {
            Some(other) if Some(other) != self.actor.as_deref() => {
                format!("{} of {other}", line.brief())
            }
            _ => line.brief(),
        }
    }

    /// All but the tick.
    pub fn without_tick(&self) -> String {
        let actor = self.actor.as_ref().map(|actor| format!("{actor}, "));
        let [expected, actual] = self.sides().map(|side| side.unwrap_or("nothing".into()));
        format!(
            "{}{}: expected {expected}, got {actual}",
            actor.unwrap_or_default(),
            self.what()
        )
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "tick {}, {}", self.tick, self.without_tick())
    }
}

impl Serialize for Difference {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Spelt<'a> {
            tick: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            actor: Option<&'a str>,
            what: String,
            expected: Option<String>,
            actual: Option<String>,
            shape: &'static str,
            #[serde(skip_serializing_if = "Option::is_none")]
            by_ticks: Option<u32>,
        }
        let [expected, actual] = self.sides();
        let spelt = Spelt {
            tick: self.tick,
            actor: self.actor.as_deref(),
            what: self.what(),
            expected,
            actual,
            shape: self.shape.name(),
            by_ticks: match self.shape {
                Shape::Late(ticks) | Shape::Early(ticks) => Some(ticks),
                _ => None,
            },
        };
        spelt.serialize(serializer)
    }
}

impl Serialize for Failure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Spelt<'a> {
            #[serde(flatten)]
            first: &'a Difference,
            later_ticks: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            note: Option<&'a str>,
        }
        let spelt = Spelt {
            first: &self.first,
            later_ticks: self.later_ticks,
            line: self.line,
            note: self.note.as_deref(),
        };
        spelt.serialize(serializer)
    }
}
