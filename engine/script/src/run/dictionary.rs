//! Building and changing dictionaries and sets, and keeping Python 2's order of their keys.

use super::hash_table::{self, HashTable};
use super::value::{Dict, DictId, Key, Order, Value};
use super::{Arguments, BYTES_PER_STEP, Flow, Machine, Stop};
use crate::syntax::Symbol;

impl Machine<'_> {
    pub fn key(&mut self, value: Value) -> Flow<Key> {
        self.rely_on(value)?;
        match self.known(value)? {
            Value::Tuple(_) => {
                let mut keys = Vec::new();
                for item in self.items(value)? {
                    keys.push(self.nested(|this| this.key(item))?);
                }
                Ok(Key::Tuple(keys))
            }
            Value::List(_) | Value::Dict(_) | Value::Set(_) => Err(self.mismatch(value, "a key")),
            Value::Float(number) if number.0.fract() == 0.0 => {
                Ok(Key::Plain(Value::Int(number.0 as i64)))
            }
            // Hashing a string reads it.
            Value::Str(text) => self.read(text).map(|_| Key::Plain(value)),
            _ => Ok(Key::Plain(value.as_int().map_or(value, Value::Int))),
        }
    }

    /// An empty dictionary or set.
    pub fn new_table(&mut self, order: Order) -> DictId {
        let dict = Dict {
            order,
            ..Dict::default()
        };
        dict.store(&mut self.heap)
    }

    /// A dictionary that is given these entries one by one.
    pub fn new_dict(
        &mut self,
        order: Order,
        entries: impl IntoIterator<Item = (Value, Value)>,
    ) -> Flow<DictId> {
        let id = self.new_table(order);
        for (key, value) in entries {
            self.put_or_spoil(id, key, value)?;
        }
        Ok(id)
    }

    /// A set that is given these items one by one.
    pub fn new_set(&mut self, items: Vec<Value>) -> Flow {
        let entries = items.into_iter().map(|item| (item, Value::None));
        self.new_dict(Order::default(), entries).map(Value::Set)
    }

    pub fn entry(&mut self, dict: DictId, key: Value) -> Flow<Option<Value>> {
        self.known(Value::Dict(dict))?;
        let key = self.key(key)?;
        Ok(self.heap[dict].entries.get(&key).map(|entry| entry.1))
    }

    /// Adds an entry, or replaces its value.
    pub fn put(&mut self, id: DictId, given_key: Value, value: Value) -> Flow<()> {
        self.spend(2)?;
        let key = self.key(given_key)?;
        let dict = &mut self.heap[id];
        if let Some(entry) = dict.entries.get_mut(&key) {
            entry.1 = value;
            return Ok(());
        }
        dict.entries.insert(key.clone(), (given_key, value));
        match hash_table::hash(&key, &self.symbols) {
            Some(hash) => self.change_table(id, |table| table.insert(hash, key)),
            None => {
                self.lose_order(id);
                Ok(())
            }
        }
    }

    /// Whether there was such an entry.
    pub fn remove(&mut self, id: DictId, key: Value) -> Flow<bool> {
        let key = self.key(key)?;
        self.spend(self.heap[id].entries.len() / BYTES_PER_STEP)?;
        if self.heap[id].entries.shift_remove(&key).is_none() {
            return Ok(false);
        }
        if let Some(hash) = hash_table::hash(&key, &self.symbols) {
            self.change_table(id, |table| table.remove(hash, key))?;
        }
        Ok(true)
    }

    pub fn clear(&mut self, id: DictId) {
        let dict = &mut self.heap[id];
        dict.entries.clear();
        if !matches!(dict.order, Order::Written) {
            dict.order = Order::default();
        }
    }

    pub fn change_table(&mut self, id: DictId, change: impl FnOnce(&mut HashTable)) -> Flow<()> {
        let Order::Hashed(table) = &mut self.heap[id].order else {
            return Ok(());
        };
        change(table);
        let work = table.take_work();
        self.spend(work / 4)
    }

    fn lose_order(&mut self, id: DictId) {
        if let Order::Hashed(_) = self.heap[id].order {
            self.heap[id].order = Order::Unknown;
        }
    }

    /// The entries in Python's order if that is known, and otherwise as they were written.
    pub fn entries_in_any_order(&mut self, id: DictId) -> Flow<Vec<(Value, Value)>> {
        self.known(Value::Dict(id))?;
        let dict = &self.heap[id];
        let (entries, work) = match &dict.order {
            Order::Hashed(table) => {
                let entries = table.keys().map(|key| dict.entries[key]);
                (entries.collect(), table.size() / 4)
            }
            Order::Written | Order::Unknown => (Vec::from_iter(dict.entries.values().copied()), 0),
        };
        self.spend(entries.len() + work)?;
        Ok(entries)
    }

    /// The entries as a loop meets them.
    pub fn entries_in_order(&mut self, id: DictId) -> Flow<Vec<(Value, Value)>> {
        let entries = self.entries_in_any_order(id)?;
        if entries.len() > 1 && matches!(self.heap[id].order, Order::Unknown) {
            let cause = "Python 2's order of these keys is not known; use a list, or `sorted`";
            return Err(Stop::Unknown(self.unknown(cause)));
        }
        Ok(entries)
    }

    /// The entries of a dictionary, or of a list of pairs, where their order does not matter.
    pub fn entries(&mut self, source: Value) -> Flow<Vec<(Value, Value)>> {
        if let Value::Dict(id) = source {
            return self.entries_in_any_order(id);
        }
        let mut entries = Vec::new();
        for pair in self.items(source)? {
            let [key, value] = self.items(pair)?[..] else {
                return Err(self.fault("ValueError", "expected pairs"));
            };
            entries.push((key, value));
        }
        Ok(entries)
    }

    /// The entries of another dictionary or set, once `into` has made room for them.
    pub fn entries_to_merge(&mut self, into: DictId, from: DictId) -> Flow<Vec<(Value, Value)>> {
        let entries = self.entries_in_any_order(from)?;
        if matches!(self.heap[from].order, Order::Unknown) {
            self.heap[into].order = Order::Unknown;
        }
        self.change_table(into, |table| table.reserve(entries.len()))?;
        Ok(entries)
    }

    /// `dict.update`: from a dictionary or a list of pairs, and then from keyword arguments.
    pub fn update_dict(
        &mut self,
        id: DictId,
        source: Option<Value>,
        arguments: &Arguments,
    ) -> Flow<()> {
        let entries = match source {
            Some(Value::Dict(other)) => self.entries_to_merge(id, other)?,
            Some(pairs) => self.entries(pairs)?,
            None => Vec::new(),
        };
        for (key, value) in entries {
            self.put_and_mirror(id, key, value)?;
        }
        let keywords = self.keywords_through_dict(arguments)?;
        self.change_table(id, |table| table.reserve(keywords.len()))?;
        for (name, value) in keywords {
            self.put_and_mirror(id, Value::Str(name), value)?;
        }
        Ok(())
    }

    fn put_and_mirror(&mut self, id: DictId, key: Value, value: Value) -> Flow<()> {
        if let (Some(scope), Value::Str(name)) = (self.heap[id].mirrors, key) {
            self.store(scope, name, value)?;
        }
        self.put_or_spoil(id, key, value)
    }

    fn put_or_spoil(&mut self, id: DictId, key: Value, value: Value) -> Flow<()> {
        match self.put(id, key, value) {
            Err(Stop::Unknown(cause)) => self.spoil(Value::Dict(id), cause, &[key, value]),
            flow => flow,
        }
    }

    /// `set.update`
    pub fn update_set(&mut self, id: DictId, source: Value) -> Flow<()> {
        let items = match source {
            Value::Dict(other) | Value::Set(other) => {
                let entries = self.entries_to_merge(id, other)?;
                entries.into_iter().map(|(key, _)| key).collect()
            }
            _ => self.items(source)?,
        };
        for item in items {
            self.put_or_spoil(id, item, Value::None)?;
        }
        Ok(())
    }

    /// Keyword arguments as a class or a built-in function gets them: in a dictionary, which
    /// Python fills from the last to the first.
    pub fn keywords_through_dict(&mut self, arguments: &Arguments) -> Flow<Vec<(Symbol, Value)>> {
        if arguments.keywords_came_in_dict || arguments.keywords.len() < 2 {
            return Ok(arguments.keywords.clone());
        }
        let dict = self.new_table(Order::default());
        self.add_keywords(dict, &arguments.keywords)
    }

    /// Adds keyword arguments to a dictionary of them, and gives them all in its order.
    pub fn add_keywords(
        &mut self,
        dict: DictId,
        keywords: &[(Symbol, Value)],
    ) -> Flow<Vec<(Symbol, Value)>> {
        for &(name, value) in keywords.iter().rev() {
            self.put(dict, Value::Str(name), value)?;
        }
        let mut all = Vec::new();
        for (name, value) in self.entries_in_any_order(dict)? {
            all.push((self.symbol(name)?, value));
        }
        Ok(all)
    }
}
