//! A game: characters that packets and the player's input drive. A file per section of
//! docs/game.md.
//!
//! A character has an actor and calls its rules. [`CharacterRules`] are the rules of one
//! character, [`GameRules`] those that span several, and [`PlayerRules`] the player's.

mod adding;
mod arriving;
mod blocking;
mod bodies;
mod character;
mod commands;
mod hits;
mod inbox;
mod packets;
mod player;
mod projectiles;
mod roster;
mod selecting;
mod sending;
mod update;
mod walking;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::character::{Character, CharacterRules};
use self::inbox::Inbox;
use self::player::{Input, Player, PlayerRules};
use self::projectiles::Projectile;
pub use self::roster::Roster;
use self::sending::Outbox;
use crate::actor::{Actor, Context, Environment, Launch, Listener, Serial};
use crate::limits::MAX_DISTANCE;
use crate::resource::Pack;
use crate::world::population::{Population, PopulationRules};
use crate::world::snapshot::Contents;
use crate::{
    ActorId, Fault, Mistake, Name, NotCovered, Notice, Observer, Settings, SnapshotError, State,
    TickError, TickInput, TickItem, Vec3,
};

/// The last byte is the version. Raise it with any change to what a game holds.
const SNAPSHOT_HEADER: &[u8; 4] = b"M2G\x02";

/// The whole client: packets and input go in, and motions, positions and packets come out.
///
/// It is a plain value: a clone is a snapshot, and shares only immutable resources.
#[derive(Clone)]
pub struct Game {
    /// Those present or leaving, in VID order.
    characters: Population<Character>,
    client: Client,
    inbox: Inbox,
    /// The tick's input steps, while its packets are handled. Empty between ticks.
    inputs: Vec<Input>,
}

/// What the client keeps besides its characters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Client {
    main_vid: u32,
    player: Player,
    outbox: Outbox,
    /// In the order of their launch.
    projectiles: Vec<Projectile>,
    /// In the order in which they were removed.
    leaving: Vec<Serial>,
    /// How many characters have been created.
    created: u32,
    /// Until it has, nobody need look for a door.
    has_had_doors: bool,
    /// No body sphere's end is further from its start than this, over the ground.
    longest_body_move: f32,
}

impl Listener for Client {
    #[inline]
    fn notified<O: Observer>(context: &mut Context<O, Self>, actor: &Actor, notice: Notice) {
        if actor.main {
            context.send_notice(actor, notice);
        }
    }

    fn launched<O: Observer>(context: &mut Context<O, Self>, actor: &Actor, launch: Launch) {
        context.launch(actor, launch);
    }
}

type GameRules<'a, 'w, O> = PopulationRules<'a, 'w, Character, O, Client>;

/// The `at` of a map point.
fn from_map(x: i32, y: i32) -> Vec3 {
    Vec3::new(x as f32, 0.0 - y as f32, 0.0)
}

/// The map point of an `at`, truncated.
fn to_map(at: Vec3) -> (i32, i32) {
    (at.x as i32, -at.y as i32)
}

/// In x and y.
fn distance(a: Vec3, b: Vec3) -> f32 {
    (a - b).flat().length()
}

/// The facing that a packet's `rot` stands for.
fn from_fifths(rot: u8) -> f32 {
    5.0 * f32::from(rot)
}

impl Game {
    /// A game in which none of the roster's characters has been added yet.
    pub fn new(pack: Arc<Pack>, mut settings: Settings, roster: Roster) -> Self {
        settings.root_motion = true;
        Self {
            characters: Population::new(pack, Environment::new(settings)),
            client: Client {
                main_vid: roster.main_vid(),
                ..Client::default()
            },
            inbox: Inbox::new(roster),
            inputs: Vec::new(),
        }
    }

    /// Runs a tick (game.order), and reports state if the observer wants it.
    pub fn tick<'a>(
        &mut self,
        input: TickInput<impl IntoIterator<Item = TickItem<'a>>>,
        observer: &mut impl Observer,
    ) -> Result<(), TickError> {
        self.characters.begin_tick(input.milliseconds);
        self.inputs.clear();
        for (index, item) in input.items.into_iter().enumerate() {
            self.receive(item).map_err(|fault| fault.in_item(index))?;
        }
        self.handle_packets(observer)?;

        let Some(main) = self.index_of(self.client.main_vid) else {
            return Err(Fault::MainAbsent.into());
        };
        let inputs = self.inputs.drain(..);
        self.characters
            .apply_rules(&mut self.client, observer, |all| {
                for input in inputs {
                    all.player_at(main).take_input(input);
                }
                all.context.environment.listener_at = all.members[main].actor.body.at;
            })?;
        self.update_characters(observer)?;
        self.apply_rules(observer, |all| {
            all.fly_projectiles();
            if let Some(mut player) = all.player() {
                player.update();
            }
        })?;
        self.characters.end_tick();

        self.check_distances()?;
        if observer.wants_state() {
            self.report(observer);
        }
        Ok(())
    }

    /// A packet joins those that wait. Input is kept until they have been handled.
    fn receive(&mut self, item: TickItem) -> Result<(), Fault> {
        let (actor, action) = match item {
            TickItem::Step(actor, action) => (actor, action),
            TickItem::Spawn(spawn) => return Err(Fault::SpawnInGame(spawn.id.clone())),
        };
        let step = self.inbox.roster.resolve(actor, action)?;
        match Input::of(action, step.other) {
            Some(input) => self.inputs.push(input),
            None => self
                .inbox
                .receive(step, action, &self.characters.environment),
        }
        Ok(())
    }

    fn check_distances(&self) -> Result<(), Fault> {
        let characters = self.characters.members();
        let Some(main) = self.index_of(self.client.main_vid) else {
            return Ok(());
        };
        let centre = characters[main].actor.body.at;
        for character in characters {
            let Vec3 { x, y, .. } = character.actor.body.at - centre;
            if x * x + y * y > MAX_DISTANCE * MAX_DISTANCE && !character.is_leaving {
                return Err(NotCovered::TooFar(character.actor.name.clone()).into());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn apply_rules<O: Observer>(
        &mut self,
        observer: &mut O,
        rules: impl FnOnce(&mut GameRules<O>),
    ) -> Result<(), Fault> {
        self.characters
            .apply_rules(&mut self.client, observer, rules)
    }

    fn makes(&self, mistake: Mistake) -> bool {
        self.characters.environment.mistakes.has(mistake)
    }

    /// Of a character that is present or leaving.
    fn index_of(&self, vid: u32) -> Option<usize> {
        character::index_of(self.characters.members(), vid)
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.index_of(self.inbox.roster.vid(id).ok()?)
    }

    /// As [`World::skew_clocks`](crate::World::skew_clocks). Timers in whole ms are not shifted.
    pub fn skew_clocks(&mut self, seconds: f32) {
        self.characters.skew_clocks(seconds);
    }

    /// As [`World::skew_clock`](crate::World::skew_clock).
    pub fn skew_clock(&mut self, actor: &str, seconds: f32) {
        if let Some(index) = self.find(actor) {
            self.characters.skew_clock(index, seconds);
        }
    }

    /// Reports the state of each character that is present or leaving, and then its horse's.
    pub fn report(&self, observer: &mut impl Observer) {
        self.characters.report(observer);
    }

    /// The state of a character or a horse, if it is present or leaving.
    pub fn state(&self, actor: &str) -> Option<State<'_>> {
        let id = ActorId::parse(actor);
        self.characters.state(self.find(id.declared)?, id)
    }

    /// Where its resources come from.
    pub fn pack(&self) -> &Arc<Pack> {
        &self.characters.pack
    }

    /// Its characters, as the packets so far have described them.
    pub fn roster(&self) -> &Roster {
        &self.inbox.roster
    }

    /// The ids of the characters that are present or leaving, in VID order.
    pub fn actors(&self) -> impl Iterator<Item = &Name> {
        self.characters.actors().map(|actor| &actor.name)
    }

    /// Whether that character is present or leaving.
    pub fn contains(&self, actor: &str) -> bool {
        self.find(actor).is_some()
    }

    /// Everything but the pack as bytes, for a snapshot that has to leave the process.
    pub fn snapshot(&self) -> Vec<u8> {
        self.typed_contents().seal(SNAPSHOT_HEADER)
    }

    /// The game that [`Self::snapshot`] was taken of.
    pub fn from_snapshot(pack: Arc<Pack>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (characters, (client, inbox)) =
            Population::from_snapshot(pack, SNAPSHOT_HEADER, bytes)?;
        Ok(Self {
            characters,
            client,
            inbox,
            inputs: Vec::new(),
        })
    }

    /// What a snapshot holds, with its fields' names. The shape may change with any version.
    pub fn contents(&self) -> impl Serialize {
        self.typed_contents()
    }

    fn typed_contents(&self) -> Contents<'_, Character, (&Client, &Inbox)> {
        self.characters.contents((&self.client, &self.inbox))
    }
}

/// Two games are equal if their snapshots hold the same. Their packs are not compared.
impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.typed_contents() == other.typed_contents()
    }
}
