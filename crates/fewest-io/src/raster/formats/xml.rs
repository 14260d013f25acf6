//! XML, within limits.

use roxmltree::{Document, ParsingOptions};

use crate::error::{Error, Position, Result, fail};
use crate::text::{position_of, trim};

const DEEPEST: usize = 64;

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    check_depth(text)?;
    let lines_before = position_of(text, trim(text)).line - 1;
    // Old versions of Tiled name a DTD. Entities could grow without bound.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    Document::parse_with_options(trim(text), options).map_err(|error| {
        Error::new(format_args!("bad XML: {error}"))
            .at(Position { line: error.pos().row as usize + lines_before, column: error.pos().col as usize })
    })
}

/// The parser recurses, and so do its users.
fn check_depth(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']) && !tag.trim_end().ends_with("/>")) {
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + 1 };
        if depth > DEEPEST {
            fail!("the XML is nested past the limit of {DEEPEST} levels");
        }
    }
    Ok(())
}
