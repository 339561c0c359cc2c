//! A difference, as the timeline marks it.

use serde::Serialize;

use super::track::Track;
use crate::judge::compare::{Difference, Reading, Signal};

/// A difference, in the lane of its actor.
#[derive(Serialize)]
pub struct Mark {
    tick: u32,
    until: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_cause: bool,
    signal: String,
    /// The places of its records in the golden's track and in the subject's.
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<[Option<usize>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong_field: Option<String>,
}

impl Mark {
    pub fn of(difference: &Difference, is_cause: bool, golden: &Track, subject: &Track) -> Self {
        let place_in = |track: &Track, reading: &Option<Reading>| match reading {
            Some(Reading::Record(line)) => track.place_of(line),
            _ => None,
        };
        Self {
            tick: difference.tick,
            until: difference.until,
            is_cause,
            signal: signal_of(difference),
            records: difference.record().map(|_| {
                [
                    place_in(golden, &difference.expected),
                    place_in(subject, &difference.actual),
                ]
            }),
            wrong_field: difference.wrong_field().map(String::from),
        }
    }
}

/// A state field's name, or a record's type.
pub fn signal_of(difference: &Difference) -> String {
    match difference.signal {
        Signal::Record(Some(kind)) => kind.to_string(),
        _ => difference.what(),
    }
}
