//! Reading and changing the items of strings, lists, tuples and dictionaries.

use super::value::{ListId, Value};
use super::{Arguments, Flow, Machine, Stop};
use crate::syntax::Symbol;

impl Machine<'_> {
    pub fn int(&mut self, value: Value) -> Flow<i64> {
        self.rely_on(value)?;
        value
            .as_int()
            .ok_or_else(|| self.mismatch(value, "an integer"))
    }

    pub fn symbol(&mut self, value: Value) -> Flow<Symbol> {
        if let Value::Str(symbol) = value {
            Ok(symbol)
        } else {
            Err(self.mismatch(value, "a string"))
        }
    }

    pub fn bytes(&mut self, value: Value) -> Flow<std::rc::Rc<[u8]>> {
        self.symbol(value).and_then(|symbol| self.read(symbol))
    }

    /// What a `for` loop would see.
    pub fn items(&mut self, source: Value) -> Flow<Vec<Value>> {
        let items = match self.known(source)? {
            Value::Tuple(id) | Value::List(id) => self.heap[id].items.clone(),
            Value::Dict(id) | Value::Set(id) => {
                let entries = self.entries_in_order(id)?;
                entries.into_iter().map(|(key, _)| key).collect()
            }
            Value::Str(text) => self
                .read(text)?
                .chunks(1)
                .map(|byte| self.new_str(byte))
                .collect::<Flow<_>>()?,
            _ if let Some(method) = self.special_method(source, "__iter__")? => {
                let items = self.call(method, Arguments::default())?;
                self.nested(|this| {
                    if items == source {
                        Err(this.unsupported("an iterator"))
                    } else {
                        this.items(items)
                    }
                })?
            }
            _ => return Err(self.mismatch(source, "a list")),
        };
        self.spend(items.len())?;
        Ok(items)
    }

    pub fn length(&mut self, value: Value) -> Flow<usize> {
        match self.known(value)? {
            Value::Str(text) => Ok(self.symbols.bytes(text).len()),
            Value::Tuple(id) | Value::List(id) => Ok(self.heap[id].items.len()),
            Value::Dict(id) | Value::Set(id) => Ok(self.heap[id].entries.len()),
            _ => Err(self.mismatch(value, "a list")),
        }
    }

    pub fn item(&mut self, container: Value, index: Value) -> Flow {
        let item = self.known_item(container, index);
        self.absorbable(item)
            .map_or(item, |cause| self.some_item(cause, container))
    }

    fn known_item(&mut self, container: Value, index: Value) -> Flow {
        match (self.known(container)?, index) {
            (Value::Dict(id), _) => self
                .entry(id, index)?
                .ok_or_else(|| self.fault("KeyError", "no such key")),
            (Value::Str(text), _) => {
                let bytes = self.symbols.bytes(text);
                let places = self.places(index, bytes.len())?;
                self.new_str(places.into_iter().map(|at| bytes[at]).collect::<Vec<_>>())
            }
            (Value::Tuple(id) | Value::List(id), _) => {
                let places = self.places(index, self.heap[id].items.len())?;
                let items: Vec<Value> = places
                    .into_iter()
                    .map(|at| self.heap[id].items[at])
                    .collect();
                match (index, container) {
                    (Value::Slice(_), Value::List(_)) => self.new_sequence(Value::List, items),
                    (Value::Slice(_), _) => self.new_sequence(Value::Tuple, items),
                    _ => Ok(items[0]),
                }
            }
            _ if let Some(method) = self.special_method(container, "__getitem__")? => {
                self.call(method, Arguments::of([index]))
            }
            _ => Err(self.mismatch(container, "a list or dictionary")),
        }
    }

    /// The places that an index or a slice picks among `length`.
    fn places(&mut self, index: Value, length: usize) -> Flow<Vec<usize>> {
        let length = length as i64;
        if let Value::Slice(slice) = index {
            let (start, stop, step) = self.bounds(slice, length)?;
            return Ok(self
                .range(start, stop, step)?
                .map(|at| at as usize)
                .collect());
        }
        match self.int(index)? {
            at if (-length..length).contains(&at) => Ok(vec![at.rem_euclid(length) as usize]),
            at => Err(self.fault("IndexError", format_args!("index {at} is out of range"))),
        }
    }

    fn bounds(&mut self, slice: ListId, length: i64) -> Flow<(i64, i64, i64)> {
        let mut part = |index: usize| match self.heap[slice].items[index] {
            Value::None => Ok(None),
            value => self.int(value).map(Some),
        };
        let (start, stop, step) = (part(0)?, part(1)?, part(2)?.unwrap_or(1));
        let (low, high) = if step < 0 {
            (-1, length - 1)
        } else {
            (0, length)
        };
        let (first, last) = if step < 0 { (high, low) } else { (low, high) };
        let clamp = |at: i64| (if at < 0 { at + length } else { at }).clamp(low, high);
        Ok((start.map_or(first, clamp), stop.map_or(last, clamp), step))
    }

    pub fn range(
        &mut self,
        start: i64,
        stop: i64,
        step: i64,
    ) -> Flow<impl Iterator<Item = i64> + use<>> {
        if step == 0 {
            return Err(self.fault("ValueError", "the step is 0"));
        }
        let (start, stop, step) = (i128::from(start), i128::from(stop), i128::from(step));
        let count = ((stop - start + step - step.signum()) / step).max(0);
        self.allow_size(count.try_into().unwrap_or(usize::MAX))?;
        Ok((0..count).map(move |index| (start + index * step) as i64))
    }

    /// Applies a change to a container, or spoils it if the change is in doubt or needs an unknown.
    pub fn change(
        &mut self,
        container: Value,
        added: &[Value],
        apply: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let result = match self.doubt().or(self.uncertainty(container)) {
            Some(cause) => Err(Stop::Unknown(cause)),
            None => apply(self),
        };
        let Some(cause) = self.absorbable(result) else {
            return result;
        };
        self.spoil(container, cause, added)?;
        self.some_item(cause, container)
    }

    /// `container[index] = value`, or without a value `del container[index]`.
    pub fn set_item(&mut self, container: Value, index: Value, value: Option<Value>) -> Flow<()> {
        if let (Value::Dict(id), Some(value)) = (container, value) {
            if let (Some(scope), Value::Str(name)) = (self.heap[id].mirrors, index) {
                self.store(scope, name, value)?;
            }
            // Replacing an entry leaves the others as they are, even in doubt.
            if let Ok(key) = self.key(index)
                && let Some(&(_, old)) = self.heap[id].entries.get(&key)
            {
                self.heap[id].entries[&key].1 = self.overwrite(Some(old), value)?;
                return Ok(());
            }
        }
        if let (Some(method), Some(value)) = (self.special_method(container, "__setitem__")?, value)
        {
            return self.call(method, Arguments::of([index, value])).map(drop);
        }
        let apply = |this: &mut Self| {
            this.set_known_item(container, index, value)
                .map(|()| Value::None)
        };
        self.change(container, &[index, value.unwrap_or(Value::None)], apply)
            .map(drop)
    }

    fn set_known_item(&mut self, container: Value, index: Value, value: Option<Value>) -> Flow<()> {
        match (container, index, value) {
            (Value::Dict(id), _, Some(value)) => self.put(id, index, value)?,
            (Value::Dict(id), _, None) => {
                if !self.remove(id, index)? {
                    return Err(self.fault("KeyError", "no such key"));
                }
            }
            (Value::List(id), Value::Slice(slice), _) => {
                let (start, stop, 1) = self.bounds(slice, self.heap[id].items.len() as i64)? else {
                    return Err(self.unsupported("changing a slice with a step"));
                };
                let items = value
                    .map(|value| self.items(value))
                    .transpose()?
                    .unwrap_or_default();
                self.splice(id, start as usize..stop.max(start) as usize, items)?;
            }
            (Value::List(id), _, _) => {
                let at = self.places(index, self.heap[id].items.len())?[0];
                match value {
                    Some(value) => self.heap[id].items[at] = value,
                    None => self.splice(id, at..at + 1, Vec::new())?,
                }
            }
            _ => return Err(self.mismatch(container, "a list or dictionary")),
        }
        Ok(())
    }

    pub fn splice(
        &mut self,
        list: ListId,
        range: std::ops::Range<usize>,
        items: Vec<Value>,
    ) -> Flow<()> {
        let length = self.heap[list].items.len();
        self.allow_size(length + items.len())?;
        self.spend((length - range.end) / super::BYTES_PER_STEP)?;
        self.heap[list].items.splice(range, items);
        Ok(())
    }
}
