//! A case's top-level values, and its size.

use std::collections::HashMap;
use std::path::{Component, Path};

use m2parity_engine::{Generator, Rectangle, Verb};

use super::{Checked, refuse};
use crate::Result;
use crate::format::case::{Case, CaseFile};
use crate::format::limits::{ACTOR_TICKS, ACTORS, BLOCKED, TICKS};
use crate::format::yaml::Segment::{Index, Key};

pub(super) fn check(file: &CaseFile) -> Result<()> {
    file.at(&[], check_values(&file.case))?;
    file.at(&[], check_size(&file.case))?;
    for (index, rectangle) in file.case.blocked.iter().enumerate() {
        if !is_well_formed(rectangle) {
            let cause = "a rectangle is finite [x0, y0, x1, y1], with x0 ≤ x1 and y0 ≤ y1";
            return Err(file.error(&[Key("blocked"), Index(index)], cause));
        }
    }
    Ok(())
}

fn check_values(case: &Case) -> Checked {
    if !is_folder_name(&case.assets) {
        let cause = "`assets` is the name of a folder under cases/assets, not a path; \
                     use --assets for that";
        return refuse("assets", cause);
    }
    if case.seed > Generator::MAX_SEED {
        let cause = format!("`seed` must be from 0 to {}", Generator::MAX_SEED);
        return refuse("seed", cause);
    }
    if case.deltas.is_empty() || case.deltas.contains(&0) {
        let cause = "`deltas` needs one or more tick lengths, each at least 1";
        return refuse("deltas", cause);
    }
    Ok(())
}

fn check_size(case: &Case) -> Checked {
    if !(1..=TICKS).contains(&case.ticks) {
        let cause = format!("`ticks` must be from 1 to the limit of {TICKS}");
        return refuse("ticks", cause);
    }
    if case.actors.len() > ACTORS {
        return refuse("actors", format!("more actors than the limit of {ACTORS}"));
    }
    if actor_ticks(case) > ACTOR_TICKS {
        let cause = format!("actors × ticks is over the limit of {ACTOR_TICKS}");
        return refuse("ticks", cause);
    }
    if case.blocked.len() > BLOCKED {
        let cause = format!("more rectangles than the limit of {BLOCKED}");
        return refuse("blocked", cause);
    }
    Ok(())
}

/// As if nobody left. A `gc_add` may bring a character before its `spawn`.
fn actor_ticks(case: &Case) -> u64 {
    let mut first_ticks: HashMap<_, _> = case
        .actors
        .iter()
        .map(|entrance| (&entrance.actor.id, entrance.tick))
        .collect();
    for step in &case.steps {
        if step.action.verb() == Verb::GcAdd
            && let Some(actor) = &step.actor
            && let Some(first) = first_ticks.get_mut(actor)
        {
            *first = step.tick.min(*first);
        }
    }
    let lifetime = |&first: &u32| u64::from(case.ticks.saturating_sub(first));
    first_ticks.values().map(lifetime).sum()
}

/// On every system, whichever this one is.
fn is_folder_name(name: &str) -> bool {
    let first = Path::new(name).components().next();
    matches!(first, Some(Component::Normal(_))) && !name.contains(['/', '\\', ':'])
}

fn is_well_formed(&Rectangle([x0, y0, x1, y1]): &Rectangle) -> bool {
    x0 <= x1 && y0 <= y1 && (x1 - x0 + y1 - y0).is_finite()
}
