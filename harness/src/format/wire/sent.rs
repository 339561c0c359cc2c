//! The packets that the client sends.

use m2parity_engine::{Landing, MoveFunc, Roster, SentFunc, SentPacket};

use super::fields::{Reader, Writer};
use super::{BadBytes, Function};

const ATTACK: u8 = 2;
const MOVE: u8 = 7;
const SYNC: u8 = 8;
const FLY_TARGET: u8 = 51;
const SHOOT: u8 = 54;
const TARGET: u8 = 61;

/// A `sync` is its header and size, and then a VID, x and y for each victim.
const SYNC_HEAD_BYTES: usize = 3;
const LANDING_BYTES: usize = 12;

/// The bytes of a packet that main's client sends at that time of the server's.
pub fn encode_sent(packet: &SentPacket, roster: &Roster, server_time: u32) -> Vec<u8> {
    let mut out = Writer::new(roster);
    match *packet {
        SentPacket::Move { func, x, y, rot } => {
            function_of(func).write(out.u8(MOVE));
            out.u8(rot).i32(x).i32(y).u32(server_time);
        }
        SentPacket::Attack { skill, victim } => {
            out.u8(ATTACK).u8(skill as u8).vid(victim).zeros(2);
        }
        SentPacket::Sync { victims } => {
            let size = SYNC_HEAD_BYTES + LANDING_BYTES * victims.len();
            out.u8(SYNC).u16(size as u16);
            for victim in victims {
                out.vid(&victim.actor).i32(victim.x).i32(victim.y);
            }
        }
        SentPacket::Target { target } => {
            out.u8(TARGET).vid_or_nobody(target);
        }
        SentPacket::FlyTarget { target, x, y } => {
            out.u8(FLY_TARGET).vid_or_nobody(target).i32(x).i32(y);
        }
        SentPacket::Shoot { skill } => {
            out.u8(SHOOT).u8(skill as u8);
        }
    }
    out.bytes
}

/// Hands on each of the one or more packets in the bytes, up to the first that is bad.
/// A move's time and an attack's checksum are in no golden, so they may be anything.
pub fn decode_sent(
    bytes: &[u8],
    roster: &Roster,
    mut take: impl FnMut(SentPacket),
) -> Result<(), BadBytes> {
    let mut input = Reader::new(bytes, roster);
    loop {
        let victims;
        take(match input.u8("header")? {
            MOVE => {
                let (func, rot) = (read_func(&mut input)?, input.u8("rot")?);
                let (x, y) = (input.i32("x")?, input.i32("y")?);
                input.u32("time")?;
                SentPacket::Move { func, x, y, rot }
            }
            ATTACK => {
                let (skill, victim) = (input.u8("skill")?.into(), input.vid("victim")?);
                input.u16("checksum")?;
                SentPacket::Attack { skill, victim }
            }
            SYNC => {
                victims = read_landings(&mut input)?;
                SentPacket::Sync { victims: &victims }
            }
            TARGET => SentPacket::Target {
                target: input.vid_or_nobody("target")?.map(|id| &**id),
            },
            FLY_TARGET => SentPacket::FlyTarget {
                target: input.vid_or_nobody("target")?.map(|id| &**id),
                x: input.i32("x")?,
                y: input.i32("y")?,
            },
            SHOOT => SentPacket::Shoot {
                skill: input.u8("skill")?.into(),
            },
            other => {
                let advice = "leave out other packets, and the sequence byte";
                return Err(input.bad(format!("{other} begins no packet of motion; {advice}")));
            }
        });
        if input.is_done() {
            return Ok(());
        }
    }
}

fn function_of(func: SentFunc) -> Function {
    match func {
        SentFunc::Wait => Function::new(MoveFunc::Wait, None),
        SentFunc::Move => Function::new(MoveFunc::Move, None),
        SentFunc::Combo { motion } => Function::new(MoveFunc::Combo, Some(motion)),
        SentFunc::Skill {
            motion,
            loops,
            moving,
        } => Function {
            loops,
            moving,
            ..Function::new(MoveFunc::Skill, Some(motion))
        },
    }
}

fn read_func(input: &mut Reader) -> Result<SentFunc, BadBytes> {
    let function = Function::read(input)?;
    match (function.func, function.motion) {
        (MoveFunc::Wait, _) => Ok(SentFunc::Wait),
        (MoveFunc::Move, _) => Ok(SentFunc::Move),
        (MoveFunc::Combo, Some(motion)) => Ok(SentFunc::Combo { motion }),
        (MoveFunc::Skill, Some(motion)) => Ok(SentFunc::Skill {
            motion,
            loops: function.loops,
            moving: function.moving,
        }),
        (other, _) => {
            let in_arg = input.bad(format!("the client never sends the func {other}"));
            Err(BadBytes {
                offset: in_arg.offset - 1,
                field: "func",
                ..in_arg
            })
        }
    }
}

fn read_landings(input: &mut Reader) -> Result<Vec<Landing>, BadBytes> {
    let size = usize::from(input.u16("size")?);
    if size % LANDING_BYTES != SYNC_HEAD_BYTES {
        let sum = format!("{SYNC_HEAD_BYTES} + {LANDING_BYTES} for each victim");
        return Err(input.bad(format!("{size} is not {sum}")));
    }
    let mut landings = Vec::new();
    for _ in 0..size / LANDING_BYTES {
        landings.push(Landing {
            actor: input.vid("victim")?.clone(),
            x: input.i32("x")?,
            y: input.i32("y")?,
        });
    }
    Ok(landings)
}
