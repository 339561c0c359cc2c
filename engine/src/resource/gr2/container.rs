//! The header, the sections and their pointers (docs/gr2.md, sections 1 to 3).

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::{Damage, Gr2Error, Limit, MAX_FILE_BYTES, Place, oodle1, words};

pub const MAX_NAME_BYTES: usize = 256;
pub const MAX_SECTIONS: u32 = 64;
pub const MAX_DECOMPRESSED_BYTES: u64 = 64 << 20;

/// Of 32-bit files.
const SIGNATURES: [u128; 2] = [
    0xB867B0CA_F86DB10F_84728C7E_5E19001E,
    0x29DE6CC0_BAA4532B_25F5B7A5_F666E2EE,
];
const SECTION_ENTRY_BYTES: usize = 44;
const RELOCATION_BYTES: usize = 12;
const UNCOMPRESSED: u32 = 0;
const OODLE1: u32 = 2;

/// An open file. A section is decompressed when a read first touches it.
pub struct Container<'a> {
    pub root_type: Place,
    pub root_object: Place,
    /// 4 or 8.
    pub pointer_bytes: u32,
    file: &'a [u8],
    sections: Vec<(Entry, OnceCell<Section<'a>>)>,
    /// Lists that overlap would let a file have its bytes indexed once per section.
    relocation_bytes_left: Cell<usize>,
}

/// A line of the section table.
struct Entry {
    compression: u32,
    stored_at: u32,
    stored_bytes: u32,
    size: u32,
    stops: [u32; 2],
    relocations_at: u32,
    relocation_count: u32,
}

#[derive(Default)]
struct Section<'a> {
    data: Cow<'a, [u8]>,
    /// Each pointer's offset and target, sorted by offset.
    pointers: Vec<(u32, Place)>,
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Gr2Error> {
        if file.len() > MAX_FILE_BYTES {
            return Err(Limit::FileBytes.into());
        }
        let pointer_bytes = pointer_bytes(file)?;
        let [
            _,
            encoding,
            _,
            _,
            format,
            length,
            _,
            table_at,
            section_count,
            root @ ..,
        ] = words::<13>(&file[16..]).ok_or(Damage::Truncated)?;
        if encoding != 0 {
            return Err(Gr2Error::HeaderEncoding(encoding));
        }
        if !matches!(format, 6 | 7) {
            return Err(Gr2Error::Format(format));
        }
        if file.len() < length as usize {
            return Err(Damage::Truncated.into());
        }
        if section_count > MAX_SECTIONS {
            return Err(Limit::Sections.into());
        }
        let entries: Vec<Entry> = span(&file[32..], table_at, section_count, SECTION_ENTRY_BYTES)
            .ok_or(Damage::Truncated)?
            .chunks_exact(SECTION_ENTRY_BYTES)
            .filter_map(Entry::parse)
            .collect();
        let decompressed_bytes: u64 = entries.iter().map(|entry| u64::from(entry.size)).sum();
        if decompressed_bytes > MAX_DECOMPRESSED_BYTES {
            return Err(Limit::DecompressedBytes.into());
        }
        Ok(Self {
            root_type: Place {
                section: root[0],
                offset: root[1],
            },
            root_object: Place {
                section: root[2],
                offset: root[3],
            },
            pointer_bytes,
            file,
            sections: entries
                .into_iter()
                .map(|entry| (entry, OnceCell::new()))
                .collect(),
            relocation_bytes_left: Cell::new(file.len()),
        })
    }

    /// The bytes from `place` to the end of its section.
    pub fn bytes_from(&self, place: Place) -> Result<&[u8], Gr2Error> {
        Ok(self
            .section(place.section)?
            .data
            .get(place.offset as usize..)
            .ok_or(Damage::OutOfBounds(place))?)
    }

    pub fn word(&self, place: Place) -> Result<u32, Gr2Error> {
        let [word] = words(self.bytes_from(place)?).ok_or(Damage::OutOfBounds(place))?;
        Ok(word)
    }

    pub fn float(&self, place: Place) -> Result<f32, Gr2Error> {
        self.word(place).map(f32::from_bits)
    }

    /// The text that the pointer at `place` leads to.
    pub fn string(&self, place: Place) -> Result<&[u8], Gr2Error> {
        let start = self.follow(place)?;
        let bytes = self.bytes_from(start)?;
        let searched = &bytes[..bytes.len().min(MAX_NAME_BYTES + 1)];
        match searched.iter().position(|&byte| byte == 0) {
            Some(length) => Ok(&bytes[..length]),
            None if bytes.len() > MAX_NAME_BYTES => Err(Limit::NameBytes.into()),
            None => Err(Damage::OutOfBounds(start).into()),
        }
    }

    /// The target of the pointer at `place`, which must not be null.
    pub fn follow(&self, place: Place) -> Result<Place, Gr2Error> {
        // The pointer's own bytes are junk, but they must exist.
        self.word(place)?;
        let pointers = &self.section(place.section)?.pointers;
        let found = pointers.binary_search_by_key(&place.offset, |&(offset, _)| offset);
        Ok(pointers[found.map_err(|_| Damage::NullPointer(place))?].1)
    }

    fn section(&self, section: u32) -> Result<&Section<'a>, Gr2Error> {
        let (entry, cell) = self.sections.get(section as usize).ok_or(Damage::Section {
            section,
            problem: "does not exist",
        })?;
        if let Some(loaded) = cell.get() {
            return Ok(loaded);
        }
        let loaded = match entry.compression {
            _ if entry.size == 0 => Section::default(),
            UNCOMPRESSED | OODLE1 => self
                .load(entry)
                .map_err(|problem| Damage::Section { section, problem })?,
            id => return Err(Gr2Error::Compression { section, id }),
        };
        Ok(cell.get_or_init(|| loaded))
    }

    fn load(&self, entry: &Entry) -> Result<Section<'a>, &'static str> {
        let stored = span(self.file, entry.stored_at, entry.stored_bytes, 1)
            .ok_or("lies outside the file")?;
        let pointers = self.pointers(entry)?;
        let data = match entry.compression {
            OODLE1 => Cow::Owned(oodle1::decompress(stored, entry.stops, entry.size)?),
            _ if entry.stored_bytes == entry.size => Cow::Borrowed(stored),
            _ => return Err("is uncompressed, but has two different lengths"),
        };
        Ok(Section { data, pointers })
    }

    fn pointers(&self, entry: &Entry) -> Result<Vec<(u32, Place)>, &'static str> {
        let list = span(
            self.file,
            entry.relocations_at,
            entry.relocation_count,
            RELOCATION_BYTES,
        )
        .ok_or("has relocations outside the file")?;
        let left = self.relocation_bytes_left.get().checked_sub(list.len());
        self.relocation_bytes_left
            .set(left.ok_or("shares its relocations with another section")?);

        let mut pointers: Vec<_> = list
            .chunks_exact(RELOCATION_BYTES)
            .filter_map(words)
            .map(|[at, section, offset]| (at, Place { section, offset }))
            .collect();
        pointers.sort_unstable_by_key(|&(at, _)| at);
        Ok(pointers)
    }
}

impl Entry {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let [
            compression,
            stored_at,
            stored_bytes,
            size,
            _,
            stop0,
            stop1,
            relocations_at,
            relocation_count,
        ] = words(bytes)?;
        let stops = [stop0, stop1];
        Some(Self {
            compression,
            stored_at,
            stored_bytes,
            size,
            stops,
            relocations_at,
            relocation_count,
        })
    }
}

/// The size of a pointer, which the signature gives.
fn pointer_bytes(file: &[u8]) -> Result<u32, Gr2Error> {
    match file.first_chunk::<16>().ok_or(Gr2Error::NotGranny)? {
        signature if SIGNATURES.contains(&u128::from_be_bytes(*signature)) => Ok(4),
        [0xE5, 0x9B, 0x49, 0x5E, ..] => Ok(8),
        [0x0E, 0x11, 0x95, 0xB5, ..] => Err(Gr2Error::Platform("big-endian")),
        [0x31, 0x95, 0xD4, 0xE3, ..] => Err(Gr2Error::Platform("64-bit big-endian")),
        _ => Err(Gr2Error::NotGranny),
    }
}

/// The bytes of `count` items at `position`, if they are all inside `bytes`.
fn span(bytes: &[u8], position: u32, count: u32, item_bytes: usize) -> Option<&[u8]> {
    bytes
        .get(position as usize..)?
        .get(..(count as usize).checked_mul(item_bytes)?)
}
