//! Measures blame on mistakes that diagnosis is not told of (docs/findings.md).
//!
//! `cargo run --release --example practice [MISTAKE]...` hides each known mistake in turn, and
//! then seeded sets of five.

use std::num::NonZero;

use m2parity::compare::Strictness;
use m2parity::engine::{Mistake, Mistakes};
use m2parity::internals::{Check, Finding, Findings, Options, Selection, Suite};
use m2parity::subject::{Engine, Subject};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

const SETS: usize = 20;
const SET_SIZE: usize = 5;

fn findings(suite: &Suite, made: &[Mistake]) -> m2parity::Result<Vec<Finding>> {
    let hidden = Mistakes::from_iter(made.iter().copied());
    let launch = || Ok(Box::new(Engine::new(hidden)) as Box<dyn Subject>);
    let jobs = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let run = Check::new(suite, Strictness::Exact).run(&Selection::default(), &launch, jobs)?;
    let known = Mistake::ALL
        .iter()
        .copied()
        .filter(|&it| !hidden.contains(it));
    Ok(Findings::knowing(known.collect(), &run, suite).ranked)
}

fn blames(finding: &Finding, made: &[Mistake]) -> bool {
    made.iter()
        .any(|mistake| finding.rules.first() == Some(&mistake.about().rule))
}

fn innocent_fails(findings: &[Finding], made: &[Mistake]) -> usize {
    findings
        .iter()
        .filter(|it| it.is_confident() && !blames(it, made))
        .count()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let suite = Suite::built_in(Options::default())?;
    let named = std::env::args().skip(1).map(|name| name.parse());
    let named: Vec<Mistake> = named.collect::<Result<_, _>>()?;
    let singles = if named.is_empty() {
        Mistake::ALL
    } else {
        &named
    };

    let (mut first, mut innocent) = (0, 0);
    for &mistake in singles {
        let findings = findings(&suite, &[mistake])?;
        let is_first = findings.first().is_some_and(|it| blames(it, &[mistake]));
        first += usize::from(is_first);
        innocent += innocent_fails(&findings, &[mistake]);
        if !is_first || innocent_fails(&findings, &[mistake]) > 0 {
            let leading = findings
                .iter()
                .take(4)
                .map(|it| (&it.rules, &it.basis, it.cases.len()));
            println!(
                "{mistake} ({}): {:?}",
                mistake.about().rule,
                Vec::from_iter(leading)
            );
        }
    }
    println!(
        "alone: {first} of {} named first, {innocent} innocent FAIL",
        singles.len()
    );
    if !named.is_empty() {
        return Ok(());
    }

    let mut random = rand_pcg::Pcg64::seed_from_u64(40250);
    let (mut found, mut innocent) = (0, 0);
    for _ in 0..SETS {
        let made = Vec::from_iter(Mistake::ALL.sample(&mut random, SET_SIZE).copied());
        let findings = findings(&suite, &made)?;
        let leading = &findings[..findings.len().min(2 * SET_SIZE)];
        let is_found = |&&mistake: &&Mistake| leading.iter().any(|it| blames(it, &[mistake]));
        found += made.iter().filter(is_found).count();
        innocent += innocent_fails(&findings, &made);
    }
    let made = SETS * SET_SIZE;
    println!("in fives: {found} of {made} in the first ten findings, {innocent} innocent FAIL");
    Ok(())
}
