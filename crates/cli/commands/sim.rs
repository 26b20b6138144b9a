use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use scn::internal::error_in;
use scn_diagnostic::{join_or, plural};
use scn_ir::{Program, Rule, RuleClass, RuleId, SideId};
use scn_playtest::Lineup;
use scn_playtest::sim::{SeatTally, Tally, game_seed, simulate};
use scn_playtest::stats::wilson_interval;
use serde_json::{Map, Value, json};

use crate::args::Start;
use crate::output::{Failure, Output, Style, bar, percent};

#[derive(Args)]
pub struct Sim {
    #[command(flatten)]
    pub start: Start,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    pub games: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

const BAR_WIDTH: usize = 24;

pub fn run(args: &Sim, out: &mut Output) -> Result<(), Failure> {
    let (lineup, seed) = args.start.prepare()?;
    let program = &lineup.rules().program;
    // indicatif draws nothing where standard error is not a terminal.
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} games, {eta} left");
    let progress = ProgressBar::new(args.games)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let tally =
        simulate(&lineup, seed, args.games, args.threads.map_or(0, usize::from), &|games| {
            progress.inc(games)
        });
    progress.finish_and_clear();
    let tally = tally.map_err(|fault| error_in(&[], [*fault]))?;

    let report = Report { program, lineup: &lineup, tally: &tally, seed };
    if args.json {
        out.json(&report.json());
    } else if tally.finished() == 0 {
        out.styled(Style::Bad, "Every game stopped with an error.");
    } else {
        report.print(out);
    }
    let mut faults: Vec<_> = tally.faults.iter().map(|(_, fault)| fault.clone()).collect();
    faults.dedup_by_key(|fault| fault.span());
    if faults.is_empty() { Ok(()) } else { Err(error_in(&program.sources, faults).into()) }
}

struct Report<'a> {
    program: &'a Program,
    lineup: &'a Lineup,
    tally: &'a Tally,
    seed: u64,
}

impl Report<'_> {
    /// A count as a share of the games that finished.
    fn per_game(&self, count: u64) -> f64 {
        count as f64 / self.tally.finished().max(1) as f64
    }

    fn seats(&self) -> impl Iterator<Item = (&str, &SeatTally)> {
        let seats = self.tally.seats.iter().enumerate().filter(|(_, seat)| seat.games > 0);
        seats.map(|(index, seat)| (self.program.side_name(SideId::new(index)), seat))
    }

    fn endings(&self) -> impl Iterator<Item = (&str, u64)> {
        self.program
            .endings
            .iter()
            .map(|ending| self.program.name(ending.rule))
            .zip(self.tally.endings.iter().copied())
    }

    fn measures(&self) -> impl Iterator<Item = (&str, f64)> {
        let means = self.tally.measures.iter().map(|sum| sum.mean(self.tally.finished()));
        self.program.measures.iter().map(|measure| self.program.name(measure.rule)).zip(means)
    }

    fn rules(&self) -> Vec<(&Rule, u64)> {
        let is_off = |rule: RuleId| {
            self.program.actions.iter().any(|action| {
                action.rule == rule
                    && self.program.is_switched_off(action, &self.lineup.rules().options)
            })
        };
        let all = self.program.rules.iter().zip(self.tally.fired.iter().copied());
        let mut rules: Vec<_> = all
            .enumerate()
            .filter(|(index, (rule, _))| rule.class.is_counted() && !is_off(RuleId::new(*index)))
            .map(|(_, counted)| counted)
            .collect();
        rules.sort_by_key(|(rule, _)| rule.span);
        rules
    }

    fn json(&self) -> Value {
        let tally = self.tally;
        let seat = |seat: &SeatTally| {
            json!({
                "wins": seat.wins,
                "win_rate": seat.wins as f64 / seat.games as f64,
                "win_interval": wilson_interval(seat.wins, seat.games),
                "mean_score": seat.score.mean(seat.games),
                "grades": seat.grades,
            })
        };
        let rule = |(rule, fired): (&Rule, u64)| {
            let source = self.program.sources.get(rule.span.file as usize);
            let (file, line) =
                source.map(|source| (&source.name, source.position(rule.span.start).line)).unzip();
            json!({ "name": rule.name, "fired": fired, "class": rule.class, "file": file, "line": line })
        };
        json!({
            "seed": self.seed,
            "bots": object(self.lineup.describe().map(|(side, bots)| (side, json!(bots)))),
            "games": tally.games,
            "errors": tally.errors,
            "error_seeds": tally.faults.iter().map(|(number, _)| game_seed(self.seed, *number)).collect::<Vec<_>>(),
            "turn_limit_games": tally.turn_limit_games,
            "draws": tally.draws,
            "mean_turns": self.per_game(tally.turns),
            "mean_decisions": self.per_game(tally.decisions),
            "endings": object(self.endings().map(|(name, count)| (name, count.into()))),
            "seats": object(self.seats().map(|(name, tally)| (name, seat(tally)))),
            "measures": object(self.measures().map(|(name, mean)| (name, json!({ "mean": mean })))),
            "rules": self.rules().into_iter().map(rule).collect::<Vec<_>>(),
        })
    }

    fn print(&self, out: &mut Output) {
        let tally = self.tally;
        out.styled(
            Style::Bold,
            format!(
                "{}: {}, seed {}",
                self.program.title,
                plural(tally.games as usize, "game"),
                self.seed
            ),
        );
        out.line(
            self.lineup
                .describe()
                .map(|(side, bots)| format!("{side}: {}.", join_or(bots)))
                .collect::<Vec<_>>()
                .join(" "),
        );

        let mut rows = vec![["", "wins", "95% interval", "mean score"].map(String::from).to_vec()];
        for (name, seat) in self.seats() {
            let (rate, (low, high)) =
                (seat.wins as f64 / seat.games as f64, wilson_interval(seat.wins, seat.games));
            let interval = format!("{:.1} to {}", 100.0 * low, percent(high));
            rows.push(vec![
                name.to_owned(),
                percent(rate),
                interval,
                format!("{:.2}", seat.score.mean(seat.games)),
                bar(rate, BAR_WIDTH),
            ]);
        }
        if tally.draws > 0 {
            rows.push(vec!["nobody".to_owned(), percent(self.per_game(tally.draws))]);
        }
        out.line("");
        if !self.program.keeps_score() {
            rows.iter_mut().filter(|row| row.len() > 3).for_each(|row| row[3].clear());
        }
        out.table(&rows, &[1, 2, 3]);
        for (name, seat) in self.seats().filter(|(_, seat)| !seat.grades.is_empty()) {
            // Titles are among the texts in the order of their table.
            let in_order =
                self.program.texts.iter().filter_map(|title| seat.grades.get_key_value(title));
            let shares = in_order
                .map(|(grade, &count)| format!("{grade} {}", percent(self.per_game(count))));
            out.line(format!("  {name}: {}", shares.collect::<Vec<_>>().join(", ")));
        }

        out.line(format!(
            "\nA game takes {:.1} turns and {:.1} decisions on average, and ends:",
            self.per_game(tally.turns),
            self.per_game(tally.decisions)
        ));
        let ending = |(name, count): (&str, u64)| {
            vec![
                name.to_owned(),
                percent(self.per_game(count)),
                bar(self.per_game(count), BAR_WIDTH),
            ]
        };
        out.table(&self.endings().map(ending).collect::<Vec<_>>(), &[1]);

        if !self.program.measures.is_empty() {
            out.line("\nMeasures, as means:");
            out.table(
                &self
                    .measures()
                    .map(|(name, mean)| vec![name.to_owned(), format!("{mean:.2}")])
                    .collect::<Vec<_>>(),
                &[1],
            );
        }
        let unused = self
            .rules()
            .into_iter()
            .filter(|(rule, fired)| *fired == 0 && rule.class == RuleClass::Action);
        let unused: Vec<String> = unused.map(|(rule, _)| format!("\"{}\"", rule.name)).collect();
        if !unused.is_empty() {
            out.line(format!("\nNever chosen: {}.", unused.join(", ")));
        }
        if tally.errors > 0 {
            out.styled(
                Style::Bad,
                format!(
                    "\n{} stopped with an error; the figures above leave those out.",
                    plural(tally.errors as usize, "game")
                ),
            );
        }
    }
}

fn object<'a>(entries: impl Iterator<Item = (&'a str, Value)>) -> Value {
    entries.map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>().into()
}
