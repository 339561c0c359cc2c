//! Finds a member by name in the types that a file carries (docs/gr2.md, section 4).

use super::container::Container;
use super::{Damage, Gr2Error, Limit, Place};

pub const MAX_NESTING: u32 = 16;
pub const MAX_RECORDS: u32 = 10_000;

const KIND_END: u32 = 0;
const KIND_INLINE: u32 = 1;
pub const POINTER_ARRAY: &[u32] = &[4];
pub const STRING: &[u32] = &[8];
pub const FLOAT: &[u32] = &[10];
pub const INTEGER: &[u32] = &[19, 20];

/// Where a member record has its name. Its own type and its repeat count follow.
const NAME_AT: u32 = 4;

pub struct Member {
    pub record: Place,
    /// From the start of an object.
    pub offset: u32,
}

pub struct Types<'a> {
    file: &'a Container<'a>,
    records_visited: u32,
}

impl<'a> Types<'a> {
    pub fn new(file: &'a Container<'a>) -> Self {
        Self {
            file,
            records_visited: 0,
        }
    }

    /// The member called `name`, which must be of an `expected` kind if the type has it.
    pub fn member(
        &mut self,
        of: Place,
        name: &'static str,
        expected: &[u32],
    ) -> Result<Option<Member>, Gr2Error> {
        let mut member = Member {
            record: of,
            offset: 0,
        };
        while let Some(kind) = self.visit(member.record)? {
            if self.file.string(member.record.plus(NAME_AT)?)? == name.as_bytes() {
                if !expected.contains(&kind) {
                    return Err(Damage::WrongKind {
                        name,
                        found: kind,
                        expected: expected[0],
                    }
                    .into());
                }
                return Ok(Some(member));
            }
            member = self.after(member, kind, 0)?;
        }
        Ok(None)
    }

    /// The offset of a member that the type must have.
    pub fn offset(
        &mut self,
        of: Place,
        name: &'static str,
        expected: &[u32],
    ) -> Result<u32, Gr2Error> {
        let member = self.member(of, name, expected)?;
        Ok(member.ok_or(Damage::NoMember(name))?.offset)
    }

    pub fn own_type(&self, record: Place) -> Result<Place, Gr2Error> {
        let own_type_at = NAME_AT + self.file.pointer_bytes;
        self.file.follow(record.plus(own_type_at)?)
    }

    /// The record's kind, or `None` if it closes its type.
    fn visit(&mut self, record: Place) -> Result<Option<u32>, Gr2Error> {
        let kind = self.file.word(record)?;
        if kind == KIND_END {
            return Ok(None);
        }
        self.records_visited += 1;
        if self.records_visited > MAX_RECORDS {
            return Err(Limit::Records.into());
        }
        Ok(Some(kind))
    }

    /// The member that follows this one.
    fn after(
        &mut self,
        Member { record, offset }: Member,
        kind: u32,
        depth: u32,
    ) -> Result<Member, Gr2Error> {
        let pointer = self.file.pointer_bytes;
        let bytes = match kind {
            KIND_INLINE => self.size(self.own_type(record)?, depth + 1)?,
            11..=14 => 1,
            15..=18 | 21 => 2,
            10 | 19 | 20 => 4,
            2 | 8 | 22 => pointer,
            3 | 4 => 4 + pointer,
            5 => 2 * pointer,
            7 => 4 + 2 * pointer,
            9 => 68,
            _ => return Err(Damage::UnknownKind { record, kind }.into()),
        };
        let (repeat_at, record_bytes) = (NAME_AT + 2 * pointer, 20 + 3 * pointer);
        let repeat = self.file.word(record.plus(repeat_at)?)?.max(1);
        let end = bytes
            .checked_mul(repeat)
            .and_then(|bytes| offset.checked_add(bytes));
        Ok(Member {
            record: record.plus(record_bytes)?,
            offset: end.ok_or(Damage::HugeType(record))?,
        })
    }

    fn size(&mut self, of: Place, depth: u32) -> Result<u32, Gr2Error> {
        if depth > MAX_NESTING {
            return Err(Limit::Nesting.into());
        }
        let mut member = Member {
            record: of,
            offset: 0,
        };
        while let Some(kind) = self.visit(member.record)? {
            member = self.after(member, kind, depth)?;
        }
        Ok(member.offset)
    }
}
