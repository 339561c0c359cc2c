//! Finds the calls that a Python 2 script makes on the program around it, without a Python
//! interpreter, side effects or unbounded work (docs/scripts.md).
//!
//! A [`Host`] describes that program. The calls that it wants recorded are its *registrations*.
//!
//! ```
//! use m2parity_script::{Argument, Host, Parameter, Signature, Source, Stages, evaluate};
//!
//! const HOST: Host = Host {
//!     script: "main",
//!     stages: Stages { table: "STAGES", first: "INIT", skipped: &[] },
//!     modules: &["shop"],
//!     unread_modules: &[],
//!     registry: "shop",
//!     registrars: &[Signature { name: "Stock", parameters: &[Parameter::Int] }],
//!     constant: |_module, _name| None,
//! };
//! let script = Source {
//!     path: "main.py".into(),
//!     bytes: "import shop\nSTAGES = {'INIT': lambda: shop.Stock(7 / 2)}".into(),
//! };
//! let evaluation = evaluate(&HOST, script, &|_module| None, &Default::default())?;
//! assert_eq!(evaluation.calls[0].arguments, [Argument::Int(3)]);
//! # Ok::<(), m2parity_script::ScriptError>(())
//! ```

#![warn(missing_docs)]

// `syntax` turns bytes into a tree, `run` walks it, and `library` is what a script can call.
mod host;
mod library;
mod outcome;
mod run;
mod syntax;

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::{panic, thread};

pub use host::{Constant, Host, Parameter, Signature, Stages};
pub use outcome::{Argument, Evaluation, Mention, RecordedCall, ScriptError};

/// A script, or a module from its folder.
#[derive(Clone, Debug)]
pub struct Source {
    /// What errors and calls show.
    pub path: Arc<str>,
    /// The file as it is. Strings in it are Windows-949.
    pub bytes: Vec<u8>,
}

/// Values for attributes of modules, by dotted name, such as `app.ENABLE_WOLFMAN_CHARACTER`.
pub type Defines = BTreeMap<String, i64>;

/// Room for the deepest evaluation that the limits allow, in a debug build.
const STACK_BYTES: usize = 64 << 20;

/// Runs the stages of `script` and returns their registrations in order.
///
/// `sibling("tables")` gives `tables.py` from the script's folder, or `None` for a module that is
/// built into the host. It is asked once for each name.
pub fn evaluate(
    host: &Host,
    script: Source,
    sibling: &dyn Fn(&str) -> Option<Source>,
    defines: &Defines,
) -> Result<Evaluation, ScriptError> {
    let file = script.path.clone();
    thread::scope(|scope| {
        // `sibling` need not be `Sync`, so this thread answers for it until the other hangs up.
        let (ask, requests) = mpsc::channel::<String>();
        let (answer, answers) = mpsc::channel();
        let fetch = move |name: &str| {
            ask.send(name.into()).ok()?;
            answers.recv().ok()?
        };
        let evaluation = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, move || run::evaluate(host, &script, &fetch, defines))
            .map_err(|error| ScriptError::Failed {
                file,
                line: 1,
                cause: format!("cannot start a thread: {error}"),
            })?;
        for name in requests {
            answer.send(sibling(&name)).ok();
        }
        let joined = evaluation.join();
        joined.unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
