//! Finds a member by name in the types that a file carries (docs/gr2.md, section 4).

use super::container::Container;
use super::{Damage, Gr2Error, Limit, Place};

pub const MAX_NAME_BYTES: usize = 256;
pub const MAX_NESTING: u32 = 16;
pub const MAX_RECORDS: u32 = 10_000;

const KIND_END: u32 = 0;
const KIND_INLINE: u32 = 1;
pub const KIND_POINTER_ARRAY: u32 = 4;
pub const KIND_F32: u32 = 10;

const NAME_AT: u32 = 4;
const OWN_TYPE_AT: u32 = 8;
const REPEAT_AT: u32 = 12;
const RECORD_BYTES: u32 = 32;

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

    /// The member called `name`, which must be of the `expected` kind if the type has it.
    pub fn member(
        &mut self,
        of: Place,
        name: &'static str,
        expected: u32,
    ) -> Result<Option<Member>, Gr2Error> {
        let mut member = Member {
            record: of,
            offset: 0,
        };
        while let Some(kind) = self.visit(member.record)? {
            if self.name(member.record)? == name.as_bytes() {
                if kind != expected {
                    return Err(Damage::WrongKind {
                        name,
                        found: kind,
                        expected,
                    }
                    .into());
                }
                return Ok(Some(member));
            }
            member = self.after(member, kind, 0)?;
        }
        Ok(None)
    }

    pub fn own_type(&self, record: Place) -> Result<Place, Gr2Error> {
        self.file.follow(record.plus(OWN_TYPE_AT)?)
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

    fn name(&self, record: Place) -> Result<&'a [u8], Gr2Error> {
        let place = self.file.follow(record.plus(NAME_AT)?)?;
        let bytes = self.file.bytes_from(place)?;
        match bytes
            .iter()
            .take(MAX_NAME_BYTES + 1)
            .position(|&byte| byte == 0)
        {
            Some(length) => Ok(&bytes[..length]),
            None if bytes.len() > MAX_NAME_BYTES => Err(Limit::NameBytes.into()),
            None => Err(Damage::OutOfBounds(place).into()),
        }
    }

    /// The member that follows this one.
    fn after(
        &mut self,
        Member { record, offset }: Member,
        kind: u32,
        depth: u32,
    ) -> Result<Member, Gr2Error> {
        let bytes = match kind {
            KIND_INLINE => self.size(self.own_type(record)?, depth + 1)?,
            11..=14 => 1,
            15..=18 | 21 => 2,
            2 | 8 | 10 | 19 | 20 | 22 => 4,
            3..=5 => 8,
            7 => 12,
            9 => 68,
            _ => return Err(Damage::UnknownKind { record, kind }.into()),
        };
        let repeat = self.file.word(record.plus(REPEAT_AT)?)?.max(1);
        let end = bytes
            .checked_mul(repeat)
            .and_then(|bytes| offset.checked_add(bytes));
        Ok(Member {
            record: record.plus(RECORD_BYTES)?,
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
