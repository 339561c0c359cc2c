//! The steps that describe a resource.

use rayon::prelude::*;

use super::World;
use crate::resource::{Loaded, MotionData, Pack, ResourceError, VariantSummary, normalise};
use crate::vocabulary::rule::branch;
use crate::{Fault, Mistake, Mistakes, Observer, Record};

fn length(pack: &Pack, data: &MotionData, mistakes: Mistakes) -> Result<f32, ResourceError> {
    if mistakes.has(Mistake::MsaDuration) {
        Ok(data.duration)
    } else {
        Ok(pack.length(data)?.seconds())
    }
}

impl World {
    pub(super) fn describe_race(
        &self,
        number: u32,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let (pack, mistakes) = (&**self.pack(), self.population.environment.mistakes);
        let lookup = pack.race(number, mistakes)?;
        observer.loaded_by(None, &lookup.loaded_by);
        let summary = lookup.race.as_ref().map(|race| race.summary());
        observer.record(
            None,
            &Record::Race {
                race: number,
                ok: summary.is_some(),
                summary,
            },
        );
        let Some(race) = &lookup.race else {
            return Ok(());
        };

        // Reads the clips on all cores; the loop below then meets any error in order.
        race.variants
            .par_iter()
            .with_min_len(16)
            .for_each(|variant| _ = length(pack, &variant.data, mistakes));
        for slot in race.slots() {
            let mut variants = Vec::new();
            for variant in slot {
                let (data, length) = (&variant.data, length(pack, &variant.data, mistakes)?);
                observer.loaded_by(None, &variant.weighed_by);
                let is_same = length == data.duration;
                let branch = branch!("duration.clip:same" if is_same, else "duration.clip:differs");
                observer.rule(None, branch);
                variants.push(VariantSummary {
                    file: &data.file,
                    weight: variant.weight,
                    length,
                });
            }
            observer.record(
                None,
                &Record::Slot {
                    race: number,
                    motion: slot[0].key,
                    variants: &variants,
                },
            );
        }
        Ok(())
    }

    pub(super) fn describe_motion(
        &self,
        file: &str,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let lookup = self
            .pack()
            .motion(file, self.population.environment.mistakes)?;
        observer.loaded_by(None, &lookup.loaded_by);
        let data = if let Loaded::Ok(data) = &lookup.outcome {
            Some(&**data)
        } else {
            None
        };
        data.iter()
            .flat_map(|data| &data.events)
            .for_each(|event| observer.rule(None, event.frame_branch()));
        observer.record(
            None,
            &Record::MotionFile {
                file: &normalise(file),
                ok: data.is_some(),
                data,
            },
        );
        Ok(())
    }
}
