//! Keeping what is wanted of a trace that goes by a tick at a time.

use super::{Tick, Ticks, Trace};
use crate::Result;
use crate::format::limits;

/// Takes a trace's ticks from whatever makes or reads them.
pub type TickReader<'a> = dyn FnMut(&mut dyn Ticks) -> Result<()> + 'a;

impl<T: Ticks + ?Sized> Ticks for &mut T {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        (**self).next_tick()
    }
}

/// The same ticks, each of which is shown to `watch` on its way.
pub struct Watched<T, F> {
    pub ticks: T,
    pub watch: F,
}

impl<T: Ticks, F: FnMut(Tick)> Ticks for Watched<T, F> {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        let tick = self.ticks.next_tick()?;
        Ok(tick.inspect(|&tick| (self.watch)(tick)))
    }
}

impl Trace {
    /// All the ticks, however many there are.
    #[doc(hidden)]
    pub fn collect(mut ticks: impl Ticks) -> Result<Self> {
        let mut trace = Self::default();
        while let Some(tick) = ticks.next_tick()? {
            trace.push(tick);
        }
        Ok(trace)
    }

    /// Nothing if they are too many to keep.
    pub(crate) fn collect_if_small(mut ticks: impl Ticks) -> Result<Option<Self>> {
        let mut keeper = Keeper::default();
        while !keeper.is_too_large
            && let Some(tick) = ticks.next_tick()?
        {
            keeper.push(tick);
        }
        Ok(keeper.finish())
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.tail(0).bytes()
    }

    pub(super) fn push(&mut self, tick: Tick) {
        self.actors
            .extend_from_slice(&tick.actors[self.actors.len()..]);
        self.records.extend_from_slice(tick.records);
        self.changes.extend_from_slice(tick.changes);
        self.ticks += 1;
    }
}

impl Tick<'_> {
    fn bytes(self) -> usize {
        let text: usize = self.records.iter().map(|line| line.json.len()).sum();
        text + size_of_val(self.records) + size_of_val(self.changes)
    }
}

/// Keeps a trace, unless it grows past [`limits::KEPT_BYTES`].
#[derive(Default)]
pub struct Keeper {
    trace: Trace,
    bytes: usize,
    is_too_large: bool,
}

impl Keeper {
    pub fn push(&mut self, tick: Tick) {
        if self.is_too_large {
            return;
        }
        self.bytes += tick.bytes();
        self.is_too_large = self.bytes > limits::KEPT_BYTES;
        if self.is_too_large {
            self.trace = Trace::default();
        } else {
            self.trace.push(tick);
        }
    }

    pub fn finish(self) -> Option<Trace> {
        (!self.is_too_large).then_some(self.trace)
    }
}
