//! Reading a trace on a thread of its own, a little ahead of whoever takes its ticks.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::{Tick, Ticks, Trace};
use crate::Result;

/// About how many records and changes are handed over at once.
const BATCH: usize = 4096;

/// The reading end.
pub struct Sender(SyncSender<Result<Trace>>);

/// The taking end.
pub struct ReadAhead {
    batches: Receiver<Result<Trace>>,
    /// Its `ticks` counts those of the earlier batches too.
    batch: Trace,
    /// The tick that is given next, and where in the batch it begins.
    next: u32,
    records: usize,
    changes: usize,
}

impl ReadAhead {
    pub fn channel() -> (Sender, Self) {
        let (sender, batches) = sync_channel(2);
        let taker = Self {
            batches,
            batch: Trace::default(),
            next: 0,
            records: 0,
            changes: 0,
        };
        (Sender(sender), taker)
    }
}

impl Sender {
    /// Sends all the ticks, or as many as are taken.
    pub fn send(self, mut ticks: impl Ticks) {
        let mut batch = Trace::default();
        let error = loop {
            match ticks.next_tick() {
                Ok(Some(tick)) => batch.push(tick),
                Ok(None) => break None,
                Err(error) => break Some(error),
            }
            if batch.records.len() + batch.changes.len() >= BATCH.max(batch.actors.len()) {
                let next = Trace {
                    ticks: batch.ticks,
                    ..Trace::default()
                };
                if self
                    .0
                    .send(Ok(std::mem::replace(&mut batch, next)))
                    .is_err()
                {
                    return;
                }
            }
        };
        _ = self.0.send(Ok(batch));
        if let Some(error) = error {
            _ = self.0.send(Err(error));
        }
    }
}

impl Ticks for ReadAhead {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        while self.next == self.batch.ticks {
            let Ok(batch) = self.batches.recv() else {
                return Ok(None);
            };
            (self.batch, self.records, self.changes) = (batch?, 0, 0);
        }
        let mut rest = Tick {
            number: self.next,
            actors: &self.batch.actors,
            records: &self.batch.records[self.records..],
            changes: &self.batch.changes[self.changes..],
        };
        let tick = rest.split_off();
        self.next += 1;
        self.records += tick.records.len();
        self.changes += tick.changes.len();
        Ok(Some(tick))
    }
}
