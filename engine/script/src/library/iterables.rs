//! The built-in functions that go through the items of something.

use std::cmp::Ordering;

use super::Builtin;
use crate::run::value::Value;
use crate::run::{Arguments, Flow, Machine};
use crate::syntax::ast::Operator;

impl Machine<'_> {
    pub(super) fn on_iterables(&mut self, builtin: Builtin, values: &[Value]) -> Flow {
        use Builtin as B;
        let items = match (builtin, values) {
            (B::Len, &[value]) => return Ok(Value::Int(self.length(value)? as i64)),
            (B::Set, [] | [_]) => return self.union(values),
            (B::Filter, &[test, source]) => return self.filter(test, source),
            (B::Any, &[source]) => return Ok(Value::Bool(self.has_item_that_is(true, source)?)),
            (B::All, &[source]) => return Ok(Value::Bool(!self.has_item_that_is(false, source)?)),
            (B::Sum, &[source]) => return self.sum(source, Value::Int(0)),
            (B::Sum, &[source, start]) => return self.sum(source, start),
            (B::Reduce, &[function, source, ref start @ ..]) => {
                return self.reduce(function, source, start);
            }
            (B::Range, &[stop]) => self.numbers(Value::Int(0), stop, Value::Int(1))?,
            (B::Range, &[start, stop]) => self.numbers(start, stop, Value::Int(1))?,
            (B::Range, &[start, stop, step]) => self.numbers(start, stop, step)?,
            (B::List | B::Tuple, []) => Vec::new(),
            (B::List | B::Tuple, &[source]) => self.items(source)?,
            (B::Reversed, &[source]) => self.items(source)?.into_iter().rev().collect(),
            (B::Zip, sources) => self.zip(sources)?,
            (B::Map, &[function, ref sources @ ..]) => self.map(function, sources)?,
            _ => return self.on_objects(builtin, values),
        };
        match builtin {
            B::Tuple => self.new_sequence(Value::Tuple, items),
            _ => self.new_sequence(Value::List, items),
        }
    }

    fn numbers(&mut self, start: Value, stop: Value, step: Value) -> Flow<Vec<Value>> {
        let (start, stop, step) = (self.int(start)?, self.int(stop)?, self.int(step)?);
        Ok(self.range(start, stop, step)?.map(Value::Int).collect())
    }

    fn columns(&mut self, sources: &[Value]) -> Flow<Vec<Vec<Value>>> {
        sources.iter().map(|&source| self.items(source)).collect()
    }

    fn zip(&mut self, sources: &[Value]) -> Flow<Vec<Value>> {
        let columns = self.columns(sources)?;
        let shortest = columns.iter().map(Vec::len).min().unwrap_or(0);
        let rows = (0..shortest).map(|index| row(&columns, index));
        rows.map(|row| self.new_sequence(Value::Tuple, row))
            .collect()
    }

    fn map(&mut self, function: Value, sources: &[Value]) -> Flow<Vec<Value>> {
        let columns = self.columns(sources)?;
        let longest = columns.iter().map(Vec::len).max().unwrap_or(0);
        let mut results = Vec::new();
        for index in 0..longest {
            let row = row(&columns, index);
            self.spend(row.len())?;
            results.push(match (function, &row[..]) {
                (Value::None, &[only]) => only,
                (Value::None, _) => self.new_sequence(Value::Tuple, row)?,
                _ => self.call(function, Arguments::of(row))?,
            });
        }
        Ok(results)
    }

    fn filter(&mut self, test: Value, source: Value) -> Flow {
        let mut kept = Vec::new();
        for item in self.items(source)? {
            let verdict = match test {
                Value::None => item,
                _ => self.call(test, Arguments::of([item]))?,
            };
            if self.truth(verdict)? {
                kept.push(item);
            }
        }
        match source {
            Value::Str(_) => self.join(b"", &kept),
            Value::Tuple(_) => self.new_sequence(Value::Tuple, kept),
            _ => self.new_sequence(Value::List, kept),
        }
    }

    fn has_item_that_is(&mut self, truth: bool, source: Value) -> Flow<bool> {
        for item in self.items(source)? {
            if self.truth(item)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sum(&mut self, source: Value, mut sum: Value) -> Flow {
        for item in self.items(source)? {
            sum = self.binary(sum, Operator::Add, item)?;
        }
        Ok(sum)
    }

    fn reduce(&mut self, function: Value, source: Value, start: &[Value]) -> Flow {
        let mut items = start.iter().copied().chain(self.items(source)?);
        let Some(mut result) = items.next() else {
            return Err(self.fault("TypeError", "no items to reduce"));
        };
        for item in items {
            result = self.call(function, Arguments::of([result, item]))?;
        }
        Ok(result)
    }

    pub(super) fn enumerate(&mut self, source: Value, start: Option<Value>) -> Flow {
        let mut index = self.int(start.unwrap_or(Value::Int(0)))?;
        let mut pairs = Vec::new();
        for item in self.items(source)? {
            pairs.push(self.new_sequence(Value::Tuple, vec![Value::Int(index), item])?);
            index = index.saturating_add(1);
        }
        self.new_sequence(Value::List, pairs)
    }

    /// `min` or `max`, of one iterable or of several arguments.
    pub(super) fn extreme(&mut self, is_max: bool, arguments: &Arguments) -> Flow {
        let source = match arguments.positional[..] {
            [source] => source,
            _ => self.new_sequence(Value::Tuple, arguments.positional.clone())?,
        };
        let mut options = arguments.clone();
        let reverse = self.symbols.intern("reverse");
        options.keywords.push((reverse, Value::Bool(is_max)));
        let first = self.sorted(source, None, &options)?.first().copied();
        let chosen = first.or(self.keyword(arguments, "default"));
        chosen.ok_or_else(|| self.fault("ValueError", "no items to choose from"))
    }

    /// `options` may hold `key`, `cmp` and `reverse`.
    pub fn sorted(
        &mut self,
        source: Value,
        comparer: Option<Value>,
        options: &Arguments,
    ) -> Flow<Vec<Value>> {
        let comparer = comparer
            .or(self.keyword(options, "cmp"))
            .filter(|&comparer| comparer != Value::None);
        let key = self
            .keyword(options, "key")
            .filter(|&key| key != Value::None);
        let reverse = self
            .keyword(options, "reverse")
            .map_or(Ok(false), |reverse| self.truth(reverse))?;
        // Insertion by binary search, since a comparison can fail, and a script's own need not be
        // consistent.
        let mut sorted: Vec<(Value, Value)> = Vec::new();
        let goes_before = if reverse {
            Ordering::Greater
        } else {
            Ordering::Less
        };
        let items = match source {
            // No two keys are equal, so they sort alike from any order.
            Value::Dict(id) | Value::Set(id) if key.or(comparer).is_none() => {
                let entries = self.entries_in_any_order(id)?;
                entries.into_iter().map(|(key, _)| key).collect()
            }
            _ => self.items(source)?,
        };
        for item in items {
            let rank = key.map_or(Ok(item), |key| self.call(key, Arguments::of([item])))?;
            let (mut low, mut high) = (0, sorted.len());
            while low < high {
                let middle = low.midpoint(high);
                let order = match comparer {
                    Some(comparer) => {
                        let sign = self.call(comparer, Arguments::of([rank, sorted[middle].0]))?;
                        self.int(sign)?.cmp(&0)
                    }
                    None => self.order(rank, sorted[middle].0)?,
                };
                if order == goes_before {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            self.spend((sorted.len() - low) / 64)?;
            sorted.insert(low, (rank, item));
        }
        Ok(sorted.into_iter().map(|(_, item)| item).collect())
    }
}

/// The items in one place of each column, with `None` for a column that is too short.
fn row(columns: &[Vec<Value>], index: usize) -> Vec<Value> {
    let item = |column: &Vec<Value>| column.get(index).copied().unwrap_or(Value::None);
    columns.iter().map(item).collect()
}
