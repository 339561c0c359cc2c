//! Packets from their arrival until they are handled.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::commands::{Command, server_clock};
use super::roster::ResolvedStep;
use super::{Game, Roster, from_fifths, from_map};
use crate::actor::{Environment, Reporter};
use crate::limits::MAX_WAITING_BYTES;
use crate::vocabulary::rule::rule;
use crate::{
    Action, CharacterEntry, Entrance, Fault, FishingStage, Kind, Mistake, NotCovered, Observer,
    Vec3,
};

const PACKETS_PER_TICK: usize = 3;
/// How high a `gc_fly_target` puts its point.
const FLY_TARGET_HEIGHT: f32 = 60.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Inbox {
    pub roster: Roster,
    /// In order of arrival, each with the VID that it is about.
    waiting: VecDeque<(u32, Packet)>,
    /// Whether tick 0, which stands for the loading screen, has yet to end.
    is_loading: bool,
}

/// A packet with its actors as VIDs, and its points as an `at`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Packet {
    /// The first of the two packets of a `pc` or `npc`, which does nothing yet.
    AddBegins,
    Add(CharacterEntry, Option<Entrance>),
    Update(CharacterEntry),
    Remove,
    Stun,
    Dead,
    Move(Command),
    Sync(Vec3),
    Own(u32),
    WalkMode(bool),
    FlyTarget(FlyTarget),
    AddFlyTarget(FlyTarget),
    Fishing(FishingStage, f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FlyTarget {
    pub vid: Option<u32>,
    /// For when that character is not present.
    pub point: Vec3,
}

fn is_added_in_two(entry: &CharacterEntry) -> bool {
    matches!(entry.kind, Kind::Pc | Kind::Npc)
}

impl Packet {
    /// Its size on the wire.
    fn bytes(&self) -> usize {
        match self {
            Self::Add(entry, _) if is_added_in_two(entry) => 54,
            Self::AddBegins | Self::Add(..) | Self::Update(_) => 35,
            Self::Move(_) => 24,
            Self::FlyTarget(_) | Self::AddFlyTarget(_) => 17,
            Self::Sync(_) => 15,
            Self::Own(_) => 9,
            Self::Fishing(..) => 7,
            Self::WalkMode(_) => 6,
            Self::Remove | Self::Stun | Self::Dead => 5,
        }
    }
}

impl Inbox {
    pub fn new(roster: Roster) -> Self {
        Self {
            roster,
            waiting: VecDeque::new(),
            is_loading: true,
        }
    }

    pub fn receive(&mut self, step: ResolvedStep, action: &Action, environment: &Environment) {
        let entry = self.roster.remember(step.vid, action);
        // The client forgets to negate y here.
        let fly_target = |x: i32, y: i32| FlyTarget {
            vid: step.other,
            point: Vec3::new(x as f32, y as f32, FLY_TARGET_HEIGHT),
        };
        let packet = match *action {
            Action::GcAdd(changes) => {
                if is_added_in_two(entry) {
                    self.waiting.push_back((step.vid, Packet::AddBegins));
                }
                Packet::Add(entry.clone(), changes.entrance)
            }
            Action::GcUpdate(_) => Packet::Update(entry.clone()),
            Action::GcRemove {} => Packet::Remove,
            Action::GcStun {} => Packet::Stun,
            Action::GcDead {} => Packet::Dead,
            Action::GcMove(moving) => Packet::Move(Command::new(moving, server_clock(environment))),
            Action::GcSync { x, y } => Packet::Sync(from_map(x, y)),
            Action::GcOwn { .. } => Packet::Own(step.other.unwrap_or_default()),
            Action::GcWalkMode { walking } => Packet::WalkMode(walking),
            Action::GcFlyTarget { x, y, .. } => Packet::FlyTarget(fly_target(x, y)),
            Action::GcAddFlyTarget { x, y, .. } => Packet::AddFlyTarget(fly_target(x, y)),
            Action::GcFishing { what, rot } => Packet::Fishing(what, from_fifths(rot)),
            _ => unreachable!("`{}` is not a packet", action.verb()),
        };
        self.waiting.push_back((step.vid, packet));
    }

    fn waiting_bytes(&self) -> usize {
        self.waiting.iter().map(|(_, packet)| packet.bytes()).sum()
    }
}

impl Game {
    /// net.budget
    #[inline]
    pub(super) fn handle_packets(&mut self, observer: &mut impl Observer) -> Result<(), Fault> {
        let is_loading = std::mem::take(&mut self.inbox.is_loading);
        if self.inbox.waiting.is_empty() {
            return Ok(());
        }
        if !is_loading && self.inbox.waiting_bytes() >= MAX_WAITING_BYTES {
            return Err(NotCovered::TooManyPackets.into());
        }
        let mut budget = if is_loading {
            usize::MAX
        } else {
            PACKETS_PER_TICK
        };
        if self.makes(Mistake::NoPacketBudget) {
            budget = usize::MAX;
        }
        for _ in 0..budget {
            let Some((vid, packet)) = self.inbox.waiting.pop_front() else {
                return Ok(());
            };
            let actor = &*self.inbox.roster.entry(vid).id;
            let mut reporter = Reporter { observer, actor };
            rule!(reporter, "net.budget:loading" if is_loading, else "net.budget:handled");
            self.handle(vid, packet, observer)?;
        }
        for &(vid, _) in &self.inbox.waiting {
            let actor = &*self.inbox.roster.entry(vid).id;
            rule!(Reporter { observer, actor }, "net.budget:waits");
        }
        Ok(())
    }
}
