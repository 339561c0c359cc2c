//! A node that shows the authority's worlds, ahead of its word.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

use crate::effects::RunningEffects;
use crate::link::{Change, Link};
use crate::replica::Replica;
use crate::{Audience, Error, Input, Packet, Smoothing, Update, View};
use m2parity_engine::resource::Pack;
use m2parity_engine::{Action, Name, Observer};

/// The most ticks that a peer may be ahead of the authority's word: about half an hour.
pub const MAX_UNCONFIRMED: usize = 100_000;

/// It counts the same ticks as the authority, and should run far enough ahead that its inputs
/// arrive in time.
pub struct Peer {
    name: Name,
    pack: Arc<Pack>,
    smoothing: Smoothing,
    /// How many ticks have been run as the authority ran them.
    confirmed_ticks: u32,
    /// Of each tick after those, in milliseconds.
    lengths: VecDeque<u32>,
    connection: Option<Connection>,
    effects: RunningEffects,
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
        let (connection, effects) = (Some(Connection::default()), RunningEffects::default());
        Self {
            name,
            pack,
            smoothing,
            lengths: VecDeque::new(),
            confirmed_ticks: 0,
            connection,
            effects,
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
            .for_each(|replica| replica.close(&mut self.effects.tracking(audience)));
        true
    }

    /// Asks for a step in the coming tick. False if it is not connected.
    pub fn input(&mut self, actor: Name, action: Action, owner: Option<Name>) -> bool {
        let Some(Connection { link, pending, .. }) = &mut self.connection else {
            return false;
        };
        let input = Input {
            tick: self.confirmed_ticks + self.lengths.len() as u32,
            actor,
            action,
            owner,
        };
        pending.push((link.count(), input.clone()));
        link.push(input);
        true
    }

    /// Takes a packet from the authority.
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
        if self.lengths.len() == MAX_UNCONFIRMED {
            if self.connection.is_some() {
                return Err(Error::AuthoritySilent);
            }
            // No later connection will tell of a tick as old as this.
            self.lengths.pop_front();
            self.confirmed_ticks += 1;
        }
        let now = self.confirmed_ticks + self.lengths.len() as u32;
        self.lengths.push_back(milliseconds);
        let Some(connection) = &mut self.connection else {
            return Ok(());
        };
        let audience = &mut self.effects.tracking(audience);
        while self.confirmed_ticks < connection.known_ticks.min(now)
            && let Some(length) = self.lengths.pop_front()
        {
            let tick = self.confirmed_ticks;
            self.confirmed_ticks += 1;
            connection.confirm((tick, length), &self.pack, audience)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Authority, News};
    use m2parity_engine::resource::Folder;

    struct Nobody;

    impl Observer for Nobody {}

    impl Audience for Nobody {
        fn news(&mut self, _: Option<&str>, _: &News) {}
    }

    fn peer() -> Peer {
        let pack = Pack::new(
            Folder("none".into()),
            Default::default(),
            Default::default(),
        );
        Peer::new("ann".into(), pack.into(), Smoothing::default())
    }

    #[test]
    fn it_keeps_only_the_lengths_of_unconfirmed_ticks() {
        let (mut peer, mut authority) = (peer(), Authority::default());
        authority.connect(&peer.name);
        for _ in 0..1000 {
            authority.advance(17, &mut Nobody).unwrap();
            peer.advance(17, &mut Nobody).unwrap();
            peer.receive(authority.send().remove(0).1);
        }
        assert_eq!((peer.confirmed_ticks, peer.lengths.len()), (999, 1));
    }

    #[test]
    fn it_stops_at_the_limit_while_connected_and_forgets_once_it_is_not() {
        let mut peer = peer();
        let ran = (0..).take_while(|_| peer.advance(17, &mut Nobody).is_ok());
        assert_eq!(ran.count(), MAX_UNCONFIRMED);
        peer.disconnect(&mut Nobody);
        peer.advance(17, &mut Nobody).unwrap();
        assert_eq!(peer.lengths.len(), MAX_UNCONFIRMED);
    }
}
