//! Files that several archives hold, where nothing says which one the client takes.

use std::collections::BTreeSet;
use std::path::Path;

use m2parity_engine::Mistakes;
use m2parity_engine::resource::{
    EventEffect, Loaded, MAX_FILE_BYTES, NPC_LIST, Pack, sound_script_of,
};

use super::Finding;
use super::finding::locate;
use super::races::Races;
use crate::Result;
use crate::client::with_slashes;
use crate::format::lint_code::Code;
use crate::words::phrase;

pub fn check(pack: &Pack, motions: &[String], races: &Races) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for path in paths_in_use(pack, motions, races) {
        let (Some(taken), rivals) = (pack.find(&path)?, pack.rival_copies(&path)?) else {
            continue;
        };
        let read = |file: &Path| pack.files().read(file, MAX_FILE_BYTES).ok();
        for rival in rivals
            .into_iter()
            .filter(|rival| read(rival) != read(taken))
        {
            let message = phrase!("lint.copies-differ", other = with_slashes(rival));
            findings.push(Finding::new(
                Code::CopiesDiffer,
                locate(pack, &path),
                None,
                message,
            ));
        }
    }
    Ok(findings)
}

fn paths_in_use(pack: &Pack, motions: &[String], races: &Races) -> BTreeSet<String> {
    let mut paths = BTreeSet::from([NPC_LIST.to_owned()]);
    // The script's modules are found by their names, whichever archive they were read from.
    for module in &pack.script().consulted {
        paths.extend(module.rsplit('/').next().map(String::from));
    }
    paths.extend(races.all().filter_map(|race| race.model_file.clone()));
    paths.extend(races.motion_lists().cloned());
    for motion in motions {
        paths.extend([motion.clone(), sound_script_of(motion)]);
        if let Ok(lookup) = pack.motion(motion, Mistakes::NONE)
            && let Loaded::Ok(data) = &lookup.outcome
        {
            paths.insert(data.clip.clone());
            for event in &data.events {
                if let EventEffect::Fly { file, .. } = &event.effect {
                    paths.insert(file.to_string());
                }
            }
        }
    }
    paths
}
