//! The effects that a node has started, so that none outlives its actor.

use std::collections::{BTreeMap, BTreeSet};

use super::{Audience, News};
use crate::{Observer, Record};

/// The files of the effects that may still be running, by the actor that started them.
#[derive(Default)]
pub(super) struct Screen(BTreeMap<String, BTreeSet<String>>);

impl Screen {
    pub fn facing<'a, A>(&'a mut self, audience: &'a mut A) -> Showing<'a, A> {
        Showing {
            screen: self,
            audience,
        }
    }
}

/// Passes everything on, and ends an actor's effects before its `despawn`.
pub(super) struct Showing<'a, A> {
    screen: &'a mut Screen,
    audience: &'a mut A,
}

impl<A: Audience> Observer for Showing<'_, A> {
    fn record(&mut self, actor: Option<&str>, record: &Record) {
        let (running, name) = (&mut self.screen.0, actor.unwrap_or_default());
        match *record {
            Record::Effect { file, .. } => {
                _ = running.entry(name.into()).or_default().insert(file.into())
            }
            Record::EffectEnd { file } => _ = running.get_mut(name).map(|files| files.remove(file)),
            Record::Despawn => {
                for owner in [name, &format!("{name}.horse")] {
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

impl<A: Audience> Audience for Showing<'_, A> {
    fn news(&mut self, actor: Option<&str>, news: &News) {
        self.audience.news(actor, news);
    }
}
