//! What a case must satisfy beyond its shape.

mod actors;
mod expectations;
mod game;
mod scenario;
mod settings;
mod values;

use m2parity_engine::Level;

use super::{Case, CaseFile};
use crate::Result;
use crate::format::yaml::Segment;

/// What is wrong with one mapping of a case.
struct Flaw {
    /// Empty if the mapping as a whole is at fault.
    key: &'static str,
    cause: String,
}

type Checked = Result<(), Flaw>;

impl Flaw {
    fn new(key: &'static str, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self { key, cause }
    }
}

fn refuse(key: &'static str, cause: impl ToString) -> Checked {
    Err(Flaw::new(key, cause))
}

fn check_tick(case: &Case, key: &'static str, tick: u32) -> Checked {
    if tick >= case.ticks {
        let (ticks, last) = (case.ticks, case.ticks - 1);
        let cause =
            format!("tick {tick} is past the end: with `ticks: {ticks}` the last is {last}");
        return refuse(key, cause);
    }
    Ok(())
}

impl CaseFile {
    pub(super) fn validated(self) -> Result<Self> {
        settings::check(&self)?;
        actors::check(&self)?;
        if self.case.level == Level::Game {
            game::check(&self)?;
        }
        scenario::check(&self)?;
        expectations::check(&self)?;
        Ok(self)
    }

    /// Makes a flaw of the mapping at `path` an error at its key's line.
    fn at(&self, path: &[Segment], checked: Checked) -> Result<()> {
        checked.map_err(|Flaw { key, cause }| {
            self.error(&[path, &[Segment::Key(key)]].concat(), cause)
        })
    }
}
