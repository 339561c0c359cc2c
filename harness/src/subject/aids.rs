//! The answers that the harness offers to a port that cannot work them out yet.

use std::sync::Arc;

use m2parity_engine::resource::{Race, Sample, VariantSummary};
use m2parity_engine::{Generator, Mistakes, Observer, Record, Vec3};
use serde_json::{Map, Value};

use super::Job;
use super::engine::Performance;
use crate::Result;
use crate::format::json;

fn loaded_races(job: Job) -> Result<Vec<Arc<Race>>> {
    let lookups = job
        .case
        .case
        .races()
        .into_iter()
        .map(|race| job.assets.pack.race(race, Mistakes::NONE));
    Ok(lookups
        .filter_map(|lookup| lookup.map(|lookup| lookup.race.clone()).transpose())
        .collect::<Result<_, _>>()?)
}

/// Each race as its `race` record has it, with its `slots` by key.
pub(super) fn races(job: Job) -> Result<Value> {
    let mut races = Map::new();
    for race in loaded_races(job)? {
        let mut slots = Map::new();
        for variant in &race.variants {
            let length = job.assets.pack.length(&variant.data)?;
            let mut summary = json::to_value(&VariantSummary {
                file: &variant.data.file,
                weight: variant.weight,
                length: length.seconds(),
            });
            summary["missing"] = (length == m2parity_engine::resource::Length::Missing).into();
            let slot = slots
                .entry(variant.key.to_string())
                .or_insert(Value::Array(Vec::new()));
            slot.as_array_mut()
                .into_iter()
                .for_each(|variants| variants.push(summary.take()));
        }
        let mut summary = json::to_value(&race.summary());
        summary["slots"] = slots.into();
        races.insert(race.number.to_string(), summary);
    }
    Ok(races.into())
}

/// Each file as its `motion_file` record has it, but with the samples themselves in place of their
/// number.
pub(super) fn motions(job: Job) -> Result<Value> {
    #[derive(serde::Serialize)]
    struct Blade {
        time: f32,
        base: Vec3,
        tip: Vec3,
    }
    let mut motions = Map::new();
    for race in loaded_races(job)? {
        for data in race.variants.iter().map(|variant| &variant.data) {
            motions.entry(&*data.file).or_insert_with(|| {
                let mut motion = json::to_value(&**data);
                for (index, window) in data
                    .attack
                    .iter()
                    .flat_map(|attack| &attack.windows)
                    .enumerate()
                {
                    let blades: Vec<_> = window
                        .samples
                        .iter()
                        .map(|&Sample { time, base, tip }| Blade { time, base, tip })
                        .collect();
                    motion["attack"]["windows"][index]["samples"] = json::to_value(&blades);
                }
                motion
            });
        }
    }
    Ok(motions.into())
}

/// Twice as many as the case needs and some more, so that a port which draws too often shows that
/// as a difference.
pub(super) fn rolls(job: Job) -> Result<Vec<u32>> {
    struct Picks(usize);

    impl Observer for Picks {
        fn record(&mut self, _: Option<&str>, record: &Record) {
            self.0 += usize::from(matches!(record, Record::Pick { .. } | Record::Play { .. }));
        }
    }
    let (mut picks, mut performance) = (
        Picks(0),
        Performance::new(job.case, job.assets.pack.clone(), Mistakes::NONE),
    );
    while performance.tick(&mut picks)? {}
    let mut generator = Generator::new(job.case.case.seed);
    Ok(std::iter::repeat_with(|| generator.roll())
        .take(2 * picks.0 + 100)
        .collect())
}
