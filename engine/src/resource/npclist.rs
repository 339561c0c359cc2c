//! Where the races that the script does not create are found (race.lookup).

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::HashMap;
use nom::Offset;

use super::{normalise, text};

/// The resource path of the list of races that the script does not create.
pub const FILE: &str = "npclist.txt";

/// Newer clients look in these too.
const NEWER_GROUPS: [&str; 2] = ["npc_mount", "npc_pet"];

#[derive(Default)]
pub(super) struct NpcList {
    pub rows: BTreeMap<u32, Row>,
    /// The folder of each name that has another's.
    folders: HashMap<String, String>,
}

pub(super) struct Row {
    name: String,
    pub line: u32,
}

/// A place where a race's files may lie.
pub(super) struct Candidate {
    /// Ends in `/`.
    pub folder: String,
    pub model: String,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// The name is itself the folder, and the motion list is `motlist.txt` whatever the model says.
    OwnFolder,
    FirstGroup,
    LaterGroup,
    NewerGroup,
}

impl NpcList {
    pub fn parse(source: &[u8]) -> Self {
        let (mut list, index) = (Self::default(), text::LineIndex::new(source));
        for line in text::lines(source) {
            let mut fields = line.split_str("\t").map(<[u8]>::trim_ascii);
            let (Some(number), Some(name)) = (fields.next(), fields.next()) else {
                continue;
            };
            let (race, name) = (text::integer_prefix(number).0, text::decode(name));
            if race != 0 {
                let line = index.line_at(source.offset(line));
                let row = list.rows.entry(race.cast_unsigned());
                row.or_insert(Row { name, line });
            } else if let Some(folder) = fields.next() {
                list.folders.entry(name).or_insert(text::decode(folder));
            }
        }
        list
    }

    /// In the order in which they are tried.
    pub fn candidates(&self, race: u32) -> Vec<Candidate> {
        let Some(Row { name, .. }) = self.rows.get(&race) else {
            return Vec::new();
        };
        if let Some(folder) = name.strip_prefix('#').map(normalise) {
            return vec![Candidate {
                model: format!("{folder}shape.msm"),
                folder,
                place: Place::OwnFolder,
            }];
        }
        let folder = self.folders.get(name).unwrap_or(name);
        let candidate = |group, place| {
            let folder = normalise(&format!("d:/ymir work/{group}/{folder}/"));
            Candidate {
                model: normalise(&format!("{folder}{name}.msm")),
                folder,
                place,
            }
        };
        let [first, later @ ..] = groups(race);
        let mut candidates = vec![candidate(first, Place::FirstGroup)];
        candidates.extend(later.map(|group| candidate(group, Place::LaterGroup)));
        candidates.extend(NEWER_GROUPS.map(|group| candidate(group, Place::NewerGroup)));
        candidates
    }
}

fn groups(race: u32) -> [&'static str; 5] {
    match race {
        14000..=14999 | 20043 => ["guild", "npc", "npc2", "monster", "monster2"],
        30000.. => ["npc2", "npc", "monster", "monster2", "guild"],
        9001.. => ["npc", "npc2", "monster", "monster2", "guild"],
        1400..=1700 | 2001..=8000 | 8507 | 8510 => ["monster2", "monster", "npc", "npc2", "guild"],
        _ => ["monster", "monster2", "npc", "npc2", "guild"],
    }
}
