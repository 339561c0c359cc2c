//! Where the races that the script does not create are found (race.lookup).

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::HashMap;
use nom::Offset;

use super::{normalise, text};

pub const FILE: &str = "npclist.txt";

#[derive(Default)]
pub(super) struct NpcList {
    pub names: BTreeMap<u32, String>,
    pub lines: HashMap<u32, u32>,
    folders: HashMap<String, String>,
}

/// A place where a race's files may lie.
pub(super) struct Candidate {
    /// Ends in `/`.
    pub folder: String,
    pub model: String,
    /// The name is itself the folder, and the motion list is `motlist.txt` whatever the model says.
    pub is_own_folder: bool,
}

impl NpcList {
    pub fn parse(source: &[u8]) -> Self {
        let (mut list, index) = (Self::default(), text::LineIndex::new(source));
        for line in text::lines(source) {
            let mut fields = line.split_str("\t").map(<[u8]>::trim_ascii);
            let (Some(number), Some(name)) = (fields.next(), fields.next().map(text::decode))
            else {
                continue;
            };
            match (text::integer_prefix(number).0, fields.next()) {
                (0, Some(folder)) => {
                    _ = list
                        .folders
                        .entry(name)
                        .or_insert_with(|| text::decode(folder))
                }
                (0, None) => {}
                (race, _) => {
                    list.names.entry(race.cast_unsigned()).or_insert(name);
                    list.lines
                        .entry(race.cast_unsigned())
                        .or_insert(index.line_at(source.offset(line)));
                }
            }
        }
        list
    }

    pub fn candidates(&self, race: u32) -> Vec<Candidate> {
        let Some(name) = self.names.get(&race) else {
            return Vec::new();
        };
        if let Some(folder) = name.strip_prefix('#').map(normalise) {
            return vec![Candidate {
                model: format!("{folder}shape.msm"),
                folder,
                is_own_folder: true,
            }];
        }
        let folder = self.folders.get(name).unwrap_or(name);
        let candidate = |group| {
            let folder = normalise(&format!("d:/ymir work/{group}/{folder}/"));
            Candidate {
                model: normalise(&format!("{folder}{name}.msm")),
                folder,
                is_own_folder: false,
            }
        };
        groups(race).map(candidate).into()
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
