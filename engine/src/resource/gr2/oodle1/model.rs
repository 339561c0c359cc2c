//! The adaptive model (docs/gr2.md, section 5.2).

use super::range::RangeDecoder;

const SCALE: u32 = 16384;
const ESCAPE: usize = 0;
const BUCKETS: usize = 256;
const BUCKET_WIDTH: u32 = SCALE / BUCKETS as u32;

#[derive(Clone, Copy, Default)]
struct Slot {
    value: u32,
    count: u32,
    /// The slice, which only a live slot has.
    lo: u32,
    hi: u32,
}

/// Fading keeps `total`, and so the number of slots, within a small multiple of `max_step`.
/// Rescaling therefore costs a constant per read, whatever capacity a file asks for.
#[derive(Clone)]
pub struct Model {
    slots: Vec<Slot>,
    /// For each bucket of points, the slot that owns its first: a search starts there and seldom
    /// moves.
    first_slot: [u16; BUCKETS],
    live: usize,
    capacity: usize,
    total: u32,
    step: u32,
    due: u32,
    fade_at: u32,
    max_step: u32,
}

impl Model {
    /// A model of `alphabet` possible values (at least 1) that may hold `capacity` of them.
    pub fn new(alphabet: u32, capacity: u32) -> Self {
        let fade_at = (32 * (alphabet - 1)).clamp(256, 15160);
        let escape = Slot {
            value: 0,
            count: 4,
            lo: 0,
            hi: SCALE,
        };
        Self {
            slots: vec![escape],
            first_slot: [0; BUCKETS],
            live: 1,
            capacity: capacity as usize,
            total: escape.count,
            step: 4,
            due: 8,
            fade_at,
            max_step: (2 * (alphabet - 1)).min(fade_at / 2 - 32).max(128),
        }
    }

    /// Reads a value. One that the model does not hold yet is below `bound`.
    #[inline(always)]
    pub fn read(&mut self, decoder: &mut RangeDecoder, bound: u32) -> Result<u32, &'static str> {
        if self.total >= self.due {
            self.rescale();
        }
        let index = decoder.read(SCALE, |point| {
            let mut index = usize::from(self.first_slot[(point / BUCKET_WIDTH) as usize]);
            while self.slots[index].hi <= point {
                index += 1;
            }
            (index, self.slots[index].lo, self.slots[index].hi)
        });
        let value = self.count(index, 1);
        if index != ESCAPE {
            return Ok(value);
        }
        let waiting = (self.slots.len() - self.live) as u32;
        if waiting > 0 && decoder.uniform(2) == 1 {
            return Ok(self.count(self.live + decoder.uniform(waiting) as usize, 2));
        }
        self.add(decoder.uniform(bound))
    }

    /// Adds to a slot's count and returns its value.
    #[inline(always)]
    fn count(&mut self, index: usize, gain: u32) -> u32 {
        self.total += gain;
        self.slots[index].count += gain;
        self.slots[index].value
    }

    fn add(&mut self, value: u32) -> Result<u32, &'static str> {
        if self.is_full() {
            return Err("has more distinct Oodle1 values than it declares");
        }
        self.slots.push(Slot {
            value,
            count: 2,
            ..Slot::default()
        });
        self.total += 2;
        if self.is_full() {
            self.total -= std::mem::take(&mut self.slots[ESCAPE].count);
        }
        Ok(value)
    }

    fn is_full(&self) -> bool {
        self.slots.len() > self.capacity
    }

    #[cold]
    fn rescale(&mut self) {
        if self.due >= self.fade_at {
            self.fade();
        }
        let scale = 8 * SCALE / self.total;
        let last = self.slots.len() - 1;
        let mut end = 0;
        // Marking where each slot takes over, then carrying the marks forward, needs no
        // unpredictable branch.
        let mut takes_over = [0; BUCKETS + 1];
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.lo = end;
            end += slot.count * scale / 8;
            slot.hi = end;
            takes_over[slot.lo.div_ceil(BUCKET_WIDTH) as usize] = index as u16;
        }
        self.slots[last].hi = SCALE;
        let mut owner = 0;
        for (first, mark) in self.first_slot.iter_mut().zip(takes_over) {
            owner = mark.max(owner);
            *first = owner;
        }
        self.live = self.slots.len();
        self.step = (2 * self.step).min(self.max_step);
        self.due = self.total + self.step;
    }

    fn fade(&mut self) {
        for slot in &mut self.slots {
            slot.count /= 2;
        }
        let mut index = 1;
        while index < self.slots.len() {
            if self.slots[index].count == 0 {
                self.slots.swap_remove(index);
            } else {
                index += 1;
            }
        }
        let last = self.slots.len() - 1;
        // `max_by_key` keeps the last of equals, and the earliest must win.
        if let Some(commonest) = (1..=last)
            .rev()
            .max_by_key(|&index| self.slots[index].count)
        {
            self.slots.swap(commonest, last);
        }
        if !self.is_full() && self.slots[ESCAPE].count == 0 {
            self.slots[ESCAPE].count = 1;
        }
        self.total = self.slots.iter().map(|slot| slot.count).sum();
    }
}
