//! Defining a class, and the order in which its ancestors are searched.

use indexmap::IndexSet;

use super::value::{Scope, Value};
use super::{Flow, Machine};
use crate::syntax::Symbol;
use crate::syntax::ast::Block;

impl Machine<'_> {
    /// A class and its ancestors.
    pub fn lineage(&self, class: Value) -> Vec<Value> {
        match class {
            Value::Class(id) => [&[class], &self.heap[id].ancestors[..]].concat(),
            _ => vec![class],
        }
    }

    pub(super) fn define_class(&mut self, name: Symbol, bases: &[Value], body: &Block) -> Flow {
        let class = Scope {
            name: Some(name),
            parent: Some(self.closure()),
            is_class: true,
            ancestors: self.ancestors(bases)?,
            ..Scope::default()
        };
        let class = class.store(&mut self.heap);
        let own_name = self.symbols.intern("__name__");
        self.heap[class].names.insert(own_name, Value::Str(name));
        self.in_scope(class, |this| this.block(body))?;
        Ok(Value::Class(class))
    }

    fn ancestors(&mut self, bases: &[Value]) -> Flow<Vec<Value>> {
        let mut lineages: Vec<_> = bases.iter().map(|&base| self.lineage(base)).collect();
        let mentioned = lineages.concat();
        self.spend(mentioned.len())?;
        if bases.len() > 1 && mentioned.iter().any(|&class| self.makes_new_style(class)) {
            lineages.push(bases.into());
            return self.merge_lineages(&lineages);
        }
        // An old-style class searches depth first, so the first mention of an ancestor counts.
        Ok(IndexSet::<Value>::from_iter(mentioned)
            .into_iter()
            .collect())
    }

    /// Whether it is `object`, or another class that the script did not define.
    fn makes_new_style(&self, class: Value) -> bool {
        !matches!(class, Value::Class(id) if self.heap[id].is_class)
    }

    /// The C3 order of new-style classes: each class comes before all that follow it in any list.
    fn merge_lineages(&mut self, lineages: &[Vec<Value>]) -> Flow<Vec<Value>> {
        let mut left: Vec<&[Value]> = lineages.iter().map(Vec::as_slice).collect();
        let mut merged = Vec::new();
        while !left.is_empty() {
            let classes_left: usize = left.iter().map(|lineage| lineage.len()).sum();
            self.spend(left.len() * classes_left / 16)?;
            let is_due = |class: &Value| !left.iter().any(|other| other[1..].contains(class));
            let Some(next) = left.iter().map(|lineage| lineage[0]).find(is_due) else {
                return Err(self.fault("TypeError", "the bases of this class fit no one order"));
            };
            merged.push(next);
            for lineage in &mut left {
                *lineage = lineage.strip_prefix(&[next]).unwrap_or(lineage);
            }
            left.retain(|lineage| !lineage.is_empty());
        }
        Ok(merged)
    }
}
