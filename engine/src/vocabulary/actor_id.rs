//! How steps and traces name an actor.

use std::fmt;
use std::sync::Arc;

/// An actor's id as text.
pub type Name = Arc<str>;

const HORSE_SUFFIX: &str = ".horse";

/// An id taken apart. A horse has no id of its own: that of `hero` is traced as `hero.horse`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId<'a> {
    /// The id that a case declares. For a horse, that is its rider's.
    pub declared: &'a str,
    /// Whether the horse is meant.
    pub is_horse: bool,
}

impl<'a> ActorId<'a> {
    /// Takes an id as a trace spells it.
    pub fn parse(text: &'a str) -> Self {
        match text.strip_suffix(HORSE_SUFFIX) {
            Some(rider) => Self::horse_of(rider),
            None => Self {
                declared: text,
                is_horse: false,
            },
        }
    }

    /// The id of a rider's horse.
    pub fn horse_of(rider: &'a str) -> Self {
        Self {
            declared: rider,
            is_horse: true,
        }
    }

    /// The rider's id, if this is a horse's.
    pub fn rider(self) -> Option<&'a str> {
        self.is_horse.then_some(self.declared)
    }
}

impl fmt::Display for ActorId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let suffix = if self.is_horse { HORSE_SUFFIX } else { "" };
        write!(f, "{}{suffix}", self.declared)
    }
}

#[cfg(test)]
mod tests {
    use super::ActorId;

    #[test]
    fn a_horse_is_named_after_its_rider() {
        let horse = ActorId::horse_of("hero");
        assert_eq!(horse.to_string(), "hero.horse");
        assert_eq!(ActorId::parse("hero.horse"), horse);
        assert_eq!(horse.rider(), Some("hero"));
        assert_eq!(ActorId::parse("horse").rider(), None);
    }
}
