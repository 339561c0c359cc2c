//! The branches of the rules, by which the engine reports what it consulted.

use std::fmt;

use super::bit_set::bit_set;

/// The branch that a string names, checked at compile time. `if c { "a" } else { "b" }` chooses between two.
macro_rules! branch {
    ($name:literal) => {
        const { $crate::Branch::named($name) }
    };
    (if $($rest:tt)+) => {
        $crate::rule::branch!(@condition [] $($rest)+)
    };
    (@condition [$($condition:tt)+] { $yes:literal } else { $no:literal }) => {
        if $($condition)+ { $crate::rule::branch!($yes) } else { $crate::rule::branch!($no) }
    };
    (@condition [$($condition:tt)*] $next:tt $($rest:tt)+) => {
        $crate::rule::branch!(@condition [$($condition)* $next] $($rest)+)
    };
}

/// Tells whatever is at work, an actor or a loader, that it has reached a branch.
macro_rules! rule {
    ($at_work:expr, $($branch:tt)+) => {{
        let branch = $crate::rule::branch!($($branch)+);
        $at_work.reach(branch)
    }};
}

pub(crate) use {branch, rule};

/// `rule` or `rule:branch`, in the order of the docs. The branch `declined` is a rule that was consulted and had
/// nothing to do: it makes the rule a suspect, but is no evidence for it.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "tick.order",
    "tick.spawn:mounted", "tick.spawn:on-foot",
    "tick.pose:moved", "tick.pose:placed", "tick.pose:declined",
    "clock.local",
    "clock.hit-stop:replaced", "clock.hit-stop:set", "clock.hit-stop:frozen", "clock.hit-stop:resumed",
        "clock.hit-stop:declined",
    "clock.paralysis",
    "key.own",
    "key.parent:horse", "key.parent:general",
    "key.unregistered-mode",
    "key.missing",
    "key.mode-change",
    "key.polymorph", "key.polymorph:declined",
    "pick.generator:stuck", "pick.generator:roll",
    "pick.single",
    "pick.weights:under-100", "pick.weights:exactly-100", "pick.weights:over-100",
    "pick.remainder",
    "pick.when:started", "pick.when:refused",
    "start.dead:admitted", "start.dead:refused",
    "notify.stop", "notify.stop:declined",
    "start.moving:refused", "start.moving:goes-on", "start.moving:stops",
    "notify.move", "notify.move:declined",
    "start.cleanup:shown", "start.cleanup:fishing", "start.cleanup:declined",
    "start.bind:attack", "start.bind:plain",
    "queue.intercept:idle", "queue.intercept:clears-queue", "queue.intercept:refused",
    "notify.aim", "notify.aim:declined",
    "queue.set-loop:restart", "queue.set-loop:new",
    "queue.push:after-entry", "queue.push:after-once", "queue.push:at-once",
    "queue.start:started", "queue.start:refused", "queue.start:declined",
    "queue.faint",
    "queue.dead",
    "duration.clip:same", "duration.clip:differs",
    "duration.missing-clip",
    "duration.speed:scaled", "duration.speed:set-loop", "duration.speed:declined",
    "loop.queue:loop-data", "loop.queue:plain",
    "end.once",
    "end.hold",
    "end.wait:again", "end.wait:other-loop",
    "loop.rewind", "loop.rewind:declined",
    "loop.count:endless", "loop.count:counted", "loop.count:spent",
    "loop.override",
    "loop.targets:backup", "loop.targets:next", "loop.targets:restore",
    "event.frame:sound", "event.frame:nearest", "event.frame:truncated",
    "event.order:several", "event.order:single",
    "event.tick-clock",
    "event.attack-clock",
    "event.wrap",
    "event.effect:placed", "event.effect:on-bone", "event.effect:on-actor",
    "event.target-effect:attached", "event.target-effect:placed", "event.target-effect:no-target",
    "event.fishing",
    "event.shake:too-far", "event.shake:felt",
    "event.sound",
    "event.fly:launched", "event.fly:no-target",
    "event.visibility:show", "event.visibility:hide",
    "event.warp:no-target", "event.warp:blocked", "event.warp:landed",
    "target.add:set", "target.add:queued", "target.add:cleared",
    "target.despawn:read", "target.despawn:left",
    "sound.frame",
    "sound.throttle:too-far", "sound.throttle:too-soon", "sound.throttle:passed",
    "attack.direct:combo", "attack.direct:normal", "attack.direct:no-normal-attack",
    "attack.input:waiting", "attack.input:nearly-over", "attack.input:busy",
    "combo.window:already-buffered", "combo.window:first", "combo.window:too-late", "combo.window:direct",
        "combo.window:too-early",
    "combo.buffer:buffered", "combo.buffer:released", "combo.buffer:declined",
    "combo.no-window:nearly-over", "combo.no-window:too-early",
    "combo.bow:buffered", "combo.bow:casting", "combo.bow:released",
    "combo.advance:no-step", "combo.advance:played",
    "combo.type:zero", "combo.type:as-set",
    "combo.end:mounted", "combo.end:on-foot",
    "combo.reset", "combo.reset:declined",
    "skill.use:refused", "skill.use:moving", "skill.use:standing",
    "hit.when:attacking", "hit.when:other-type", "hit.when:declined",
    "hit.teams:other", "hit.teams:same",
    "hit.immunity:dead", "hit.immunity:immune", "hit.immunity:open",
    "hit.range:inside", "hit.range:outside",
    "hit.sweep:touched", "hit.sweep:missed", "hit.sweep:declined",
    "hit.reach", "hit.reach:declined",
    "hit.repeat:once-only", "hit.repeat:too-soon", "hit.repeat:again",
    "hit.limit", "hit.limit:declined",
    "hit.distance:point-attack", "hit.distance:still-victim", "hit.distance:parallel", "hit.distance:past-blade",
        "hit.distance:past-path", "hit.distance:within-both",
    "splash.place",
    "splash.time:not-attacking", "splash.time:live", "splash.time:declined",
    "splash.hit:earlier-victim", "splash.hit:missed", "splash.hit:over-limit", "splash.hit:landed",
    "hit.land:no-effect", "hit.land:immunity", "hit.land:no-immunity",
    "react.kind:building", "react.kind:stone-or-door", "react.kind:good", "react.kind:resisted", "react.kind:great",
    "react.down:down", "react.down:rising-good", "react.down:rising-great", "react.down:declined",
    "react.good:stunned", "react.good:locked", "react.good:front", "react.good:back",
    "react.great:casting", "react.great:front", "react.great:back", "react.great:stunned",
    "react.shot:stunned", "react.shot:ignored", "react.shot:flinch",
    "push.slide:over", "push.slide:sliding",
    "push.hit:immovable", "push.hit:not-owner", "push.hit:pushed", "push.hit:blocked", "push.hit:declined",
    "push.server:resisted", "push.server:blocked", "push.server:falls", "push.server:slides",
    "move.gait:walk", "move.gait:run", "move.gait:changed", "move.gait:declined",
    "move.stop",
    "move.speed", "move.speed:declined",
    "turn.blend:set", "turn.blend:begun", "turn.blend:direct", "turn.blend:past-zero", "turn.blend:declined",
    "alpha.fade:fading", "alpha.fade:over",
    "life.die:already-dead", "life.die:moving", "life.die:plays", "life.die:lying",
    "life.revive",
    "life.sleep",
    "gate.act", "gate.act:declined",
    "gate.lock", "gate.lock:declined",
    "gate.attack:committed", "gate.attack:may-cancel", "gate.attack:declined",
    "horse.mirror:played", "horse.mirror:lacking",
    "horse.frames",
    "horse.position:dragged", "horse.position:carried",
    "root.accumulation:once", "root.accumulation:loop", "root.accumulation:declined",
    "text.lines:cr", "text.lines:lf", "text.lines:bom", "text.lines:joined",
    "text.tokens:unclosed-quote", "text.tokens:plain",
    "text.groups:bad-header", "text.groups:unbalanced", "text.groups:group", "text.groups:list",
    "text.keys:duplicate", "text.keys:no-value", "text.keys:plain",
    "text.numbers:prefix", "text.numbers:whole",
    "msa.header",
    "msa.accumulation:read", "msa.accumulation:fails",
    "msa.combo",
    "msa.loop",
    "msa.attack:windows", "msa.attack:flat",
    "msa.events:counted", "msa.events:no-count", "msa.events:unknown-type",
    "mss.file:read", "mss.file:incomplete",
    "race.model:hidden-spheres", "race.model:plain",
    "race.lookup:own-folder", "race.lookup:first-group", "race.lookup:later-group", "race.lookup:unknown",
    "motlist.rows:listed", "motlist.rows:no-list",
    "motlist.types:skipped", "motlist.types:known", "motlist.types:shortened",
    "motlist.blank:line", "motlist.blank:field",
    "motlist.spawn", "motlist.spawn:declined",
    "script.modes",
    "script.register:variant", "script.register:default-weight", "script.register:capped-weight",
    "script.weight",
    "script.combos",
];

/// One way through one rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch(u16);

impl Branch {
    /// How many branches there are.
    pub const COUNT: usize = NAMES.len();

    pub(crate) const fn named(name: &str) -> Self {
        let mut index = 0;
        while index < NAMES.len() {
            if NAMES[index].len() == name.len() && NAMES[index].eq_ignore_ascii_case(name) {
                return Self(index as u16);
            }
            index += 1;
        }
        panic!("add this branch to NAMES");
    }

    fn at_index(index: usize) -> Self {
        Self(index as u16)
    }

    /// Every branch, in the order of the docs.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    /// Below [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// `rule` or `rule:branch`.
    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    /// The id of its rule.
    pub fn rule(self) -> &'static str {
        self.name()
            .split_once(':')
            .map_or(self.name(), |(rule, _)| rule)
    }

    /// Whether the rule was consulted and had nothing to do.
    pub fn is_declined(self) -> bool {
        self.name().ends_with(":declined")
    }
}

impl fmt::Debug for Branch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

bit_set! {
    /// A set of branches.
    Branches of Branch
}
