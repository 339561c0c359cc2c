//! The effects that a node has started, so that none outlives its actor.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Audience, News};
use m2parity_engine::{ActorId, Observer, Record};

/// The files of the effects that may still be running, by the actor that started them.
#[derive(Default)]
pub(crate) struct RunningEffects(BTreeMap<String, BTreeSet<String>>);

impl RunningEffects {
    pub fn tracking<'a, A>(&'a mut self, audience: &'a mut A) -> EffectTracker<'a, A> {
        EffectTracker {
            effects: self,
            audience,
        }
    }
}

/// Passes everything on, and ends an actor's effects before its `despawn`.
pub(crate) struct EffectTracker<'a, A> {
    effects: &'a mut RunningEffects,
    audience: &'a mut A,
}

impl<A: Audience> Observer for EffectTracker<'_, A> {
    fn wants_state(&self) -> bool {
        false
    }

    fn record(&mut self, actor: Option<&str>, record: &Record) {
        let (running, name) = (&mut self.effects.0, actor.unwrap_or_default());
        match *record {
            Record::Effect { file, .. } => {
                _ = running.entry(name.into()).or_default().insert(file.into())
            }
            Record::EffectEnd { file } => _ = running.get_mut(name).map(|files| files.remove(file)),
            Record::Despawn => {
                for owner in [name, &ActorId::horse_of(name).to_string()] {
                    for file in &running.remove(owner).unwrap_or_default() {
                        self.audience
                            .record(Some(owner), &Record::EffectEnd { file });
                    }
                }
            }
            _ => {}
        }
        self.audience.record(actor, record);
    }
}

impl<A: Audience> Audience for EffectTracker<'_, A> {
    fn news(&mut self, actor: Option<&str>, news: &News) {
        self.audience.news(actor, news);
    }
}
