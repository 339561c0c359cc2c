//! Finding the constants and flags that a script's registrations depend on.
//!
//! A run stops at the first unknown that a registration needs. So to find them all, the script is
//! run again with that one settled, until a run gets through.

use std::collections::BTreeMap;

use super::value::{Assumption, Place, UnknownId, Value};
use super::{Flow, MAX_STEPS, Machine, Stop};
use crate::syntax::Symbol;
use crate::{Defines, Evaluation, Host, Mention, ScriptError, Source};

/// No further run begins once the runs have taken this many steps between them.
const MAX_STEPS_IN_ALL: usize = 2 * MAX_STEPS;
/// Unknown constants count up from here while the rest of them are looked for.
const FIRST_PLACEHOLDER: i64 = 200;

/// What a run does with the attributes of built-in modules that nothing defines.
#[derive(Default)]
pub struct Flags {
    /// Those that were used as 0, each where it first was.
    used: BTreeMap<String, Mention>,
    /// In a trial every flag is unknown, except these, which are known to decide a registration.
    deciding: Option<Vec<Mention>>,
}

pub fn evaluate(
    host: &Host,
    script: &Source,
    sibling: &dyn Fn(&str) -> Option<Source>,
    defines: &Defines,
) -> Result<Evaluation, ScriptError> {
    let mut machine = Machine::new(host, sibling, defines.clone());
    match machine.run(script) {
        Ok(true) => Ok(Evaluation {
            calls: std::mem::take(&mut machine.calls),
            assumed_false: deciding_flags(machine, script),
        }),
        Ok(false) => Err(ScriptError::NoStages),
        Err(failure) => Err(explain(machine, script, failure)),
    }
}

/// The error for a failed run, with every other constant that is unknown if one was its cause.
fn explain(mut machine: Machine, script: &Source, mut failure: UnknownId) -> ScriptError {
    let mut constants = Vec::new();
    while let Some(Assumption::Constant(name)) = machine.heap[failure].for_lack_of {
        let constant = machine.mention(name, machine.heap[failure].place);
        if machine.define_of(&constant.name).is_some() {
            break;
        }
        let placeholder = FIRST_PLACEHOLDER + constants.len() as i64;
        machine.defines.insert(constant.name.clone(), placeholder);
        constants.push(constant);
        if machine.steps_in_all() > MAX_STEPS_IN_ALL {
            break;
        }
        machine = machine.restarted();
        match machine.run(script) {
            Ok(_) => break,
            Err(next) => failure = next,
        }
    }
    if !constants.is_empty() {
        return ScriptError::UnknownConstants(constants);
    }
    let failure = &machine.heap[failure];
    ScriptError::Failed {
        file: machine.files[failure.place.file].clone(),
        line: failure.place.line,
        cause: failure.cause.to_string(),
    }
}

/// Of the flags that a finished run took as 0, those that a registration depends on.
fn deciding_flags(mut machine: Machine, script: &Source) -> Vec<Mention> {
    let mut candidates = std::mem::take(&mut machine.flags.used);
    let mut deciding = Vec::new();
    while !candidates.is_empty() && machine.steps_in_all() <= MAX_STEPS_IN_ALL {
        machine = machine.restarted();
        machine.flags.deciding = Some(deciding.clone());
        let Err(failure) = machine.run(script) else {
            candidates.clear();
            break;
        };
        let Some(Assumption::Flag(name)) = machine.heap[failure].for_lack_of else {
            break;
        };
        let flag = machine.mention(name, machine.heap[failure].place);
        candidates.remove(&flag.name);
        deciding.push(flag);
    }
    // Where the trials could not finish, any flag that is left may matter.
    deciding.extend(candidates.into_values());
    deciding.sort();
    deciding
}

impl Machine<'_> {
    fn mention(&self, name: Symbol, place: Place) -> Mention {
        Mention {
            name: self.symbols.text(name),
            file: self.files[place.file].clone(),
            line: place.line,
        }
    }

    /// To be called before a value counts as a number or a truth, in case it is a flag.
    pub fn rely_on(&mut self, value: Value) -> Flow<()> {
        match value {
            Value::Stub(name, 0) => self.assume_false(name),
            _ => Ok(()),
        }
    }

    pub fn assume_false(&mut self, name: Symbol) -> Flow<()> {
        let flag = self.mention(name, self.place);
        if self.define_of(&flag.name).is_some() {
            return Ok(());
        }
        match &self.flags.deciding {
            None => _ = self.flags.used.entry(flag.name.clone()).or_insert(flag),
            Some(deciding) if deciding.iter().any(|known| known.name == flag.name) => {}
            Some(_) => {
                let unknown = self.unknown_for_lack_of(Assumption::Flag(name));
                return Err(Stop::Unknown(unknown));
            }
        }
        Ok(())
    }

    pub fn unknown_for_lack_of(&mut self, assumption: Assumption) -> UnknownId {
        let (Assumption::Constant(name) | Assumption::Flag(name)) = assumption;
        let name = self.symbols.text(name);
        let unknown = self.unknown(format!("no value is known for `{name}`"));
        self.heap[unknown].for_lack_of = Some(assumption);
        unknown
    }
}
