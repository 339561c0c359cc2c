//! Feeding a recorder out of order and a line at a time, as calls on a subject's hooks do.

use std::io::BufRead;

use m2parity_engine::FieldVisitor;
use m2parity_replication::{Audience, News};
use serde::Serialize;

use super::{ActorState, Line, Lines, Recorder, line};
use crate::Result;
use crate::format::{json, limits};

impl Recorder {
    /// What follows belongs to this tick, which may be an earlier one.
    pub fn seek(&mut self, tick: u32) {
        self.trace.ticks = tick;
    }

    /// Reports all of an actor's state.
    pub(crate) fn set_all(&mut self, actor: &str, state: &ActorState) {
        let actor = self.index_of(actor);
        let mut visitor = self.of(actor);
        state
            .fields()
            .for_each(|(field, value)| visitor.field(field, value.clone()));
    }

    /// Writes another trace's record in this tick.
    pub(crate) fn copy(&mut self, actor: Option<&str>, line: &Line) {
        self.push_line(actor, line.kind, line.json.clone());
    }

    /// Writes a record of a type that only sessions have.
    pub(crate) fn remark(&mut self, actor: Option<&str>, record: &impl Serialize) {
        #[derive(Serialize)]
        struct Remark<'a, T> {
            #[serde(skip_serializing_if = "Option::is_none")]
            actor: Option<&'a str>,
            #[serde(flatten)]
            record: T,
        }
        self.push_line(
            actor,
            None,
            json::to_string(&Remark { actor, record }).into(),
        );
    }

    /// Records lines up to an `ok` or an `error`, which stays the current line, and says whether
    /// that is `ok`.
    pub(crate) fn read_answer(&mut self, lines: &mut Lines<impl BufRead>) -> Result<bool> {
        let mut fields = Vec::new();
        while lines.advance()? {
            let text = lines.text()?;
            let head = line::parse(text, &mut fields).map_err(|cause| lines.error(cause))?;
            match (&*head.kind, head.actor.as_deref()) {
                ("ok" | "error", _) => return Ok(head.kind == "ok"),
                ("end", _) => {
                    return Err(
                        lines.error("a call's answer ends with `ok` or `error`, not with `end`")
                    );
                }
                _ if self.trace.actors.len() > 2 * limits::ACTORS => {
                    return Err(
                        lines.error(format!("more actors than the limit of {}", limits::ACTORS))
                    );
                }
                ("state", None) => return Err(lines.error("a `state` needs an `actor`")),
                ("state", Some(actor)) => {
                    let actor = self.index_of(actor);
                    let mut state = self.of(actor);
                    fields
                        .drain(..)
                        .for_each(|(field, value)| state.field(field, value));
                }
                (kind, actor) => self.read_record(actor, kind, text),
            }
        }
        Err(lines.error("the answer is cut short"))
    }
}

impl Audience for Recorder {
    fn news(&mut self, actor: Option<&str>, news: &News) {
        self.remark(actor, news);
    }
}
