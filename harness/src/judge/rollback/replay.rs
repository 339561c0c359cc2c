//! The rollback itself (sim.restore).
//!
//! Round `r` simulates tick `r`, captures, restores the state from N ticks before, and replays up
//! to `r`. So each tick is run N + 1 times. Its first runs make up one trace, its first replays
//! another, and so on.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Stop, Tested, Trial, begin, comparison};
use crate::Result;
use crate::format::protocol::simulation::{Call, Control};
use crate::format::trace::{Recorder, Trace};

/// A batch can hold up to N rounds, since those restore only what earlier batches captured.
const BATCH_ROUNDS: usize = 8;

impl Trial<'_> {
    pub(super) fn roll_back(&mut self) -> Tested {
        let (script, depth, ticks) = (&self.script, self.depth, self.plans.len());
        let mut driver = begin(self.subject, self.job, &Control::new())?;
        // The first is the state before the first tick of the next round's replay.
        let mut snapshots = VecDeque::from(vec![driver.capture()?; depth]);
        let mut traces: Vec<_> = (0..=depth).map(|_| Recorder::default()).collect();
        // The last rounds only replay, which completes the traces.
        let (rounds, batch) = (ticks + depth - 1, depth.min(BATCH_ROUNDS));
        let replayed = |round: usize| -> Range<usize> {
            (round + 1).saturating_sub(depth)..ticks.min(round + 1)
        };
        // The states before and after each batch's last replay are compared with the next batch.
        let (mut unchecked, mut hidden) = (None, None);
        for first in (0..rounds).step_by(batch) {
            let rounds = first..rounds.min(first + batch);
            let is_checking = unchecked.is_some();
            let mut calls = Vec::from_iter(unchecked.take());
            for (round, state) in rounds.clone().zip(snapshots.drain(..rounds.len())) {
                calls.extend(
                    (round < ticks)
                        .then(|| [script.call(round), Call::CaptureState])
                        .into_iter()
                        .flatten(),
                );
                calls.push(Call::RestoreState { state });
                calls.extend(replayed(round).map(|tick| script.call(tick)));
            }
            calls.push(Call::CaptureState);
            driver.hooks.send(calls)?;

            if is_checking {
                let note =
                    "the state after a replay is not the one before it, though the traces agree";
                hidden = hidden.or(driver.compared(true, note).err());
            }
            for round in rounds.clone() {
                if round < ticks {
                    driver.simulated(script, round, &mut traces[0])?;
                    snapshots.push_back(driver.captured()?);
                }
                driver.accepted("restore_state")?;
                replayed(round).try_for_each(|tick| {
                    driver.simulated(script, tick, &mut traces[1 + round - tick])
                })?;
            }
            let (before, b) = (snapshots.back().cloned(), driver.captured()?);
            unchecked = before
                .filter(|_| rounds.end <= ticks)
                .map(|a| Call::StatesEqual {
                    a,
                    b,
                    tolerance: 0.0,
                });
        }
        drop(driver);
        // A tick and a field say more than that two snapshots differ.
        self.compare_runs(traces.into_iter().map(Recorder::finish))?;
        hidden.map_or(Ok(true), Err)
    }

    /// Of all differences, the one that happened first is reported, since the others may follow
    /// from it.
    fn compare_runs(&self, traces: impl Iterator<Item = Trace>) -> Tested {
        let differing = (0_u32..).zip(traces).map(|(run, trace)| {
            let first = comparison().first(&mut self.plain.walk(), &mut trace.walk())?;
            Ok(first.map(|first| (first.tick + run.saturating_sub(1), run, first, trace)))
        });
        let differing: Vec<_> = differing
            .filter_map(Result::transpose)
            .collect::<Result<_>>()?;
        let earliest = differing
            .into_iter()
            .min_by_key(|(round, run, first, _)| (*round, *run > 0, first.tick));
        let Some((round, run, first, trace)) = earliest else {
            return Ok(true);
        };
        let note = match run {
            0 => "in the first run of this tick, after rollbacks of earlier ones".into(),
            _ => {
                let (from, to) = (
                    round.min(self.plain.ticks - 1),
                    (round + 1).saturating_sub(self.depth as u32),
                );
                format!(
                    "in the replay after going back from the end of tick {from} to the start of \
                     tick {to}"
                )
            }
        };
        Err(Stop::breach(
            first,
            &note,
            Some([self.plain.clone(), trace]),
        ))
    }
}
