//! The packets that the client receives.

use m2parity_engine::{
    Action, AddChanges, Affect, Affects, CharacterEntry, Entrance, FishingStage, Kind, MoveCommand,
    Name, Roster, UpdateChanges, Verb, Weapon,
};

use super::fields::{Reader, Writer, code_of};
use super::{BadBytes, Function};

const HEADERS: [(Verb, u8); 12] = [
    (Verb::GcAdd, 1),
    (Verb::GcRemove, 2),
    (Verb::GcMove, 3),
    (Verb::GcSync, 5),
    (Verb::GcStun, 13),
    (Verb::GcDead, 14),
    (Verb::GcUpdate, 19),
    (Verb::GcOwn, 62),
    (Verb::GcAddFlyTarget, 69),
    (Verb::GcFlyTarget, 71),
    (Verb::GcFishing, 89),
    (Verb::GcWalkMode, 111),
];
/// The header of the second packet of a `gc_add`.
const DETAILS: u8 = 136;
const KINDS: [(Kind, u8); 5] = [
    (Kind::Monster, 0),
    (Kind::Npc, 1),
    (Kind::Stone, 2),
    (Kind::Door, 4),
    (Kind::Pc, 6),
];
const ENTRANCES: [(Option<Entrance>, u8); 3] = [
    (None, 0),
    (Some(Entrance::Dead), 1),
    (Some(Entrance::Spawn), 2),
];
const AFFECT_BITS: [(Affect, u8); 3] = [
    (Affect::Sleep, 5),
    (Affect::Reach, 15),
    (Affect::ResistFall, 16),
];
const WEAPON_ITEMS: [(Weapon, u16); 8] = [
    (Weapon::None, 0),
    (Weapon::Sword, 10),
    (Weapon::Dagger, 1000),
    (Weapon::Bow, 2000),
    (Weapon::TwoHanded, 3000),
    (Weapon::Bell, 5000),
    (Weapon::Fan, 7000),
    (Weapon::Rod, 27400),
];
const FISHING_STAGES: [(FishingStage, u8); 5] = [
    (FishingStage::Start, 0),
    (FishingStage::Stop, 1),
    (FishingStage::React, 2),
    (FishingStage::Catch, 3),
    (FishingStage::Fail, 4),
];
/// With the zero that ends it.
const NAME_BYTES: usize = 25;
const LEVEL: u32 = 1;
/// A `gc_sync` moves one character.
const SYNC_BYTES: u16 = 15;

/// The bytes of a packet step that arrives at that time of the server's.
/// It must be the step that the roster last completed.
pub fn encode_received(actor: &str, action: &Action, roster: &Roster, server_time: u32) -> Vec<u8> {
    let mut out = Writer::new(roster);
    out.code(&HEADERS, action.verb());
    match action {
        Action::GcAdd(changes) => write_add(&mut out, entry_of(actor, roster), changes.entrance),
        Action::GcUpdate(_) => write_update(&mut out, entry_of(actor, roster)),
        Action::GcMove(command) => write_move(&mut out, actor, command, server_time),
        Action::GcSync { x, y } => _ = out.u16(SYNC_BYTES).vid(actor).i32(*x).i32(*y),
        Action::GcOwn { owner } => _ = out.vid(owner).vid(actor),
        Action::GcWalkMode { walking } => _ = out.vid(actor).u8((*walking).into()),
        Action::GcFlyTarget { target, x, y } | Action::GcAddFlyTarget { target, x, y } => {
            out.vid(actor).vid_or_nobody(target.as_deref());
            out.i32(*x).i32(*y);
        }
        Action::GcFishing { what, rot } => _ = out.code(&FISHING_STAGES, *what).vid(actor).u8(*rot),
        _ => _ = out.vid(actor),
    }
    out.bytes
}

/// The actor and the step that the bytes stand for, if they arrive at that time of the server's.
pub fn decode_received(
    bytes: &[u8],
    roster: &Roster,
    server_time: u32,
) -> Result<(Name, Action), BadBytes> {
    let input = &mut Reader::new(bytes, roster);
    let (actor, action) = match input.code("header", &HEADERS)? {
        Verb::GcAdd => read_add(input, roster)?,
        Verb::GcUpdate => (input.vid("VID")?, read_update(input)?),
        Verb::GcMove => read_move(input, server_time)?,
        Verb::GcSync => {
            let size = input.u16("size")?;
            input.require(size, SYNC_BYTES)?;
            let (actor, x, y) = (input.vid("VID")?, input.i32("x")?, input.i32("y")?);
            (actor, Action::GcSync { x, y })
        }
        Verb::GcOwn => {
            let owner = input.vid("owner")?.clone();
            (input.vid("VID")?, Action::GcOwn { owner })
        }
        Verb::GcWalkMode => {
            let (actor, walking) = (input.vid("VID")?, input.u8("walking")? != 0);
            (actor, Action::GcWalkMode { walking })
        }
        verb @ (Verb::GcFlyTarget | Verb::GcAddFlyTarget) => {
            let (actor, target) = (input.vid("VID")?, input.vid_or_nobody("target")?.cloned());
            let (x, y) = (input.i32("x")?, input.i32("y")?);
            match verb {
                Verb::GcFlyTarget => (actor, Action::GcFlyTarget { target, x, y }),
                _ => (actor, Action::GcAddFlyTarget { target, x, y }),
            }
        }
        Verb::GcFishing => {
            let what = input.code("what", &FISHING_STAGES)?;
            let (actor, rot) = (input.vid("VID")?, input.u8("rot")?);
            (actor, Action::GcFishing { what, rot })
        }
        Verb::GcRemove => (input.vid("VID")?, Action::GcRemove {}),
        Verb::GcStun => (input.vid("VID")?, Action::GcStun {}),
        Verb::GcDead => (input.vid("VID")?, Action::GcDead {}),
        other => unreachable!("{other} has no header"),
    };
    if !input.is_done() {
        input.u8("header")?;
        return Err(input.bad("a step has the bytes of one packet"));
    }
    Ok((actor.clone(), action))
}

fn entry_of<'a>(actor: &str, roster: &'a Roster) -> &'a CharacterEntry {
    let vid = roster.vid(actor).expect("the actor is of this roster");
    &roster.entries()[vid as usize - 1]
}

fn has_details(kind: Kind) -> bool {
    matches!(kind, Kind::Pc | Kind::Npc)
}

fn write_add(out: &mut Writer, entry: &CharacterEntry, entrance: Option<Entrance>) {
    out.vid(&entry.id).f32(entry.facing);
    out.i32(entry.x).i32(entry.y).i32(0);
    out.code(&KINDS, entry.kind).u16(entry.race as u16);
    out.u8(entry.move_speed).u8(entry.attack_speed);
    out.code(&ENTRANCES, entrance).u64(bits_of(entry.affects));
    if !has_details(entry.kind) {
        return;
    }
    let name = &entry.id[..entry.id.floor_char_boundary(NAME_BYTES - 1)];
    out.u8(DETAILS).vid(&entry.id);
    out.raw(name.as_bytes()).zeros(NAME_BYTES - name.len());
    write_parts(out, entry.weapon);
    out.u8(entry.empire).zeros(4).u32(LEVEL).zeros(3);
    out.u32(entry.horse.unwrap_or(0));
}

/// Race, kind and empire belong to the roster, so the bytes must agree with it.
fn read_add<'a>(input: &mut Reader<'a>, roster: &Roster) -> Result<(&'a Name, Action), BadBytes> {
    let actor = input.vid("VID")?;
    let entry = entry_of(actor, roster);
    let (facing, x, y) = (input.f32("facing")?, input.i32("x")?, input.i32("y")?);
    input.i32("z")?;
    let kind = input.u8("kind")?;
    input.require(kind, code_of(&KINDS, entry.kind))?;
    let race = input.u16("race")?;
    input.require(race.into(), entry.race)?;
    let mut changes = AddChanges {
        x: Some(x),
        y: Some(y),
        facing: Some(facing),
        move_speed: Some(input.u8("move speed")?),
        attack_speed: Some(input.u8("attack speed")?),
        entrance: input.code("entrance", &ENTRANCES)?,
        affects: Some(affects_in(input.u64("affects")?)),
        weapon: Some(Weapon::None),
        horse: Some(None),
    };
    if has_details(entry.kind) {
        input.code("header", &[((), DETAILS)])?;
        let same_actor = input.vid("VID")?;
        input.require(same_actor, actor)?;
        input.raw::<NAME_BYTES>("name")?;
        changes.weapon = Some(read_parts(input)?);
        let empire = input.u8("empire")?;
        input.require(empire, entry.empire)?;
        input.raw::<11>("guild, level, alignment and PK mode")?;
        changes.horse = Some(Some(input.u32("horse")?).filter(|&race| race != 0));
    }
    Ok((actor, Action::GcAdd(changes)))
}

fn write_update(out: &mut Writer, entry: &CharacterEntry) {
    write_parts(out.vid(&entry.id), entry.weapon);
    out.u8(entry.move_speed).u8(entry.attack_speed).zeros(1);
    out.u64(bits_of(entry.affects)).zeros(7);
    out.u32(entry.horse.unwrap_or(0));
}

fn read_update(input: &mut Reader) -> Result<Action, BadBytes> {
    let weapon = read_parts(input)?;
    let (move_speed, attack_speed) = (input.u8("move speed")?, input.u8("attack speed")?);
    input.u8("flags")?;
    let affects = affects_in(input.u64("affects")?);
    input.raw::<11>("guild, alignment, PK mode and horse")?;
    Ok(Action::GcUpdate(UpdateChanges {
        weapon: Some(weapon),
        move_speed: Some(move_speed),
        attack_speed: Some(attack_speed),
        affects: Some(affects),
    }))
}

fn write_move(out: &mut Writer, actor: &str, command: &MoveCommand, server_time: u32) {
    let function = Function {
        loops: command.loops,
        moving: command.moving,
        ..Function::new(command.func, command.motion)
    };
    function.write(out);
    out.u8(command.rot).vid(actor).i32(command.x).i32(command.y);
    out.u32(server_time.wrapping_sub_signed(command.lag));
    out.u32(command.duration);
}

fn read_move<'a>(input: &mut Reader<'a>, server_time: u32) -> Result<(&'a Name, Action), BadBytes> {
    let function = Function::read(input)?;
    let (rot, actor) = (input.u8("rot")?, input.vid("VID")?);
    let command = MoveCommand {
        func: function.func,
        motion: function.motion,
        loops: function.loops,
        moving: function.moving,
        rot,
        x: input.i32("x")?,
        y: input.i32("y")?,
        lag: server_time.wrapping_sub(input.u32("time")?).cast_signed(),
        duration: input.u32("duration")?,
    };
    Ok((actor, Action::GcMove(command)))
}

/// Armour, weapon, head and hair.
fn write_parts(out: &mut Writer, weapon: Weapon) {
    out.zeros(2).u16(code_of(&WEAPON_ITEMS, weapon)).zeros(4);
}

fn read_parts(input: &mut Reader) -> Result<Weapon, BadBytes> {
    input.u16("armour")?;
    let item = input.u16("weapon")?;
    let weapon = input.meaning(&WEAPON_ITEMS, item)?;
    input.raw::<4>("head and hair")?;
    Ok(weapon)
}

fn bits_of(affects: Affects) -> u64 {
    let present = AFFECT_BITS.iter().filter(|row| affects.contains(row.0));
    present.map(|(_, bit)| 1 << bit).sum()
}

fn affects_in(bits: u64) -> Affects {
    let present = AFFECT_BITS.iter().filter(|(_, bit)| bits & 1 << bit != 0);
    present.map(|&(affect, _)| affect).collect()
}
