//! One world on a peer: as the authority last had it, and as the peer expects it to be by now.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::link::{Edit, Extras, Frame, run_tick};
use crate::once::ShownOnce;
use crate::{Audience, Error, Figure, Input, News, Smoothing};
use m2parity_engine::resource::Pack;
use m2parity_engine::{Name, Observer, Record, Settings, SnapshotError, Vec3, World};

pub(crate) struct Replica {
    name: Name,
    confirmed: World,
    /// How many ticks `confirmed` has behind it.
    pub confirmed_ticks: u32,
    predicted: World,
    /// Whether the authority has said something that `predicted` does not take into account.
    pub is_stale: bool,
    /// The actors that the audience has been told of.
    actors: BTreeMap<Name, Shown>,
    records: ShownOnce,
}

#[derive(Default)]
struct Shown {
    extras: Extras,
    at: Option<Vec3>,
}

impl Replica {
    /// It is empty until its first frame, which has a snapshot.
    pub fn new(name: Name, pack: Arc<Pack>, audience: &mut impl Audience) -> Self {
        audience.news(None, &News::WorldAdded { world: &name });
        let (empty, actors) = (World::new(pack, Settings::default()), BTreeMap::new());
        let (confirmed, records) = (empty.clone(), ShownOnce::default());
        Self {
            name,
            confirmed,
            confirmed_ticks: 0,
            predicted: empty,
            is_stale: true,
            actors,
            records,
        }
    }

    pub fn close(self, audience: &mut impl Audience) {
        self.actors
            .keys()
            .for_each(|actor| audience.record(Some(actor), &Record::Despawn));
        audience.news(None, &News::WorldRemoved { world: &self.name });
    }

    /// Runs a tick as the authority did. Without a frame, nothing was done in it.
    pub fn confirm(
        &mut self,
        (tick, milliseconds): (u32, u32),
        frame: Option<Frame>,
        audience: &mut impl Audience,
    ) -> Result<(), Error> {
        // sync.late-join: the tick of its first snapshot is already past, and is not played.
        if std::mem::replace(&mut self.confirmed_ticks, tick + 1) > 0 {
            let edits = frame.as_ref().map_or(&[][..], |frame| &frame.edits);
            run_tick(
                &mut self.confirmed,
                milliseconds,
                edits,
                &mut self.records.filter(true, audience),
            )?;
        }
        let Some(Frame {
            snapshot, extras, ..
        }) = frame
        else {
            return Ok(());
        };
        self.is_stale = true;
        if let Some(text) = snapshot {
            let bytes = BASE64_STANDARD
                .decode(&*text)
                .map_err(|_| SnapshotError::Damaged)?;
            self.confirmed = World::from_snapshot(self.confirmed.pack().clone(), &bytes)?;
        }
        // sync.notices
        for (actor, _) in self
            .actors
            .extract_if(.., |actor, _| !self.confirmed.contains(actor))
        {
            self.records.forget(&actor);
            audience.record(Some(&actor), &Record::Despawn);
        }
        for (actor, extras) in extras {
            let appear = |actor: &Name| {
                audience.news(Some(actor), &News::Appeared { world: &self.name });
                Shown::default()
            };
            self.actors.entry(actor).or_insert_with_key(appear).extras = extras;
        }
        Ok(())
    }

    /// `lengths` are those of the ticks after the confirmed ones. Runs the last, after a replay if
    /// one is needed. `inputs` are those that `peer` has not heard back about.
    pub fn predict(
        &mut self,
        lengths: &VecDeque<u32>,
        (peer, inputs): (&Name, &[(u32, Input)]),
        audience: &mut impl Audience,
    ) -> Result<(), Error> {
        let from = self.confirmed_ticks;
        let now = from + lengths.len() as u32 - 1;
        let is_own = |input: &&Input| {
            self.actors
                .get(&input.actor)
                .is_some_and(|shown| shown.extras.controller.as_ref() == Some(peer))
                && input.is_playable(|actor| self.confirmed.contains(actor))
        };
        // sync.predict. One that the authority did not have in time will be applied as soon as it
        // does.
        let own = inputs.iter().map(|(_, input)| input).filter(is_own);
        let due = |tick| -> Vec<Edit> {
            own.clone()
                .filter(|input| input.tick.max(from) == tick)
                .map(Input::edit)
                .collect()
        };

        let is_replayed = std::mem::take(&mut self.is_stale);
        if is_replayed {
            // sync.correct
            let mistaken = std::mem::replace(&mut self.predicted, self.confirmed.clone());
            self.records.predicted = self.records.confirmed.clone();
            for tick in from..now {
                run_tick(
                    &mut self.predicted,
                    lengths[(tick - from) as usize],
                    &due(tick),
                    &mut self.records.filter(false, audience),
                )?;
            }
            self.predicted
                .differing_from(&mistaken)
                .for_each(|actor| audience.news(Some(actor), &News::Correction));
        }
        run_tick(
            &mut self.predicted,
            lengths[(now - from) as usize],
            &due(now),
            &mut self.records.filter(false, audience),
        )?;
        if is_replayed {
            self.records.doubt(now);
        }
        self.records.settle(from, audience);
        Ok(())
    }

    pub fn smooth(&mut self, smoothing: Smoothing, seconds: f32) {
        for (actor, target) in self.predicted.positions() {
            if let Some(Shown { at, .. }) = self.actors.get_mut(actor) {
                *at = Some(at.map_or(target, |shown| smoothing.follow(shown, target, seconds)));
            }
        }
    }

    pub fn show(&mut self, observer: &mut impl Observer) -> BTreeMap<Name, Figure> {
        self.predicted.report(observer);
        let figure = |shown: &Shown| {
            Some(Figure {
                shown: shown.at?,
                vars: shown.extras.vars.clone(),
            })
        };
        self.actors
            .iter()
            .filter_map(|(actor, shown)| Some((actor.clone(), figure(shown)?)))
            .collect()
    }
}
