//! How closely a subject has to agree.

use std::collections::BTreeMap;

use m2parity_engine::UnknownName;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const POSITIONS: &[&str] = &["at", "from", "target"];
const OTHER_SPATIAL: &[&str] = &["offset", "facing", "alpha"];
const TIMES: &[&str] = &[
    "time", "start", "end", "hit_stop", "blend", "seconds", "length", "duration",
];
/// The whole numbers in packets, which are truncated from a position or a facing.
const IN_PACKETS: &[&str] = &["x", "y", "rot"];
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
    /// For ports with 64-bit numbers: 1 ms, 2 cm and one tick of slack
    Gameplay,
}

/// A user's own tolerances, by the name of a state or record field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, f64>")]
pub struct Tolerances(BTreeMap<String, f64>);

fn adjustable() -> impl Iterator<Item = &'static str> {
    [POSITIONS, OTHER_SPATIAL, TIMES, IN_PACKETS, OTHERS]
        .into_iter()
        .flatten()
        .copied()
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
    /// The user's own slack, in ticks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slack: Option<u32>,
}

impl From<Strictness> for Profile {
    fn from(name: Strictness) -> Self {
        Self {
            name,
            tolerances: Tolerances::default(),
            slack: None,
        }
    }
}

impl std::fmt::Display for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.name)?;
        for (field, tolerance) in &self.tolerances.0 {
            write!(f, ", {field} ±{tolerance}")?;
        }
        match self.slack {
            Some(ticks) => write!(f, ", slack {ticks}"),
            None => Ok(()),
        }
    }
}

impl Profile {
    /// How many ticks early or late a record or a value may come.
    pub fn slack(&self) -> u32 {
        self.slack.unwrap_or(match self.name {
            Strictness::Exact => 0,
            Strictness::Gameplay => 1,
        })
    }

    pub(crate) fn tolerance(&self, field: &str) -> f64 {
        if let Some(&tolerance) = self.tolerances.0.get(field) {
            return tolerance;
        }
        match (self.name, field) {
            // A packet's point is truncated, and a bearing is taken from floored components.
            (Strictness::Gameplay, _) if POSITIONS.contains(&field) => 2.0,
            (Strictness::Gameplay, "x" | "y") => 2.0,
            (Strictness::Gameplay, "facing") => 2.0,
            (Strictness::Gameplay, "rot") => 1.0,
            (Strictness::Gameplay, _) if TIMES.contains(&field) => 0.001,
            _ if POSITIONS.contains(&field) || OTHER_SPATIAL.contains(&field) => 0.05,
            _ => 0.0,
        }
    }

    /// How far two numbers are apart beyond the field's tolerance. 0 if they agree.
    pub(crate) fn excess(&self, field: &str, a: f32, b: f32) -> f64 {
        if a == b || !a.is_finite() && !b.is_finite() {
            return 0.0;
        }
        if !a.is_finite() || !b.is_finite() {
            return f64::INFINITY;
        }
        let gap = (f64::from(a) - f64::from(b)).abs();
        let the_short_way_round = |turn: f64| (gap % turn).min(turn - gap % turn);
        let gap = match (self.name, field) {
            (Strictness::Gameplay, "facing") => the_short_way_round(360.0),
            (Strictness::Gameplay, "rot") => the_short_way_round(72.0),
            _ => gap,
        };
        let tolerance = self.tolerance(field);
        // Narrowing to 32 bits must not push a difference of just the tolerance over it.
        let narrowing = f64::from(a.abs().max(b.abs()) * f32::EPSILON).min(tolerance / 10.0);
        (gap - tolerance - narrowing).max(0.0)
    }

    /// Whether it lets anything through that the other does not.
    pub fn is_looser_than(&self, other: &Self) -> bool {
        self.name > other.name
            || self.slack() > other.slack()
            || adjustable().any(|field| self.tolerance(field) > other.tolerance(field))
    }
}
