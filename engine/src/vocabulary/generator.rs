//! The client's random generator (pick.generator).

use serde::{Deserialize, Serialize};

const MODULUS: u32 = i32::MAX as u32;

/// Yields rolls from 0 to 99.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generator(u32);

impl Generator {
    pub const MAX_SEED: u32 = MODULUS - 1;

    pub fn new(seed: u32) -> Self {
        Self(seed)
    }

    pub fn roll(&mut self) -> u32 {
        self.0 = match (u64::from(self.0) * 16807 % u64::from(MODULUS)) as u32 {
            0 => MODULUS,
            next => next,
        };
        self.0 % 100
    }

    /// Whether it will give the same roll for ever, as it does after seed 0.
    pub(crate) fn is_stuck(&self) -> bool {
        self.0 == MODULUS
    }
}
