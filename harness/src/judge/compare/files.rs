//! Comparing two trace files without holding either in memory.

use std::path::Path;

use super::{Comparison, Difference};
use crate::format::trace::{self, Reader};
use crate::{Kind, Result};

impl Comparison {
    pub fn of_files(&self, golden: &Path, actual: &Path) -> Result<Option<Difference>> {
        let mut golden = trace::open(golden, Kind::Trace)?;
        let mut actual = trace::open(actual, Kind::Trace)?;
        self.run(&mut Reader::new(&mut golden), &mut Reader::new(&mut actual))
    }
}
