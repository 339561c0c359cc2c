//! Choosing some of a suite's cases.

use std::collections::BTreeSet;
use std::str::FromStr;

use m2parity_engine::UnknownName;

use crate::{Kind, Result};

/// One of `count` equal parts of a suite, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        };
        let shard = text
            .split_once('/')
            .and_then(parse)
            .filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("a shard is I/N, with I from 1 to N")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Each is a case's id, or failing that a folder of cases, or failing that any part of ids.
    pub filters: Vec<String>,
    pub shard: Option<Shard>,
}

impl Selection {
    /// Chooses among sorted ids.
    pub fn apply<'a>(&self, ids: &[&'a str]) -> Result<Vec<&'a str>> {
        let mut chosen = BTreeSet::new();
        if self.filters.is_empty() {
            chosen.extend(ids.iter().copied());
        }
        for filter in &self.filters {
            let matched = matching(filter, ids);
            if matched.is_empty() {
                let unknown = UnknownName::among("case", filter, ids);
                return Err(Kind::Usage.error(format!("the filter matches nothing: {unknown}")));
            }
            chosen.extend(matched);
        }
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let chosen: Vec<_> = chosen.into_iter().skip(index - 1).step_by(count).collect();
        if chosen.is_empty() {
            return Err(Kind::Usage.error(if ids.is_empty() {
                "the suite has no cases"
            } else {
                "this shard has no cases; use fewer shards"
            }));
        }
        Ok(chosen)
    }

    /// Whether it answers for an id that the suite does not have. Of shards, the first does.
    pub fn owns_absent(&self) -> bool {
        self.filters.is_empty() && self.shard.is_none_or(|shard| shard.index == 1)
    }
}

fn matching<'a>(filter: &str, ids: &[&'a str]) -> Vec<&'a str> {
    // A path from the shell's completion will do too.
    let path = filter.replace('\\', "/");
    let filter = path.strip_prefix("cases/").unwrap_or(&path);
    let filter = filter.trim_end_matches(".yaml");
    let folder = format!("{}/", filter.trim_end_matches('/'));

    let mut matched = ids.to_vec();
    if ids.contains(&filter) {
        matched.retain(|id| *id == filter);
    } else if ids.iter().any(|id| id.starts_with(&folder)) {
        matched.retain(|id| id.starts_with(&folder));
    } else {
        matched.retain(|id| id.contains(filter));
    }
    matched
}
