//! The answers that the harness offers to a port that cannot work them out yet.

use std::sync::Arc;

use m2parity_engine::resource::{EventEffect, Length, MotionData, Race, Variant, VariantSummary};
use m2parity_engine::{Generator, Level, Mistakes, Observer, Record, Vec3};
use serde::Serialize;
use serde_json::{Map, Value};

use super::Job;
use super::engine::Performance;
use crate::Result;
use crate::format::json;

fn loaded_races(job: Job) -> Result<Vec<Arc<Race>>> {
    let mut races = Vec::new();
    for number in job.case.case.races() {
        let lookup = job.assets.pack.race(number, Mistakes::NONE)?;
        races.extend(lookup.race.clone());
    }
    Ok(races)
}

/// Each race as its `race` record has it, with its `slots` by key, and in a game its spheres.
pub(super) fn races(job: Job) -> Result<Value> {
    let mut races = Map::new();
    for race in loaded_races(job)? {
        let mut slots = Map::new();
        for slot in race.slots() {
            let variants = slot.iter().map(|variant| variant_of(job, variant));
            slots.insert(slot[0].key.to_string(), variants.collect::<Result<_>>()?);
        }
        let mut summary = json::to_value(&race.summary());
        summary["slots"] = slots.into();
        if job.case.case.level == Level::Game {
            let (body, defending) = (race.model.body.groups(), race.model.defending.groups());
            summary["body_groups"] = json::to_value(&Vec::from_iter(body));
            summary["defending_groups"] = json::to_value(&Vec::from_iter(defending));
        }
        races.insert(race.number.to_string(), summary);
    }
    Ok(races.into())
}

fn variant_of(job: Job, variant: &Variant) -> Result<Value> {
    let length = job.assets.pack.length(&variant.data)?;
    let mut summary = json::to_value(&VariantSummary {
        file: &variant.data.file,
        weight: variant.weight,
        length: length.seconds(),
    });
    summary["missing"] = (length == Length::Missing).into();
    if job.case.case.travels() {
        let clip = job.assets.pack.clip(&variant.data)?;
        summary["travel"] = json::to_value(&clip.and_then(|clip| clip.travel));
    }
    Ok(summary)
}

/// Each file as its `motion_file` record has it, but with the samples themselves in place of their
/// number, and in a game with what its projectiles' files hold.
pub(super) fn motions(job: Job) -> Result<Value> {
    let mut motions = Map::new();
    for race in loaded_races(job)? {
        for data in race.variants.iter().map(|variant| &variant.data) {
            let entry = motions.entry(&*data.file);
            entry.or_insert_with(|| motion_of(data, job.case.case.level));
        }
    }
    Ok(motions.into())
}

fn motion_of(data: &MotionData, level: Level) -> Value {
    #[derive(Serialize)]
    struct Blade {
        time: f32,
        base: Vec3,
        tip: Vec3,
    }
    let mut motion = json::to_value(data);
    let windows = data.attack.iter().flat_map(|attack| &attack.windows);
    for (index, window) in windows.enumerate() {
        let blades = window.samples.iter().map(|sample| Blade {
            time: sample.time,
            base: sample.base,
            tip: sample.tip,
        });
        motion["attack"]["windows"][index]["samples"] = json::to_value(&Vec::from_iter(blades));
    }
    for (index, event) in data.events.iter().enumerate() {
        if let (Level::Game, EventEffect::Fly { projectile, .. }) = (level, &event.effect) {
            motion["events"][index]["projectile"] = json::to_value(projectile);
        }
    }
    motion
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
