//! Typed access to the groups and keys of a text resource.

use std::cell::Cell;

use bstr::BStr;
use nom::Offset;

use super::text::{self, Document, Node};
use super::{Failure, Reading, normalise};
use crate::rule::rule;
use crate::{Sphere, Vec3};

/// The most entries that a file may declare in one count.
pub const MAX_COUNT: usize = 4096;

#[derive(Clone, Copy)]
pub struct Group<'a> {
    document: &'a Document<'a>,
    node: &'a Node<'a>,
}

/// A key with its values.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a BStr,
    pub values: &'a [&'a [u8]],
    /// Of the key, in bytes.
    pub offset: usize,
}

impl<'a> Document<'a> {
    /// The file itself, which is the outermost group.
    pub fn root(&'a self) -> Group<'a> {
        Group {
            document: self,
            node: &self.groups[0],
        }
    }

    /// The byte offset of one of its tokens.
    pub fn offset_of(&self, token: &[u8]) -> usize {
        self.source.offset(token)
    }
}

/// The number in a name such as `Event07`, if it is spelt as the client looks it up.
fn number_in(name: &[u8], prefix: &str) -> Option<usize> {
    let (head, digits) = name.split_at_checked(prefix.len())?;
    let padded = digits.len() == 2 || digits.len() > 2 && digits[0] != b'0';
    let matches = head.eq_ignore_ascii_case(prefix.as_bytes())
        && padded
        && digits.iter().all(u8::is_ascii_digit);
    matches.then(|| text::integer_prefix(digits).0 as usize)
}

/// For each number below `count`, the first item of that name.
fn numbered<'a, T: Copy>(
    items: impl Iterator<Item = (&'a BStr, T)>,
    prefix: &str,
    count: usize,
) -> Vec<Option<T>> {
    let mut found = vec![None; count];
    for (name, item) in items {
        if let Some(place) = number_in(name, prefix).and_then(|number| found.get_mut(number)) {
            place.get_or_insert(item);
        }
    }
    found
}

impl<'a> Group<'a> {
    pub fn name(self) -> &'a BStr {
        self.node.name
    }

    pub fn is_named(self, name: &str) -> bool {
        self.node.name.eq_ignore_ascii_case(name.as_bytes())
    }

    /// Of its name, in bytes.
    pub fn offset(self) -> usize {
        self.document.offset_of(self.node.name)
    }

    pub fn children(self) -> impl ExactSizeIterator<Item = Group<'a>> {
        self.node.children.iter().map(move |&child| Group {
            node: &self.document.groups[child],
            ..self
        })
    }

    pub fn child(self, name: &str) -> Option<Group<'a>> {
        self.children().find(|child| child.is_named(name))
    }

    /// The groups `prefix00` onward.
    pub fn numbered_children(self, prefix: &str, count: usize) -> Vec<Option<Group<'a>>> {
        numbered(
            self.children().map(|child| (child.name(), child)),
            prefix,
            count,
        )
    }

    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.node.keys.iter().map(move |(key, values)| Entry {
            key,
            values: &self.document.tokens[values.clone()],
            offset: self.document.offset_of(key),
        })
    }

    /// The first of two equal keys wins (text.keys).
    pub fn entry(self, key: &str) -> Option<Entry<'a>> {
        self.entries()
            .find(|entry| entry.key.eq_ignore_ascii_case(key.as_bytes()))
    }

    /// Whether a key is there with a value.
    pub(super) fn has(self, key: &str) -> bool {
        self.entry(key)
            .is_some_and(|entry| !entry.values.is_empty())
    }

    /// The keys `prefix00` onward.
    pub fn numbered_entries(self, prefix: &str, count: usize) -> Vec<Option<Entry<'a>>> {
        numbered(
            self.entries().map(|entry| (entry.key, entry)),
            prefix,
            count,
        )
    }
}

/// A type that a key's values can be read as.
pub(super) trait FromValues: Sized {
    /// `ragged` is set when a number has text after it, or is none.
    fn read(values: &[&[u8]], ragged: &Cell<bool>) -> Option<Self>;
}

fn number<T>(values: &[&[u8]], ragged: &Cell<bool>, prefix: fn(&[u8]) -> (T, usize)) -> Option<T> {
    let token = values.first()?;
    let (value, length) = prefix(token);
    ragged.set(ragged.get() || length != token.len());
    Some(value)
}

impl FromValues for f32 {
    fn read(values: &[&[u8]], ragged: &Cell<bool>) -> Option<Self> {
        number(values, ragged, text::float_prefix)
    }
}

impl FromValues for i32 {
    fn read(values: &[&[u8]], ragged: &Cell<bool>) -> Option<Self> {
        number(values, ragged, text::integer_prefix)
    }
}

impl FromValues for bool {
    fn read(values: &[&[u8]], ragged: &Cell<bool>) -> Option<Self> {
        i32::read(values, ragged).map(|number| number != 0)
    }
}

impl FromValues for Vec3 {
    fn read(values: &[&[u8]], ragged: &Cell<bool>) -> Option<Self> {
        let &[x, y, z] = values else { return None };
        Some(Self::new(
            f32::read(&[x], ragged)?,
            f32::read(&[y], ragged)?,
            f32::read(&[z], ragged)?,
        ))
    }
}

impl FromValues for String {
    fn read(values: &[&[u8]], _: &Cell<bool>) -> Option<Self> {
        values.first().map(|token| text::decode(token))
    }
}

/// Reading keys, and noting the rules that it takes.
impl Reading {
    pub(super) fn values<T: FromValues>(&mut self, values: &[&[u8]]) -> Option<T> {
        let ragged = Cell::new(false);
        let value = T::read(values, &ragged);
        rule!(
            self,
            if ragged.get() {
                "text.numbers:prefix"
            } else {
                "text.numbers:whole"
            }
        );
        value
    }

    pub(super) fn optional<T: FromValues>(&mut self, group: Group, key: &str) -> Option<T> {
        let mut equal = group
            .entries()
            .filter(|entry| entry.key.eq_ignore_ascii_case(key.as_bytes()));
        let first = equal.next()?;
        if equal.next().is_some() {
            rule!(self, "text.keys:duplicate");
        }
        self.values(first.values)
    }

    /// An optional key whose default is 0, false or empty.
    pub(super) fn or_zero<T: FromValues + Default>(&mut self, group: Group, key: &str) -> T {
        self.optional(group, key).unwrap_or_default()
    }

    pub(super) fn required<T: FromValues>(
        &mut self,
        group: Group,
        key: &str,
    ) -> Result<T, Failure> {
        self.optional(group, key)
            .ok_or_else(|| match group.entry(key) {
                Some(entry) => Failure::rejected(
                    entry.offset,
                    format!("`{key}` has the wrong number of values"),
                ),
                None => lacks(group, key),
            })
    }

    pub(super) fn path(&mut self, group: Group, key: &str) -> Result<String, Failure> {
        self.required::<String>(group, key)
            .map(|path| normalise(&path))
    }

    /// A declared count. The client takes it as unsigned, so a negative one is huge.
    pub(super) fn count(&mut self, group: Group, key: &str) -> Result<Option<usize>, Failure> {
        let Some(count) = self.optional::<i32>(group, key) else {
            return Ok(None);
        };
        usize::try_from(count)
            .ok()
            .filter(|&count| count <= MAX_COUNT)
            .map(Some)
            .ok_or_else(|| {
                let offset = group.entry(key).map_or(0, |entry| entry.offset);
                Failure::undefined(
                    offset,
                    format!("`{key}` is {count}; it must be from 0 to the limit of {MAX_COUNT}"),
                )
            })
    }

    /// The groups `prefix00` onward, as many as `count_key` declares, all of which must exist.
    pub(super) fn counted<'a>(
        &mut self,
        group: Group<'a>,
        count_key: &str,
        prefix: &str,
    ) -> Result<Vec<Group<'a>>, Failure> {
        let count = self
            .count(group, count_key)?
            .ok_or_else(|| lacks(group, count_key))?;
        let children = group
            .numbered_children(prefix, count)
            .into_iter()
            .enumerate();
        children
            .map(|(number, child)| {
                child.ok_or_else(|| lacks(group, &format!("Group {prefix}{number:02}")))
            })
            .collect()
    }

    /// A group's `CollisionType` and spheres.
    pub(super) fn spheres(&mut self, group: Group) -> Result<(i32, Vec<Sphere>), Failure> {
        let collision_type = self.required(group, "CollisionType")?;
        let spheres = self
            .counted(group, "SphereDataCount", "SphereData")?
            .into_iter()
            .map(|sphere| {
                Ok(Sphere {
                    radius: self.required(sphere, "Radius")?,
                    at: self.required(sphere, "Position")?,
                })
            });
        Ok((collision_type, spheres.collect::<Result<_, _>>()?))
    }
}

pub(super) fn lacks(group: Group, what: &str) -> Failure {
    let owner = if group.name().is_empty() {
        "the file".into()
    } else {
        format!("group `{}`", group.name())
    };
    Failure::rejected(group.offset(), format!("{owner} lacks `{what}`"))
}
