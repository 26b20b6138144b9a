//! What every study is given, and what it gives back.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Rules, Seed};
use scn_learn::Budget;
use scn_playtest::Lineup;
use scn_playtest::sim::Tally;
use scn_playtest::sweep::OptionSpace;
use scn_report::Invocation;
use scn_report::words::{count, shell_word};

pub const MAX_GAMES: u64 = 1_000_000_000_000;

pub struct Conditions {
    /// Under the options that were set.
    pub rules: Arc<Rules>,
    /// It names the bots, and what they may not do.
    pub invocation: Invocation,
    pub seed: Seed,
    pub budget: Budget,
}

/// What a study found, which is worth showing even if it is not whole.
pub struct Finished<T> {
    pub found: T,
    /// The mistakes in the rules that stopped some games, one for each place.
    pub faults: Vec<Diagnostic>,
    /// Those that the faults point into.
    pub rules: Arc<Rules>,
}

impl Conditions {
    /// The bots, before any lesson.
    pub fn lineup(&self, rules: Arc<Rules>) -> Result<Lineup, Fault> {
        let mut lineup = Lineup::new(rules, &self.invocation.bots)?;
        for forbidden in &self.invocation.forbidden {
            let (seat, action) = forbidden.split_once('=').unwrap_or((forbidden, ""));
            lineup.forbid(seat, action)?;
        }
        Ok(lineup)
    }

    /// A misspelt bot is reported once, and not for each setting.
    pub(crate) fn space(&self, varied: &[String]) -> Result<OptionSpace, Fault> {
        self.lineup(self.rules.clone())?;
        if varied.is_empty() {
            return Err(Diagnostic::error(Code::BadOption, "name an option to vary").into());
        }
        OptionSpace::new(self.rules.clone(), varied)
    }

    pub(crate) fn lineup_at(&self, space: &OptionSpace, at: &[usize]) -> Result<Lineup, Fault> {
        let lineup = space.rules(at).and_then(|rules| self.lineup(rules));
        lineup.map_err(|fault| fault.hint(format!("with `{}`", set_flags(&space.words(at)))).into())
    }
}

impl<T> Finished<T> {
    pub fn new(found: T, rules: &Arc<Rules>, all: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut faults: Vec<Diagnostic> = Vec::new();
        for fault in all {
            if faults.iter().all(|known| known.span() != fault.span()) {
                faults.push(fault);
            }
        }
        Self { found, faults, rules: rules.clone() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Finished<U> {
        Finished { found: change(self.found), faults: self.faults, rules: self.rules }
    }
}

pub(crate) fn check_games(games: u64, least: u64) -> Result<(), Fault> {
    if (least..=MAX_GAMES).contains(&games) {
        return Ok(());
    }
    let message = format!("the games must number from {least} to {}", count(MAX_GAMES));
    Err(Diagnostic::error(Code::BadOption, message).into())
}

pub fn set_flags(setting: &[(String, String)]) -> String {
    let flag = |(name, value): &(String, String)| {
        format!("--set {}", shell_word(&format!("{name}={value}")))
    };
    setting.iter().map(flag).collect::<Vec<_>>().join(" ")
}

/// A tally's faults, each with the flags that its game needs beside the user's own.
pub fn faults(tally: &Tally, flags: &str) -> Vec<Diagnostic> {
    let faults = tally.faults.iter().filter_map(|fault| fault.diagnostic.clone());
    faults.map(|it| if flags.is_empty() { it } else { it.hint(format!("and `{flags}`")) }).collect()
}
