//! Reading a trace on a thread of its own, a bounded distance ahead of whoever takes its ticks.

use std::io::BufRead;
use std::sync::mpsc::{self, Receiver};
use std::thread::Scope;

use super::{Lines, Reader, Tick, Ticks, Trace};
use crate::Result;

/// About how many records and changes are handed over at a time.
const BATCH: usize = 8192;

pub struct ReadAhead {
    /// Each holds the ticks from where the last one ended up to its own `ticks`.
    batches: Receiver<Result<Trace>>,
    batch: Trace,
    next: u32,
    /// How many of the batch's records and changes have been given.
    given: (usize, usize),
}

fn next_batch(reader: &mut impl Ticks) -> Result<Option<Trace>> {
    let mut batch = Trace::default();
    while batch.records.len() + batch.changes.len() < BATCH
        && let Some(tick) = reader.next_tick()?
    {
        batch
            .actors
            .extend_from_slice(&tick.actors[batch.actors.len()..]);
        batch.records.extend_from_slice(tick.records);
        batch.changes.extend_from_slice(tick.changes);
        batch.ticks = tick.number + 1;
    }
    Ok(Some(batch).filter(|batch| batch.ticks > 0))
}

impl ReadAhead {
    pub fn new<'scope>(
        scope: &'scope Scope<'scope, '_>,
        mut lines: Lines<impl BufRead + Send + 'scope>,
    ) -> Self {
        let (sender, batches) = mpsc::sync_channel(2);
        scope.spawn(move || {
            let mut reader = Reader::new(&mut lines);
            while let Some(batch) = next_batch(&mut reader).transpose() {
                let has_failed = batch.is_err();
                if sender.send(batch).is_err() || has_failed {
                    break;
                }
            }
        });
        Self {
            batches,
            batch: Trace::default(),
            next: 0,
            given: (0, 0),
        }
    }
}

impl Ticks for ReadAhead {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        if self.next == self.batch.ticks {
            let Ok(batch) = self.batches.recv() else {
                return Ok(None);
            };
            (self.batch, self.given) = (batch?, (0, 0));
        }
        let Trace {
            actors,
            records,
            changes,
            ..
        } = &self.batch;
        let tick = Tick {
            number: self.next,
            actors,
            records: &records[self.given.0..],
            changes: &changes[self.given.1..],
        }
        .split_off();
        self.given = (
            self.given.0 + tick.records.len(),
            self.given.1 + tick.changes.len(),
        );
        self.next += 1;
        Ok(Some(tick))
    }
}
