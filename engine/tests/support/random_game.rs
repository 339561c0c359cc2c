//! Random games on the pack `field`: characters close together, and steps of every kind.

use m2parity_engine::{
    Action, AddChanges, Affect, Affects, CharacterEntry, Entrance, FishingStage, Kind, Motion,
    MoveCommand, MoveFunc, Name, UpdateChanges, Verb, Weapon,
};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use strum::IntoEnumIterator;

pub const CHARACTERS: usize = 8;
/// Near enough to the origin for the spheres that start there to matter.
const MAP: std::ops::Range<i32> = 0..700;
const MOUNT: u32 = 20107;

/// A step with its actor, if it has one.
pub type Step = (Option<Name>, Action);

pub fn id(index: usize) -> Name {
    format!("c{index}").into()
}

fn any_of<T: IntoEnumIterator + Clone + std::fmt::Debug + 'static>() -> impl Strategy<Value = T> {
    select(Vec::from_iter(T::iter()))
}

fn affects() -> impl Strategy<Value = Affects> {
    subsequence(Vec::from_iter(Affect::iter()), 0..=1).prop_map(Affects::from)
}

fn character(index: usize) -> impl Strategy<Value = CharacterEntry> {
    let races = vec![
        (0, Kind::Pc),
        (0, Kind::Pc),
        (101, Kind::Monster),
        (102, Kind::Monster),
        (103, Kind::Monster),
        (8001, Kind::Stone),
        (13000, Kind::Door),
    ];
    let weapons = select(vec![Weapon::None, Weapon::Sword, Weapon::Bow]);
    let horses = prop::option::weighted(0.2, Just(MOUNT));
    let parts = (select(races), MAP, MAP, weapons, horses, 1..=2u8);
    parts.prop_map(move |(race, x, y, weapon, horse, empire)| {
        let (race, kind) = if index == 0 { (0, Kind::Pc) } else { race };
        let mut entry = CharacterEntry::new(id(index), race, x, y);
        (entry.kind, entry.main) = (kind, index == 0);
        if kind == Kind::Pc {
            (entry.weapon, entry.horse, entry.empire) = (weapon, horse, empire);
        }
        entry
    })
}

/// The first is main.
pub fn characters() -> impl Strategy<Value = Vec<CharacterEntry>> {
    Vec::from_iter((0..CHARACTERS).map(character))
}

prop_compose! {
    fn move_command()(
        func in any_of::<MoveFunc>(), x in MAP, y in MAP, rot in 0..72u8, lag in -300..300,
        number in 1..6u16, moving: bool,
    ) -> MoveCommand {
        let motion = match func {
            MoveFunc::Combo => Some(Motion::combo_attack(number)),
            MoveFunc::MobSkill => Some(Motion::special(number)),
            MoveFunc::Skill => Some(Motion::skill(number)),
            _ => None,
        };
        let moving = moving && func == MoveFunc::Skill;
        MoveCommand { func, motion, loops: 0, moving, x, y, rot, lag, duration: 0 }
    }
}

prop_compose! {
    /// Some are not covered for their characters, which the roster then says.
    pub fn step()(
        verb in prop_oneof![
            select(Vec::from_iter(Verb::of_level(m2parity_engine::Level::Game))),
            select(vec![Verb::GcMove, Verb::GcMove, Verb::GcFlyTarget, Verb::Cast, Verb::GcOwn]),
        ],
        (actor, other) in (0..CHARACTERS, 0..CHARACTERS),
        command in move_command(),
        (weapon, affects) in (prop::option::of(any_of::<Weapon>()), prop::option::of(affects())),
        entrance in prop::option::of(any_of::<Entrance>()),
        what in any_of::<FishingStage>(),
        (speed, skill, flag) in (1..=255u8, 0..12u8, any::<bool>()),
    ) -> Step {
        let MoveCommand { x, y, rot, .. } = command;
        let (other, move_speed) = (id(other), Some(speed));
        let action = match verb {
            Verb::GcAdd => Action::GcAdd(AddChanges {
                x: Some(x),
                horse: Some(flag.then_some(MOUNT)),
                entrance,
                ..AddChanges::default()
            }),
            Verb::GcUpdate => {
                Action::GcUpdate(UpdateChanges { weapon, move_speed, attack_speed: None, affects })
            }
            Verb::GcRemove => Action::GcRemove {},
            Verb::GcStun => Action::GcStun {},
            Verb::GcDead => Action::GcDead {},
            Verb::GcMove => Action::GcMove(command),
            Verb::GcSync => Action::GcSync { x, y },
            Verb::GcOwn => Action::GcOwn { owner: other },
            Verb::GcWalkMode => Action::GcWalkMode { walking: flag },
            Verb::GcFlyTarget => Action::GcFlyTarget { target: Some(other), x, y },
            Verb::GcAddFlyTarget => Action::GcAddFlyTarget { target: flag.then_some(other), x, y },
            Verb::GcFishing => Action::GcFishing { what, rot },
            Verb::HoldDirection => Action::HoldDirection { facing: f32::from(rot) * 5.0 },
            Verb::ReleaseDirection => Action::ReleaseDirection {},
            Verb::HoldAttack => Action::HoldAttack {},
            Verb::ReleaseAttack => Action::ReleaseAttack {},
            Verb::ClickGround => Action::ClickGround { x, y },
            Verb::ClickActor => Action::ClickActor { target: other, auto: flag },
            Verb::Select => Action::Select { target: flag.then_some(other) },
            Verb::Cast => {
                let motion = Motion::skill(skill.into());
                Action::Cast { motion, skill, loops: 0, moving: flag }
            }
            other => panic!("no random `{other}` is made yet"),
        };
        (verb.has_actor().then(|| id(actor)), action)
    }
}
