//! The methods and operators of sets. Each builds its result as Python 2 does, for the same order.

use crate::run::hash_table::HashTable;
use crate::run::value::{DictId, Order, Value};
use crate::run::{Flow, Machine};

impl Machine<'_> {
    pub(super) fn set_method(&mut self, id: DictId, name: &str, values: &[Value]) -> Flow {
        match (name, values) {
            ("add", &[item]) => self.put(id, item, Value::None)?,
            ("update", &[source]) => self.update_set(id, source)?,
            ("discard", &[item]) => _ = self.remove(id, item)?,
            ("remove", &[item]) => self.set_item(Value::Dict(id), item, None)?,
            ("difference_update", &[other]) => self.discard_all(id, other)?,
            ("intersection_update", &[other]) => {
                if let Value::Set(common) = self.intersection(id, other)? {
                    self.heap[id] = std::mem::take(&mut self.heap[common]);
                }
            }
            ("clear", []) => self.clear(id),
            ("copy", []) => return self.union(&[Value::Set(id)]),
            ("union", &[other]) => return self.union(&[Value::Set(id), other]),
            ("intersection", &[other]) => return self.intersection(id, other),
            ("difference", &[other]) => return self.difference(id, other),
            _ => return self.no_method(name),
        }
        Ok(Value::None)
    }

    /// A new set of all their items.
    pub fn union(&mut self, sources: &[Value]) -> Flow {
        let id = self.new_table(Order::default());
        for &source in sources {
            self.update_set(id, source)?;
        }
        Ok(Value::Set(id))
    }

    pub fn intersection(&mut self, id: DictId, other: Value) -> Flow {
        let set = Value::Set(id);
        if other == set {
            return self.union(&[set]);
        }
        // Of two sets, Python goes through the smaller.
        if matches!(other, Value::Set(_)) && self.length(other)? > self.length(set)? {
            return self.select(set, other, true);
        }
        self.select(other, set, true)
    }

    pub fn difference(&mut self, id: DictId, other: Value) -> Flow {
        if let Value::Set(_) | Value::Dict(_) = other {
            return self.select(Value::Set(id), other, false);
        }
        let result = self.new_table(Order::default());
        self.update_set(result, Value::Set(id))?;
        self.discard_all(result, other)?;
        Ok(Value::Set(result))
    }

    fn discard_all(&mut self, id: DictId, other: Value) -> Flow<()> {
        for item in self.items(other)? {
            self.remove(id, item)?;
        }
        self.change_table(id, HashTable::drop_vacated_if_many)
    }

    /// A set of the items of `source` that are, or are not, in `other`.
    fn select(&mut self, source: Value, other: Value, is_in_other: bool) -> Flow {
        let mut kept = Vec::new();
        for item in self.items(source)? {
            if self.contains(other, item)? == is_in_other {
                kept.push(item);
            }
        }
        self.new_set(kept)
    }
}
