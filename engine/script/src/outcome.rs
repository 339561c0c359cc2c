//! What an evaluation gives.

use std::sync::Arc;

/// What a script did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evaluation {
    /// Its registrations, in order.
    pub calls: Vec<RecordedCall>,
    /// The flags, such as `app.ENABLE_X` or `localeInfo.IsYMIR()`, that were taken as 0 and that
    /// decide a registration. Each is where that was tested, and they are sorted by name.
    pub assumed_false: Vec<Mention>,
}

/// One call of a registrar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedCall {
    /// The path of the source that made it.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
    /// The name in its [`Signature`](crate::Signature).
    pub registrar: &'static str,
    /// One for each parameter, less those that were left out.
    pub arguments: Vec<Argument>,
}

/// A value given to a registrar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// An integer.
    Int(i64),
    /// A string, decoded from Windows-949.
    Text(String),
}

/// An attribute of a built-in module, and a place where the script uses it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    /// Its dotted name.
    pub name: String,
    /// The path of the source.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
}

/// Why a script's registrations are not known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScriptError {
    /// A registration depends on something that cannot be evaluated, or a limit was passed.
    #[error("{file}:{line}: {cause}")]
    Failed {
        /// The path of the source in which the cause arose.
        file: Arc<str>,
        /// From 1.
        line: u32,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// Registrations depend on these constants, of which there is at least one.
    #[error("no value is known for {}", names(.0))]
    UnknownConstants(Vec<Mention>),
    /// The script has no table of stages, and importing it registers nothing.
    #[error("the script has no stages")]
    NoStages,
}

fn names(mentions: &[Mention]) -> String {
    let names: Vec<&str> = mentions.iter().map(|mention| &*mention.name).collect();
    names.join(", ")
}
