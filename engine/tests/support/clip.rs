//! Builds `.gr2` files (docs/gr2.md). It stands alone, so any test can include it with `#[path]`.

/// An uncompressed clip that lasts `duration` seconds.
pub fn clip(duration: f32) -> Vec<u8> {
    file(6, &sections(duration))
}

/// A track group's name, `AccumulationFlags` and `LoopTranslation`.
pub type TrackGroup<'a> = (&'a str, u32, [f32; 3]);

/// An uncompressed clip with track groups, whose pointers take 4 or 8 bytes.
pub fn travelling(duration: f32, groups: &[TrackGroup], pointer_bytes: u32) -> Vec<u8> {
    let pointer = pointer_bytes;
    // Section 0 holds the objects, 1 the types and 2 the names.
    let mut names = Section::default();
    let mut name = |text: &str| names.append(format!("{text}\0").as_bytes());

    // The types of the root, an animation and a group start at records 0, 2 and 5.
    let members = [
        (4, "Animations", 2),
        (0, "", 0),
        (10, "Duration", 0),
        (4, "TrackGroups", 5),
        (0, "", 0),
        (8, "Name", 0),
        (5, "Extra", 0),
        (7, "Variants", 0),
        (19, "AccumulationFlags", 0),
        (10, "LoopTranslation", 0),
        (0, "", 0),
    ];
    let (mut types, record_bytes) = (Section::default(), 20 + 3 * pointer);
    for (kind, member, own_type) in members {
        let record = types.append(&bytes(&[kind]));
        types.append_pointer(pointer, 2, name(member));
        types.append_pointer(pointer, 1, own_type * record_bytes);
        types.append(&vec![0; (record + record_bytes - types.size) as usize]);
    }

    // The root, its array, the animation, its array, then the groups.
    let mut objects = Section::default();
    objects.append(&bytes(&[1]));
    objects.append_pointer(pointer, 0, objects.size + pointer);
    objects.append_pointer(pointer, 0, objects.size + pointer);
    objects.append(&bytes(&[duration.to_bits(), groups.len() as u32]));
    objects.append_pointer(pointer, 0, objects.size + pointer);
    let first_group = objects.size + pointer * groups.len() as u32;
    for index in 0..groups.len() as u32 {
        objects.append_pointer(pointer, 0, first_group + index * (5 * pointer + 20));
    }
    for &(group, flags, translation) in groups {
        objects.append_pointer(pointer, 2, name(group));
        objects.append(&vec![0; 4 * pointer as usize + 4]);
        objects.append(&bytes(&[flags]));
        objects.append(&bytes(&translation.map(f32::to_bits)));
    }

    let mut file = file(7, &[objects, types, names]);
    if pointer_bytes == 8 {
        file[..4].copy_from_slice(&[0xE5, 0x9B, 0x49, 0x5E]);
    }
    file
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

    /// Gives the offset at which the bytes were put.
    fn append(&mut self, bytes: &[u8]) -> u32 {
        let offset = self.size;
        self.stored.extend(bytes);
        self.size += bytes.len() as u32;
        offset
    }

    fn append_pointer(&mut self, pointer_bytes: u32, section: u32, target: u32) {
        let offset = self.append(&vec![0; pointer_bytes as usize]);
        self.pointers.push([offset, section, target]);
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
