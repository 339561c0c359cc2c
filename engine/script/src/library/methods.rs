//! The methods of lists, tuples and dictionaries.

use super::among;
use crate::run::value::{DictId, ListId, Order, Value};
use crate::run::{Arguments, Flow, Machine};
use crate::syntax::Symbol;

const CHANGING: &str = "append extend insert pop remove reverse sort clear update setdefault \
    popitem add discard difference_update intersection_update symmetric_difference_update";

/// Whether Python has the method. One that we lack gives an unknown, not an `AttributeError`.
pub fn has_method(receiver: Value, name: &[u8]) -> bool {
    let methods = match receiver {
        Value::Str(_) => super::strings::METHODS,
        Value::Tuple(_) => "count index",
        Value::List(_) => {
            "count index copy append extend insert pop remove reverse sort clear next"
        }
        Value::Dict(_) => {
            "get has_key keys values items iterkeys itervalues iteritems viewkeys viewvalues \
             viewitems copy fromkeys pop clear update setdefault popitem"
        }
        Value::Set(_) => {
            "copy union intersection difference symmetric_difference issubset issuperset \
             isdisjoint add discard remove pop clear update difference_update \
             intersection_update symmetric_difference_update"
        }
        _ => return false,
    };
    among(methods, name)
}

impl Machine<'_> {
    /// The receiver is the first argument.
    pub fn call_method(&mut self, name: Symbol, arguments: &Arguments) -> Flow {
        let name = self.symbols.text(name);
        let Some((&receiver, values)) = arguments.positional.split_first() else {
            return self.no_method(&name);
        };
        let apply = |this: &mut Self| {
            arguments.rest.map(|rest| this.known(rest)).transpose()?;
            match this.known(receiver)? {
                Value::Str(text) => this.string_method(text, &name, values, arguments),
                Value::Tuple(id) | Value::List(id) => {
                    this.list_method(id, &name, values, arguments)
                }
                Value::Dict(id) => this.dict_method(id, &name, values, arguments),
                Value::Set(id) => this.set_method(id, &name, values),
                _ => Err(this.mismatch(receiver, "a string")),
            }
        };
        if among(CHANGING, &name) {
            self.change(receiver, &arguments.values()[1..], apply)
        } else {
            apply(self)
        }
    }

    pub(super) fn no_method(&mut self, name: &str) -> Flow {
        Err(self.unsupported(format_args!("this use of the method `{name}`")))
    }

    fn list_method(
        &mut self,
        id: ListId,
        name: &str,
        values: &[Value],
        arguments: &Arguments,
    ) -> Flow {
        let (list, length) = (Value::List(id), self.heap[id].items.len());
        match (name, values) {
            ("append", &[item]) => self.splice(id, length..length, vec![item])?,
            ("extend", &[source]) => self
                .items(source)
                .and_then(|items| self.splice(id, length..length, items))?,
            ("insert", &[at, item]) => {
                let at = self.int(at)?;
                let at =
                    (if at < 0 { at + length as i64 } else { at }).clamp(0, length as i64) as usize;
                self.splice(id, at..at, vec![item])?;
            }
            ("pop", [] | [_]) => {
                return self.take(list, values.first().copied().unwrap_or(Value::Int(-1)));
            }
            ("index" | "remove", &[item]) => {
                let at = self
                    .position(list, item)?
                    .ok_or_else(|| self.fault("ValueError", "no such item"))?;
                if name == "index" {
                    return Ok(Value::Int(at as i64));
                }
                self.set_item(list, Value::Int(at as i64), None)?;
            }
            ("count", &[wanted]) => {
                let mut count = 0;
                for item in self.items(list)? {
                    count += i64::from(self.equal(item, wanted)?);
                }
                return Ok(Value::Int(count));
            }
            ("copy", []) => {
                return self
                    .items(list)
                    .and_then(|items| self.new_sequence(Value::List, items));
            }
            ("reverse", []) => self.heap[id].items = self.items(list)?.into_iter().rev().collect(),
            ("sort", [] | [_]) => {
                self.heap[id].items = self.sorted(list, values.first().copied(), arguments)?
            }
            ("clear", []) => self.heap[id].items.clear(),
            _ => return self.no_method(name),
        }
        Ok(Value::None)
    }

    fn take(&mut self, container: Value, index: Value) -> Flow {
        let item = self.item(container, index)?;
        self.set_item(container, index, None).map(|()| item)
    }

    fn dict_method(
        &mut self,
        id: DictId,
        name: &str,
        values: &[Value],
        arguments: &Arguments,
    ) -> Flow {
        let dict = Value::Dict(id);
        let default = values.get(1).copied().unwrap_or(Value::None);
        let plain_name = name.trim_start_matches("iter").trim_start_matches("view");
        match (plain_name, values) {
            ("get", &[key, ..]) => Ok(self.entry(id, key)?.unwrap_or(default)),
            ("has_key", &[key]) => Ok(Value::Bool(self.entry(id, key)?.is_some())),
            (part @ ("keys" | "values" | "items"), []) => {
                let mut items = Vec::new();
                for (key, value) in self.entries_in_order(id)? {
                    items.push(match part {
                        "keys" => key,
                        "values" => value,
                        _ => self.new_sequence(Value::Tuple, vec![key, value])?,
                    });
                }
                self.new_sequence(Value::List, items)
            }
            ("copy", []) => {
                let copy = match self.heap[id].order {
                    Order::Written => self.new_table(Order::Written),
                    _ => self.new_table(Order::default()),
                };
                self.update_dict(copy, Some(dict), &Arguments::default())?;
                Ok(Value::Dict(copy))
            }
            ("pop", &[key, _]) if self.entry(id, key)?.is_none() => Ok(default),
            ("pop", &[key, ..]) => self.take(dict, key),
            ("setdefault", &[key, ..]) => match self.entry(id, key)? {
                Some(value) => Ok(value),
                None => self.set_item(dict, key, Some(default)).map(|()| default),
            },
            ("update", [] | [_]) => {
                self.update_dict(id, values.first().copied(), arguments)?;
                Ok(Value::None)
            }
            ("clear", []) => {
                self.clear(id);
                Ok(Value::None)
            }
            _ => self.no_method(name),
        }
    }
}
