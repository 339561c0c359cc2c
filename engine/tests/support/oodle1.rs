//! An Oodle1 encoder that follows docs/gr2.md word for word and shares no code with the decoder.

use std::collections::{HashMap, HashSet};

use crate::clip::{Section, bytes};

const LONG_COPIES: [usize; 4] = [128, 192, 256, 512];

#[derive(Clone, Copy)]
pub enum Token {
    Literal(u8),
    Copy { length: usize, distance: usize },
}

impl Token {
    fn code_and_length(self) -> (usize, usize) {
        let Token::Copy { length, .. } = self else {
            return (0, 1);
        };
        (
            LONG_COPIES
                .iter()
                .position(|&long| long == length)
                .map_or(length - 1, |i| 61 + i),
            length,
        )
    }
}

/// Compresses a plain section, in parts that end at `stops`.
pub fn compress(plain: &Section, stops: [u32; 2], window: usize) -> Section {
    let (first, rest) = plain.stored.split_at(stops[0] as usize);
    let (second, third) = rest.split_at((stops[1] - stops[0]) as usize);
    let stored = encode(
        [first, second, third].map(|part| tokens(part, window)),
        window,
    );
    Section {
        compression: 2,
        stored,
        stops,
        ..plain.clone()
    }
}

/// Greedy matching against the last place where the next three bytes were seen.
fn tokens(data: &[u8], window: usize) -> Vec<Token> {
    let (mut tokens, mut seen, mut at) = (Vec::new(), HashMap::new(), 0);
    while at < data.len() {
        let source = data
            .get(at..at + 3)
            .and_then(|key| seen.insert(key, at))
            .filter(|source| at - source <= window);
        if let Some(source) = source {
            let same = data[source..]
                .iter()
                .zip(&data[at..])
                .take_while(|(a, b)| a == b)
                .count();
            let length = LONG_COPIES
                .into_iter()
                .rfind(|&long| long <= same)
                .unwrap_or(same.min(61));
            tokens.push(Token::Copy {
                length,
                distance: at - source,
            });
            at += length;
        } else {
            tokens.push(Token::Literal(data[at]));
            at += 1;
        }
    }
    tokens
}

/// The stored bytes for three parts, whether or not their tokens make sense.
pub fn encode(parts: [Vec<Token>; 3], window: usize) -> Vec<u8> {
    let mut coder = Coder {
        digits: vec![0],
        range: 128,
    };
    let (lows, highs, middles) = (
        4.min(window + 1),
        window / 1024 + 1,
        256.min(window / 4 + 1),
    );
    // Each group of length models holds just the codes that follow it, so the models fill up.
    let mut followers: [HashSet<usize>; 4] = Default::default();
    for part in &parts {
        let mut previous = 0;
        for code in part.iter().map(|token| token.code_and_length().0) {
            followers[3.min(previous / 16)].insert(code);
            previous = code;
        }
    }
    let length_capacities = followers.map(|codes| codes.len());
    for part in parts {
        let mut length_models: Vec<_> = (0..65)
            .map(|i| Model::new(65, length_capacities[3.min(i / 16)]))
            .collect();
        let mut literal_models = vec![Model::new(256, 256); 4];
        let mut middle_models = vec![Model::new(middles, middles); highs];
        let (mut low_model, mut high_model) = (Model::new(lows, lows), Model::new(highs, highs));
        let (mut n, mut previous) = (0, 0);
        for token in part {
            let (code, length) = token.code_and_length();
            length_models[previous].write(&mut coder, code, 65);
            match token {
                Token::Literal(byte) => literal_models[n % 4].write(&mut coder, byte.into(), 256),
                Token::Copy { distance, .. } => {
                    let (back, reach) = (distance - 1, window.min(n));
                    low_model.write(&mut coder, back % 4, lows);
                    high_model.write(&mut coder, back / 1024, reach / 1024 + 1);
                    middle_models[back / 1024].write(
                        &mut coder,
                        back % 1024 / 4,
                        256.min(reach / 4 + 1),
                    );
                }
            }
            (n, previous) = (n + length, code);
        }
    }
    let p2 = u32::from_be_bytes(length_capacities.map(|capacity| capacity as u8));
    let mut stored = bytes(&[
        (window as u32) << 9 | 256,
        (highs as u32 - 1) << 19 | 256,
        p2,
    ])
    .repeat(3);
    coder.digits.push(0);
    stored.extend(
        coder
            .digits
            .windows(2)
            .map(|pair| pair[0] << 1 | pair[1] >> 7),
    );
    stored
}

struct Coder {
    /// The bottom of the range, as one big-endian number.
    digits: Vec<u8>,
    range: usize,
}

impl Coder {
    fn write(&mut self, lo: usize, hi: usize, n: usize) {
        while self.range <= 0x80_0000 {
            self.range *= 256;
            self.digits.push(0);
        }
        let unit = self.range / n;
        self.range = if hi < n {
            (hi - lo) * unit
        } else {
            self.range - lo * unit
        };
        let (mut carry, mut digits) = (lo * unit, self.digits.iter_mut());
        while carry > 0 {
            let digit = digits.next_back().unwrap();
            carry += usize::from(*digit);
            *digit = carry as u8;
            carry /= 256;
        }
    }

    fn uniform(&mut self, value: usize, n: usize) {
        self.write(value, value + 1, n);
    }
}

#[derive(Clone)]
struct Model {
    alphabet: usize,
    capacity: usize,
    /// Values and counts. The escape has no value.
    slots: Vec<(Option<usize>, usize)>,
    /// The ends of the live slots' slices.
    edges: Vec<usize>,
    step: usize,
    due: usize,
}

impl Model {
    fn new(alphabet: usize, capacity: usize) -> Self {
        Self {
            alphabet,
            capacity,
            slots: vec![(None, 4)],
            edges: vec![0, 16384],
            step: 4,
            due: 8,
        }
    }

    fn total(&self) -> usize {
        self.slots.iter().map(|slot| slot.1).sum()
    }

    fn write(&mut self, coder: &mut Coder, value: usize, bound: usize) {
        if self.total() >= self.due {
            self.rescale();
        }
        let live = self.edges.len() - 1;
        let waiting = self.slots.len() - live;
        let held = self.slots.iter().position(|slot| slot.0 == Some(value));
        let slot = held.filter(|&slot| slot < live).unwrap_or(0);
        coder.write(self.edges[slot], self.edges[slot + 1], 16384);
        self.slots[slot].1 += 1;
        if slot != 0 {
            return;
        }
        if waiting > 0 {
            coder.uniform(held.is_some().into(), 2);
        }
        if let Some(slot) = held {
            coder.uniform(slot - live, waiting);
            self.slots[slot].1 += 2;
        } else {
            coder.uniform(value, bound);
            self.slots.push((Some(value), 2));
            if self.slots.len() - 1 == self.capacity {
                self.slots[0].1 = 0;
            }
        }
    }

    fn rescale(&mut self) {
        let fade_at = 256.max(15160.min(32 * (self.alphabet - 1)));
        if self.due >= fade_at {
            self.fade();
        }
        let q = 131_072 / self.total();
        self.edges = vec![0];
        for (slot, (_, count)) in self.slots.iter().enumerate() {
            self.edges.push(self.edges[slot] + count * q / 8);
        }
        self.edges[self.slots.len()] = 16384;
        self.step = (2 * self.step).min(128.max((2 * (self.alphabet - 1)).min(fade_at / 2 - 32)));
        self.due = self.total() + self.step;
    }

    fn fade(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.1 /= 2);
        while let Some(dead) = (1..self.slots.len()).find(|&slot| self.slots[slot].1 == 0) {
            self.slots.swap_remove(dead);
        }
        let values = self.slots.len() - 1;
        if let Some(largest) =
            (1..=values).min_by_key(|&slot| std::cmp::Reverse(self.slots[slot].1))
        {
            self.slots.swap(largest, values);
        }
        if values < self.capacity {
            self.slots[0].1 = self.slots[0].1.max(1);
        }
    }
}
