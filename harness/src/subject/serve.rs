//! The engine as a process that speaks the protocol.

use std::collections::HashMap;
use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::resource::script::Defines;
use m2parity_engine::{Mistakes, World};
use serde::{Deserialize, Serialize};

use super::Greeting;
use super::protocol::{ADDRESS_VARIABLE, Assignment, Complaint, Hello, TOKEN_VARIABLE, TickPlan};
use crate::suite::Assets;
use crate::trace::{self, Recorder, Tick, Ticks};
use crate::{Error, Kind, Result, json};

/// A case has every tick spelt out, so it is far longer than any line of a trace.
const REQUEST_BYTES: u64 = 1 << 30;

/// Answers over TCP if the environment names an address, and otherwise on the standard streams.
pub fn serve(mistakes: Mistakes) -> Result<()> {
    let Ok(address) = env::var(ADDRESS_VARIABLE) else {
        return Server::new(mistakes, io::stdout().lock()).converse(io::stdin().lock(), None);
    };
    let loopback = address.parse().ok().filter(|address: &SocketAddr| address.ip().is_loopback());
    let loopback = loopback
        .ok_or_else(|| Kind::Usage.error(format!("{ADDRESS_VARIABLE} must be a loopback address with a port")))?;
    let stream = TcpStream::connect(loopback).and_then(|stream| stream.set_nodelay(true).map(|()| stream));
    let stream = stream.map_err(|error| Kind::Io.error(format!("cannot connect to {address}: {error}")))?;
    Server::new(mistakes, &stream).converse(BufReader::new(&stream), env::var(TOKEN_VARIABLE).ok())
}

pub struct Server<W> {
    mistakes: Mistakes,
    output: W,
    packs: HashMap<(PathBuf, Defines), Arc<Pack>>,
}

impl<W: Write> Server<W> {
    pub fn new(mistakes: Mistakes, output: W) -> Self {
        Self { mistakes, output, packs: HashMap::new() }
    }

    /// Greets, and answers until `bye` or the end of the input.
    pub fn converse(mut self, mut input: impl BufRead, token: Option<String>) -> Result<()> {
        self.say(&Hello { token, ..Hello::new(Greeting::of_engine()) })?;
        let mut line = Vec::new();
        loop {
            line.clear();
            let length =
                (&mut input).take(REQUEST_BYTES).read_until(b'\n', &mut line).map_err(|error| Kind::Io.error(error))?;
            if length as u64 == REQUEST_BYTES {
                return Err(
                    Kind::Protocol.error(format!("a request is longer than the limit of {} MiB", REQUEST_BYTES >> 20))
                );
            }
            let answered = match line.trim_ascii() {
                [] => Ok(length > 0),
                request => self.answer(request),
            };
            match answered {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error) if error.kind == Kind::ClosedPipe => return Err(error),
                Err(error) => self.say(&Complaint { message: error.to_string() })?,
            }
        }
    }

    fn say(&mut self, message: &impl Serialize) -> Result<()> {
        let line = json::to_string(message) + "\n";
        self.output.write_all(line.as_bytes()).and_then(|()| self.output.flush()).map_err(Error::output)
    }

    /// Says whether the conversation goes on.
    fn answer(&mut self, request: &[u8]) -> Result<bool> {
        /// Read apart from the rest, since serde would otherwise buffer a whole case to find it.
        #[derive(Deserialize)]
        struct Head {
            r#type: String,
        }
        match &*parse::<Head>(request)?.r#type {
            "bye" => return Ok(false),
            "case" => self.run(&parse(request)?)?,
            other => return Err(Kind::Protocol.error(format!("unknown request `{other}`"))),
        }
        Ok(true)
    }

    fn world(&mut self, assignment: &Assignment) -> Result<World> {
        let folder = assignment.pack.clone().ok_or_else(|| Kind::Protocol.error("the case has no `pack`"))?;
        let key = (folder, assignment.defines.clone());
        if !self.packs.contains_key(&key) {
            self.packs.insert(key.clone(), Assets::open(&key.0, &key.1)?.pack);
        }
        Ok(World::new(self.packs[&key].clone(), assignment.settings(self.mistakes)))
    }

    fn run(&mut self, assignment: &Assignment) -> Result<()> {
        let world = self.world(assignment)?;
        trace::write(
            &mut Planned { world, plans: assignment.ticks.iter(), recorder: Recorder::default() },
            &mut self.output,
        )
    }
}

fn parse<'a, T: Deserialize<'a>>(request: &'a [u8]) -> Result<T> {
    serde_json::from_slice(request).map_err(|error| Kind::Protocol.error(format!("a bad request: {error}")))
}

struct Planned<'a> {
    world: World,
    plans: std::slice::Iter<'a, TickPlan>,
    recorder: Recorder,
}

impl TickPlan {
    /// Runs the tick on a world, state report included.
    pub fn run(&self, world: &mut World, recorder: &mut Recorder) -> Result<()> {
        world.begin_tick(self.ms);
        self.spawns.iter().try_for_each(|spawn| world.spawn(spawn, recorder))?;
        self.steps.iter().try_for_each(|step| world.apply(step.actor.as_deref(), &step.action, recorder))?;
        world.end_tick(recorder)?;
        world.report(recorder);
        recorder.end_tick();
        Ok(())
    }
}

impl Ticks for Planned<'_> {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        let Some(plan) = self.plans.next() else { return Ok(None) };
        self.recorder.discard();
        plan.run(&mut self.world, &mut self.recorder)?;
        Ok(Some(self.recorder.last_tick()))
    }
}
