//! Why a text resource does not load, in words that can be translated.

use m2parity_engine::resource::{Cause, MAX_COUNT, MAX_EVENTS, MAX_NESTING};

use crate::words::{Phrase, phrase};

pub fn describe(cause: &Cause) -> Phrase {
    match cause {
        Cause::FileLacks(what) => phrase!("lint.cause.file-lacks", what),
        Cause::GroupLacks { group, what } => phrase!("lint.cause.group-lacks", group, what),
        Cause::WrongValueCount(key) => phrase!("lint.cause.value-count", key),
        Cause::CountOutOfRange { key, count } => {
            phrase!("lint.cause.count", key, count, limit = MAX_COUNT)
        }
        Cause::TooFewWindows { declared, found } => phrase!("lint.cause.windows", declared, found),
        Cause::PartialSample => phrase!("lint.cause.partial-sample"),
        Cause::TooManyEvents => phrase!("lint.cause.events", limit = MAX_EVENTS),
        Cause::UnknownEventType(number) => phrase!("lint.cause.event-type", number),
        Cause::NegativeTime => phrase!("lint.cause.negative-time"),
        Cause::MalformedSound(key) => phrase!("lint.cause.sound", key),
        Cause::MalformedSmoke => phrase!("lint.cause.smoke"),
        Cause::Unbalanced => phrase!("lint.cause.unbalanced"),
        Cause::NestedTooDeep => phrase!("lint.cause.nesting", limit = MAX_NESTING),
    }
}
