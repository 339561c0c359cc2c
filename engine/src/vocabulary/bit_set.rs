//! Sets of branches, mistakes and fields, as wide as their lists are long.

/// Declares a copyable set of `$item`s, which have `COUNT`, `index` and `at_index`.
macro_rules! bit_set {
    ($(#[$attribute:meta])* $set:ident of $item:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $set([u64; $item::COUNT.div_ceil(64)]);

        impl $set {
            /// The empty set.
            pub const NONE: Self = Self([0; _]);

            /// Whether the item is in the set.
            #[inline]
            pub fn contains(&self, item: $item) -> bool {
                self.0[item.index() / 64] & 1 << (item.index() % 64) != 0
            }

            /// Whether it has no item.
            pub fn is_empty(&self) -> bool {
                *self == Self::NONE
            }

            /// Adds an item.
            #[inline]
            pub fn insert(&mut self, item: $item) {
                self.0[item.index() / 64] |= 1 << (item.index() % 64);
            }

            /// Takes an item out.
            #[inline]
            pub fn remove(&mut self, item: $item) {
                self.0[item.index() / 64] &= !(1 << (item.index() % 64));
            }

            /// Adds every item of another set.
            #[inline]
            pub fn insert_all(&mut self, other: &Self) {
                for (word, other) in self.0.iter_mut().zip(other.0) {
                    *word |= other;
                }
            }

            /// Its items, in the order of their list.
            pub fn iter(&self) -> impl Iterator<Item = $item> + use<> {
                let indices = $crate::vocabulary::bit_set::set_bits(self.0);
                indices.map($item::at_index)
            }
        }

        impl FromIterator<$item> for $set {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                let mut set = Self::NONE;
                items.into_iter().for_each(|item| set.insert(item));
                set
            }
        }

        impl std::fmt::Debug for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.debug_set().entries(self.iter()).finish()
            }
        }
    };
}

pub(super) use bit_set;

/// The numbers of the bits that are set, from the lowest.
pub(super) fn set_bits<const WORDS: usize>(mut words: [u64; WORDS]) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let word = words.iter().position(|&word| word != 0)?;
        let bit = words[word].trailing_zeros() as usize;
        words[word] &= !(1 << bit);
        Some(word * 64 + bit)
    })
}

#[cfg(test)]
mod tests {
    use crate::{Branch, Branches};

    #[test]
    fn a_set_holds_items_of_every_word_in_order() {
        let chosen: Vec<Branch> = Branch::all().step_by(63).collect();
        assert!(chosen.len() > 3);
        let mut set: Branches = chosen.iter().rev().copied().collect();
        assert_eq!(Vec::from_iter(set.iter()), chosen);
        set.remove(chosen[2]);
        assert!(set.contains(chosen[1]) && !set.contains(chosen[2]));
    }
}
