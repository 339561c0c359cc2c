use super::out::OutOption;
use crate::Result;
use crate::format::json;
use crate::format::schema::Document;
use crate::report::Exit;
use crate::suite::output::Content;

/// Print a JSON Schema, so that your editor completes and checks our files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity schema case --out case.schema.json")]
pub struct Arguments {
    /// [default: all four, in one object by name]
    document: Option<Document>,
    #[command(flatten)]
    out: OutOption,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let schema = self
            .document
            .map_or_else(Document::all_schemas, Document::schema);
        let out = self.out.claim(Content::Schema)?;
        out.print(json::to_pretty(&schema)).map(|()| Exit::Agree)
    }
}
