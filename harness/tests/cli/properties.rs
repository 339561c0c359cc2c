//! Quick, seeded properties of the readers and the engine.

use std::fs;

use m2parity::case::{Case, CaseFile, Entrance, Step};
use m2parity::compare::Strictness;
use m2parity::engine::{Action, Mistakes, Mode, Motion, Spawn, Vec3};
use m2parity::internals::{Comparison, Suite};
use m2parity::subject::Job;
use m2parity::trace::Trace;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::readers;
use crate::support::repository;

const ODD_NUMBERS: [&str; 9] = [
    "nan",
    "inf",
    "1e38",
    "-1e38",
    "1e-44",
    "-1",
    "0",
    "2147483647",
    "4294967296",
];

/// Swaps some numbers for odd ones, and sometimes cuts, repeats or garbles a part.
fn damaged(sample: &[u8], random: &mut Pcg64) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.random_range(1..6) {
        let at = random.random_range(0..bytes.len());
        let is_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        let start = at
            + bytes[at..]
                .iter()
                .take_while(|byte| !is_number(byte))
                .count();
        let end = start
            + bytes[start..]
                .iter()
                .take_while(|byte| is_number(byte))
                .count();
        match random.random_range(0..10) {
            0 => bytes.truncate(at + 1),
            1 => bytes.extend_from_within(at..),
            2 => bytes[at] = random.random(),
            _ => _ = bytes.splice(start..end, ODD_NUMBERS.choose(random).unwrap().bytes()),
        }
    }
    bytes
}

#[test]
fn no_damage_and_no_number_makes_a_reader_or_the_engine_panic() {
    let lab = |file: &str| format!("cases/assets/lab/{file}");
    let samples = [
        ("text", lab("ymir work/pc/fighter/sword/combo_1.msa")),
        ("text", lab("ymir work/pc/fighter/skill/whirl.msa")),
        ("motlist", lab("ymir work/monster/blanks/motlist.txt")),
        ("script", lab("root/playersettingmodule.py")),
        ("clips", lab("clips.yaml")),
        ("archives", lab("root/npclist.txt")),
        ("trace", "golden/event/fly-at-point.jsonl".into()),
        ("protocol", "golden/horse/despawn.jsonl".into()),
        ("case", "cases/hit/push-blocked.yaml".into()),
        ("case", "cases/move/fade.yaml".into()),
        ("case", "cases/event/warp.yaml".into()),
        ("case", "cases/travel/horse.yaml".into()),
        ("case", "cases/remote/jitter.yaml".into()),
        ("case", "cases/fight/push-two.yaml".into()),
        ("case", "cases/flight/volley.yaml".into()),
        ("case", "cases/walk/thin-wall.yaml".into()),
        ("trace", "golden/fight/push.jsonl".into()),
    ];
    let mut random = Pcg64::seed_from_u64(1);
    for (reader, file) in samples {
        let (read, sample) = (
            readers::ALL
                .iter()
                .find(|(name, _)| *name == reader)
                .unwrap()
                .1,
            fs::read(repository(&file)).unwrap(),
        );
        for _ in 0..100 {
            let input = damaged(&sample, &mut random);
            assert!(
                std::panic::catch_unwind(|| read(&input)).is_ok(),
                "{reader}: {}",
                input.escape_ascii()
            );
        }
    }
}

#[test]
fn the_aligner_accounts_for_every_record_of_any_two_traces() {
    let (_, align) = readers::ALL.iter().find(|it| it.0 == "aligner").unwrap();
    let mut random = Pcg64::seed_from_u64(2);
    for length in (0..2000).map(|round| round % 60) {
        align(&Vec::from_iter((0..length).map(|_| random.random::<u8>())));
    }
}

#[test]
fn a_case_that_we_write_reads_back_the_same() {
    let suite = Suite::built_in(Default::default()).unwrap();
    for (id, title) in suite.ids().into_iter().step_by(7).zip(
        ["null", "a: b # c", "1e3", "- 连击\n\"x\"", " no "]
            .into_iter()
            .cycle(),
    ) {
        let case = Case {
            title: title.into(),
            ..suite.case(id).unwrap().case
        };
        assert_eq!(CaseFile::parse(id, id, case.to_yaml()).unwrap().case, case);
    }
}

/// Attackers and victims that are close to each other, some of them sliding or teleporting.
fn brawl(random: &mut Pcg64) -> Case {
    let (mut case, centre) = (
        Case::new("brawl", "lab", 80),
        *[0.0, 512.0, -3000.0, 2e6].choose(random).unwrap(),
    );
    let point = |random: &mut Pcg64| {
        Vec3::new(
            centre + random.random_range(-300..300) as f32,
            centre + random.random_range(-300..300) as f32,
            0.0,
        )
    };
    for number in 0..10 {
        let (race, facing) = (
            if number < 4 {
                0
            } else {
                *[101, 103, 2493].choose(random).unwrap()
            },
            random.random_range(0..360) as f32,
        );
        let actor = Spawn {
            at: point(random),
            facing,
            mode: if race == 0 {
                Mode::ONEHAND_SWORD
            } else {
                Mode::GENERAL
            },
            ..Spawn::new(format!("a{number}"), race)
        };
        for tick in [0, 20, 40].map(|tick| tick + random.random_range(0..20)) {
            let (at, skill) = (
                point(random),
                Motion::skill(*[3, 14, 15, 17].choose(random).unwrap()),
            );
            let actions = match race {
                0 => [
                    Action::ComboInput { facing },
                    Action::UseSkill {
                        motion: skill,
                        skill: 0,
                        loops: 0,
                        moving: false,
                    },
                    Action::SetReach { value: 3.0 },
                ],
                _ => [
                    Action::Place { at },
                    Action::KnockBack {
                        to: [at.x as i32, at.y as i32],
                    },
                    Action::Attack { facing },
                ],
            };
            case.steps.push(Step::new(
                tick,
                Some(actor.id.clone()),
                actions.choose(random).unwrap().clone(),
            ));
        }
        case.actors.push(actor.into());
    }
    case
}

#[test]
fn the_index_of_a_crowd_finds_every_victim_that_testing_everyone_does() {
    let (mut random, assets) = (
        Pcg64::seed_from_u64(2),
        Suite::built_in(Default::default())
            .unwrap()
            .assets_named("lab")
            .unwrap(),
    );
    let trace = |case: Case| -> Trace {
        Job {
            case: &CaseFile::generated("brawl", case).unwrap(),
            assets: &assets,
        }
        .on_engine(Mistakes::NONE)
        .into_trace()
        .unwrap()
    };
    // Race 107 has no motions, so bystanders make the world a crowd without drawing a roll or
    // writing a record.
    let bystander = |number| {
        Entrance::from(Spawn {
            at: Vec3::new(9e6, 0.0, 0.0),
            ..Spawn::new(format!("far{number}"), 107)
        })
    };
    let records = Comparison {
        fields: Default::default(),
        ..Comparison::whole(Strictness::Exact.into())
    };
    let mut hits = 0;
    for _ in 0..40 {
        let small = brawl(&mut random);
        let crowded = Case {
            actors: small
                .actors
                .iter()
                .cloned()
                .chain((0..30).map(bystander))
                .collect(),
            ..small.clone()
        };
        let (small, crowded) = (trace(small), trace(crowded));
        assert_eq!(
            records.run(&mut small.walk(), &mut crowded.walk()),
            Ok(None)
        );
        hits += small
            .records
            .iter()
            .filter(|line| line.json.contains(r#""type":"hit""#))
            .count();
    }
    assert!(hits > 100, "{hits}");
}
