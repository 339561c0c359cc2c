//! The engine as a process that speaks the protocol.

use std::collections::HashMap;
use std::env;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::resource::script::Defines;
use m2parity_engine::{Mistakes, Name, Spawn, TickInput, TickItem, World};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::{EngineNode, EngineSimulation, WorldOrGame};
use crate::format::case::Order;
use crate::format::greeting::Greeting;
use crate::format::protocol;
use crate::format::protocol::simulation::Control;
use crate::format::protocol::{
    ADDRESS_VARIABLE, Assignment, Complaint, Done, Hello, TOKEN_VARIABLE, TickPlan,
};
use crate::format::trace::{self, Recorder, Tick, Ticks};
use crate::format::{json, limits};
use crate::subject::calls::Reply;
use crate::subject::replication::Nodes;
use crate::suite::Assets;
use crate::{Error, Kind, Result};

/// A case has every tick spelt out, so it is far longer than any line of a trace.
const REQUEST_BYTES: u64 = 1 << 30;
const BUFFER_BYTES: usize = 64 << 10;

/// Answers over TCP if the environment names an address, and otherwise on the standard streams.
pub fn serve(mistakes: Mistakes) -> Result<()> {
    let Ok(address) = env::var(ADDRESS_VARIABLE) else {
        return Server::new(mistakes, io::stdout().lock()).converse(io::stdin().lock(), None);
    };
    let loopback = address
        .parse()
        .ok()
        .filter(|address: &SocketAddr| address.ip().is_loopback());
    let loopback = loopback.ok_or_else(|| {
        Kind::Usage.error(format!(
            "{ADDRESS_VARIABLE} must be a loopback address with a port"
        ))
    })?;
    let stream =
        TcpStream::connect(loopback).and_then(|stream| stream.set_nodelay(true).map(|()| stream));
    let stream =
        stream.map_err(|error| Kind::Io.error(format!("cannot connect to {address}: {error}")))?;
    Server::new(mistakes, &stream).converse(&stream, env::var(TOKEN_VARIABLE).ok())
}

/// The subject's side of the protocol.
pub struct Server<W: Write> {
    mistakes: Mistakes,
    output: BufWriter<W>,
    packs: HashMap<(PathBuf, Defines), Arc<Pack>>,
    simulation: Option<EngineSimulation>,
    nodes: Nodes<EngineNode>,
    /// What each node, or the simulation, has reported so far.
    recorders: HashMap<Name, Recorder>,
}

impl<W: Write> Server<W> {
    /// Answers to `output`, making these known mistakes.
    pub fn new(mistakes: Mistakes, output: W) -> Self {
        let (output, packs, recorders) = (
            BufWriter::with_capacity(BUFFER_BYTES, output),
            HashMap::new(),
            HashMap::new(),
        );
        Self {
            mistakes,
            output,
            packs,
            simulation: None,
            nodes: Nodes::new(),
            recorders,
        }
    }

    /// Greets, and answers until `bye` or the end of the input.
    pub fn converse(mut self, input: impl Read, token: Option<String>) -> Result<()> {
        self.say(&Hello {
            token,
            ..Hello::new(Greeting::of_engine(self.mistakes))
        })?;
        let (mut input, mut line) = (BufReader::with_capacity(BUFFER_BYTES, input), Vec::new());
        loop {
            // Calls come in batches, and their answers go the same way.
            if !input.buffer().contains(&b'\n') {
                self.output.flush().map_err(Error::output)?;
            }
            line.clear();
            let length = (&mut input)
                .take(REQUEST_BYTES)
                .read_until(b'\n', &mut line)
                .map_err(|error| Kind::Io.error(error))?;
            if length as u64 == REQUEST_BYTES {
                return Err(Kind::Protocol.error(format!(
                    "a request is longer than the limit of {} MiB",
                    REQUEST_BYTES >> 20
                )));
            }
            let answered = match line.trim_ascii() {
                [] => Ok(length > 0),
                request => self.answer(request),
            };
            match answered {
                Ok(true) => {}
                Ok(false) => return self.output.flush().map_err(Error::output),
                Err(error) if error.kind == Kind::ClosedPipe => return Err(error),
                Err(error) => self.say(&Complaint {
                    message: error.to_string(),
                })?,
            }
        }
    }

    fn say(&mut self, message: &impl Serialize) -> Result<()> {
        let line = json::to_string(message) + "\n";
        self.output
            .write_all(line.as_bytes())
            .map_err(Error::output)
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
            "begin_simulation" => {
                #[derive(Deserialize)]
                struct Opening {
                    control: Control,
                }
                let (world, Opening { control }) = (self.world(&parse(request)?)?, parse(request)?);
                self.simulation = Some(EngineSimulation {
                    world: WorldOrGame::World(world),
                    control,
                });
                self.begun()?;
            }
            "begin_session" => {
                self.nodes = EngineNode::all(&self.world(&parse(request)?)?, &parse(request)?);
                self.begun()?;
            }
            hook if protocol::simulation::Call::VARIANTS.contains(&hook) => {
                let call: protocol::simulation::Call = parse(request)?;
                let tick = if let protocol::simulation::Call::SimulateTick(inputs) = &call {
                    inputs.tick
                } else {
                    0
                };
                let simulation = self
                    .simulation
                    .as_mut()
                    .ok_or_else(|| Kind::Protocol.error("no simulation has begun"))?;
                let recorder = self.recorders.entry(Name::default()).or_default();
                let answer =
                    answer_call(recorder, tick, |recorder| call.make(simulation, recorder));
                self.output.write_all(&answer).map_err(Error::output)?;
            }
            hook if protocol::replication::Hook::VARIANTS.contains(&hook) => {
                let call: protocol::replication::Call = parse(request)?;
                let recorder = self.recorders.entry(call.node.clone()).or_default();
                let answer = answer_call(recorder, call.tick, |recorder| {
                    call.make(&mut self.nodes, recorder)
                });
                self.output.write_all(&answer).map_err(Error::output)?;
            }
            other => return Err(Kind::Protocol.error(format!("unknown request `{other}`"))),
        }
        Ok(true)
    }

    fn begun(&mut self) -> Result<()> {
        self.recorders.clear();
        self.say(&Done { answer: () })
    }

    fn world(&mut self, assignment: &Assignment) -> Result<World> {
        let folder = assignment
            .pack
            .clone()
            .ok_or_else(|| Kind::Protocol.error("the case has no `pack`"))?;
        let key = (folder, assignment.defines.clone());
        if !self.packs.contains_key(&key) {
            self.packs
                .insert(key.clone(), Assets::open(&key.0, &key.1)?.pack);
        }
        Ok(World::new(
            self.packs[&key].clone(),
            assignment.settings(self.mistakes),
        ))
    }

    fn run(&mut self, assignment: &Assignment) -> Result<()> {
        let world = WorldOrGame::World(self.world(assignment)?);
        trace::write(
            &mut Planned {
                world,
                plans: assignment.ticks.iter(),
                recorder: Recorder::default(),
            },
            &mut self.output,
        )
    }
}

/// The lines that a call writes, and then its `ok` or `error`.
fn answer_call<T: Serialize>(
    recorder: &mut Recorder,
    tick: u32,
    call: impl FnOnce(&mut Recorder) -> Reply<T>,
) -> Vec<u8> {
    recorder.seek(tick.min(limits::TICKS));
    recorder.discard();
    let (reply, mut lines) = (call(recorder), Vec::new());
    recorder.end_tick();
    trace::append_tick(&mut lines, recorder.last_tick());
    match reply {
        Ok(answer) => json::append(&mut lines, &Done { answer }),
        Err(message) => json::append(&mut lines, &Complaint { message }),
    }
    lines.push(b'\n');
    lines
}

fn parse<'a, T: Deserialize<'a>>(request: &'a [u8]) -> Result<T> {
    serde_json::from_slice(request)
        .map_err(|error| Kind::Protocol.error(format!("a bad request: {error}")))
}

struct Planned<'a> {
    world: WorldOrGame,
    plans: std::slice::Iter<'a, TickPlan>,
    recorder: Recorder,
}

impl TickPlan {
    /// Runs the tick on a world, state report included.
    pub fn run(&self, world: &mut World, recorder: &mut Recorder) -> Result<()> {
        let input = tick_input(self.ms, &self.spawns, &self.steps);
        world.tick(input, recorder).map_err(|error| error.fault)?;
        recorder.end_tick();
        Ok(())
    }
}

pub(crate) fn tick_input<'a>(
    milliseconds: u32,
    spawns: &'a [Spawn],
    steps: impl IntoIterator<Item = &'a Order>,
) -> TickInput<impl Iterator<Item = TickItem<'a>>> {
    let step = |order: &'a Order| TickItem::Step(order.actor.as_deref(), &order.action);
    let spawns = spawns.iter().map(TickItem::Spawn);
    TickInput {
        milliseconds,
        items: spawns.chain(steps.into_iter().map(step)),
    }
}

impl Ticks for Planned<'_> {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        let Some(plan) = self.plans.next() else {
            return Ok(None);
        };
        self.recorder.discard();
        let input = tick_input(plan.ms, &plan.spawns, &plan.steps);
        let ran = self.world.tick(input, &mut self.recorder);
        ran.map_err(|error| error.fault)?;
        self.recorder.end_tick();
        Ok(Some(self.recorder.last_tick()))
    }
}
