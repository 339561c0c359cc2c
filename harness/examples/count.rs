//! The engine alone, for scripts/bench.py: `count CASE PACK [TICKS]` runs a case with records
//! counted but not written and no state, and `count --load PACK` loads the pack's player races.

use std::path::Path;
use std::time::Instant;

use m2parity::engine::{Kind, Mistakes, Observer, Record};
use m2parity::internals::{Assets, Options, Performance, Suite};
use rayon::prelude::*;

/// The same as the command's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Default)]
struct Counts {
    pick: u64,
    play: u64,
    event: u64,
    hit: u64,
    other: u64,
}

impl Observer for Counts {
    fn wants_state(&self) -> bool {
        false
    }

    fn wants_rules(&self) -> bool {
        false
    }

    fn record(&mut self, _: Option<&str>, record: &Record) {
        *match record {
            Record::Pick { .. } => &mut self.pick,
            Record::Play { .. } => &mut self.play,
            Record::Event { .. } => &mut self.event,
            Record::Hit { .. } => &mut self.hit,
            _ => &mut self.other,
        } += 1;
    }
}

fn load(pack: &str) -> m2parity::Result<()> {
    let began = Instant::now();
    let pack = Assets::open(Path::new(pack), &Default::default())?.pack;
    (0..Kind::PLAYER_RACES)
        .into_par_iter()
        .try_for_each(|race| pack.race(race, Mistakes::NONE).map(drop))?;
    println!(r#"{{"seconds": {}}}"#, began.elapsed().as_secs_f64());
    Ok(())
}

fn count(case: &str, pack: &str, ticks: u32) -> m2parity::Result<()> {
    let (suite, case) = Suite::find_case(
        Path::new(case),
        None,
        Options {
            assets: Some(pack.into()),
            ..Options::default()
        },
    )?;
    let mut performance =
        Performance::new(&case, suite.assets(&case)?.pack.clone(), Mistakes::NONE);
    let mut counts = Counts::default();
    // The first tick loads the races.
    performance.tick(&mut counts)?;
    let (began, mut ran) = (Instant::now(), 1);
    while ran < ticks && performance.tick(&mut counts)? {
        ran += 1;
    }
    let (seconds, actor_ticks) = (
        began.elapsed().as_secs_f64(),
        u64::from(ran - 1) * case.case.actors.len() as u64,
    );
    let Counts {
        pick,
        play,
        event,
        hit,
        other,
    } = counts;
    let figures = serde_json::json!({
        "seconds": seconds,
        "actor_ticks": actor_ticks,
        "records": [pick, play, event, hit],
        "other": other,
    });
    println!("{figures}");
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--load", pack] => Ok(load(pack)?),
        [case, pack] => Ok(count(case, pack, u32::MAX)?),
        [case, pack, ticks] => Ok(count(case, pack, ticks.parse()?)?),
        _ => Err("usage: count CASE PACK [TICKS] | count --load PACK".into()),
    }
}
