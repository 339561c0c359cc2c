use m2parity_engine::{
    Action, AddChanges, Affect, CharacterEntry, Entrance, FishingStage, Kind, Landing, MoveCommand,
    Name, Roster, SentFunc, SentPacket, UpdateChanges, Verb, Weapon,
};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::json;
use strum::IntoEnumIterator;

use super::*;

const ROUNDS: usize = 5000;
const IDS: [&str; 4] = ["hero", "wolf", "一个名字很长很长很长的商人", "rival"];

fn roster() -> Roster {
    let entry = |index: usize, race| CharacterEntry::new(IDS[index], race, 5000, 6000);
    let mut entries = vec![entry(0, 0), entry(1, 101), entry(2, 9001), entry(3, 4)];
    entries[0].main = true;
    entries[2].kind = Kind::Npc;
    entries[3].empire = 3;
    Roster::new(entries).unwrap()
}

fn any<T: IntoEnumIterator>(random: &mut Pcg64Mcg) -> T {
    T::iter().choose(random).unwrap()
}

fn any_id(random: &mut Pcg64Mcg) -> &'static str {
    IDS.choose(random).unwrap()
}

fn any_command(random: &mut Pcg64Mcg) -> MoveCommand {
    let func = any(random);
    let is_skill = func == MoveFunc::Skill;
    MoveCommand {
        func,
        motion: match func {
            MoveFunc::Combo => Some(Motion(random.random_range(0..256))),
            MoveFunc::MobSkill => Some(Motion::special(random.random_range(1..=6))),
            MoveFunc::Skill => Some(Motion::skill(random.random_range(0..128))),
            _ => None,
        },
        loops: u8::from(is_skill) * random.random_range(0..16),
        moving: is_skill && random.random(),
        x: random.random(),
        y: random.random(),
        rot: random.random_range(0..72),
        lag: random.random(),
        duration: random.random(),
    }
}

/// The roster refuses some of these, such as a weapon for a monster.
fn any_packet(random: &mut Pcg64Mcg) -> Action {
    let (x, y) = (random.random(), random.random());
    let other = Name::from(any_id(random));
    let target = random.random::<bool>().then(|| other.clone());
    let update = UpdateChanges {
        weapon: random.random::<bool>().then(|| any::<Weapon>(random)),
        move_speed: Some(random.random()),
        attack_speed: Some(random.random()),
        affects: Some(Affect::iter().filter(|_| random.random()).collect()),
    };
    let add = AddChanges {
        x: Some(x),
        y: Some(y),
        facing: Some(random.random_range(-720.0..720.0)),
        horse: Some(random.random::<bool>().then_some(20101)),
        entrance: random.random::<bool>().then(|| any::<Entrance>(random)),
        weapon: update.weapon,
        move_speed: update.move_speed,
        attack_speed: update.attack_speed,
        affects: update.affects,
    };
    let (walking, rot) = (random.random(), random.random_range(0..72));
    let what: FishingStage = any(random);
    let verbs = Verb::iter().filter(|verb| verb.is_packet());
    match verbs.choose(random).unwrap() {
        Verb::GcAdd => Action::GcAdd(add),
        Verb::GcUpdate => Action::GcUpdate(update),
        Verb::GcRemove => Action::GcRemove {},
        Verb::GcStun => Action::GcStun {},
        Verb::GcDead => Action::GcDead {},
        Verb::GcMove => Action::GcMove(any_command(random)),
        Verb::GcSync => Action::GcSync { x, y },
        Verb::GcOwn => Action::GcOwn { owner: other },
        Verb::GcWalkMode => Action::GcWalkMode { walking },
        Verb::GcFlyTarget => Action::GcFlyTarget { target, x, y },
        Verb::GcAddFlyTarget => Action::GcAddFlyTarget { target, x, y },
        Verb::GcFishing => Action::GcFishing { what, rot },
        other => panic!("{other} is not generated"),
    }
}

#[test]
fn a_received_packet_comes_back_from_its_bytes_and_from_no_fewer() {
    let (random, mut roster) = (&mut Pcg64Mcg::seed_from_u64(1), roster());
    let mut verbs = std::collections::BTreeSet::new();
    for _ in 0..ROUNDS {
        let (actor, time) = (any_id(random), random.random());
        let Ok(action) = roster.complete(Some(actor), &any_packet(random)) else {
            continue;
        };
        verbs.insert(action.verb());
        let bytes = encode_received(actor, &action, &roster, time);
        let decoded = decode_received(&bytes, &roster, time);
        assert_eq!(decoded, Ok((actor.into(), action)));
        let cut = random.random_range(0..bytes.len());
        let error = decode_received(&bytes[..cut], &roster, time).unwrap_err();
        assert!(error.offset <= cut, "{error}");
    }
    assert_eq!(verbs.len(), 12);
}

#[test]
fn a_sent_packet_comes_back_from_its_bytes() {
    let (random, roster) = (&mut Pcg64Mcg::seed_from_u64(2), roster());
    for _ in 0..ROUNDS {
        let (x, y, rot) = (random.random(), random.random(), random.random());
        let (skill, victim) = (random.random_range(0..256), any_id(random));
        let target = random.random::<bool>().then_some(victim);
        let actor = Name::from(victim);
        let victims = &vec![Landing { actor, x, y }; random.random_range(0..20)];
        let funcs = [
            SentFunc::Wait,
            SentFunc::Move,
            SentFunc::Combo {
                motion: Motion(random.random_range(0..256)),
            },
            SentFunc::Skill {
                motion: Motion::skill(random.random_range(0..128)),
                loops: random.random_range(0..16),
                moving: random.random(),
            },
        ];
        let func = *funcs.choose(random).unwrap();
        let packets = [
            SentPacket::Move { func, x, y, rot },
            SentPacket::Attack { skill, victim },
            SentPacket::Sync { victims },
            SentPacket::Target { target },
            SentPacket::FlyTarget { target, x, y },
            SentPacket::Shoot { skill },
        ];
        let encoded = packets.map(|packet| encode_sent(&packet, &roster, random.random()));
        let mut due = packets.into_iter();
        let compare = |packet: SentPacket| assert_eq!(Some(packet), due.next());
        decode_sent(&encoded.concat(), &roster, compare).unwrap();
        assert_eq!(due.next(), None);
    }
}

/// A round trip cannot show that both directions have the same field in the wrong place.
#[test]
fn received_packets_are_laid_out_as_the_format_says() {
    let hero = "01 01000000 0000b442 88130000 70170000 00000000 06 0000 96 64 02 2000010000000000 \
                88 01000000 6865726f 000000000000000000000000000000000000000000 \
                0000 d007 0000 0000 01 00000000 01000000 0000 00 854e0000";
    let update = "13 01000000 0000 0a00 0000 0000 96 64 00 0080000000000000 00000000 0000 00 \
                  854e0000";
    #[rustfmt::skip]
    let examples = [
        ("hero", json!({"do": "gc_add", "facing": 90, "weapon": "bow", "horse": 20101,
            "move_speed": 150, "entrance": "spawn", "affects": ["sleep", "resist_fall"]}), hero),
        ("hero", json!({"do": "gc_update", "weapon": "sword", "affects": ["reach"]}), update),
        ("wolf", json!({"do": "gc_move", "func": "skill", "motion": "SKILL_2", "loops": 3,
            "moving": true, "x": 1, "y": -1, "rot": 18, "lag": 16, "duration": 5}),
            "03 82 13 12 02000000 01000000 ffffffff 30420f00 05000000"),
        ("wolf", json!({"do": "gc_move", "func": "mob_skill", "motion": "SPECIAL_2", "x": 0,
            "y": 0}), "03 04 01 00 02000000 00000000 00000000 40420f00 00000000"),
        ("wolf", json!({"do": "gc_sync", "x": 1, "y": 2}), "05 0f00 02000000 01000000 02000000"),
        ("wolf", json!({"do": "gc_own", "owner": "hero"}), "3e 01000000 02000000"),
        ("wolf", json!({"do": "gc_dead"}), "0e 02000000"),
        ("wolf", json!({"do": "gc_walk_mode", "walking": true}), "6f 02000000 01"),
        ("wolf", json!({"do": "gc_fly_target", "x": 1}), "47 02000000 00000000 01000000 00000000"),
        ("rival", json!({"do": "gc_fishing", "what": "catch", "rot": 9}), "59 03 04000000 09"),
    ];
    let mut roster = roster();
    for (actor, step, expected) in examples {
        let action = serde_json::from_value(step).unwrap();
        let action = roster.complete(Some(actor), &action).unwrap();
        let bytes = encode_received(actor, &action, &roster, SERVER_TIME_AT_START);
        assert_eq!(hex::encode(bytes), expected.replace(' ', ""));
    }
}

fn sent(spaced_hex: &str) -> Result<serde_json::Value, BadBytes> {
    let (bytes, mut last) = (from_hex(&spaced_hex.replace(' ', ""))?, json!(null));
    decode_sent(&bytes, &roster(), |packet| last = json!(packet))?;
    Ok(last)
}

#[test]
fn sent_packets_are_laid_out_as_the_format_says() {
    #[rustfmt::skip]
    let examples = [
        ("07 03 0E 12 01000000 02000000 40420f00", json!({"packet": "move", "func": "combo",
            "motion": "COMBO_ATTACK_1", "x": 1, "y": 2, "rot": 18})),
        ("02 05 02000000 abcd", json!({"packet": "attack", "skill": 5, "victim": "wolf"})),
        ("08 0f00 02000000 01000000 02000000",
            json!({"packet": "sync", "victims": [{"actor": "wolf", "x": 1, "y": 2}]})),
        ("3d 00000000", json!({"packet": "target", "target": null})),
        ("33 02000000 01000000 feffffff",
            json!({"packet": "fly_target", "target": "wolf", "x": 1, "y": -2})),
        ("36 07", json!({"packet": "shoot", "skill": 7})),
    ];
    for (bytes, expected) in examples {
        assert_eq!(sent(bytes), Ok(expected));
    }
}

#[test]
fn bad_bytes_are_named_by_offset_and_field() {
    let too_long = "3600".repeat(limits::WIRE_BYTES);
    for (bytes, offset, field) in [
        ("", 0, "header"),
        ("36 07 af", 2, "header"),
        ("07 01 00 00 01000000 0200", 8, "y"),
        ("07 02 00", 1, "func"),
        ("07 80 20", 2, "arg"),
        ("02 00 09000000 0000", 2, "victim"),
        ("08 0c00", 1, "size"),
        ("36 0g", 1, "the hex"),
        ("36 0", 1, "the hex"),
        (&too_long, limits::WIRE_BYTES, "the hex"),
    ] {
        let error = sent(bytes).unwrap_err();
        assert_eq!((error.offset, error.field), (offset, field), "{error}");
    }
}
