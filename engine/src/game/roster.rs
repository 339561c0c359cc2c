//! The characters of a game as the server knows them, whether or not they are there.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Action, CharacterEntry, Fault, Kind, Level, Name, NotCovered, UnknownName};

/// A game's characters in VID order, each as its latest `gc_add` or `gc_update` described it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<CharacterEntry>", into = "Vec<CharacterEntry>")]
pub struct Roster {
    entries: Vec<CharacterEntry>,
    vids: HashMap<Name, u32>,
    main: u32,
}

/// The VIDs that a step names.
#[derive(Clone, Copy)]
pub(super) struct ResolvedStep {
    /// That of its actor, or of main for input.
    pub vid: u32,
    /// That of the actor among its arguments.
    pub other: Option<u32>,
}

impl Roster {
    /// Refuses an entry that fails its own check, an id given twice, and anything but one main.
    pub fn new(entries: Vec<CharacterEntry>) -> Result<Self, Fault> {
        let (mut vids, mut mains) = (HashMap::default(), Vec::new());
        for (entry, vid) in entries.iter().zip(1..) {
            entry.check()?;
            if vids.insert(entry.id.clone(), vid).is_some() {
                return Err(Fault::DuplicateActor(entry.id.clone()));
            }
            if entry.main {
                mains.push(vid);
            }
        }
        let [main] = mains[..] else {
            return Err(Fault::NotOneMain);
        };
        Ok(Self {
            entries,
            vids,
            main,
        })
    }

    /// The characters. The first has VID 1.
    pub fn entries(&self) -> &[CharacterEntry] {
        &self.entries
    }

    /// The VID of the character with that id.
    pub fn vid(&self, id: &str) -> Result<u32, Fault> {
        let unknown = || {
            let ids = self.entries.iter().map(|entry| &entry.id);
            Fault::UnknownActor(UnknownName::among("actor", id, ids))
        };
        self.vids.get(id).copied().ok_or_else(unknown)
    }

    pub(super) fn main_vid(&self) -> u32 {
        self.main
    }

    pub(super) fn entry(&self, vid: u32) -> &CharacterEntry {
        &self.entries[vid as usize - 1]
    }

    /// Refuses a step that is wrong for these characters, or not covered, whatever else happens.
    pub fn check(&self, actor: Option<&str>, action: &Action) -> Result<(), Fault> {
        self.resolve(actor, action).map(drop)
    }

    /// Checks a step, and gives the VIDs that it names.
    pub(super) fn resolve(
        &self,
        actor: Option<&str>,
        action: &Action,
    ) -> Result<ResolvedStep, Fault> {
        let verb = action.verb();
        if verb.level() != Level::Game {
            return Err(Fault::OtherLevel(verb));
        }
        action.check()?;
        let vid = match (actor, verb.has_actor()) {
            (Some(actor), true) => self.vid(actor)?,
            (None, false) => self.main,
            (None, true) => return Err(Fault::NoActor(verb)),
            (Some(_), false) => return Err(Fault::InputWithActor(verb)),
        };
        let other = action
            .other_actor()
            .map(|(_, id)| self.vid(id))
            .transpose()?;
        let entry = self.entry(vid);
        match (action, other) {
            (Action::GcAdd(_) | Action::GcUpdate(_), _) => {
                let mut changed = entry.clone();
                apply_changes(&mut changed, action);
                changed.check()?;
            }
            (Action::GcRemove {}, _) if entry.main => Err(NotCovered::RemovingMain)?,
            (Action::GcFishing { .. }, _) if entry.main => Err(NotCovered::MainFishing)?,
            (Action::Select { .. }, Some(other)) if other == vid => Err(NotCovered::SelectingMain)?,
            (Action::ClickActor { target, .. }, Some(other))
                if !entry.side().can_attack(self.entry(other).side()) =>
            {
                Err(NotCovered::ClickOnFriend(target.clone()))?
            }
            _ => {}
        }
        Ok(ResolvedStep { vid, other })
    }

    /// Checks a step, and gives it with every key of a `gc_add` or `gc_update` filled in.
    /// Steps must come in order of arrival, since each is remembered for those after it.
    pub fn complete(&mut self, actor: Option<&str>, action: &Action) -> Result<Action, Fault> {
        let vid = self.resolve(actor, action)?.vid;
        let entry = self.remember(vid, action);
        Ok(match action {
            Action::GcAdd(changes) => Action::GcAdd(entry.whole_add(changes.entrance)),
            Action::GcUpdate(_) => Action::GcUpdate(entry.whole_update()),
            other => other.clone(),
        })
    }

    /// Takes on what a packet says of its character.
    pub(super) fn remember(&mut self, vid: u32, action: &Action) -> &CharacterEntry {
        let entry = &mut self.entries[vid as usize - 1];
        apply_changes(entry, action);
        entry
    }
}

fn apply_changes(entry: &mut CharacterEntry, action: &Action) {
    match action {
        Action::GcAdd(changes) => entry.apply_add(changes),
        Action::GcUpdate(changes) => entry.apply_update(changes),
        _ => {}
    }
}

impl TryFrom<Vec<CharacterEntry>> for Roster {
    type Error = Fault;

    fn try_from(entries: Vec<CharacterEntry>) -> Result<Self, Fault> {
        Self::new(entries)
    }
}

impl From<Roster> for Vec<CharacterEntry> {
    fn from(roster: Roster) -> Self {
        roster.entries
    }
}

/// What decides whom a character can attack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Side {
    kind: Kind,
    race: u32,
    empire: u8,
}

impl CharacterEntry {
    pub(super) fn side(&self) -> Side {
        Side {
            kind: self.kind,
            race: self.race,
            empire: self.empire,
        }
    }
}

impl Side {
    /// hit.sides
    pub fn can_attack(self, victim: Self) -> bool {
        match (self.kind, victim.kind) {
            (Kind::Pc, Kind::Monster | Kind::Stone) => true,
            (Kind::Pc, Kind::Pc) => self.empire != victim.empire,
            (Kind::Pc, Kind::Door) => matches!(victim.race, 13000 | 30111..=30119),
            (Kind::Monster | Kind::Stone, Kind::Pc) => true,
            _ => false,
        }
    }
}
