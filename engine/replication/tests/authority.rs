//! An authority refuses at once what would break off its next tick.

use std::path::Path;
use std::sync::Arc;

use m2parity_engine::resource::{Folder, Pack};
use m2parity_engine::{Action, Aim, Name, Observer, Settings, Spawn, World};
use m2parity_replication::{Audience, Authority, News, Placement};

struct Nobody;

impl Observer for Nobody {}

impl Audience for Nobody {
    fn news(&mut self, _: Option<&str>, _: &News) {}
}

fn in_world(world: &str) -> Placement {
    Placement {
        world: world.into(),
        control: None,
        local: false,
    }
}

#[test]
fn a_bad_step_or_spawn_is_refused_and_the_next_tick_runs() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cases/assets/field");
    let pack = Arc::new(Pack::new(
        Folder(folder),
        Default::default(),
        Default::default(),
    ));
    let world = |name: &str| {
        (
            Name::from(name),
            World::new(pack.clone(), Settings::default()),
        )
    };
    let mut authority = Authority::new([world("town"), world("cave")]);
    authority
        .spawn(&Spawn::new("wolf", 101), in_world("town"))
        .unwrap();
    authority
        .spawn(&Spawn::new("ox", 103), in_world("cave"))
        .unwrap();

    let in_another_world = Aim::Actor("ox".into());
    for bad in [
        Action::SetMoveSpeed { value: 0.0 },
        Action::SetTarget {
            target: in_another_world,
        },
        Action::GcDead {},
    ] {
        assert!(authority.step(&"wolf".into(), &bad).is_err(), "{bad:?}");
    }
    let no_such_race = Spawn::new("ghost", 999);
    assert!(authority.spawn(&no_such_race, in_world("town")).is_err());

    authority.advance(17, &mut Nobody).unwrap();
    assert_eq!(authority.show(&mut Nobody)["town"].len(), 1);
}
