//! What a script can call: the client's modules, and Python's built-in functions and methods.

mod builtins;
mod client;
mod format;
mod methods;
mod objects;
mod strings;

pub use self::builtins::Builtin;
pub use self::client::{Registrar, is_always_built_in, is_known_module};
pub use self::methods::has_method;
use super::syntax::among;
