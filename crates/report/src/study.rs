//! What was played: the names that a tally's numbers stand for.

use scn_engine::{Game, Journal, Reader, Rules, Seed};
use scn_ir::*;
use scn_playtest::sim::{Batch, Tally};
use scn_render::svg;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::Lesson;
use crate::words::shell_word;

/// How many of a scenario's maps get heat maps: those played on most.
pub const MAPS_SHOWN: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub title: String,
    /// A digest of the sources' texts.
    pub sources: String,
    pub seed: Seed,
    /// How many games were asked for, in all shards together.
    pub games: u64,
    pub invocation: Invocation,
    /// Of the bots that taught themselves, if any did.
    pub lesson: Option<Lesson>,
    pub options: Vec<(String, String)>,
    /// Each side's name, and an action.
    pub forbidden: Vec<(String, String)>,
    /// By side.
    pub sides: Vec<SideEntry>,
    pub doctrines: Vec<String>,
    pub endings: Vec<String>,
    pub measures: Vec<String>,
    pub grades: Vec<GradesEntry>,
    /// In the order of the sources.
    pub rules: Vec<RuleEntry>,
    pub keeps_score: bool,
    pub maps: Vec<MapEntry>,
}

/// What the command line said, for the commands that a report suggests. Values are as the flags
/// take them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    pub scenario: String,
    pub settings: Vec<String>,
    pub bots: Vec<String>,
    pub forbidden: Vec<String>,
    /// The reader has the studio's controls, and no command line.
    #[serde(default)]
    pub is_in_studio: bool,
}

/// What a side that people could play goes by, or starts its search from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bot {
    Random,
    Written,
    Learned,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SideEntry {
    pub name: String,
    pub title: String,
    pub colour: String,
    /// The bots that may play it, or that its search starts from. A bare seat has none.
    pub bots: Vec<String>,
    /// None unless people could play it, and it is in the game.
    pub bot: Option<Bot>,
    pub search: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradesEntry {
    pub name: String,
    /// Of its rows.
    pub titles: Vec<String>,
    /// Whether its rows go from low values to high ones, if they plainly go one way.
    pub rises: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleEntry {
    pub id: u32,
    pub name: String,
    pub class: RuleClass,
    pub file: String,
    pub line: usize,
    /// That line.
    pub text: String,
    pub is_from_pack: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapEntry {
    pub id: u32,
    pub title: String,
    /// As in [`svg::Ground`].
    pub size: (f64, f64),
    pub scale: f64,
    pub markup: String,
    /// On a grid, the outline of each place.
    pub cells: Vec<String>,
}

impl Study {
    /// `tally` says which maps need pictures.
    pub fn new(
        batch: &Batch<'_>,
        tally: &Tally,
        invocation: Invocation,
        lesson: Option<Lesson>,
    ) -> Self {
        let (lineup, rules) = (batch.lineup, batch.lineup.rules());
        let (program, game) = (&rules.program, Game::new(rules.clone(), Journal::off()));
        let names = |rules: &mut dyn Iterator<Item = RuleId>| -> Vec<String> {
            rules.map(|rule| program.name(rule).to_owned()).collect()
        };
        let digest =
            program.written_sources().iter().fold(0, |all, it| xxh64(it.text.as_bytes(), all));
        let forbidden = lineup.forbidden().iter().map(|&(side, action)| {
            (program.side_name(side).to_owned(), program.name(program[action].rule).to_owned())
        });
        Self {
            title: program.title.clone(),
            sources: format!("{digest:016x}"),
            seed: batch.seed,
            games: batch.end,
            invocation,
            lesson,
            options: rules.settings().map(|(name, value)| (name.to_owned(), value)).collect(),
            forbidden: forbidden.collect(),
            sides: sides(batch, &game),
            doctrines: program.doctrines.iter().map(|doctrine| doctrine.name.clone()).collect(),
            endings: names(&mut program.endings.iter().map(|ending| ending.rule)),
            measures: names(&mut program.measures.iter().map(|measure| measure.rule)),
            grades: program.grades.iter().map(|it| grades(program, &rules.options, it)).collect(),
            rules: counted_rules(rules),
            keeps_score: program.keeps_score(),
            maps: tally.heat.games.keys().filter_map(|&id| map(&game, id)).collect(),
        }
    }

    /// "Red: Bold or Wary. Blue: search, from Steady."
    pub fn bots(&self) -> String {
        let mut groups: Vec<(Vec<&str>, String)> = Vec::new();
        for side in self.sides.iter().filter(|side| !side.bots.is_empty()) {
            let bots = scn_diagnostic::join_or(&side.bots);
            let bots = side.search.as_ref().map_or(bots.clone(), |it| format!("{it}, from {bots}"));
            match groups.iter_mut().find(|(_, same)| *same == bots) {
                Some((names, _)) => names.push(&side.name),
                None => groups.push((vec![&side.name], bots)),
            }
        }
        let sentence = |(names, bots)| format!("{}: {bots}.", scn_diagnostic::join_and(names));
        groups.into_iter().map(sentence).collect::<Vec<_>>().join(" ")
    }

    /// A warning, if a side that people could play picks its moves at random.
    pub fn random_play(&self) -> Option<String> {
        let is_random = |side: &&SideEntry| side.bot == Some(Bot::Random) && side.search.is_none();
        let titles: Vec<_> = self.sides.iter().filter(is_random).map(|side| &side.title).collect();
        (!titles.is_empty()).then(|| {
            format!(
                "Moves for {} were picked at random, which says nothing of balance. {}, and \
                 the bots will play to win.",
                scn_diagnostic::join_and(titles),
                self.either("Leave `--bot random` out", "Choose another kind")
            )
        })
    }

    /// How far to trust the figures of many settings, none of which has been checked.
    pub fn caveat(&self) -> String {
        let is_written = self.sides.iter().any(|side| side.bot == Some(Bot::Written));
        let (doubt, command, control) = match is_written {
            true => (
                "Written doctrines do not adapt to a setting.",
                "`scn sim --challenge`",
                "a playtest with Challenge ticked",
            ),
            false => ("The bots had a short lesson for each setting.", "`scn sim`", "a playtest"),
        };
        let judge = self.either(command, control);
        let advice = format!("{doubt} Before you keep one, let {judge} give a verdict on it.");
        self.random_play().unwrap_or(advice)
    }

    /// The words for a reader who has the command line, or else those for one in the studio.
    pub(crate) fn either<T>(&self, at_command_line: T, in_studio: T) -> T {
        if self.invocation.is_in_studio { in_studio } else { at_command_line }
    }

    /// The command that shows one of these games, with the very same bots.
    pub(crate) fn run_command(&self, seed: Seed) -> String {
        let Invocation { bots, forbidden, .. } = &self.invocation;
        let learners = self.sides.iter().filter(|side| side.bot == Some(Bot::Learned));
        let implied = learners.filter(|_| bots.is_empty()).map(|it| format!("{}=learned", it.name));
        let budget = Vec::from_iter(self.lesson.as_ref().map(|lesson| lesson.budget.to_string()));
        self.command(
            "run",
            &[
                ("--bot", &implied.chain(bots.iter().cloned()).collect::<Vec<_>>()),
                ("--budget", &budget),
                ("--forbid", forbidden),
                ("--seed", &[seed.to_string()]),
            ],
        )
    }

    /// The command that plays such games, and lets the learner try to overturn their result.
    pub(crate) fn challenge_command(&self) -> String {
        let Invocation { bots, forbidden, .. } = &self.invocation;
        self.command("sim", &[("--bot", bots), ("--forbid", forbidden)]) + " --challenge"
    }

    /// The command that looks for a side's best answer to these bots.
    pub(crate) fn answer_command(&self, side: &str) -> String {
        let is_written = self.sides.iter().any(|side| side.bot == Some(Bot::Written));
        let usual = [if is_written { "doctrine" } else { "learned" }.to_owned()];
        let bots = if self.invocation.bots.is_empty() { &usual[..] } else { &self.invocation.bots };
        self.command("learn", &[("--for", &[side.to_owned()]), ("--against", bots)])
    }

    /// Each flag is given once for each of its values.
    fn command(&self, name: &str, flags: &[(&str, &[String])]) -> String {
        let Invocation { scenario, settings, .. } = &self.invocation;
        let mut command = format!("scn {name} {}", shell_word(scenario));
        for (flag, values) in [("--set", &settings[..])].iter().chain(flags) {
            command.extend(values.iter().map(|value| format!(" {flag} {}", shell_word(value))));
        }
        command
    }
}

fn sides(batch: &Batch<'_>, game: &Game) -> Vec<SideEntry> {
    let (lineup, liveries) = (batch.lineup, svg::board(&game.view(Reader::Referee)).liveries);
    let program = &lineup.rules().program;
    let entry = |side: SideId| {
        let name = program.side_name(side);
        let bots = lineup.describe().find(|(known, _)| *known == name).map(|(_, bots)| bots);
        let livery = liveries.iter().find(|livery| livery.side == name);
        let is_playing = bots.is_some() && program[side].role != SideRole::Unplayed;
        let bot = match lineup.doctrines(side) {
            _ if lineup.learns(side) => Bot::Learned,
            [] => Bot::Random,
            _ => Bot::Written,
        };
        SideEntry {
            bot: is_playing.then_some(bot),
            name: name.to_owned(),
            title: program[side].title.clone(),
            colour: livery.map_or("#5b6470", |livery| livery.colour).to_owned(),
            bots: bots.into_iter().flatten().map(String::from).collect(),
            search: lineup.search(side),
        }
    };
    (0..program.sides.len()).map(SideId::new).map(entry).collect()
}

fn grades(program: &Program, options: &[i64], grades: &Grades) -> GradesEntry {
    let bound = |row: &Row<Grade>| {
        let value = match row.patterns.first()? {
            Pattern::Equal(value) => value,
            Pattern::Between(low, high) => low.as_ref().or(high.as_ref())?,
            Pattern::Kind(_) => return None,
        };
        let constant = program.constant(value, options)?;
        let (above, below) = if value.ty == Type::Fraction {
            Fraction::unpack(constant).parts()
        } else {
            (constant, 1)
        };
        Some(above as f64 / below as f64)
    };
    let rows = &grades.table.rows;
    let bounds: Vec<f64> = rows.iter().filter_map(bound).collect();
    let is_plain = bounds.len() > 1 && rows.iter().all(|row| row.when.is_none());
    let goes =
        |rises: &bool| bounds.is_sorted_by(|one, next| one == next || (one < next) == *rises);
    let title = |row: &Row<Grade>| program.texts.get(row.result.title as usize).cloned();
    GradesEntry {
        name: program.name(grades.rule).to_owned(),
        titles: rows.iter().filter_map(title).collect(),
        rises: [true, false].into_iter().find(goes).filter(|_| is_plain),
    }
}

fn counted_rules(rules: &Rules) -> Vec<RuleEntry> {
    let (program, live) = (&rules.program, rules.live_rules());
    let mut counted: Vec<RuleId> = (0..program.rules.len()).map(RuleId::new).collect();
    counted.retain(|&id| program[id].class.is_counted() && live.contains(&id));
    counted.sort_by_key(|&id| program[id].span);
    let line_starts = |text: &str| -> Vec<usize> {
        [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect()
    };
    let line_starts: Vec<_> = program.sources.iter().map(|it| line_starts(&it.text)).collect();
    let entry = |id: RuleId| {
        let Rule { name, class, span, .. } = &program[id];
        let source = program.sources.get(span.file as usize)?;
        let starts = &line_starts[span.file as usize];
        let line = starts.partition_point(|&start| start <= span.start as usize);
        let text = source.text[starts[line - 1]..].lines().next().unwrap_or_default().trim();
        Some(RuleEntry {
            id: id.0,
            name: name.clone(),
            class: *class,
            file: source.name.clone(),
            line,
            text: text.chars().take(160).collect(),
            is_from_pack: span.file > 0 && source.name.split('/').any(|folder| folder == "lib"),
        })
    };
    counted.into_iter().filter_map(entry).collect()
}

fn map(game: &Game, id: u32) -> Option<MapEntry> {
    let mut view = game.bare_map(MapId(id))?;
    // Heat is laid over the terrain that the rules read, and not over a picture of it.
    view.map.as_mut()?.backdrop = None;
    let (ground, map) = (svg::board(&view).ground?, view.map?);
    let cells = ground.sites.into_iter().map(|site| site.outline).filter(|_| map.table.is_none());
    let (size, scale, markup) = (ground.size, ground.scale, ground.markup);
    Some(MapEntry { id, title: map.title, size, scale, markup, cells: cells.collect() })
}
