use std::path::PathBuf;

use crate::internal::{error_about, error_in};
use clap::{Args, value_parser};
use scn_diagnostic::Code;
use scn_engine::{Game, Journal, Reader};
use scn_playtest::Match;

use super::reader;
use crate::cli::args::Start;
use crate::cli::output::{Failure, Output, save};

#[derive(Args)]
pub struct Draw {
    #[command(flatten)]
    pub start: Start,
    /// Draw only what this seat sees
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,
    /// Let the bots play this many turns after the set-up
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(0..=500))]
    pub turn: u32,
    /// The SVG file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

pub fn run(args: &Draw, out: &mut Output) -> Result<(), Failure> {
    let (lineup, seed) = args.start.prepare()?;
    let program = lineup.rules().program.clone();
    if program.maps.is_empty() {
        let message = format!("{} has no map, so there is nothing to draw", program.title);
        return Err(error_about(Code::NothingThere, message).into());
    }
    // A misspelt seat is reported before any time goes on learning or playing.
    reader(&Game::new(lineup.rules().clone(), Journal::off()), args.seat.as_deref())?;
    let lineup = args.start.teach(lineup, seed, args.turn.into())?;
    let mut table = Match::new(&lineup, Journal::full());
    let position = table.position_after(seed, args.turn).map_err(|fault| {
        let hint = format!("this happened in the game with `--seed {seed}`");
        error_in(&lineup.rules().program.sources, [fault.hint(hint)])
    })?;
    let game = position.as_ref().unwrap_or(&table.game);

    let reader = reader(game, args.seat.as_deref())?;
    let view = game.view(reader);
    if view.map.is_none() {
        let message = "no map has been laid out by then; try a later `--turn`".to_owned();
        return Err(error_about(Code::NothingThere, message).into());
    }
    let title = match reader {
        Reader::Referee | Reader::Spectator => program.title.clone(),
        Reader::Seat(seat) => {
            format!("{}, as {} saw it", program.title, program[game.label(seat)].title)
        }
    };
    save(&args.output, &scn_render::svg::draw(&view, &title))?;
    let moment = match (position.is_some(), view.turn) {
        (true, 0) => "after the set-up".to_owned(),
        (true, turn) => format!("after turn {turn}"),
        (false, 0) => "at the end of the game, during the set-up".to_owned(),
        (false, turn) => format!("at the end of the game, in turn {turn}"),
    };
    out.line(format!("Drew {} {moment}. Seed {seed}.", args.output.display()));
    Ok(())
}
