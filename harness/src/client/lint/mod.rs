//! What the client silently gets wrong in a pack. Each file here is a family of checks on what the
//! engine read.

mod absent;
mod copies;
mod entries;
mod failure;
mod finding;
mod motlist;
mod race;
mod races;
mod references;
mod resource;
mod script;
mod text;
mod timing;
mod travel;
mod weights;

use m2parity_engine::resource::{Pack, ScriptFailure, defines_to_paste};

pub use self::finding::Finding;
use self::finding::{Findings, Sheet};
use self::races::Races;
use super::RaceCounts;
use crate::Result;
use crate::format::config::lint::Settings;
use crate::format::lint_code::{Code, Severity};
use crate::words::phrase;

pub struct Report {
    /// Sorted by code, so the gravest come first.
    pub findings: Vec<Finding>,
    /// How many more the settings allow.
    pub allowed: usize,
    pub files: FileCounts,
    pub races: RaceCounts,
    /// The table for the config, if the script needs constants.
    pub defines: Option<String>,
}

/// The files that were read.
pub struct FileCounts {
    pub motions: usize,
    pub models: usize,
    pub motion_lists: usize,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        let has_it = |finding: &&Finding| finding.code.severity() == severity;
        self.findings.iter().filter(has_it).count()
    }
}

/// Reports the given codes, or all if none is given.
pub fn run(pack: &Pack, settings: &Settings, only: &[Code]) -> Result<Report> {
    let (motions, models) = (pack.paths_ending(".msa")?, pack.paths_ending(".msm")?);
    let races = Races::load(pack, &models, &settings.horses)?;

    let mut found = script::check(pack)?;
    found.append(resource::check(pack, &motions, &models, &races));
    for list in races.motion_lists() {
        found.append(Sheet::check(pack, list, motlist::check));
    }
    found.references.extend(races.references()?);
    let mut findings = found.findings;
    let not_shipped = absent::judge(pack, found.references, &mut findings)?;
    let counts = races.check(&not_shipped, &mut findings);
    findings.extend(check_coverage(pack, counts));
    findings.extend(copies::check(pack, &motions, &races)?);

    // Races that share a folder share its faults.
    findings.sort();
    findings.dedup();
    findings.retain(|finding| only.is_empty() || only.contains(&finding.code));
    let before_settings = findings.len();
    findings.retain(|finding| !settings.allows(finding.code, finding.file_in(pack)));
    Ok(Report {
        allowed: before_settings - findings.len(),
        findings,
        files: FileCounts {
            motions: motions.len(),
            models: models.len(),
            motion_lists: races.motion_lists().count(),
        },
        races: counts,
        defines: match &pack.script().failure {
            Some(ScriptFailure::UnknownConstants(constants)) => Some(defines_to_paste(constants)),
            _ => None,
        },
    })
}

/// A pack in which little was checked must not pass for one in which nothing is wrong.
fn check_coverage(pack: &Pack, races: RaceCounts) -> Option<Finding> {
    let (code, message) = match races {
        // That is a finding of its own, which names the cause.
        _ if pack.script().failure.is_some() => return None,
        RaceCounts { loaded: 0, .. } => (Code::NoRaces, phrase!("lint.no-races")),
        RaceCounts { players: 0, .. } => (Code::NoPlayers, phrase!("lint.no-players")),
        _ => return None,
    };
    Some(Finding::of_pack(code, pack, message))
}
