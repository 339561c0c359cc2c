//! The branches of the rules, by which the engine reports what it consulted.

use std::fmt;

use super::bit_set::bit_set;
use super::branches::NAMES;

/// The branch that a string names, checked at compile time. `"a" if c, else "b"` chooses between
/// two.
macro_rules! branch {
    ($name:literal) => {{
        // An item is looked up once. An inline `const` would be, for each observer and listener,
        // which adds a minute to the harness's build.
        const BRANCH: $crate::Branch = $crate::Branch::named($name);
        BRANCH
    }};
    ($yes:literal if $condition:expr, else $no:literal) => {
        if $condition {
            $crate::vocabulary::rule::branch!($yes)
        } else {
            $crate::vocabulary::rule::branch!($no)
        }
    };
}

/// Reports a branch through anything that has a method `reach`: just before its effect or its
/// record, and for the actor whose state it decides.
macro_rules! rule {
    ($reporter:expr, $($branch:tt)+) => {{
        let branch = $crate::vocabulary::rule::branch!($($branch)+);
        $reporter.reach(branch)
    }};
}

pub(crate) use {branch, rule};

/// One way through one rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch(u16);

impl Branch {
    /// How many branches there are.
    pub const COUNT: usize = NAMES.len();

    pub(crate) const fn named(name: &str) -> Self {
        let mut index = 0;
        while index < NAMES.len() {
            if NAMES[index].len() == name.len() && NAMES[index].eq_ignore_ascii_case(name) {
                return Self(index as u16);
            }
            index += 1;
        }
        panic!("add this branch to branches.rs");
    }

    fn at_index(index: usize) -> Self {
        Self(index as u16)
    }

    /// Every branch, in the order of the docs.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    /// Below [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// `rule` or `rule:branch`.
    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    /// The id of its rule.
    pub fn rule(self) -> &'static str {
        self.name()
            .split_once(':')
            .map_or(self.name(), |(rule, _)| rule)
    }

    /// Whether the rule was consulted and had nothing to do.
    pub fn is_declined(self) -> bool {
        self.name().ends_with(":declined")
    }
}

impl fmt::Debug for Branch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

bit_set! {
    /// A set of branches.
    Branches of Branch
}
