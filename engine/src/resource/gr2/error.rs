//! Why a file gave no clip.

#![expect(missing_docs, reason = "each case has its message")]

use std::fmt;

use thiserror::Error;

use super::MAX_FILE_BYTES;
use super::container::{MAX_DECOMPRESSED_BYTES, MAX_NAME_BYTES, MAX_SECTIONS};
use super::types::{MAX_NESTING, MAX_RECORDS};

const USE_ORIGINAL: &str = "use the clip from an unmodified client";

/// Why a `.gr2` file could not be read.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum Gr2Error {
    #[error("not a Granny2 file; if it came from a client's pack, unpack and decrypt it first")]
    NotGranny,
    #[error("{0} Granny2 files are not supported; {USE_ORIGINAL}")]
    Platform(&'static str),
    #[error("header encoding {0} is not supported; {USE_ORIGINAL}")]
    HeaderEncoding(u32),
    #[error("Granny2 format {0} is not supported, only 6 and 7; {USE_ORIGINAL}")]
    Format(u32),
    #[error(
        "section {section} uses {}, which is not supported; {USE_ORIGINAL}",
        compression_name(*.id)
    )]
    Compression { section: u32, id: u32 },
    #[error("{0}, far beyond any real clip; {USE_ORIGINAL}")]
    Limit(#[from] Limit),
    #[error("the file is damaged: {0}; unpack it again")]
    Damaged(#[from] Damage),
}

fn compression_name(id: u32) -> String {
    let name = match id {
        1 => "Oodle0",
        3 => "BitKnit1",
        4 => "BitKnit2",
        _ => return format!("compression id {id}"),
    };
    format!("{name} compression (id {id})")
}

/// A limit on the memory and time that one file may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Limit {
    #[error("the file is over {} MiB", MAX_FILE_BYTES >> 20)]
    FileBytes,
    #[error("the file has over {} sections", MAX_SECTIONS)]
    Sections,
    #[error("the file decompresses to over {} MiB", MAX_DECOMPRESSED_BYTES >> 20)]
    DecompressedBytes,
    #[error("a name is over {} bytes", MAX_NAME_BYTES)]
    NameBytes,
    #[error("types are nested over {} deep", MAX_NESTING)]
    Nesting,
    #[error("the types have over {} members", MAX_RECORDS)]
    Records,
}

/// A way in which a file contradicts itself or the format.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub enum Damage {
    #[error("it is shorter than its header says")]
    Truncated,
    #[error("section {section} {problem}")]
    Section { section: u32, problem: &'static str },
    #[error("the data at {0} runs past the end of its section")]
    OutOfBounds(Place),
    #[error("the pointer at {0} is null")]
    NullPointer(Place),
    #[error("the member at {record} is of unknown kind {kind}")]
    UnknownKind { record: Place, kind: u32 },
    #[error("the member at {0} makes its type larger than 4 GiB")]
    HugeType(Place),
    #[error("`{name}` is of kind {found}, not {expected}")]
    WrongKind {
        name: &'static str,
        found: u32,
        expected: u32,
    },
    #[error("its animation has no `{0}`")]
    NoMember(&'static str),
    #[error("its duration is {0}")]
    Duration(f32),
    #[error("its travel is not finite")]
    Travel,
}

/// A position in a section's decompressed data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub section: u32,
    pub offset: u32,
}

impl Place {
    pub(super) fn plus(self, bytes: u32) -> Result<Self, Damage> {
        let offset = self
            .offset
            .checked_add(bytes)
            .ok_or(Damage::OutOfBounds(self))?;
        Ok(Self { offset, ..self })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "offset {} of section {}", self.offset, self.section)
    }
}
