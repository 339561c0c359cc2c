//! The links of a session: seeded delay, loss and duplication, on the case's clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::format::case::scenario::Peer;

/// One direction of one peer's link.
/// Each has its own generator, so that one peer's traffic never affects another's.
pub(super) struct Wire<'s> {
    peer: &'s Peer,
    random: Pcg32,
    /// By the millisecond of arrival, and then in the order sent.
    in_flight: BTreeMap<(u64, u64), (Connection, Arc<str>)>,
    sent: u64,
}

/// How many times an end has connected, or nothing while it is disconnected.
pub(super) type Connection = Option<u32>;

impl<'s> Wire<'s> {
    pub fn new(peer: &'s Peer, seed: u32, number: u32) -> Self {
        let random = Pcg32::seed_from_u64(u64::from(seed) << 32 | u64::from(number));
        Self {
            peer,
            random,
            in_flight: BTreeMap::new(),
            sent: 0,
        }
    }

    /// `tick` and `connection` are the sender's.
    pub fn send(&mut self, now: u64, tick: u32, connection: Connection, data: Arc<str>) {
        let &Peer {
            latency,
            jitter,
            loss,
            duplicates,
            ref outages,
            ..
        } = self.peer;
        if outages
            .iter()
            .any(|&[first, last]| (first..=last).contains(&tick))
            || self.random.random_bool(loss)
        {
            return;
        }
        for _ in 0..=u8::from(self.random.random_bool(duplicates)) {
            let arrival = now + u64::from(latency + self.random.random_range(0..=jitter));
            self.sent += 1;
            self.in_flight
                .insert((arrival, self.sent), (connection, data.clone()));
        }
    }

    /// What has arrived by now. A message does not outlive the connection that it was sent on.
    pub fn deliver(&mut self, now: u64, connection: Connection) -> impl Iterator<Item = Arc<str>> {
        let arrived = self.in_flight.extract_if(..=(now, u64::MAX), |_, _| true);
        arrived.filter_map(move |(_, (sent_on, data))| {
            (connection.is_some() && sent_on == connection).then_some(data)
        })
    }
}
