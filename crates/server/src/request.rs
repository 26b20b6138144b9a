//! What the host asked for, and how a saved game differs from it.

use scn_diagnostic::join_and;
use scn_engine::{Rules, Seed, parse_option};

use crate::saved_game::SavedGame;
use crate::{Environment, GameSetup, Problem};

/// The game that the command line describes.
#[derive(Clone, Debug)]
pub struct GameRequest {
    pub scenario: Option<String>,
    pub options: Vec<(String, String)>,
    pub bots: Vec<String>,
    pub seed: Option<Seed>,
}

impl GameRequest {
    pub fn setup(&self, environment: &dyn Environment) -> Result<Option<GameSetup>, Problem> {
        let setup = |name| {
            GameSetup::new(
                environment.open(name, &self.options)?,
                &self.bots,
                self.seed,
                environment,
            )
        };
        self.scenario.as_deref().map(setup).transpose()
    }

    /// Says what is asked for but not had, since a game goes on as it began under its own `rules`.
    pub(crate) fn unmet(
        &self,
        saved: &SavedGame,
        rules: &Rules,
        environment: &dyn Environment,
    ) -> Vec<String> {
        let mut notes = Vec::from_iter(self.other_scenario(rules, environment));
        let is_had = |(name, text): &&(String, String)| {
            parse_option(&rules.program, name, text)
                .is_ok_and(|(option, value)| rules.options[option.index()] == value)
        };
        for (name, text) in self.options.iter().filter(|option| !is_had(option)) {
            let had = rules.settings().find(|(other, _)| other == name);
            let had = had.map_or("no such option".to_owned(), |(_, had)| format!("{name}={had}"));
            notes.push(format!("`--set {name}={text}` is ignored: the saved game has {had}."));
        }
        if self.seed.is_some_and(|seed| seed != saved.record.header.seed) {
            notes.push("`--seed` is ignored: the saved game has another.".to_owned());
        }
        if let Some(links_file) = &saved.links_file
            && !self.bots.is_empty()
            && self.bots != links_file.bots
        {
            let had = if links_file.bots.is_empty() {
                "no bots".into()
            } else {
                join_and(&links_file.bots)
            };
            notes.push(format!(
                "`--bot` is ignored: the saved game has {had}. To fill its seats anew, delete the \
                 `.links` file beside it."
            ));
        }
        notes
    }

    fn other_scenario(&self, rules: &Rules, environment: &dyn Environment) -> Option<String> {
        let (name, saved) = (self.scenario.as_ref()?, &rules.program);
        let difference = match environment.open(name, &[]).map(|rules| rules.program.clone()) {
            Err(_) => "cannot be opened now",
            Ok(now) if now.title != saved.title => "is another scenario",
            Ok(now) => {
                let texts =
                    [&now, saved].map(|program| program.written_sources().iter().map(|s| &s.text));
                let [now, then] = texts;
                if now.eq(then) {
                    return None;
                }
                "has changed since the game began"
            }
        };
        Some(format!("`{name}` {difference}. The game goes on under the rules saved with it."))
    }
}
