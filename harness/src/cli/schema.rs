use super::print;
use crate::Result;
use crate::format::json;
use crate::format::schema::Document;
use crate::report::Exit;

/// Print a JSON Schema, so that your editor completes and checks our files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity schema case > case.schema.json")]
pub struct Arguments {
    /// [default: all four, in one object by name]
    document: Option<Document>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        print(json::to_pretty(
            &self
                .document
                .map_or_else(Document::all_schemas, Document::schema),
        ))
        .map(|()| Exit::Agree)
    }
}
