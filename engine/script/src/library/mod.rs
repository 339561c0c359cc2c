//! What a script can call: the host's modules, and Python's built-in functions and methods.

mod builtins;
mod format;
mod host;
mod iterables;
mod methods;
mod objects;
mod sets;
mod strings;

pub use self::builtins::Builtin;
pub use self::host::Registrar;
pub use self::methods::has_method;
use super::syntax::among;
