//! Refusing an expectation that could never fail, or never hold.

use std::collections::BTreeSet;

use m2parity_engine::{ActorId, Field, RecordType, UnknownName};

use super::{Checked, Flaw, check_tick, refuse, values};
use crate::Result;
use crate::format::case::{Case, CaseFile, Expectation};
use crate::format::catalogue::{CATALOGUE, specified_rules};
use crate::format::limits::ACTOR_TICKS;
use crate::format::yaml::Segment;

pub(super) fn check(file: &CaseFile) -> Result<()> {
    let case = &file.case;
    if case.expect.is_empty() {
        return Ok(());
    }
    let actors = traced_ids(case);
    let mut actor_ticks = 0;
    for (index, expectation) in case.expect.iter().enumerate() {
        let path = [Segment::Key("expect"), Segment::Index(index)];
        file.at(&path, check_claims(expectation))?;
        file.at(&path, check_names(expectation, &actors))?;
        file.at(&path, check_record(case, expectation))?;
        file.at(&path, check_state(expectation))?;
        file.at(&path, check_ticks(case, expectation))?;

        let watched_actors = match expectation.actor {
            Some(_) => 1,
            None => actors.len().max(1),
        };
        actor_ticks += (expectation.range(case.ticks).count() * watched_actors) as u64;
        if actor_ticks > ACTOR_TICKS {
            let cause =
                format!("the expectations span more than the limit of {ACTOR_TICKS} actor-ticks");
            return file.at(&path, refuse("until", cause));
        }
    }
    Ok(())
}

/// Of the case's actors and their horses.
fn traced_ids(case: &Case) -> BTreeSet<String> {
    let own = case.actors.iter().map(|it| it.actor.id.to_string());
    let horses = case.mounts().map(|(rider, _)| ActorId::horse_of(rider));
    own.chain(horses.map(|horse| horse.to_string())).collect()
}

/// Its keys must go together, and claim something.
fn check_claims(expectation: &Expectation) -> Checked {
    let has_state = !expectation.state.is_empty() || expectation.normalised_time.is_some();
    let has_edge = expectation.entry.is_some() || expectation.exit.is_some();
    let has_record = expectation.record.is_some();
    let has_motion = expectation.motion.is_some();

    if has_edge && !has_motion {
        return refuse("entry", "`entry` and `exit` need `motion`");
    }
    let is_countable = (has_record || has_motion) && !has_edge;
    if expectation.count.is_some() && !is_countable {
        let cause = "`count` goes with `record`, or with `motion` without `entry` and `exit`";
        return refuse("count", cause);
    }
    if has_record && has_motion {
        return refuse("motion", "give `record` and `motion` an expectation each");
    }
    check_normalised_time(expectation.normalised_time, expectation.within)?;
    if !(has_state || has_record || has_motion || expectation.is_of_view()) {
        let cause = "this expects nothing; add `state`, `normalised_time`, `record` or `motion`";
        return refuse("", cause);
    }
    if (has_state || has_motion) && expectation.actor.is_none() {
        return refuse("", "this expectation needs an `actor`");
    }
    if has_state && expectation.tick.is_none() {
        return refuse("", "this expectation needs a `tick`");
    }
    Ok(())
}

fn check_normalised_time(time: Option<f64>, within: Option<f64>) -> Checked {
    if within.is_some() && time.is_none() {
        return refuse("within", "`within` needs `normalised_time`");
    }
    if time.is_some_and(|time| !time.is_finite()) {
        let cause = "`normalised_time` must be a finite number";
        return refuse("normalised_time", cause);
    }
    if within.is_some_and(|within| !within.is_finite() || within < 0.0) {
        return refuse("within", "`within` must be a finite number, 0 or more");
    }
    Ok(())
}

fn check_names(expectation: &Expectation, actors: &BTreeSet<String>) -> Checked {
    if let Some(rule) = &expectation.rule
        && !specified_rules().any(|known| known == rule)
        && !CATALOGUE.retired.contains(rule)
    {
        let unknown = UnknownName::among("specified rule", rule, specified_rules());
        return refuse("rule", unknown);
    }
    // Of an `impact`, `on` is a word.
    let is_effect = expectation.record_type() == Some("effect");
    for (key, name) in [
        ("actor", expectation.actor.as_deref()),
        ("record", expectation.record_text("victim")),
        (
            "record",
            expectation.record_text("on").filter(|_| is_effect),
        ),
        ("record", expectation.record_text("target")),
        (
            "state",
            expectation
                .state
                .get(&Field::Target)
                .and_then(|it| it.as_str()),
        ),
    ] {
        if let Some(name) = name
            && !actors.contains(name)
        {
            return refuse(key, UnknownName::among("actor", name, actors));
        }
    }
    Ok(())
}

fn check_record(case: &Case, expectation: &Expectation) -> Checked {
    let Some(record) = &expectation.record else {
        return Ok(());
    };
    values::check_record(record).map_err(|cause| Flaw::new("record", cause))?;
    match expectation
        .record_type()
        .unwrap_or_default()
        .parse::<RecordType>()
    {
        Err(_) if case.sync.is_none() => {
            refuse("record", "only a case with `sync` has records of this type")
        }
        Ok(kind) if !kind.occurs_at(case.level) => {
            let cause = format!("a case of `level: {}` has no `{kind}` records", case.level);
            refuse("record", cause)
        }
        _ => Ok(()),
    }
}

fn check_state(expectation: &Expectation) -> Checked {
    for (&field, value) in &expectation.state {
        values::check_state(field, value).map_err(|cause| Flaw::new("state", cause))?;
    }
    Ok(())
}

fn check_ticks(case: &Case, expectation: &Expectation) -> Checked {
    for (key, tick) in [
        ("tick", expectation.tick),
        ("until", expectation.until),
        ("entry", expectation.entry),
        ("exit", expectation.exit),
    ] {
        if let Some(tick) = tick {
            check_tick(case, key, tick)?;
        }
    }
    match (expectation.tick, expectation.until) {
        (Some(tick), Some(until)) if until < tick => refuse("until", "`until` is before `tick`"),
        _ => Ok(()),
    }
}
