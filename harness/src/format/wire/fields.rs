//! The fields of a packet: little-endian, with no padding.

use std::fmt::Display;

use m2parity_engine::{Name, Roster};

use super::BadBytes;

/// The VID that stands for no character.
const NOBODY: u32 = 0;

pub(super) struct Writer<'a> {
    pub bytes: Vec<u8>,
    roster: &'a Roster,
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    roster: &'a Roster,
    position: usize,
    /// The field last read and its offset, which an error names.
    last: (&'static str, usize),
}

macro_rules! numbers {
    ($($type:ident),*) => {
        impl Writer<'_> {$(
            pub fn $type(&mut self, number: $type) -> &mut Self {
                self.raw(&number.to_le_bytes())
            }
        )*}

        impl Reader<'_> {$(
            pub fn $type(&mut self, field: &'static str) -> Result<$type, BadBytes> {
                self.raw(field).map($type::from_le_bytes)
            }
        )*}
    };
}

numbers!(u8, u16, u32, u64, i32, f32);

impl<'a> Writer<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let bytes = Vec::new();
        Self { bytes, roster }
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    /// Fields that a case has no key for.
    pub fn zeros(&mut self, count: usize) -> &mut Self {
        self.bytes.resize(self.bytes.len() + count, 0);
        self
    }

    pub fn vid(&mut self, id: &str) -> &mut Self {
        self.vid_or_nobody(Some(id))
    }

    pub fn vid_or_nobody(&mut self, id: Option<&str>) -> &mut Self {
        let vid = id.and_then(|id| self.roster.vid(id).ok());
        self.u32(vid.unwrap_or(NOBODY))
    }

    /// The byte that a table gives for a meaning.
    pub fn code<T: PartialEq>(&mut self, table: &[(T, u8)], meaning: T) -> &mut Self {
        self.u8(code_of(table, meaning))
    }
}

pub(super) fn code_of<T: PartialEq, C: Copy>(table: &[(T, C)], meaning: T) -> C {
    let row = table.iter().find(|(known, _)| *known == meaning);
    row.expect("a checked step has only what the wire can say")
        .1
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], roster: &'a Roster) -> Self {
        Self {
            bytes,
            roster,
            position: 0,
            last: ("header", 0),
        }
    }

    pub fn is_done(&self) -> bool {
        self.position == self.bytes.len()
    }

    /// An error in the field last read.
    pub fn bad(&self, cause: impl Display) -> BadBytes {
        BadBytes {
            offset: self.last.1,
            field: self.last.0,
            cause: cause.to_string(),
        }
    }

    pub fn raw<const N: usize>(&mut self, field: &'static str) -> Result<[u8; N], BadBytes> {
        self.last = (field, self.position);
        let rest = &self.bytes[self.position..];
        let Some(bytes) = rest.first_chunk() else {
            return Err(self.bad(format!("it needs {N}, and has {}", rest.len())));
        };
        self.position += N;
        Ok(*bytes)
    }

    /// The id of the character whose VID comes next.
    pub fn vid(&mut self, field: &'static str) -> Result<&'a Name, BadBytes> {
        let id = self.vid_or_nobody(field)?;
        id.ok_or_else(|| self.bad("VID 0 is nobody"))
    }

    pub fn vid_or_nobody(&mut self, field: &'static str) -> Result<Option<&'a Name>, BadBytes> {
        let vid = self.u32(field)?;
        if vid == NOBODY {
            return Ok(None);
        }
        match self.roster.entries().get(vid as usize - 1) {
            Some(entry) => Ok(Some(&entry.id)),
            None => Err(self.bad(format!("the case has no character with VID {vid}"))),
        }
    }

    /// What a table says that the next byte means.
    pub fn code<T: Copy>(&mut self, field: &'static str, table: &[(T, u8)]) -> Result<T, BadBytes> {
        let code = self.u8(field)?;
        self.meaning(table, code)
    }

    /// What a table says that the field last read means.
    pub fn meaning<T: Copy, C>(&self, table: &[(T, C)], code: C) -> Result<T, BadBytes>
    where
        C: PartialEq + Display,
    {
        if let Some((meaning, _)) = table.iter().find(|(_, known)| *known == code) {
            return Ok(*meaning);
        }
        let known = Vec::from_iter(table.iter().map(|(_, code)| code.to_string()));
        Err(self.bad(format!("{code} is none of {}", known.join(", "))))
    }

    /// Refuses the field last read unless it has the one value that it may have.
    pub fn require<T: PartialEq + Display>(&self, actual: T, expected: T) -> Result<(), BadBytes> {
        if actual != expected {
            return Err(self.bad(format!("expected {expected}, not {actual}")));
        }
        Ok(())
    }
}
