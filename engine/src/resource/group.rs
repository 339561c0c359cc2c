//! The groups and keys of a text resource.

use bstr::BStr;
use nom::Offset;

use super::text::{self, Document, Node};

/// A group, or the file as a whole.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    document: &'a Document<'a>,
    node: &'a Node<'a>,
}

/// A key with its values.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// As the file spells it.
    pub key: &'a BStr,
    /// The tokens after it, or those of its list.
    pub values: &'a [&'a [u8]],
    /// Of the key, in bytes.
    pub offset: usize,
}

impl Entry<'_> {
    /// Without regard to case.
    pub fn is_named(self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key.as_bytes())
    }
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
    /// Empty for the file itself.
    pub fn name(self) -> &'a BStr {
        self.node.name
    }

    /// Without regard to case.
    pub fn is_named(self, name: &str) -> bool {
        self.node.name.eq_ignore_ascii_case(name.as_bytes())
    }

    /// Of its name, in bytes.
    pub fn offset(self) -> usize {
        self.document.offset_of(self.node.name)
    }

    /// In file order.
    pub fn children(self) -> impl ExactSizeIterator<Item = Group<'a>> {
        self.node.children.iter().map(move |&child| Group {
            node: &self.document.groups[child],
            ..self
        })
    }

    /// The first of that name.
    pub fn child(self, name: &str) -> Option<Group<'a>> {
        self.children().find(|child| child.is_named(name))
    }

    /// The groups `prefix00` onward.
    pub fn numbered_children(self, prefix: &str, count: usize) -> Vec<Option<Group<'a>>> {
        let children = self.children().map(|child| (child.name(), child));
        numbered(children, prefix, count)
    }

    /// Its keys in file order, repeated ones included.
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.node.keys.iter().map(move |(key, values)| Entry {
            key,
            values: &self.document.tokens[values.clone()],
            offset: self.document.offset_of(key),
        })
    }

    /// The first of two equal keys wins (text.keys).
    pub fn entry(self, key: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.is_named(key))
    }

    /// Whether a key is there with a value.
    pub(super) fn has(self, key: &str) -> bool {
        self.entry(key)
            .is_some_and(|entry| !entry.values.is_empty())
    }

    /// The keys `prefix00` onward.
    pub fn numbered_entries(self, prefix: &str, count: usize) -> Vec<Option<Entry<'a>>> {
        let entries = self.entries().map(|entry| (entry.key, entry));
        numbered(entries, prefix, count)
    }
}
