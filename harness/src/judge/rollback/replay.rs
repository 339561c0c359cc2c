//! The rollback itself (sim.restore).
//!
//! Round `r` simulates tick `r`, captures, restores the state from N ticks before, and replays up
//! to `r`. So each tick is run N + 1 times. Its first runs make up one trace, its first replays
//! another, and so on.

use std::collections::VecDeque;
use std::ops::Range;

use super::driver::Driver;
use super::{Stop, Tested, Tests, comparison};
use crate::format::protocol::simulation::{Call, Control};
use crate::format::trace::{Recorder, Trace};

/// A batch can hold up to N rounds, since those restore only what earlier batches captured.
const BATCH_ROUNDS: usize = 8;

const HIDDEN_DIFFERENCE: &str =
    "the state after a replay is not the one before it, though the traces agree";

impl Tests<'_> {
    pub(super) fn roll_back(&mut self) -> Result<Tested, Stop> {
        let (inputs, depth, ticks) = (&self.inputs, self.depth, self.plans.len());
        // The last rounds only replay, which completes the traces.
        let round_count = ticks + depth - 1;
        let batch_size = depth.min(BATCH_ROUNDS);
        let replayed_in = |round: usize| -> Range<usize> {
            (round + 1).saturating_sub(depth)..ticks.min(round + 1)
        };

        let mut driver = Driver::begin(self.subject, self.job, &Control::new())?;
        // The first is the state before the first tick of the next round's replay.
        let mut snapshots = VecDeque::from(vec![driver.capture()?; depth]);
        let mut runs: Vec<_> = (0..=depth).map(|_| Recorder::default()).collect();
        // The states before and after each batch's last replay are compared in the next batch.
        let mut pending_comparison = None;
        let mut hidden_difference = None;

        for first in (0..round_count).step_by(batch_size) {
            let rounds = first..round_count.min(first + batch_size);
            let has_comparison = pending_comparison.is_some();
            let mut calls = Vec::from_iter(pending_comparison.take());
            for (round, state) in rounds.clone().zip(snapshots.drain(..rounds.len())) {
                if round < ticks {
                    calls.extend([inputs.call(round), Call::CaptureState]);
                }
                calls.push(Call::RestoreState { state });
                calls.extend(replayed_in(round).map(|tick| inputs.call(tick)));
            }
            calls.push(Call::CaptureState);
            driver.hooks.send(calls)?;

            if has_comparison && let Err(stop) = driver.take_comparison(true, HIDDEN_DIFFERENCE) {
                hidden_difference.get_or_insert(stop);
            }
            for round in rounds.clone() {
                if round < ticks {
                    driver.take_tick(inputs, round, &mut runs[0])?;
                    snapshots.push_back(driver.take_snapshot()?);
                }
                driver.take_ok("restore_state")?;
                for tick in replayed_in(round) {
                    driver.take_tick(inputs, tick, &mut runs[1 + round - tick])?;
                }
            }
            let after_replay = driver.take_snapshot()?;
            if rounds.end <= ticks {
                pending_comparison = snapshots.back().map(|before_replay| Call::StatesEqual {
                    a: before_replay.clone(),
                    b: after_replay,
                    tolerance: 0.0,
                });
            }
        }
        drop(driver);
        // A tick and a field say more than that two snapshots differ.
        self.compare_runs(runs.into_iter().map(Recorder::finish))?;
        hidden_difference.map_or(Ok(Tested::Held), Err)
    }

    /// Of all differences, the one that happened first is reported, since the others may follow
    /// from it.
    fn compare_runs(&self, runs: impl Iterator<Item = Trace>) -> Result<(), Stop> {
        let mut differing = Vec::new();
        for (run, trace) in (0_u32..).zip(runs) {
            if let Some(first) =
                comparison().first(&mut self.first_run.walk(), &mut trace.walk())?
            {
                let round = first.tick + run.saturating_sub(1);
                let is_replay = run > 0;
                differing.push(((round, is_replay, first.tick), first, trace));
            }
        }
        let earliest = differing.into_iter().min_by_key(|(moment, ..)| *moment);
        let Some(((round, is_replay, _), first, trace)) = earliest else {
            return Ok(());
        };
        let note = if is_replay {
            let from = round.min(self.first_run.ticks - 1);
            let to = (round + 1).saturating_sub(self.depth as u32);
            format!(
                "in the replay after going back from the end of tick {from} to the start of \
                 tick {to}"
            )
        } else {
            "in the first run of this tick, after rollbacks of earlier ones".into()
        };
        let traces = [self.first_run.clone(), trace];
        Err(Stop::breach(first, &note, Some(traces)))
    }
}
