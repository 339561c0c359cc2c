//! Writing a trace as JSON Lines, spelt as the goldens are.

use std::io::Write;

use super::{Tick, Ticks, Trace};
use crate::format::json;
use crate::{Error, Result};

pub fn append_tick(buffer: &mut Vec<u8>, tick: Tick) {
    for line in tick.records {
        buffer.extend(line.json.as_bytes());
        buffer.push(b'\n');
    }
    for changes in tick.changes.chunk_by(|a, b| a.actor == b.actor) {
        buffer.extend(br#"{"tick":"#);
        json::append(buffer, &tick.number);
        buffer.extend(br#","actor":"#);
        json::append(buffer, &*tick.actors[changes[0].actor as usize]);
        buffer.extend(br#","type":"state""#);
        for (index, change) in changes.iter().enumerate() {
            // A subject may have reported a field twice in the tick, and then the later one counts.
            if changes[index + 1..]
                .iter()
                .any(|it| it.field == change.field)
            {
                continue;
            }
            buffer.extend(b",\"");
            buffer.extend(<&str>::from(change.field).as_bytes());
            buffer.extend(b"\":");
            json::append(buffer, &change.value);
        }
        buffer.extend(b"}\n");
    }
}

fn append_end(buffer: &mut Vec<u8>, ticks: u32) {
    buffer.extend(format!("{{\"type\":\"end\",\"ticks\":{ticks}}}\n").as_bytes());
}

/// Writes the ticks as they come, and the `end` record.
pub fn write(ticks: &mut impl Ticks, output: &mut impl Write) -> Result<()> {
    let (mut buffer, mut count) = (Vec::new(), 0);
    while let Some(tick) = ticks.next_tick()? {
        append_tick(&mut buffer, tick);
        count += 1;
        if buffer.len() > 32 << 10 {
            output.write_all(&buffer).map_err(Error::output)?;
            buffer.clear();
        }
    }
    append_end(&mut buffer, count);
    output
        .write_all(&buffer)
        .and_then(|()| output.flush())
        .map_err(Error::output)
}

impl Trace {
    /// As JSON Lines, spelt as the goldens are.
    pub fn to_jsonl(&self) -> Vec<u8> {
        let mut buffer = Vec::new();
        self.walk().for_each(|tick| append_tick(&mut buffer, tick));
        append_end(&mut buffer, self.ticks);
        buffer
    }
}
