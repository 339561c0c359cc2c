//! Builds `.gr2` files (docs/gr2.md). It stands alone, so any test crate can include it with `#[path]`.

/// An uncompressed clip that lasts `duration` seconds.
pub fn clip(duration: f32) -> Vec<u8> {
    file(6, &sections(duration))
}

#[derive(Clone, Default)]
pub struct Section {
    pub compression: u32,
    pub stored: Vec<u8>,
    pub size: u32,
    pub stops: [u32; 2],
    /// Each pointer's offset, target section and target offset.
    pub pointers: Vec<[u32; 3]>,
}

impl Section {
    pub fn plain(stored: Vec<u8>, pointers: Vec<[u32; 3]>) -> Self {
        Self {
            size: stored.len() as u32,
            stored,
            pointers,
            ..Self::default()
        }
    }
}

/// A clip's objects and names (section 0) and its types (section 1).
pub fn sections(duration: f32) -> [Section; 2] {
    // The root's count and pointer, the array's one pointer, the animation, then the names.
    let objects = [
        &bytes(&[1, 0, 0, duration.to_bits()])[..],
        b"Animations\0Duration\0",
    ]
    .concat();
    // The root's type at 0 and the animation's at 64: one member and a closing record each.
    let types = [4, 0, 10, 0].map(|kind| record(kind, 0)).concat();
    [
        Section::plain(objects, vec![[8, 0, 12], [4, 0, 8]]),
        Section::plain(types, vec![[68, 0, 27], [4, 0, 16], [8, 1, 64]]),
    ]
}

pub fn record(kind: u32, repeat: u32) -> Vec<u8> {
    bytes(&[kind, 0, 0, repeat, 0, 0, 0, 0])
}

/// A file whose root object starts section 0 and whose root type starts section 1.
pub fn file(format: u32, sections: &[Section]) -> Vec<u8> {
    let (signature, table_at): (u128, usize) = match format {
        6 => (0xB867B0CA_F86DB10F_84728C7E_5E19001E, 88),
        _ => (0x29DE6CC0_BAA4532B_25F5B7A5_F666E2EE, 104),
    };
    let body_at = (table_at + 44 * sections.len()) as u32;
    let (mut table, mut body) = (Vec::new(), Vec::new());
    for Section {
        compression,
        stored,
        size,
        stops,
        pointers,
    } in sections
    {
        let (at, length) = (body_at + body.len() as u32, stored.len() as u32);
        table.extend([*compression, at, length, *size, 4, stops[0], stops[1]]);
        table.extend([at + length, pointers.len() as u32, 0, 0]);
        body.extend(stored);
        body.extend(bytes(pointers.as_flattened()));
    }
    let length = body_at + body.len() as u32;
    let mut header = signature.to_be_bytes().to_vec();
    header.extend(bytes(&[
        body_at,
        0,
        0,
        0,
        format,
        length,
        0,
        table_at as u32 - 32,
        sections.len() as u32,
        1,
    ]));
    header.resize(table_at, 0);
    [header, bytes(&table), body].concat()
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
