//! Which topics each rule has a say in, which is `influence.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use m2parity_engine::Branch;
use serde::Deserialize;

use super::topic::{Topic, Topics};
use crate::judge::compare::Difference;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Influence {
    /// In the tick in which the rule is consulted.
    pub now: Topics,
    /// In any tick after that.
    pub later: Topics,
    /// What is fed by those of the above that the subject does not report.
    #[serde(skip)]
    pub through_unreported: Topics,
}

static BY_RULE: LazyLock<HashMap<String, Influence>> = LazyLock::new(|| {
    toml::from_str(include_str!("influence.toml")).expect("a test reads the influences")
});

impl Influence {
    /// None at all for a rule of our own contracts, which is tested directly.
    pub fn of(rule: &str) -> Self {
        BY_RULE.get(rule).copied().unwrap_or_default()
    }

    pub fn all(self) -> Topics {
        self.now.with(self.later).with(self.through_unreported)
    }

    /// The rules that have an immediate say in the first of these causes, in the order of the docs.
    pub fn rules_deciding(causes: &[(usize, Difference)]) -> Vec<&'static str> {
        let Some(topic) = causes.iter().find_map(|(_, cause)| Topic::of(cause)) else {
            return Vec::new();
        };
        let mut rules: Vec<_> = Branch::all().map(Branch::rule).collect();
        rules.dedup();
        rules.retain(|rule| Self::of(rule).now.contains(topic));
        rules
    }

    /// Of every branch by its index, for a subject that reports those topics.
    pub fn of_branches(seen: Topics) -> Vec<Self> {
        let of_branch = |branch: Branch| {
            let own = BY_RULE.get(branch.name()).copied();
            let mut influence = own.unwrap_or_else(|| Self::of(branch.rule()));
            for unseen in influence.all().without(seen).iter() {
                influence.through_unreported = influence.through_unreported.with(unseen.feeds());
            }
            influence
        };
        Branch::all().map(of_branch).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn just_the_rules_of_the_engine_have_an_influence() {
        let is_branch =
            |name: &str| name.contains(':') && Branch::all().any(|it| it.name() == name);
        let rules = BY_RULE
            .keys()
            .map(String::as_str)
            .filter(|name| !is_branch(name));
        assert_eq!(
            BTreeSet::from_iter(rules),
            BTreeSet::from_iter(Branch::all().map(Branch::rule))
        );
        assert!(BY_RULE.values().all(|it| !it.all().is_empty()));
    }
}
