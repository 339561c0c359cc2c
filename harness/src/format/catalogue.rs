//! The rule catalogue, which is `catalogue.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use m2parity_engine::Branch;
use serde::{Deserialize, Serialize};

use super::greeting::Aid;
use crate::words::Language;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Evidence {
    /// Goldens from the client's code.
    #[default]
    Captured,
    /// Our own model or contract.
    Specified,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    /// The row of the branch matrix.
    pub area: String,
    /// The rows of the equivalence matrix.
    pub dimensions: Vec<String>,
    #[serde(default)]
    pub evidence: Evidence,

    /// The aid that answers it for a subject.
    pub aid: Option<Aid>,
}

impl Rule {
    /// The rule in a sentence.
    pub fn says(&self, language: Language) -> &'static str {
        language.text(&format!("rule.{}", self.id))
    }

    /// The ways through it that the engine tells apart.
    pub fn branches(&self) -> impl Iterator<Item = Branch> {
        Branch::all().filter(|branch| branch.rule() == self.id && !branch.is_declined())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    /// The ids of the rows of the branch matrix.
    pub areas: Vec<String>,
    /// The ids of the rows of the equivalence matrix.
    pub dimensions: Vec<String>,
    pub rules: Vec<Rule>,
    /// Specified rules of earlier releases. A stored case may still name one, to no effect.
    pub retired: Vec<String>,
    /// By case: the labels in its `rules:` that it never reaches.
    /// Captured cases are not edited, so they stand here.
    pub wrong_labels: BTreeMap<String, Vec<String>>,
}

/// Every rule and every row.
pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    toml::from_str(include_str!("catalogue.toml")).expect("a test reads the catalogue")
});

/// The rule of an id that the engine reported.
pub fn rule(id: &str) -> &'static Rule {
    CATALOGUE
        .rules
        .iter()
        .find(|rule| rule.id == id)
        .expect("a test keeps the catalogue in step with the engine")
}

/// The ids of the rules that are our own contract, not the client's.
pub fn specified_rules() -> impl Iterator<Item = &'static str> {
    CATALOGUE
        .rules
        .iter()
        .filter(|rule| rule.evidence == Evidence::Specified)
        .map(|rule| &*rule.id)
}
