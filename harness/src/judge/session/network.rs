//! The links of a session: seeded delay, loss and duplication, on the case's clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::format::case::scenario::Peer;

/// Which end of a link.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Authority,
    Peer,
}

/// The link between one peer and the authority.
pub(super) struct Link<'s> {
    settings: &'s Peer,
    authority: End,
    peer: End,
}

/// One end of a link, and the messages that are on their way to it.
struct End {
    is_connected: bool,
    /// How many times it has connected again.
    connection: u32,
    /// Each end has its own, so that one peer's traffic never affects another's.
    random: Pcg32,
    /// By the millisecond of arrival, and then in the order sent.
    in_flight: BTreeMap<(u64, u64), Packet>,
    sent: u64,
}

struct Packet {
    /// The sender's, or nothing if it was disconnected.
    connection: Option<u32>,
    data: Arc<str>,
}

impl End {
    fn new(seed: u32, number: u32) -> Self {
        Self {
            is_connected: true,
            connection: 0,
            random: Pcg32::seed_from_u64(u64::from(seed) << 32 | u64::from(number)),
            in_flight: BTreeMap::new(),
            sent: 0,
        }
    }
}

impl<'s> Link<'s> {
    /// `number` is the peer's place in the case.
    pub fn new(settings: &'s Peer, seed: u32, number: u32) -> Self {
        Self {
            settings,
            authority: End::new(seed, 2 * number),
            peer: End::new(seed, 2 * number + 1),
        }
    }

    /// That end, and then the other.
    fn ends(&mut self, side: Side) -> (&mut End, &mut End) {
        match side {
            Side::Authority => (&mut self.authority, &mut self.peer),
            Side::Peer => (&mut self.peer, &mut self.authority),
        }
    }

    pub fn set_connected(&mut self, side: Side, is_connected: bool) {
        let (end, _) = self.ends(side);
        if is_connected && !end.is_connected {
            end.connection += 1;
        }
        end.is_connected = is_connected;
    }

    /// `tick` is on the sender's clock.
    pub fn send(&mut self, from: Side, now: u64, tick: u32, data: Arc<str>) {
        let settings = self.settings;
        let (sender, receiver) = self.ends(from);
        let covers_tick = |&[first, last]: &[u32; 2]| (first..=last).contains(&tick);
        if settings.outages.iter().any(covers_tick) || receiver.random.random_bool(settings.loss) {
            return;
        }
        let is_duplicated = receiver.random.random_bool(settings.duplicates);
        let copies = if is_duplicated { 2 } else { 1 };
        for _ in 0..copies {
            let delay = settings.latency + receiver.random.random_range(0..=settings.jitter);
            let packet = Packet {
                connection: sender.is_connected.then_some(sender.connection),
                data: data.clone(),
            };
            receiver.sent += 1;
            let place = (now + u64::from(delay), receiver.sent);
            receiver.in_flight.insert(place, packet);
        }
    }

    /// What has arrived by now. A message does not outlive the connection that it was sent on.
    pub fn deliver(&mut self, to: Side, now: u64) -> Vec<Arc<str>> {
        let (end, _) = self.ends(to);
        let mut delivered = Vec::new();
        for (_, packet) in end.in_flight.extract_if(..=(now, u64::MAX), |_, _| true) {
            if end.is_connected && packet.connection == Some(end.connection) {
                delivered.push(packet.data);
            }
        }
        delivered
    }
}
