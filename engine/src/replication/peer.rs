//! A node that shows the authority's worlds, ahead of its word.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

use super::link::{Change, Link};
use super::replica::Replica;
use super::screen::Screen;
use super::{Audience, Error, Input, Packet, Smoothing, Update, View};
use crate::resource::Pack;
use crate::{Action, Name, Observer};

/// It counts the same ticks as the authority, and should run far enough ahead that its inputs arrive in time.
pub struct Peer {
    name: Name,
    pack: Arc<Pack>,
    smoothing: Smoothing,
    /// Of every tick so far, in milliseconds.
    lengths: Vec<u32>,
    /// How many ticks have been run as the authority ran them.
    confirmed_ticks: u32,
    connection: Option<Connection>,
    screen: Screen,
}

#[derive(Default)]
struct Connection {
    link: Link<Input>,
    owes_acknowledgement: bool,
    /// Its inputs that are not settled yet, with their numbers.
    pending: Vec<(u32, Input)>,
    inbox: VecDeque<Update>,
    /// Of how many ticks the inbox has all.
    known_ticks: u32,
    replicas: BTreeMap<Name, Replica>,
}

impl Peer {
    /// It starts connected, with no world.
    pub fn new(name: Name, pack: Arc<Pack>, smoothing: Smoothing) -> Self {
        let (connection, screen) = (Some(Connection::default()), Screen::default());
        Self {
            name,
            pack,
            smoothing,
            lengths: Vec::new(),
            confirmed_ticks: 0,
            connection,
            screen,
        }
    }

    /// False if it is connected already.
    pub fn connect(&mut self) -> bool {
        self.connection.is_none() && self.connection.replace(Connection::default()).is_none()
    }

    /// Lets go of everything (sync.disconnect). False if it is not connected.
    pub fn disconnect(&mut self, audience: &mut impl Audience) -> bool {
        let Some(connection) = self.connection.take() else {
            return false;
        };
        connection
            .replicas
            .into_values()
            .for_each(|replica| replica.close(&mut self.screen.facing(audience)));
        true
    }

    /// Asks for a step in the coming tick. False if it is not connected.
    pub fn input(&mut self, actor: Name, action: Action, owner: Option<Name>) -> bool {
        let Some(Connection { link, pending, .. }) = &mut self.connection else {
            return false;
        };
        let input = Input {
            tick: self.lengths.len() as u32,
            actor,
            action,
            owner,
        };
        pending.push((link.count(), input.clone()));
        link.push(input);
        true
    }

    pub fn receive(&mut self, packet: Packet<Update>) {
        let Some(connection) = &mut self.connection else {
            return;
        };
        connection.owes_acknowledgement |= !packet.items.is_empty();
        let ticks = packet.ticks;
        if let Some(updates) = connection.link.accept(packet) {
            connection
                .inbox
                .extend(updates.into_iter().map(|(_, update)| update));
            connection.known_ticks = connection.known_ticks.max(ticks);
        }
    }

    /// Takes in what the authority has said, and then predicts a tick.
    pub fn advance(
        &mut self,
        milliseconds: u32,
        audience: &mut impl Audience,
    ) -> Result<(), Error> {
        let (now, audience) = (self.lengths.len() as u32, &mut self.screen.facing(audience));
        self.lengths.push(milliseconds);
        let Some(connection) = &mut self.connection else {
            return Ok(());
        };
        while self.confirmed_ticks < connection.known_ticks.min(now) {
            let tick = self.confirmed_ticks;
            connection.confirm((tick, self.lengths[tick as usize]), &self.pack, audience)?;
            self.confirmed_ticks += 1;
        }
        for replica in connection.replicas.values_mut() {
            replica.predict(&self.lengths, (&self.name, &connection.pending), audience)?;
            replica.smooth(self.smoothing, milliseconds as f32 / 1000.0);
        }
        Ok(())
    }

    /// Its packet for the authority, if it has anything to say. To be taken once after each tick.
    pub fn send(&mut self) -> Option<Packet<Input>> {
        let connection = self.connection.as_mut()?;
        let (packet, _) = connection.link.packet();
        (mem::take(&mut connection.owes_acknowledgement) || !packet.items.is_empty())
            .then_some(packet)
    }

    /// Reports every actor's state, and gives the rest of what there is to see.
    pub fn show(&mut self, observer: &mut impl Observer) -> View {
        let replicas = self
            .connection
            .iter_mut()
            .flat_map(|connection| &mut connection.replicas);
        replicas
            .map(|(name, replica)| (name.clone(), replica.show(observer)))
            .collect()
    }
}

impl Connection {
    fn confirm(
        &mut self,
        time: (u32, u32),
        pack: &Arc<Pack>,
        audience: &mut impl Audience,
    ) -> Result<(), Error> {
        let tick = time.0;
        // An input of its own was predicted for this tick, and has yet to turn out right.
        let was_predicted = self
            .pending
            .first()
            .is_some_and(|(_, input)| input.tick <= tick);
        let mut has_settled = false;
        while let Some(Update { change, .. }) =
            self.inbox.pop_front_if(|update| update.tick <= tick)
        {
            match change {
                Change::Frame(world, frame) => {
                    let join = |world: &Name| Replica::new(world.clone(), pack.clone(), audience);
                    self.replicas
                        .entry(world)
                        .or_insert_with_key(join)
                        .confirm(time, Some(frame), audience)?;
                }
                Change::Withdrawn(world) => {
                    _ = self
                        .replicas
                        .remove(&world)
                        .map(|replica| replica.close(audience))
                }
                Change::Settled(settled) => {
                    self.pending.retain(|&(number, _)| number != settled);
                    has_settled = true;
                }
            }
        }
        for replica in self.replicas.values_mut() {
            replica.is_stale |= was_predicted || has_settled;
            if replica.confirmed_ticks == tick {
                replica.confirm(time, None, audience)?;
            }
        }
        Ok(())
    }
}
