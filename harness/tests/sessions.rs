//! Random play on bad links: once inputs stop, every peer equals the authority (sync.converge).

use m2parity::case::CaseFile;
use m2parity::compare::Strictness;
use m2parity::engine::Mistakes;
use m2parity::internals::{Session, Suite};
use m2parity::subject::{Capabilities, Engine, Job};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

const PEERS: [&str; 4] = ["ann", "bob", "cat", "dan"];
const INPUTS: [&str; 8] = [
    "combo_input",
    "combo_input, facing: 180",
    "attack, facing: 90",
    "use_skill, motion: SKILL_20, skill: 20",
    "move",
    "stop",
    "knock_back, to: [300, 300]",
    "set_target, target: ann",
];

/// Four players in reach of each other.
/// `disturbed` adds changes of view and of control, and a reconnection.
fn session(seed: u32, disturbed: bool) -> CaseFile {
    let random = &mut Pcg32::seed_from_u64(seed.into());
    let (mut actors, mut peers, mut roles, mut steps, mut expect) =
        <(String, String, String, String, String)>::default();
    for (team, peer) in PEERS.iter().enumerate() {
        let [x, y] = [(); 2].map(|()| random.random_range(-100..100));
        actors += &format!(
            "{{ id: {peer}, race: 0, team: {team}, mode: ONEHAND_SWORD, at: [{x}, {y}, 0] }},"
        );
        peers += &format!("{{ id: {peer}, latency: 150, jitter: 30, loss: 0.1 }},");
        roles += &format!("{peer}: {{ control: {peer} }},");
        steps += &format!(
            "{{ tick: {}, do: publish, peer: {peer} }},",
            random.random_range(0..4)
        );
        for _ in 0..2 {
            let (tick, input) = (random.random_range(24..34), INPUTS.choose(random).unwrap());
            steps += &format!(
                "{{ tick: {tick}, node: {peer}, do: input, step: {{ actor: {peer}, do: {input} \
                 }} }},"
            );
        }
        if disturbed {
            let (tick, other) = (random.random_range(5..30), PEERS.choose(random).unwrap());
            steps += &format!(
                "{{ tick: {tick}, do: set_visible, actor: {other}, peer: {peer}, value: false }},
                 {{ tick: 36, do: set_visible, actor: {other}, peer: {peer}, value: true }},
                 {{ tick: {tick}, do: set_var, actor: {peer}, name: mark,
                    value: {{ int: {tick} }} }},"
            );
            if random.random_bool(0.3) {
                steps += &format!(
                    "{{ tick: {tick}, do: set_control, actor: {peer}, peer: null }},
                     {{ tick: {tick}, do: disconnect, peer: {peer} }},
                     {{ tick: 32, do: connect, peer: {peer} }},
                     {{ tick: 32, do: publish, peer: {peer} }},"
                );
            }
        }
        expect += &format!("{{ node: {peer}, tick: 79, matches: authority }},");
    }
    let text = format!(
        "{{ title: random play, assets: lab, seed: {seed}, ticks: 80, actors: [{actors}], \
         expect: [{expect}],
            sync: {{ peers: [{peers}], actors: {{ {roles} }}, steps: [{steps}] }} }}"
    );
    CaseFile::parse("random", format!("session {seed}"), text).unwrap()
}

fn converge(sessions: u32, disturbed: bool) {
    let assets = Suite::built_in(Default::default())
        .unwrap()
        .assets_named("lab")
        .unwrap();
    (1..=sessions).into_par_iter().for_each(|seed| {
        let file = &session(seed, disturbed);
        let (job, scenario) = (
            Job {
                case: file,
                assets: &assets,
            },
            file.case.sync.as_ref().unwrap(),
        );
        let session = Session::run(&mut Engine::new(Mistakes::NONE), job, scenario)
            .unwrap()
            .unwrap();
        let results =
            session.check_expectations(file, &Capabilities::all(), Strictness::Exact.into());
        assert_eq!(
            (results.judged, results.failure),
            (PEERS.len(), None),
            "seed {seed}"
        );
        // Agreement would be easy if nothing had happened.
        if seed % 50 == 0 && !disturbed {
            assert!(
                session
                    .merged()
                    .records
                    .iter()
                    .any(|line| line.json.contains("correction")),
                "seed {seed}"
            );
        }
    });
}

#[test]
fn a_thousand_sessions_of_four_peers_converge() {
    converge(1000, false);
}

#[test]
fn sessions_converge_through_changes_of_view_and_reconnections() {
    converge(100, true);
}
