//! What the evaluator must be told about the program that a script runs in.

/// The program that a script runs in.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    /// The script's own name as a module.
    pub script: &'static str,
    /// What the host runs once it has imported the script.
    pub stages: Stages,
    /// The built-in modules that mean something here. They are never read from the folder, and
    /// any other built-in module that is imported `as` one of them is that one.
    pub modules: &'static [&'static str],
    /// Modules that lie in the folder but only report on the running host, in any letter case.
    pub unread_modules: &'static [&'static str],
    /// The module that has the registrars.
    pub registry: &'static str,
    /// The functions whose calls are recorded.
    pub registrars: &'static [Signature],
    /// Given a built-in module and an attribute, says if that is a constant. Any other attribute,
    /// and what calling it returns, is taken as 0.
    pub constant: fn(&str, &str) -> Option<Constant>,
}

/// The script's dictionary of names to functions without arguments.
#[derive(Clone, Copy, Debug)]
pub struct Stages {
    /// The dictionary's name.
    pub table: &'static str,
    /// The stage that runs first. The others follow in the order written.
    pub first: &'static str,
    /// The stages that are not run.
    pub skipped: &'static [&'static str],
}

/// A function whose calls are recorded. It ignores surplus arguments.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// Its name in [`Host::registry`].
    pub name: &'static str,
    /// In order.
    pub parameters: &'static [Parameter],
}

/// What a registrar takes in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// An integer. A float is cut to one.
    Int,
    /// An integer that may be left out.
    OptionalInt,
    /// A string.
    Text,
}

/// A constant of a built-in module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// Its value.
    Known(i64),
    /// A registration that depends on it is an error, unless a define gives its value.
    Unknown,
}
