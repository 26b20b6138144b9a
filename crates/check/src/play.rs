//! Plays games to find what no reading of the rules can.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Game, Journal, Rules};
use scn_ir::Program;
use scn_playtest::leaks::{self, Leak};
use scn_playtest::{Lineup, Match};

use crate::rivals::Rivals;
use crate::scenario::Scenario;
use crate::settings::Switches;
use crate::{Request, Teacher};

/// How many look-alikes of each game are tried against each seat.
const TWINS: usize = 4;

/// One setting of the switches with one kind of bot.
struct Trial {
    lineup: Lineup,
    /// What `scn run` needs besides the seed: for the bots, and for the setting.
    bots: String,
    flags: String,
    /// Whether its rules have the probes for endings that tie.
    is_probed: bool,
    /// A game that never ends takes long to give up on, so one is enough.
    has_run_away: bool,
}

/// Each different fault and leak in so many games, which take the settings in turn.
pub fn faults(
    scenario: &Scenario<'_>,
    switches: &Switches<'_>,
    request: Request<'_>,
) -> Vec<Diagnostic> {
    let (program, games) = (scenario.program, request.games);
    if games == 0 || program.turn.is_empty() || program.endings.is_empty() {
        return Vec::new();
    }
    let mut probed = program.clone();
    let rivals = Rivals::add_to(&mut probed, &scenario.analysis);
    let (mut trials, mut found) = trials(&Arc::new(probed), switches, games);
    let learned = request.teacher.and_then(|it| learned_trial(program, trials.first()?, it));
    // It comes second, so that even a few games include it.
    trials.splice(trials.len().min(1)..trials.len().min(1), learned);
    let (mut seen, mut leaked) = (FxHashSet::default(), FxHashSet::default());
    let (count, has_secrets) = (trials.len() as u64, scenario.analysis.has_secrets());
    for seed in (0..games).take_while(|_| count > 0) {
        let trial = &mut trials[(seed % count) as usize];
        if trial.has_run_away {
            continue;
        }
        let command =
            format!("`scn run {} --seed {seed}{}{}`", file_of(program), trial.bots, trial.flags);
        match play(&trial.lineup, seed, has_secrets, &command) {
            Ok((mut game, leaks)) => {
                let tie = (trial.is_probed.then(|| rivals.check(&mut game)).flatten())
                    .filter(|it| it.span().is_some_and(|span| scenario.owns(span)));
                let tie =
                    tie.filter(|it| seen.insert((it.code, it.span(), Some(it.message.clone()))));
                found.extend(tie.map(|it| it.hint(format!("this happens in {command}"))));
                let news = leaks.iter().filter(|leak| leaked.insert(leak.seat));
                found.extend(news.map(|leak| warn_of(program, leak, &command)));
            }
            Err(fault) => {
                trial.has_run_away = fault.code == Code::Runaway;
                // A runaway stops at whichever line it has got to.
                let place = fault.span().filter(|_| !trial.has_run_away);
                let words = place.is_none().then(|| fault.message.clone());
                found.extend(seen.insert((fault.code, place, words)).then_some(*fault));
            }
        }
    }
    found
}

/// Also the faults of the settings under which no game can start.
fn trials(
    program: &Arc<Program>,
    switches: &Switches<'_>,
    games: u64,
) -> (Vec<Trial>, Vec<Diagnostic>) {
    // A side with no doctrine plays at random in both.
    let bots = [&["random"][..], &["random", "doctrine"]];
    let bots = &bots[..if program.doctrines.is_empty() { 1 } else { 2 }];
    let (mut trials, mut faults) = (Vec::new(), Vec::<Diagnostic>::new());
    for setting in switches.settings().into_iter().take(games as usize) {
        let changed = switches.changed(&setting).into_iter();
        let flags: String =
            changed.map(|it| format!(" --set {}", switches.written(&setting, it))).collect();
        let prepared = Rules::new(program.clone(), setting).and_then(|rules| {
            let trial = |bots: &&[&str]| {
                let lineup = Lineup::new(rules.clone(), bots)?;
                let is_mixed = Lineup::standard(rules.clone())?.untaught().next().is_some();
                let named = if is_mixed { bots } else { &bots[bots.len() - 1..] };
                let bots = format!(" --bot {}", named.join(" --bot "));
                Ok(Trial {
                    lineup,
                    bots,
                    flags: flags.clone(),
                    is_probed: true,
                    has_run_away: false,
                })
            };
            bots.iter().map(trial).collect::<Result<Vec<_>, Fault>>()
        });
        match prepared {
            Ok(more) => trials.extend(more),
            Err(fault) if faults.iter().any(|known| known.labels == fault.labels) => {}
            Err(fault) => {
                faults.push(fault.hint(format!("`scn run {}{flags}` shows it", file_of(program))))
            }
        }
    }
    (trials, faults)
}

/// The usual bots under the setting of another trial, if any of them learns.
fn learned_trial(program: &Program, like: &Trial, teacher: &dyn Teacher) -> Option<Trial> {
    Lineup::standard(like.lineup.rules().clone()).ok()?.untaught().next()?;
    let rules = Rules::new(Arc::new(program.clone()), like.lineup.rules().options.clone()).ok()?;
    let (rules, flag) = teacher.attach(&rules)?;
    let (lineup, bots) = (Lineup::standard(rules).ok()?, format!(" {flag}"));
    Some(Trial { lineup, bots, flags: like.flags.clone(), is_probed: false, has_run_away: false })
}

fn play(
    lineup: &Lineup,
    seed: u64,
    has_secrets: bool,
    command: &str,
) -> Result<(Game, Vec<Leak>), Fault> {
    let mut table = Match::new(lineup, Journal::off());
    if let Err(fault) = table.start(seed).and_then(|()| table.play_on()) {
        let when = match table.game.turn() {
            0 => "during set-up".to_owned(),
            turn => format!("in turn {turn}"),
        };
        return Err(fault.hint(format!("this happens {when} of {command}")).into());
    }
    if !has_secrets {
        return Ok((table.game, Vec::new()));
    }
    let hint = || format!("this happens in a game that parts at an unseen step from {command}");
    Ok((table.game, leaks::hunt(lineup, seed, TWINS).map_err(|fault| fault.hint(hint()))?.leaks))
}

fn warn_of(program: &Program, leak: &Leak, command: &str) -> Diagnostic {
    let seat = program.side_name(leak.seat);
    let message = format!("a secret reaches {seat} in turn {}: {}", leak.turn, leak.what);
    Diagnostic::warning(Code::Leak, message)
        .hint(format!("this was found from {command}"))
        .hint("put what depends on the secret inside `secretly`, or `reveal` it first")
}

/// The scenario as a shell would be told it.
fn file_of(program: &Program) -> String {
    let name = program.sources.first().map_or("", |source| &source.name);
    match name.strip_prefix(scn_compile::BUNDLED) {
        Some(bundled) => bundled.trim_end_matches(".scn").to_owned(),
        None if name.contains(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)) => {
            format!("\"{name}\"")
        }
        None => name.to_owned(),
    }
}
