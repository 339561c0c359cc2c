//! The client's random generator (pick.generator).

use serde::{Deserialize, Serialize};

const MODULUS: u32 = i32::MAX as u32;

/// Yields rolls from 0 to 99.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generator(u32);

impl Generator {
    /// The highest seed. The next number would act as 0 does.
    pub const MAX_SEED: u32 = MODULUS - 1;

    /// A generator whose first state is the seed.
    pub fn new(seed: u32) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u32 {
        self.0 = match (u64::from(self.0) * 16807 % u64::from(MODULUS)) as u32 {
            0 => MODULUS,
            next => next,
        };
        self.0
    }

    /// Draws a number from 0 to 99.
    pub fn roll(&mut self) -> u32 {
        self.next() % 100
    }

    /// Draws a number from 0 to 1 (flight.spread).
    pub(crate) fn fraction(&mut self) -> f32 {
        self.next() as f32 / 2_147_483_648.0
    }

    /// Whether it will give the same roll for ever, as it does after seed 0.
    pub(crate) fn is_stuck(&self) -> bool {
        self.0 == MODULUS
    }
}

#[cfg(test)]
mod tests {
    use super::Generator;

    #[test]
    fn it_is_the_minimal_standard_generator() {
        let mut generator = Generator::new(1);
        assert_eq!([(); 3].map(|()| generator.roll()), [7, 49, 73]);
        // The value that Park and Miller give for checking an implementation.
        let ten_thousandth = (3..10_000).map(|_| generator.next()).last();
        assert_eq!(ten_thousandth, Some(1_043_618_065));
    }

    #[test]
    fn seed_0_rolls_47_for_ever() {
        let mut generator = Generator::new(0);
        assert_eq!([(); 3].map(|()| generator.roll()), [47; 3]);
        assert!(generator.is_stuck());
    }
}
