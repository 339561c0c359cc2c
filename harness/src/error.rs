//! Errors: a kind, a location and a cause, put into words only at the end.

use std::fmt::{self, Display};
use std::io;
use std::path::PathBuf;

use m2parity_engine::Fault;
use m2parity_engine::resource::ResourceError;
use serde::Serialize;

/// A value, or an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What an error is about, which decides who has to mend it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The command line, or a config, baseline or manifest.
    Usage,
    /// A file could not be read or written.
    Io,
    /// A case is not valid.
    Case,
    /// A golden, or a trace given to `diff`.
    Trace,
    /// A pack's file is past a limit, or cannot be read.
    Resource,
    /// A golden no longer belongs to its case or assets.
    Stale,
    /// A subject broke the protocol or the trace format.
    Protocol,
    /// A subject crashed, hung or gave up.
    Subject,
    /// Ctrl-C.
    Interrupted,
    /// Whoever was reading our output has gone.
    ClosedPipe,
}

/// What went wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    /// What it is about.
    pub kind: Kind,
    /// The file at fault, if one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The line of that file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What is wrong, and how to mend it.
    pub cause: String,
}

impl Kind {
    /// An error of this kind, without a place.
    pub fn error(self, cause: impl Display) -> Error {
        Error {
            kind: self,
            file: None,
            line: None,
            cause: cause.to_string(),
        }
    }

    /// Whether the subject is to blame, rather than the suite or the user's settings.
    pub fn is_subjects(self) -> bool {
        matches!(self, Self::Protocol | Self::Subject)
    }
}

impl Error {
    /// For `map_err` on an operation on a file.
    pub fn io<E: Display>(file: impl Into<PathBuf>) -> impl FnOnce(E) -> Self {
        |cause| Kind::Io.error(cause).in_file(file)
    }

    /// For `map_err` on a write to standard output or a peer.
    pub fn output(cause: io::Error) -> Self {
        let kind = if cause.kind() == io::ErrorKind::BrokenPipe {
            Kind::ClosedPipe
        } else {
            Kind::Io
        };
        kind.error(format!("cannot write the output: {cause}"))
    }

    /// The same error, in that file.
    #[must_use]
    pub fn in_file(self, file: impl Into<PathBuf>) -> Self {
        Self {
            file: Some(file.into()),
            ..self
        }
    }

    /// The same error, at that line.
    #[must_use]
    pub fn at_line(self, line: impl Into<Option<usize>>) -> Self {
        Self {
            line: line.into(),
            ..self
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

impl From<ResourceError> for Error {
    fn from(ResourceError { file, line, cause }: ResourceError) -> Self {
        Kind::Resource
            .error(cause)
            .in_file(file)
            .at_line(line.map(|line| line as usize))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Resource(error) => error.into(),
            other => Kind::Case.error(other),
        }
    }
}

/// serde's message without the position that it appends, which an [`Error`] keeps apart.
pub(crate) fn without_position(error: impl Display) -> String {
    let message = error.to_string();
    message
        .rfind(" at line ")
        .map_or(&*message, |end| &message[..end])
        .to_owned()
}
