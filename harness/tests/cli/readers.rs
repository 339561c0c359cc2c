//! Each reader that we wrote, as a function of any bytes.
//! The fuzzer and the seeded tests share them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use m2parity::Kind;
use m2parity::case::CaseFile;
use m2parity::compare::Strictness;
use m2parity::engine::resource::{
    Files, KnownClip, Listed, Model, Pack, ProjectileData, gr2, parse_sounds, script,
};
use m2parity::engine::{Action, CharacterEntry, Mistakes, Motion, Roster, Spawn, Vec3, World};
use m2parity::internals::{Comparison, Hello, Lines, Performance, Reader, Server, Suite, wire};
use m2parity::trace::Recorder;

#[path = "aligner.rs"]
mod aligner;

pub type Read = fn(&[u8]);

pub const ALL: [(&str, Read); 11] = [
    ("text", text),
    ("motlist", motlist),
    ("script", script),
    ("gr2", gr2),
    ("clips", clips),
    ("archives", archives),
    ("trace", trace),
    ("protocol", protocol),
    ("case", case),
    ("wire", wire),
    ("aligner", aligner::align),
];

/// A pack of one race, number 101, with its files in the top folder.
struct Tiny([(&'static str, Vec<u8>); 4]);

impl Files for Tiny {
    fn list(&self, _: &Path) -> io::Result<Vec<Listed>> {
        Ok(self
            .0
            .iter()
            .map(|(name, _)| Listed {
                name: name.into(),
                is_folder: false,
            })
            .collect())
    }

    fn read(&self, file: &Path, _: u64) -> io::Result<Vec<u8>> {
        Ok(self
            .0
            .iter()
            .find(|(name, _)| file == Path::new(name))
            .ok_or(io::ErrorKind::NotFound)?
            .1
            .clone())
    }

    fn locate(&self, path: &Path) -> PathBuf {
        path.into()
    }
}

/// Loads the files and has two actors fight with them, so that odd numbers reach the rules too.
fn fight(motion: &[u8], motion_list: &[u8]) {
    let model = include_bytes!("../../../cases/assets/lab/root/fighter.msm");
    let files = [
        ("npclist.txt", &b"101\t#/"[..]),
        ("shape.msm", model),
        ("motlist.txt", motion_list),
        ("a.msa", motion),
    ];
    let pack = Pack::new(
        Tiny(files.map(|(name, bytes)| (name, bytes.into()))),
        Default::default(),
        Default::default(),
    );
    let (mut world, mut recorder) = (
        World::new(pack.into(), Default::default()),
        Recorder::default(),
    );
    let mut run = || {
        for tick in 0..8 {
            world.begin_tick(90);
            if tick == 0 {
                world.spawn(&Spawn::new("a", 101), &mut recorder)?;
                world.spawn(
                    &Spawn {
                        team: 0,
                        at: Vec3::new(0.0, -100.0, 0.0),
                        ..Spawn::new("b", 101)
                    },
                    &mut recorder,
                )?;
                world.apply(
                    Some("a"),
                    &Action::Combo {
                        motion: Motion::NORMAL_ATTACK,
                        facing: 0.0,
                    },
                    &mut recorder,
                )?;
            }
            world.end_tick(&mut recorder)?;
            world.report(&mut recorder);
        }
        world.apply(
            None,
            &Action::DescribeMotion {
                file: "a.msa".into(),
            },
            &mut recorder,
        )
    };
    _ = run();
}

fn text(input: &[u8]) {
    _ = (
        Model::parse(input),
        parse_sounds(input),
        ProjectileData::parse(input),
    );
    fight(
        input,
        b"GENERAL WAIT a.msa 100\nGENERAL NORMAL_ATTACK a.msa 100",
    );
}

fn motlist(input: &[u8]) {
    fight(b"MotionFileName a.gr2\nMotionDuration 0.3", input);
}

fn script(input: &[u8]) {
    let source = |name: &str| script::Source {
        path: name.into(),
        bytes: input.into(),
    };
    _ = script::evaluate(
        source("playersettingmodule.py"),
        &|module| (module == "emotion").then(|| source("emotion.py")),
        &Default::default(),
    );
}

fn gr2(input: &[u8]) {
    _ = gr2::clip(input);
}

/// A list that can be read can be changed, or else is left alone, and loses no other clip.
fn clips(input: &[u8]) {
    use m2parity::internals::{parse_clips as parse, with_changes};
    let (text, file) = (String::from_utf8_lossy(input), Path::new("clips.yaml"));
    let Ok(mut listed) = parse(&text, file) else {
        return;
    };
    let paths = listed
        .keys()
        .min()
        .cloned()
        .into_iter()
        .chain(["new.gr2".into()]);
    let changes = BTreeMap::from_iter(paths.map(|path| (path, KnownClip::LengthOnly(0.5))));
    if let Ok(changed) = with_changes(&text, &changes, file) {
        listed.extend(changes);
        assert_eq!(parse(&changed, file).ok(), Some(listed));
    }
}

/// The input is both a pack's `Index` and a path that is looked up in it.
fn archives(input: &[u8]) {
    let files = ["Index", "a.gr2", "a.msa", "npclist.txt"].map(|name| (name, input.into()));
    let pack = Pack::new(Tiny(files), Default::default(), Default::default());
    let path = String::from_utf8_lossy(input);
    _ = (pack.rival_copies(&path), pack.known_clip(&path));
}

/// A trace that can be read agrees with itself, also after it is written and read again.
fn trace(input: &[u8]) {
    let read = |bytes: &[u8]| Reader::new(&mut Lines::new(bytes, Kind::Trace, None)).into_trace();
    let Some(trace) = read(input).ok().filter(|trace| trace.ticks < 10_000) else {
        return;
    };
    let again = read(&trace.to_jsonl()).expect("we can read what we write");
    for strictness in [Strictness::Exact, Strictness::Gameplay] {
        assert_eq!(
            Comparison::whole(strictness.into()).run(&mut trace.walk(), &mut again.walk()),
            Ok(None)
        );
    }
    trace.spans();
}

/// Both ends: a subject's greeting and answer, and the requests that `serve` takes.
fn protocol(input: &[u8]) {
    _ = Hello::parse(&String::from_utf8_lossy(input));
    _ = Reader::in_stream(&mut Lines::new(input, Kind::Protocol, None)).into_trace();
    // A request names its pack, which must stay the lab.
    let requests = input.split(|&byte| byte == b'\n').map(|line| {
        match serde_json::from_slice::<serde_json::Value>(line) {
            Ok(mut request) if request.is_object() => {
                confine(&mut request);
                request.to_string().into_bytes()
            }
            _ => line.into(),
        }
    });
    _ = Server::new(Mistakes::NONE, io::sink())
        .converse(&requests.collect::<Vec<_>>().join(&b'\n')[..], None);
}

fn confine(request: &mut serde_json::Value) {
    for (key, value) in request.as_object_mut().into_iter().flatten() {
        if key == "pack" {
            *value = "cases/assets/lab".into()
        } else {
            confine(value)
        }
    }
}

fn case(input: &[u8]) {
    static SUITE: LazyLock<Suite> = LazyLock::new(|| Suite::built_in(Default::default()).unwrap());
    let Ok(file) = CaseFile::parse("fuzz", "fuzz.yaml", String::from_utf8_lossy(input).into())
    else {
        return;
    };
    let Ok(assets) = SUITE.assets(&file) else {
        return;
    };
    let mut performance = Performance::new(&file, assets.pack.clone(), Mistakes::NONE);
    let mut recorder = Recorder::default();
    _ = (0..100).try_for_each(|_| performance.tick(&mut recorder).map(drop));
}

/// A packet that can be read is read the same after it is written again.
fn wire(input: &[u8]) {
    let mut entries = [("hero", 0), ("wolf", 101)].map(|it| CharacterEntry::new(it.0, it.1, 0, 0));
    entries[0].main = true;
    let mut roster = Roster::new(entries.into()).unwrap();
    _ = wire::from_hex(&String::from_utf8_lossy(input));
    _ = wire::decode_sent(input, &roster, |packet| {
        let bytes = wire::encode_sent(&packet, &roster, 0);
        wire::decode_sent(&bytes, &roster, |again| assert_eq!(again, packet)).unwrap();
    });
    if let Ok((actor, action)) = wire::decode_received(input, &roster, 0)
        && roster.complete(Some(&actor), &action).is_ok()
    {
        let bytes = wire::encode_received(&actor, &action, &roster, 0);
        let again = wire::decode_received(&bytes, &roster, 0);
        assert_eq!(again, Ok((actor, action)));
    }
}
