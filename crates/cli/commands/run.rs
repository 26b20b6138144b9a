use std::path::{Path, PathBuf};

use crate::Error;
use crate::internal::{error_about, error_in, read_text, reopen};
use clap::Args;
use scn_diagnostic::Code;
use scn_engine::{Game, Journal, Reader, Record, Seed};
use scn_files::RecordFile;
use scn_ir::{Clearance, SideRole};
use scn_playtest::{Lineup, Match};
use scn_report::words;
use serde_json::json;

use super::reader;
use crate::cli::args::Headless;
use crate::cli::narration;
use crate::cli::output::{Failure, Output, Style, plain, save};
use crate::cli::standing;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub start: Headless,
    #[command(flatten)]
    pub narration_args: NarrationArgs,
    /// Write the game's record to this file
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

#[derive(Args)]
pub struct Replay {
    /// A record written by `scn run --save`
    pub file: PathBuf,
    #[command(flatten)]
    pub narration_args: NarrationArgs,
}

#[derive(Args)]
pub struct NarrationArgs {
    /// Tell only what this seat saw
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,
    /// Draw the map before every turn, not only the first
    #[arg(long)]
    pub maps: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Run, out: &mut Output) -> Result<(), Failure> {
    let conditions = args.start.conditions()?;
    let (lineup, seed) =
        (conditions.lineup(conditions.rules.clone()).map_err(plain)?, conditions.seed);
    // A misspelt seat is reported before any time goes on learning.
    reader(
        &Game::new(lineup.rules().clone(), Journal::off()),
        args.narration_args.seat.as_deref(),
    )?;
    let lineup = args.start.start.teach(lineup, seed, i64::MAX)?;
    let mut table = Match::new(&lineup, Journal::full());
    // A game that ends in a fault is told and saved as far as it went.
    let played = table.play(seed);
    let record = table.game.record(seed);
    let known = table.game.known_state(reader(&table.game, args.narration_args.seat.as_deref())?);
    let mut remark = format!(" {}.", bots(&lineup, seed, known.program().clearance()));
    remark.extend(searching(&table, known.program().clearance()).map(|it| format!("\n{it}")));
    show(&record, &table.game, &args.narration_args, &remark, out)?;
    if let Some(path) = &args.save {
        save_record(path, &record.to_text(), out)?;
    }
    Ok(played.map_err(|fault| error_in(&lineup.rules().program.sources, [*fault]))?)
}

/// A game that is in the file already is moved to another.
fn save_record(path: &Path, text: &str, out: &mut Output) -> Result<(), Error> {
    let is_stream = path.exists() && !path.is_file();
    if is_stream {
        return save(path, text);
    }
    let mut file = RecordFile::open(path).map_err(plain)?;
    if file.text() == text {
        return Ok(());
    }
    if !file.text().is_empty() {
        file.set_aside().map_err(plain)?;
        let (path, moved) = (path.display(), file.path().display());
        out.note(&format!("The game that was in {path} is now in {moved}."));
    }
    drop(file);
    RecordFile::open(path).and_then(|mut file| file.append(text)).map(drop).map_err(plain)
}

pub fn replay(args: &Replay, out: &mut Output) -> Result<(), Failure> {
    let text = read_text(&args.file).map_err(|error| {
        error_about(Code::Unreadable, format!("cannot read {}: {error}", args.file.display()))
    })?;
    let record = Record::parse(&text).map_err(plain)?;
    let (game, divergence) = reopen(&record)?;
    if let Some(divergence) = divergence {
        show(&record, &game, &args.narration_args, "", out)?;
        return Err(error_in(&[], [divergence.hint("it is shown above as it was recorded")]).into());
    }
    Ok(show(
        &game.record(record.header.seed),
        &game,
        &args.narration_args,
        " Replayed and verified.",
        out,
    )?)
}

fn bots(lineup: &Lineup, seed: Seed, clearance: &Clearance) -> String {
    let program = &lineup.rules().program;
    let sides = lineup.rules().parties().filter(|&side| program[side].role != SideRole::Seat);
    let bot = |side| {
        let name = match lineup.doctrine(side, seed.0).map(|id| &program[id]) {
            _ if lineup.learns(side) => "learned",
            Some(doctrine) if clearance.admits(doctrine.secret) => &doctrine.name,
            Some(_) => "a doctrine",
            None => "random",
        };
        let search = lineup.search(side).map_or(String::new(), |search| format!("{search} from "));
        format!("{}: {search}{name}", program.side_name(side))
    };
    sides.map(bot).collect::<Vec<_>>().join(", ")
}

/// How many decisions a seat has had is that seat's secret.
fn searching(table: &Match, clearance: &Clearance) -> Option<String> {
    let Match { game, bots, .. } = table;
    let known =
        bots.searched().filter(|(seat, _)| clearance.is_referee || clearance.sides.contains(seat));
    words::searching(known.map(|(seat, it)| (game.rules().program.side_name(game.label(seat)), it)))
}

fn show(
    record: &Record,
    game: &Game,
    narration_args: &NarrationArgs,
    remark: &str,
    out: &mut Output,
) -> Result<(), Error> {
    let (reader, seed) = (reader(game, narration_args.seat.as_deref())?, record.header.seed);
    if narration_args.json {
        let unfinished = || json!({ "seed": seed, "turns": game.turn(), "ending": null, "winners": [], "scores": {}, "digest": null });
        out.json(&record.summary().map_or_else(unfinished, |summary| json!(summary)));
        return Ok(());
    }
    let program = &game.rules().program;
    let witness = match reader {
        Reader::Referee => "the referee",
        Reader::Spectator => "a spectator",
        Reader::Seat(seat) => &program[game.label(seat)].title,
    };
    out.styled(Style::Bold, format!("{}, as {witness} saw it", program.title));
    out.line(format!("Seed {seed}.{remark}"));
    narration::tell(out, record, game, reader, narration_args.maps);
    match record.summary() {
        Some(_) if game.outcome().is_some() => standing::result(out, game, reader),
        // The replay has parted from the record, which has only the scores.
        Some(summary) => {
            let side = |name: &str| game.rules().party_named(name);
            let row = |(name, score): (&String, &serde_json::Value)| {
                let words = |value: &serde_json::Value| value.as_str().unwrap_or("").to_owned();
                vec![
                    side(name).map_or(name.clone(), |side| program[side].title.clone()),
                    if program.keeps_score() { words(score) } else { String::new() },
                    summary.grades.get(name).map(words).unwrap_or_default(),
                ]
            };
            let rows = summary.scores.iter().map(row).filter(|row| !row[1..].concat().is_empty());
            out.table(&rows.collect::<Vec<_>>(), &[1]);
        }
        None => out.line("\nThe game stops here, unfinished."),
    }
    if record.summary().is_some() == game.outcome().is_some() {
        narration::draw(out, &game.view(reader));
    }
    Ok(())
}
