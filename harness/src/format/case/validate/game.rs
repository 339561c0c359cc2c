//! What a game case must satisfy, and what no golden covers (docs/game-format.md).

use m2parity_engine::{Fault, Roster};
use serde::Deserialize;

use super::{Checked, refuse};
use crate::Result;
use crate::format::case::{CaseFile, Entrance, Step};
use crate::format::yaml;
use crate::format::yaml::Segment::{Index, Key};

pub(super) fn check(file: &CaseFile) -> Result<()> {
    let case = &file.case;
    if case.sync.is_some() {
        let cause = "`sync` is for actor cases: a game case has one client, and is its server";
        return file.at(&[], refuse("sync", cause));
    }
    if turns_root_motion_off(file) {
        let cause = "root motion is always on in a game case";
        return file.at(&[], refuse("root_motion", cause));
    }
    for (index, entrance) in case.actors.iter().enumerate() {
        file.at(&[Key("actors"), Index(index)], check_character(entrance))?;
    }
    let roster = Roster::new(case.entries());
    let roster = roster.map_err(|fault| file.error(&[Key("actors")], fault))?;
    for (index, step) in case.steps.iter().enumerate() {
        file.at(&[Key("steps"), Index(index)], check_step(&roster, step))?;
    }
    Ok(())
}

/// The case itself cannot tell `false` from the default.
fn turns_root_motion_off(file: &CaseFile) -> bool {
    #[derive(Deserialize)]
    struct Setting {
        root_motion: Option<bool>,
    }
    file.text.contains("root_motion")
        && yaml::parse::<Setting>(&file.text, &file.path)
            .is_ok_and(|setting| setting.root_motion == Some(false))
}

fn check_character(entrance: &Entrance) -> Checked {
    if let Some(Err(error)) = entrance.entry().map(|entry| entry.check()) {
        return refuse(error.argument, error);
    }
    if entrance.actor.main && entrance.tick > 0 {
        return refuse("spawn", "main must spawn in tick 0");
    }
    Ok(())
}

fn check_step(roster: &Roster, step: &Step) -> Checked {
    let Err(fault) = roster.check(step.actor.as_deref(), &step.action) else {
        return Ok(());
    };
    let is_actor_known = step.actor.iter().all(|actor| roster.vid(actor).is_ok());
    let key = match (&fault, step.action.other_actor()) {
        (Fault::Argument(error), _) => error.argument,
        (Fault::UnknownActor(_), Some((key, _))) if is_actor_known => key,
        (Fault::UnknownActor(_), _) => "actor",
        _ => "do",
    };
    refuse(key, fault)
}
