//! Worlds and games through the engine's own interface, on the repository's made-up packs.

#[path = "support/random_game.rs"]
mod random_game;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use m2parity_engine::limits::{MAX_COMMANDS, MAX_LAYERS};
use m2parity_engine::resource::{Folder, Pack};
use m2parity_engine::{
    Action, AddChanges, CharacterEntry, Fault, Game, Kind, Motion, MoveCommand, MoveFunc, Name,
    NotCovered, Observer, Record, Rectangle, Roster, Settings, Spawn, State, TickInput, TickItem,
    Weapon, World,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use random_game::Step;

static FIELD: LazyLock<Arc<Pack>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases/assets/field");
    Pack::new(Folder(folder), Default::default(), Default::default()).into()
});

fn input(steps: &[Step]) -> TickInput<impl Iterator<Item = TickItem<'_>>> {
    let items = steps.iter();
    TickInput {
        milliseconds: 17,
        items: items.map(|(actor, action)| TickItem::Step(actor.as_deref(), action)),
    }
}

fn by(actor: &str, action: Action) -> Step {
    (Some(actor.into()), action)
}

fn add(actor: &str) -> Step {
    by(actor, Action::GcAdd(AddChanges::default()))
}

/// A game after tick 0, in which all were added.
fn started(entries: Vec<CharacterEntry>) -> Game {
    let adds = Vec::from_iter(entries.iter().map(|entry| add(&entry.id)));
    let settings = Settings {
        blocked: vec![Rectangle([300.0, -400.0, 350.0, -300.0])],
        ..Settings::default()
    };
    let mut game = Game::new(FIELD.clone(), settings, Roster::new(entries).unwrap());
    game.tick(input(&adds), &mut ()).unwrap();
    game
}

fn hero() -> CharacterEntry {
    CharacterEntry {
        main: true,
        weapon: Weapon::Sword,
        ..CharacterEntry::new("hero", 0, 5000, 5000)
    }
}

fn hero_and_wolf() -> Game {
    started(vec![hero(), CharacterEntry::new("wolf", 101, 5000, 5200)])
}

fn gc_move(func: MoveFunc, (x, y): (i32, i32), lag: i32) -> Action {
    Action::GcMove(MoveCommand {
        func,
        motion: None,
        loops: 0,
        moving: false,
        x,
        y,
        rot: 0,
        lag,
        duration: 0,
    })
}

fn world_with(spawn: &Spawn, root_motion: bool) -> World {
    let settings = Settings {
        root_motion,
        ..Settings::default()
    };
    let mut world = World::new(FIELD.clone(), settings);
    let input = TickInput {
        milliseconds: 17,
        items: [TickItem::Spawn(spawn)],
    };
    world.tick(input, &mut ()).unwrap();
    world
}

/// The records and positions of all but the doors that only fill a crowd.
#[derive(Debug, Default, PartialEq)]
struct Heard(Vec<String>);

impl Observer for Heard {
    fn record(&mut self, actor: Option<&str>, record: &Record) {
        if !actor.is_some_and(|actor| actor.starts_with("far")) {
            self.0.push(format!("{actor:?} {record:?}"));
        }
    }

    fn state(&mut self, actor: &str, _: bool, state: &State) {
        let at = state.at;
        assert!(
            (at.length() + state.facing).is_finite(),
            "{actor}: {state:?}"
        );
        if !actor.starts_with("far") {
            self.0.push(format!("{actor} {at:?}"));
        }
    }
}

fn random_ticks() -> impl Strategy<Value = Vec<Vec<Step>>> {
    let steps = prop::option::weighted(0.3, random_game::step());
    prop::collection::vec(steps.prop_map(Vec::from_iter), 300)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    /// A crowd finds neighbours by an index, and a small game does without.
    #[test]
    fn a_random_game_goes_the_same_way_from_a_snapshot_and_in_a_crowd(
        entries in random_game::characters(),
        ticks in random_ticks(),
    ) {
        let far_door = |number| CharacterEntry {
            kind: Kind::Door,
            ..CharacterEntry::new(format!("far{number}"), 13000, 15_000, 100 * number)
        };
        let mut game = started(entries.clone());
        let mut restored = game.clone();
        let mut crowded = started(entries.into_iter().chain((0..20).map(far_door)).collect());

        for (tick, mut steps) in ticks.into_iter().enumerate() {
            steps.retain(|(actor, action)| game.roster().check(actor.as_deref(), action).is_ok());
            if tick % 16 == 0 {
                restored = Game::from_snapshot(FIELD.clone(), &restored.snapshot()).unwrap();
                prop_assert!(restored == game);
            }
            let [plain, from_snapshot, in_crowd] = [&mut game, &mut restored, &mut crowded]
                .map(|game| {
                    let mut heard = Heard::default();
                    let ran = game.tick(input(&steps), &mut heard);
                    ran.map(|()| heard).map_err(|error| error.fault)
                });
            prop_assert_eq!(&plain, &from_snapshot);
            prop_assert_eq!(&plain, &in_crowd);
            match plain {
                Ok(_) => {}
                Err(Fault::NotCovered(NotCovered::AddingLeaver(_))) => break,
                Err(other) => panic!("tick {tick}: {other}"),
            }
        }
    }
}

/// Counts hits and impacts, to show that a fight goes on.
#[derive(Default)]
struct Blows(u32);

impl Observer for Blows {
    fn record(&mut self, _: Option<&str>, record: &Record) {
        self.0 += u32::from(matches!(record, Record::Hit { .. } | Record::Impact { .. }));
    }
}

/// Runs ticks until the buffers have grown, and then counts over as many more.
fn assert_steady_ticks_allocate_nothing(mut tick: impl FnMut(usize, &mut Blows)) {
    (0..2000).for_each(|number| tick(number, &mut Blows::default()));
    let mut blows = Blows::default();
    let counted = allocation_counter::measure(|| {
        (2000..4000).for_each(|number| tick(number, &mut blows));
    });
    assert!(blows.0 > 20, "only {} blows", blows.0);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_steady_tick_of_a_world_allocates_nothing() {
    let mut world = world_with(&Spawn::new("hero", 0), false);
    for number in 0..20 {
        let mut wolf = Spawn::new(format!("wolf{number}"), 101);
        wolf.at.y = -60.0 * number as f32;
        world.spawn(&wolf, &mut ()).unwrap();
    }
    let steps = [by("hero", Action::ComboInput { facing: 0.0 })];
    assert_steady_ticks_allocate_nothing(|_, blows| world.tick(input(&steps), blows).unwrap());
}

#[test]
fn a_steady_tick_of_a_game_allocates_nothing() {
    let monster = |n: i32| CharacterEntry::new(format!("m{n}"), 101 + n as u32 % 2, 5000, 5100 + n);
    let mut game = started([hero()].into_iter().chain((0..20).map(monster)).collect());
    let target = Some(Name::from("hero"));
    let round = Vec::from_iter((0..20).map(|number| {
        let (id, target) = (&format!("m{number}"), target.clone());
        [
            (None, Action::HoldAttack {}),
            by(id, Action::GcFlyTarget { target, x: 0, y: 0 }),
            by(id, gc_move(MoveFunc::Attack, (5000, 5100 + 30 * number), 0)),
        ]
    }));
    assert_steady_ticks_allocate_nothing(|number, blows| {
        let steps = round.get(number % 100).map_or(&[][..], |steps| steps);
        game.tick(input(steps), blows).unwrap();
    });
}

#[test]
fn a_horse_has_a_state_of_its_own_without_its_riders_queue() {
    let rider = Spawn {
        horse: Some(20107),
        ..Spawn::new("hero", 0)
    };
    let mut world = world_with(&rider, false);
    let (motion, blend, speed) = (Motion::WAIT, 0.1, 1.0);
    let push = by(
        "hero",
        Action::PushLoop {
            motion,
            blend,
            speed,
        },
    );
    world.tick(input(&[push.clone(), push]), &mut ()).unwrap();

    let queued = |actor| world.state(actor).map(|state| state.queue.len());
    assert_eq!(
        ["hero", "hero.horse", "wolf"].map(queued),
        [Some(1), Some(0), None]
    );
}

#[test]
fn a_skew_decides_a_tie_and_leaves_no_trace_on_the_clock() {
    let mut plain = world_with(&Spawn::new("hero", 0), false);
    let once = Action::InterceptOnce {
        motion: Motion::DAMAGE,
        blend: 0.1,
        speed: 1.0,
        skill: 0,
    };
    plain.tick(input(&[by("hero", once)]), &mut ()).unwrap();
    let mut skewed = plain.clone();
    skewed.skew_clocks(10.0);
    let [plain, skewed] = [&mut plain, &mut skewed].map(|world| {
        world.tick(input(&[]), &mut ()).unwrap();
        let state = world.state("hero").unwrap();
        (state.time, state.motion.unwrap().motion)
    });
    assert_eq!(plain.0, skewed.0);
    assert_eq!((plain.1, skewed.1), (Motion::DAMAGE, Motion::WAIT));
}

/// The fault that ends a game in which every tick has these steps.
fn fault_of(mut game: Game, steps: &[Step]) -> Fault {
    let fault = (0..20_000).find_map(|_| game.tick(input(steps), &mut ()).err());
    fault.expect("the game should end").fault
}

#[test]
fn what_only_the_run_can_tell_is_not_covered_is_refused() {
    let wolf = Name::from("wolf");
    let far = AddChanges {
        x: Some(24_100),
        ..AddChanges::default()
    };
    let refused = [
        (
            vec![by("wolf", Action::GcAdd(far))],
            NotCovered::TooFar(wolf.clone()),
        ),
        (
            vec![by("wolf", Action::GcRemove {}), add("wolf")],
            NotCovered::AddingLeaver(wolf),
        ),
        (
            vec![by("wolf", Action::GcStun {}); 4],
            NotCovered::TooManyPackets,
        ),
    ];
    for (steps, expected) in refused {
        assert_eq!(fault_of(hero_and_wolf(), &steps), expected.into());
    }
}

#[test]
fn commands_that_never_come_due_stop_at_their_limit() {
    let mut game = hero_and_wolf();
    let from_the_future = by(
        "wolf",
        gc_move(MoveFunc::Wait, (5000, 5200), -2_000_000_000),
    );
    let mut ticks = 0..=MAX_COMMANDS;
    let fault = ticks.find_map(|_| {
        game.tick(input(std::slice::from_ref(&from_the_future)), &mut ())
            .err()
    });
    assert_eq!(fault.unwrap().fault, Fault::TooManyCommands("wolf".into()));
    assert!(ticks.is_empty());
}

#[test]
fn layers_that_never_fade_stop_at_their_limit() {
    let mut world = world_with(&Spawn::new("hero", 0), true);
    let steps = vec![by("hero", Action::Move {}); MAX_LAYERS + 2];
    let error = world.tick(input(&steps), &mut ()).unwrap_err();
    assert_eq!(error.fault, Fault::TooManyLayers("hero".into()));
    assert_eq!(error.item, Some(MAX_LAYERS + 1));
}

#[test]
fn each_level_refuses_the_steps_of_the_other() {
    let mut world = world_with(&Spawn::new("hero", 0), false);
    let error = world.tick(input(&[add("hero")]), &mut ()).unwrap_err();
    assert_eq!(error.to_string(), "`gc_add` is a step of `level: game`");
    let fault = fault_of(hero_and_wolf(), &[by("hero", Action::Move {})]);
    assert_eq!(fault.to_string(), "`move` is a step of `level: actor`");
}
