//! What can be wrong with a pack's files.

use std::fmt;
use std::path::PathBuf;

/// The most entries that a file may declare in one count, and the most rows of a motion list.
pub const MAX_COUNT: usize = 4096;
/// The most events of one motion.
pub const MAX_EVENTS: usize = 256;
/// The most groups within one another.
pub const MAX_NESTING: usize = 64;

/// Something wrong with a file of the pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceError {
    /// As a message shows it.
    pub file: PathBuf,
    /// As an editor counts them, from 1.
    pub line: Option<u32>,
    /// What is wrong, and what to do.
    pub cause: String,
}

impl ResourceError {
    pub(super) fn new(
        file: impl Into<PathBuf>,
        line: Option<u32>,
        cause: impl fmt::Display,
    ) -> Self {
        Self {
            file: file.into(),
            line,
            cause: cause.to_string(),
        }
    }
}

impl fmt::Display for ResourceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for ResourceError {}

/// Why a text resource does not load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// In bytes.
    pub offset: usize,
    /// What is wrong there.
    pub cause: Cause,
    /// The client would read uninitialised memory or crash, rather than reject the file.
    pub undefined: bool,
}

impl Failure {
    pub(super) fn rejected(offset: usize, cause: Cause) -> Self {
        Self {
            offset,
            cause,
            undefined: false,
        }
    }

    pub(super) fn undefined(offset: usize, cause: Cause) -> Self {
        Self::rejected(offset, cause).into_undefined()
    }

    pub(super) fn into_undefined(self) -> Self {
        Self {
            undefined: true,
            ..self
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        if self.undefined {
            f.write_str("; what the client does with this is undefined, so mend the file")?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}

/// What is wrong with a text resource.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum Cause {
    #[error("the file lacks `{0}`")]
    FileLacks(String),
    #[error("group `{group}` lacks `{what}`")]
    GroupLacks { group: String, what: String },
    #[error("`{0}` has the wrong number of values")]
    WrongValueCount(String),
    #[error("`{key}` is {count}; it must be from 0 to the limit of {MAX_COUNT}")]
    CountOutOfRange { key: String, count: i32 },
    #[error("`HitDataCount` is {declared}, but {found} groups follow")]
    TooFewWindows { declared: usize, found: usize },
    #[error("`HitPosition` ends in a partial sample; each has seven numbers")]
    PartialSample,
    #[error("a motion has at most {MAX_EVENTS} events")]
    TooManyEvents,
    #[error("`MotionEventType` {0} is not one that 40250 knows (1, 2 and 4 to 10)")]
    UnknownEventType(i32),
    #[error("`StartingTime` is negative")]
    NegativeTime,
    #[error("`{0}` needs exactly a time and a file")]
    MalformedSound(String),
    #[error("`SmokeFileName` must hold pairs whose first value is 0 to 3")]
    MalformedSmoke,
    #[error("a group ends here with its braces unbalanced")]
    Unbalanced,
    #[error("groups are nested deeper than the limit of {MAX_NESTING}")]
    NestedTooDeep,
}
