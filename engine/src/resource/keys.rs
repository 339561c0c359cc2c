//! Reading the values of keys, and noting the rules that it takes (text.keys, text.numbers).

use super::failure::MAX_COUNT;
use super::{Cause, Failure, Group, Reading, normalise, text};
use crate::vocabulary::rule::rule;
use crate::{Sphere, Vec3};

/// A type that a key's values can be read as.
pub(super) trait FromValues: Sized {
    /// Sets `is_prefix` when a number has text after it, or is none.
    fn read(values: &[&[u8]], is_prefix: &mut bool) -> Option<Self>;
}

impl FromValues for f32 {
    fn read(values: &[&[u8]], is_prefix: &mut bool) -> Option<Self> {
        let token = values.first()?;
        let (number, length) = text::float_prefix(token);
        *is_prefix |= length != token.len();
        Some(number)
    }
}

impl FromValues for i32 {
    fn read(values: &[&[u8]], is_prefix: &mut bool) -> Option<Self> {
        let token = values.first()?;
        let (number, length) = text::integer_prefix(token);
        *is_prefix |= length != token.len();
        Some(number)
    }
}

impl FromValues for bool {
    fn read(values: &[&[u8]], is_prefix: &mut bool) -> Option<Self> {
        Some(i32::read(values, is_prefix)? != 0)
    }
}

impl FromValues for Vec3 {
    fn read(values: &[&[u8]], is_prefix: &mut bool) -> Option<Self> {
        let &[x, y, z] = values else { return None };
        let mut coordinate = |token| f32::read(&[token], is_prefix);
        Some(Self::new(coordinate(x)?, coordinate(y)?, coordinate(z)?))
    }
}

impl FromValues for String {
    fn read(values: &[&[u8]], _: &mut bool) -> Option<Self> {
        Some(text::decode(values.first()?))
    }
}

impl Reading {
    pub(super) fn optional<T: FromValues>(&mut self, group: Group, key: &str) -> Option<T> {
        let mut equal = group.entries().filter(|entry| entry.is_named(key));
        let first = equal.next()?;
        if equal.next().is_some() {
            rule!(self, "text.keys:duplicate");
        }
        let mut is_prefix = false;
        let value = T::read(first.values, &mut is_prefix);
        if is_prefix {
            rule!(self, "text.numbers:prefix");
        } else {
            rule!(self, "text.numbers:whole");
        }
        value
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
        if let Some(value) = self.optional(group, key) {
            return Ok(value);
        }
        Err(match group.entry(key) {
            Some(entry) => Failure::rejected(entry.offset, Cause::WrongValueCount(key.into())),
            None => lacks(group, key),
        })
    }

    /// A required resource path, normalised.
    pub(super) fn path(&mut self, group: Group, key: &str) -> Result<String, Failure> {
        Ok(normalise(&self.required::<String>(group, key)?))
    }

    /// A declared count. The client takes it as unsigned, so a negative one is huge.
    pub(super) fn count(&mut self, group: Group, key: &str) -> Result<Option<usize>, Failure> {
        let Some(count) = self.optional::<i32>(group, key) else {
            return Ok(None);
        };
        if let Ok(count @ ..=MAX_COUNT) = usize::try_from(count) {
            return Ok(Some(count));
        }
        let offset = group.entry(key).map_or(0, |entry| entry.offset);
        let key = key.into();
        Err(Failure::undefined(
            offset,
            Cause::CountOutOfRange { key, count },
        ))
    }

    pub(super) fn required_count(&mut self, group: Group, key: &str) -> Result<usize, Failure> {
        self.count(group, key)?.ok_or_else(|| lacks(group, key))
    }

    /// The groups `prefix00` onward, as many as `count_key` declares, all of which must exist.
    pub(super) fn counted<'a>(
        &mut self,
        group: Group<'a>,
        count_key: &str,
        prefix: &str,
    ) -> Result<Vec<Group<'a>>, Failure> {
        let count = self.required_count(group, count_key)?;
        let mut children = Vec::new();
        for child in group.numbered_children(prefix, count) {
            let number = children.len();
            let lack = || lacks(group, &format!("Group {prefix}{number:02}"));
            children.push(child.ok_or_else(lack)?);
        }
        Ok(children)
    }

    /// A group's `CollisionType` and spheres.
    pub(super) fn spheres(&mut self, group: Group) -> Result<(i32, Vec<Sphere>), Failure> {
        let collision_type = self.required(group, "CollisionType")?;
        let mut spheres = Vec::new();
        for sphere in self.counted(group, "SphereDataCount", "SphereData")? {
            spheres.push(Sphere {
                radius: self.required(sphere, "Radius")?,
                at: self.required(sphere, "Position")?,
            });
        }
        Ok((collision_type, spheres))
    }
}

pub(super) fn lacks(group: Group, what: &str) -> Failure {
    let cause = if group.name().is_empty() {
        Cause::FileLacks(what.into())
    } else {
        Cause::GroupLacks {
            group: group.name().to_string(),
            what: what.into(),
        }
    };
    Failure::rejected(group.offset(), cause)
}
