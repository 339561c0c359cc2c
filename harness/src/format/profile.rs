//! How closely a subject has to agree.

use std::collections::BTreeMap;

use m2parity_engine::UnknownName;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SPATIAL: &[&str] = &["at", "from", "offset", "target", "facing", "alpha"];
const TIMES: &[&str] = &[
    "time", "start", "end", "hit_stop", "blend", "seconds", "length", "duration",
];
/// Fields that only a user's own tolerance relaxes. Counts and variants are in no list.
const OTHERS: &[&str] = &["speed", "frame", "frames"];

/// The named profiles.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Strictness {
    /// The same 32-bit numbers in the same tick
    #[default]
    Exact,
    /// For ports with 64-bit clocks: 1 ms and one tick of slack
    Gameplay,
}

/// A user's own tolerances, by the name of a state or record field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, f64>")]
pub struct Tolerances(BTreeMap<String, f64>);

fn adjustable() -> impl Iterator<Item = &'static str> {
    [SPATIAL, TIMES, OTHERS].into_iter().flatten().copied()
}

impl Tolerances {
    /// Fails for a field that is never relaxed, and for a tolerance that is negative or infinite.
    pub fn set(&mut self, field: &str, tolerance: f64) -> Result<(), String> {
        if !adjustable().any(|known| known == field) {
            let unknown = UnknownName::among("tolerance", field, adjustable());
            return Err(format!(
                "{unknown} Counts, order and variants are never relaxed"
            ));
        }
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(format!(
                "the tolerance of `{field}` must be a finite number, 0 or more"
            ));
        }
        self.0.insert(field.into(), tolerance);
        Ok(())
    }

    /// Whether no field has a tolerance of the user's.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl TryFrom<BTreeMap<String, f64>> for Tolerances {
    type Error = String;

    fn try_from(given: BTreeMap<String, f64>) -> Result<Self, String> {
        let mut tolerances = Self::default();
        given
            .iter()
            .try_for_each(|(field, &tolerance)| tolerances.set(field, tolerance))
            .map(|()| tolerances)
    }
}

/// A named profile, with the user's own tolerances on top.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The profile that it starts from.
    pub name: Strictness,
    /// What the user changed.
    #[serde(default, skip_serializing_if = "Tolerances::is_empty")]
    pub tolerances: Tolerances,
}

impl From<Strictness> for Profile {
    fn from(name: Strictness) -> Self {
        Self {
            name,
            tolerances: Tolerances::default(),
        }
    }
}

impl std::fmt::Display for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.name)?;
        self.tolerances
            .0
            .iter()
            .try_for_each(|(field, tolerance)| write!(f, ", {field} ±{tolerance}"))
    }
}

impl Profile {
    /// Whether a record or a value may come one tick early or late.
    pub fn has_slack(&self) -> bool {
        self.name == Strictness::Gameplay
    }

    fn tolerance(&self, field: &str) -> f64 {
        match self.tolerances.0.get(field) {
            Some(&tolerance) => tolerance,
            None if SPATIAL.contains(&field) => 0.05,
            None if TIMES.contains(&field) && self.name == Strictness::Gameplay => 0.001,
            None => 0.0,
        }
    }

    pub(crate) fn numbers_agree(&self, field: &str, a: f32, b: f32) -> bool {
        if a == b || !a.is_finite() && !b.is_finite() {
            return true;
        }
        let (tolerance, mut gap) = (self.tolerance(field), (f64::from(a) - f64::from(b)).abs());
        if field == "facing" && self.name == Strictness::Gameplay {
            gap = (gap % 360.0).min(360.0 - gap % 360.0);
        }
        // Narrowing to 32 bits must not push a difference of just the tolerance over it.
        let narrowing = f64::from(a.abs().max(b.abs()) * f32::EPSILON).min(tolerance / 10.0);
        gap <= tolerance + narrowing
    }

    /// Whether it lets anything through that the other does not.
    pub fn is_looser_than(&self, other: &Self) -> bool {
        self.name > other.name
            || adjustable().any(|field| self.tolerance(field) > other.tolerance(field))
    }
}
