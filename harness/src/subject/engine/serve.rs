//! The engine as a process that speaks the protocol.

use std::borrow::Cow;
use std::collections::HashMap;
use std::env;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::resource::script::Defines;
use m2parity_engine::{Mistakes, Name, Roster, Spawn, TickInput, TickItem, World};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::bytes_only::PacketReader;
use super::{EngineNode, EngineSimulation, WorldOrGame};
use crate::format::case::Order;
use crate::format::greeting::{Aid, Greeting};
use crate::format::protocol;
use crate::format::protocol::simulation::Control;
use crate::format::protocol::{
    ADDRESS_VARIABLE, Assignment, Character, Complaint, Done, Hello, TOKEN_VARIABLE, TickPlan,
};
use crate::format::trace::{self, Recorder, Sends, Tick, Ticks};
use crate::format::{json, limits};
use crate::subject::calls::Reply;
use crate::subject::replication::Nodes;
use crate::suite::Assets;
use crate::{Error, Kind, Result};

/// A case has every tick spelt out, so it is far longer than any line of a trace.
const REQUEST_BYTES: u64 = 1 << 30;
const BUFFER_BYTES: usize = 64 << 10;

/// Answers over TCP if the environment names an address, and otherwise on the standard streams.
pub fn serve(mistakes: Mistakes, bytes_only: bool) -> Result<()> {
    let Ok(address) = env::var(ADDRESS_VARIABLE) else {
        let server = Server::new(mistakes, io::stdout().lock()).bytes_only(bytes_only);
        return server.converse(io::stdin().lock(), None);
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
    let server = Server::new(mistakes, &stream).bytes_only(bytes_only);
    server.converse(&stream, env::var(TOKEN_VARIABLE).ok())
}

/// The subject's side of the protocol.
pub struct Server<W: Write> {
    mistakes: Mistakes,
    /// Only if it knows packets by their bytes alone, in both directions.
    packet_reader: Option<PacketReader>,
    output: BufWriter<W>,
    packs: HashMap<(PathBuf, Defines), Arc<Pack>>,
    simulation: Option<EngineSimulation>,
    /// As [`Self::roster_for_sends`] gave it for the simulation.
    simulated_roster: Option<Arc<Roster>>,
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
            packet_reader: None,
            output,
            packs,
            simulation: None,
            simulated_roster: None,
            nodes: Nodes::new(),
            recorders,
        }
    }

    /// Whether it asks for the aid `wire`, reads only a packet's bytes, and answers with bytes.
    pub fn bytes_only(mut self, bytes_only: bool) -> Self {
        self.packet_reader = bytes_only.then(PacketReader::default);
        self
    }

    /// Greets, and answers until `bye` or the end of the input.
    pub fn converse(mut self, input: impl Read, token: Option<String>) -> Result<()> {
        let mut greeting = Greeting::of_engine(self.mistakes);
        if self.packet_reader.is_some() {
            greeting.capabilities.aids.insert(Aid::Wire);
        }
        self.say(&Hello {
            token,
            ..Hello::new(greeting)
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
                request => self
                    .decode(request)
                    .and_then(|request| self.answer(&request)),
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

    fn decode<'a>(&mut self, request: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let Some(reader) = &mut self.packet_reader else {
            return Ok(request.into());
        };
        let mut request = parse(request)?;
        reader.decode(&mut request)?;
        Ok(request.to_string().into_bytes().into())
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
                let (world, Opening { control }) = (self.start(&parse(request)?)?, parse(request)?);
                self.simulated_roster = self.roster_for_sends(&world);
                self.simulation = Some(EngineSimulation { world, control });
                self.begun()?;
            }
            "begin_session" => {
                let assignment: Assignment = parse(request)?;
                let world = World::new(self.pack(&assignment)?, assignment.settings(self.mistakes));
                self.nodes = EngineNode::all(&world, &parse(request)?);
                self.begun()?;
            }
            hook if protocol::simulation::Call::VARIANTS.contains(&hook) => {
                let call: protocol::simulation::Call = parse(request)?;
                let (tick, server_time) = match &call {
                    protocol::simulation::Call::SimulateTick(it) => (it.tick, it.server_time),
                    _ => (0, None),
                };
                let simulation = self
                    .simulation
                    .as_mut()
                    .ok_or_else(|| Kind::Protocol.error("no simulation has begun"))?;
                let recorder = self.recorders.entry(Name::default()).or_default();
                recorder.sends = sends(&self.simulated_roster, server_time);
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

    fn pack(&mut self, assignment: &Assignment) -> Result<Arc<Pack>> {
        let folder = assignment
            .pack
            .clone()
            .ok_or_else(|| Kind::Protocol.error("the case has no `pack`"))?;
        let key = (folder, assignment.defines.clone());
        if !self.packs.contains_key(&key) {
            self.packs
                .insert(key.clone(), Assets::open(&key.0, &key.1)?.pack);
        }
        Ok(self.packs[&key].clone())
    }

    fn start(&mut self, assignment: &Assignment) -> Result<WorldOrGame> {
        let (pack, settings) = (self.pack(assignment)?, assignment.settings(self.mistakes));
        let characters = assignment.characters.iter().map(Character::entry);
        Ok(WorldOrGame::new(pack, settings, characters.collect())?)
    }

    /// The characters, if what is sent about them is to be written as bytes.
    fn roster_for_sends(&self, world: &WorldOrGame) -> Option<Arc<Roster>> {
        match (world, &self.packet_reader) {
            (WorldOrGame::Game(game), Some(_)) => Some(game.roster().clone().into()),
            _ => None,
        }
    }

    fn run(&mut self, assignment: &Assignment) -> Result<()> {
        let world = self.start(assignment)?;
        let mut ticks = Planned {
            roster_for_sends: self.roster_for_sends(&world),
            world,
            plans: assignment.ticks.iter(),
            recorder: Recorder::default(),
        };
        trace::write(&mut ticks, &mut self.output)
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

fn sends(roster: &Option<Arc<Roster>>, server_time: Option<u32>) -> Sends {
    let encoding = roster.clone().zip(server_time);
    encoding.map_or(Sends::Keep, |(roster, time)| Sends::Encode(roster, time))
}

fn parse<'a, T: Deserialize<'a>>(request: &'a [u8]) -> Result<T> {
    serde_json::from_slice(request)
        .map_err(|error| Kind::Protocol.error(format!("a bad request: {error}")))
}

struct Planned<'a> {
    world: WorldOrGame,
    roster_for_sends: Option<Arc<Roster>>,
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
        self.recorder.sends = sends(&self.roster_for_sends, plan.server_time);
        let input = tick_input(plan.ms, &plan.spawns, &plan.steps);
        let ran = self.world.tick(input, &mut self.recorder);
        ran.map_err(|error| error.fault)?;
        self.recorder.end_tick();
        Ok(Some(self.recorder.last_tick()))
    }
}
