//! Drafting a registration script for a client that registers its players in its executable.

mod usual;

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::resource::Pack;
use m2parity_engine::{Mode, Motion};

use crate::{Kind, Result};

const WORK: &str = "d:/ymir work/";

const HEADER: &str = "\
# Drafted by `m2parity draft` from the names of the files. The race numbers, weights and combos
# are the usual ones: correct them against your client's source. A line that is commented out
# needs a number or a name that its file does not give, such as that of a skill.
import chr
import chrmgr


def Register():
";
const FOOTER: &str = "\nloadGameDataDict = {\"INIT\": Register}\n";

#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub races: usize,
    pub registered: usize,
    /// The files whose line is commented out.
    pub left_open: usize,
}

/// A class's motion files without their ending, by the folder within its own, which may be empty.
type Folders = BTreeMap<String, BTreeSet<String>>;

pub fn draft(pack: &Pack) -> Result<Draft> {
    let mut draft = Draft {
        text: HEADER.into(),
        ..Draft::default()
    };
    let classes = classes(pack)?;
    let usual = |class: &str| usual::RACES.iter().position(|&(own, _)| own == class);
    let taken = Vec::from_iter(classes.keys().filter_map(|class| usual(class)));
    let mut free = (0..).filter(|number| !taken.contains(number));
    let mut races = BTreeMap::new();
    for (class, folders) in &classes {
        races.insert(
            usual(class).or_else(|| free.next()).unwrap_or(0),
            (class, folders),
        );
    }
    for (number, (class, folders)) in races {
        draft.add_race(pack, number, class, folders)?;
    }
    if draft.races == 0 {
        let cause = "there is no .msa file under ymir work/pc; unpack the players' archives";
        return Err(Kind::Usage.error(cause));
    }
    draft.text += FOOTER;
    Ok(draft)
}

/// The folders such as `pc2/warrior`, with their motion files.
fn classes(pack: &Pack) -> Result<BTreeMap<String, Folders>> {
    let mut classes = BTreeMap::<String, Folders>::new();
    // Any other character would have to be escaped in Python.
    let is_plain = |it: char| it == ' ' || it.is_ascii_graphic() && it != '"';
    for path in pack.paths_ending(".msa")? {
        let Some(path) = path
            .strip_prefix(WORK)
            .filter(|it| it.chars().all(is_plain))
        else {
            continue;
        };
        let parts = Vec::from_iter(path.trim_end_matches(".msa").split('/'));
        if let [group @ ("pc" | "pc2" | "pc3"), class, ref folder @ .., name] = parts[..] {
            let folders = classes.entry(format!("{group}/{class}")).or_default();
            folders
                .entry(folder.join("/"))
                .or_default()
                .insert(name.into());
        }
    }
    Ok(classes)
}

impl Draft {
    fn call(&mut self, call: String) {
        self.text += &format!("    chrmgr.{call}\n");
    }

    fn call_to_complete(&mut self, call: String) {
        self.text += &format!("    # chrmgr.{call}\n");
    }

    fn add_race(
        &mut self,
        pack: &Pack,
        number: usize,
        class: &str,
        folders: &Folders,
    ) -> Result<()> {
        self.races += 1;
        self.text += &format!("    # {class}\n");
        self.call(format!("CreateRace({number})"));
        self.call(format!("SelectRace({number})"));
        match find_model(pack, class)? {
            Some(model) => self.call(format!("LoadLocalRaceData(\"{model}\")")),
            None => self.call_to_complete("LoadLocalRaceData(\"NAME.msm\")".into()),
        }
        for mode in BTreeSet::from_iter(folders.keys().filter_map(|it| usual::mode_of(it))) {
            self.call(format!("RegisterMotionMode(chr.MOTION_MODE_{mode})"));
        }
        for (folder, names) in folders {
            let path = format!("{WORK}{class}/{folder}");
            self.call(format!("SetPathName(\"{}/\")", path.trim_end_matches('/')));
            self.add_folder(folder, names);
        }
        self.text += "\n";
        Ok(())
    }

    fn add_folder(&mut self, folder: &str, names: &BTreeSet<String>) {
        let mode = usual::mode_of(folder);
        let mut slots = BTreeMap::<Motion, Vec<&str>>::new();
        for name in names {
            let motions = usual::motions_of(folder, name);
            if mode.is_none() || motions.is_empty() {
                self.leave_open(mode, motions.first(), name);
            } else {
                self.registered += 1;
            }
            for motion in motions {
                slots.entry(motion).or_default().push(name);
            }
        }
        let Some(mode) = mode else { return };
        for (&motion, names) in &slots {
            for (name, weight) in names.iter().zip(usual::weights(motion, names.len())) {
                self.call(format!(
                    "RegisterMotionData(chr.MOTION_MODE_{mode}, chr.MOTION_{motion}, \
                     \"{name}.msa\", {weight})"
                ));
            }
        }
        self.add_combos(mode, usual::combos(|motion| slots.contains_key(&motion)));
    }

    fn leave_open(&mut self, mode: Option<Mode>, motion: Option<&Motion>, name: &str) {
        self.left_open += 1;
        let mode = mode.map_or("NAME".into(), |mode| mode.to_string());
        let motion = motion.map_or("SKILL + N".into(), Motion::to_string);
        self.call_to_complete(format!(
            "RegisterMotionData(chr.MOTION_MODE_{mode}, chr.MOTION_{motion}, \"{name}.msa\", 100)"
        ));
    }

    fn add_combos(&mut self, mode: Mode, combos: Vec<Vec<Motion>>) {
        for (combo_type, steps) in combos.iter().enumerate() {
            let table = format!("chr.MOTION_MODE_{mode}, {combo_type}");
            self.call(format!("ReserveComboAttackNew({table}, {})", steps.len()));
            for (index, motion) in steps.iter().enumerate() {
                self.call(format!(
                    "RegisterComboAttackNew({table}, {index}, chr.MOTION_{motion})"
                ));
            }
        }
    }
}

fn find_model(pack: &Pack, class: &str) -> Result<Option<String>> {
    let name = class.rsplit('/').next().unwrap_or(class);
    let usual = usual::RACES.iter().filter(|(own, _)| *own == class);
    let mut stems = Vec::from_iter(usual.map(|(_, model)| model.to_string()));
    stems.extend([name.into(), format!("{name}_m"), format!("{name}_w")]);
    for stem in stems {
        for folder in ["", "msm/", &format!("{WORK}{class}/")] {
            let model = format!("{folder}{stem}.msm");
            if pack.find(&model)?.is_some() {
                return Ok(Some(model));
            }
        }
    }
    Ok(None)
}
