//! One module for each command.

pub mod build;
pub mod check;
pub mod completions;
pub mod draw;
pub mod explain;
pub mod fmt;
pub mod graph;
pub mod import;
pub mod lab;
pub mod list;
pub mod lsp;
pub mod new;
pub mod odds;
pub mod pipe;
pub mod play;
pub mod print;
pub mod rules;
pub mod run;
pub mod serve;
pub mod session;
pub mod test;
pub mod tree;

use crate::Error;

use crate::cli::output::plain;
use scn_engine::{Game, Reader};

/// Whose eyes a command was asked for. A side that is itself called "referee" comes first.
fn reader(game: &Game, seat: Option<&str>) -> Result<Reader, Error> {
    let Some(seat) = seat else { return Ok(Reader::Referee) };
    match game.reader_named(seat) {
        Err(_) if seat.eq_ignore_ascii_case("referee") => Ok(Reader::Referee),
        found => found.map_err(plain),
    }
}
