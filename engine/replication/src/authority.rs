//! The node that decides.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::effects::RunningEffects;
use crate::feed::Feed;
use crate::link::{Change, Edit, Extras, Link, check_step, run_tick};
use crate::{Audience, Error, Figure, Input, News, Packet, Update, Var, View, find};
use m2parity_engine::{
    Action, Fault, Name, Observer, Record, Spawn, UnknownName, Vec3, Verb, World,
};

/// Updates that are not acknowledged yet are sent again this often, and with every new one.
const RESEND_TICKS: u32 = 4;

/// Where a new actor goes, and whose it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Placement {
    /// The world that it spawns in.
    pub world: Name,
    /// The peer whose inputs it takes.
    pub control: Option<Name>,
    /// It is never sent to any peer.
    pub local: bool,
}

/// Everything but [`Self::advance`] prepares the coming tick.
#[derive(Default)]
pub struct Authority {
    tick: u32,
    worlds: BTreeMap<Name, Hosted>,
    members: BTreeMap<Name, Member>,
    /// The peers that are connected.
    clients: BTreeMap<Name, Client>,
    effects: RunningEffects,
}

struct Hosted {
    world: World,
    /// For the coming tick.
    edits: Vec<Edit>,
}

/// An actor, as of the edits so far.
struct Member {
    spawn: Spawn,
    world: Name,
    local: bool,
    extras: Extras,
    hidden_from: BTreeSet<Name>,
}

#[derive(Default)]
struct Client {
    link: Link<Update>,
    /// How many updates have been sent at least once.
    sent: u32,
    feeds: BTreeMap<Name, Feed>,
    /// Inputs that came before their tick, with their numbers.
    waiting: Vec<(u32, Input)>,
}

impl Authority {
    /// The worlds must be empty.
    pub fn new(worlds: impl IntoIterator<Item = (Name, World)>) -> Self {
        let hosted = worlds.into_iter().map(|(name, world)| {
            (
                name,
                Hosted {
                    world,
                    edits: Vec::new(),
                },
            )
        });
        Self {
            worlds: hosted.collect(),
            ..Self::default()
        }
    }

    /// False if it is connected already.
    pub fn connect(&mut self, peer: &Name) -> bool {
        !self.clients.contains_key(peer)
            && self
                .clients
                .insert(peer.clone(), Client::default())
                .is_none()
    }

    /// The peer's actors leave with it (sync.disconnect). False if it is not connected.
    pub fn disconnect(&mut self, peer: &Name) -> Result<bool, Error> {
        let own = self
            .members
            .iter()
            .filter(|(_, member)| member.extras.controller.as_ref() == Some(peer));
        for actor in Vec::from_iter(own.map(|(actor, _)| actor.clone())) {
            self.step(&actor, &Action::Despawn {})?;
        }
        Ok(self.clients.remove(peer).is_some())
    }

    /// False if the peer has it already (sync.publish), or is not connected.
    pub fn publish(&mut self, world: &Name, peer: &str) -> Result<bool, Error> {
        find(&mut self.worlds, "world", world)?;
        let lacking = self
            .clients
            .get_mut(peer)
            .filter(|client| !client.feeds.contains_key(world));
        Ok(lacking
            .map(|client| client.feeds.insert(world.clone(), Feed::default()))
            .is_some())
    }

    /// False if the peer does not have it.
    pub fn withdraw(&mut self, world: &Name, peer: &str) -> bool {
        self.clients
            .get_mut(peer)
            .is_some_and(|client| client.withdraw(world, self.tick))
    }

    /// Withdraws a world from everyone and ends it (sync.dispose). False if there is no such world.
    pub fn dispose(&mut self, world: &Name, audience: &mut impl Audience) -> bool {
        let Some(hosted) = self.worlds.remove(world) else {
            return false;
        };
        self.members.retain(|_, member| member.world != *world);
        self.clients
            .values_mut()
            .for_each(|client| _ = client.withdraw(world, self.tick));
        hosted.world.actors().for_each(|actor| {
            self.effects
                .tracking(audience)
                .record(Some(actor), &Record::Despawn)
        });
        true
    }

    /// A new actor, from the coming tick on.
    pub fn spawn(
        &mut self,
        spawn: &Spawn,
        Placement {
            world,
            control,
            local,
        }: Placement,
    ) -> Result<(), Error> {
        if self.members.contains_key(&spawn.id) {
            return Err(Fault::DuplicateActor(spawn.id.clone()).into());
        }
        let extras = Extras {
            controller: control,
            ..Extras::default()
        };
        self.admit(Member {
            spawn: spawn.clone(),
            world,
            local,
            extras,
            hidden_from: BTreeSet::new(),
        })
    }

    fn admit(&mut self, member: Member) -> Result<(), Error> {
        let hosted = find(&mut self.worlds, "world", &member.world)?;
        hosted.world.check_spawn(&member.spawn)?;
        hosted.edits.push(Edit::Spawn(member.spawn.clone()));
        self.members.insert(member.spawn.id.clone(), member);
        Ok(())
    }

    /// A step of the authority's own. One that its world would refuse is refused here, so that it
    /// cannot break off the coming tick.
    pub fn step(&mut self, actor: &Name, action: &Action) -> Result<(), Error> {
        check_step(action)?;
        let world = &find(&mut self.members, "actor", actor)?.world.clone();
        let is_there = |other: &Name| self.members.get(other).is_some_and(|it| it.world == *world);
        if let Some((_, other)) = action.other_actor().filter(|(_, other)| !is_there(other)) {
            let there = self.members.keys().filter(|other| is_there(other));
            return Err(UnknownName::among("actor", other, there).into());
        }
        find(&mut self.worlds, "world", world)?
            .edits
            .push(Edit::Step {
                actor: actor.clone(),
                action: action.clone(),
            });
        if action.verb() == Verb::Despawn {
            self.members.remove(actor);
        }
        Ok(())
    }

    /// The actor spawns anew in that world, and keeps only its controller and its variables
    /// (sync.map-change).
    pub fn transfer(&mut self, actor: &Name, world: &Name, at: Vec3) -> Result<(), Error> {
        let Member {
            spawn,
            local,
            extras,
            hidden_from,
            ..
        } = find(&mut self.members, "actor", actor)?;
        let (spawn, world) = (
            Spawn {
                at,
                ..spawn.clone()
            },
            world.clone(),
        );
        let moved = Member {
            spawn,
            world,
            local: *local,
            extras: extras.clone(),
            hidden_from: hidden_from.clone(),
        };
        let hosted = find(&mut self.worlds, "world", &moved.world)?;
        hosted.world.check_spawn(&moved.spawn)?;
        self.step(actor, &Action::Despawn {})?;
        self.admit(moved)
    }

    /// Gives an actor to a peer, or to nobody.
    pub fn set_control(&mut self, actor: &str, peer: Option<Name>) -> Result<(), Error> {
        find(&mut self.members, "actor", actor)?.extras.controller = peer;
        Ok(())
    }

    /// Shows an actor to a peer, or hides it (sync.view).
    pub fn set_visible(&mut self, actor: &str, peer: &Name, is_visible: bool) -> Result<(), Error> {
        let hidden_from = &mut find(&mut self.members, "actor", actor)?.hidden_from;
        _ = if is_visible {
            hidden_from.remove(peer)
        } else {
            hidden_from.insert(peer.clone())
        };
        Ok(())
    }

    /// sync.variables. A peer has no such method (sync.writer).
    pub fn set_var(&mut self, actor: &str, name: Name, value: Var) -> Result<(), Error> {
        Arc::make_mut(&mut find(&mut self.members, "actor", actor)?.extras.vars)
            .insert(name, value);
        Ok(())
    }

    /// `sender` is the peer whose connection the packet came over.
    pub fn receive(&mut self, sender: &Name, packet: Packet<Input>, audience: &mut impl Audience) {
        let Some(client) = self.clients.get_mut(sender) else {
            return;
        };
        for (number, input) in client.link.accept(packet).unwrap_or_default() {
            if Self::authorises(&self.members, sender, &input, audience) {
                client.waiting.push((number, input));
            } else {
                client.link.push(Update {
                    tick: self.tick,
                    change: Change::Settled(number),
                });
            }
        }
    }

    /// Asked when an input arrives (sync.sender), and again at its tick (sync.recheck).
    fn authorises(
        members: &BTreeMap<Name, Member>,
        sender: &Name,
        input: &Input,
        audience: &mut impl Audience,
    ) -> bool {
        let is_allowed = members.get(&input.actor).is_some_and(|member| {
            member.extras.controller.as_ref() == Some(sender)
                && input.is_playable(|actor| {
                    members
                        .get(actor)
                        .is_some_and(|other| other.world == member.world)
                })
        });
        if !is_allowed {
            audience.news(Some(&input.actor), &News::Refused { peer: sender });
        }
        is_allowed
    }

    /// Runs a tick of every world: its own edits, and then the inputs that are due, by peer and
    /// number.
    pub fn advance(
        &mut self,
        milliseconds: u32,
        audience: &mut impl Audience,
    ) -> Result<(), Error> {
        let Self {
            tick,
            worlds,
            members,
            clients,
            effects,
        } = self;
        for (peer, Client { link, waiting, .. }) in clients.iter_mut() {
            for (number, input) in waiting.extract_if(.., |(_, input)| input.tick <= *tick) {
                if Self::authorises(members, peer, &input, audience) {
                    find(worlds, "world", &members[&input.actor].world)?
                        .edits
                        .push(input.edit());
                }
                link.push(Update {
                    tick: *tick,
                    change: Change::Settled(number),
                });
            }
        }
        for (name, Hosted { world, edits }) in worlds {
            let edits = mem::take(edits);
            run_tick(world, milliseconds, &edits, &mut effects.tracking(audience))?;
            for (peer, client) in clients.iter_mut() {
                // sync.own-worlds
                let Some(feed) = client.feeds.get_mut(name) else {
                    continue;
                };
                let visible = |actor: &Name| {
                    let member = members
                        .get(actor)
                        .filter(|member| !member.local && !member.hidden_from.contains(peer));
                    member.map(|member| &member.extras)
                };
                if let Some(frame) = feed.frame(world, (milliseconds, &edits), visible)? {
                    client.link.push(Update {
                        tick: *tick,
                        change: Change::Frame(name.clone(), frame),
                    });
                }
            }
        }
        *tick += 1;
        Ok(())
    }

    /// A packet for each peer, to be taken once after each tick.
    pub fn send(&mut self) -> Vec<(Name, Packet<Update>)> {
        self.clients
            .iter_mut()
            .map(|(peer, client)| (peer.clone(), client.packet(self.tick)))
            .collect()
    }

    /// Reports every actor's state, and gives the rest of what there is to see.
    pub fn show(&mut self, observer: &mut impl Observer) -> View {
        let figure = |(actor, shown): (&Name, Vec3)| {
            Some((
                actor.clone(),
                Figure {
                    shown,
                    vars: self.members.get(actor)?.extras.vars.clone(),
                },
            ))
        };
        let show = |(name, Hosted { world, .. }): (&Name, &mut Hosted)| {
            world.report(observer);
            (name.clone(), world.positions().filter_map(figure).collect())
        };
        self.worlds.iter_mut().map(show).collect()
    }
}

impl Client {
    fn withdraw(&mut self, world: &Name, tick: u32) -> bool {
        let withdrawn = self.feeds.remove(world);
        withdrawn
            .map(|_| {
                self.link.push(Update {
                    tick,
                    change: Change::Withdrawn(world.clone()),
                })
            })
            .is_some()
    }

    fn packet(&mut self, ticks: u32) -> Packet<Update> {
        let has_news = mem::replace(&mut self.sent, self.link.count()) < self.sent;
        let (mut packet, left_out) = if has_news || ticks.is_multiple_of(RESEND_TICKS) {
            self.link.packet()
        } else {
            (self.link.heartbeat(), None)
        };
        packet.ticks = left_out.map_or(ticks, |update| update.tick);
        packet
    }
}
