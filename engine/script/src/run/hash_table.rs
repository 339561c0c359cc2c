//! Where Python 2.7 on 32-bit Windows puts the keys of a dictionary or a set, which is the order
//! in which a loop meets them.

use super::value::{Key, Value};
use crate::syntax::Symbols;

/// C's `unsigned long`.
type Hash = u32;

const MIN_SLOTS: usize = 8;
const MULTIPLIER: Hash = 1_000_003;

/// Nothing for a key that Python hashes by its address, or that we do not hash.
pub fn hash(key: &Key, symbols: &Symbols) -> Option<Hash> {
    let hash = match key {
        Key::Plain(Value::Int(number)) => hash_integer(*number),
        Key::Plain(Value::Str(text)) => hash_string(&symbols.bytes(*text)),
        Key::Plain(_) => return None,
        Key::Tuple(items) => hash_tuple(items, symbols)?,
    };
    // Python keeps -1 for errors.
    Some(hash.min(Hash::MAX - 1))
}

fn hash_integer(number: i64) -> Hash {
    let size = match number.unsigned_abs() {
        0 => 0,
        size => ((size - 1) % u64::from(Hash::MAX) + 1) as Hash,
    };
    if number < 0 {
        size.wrapping_neg()
    } else {
        size
    }
}

fn hash_string(bytes: &[u8]) -> Hash {
    let mut hash = bytes.first().map_or(0, |&first| Hash::from(first) << 7);
    for &byte in bytes {
        hash = hash.wrapping_mul(MULTIPLIER) ^ Hash::from(byte);
    }
    hash ^ bytes.len() as Hash
}

fn hash_tuple(items: &[Key], symbols: &Symbols) -> Option<Hash> {
    let (mut sum, mut multiplier): (Hash, Hash) = (0x34_5678, MULTIPLIER);
    for (item, items_after) in items.iter().zip((0..items.len() as Hash).rev()) {
        sum = (sum ^ hash(item, symbols)?).wrapping_mul(multiplier);
        multiplier = multiplier.wrapping_add(82_520 + 2 * items_after);
    }
    Some(sum.wrapping_add(97_531))
}

#[derive(Clone, PartialEq)]
enum Slot {
    Empty,
    /// Its key was deleted. A search goes on past it, and a new key may take it.
    Vacated,
    Used(Hash, Key),
}

/// An open-addressed table whose size is a power of two.
pub struct HashTable {
    slots: Vec<Slot>,
    used: usize,
    /// The slots that are used or vacated.
    filled: usize,
    /// The slots visited since [`Self::take_work`].
    work: usize,
}

impl Default for HashTable {
    fn default() -> Self {
        Self::with_more_slots_than(0)
    }
}

impl HashTable {
    fn with_more_slots_than(count: usize) -> Self {
        let size = (count + 1).next_power_of_two().max(MIN_SLOTS);
        Self {
            slots: vec![Slot::Empty; size],
            used: 0,
            filled: 0,
            work: size,
        }
    }

    /// The table that `{a: b, ...}` starts with.
    pub fn for_literal(entries: usize) -> Self {
        Self::with_more_slots_than(entries.min(0xFFFF))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Used(_, key) => Some(key),
            Slot::Empty | Slot::Vacated => None,
        })
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Adds a key that the table lacks.
    pub fn insert(&mut self, hash: Hash, key: Key) {
        self.place(hash, key);
        if self.is_crowded_by(0) {
            self.grow();
        }
    }

    /// Removes a key that the table has.
    pub fn remove(&mut self, hash: Hash, key: Key) {
        let wanted = Slot::Used(hash, key);
        let index = self.search(hash, |slot| *slot == wanted);
        self.slots[index] = Slot::Vacated;
        self.used -= 1;
    }

    /// Makes room as Python does before it copies in another table's keys.
    pub fn reserve(&mut self, count: usize) {
        if count > 0 && self.is_crowded_by(count) {
            self.resize(2 * (self.used + count));
        }
    }

    /// What a set does after it has discarded many keys at once.
    pub fn drop_vacated_if_many(&mut self) {
        if (self.filled - self.used) * 5 >= self.size() - 1 {
            self.grow();
        }
    }

    fn is_crowded_by(&self, more: usize) -> bool {
        (self.filled + more) * 3 >= self.size() * 2
    }

    fn grow(&mut self) {
        let factor = if self.used > 50_000 { 2 } else { 4 };
        self.resize(factor * self.used);
    }

    fn resize(&mut self, more_than: usize) {
        let mut resized = Self::with_more_slots_than(more_than);
        resized.work += self.work + self.size();
        for slot in std::mem::take(&mut self.slots) {
            if let Slot::Used(hash, key) = slot {
                resized.place(hash, key);
            }
        }
        *self = resized;
    }

    fn place(&mut self, hash: Hash, key: Key) {
        let index = self.search(hash, |slot| !matches!(slot, Slot::Used(..)));
        self.filled += usize::from(self.slots[index] == Slot::Empty);
        self.used += 1;
        self.slots[index] = Slot::Used(hash, key);
    }

    /// The first slot that passes the test, in the order in which Python probes for this hash.
    fn search(&mut self, hash: Hash, is_wanted: impl Fn(&Slot) -> bool) -> usize {
        let (mut position, mut perturbation) = (hash, hash);
        loop {
            let index = position as usize % self.size();
            self.work += 1;
            if is_wanted(&self.slots[index]) {
                return index;
            }
            position = position.wrapping_mul(5).wrapping_add(perturbation);
            position = position.wrapping_add(1);
            perturbation >>= 5;
        }
    }
}
