//! How a game stands: its clock, its tracks and timers, its points, and how near each ending is.

use schemars::JsonSchema;
use scn_bytecode::commentary::{Aim, Goal};
use scn_ir::*;
use serde::Serialize;
use ts_rs::TS;

use crate::amounts::{amount, bound, label_words};
use crate::gate::{KnownCourse, KnownPoints, KnownState, title_of};

/// All of it is what the reader can work out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct ProgressView {
    /// The last turn that there can be.
    pub turn_limit: Option<i64>,
    pub tracks: Vec<TrackView>,
    pub timers: Vec<TimerView>,
    pub goals: Vec<GoalView>,
    /// For each side and seat, where the rules keep score or give grades.
    pub scores: Vec<ScoreView>,
    /// The end of the game will give points that the reader cannot work out yet.
    pub has_unknown_points: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct TrackView {
    pub title: String,
    pub value: i64,
    pub low: i64,
    pub high: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct TimerView {
    pub title: String,
    /// It runs out as this turn ends.
    pub due: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct GoalView {
    /// What is counted, such as "Thief's points", or else the ending that it leads to.
    pub title: String,
    /// Such as "12 of 27" or "3 to go". What the reader cannot work out is "?".
    pub words: String,
    /// What meeting it does, as a sentence.
    pub meaning: String,
    /// The side that wins by it, or whose value it is.
    pub side: Option<String>,
    /// From 0 to 1, for a value that must rise to a target.
    pub share: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct ScoreView {
    pub side: String,
    /// Its points so far, with those that would be due if the game ended now. It is exact, as "21/2".
    pub total: String,
    pub sources: Vec<SourceView>,
    /// Its grade, if the game ended now.
    pub grade: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct SourceView {
    pub title: String,
    /// Exact, as "21/2".
    pub points: String,
    /// They are given only as the game ends.
    pub is_due: bool,
}

pub fn progress(state: &KnownState<'_>) -> ProgressView {
    let (course, program) = (KnownCourse::of(state), state.program());
    let prospect = course.has_reckoning().then(|| course.prospect());
    let reckoned = prospect.as_ref().map(|it| it.as_ref().map(|it| course.with(it)));
    // None where the last points are unknown.
    let at_end = reckoned.as_ref().map_or(Some(state), Option::as_ref);
    let (goals, is_over) = (&course.commentary().goals, state.outcome().is_some());
    let limits = goals.limits.iter().filter(|it| program.knows(program[it.ending].rule));
    let in_play = goals.goals.iter().filter(|_| !state.is_in_setup() && !is_over);
    let measures = in_play.flat_map(|goal| {
        let is_final = goal.decides_winner && goal.reads_scores;
        measure(state, goal, if is_final { at_end } else { Some(state) })
    });
    let due = prospect.as_ref().and_then(Option::as_ref).map_or(&[][..], |it| &it.due);
    ProgressView {
        turn_limit: limits.filter_map(|it| course.read(it.turns, NONE)).min(),
        tracks: tracks(state, &program),
        timers: if is_over { Vec::new() } else { timers(state) },
        goals: distinct(measures.map(|it| it.view(state))),
        scores: scores(state, at_end.filter(|_| !state.is_in_setup()), due),
        has_unknown_points: at_end.is_none() && !state.is_in_setup(),
    }
}

/// An ending often makes the same test twice: to end the game, and to find its winner.
fn distinct(goals: impl Iterator<Item = GoalView>) -> Vec<GoalView> {
    let mut kept: Vec<GoalView> = Vec::new();
    for goal in goals {
        if !kept.iter().any(|it| it.title == goal.title && it.words == goal.words) {
            kept.push(goal);
        }
    }
    kept
}

fn tracks(state: &KnownState<'_>, program: &KnownProgram) -> Vec<TrackView> {
    let constant = |limit| program.constant(limit, program.option_values());
    let track = |(id, _): (FieldId, &Type)| {
        let Field { rule, track, .. } = &program[id];
        let Track { low, high, .. } = track.as_ref().filter(|_| program[*rule].is_listed)?;
        let (title, value) = (program.title_of(*rule).to_owned(), state.field(id, 0)?.1.as_i64()?);
        Some(TrackView { title, value, low: constant(low)?, high: constant(high)? })
    };
    state.fields(Owner::Game, 0).filter_map(track).collect()
}

fn timers(state: &KnownState<'_>) -> Vec<TimerView> {
    let course = KnownCourse::of(state);
    let views = course.timers().map(|timer| {
        let title =
            timer.title.and_then(|rule| title_of(state, rule)).unwrap_or("Something happens");
        let unit = timer.unit.map(|unit| format!(" ({})", state.namer().unit(unit)));
        TimerView {
            title: format!("{title}{}", unit.unwrap_or_default()),
            due: timer.due.max(state.turn()),
        }
    });
    let mut views: Vec<_> = views.collect();
    views.sort_by_key(|timer| timer.due);
    views
}

fn scores(
    state: &KnownState<'_>,
    at_end: Option<&KnownState<'_>>,
    due: &[KnownPoints],
) -> Vec<ScoreView> {
    let (course, program) = (KnownCourse::of(state), state.program());
    let so_far = course.points();
    // A referee can give points in any game.
    if !program.keeps_score() && program.grades.is_empty() && so_far.is_empty() {
        return Vec::new();
    }
    let grade = |side: SideId| {
        let (at_end, tables) = (at_end?, course.commentary().goals.grades.iter());
        let title = tables
            .rev()
            .filter_map(|&it| KnownCourse::of(at_end).read(it, side.0.into()))
            .find(|&it| it != NONE)?;
        Some(state.namer().show(&Type::Text, title))
    };
    let score = |side: SideId, name: &str| {
        let own = |all: &[KnownPoints]| {
            all.iter()
                .filter(|it| it.side == side)
                .map(|it| (it.rule, it.points))
                .collect::<Vec<_>>()
        };
        let (so_far, due) = (own(&so_far), own(due));
        let total =
            so_far.iter().chain(&due).try_fold(Fraction::ZERO, |sum, it| sum.checked_add(it.1));
        ScoreView {
            side: name.to_owned(),
            total: total.unwrap_or(Fraction::ZERO).to_string(),
            sources: [sources(state, so_far, false), sources(state, due, true)].concat(),
            grade: grade(side),
        }
    };
    let has_points = |side: SideId| so_far.iter().chain(due).any(|it| it.side == side);
    let sides =
        state.sides().filter(|it| program[it.id].role != SideRole::Unplayed || has_points(it.id));
    sides.map(|side| score(side.id, side.name)).collect()
}

/// Points by their rules' titles. Those of one title are added up.
pub fn sources(
    state: &KnownState<'_>,
    points: Vec<(RuleId, Fraction)>,
    is_due: bool,
) -> Vec<SourceView> {
    let mut sums: Vec<(String, Fraction)> = Vec::new();
    for (rule, points) in points {
        let title = match state.rule(rule) {
            Some((RuleClass::Side, _)) => "The referee's award".to_owned(),
            Some(_) => capitalised(title_of(state, rule).unwrap_or_default()),
            None => "A secret rule".to_owned(),
        };
        match sums.iter_mut().find(|(other, _)| *other == title) {
            Some((_, sum)) => *sum = sum.checked_add(points).unwrap_or(*sum),
            None => sums.push((title, points)),
        }
    }
    let view = |(title, points): (String, Fraction)| SourceView {
        title,
        points: points.to_string(),
        is_due,
    };
    sums.into_iter().map(view).collect()
}

/// How one goal stands, for one side if it is each side's.
pub struct Measure<'g> {
    goal: &'g Goal,
    side: Option<SideId>,
    value: Option<i64>,
    /// With the value's own factor divided out.
    target: Option<i64>,
}

/// `known` is the game to read the value from, if the reader can work that out.
pub fn measure<'g>(
    state: &KnownState<'_>,
    goal: &'g Goal,
    known: Option<&KnownState<'_>>,
) -> Vec<Measure<'g>> {
    let (course, program) = (KnownCourse::of(state), state.program());
    if !goal.endings.iter().any(|&ending| program.knows(program[ending].rule)) {
        return Vec::new();
    }
    let target = match goal.aim {
        // "1 to go" says nothing of a unit that has always been the only one.
        Aim::NoneLeft(Some(kind)) if course.units_met(kind) <= 1 => return Vec::new(),
        Aim::NoneLeft(_) => None,
        Aim::Compare { times, how, target, ref what, .. } => {
            let (Some(target), Some(_)) = (course.read(target, NONE), label_words(state, what))
            else {
                return Vec::new();
            };
            let rounds_up = matches!(how, Comparison::GreaterOrEqual | Comparison::Less);
            Some(target.div_euclid(times) + i64::from(rounds_up && target.rem_euclid(times) != 0))
        }
    };
    let is_playing = |side: &SideId| {
        state.sides().any(|it| it.id == *side) && program[*side].role != SideRole::Unplayed
    };
    let each: Vec<_> = goal.each_of.iter().copied().filter(is_playing).map(Some).collect();
    let sides = if goal.each_of.is_empty() { vec![None] } else { each };
    let measures = sides.into_iter().map(|side| {
        let given = side.map_or(NONE, |side| side.0.into());
        let value = known.filter(|_| course.is_known(goal.value, given));
        Measure {
            goal,
            side,
            value: value.and_then(|it| KnownCourse::of(it).read(goal.value, given)),
            target,
        }
    });
    measures.filter(|it| it.value.is_some() || it.target.is_some()).collect()
}

impl Measure<'_> {
    fn owner(&self) -> Option<SideId> {
        let Aim::Compare { owner, .. } = self.goal.aim else { return self.side };
        self.side.or(owner)
    }

    fn title(&self, state: &KnownState<'_>) -> String {
        let Aim::Compare { what, .. } = &self.goal.aim else {
            let side = self.side.map(|side| state.namer().show(&Type::Side, side.0.into()));
            let side = side.map(|side| format!(" ({side})")).unwrap_or_default();
            return format!("{}{side}", self.ending(state));
        };
        let what = label_words(state, what).unwrap_or_default();
        match self.owner().map(|side| state.namer().show(&Type::Side, side.0.into())) {
            Some(owner) if owner.ends_with('s') => format!("{owner}' {what}"),
            Some(owner) => format!("{owner}'s {what}"),
            None => capitalised(&what),
        }
    }

    fn ending<'a>(&self, state: &KnownState<'a>) -> &'a str {
        let program = state.program();
        self.goal
            .endings
            .iter()
            .find_map(|&it| title_of(state, program[it].rule))
            .unwrap_or_default()
    }

    /// "27 or more (par)".
    fn needed(&self, state: &KnownState<'_>) -> Option<String> {
        let Aim::Compare { ty, how, target_label, times, .. } = &self.goal.aim else { return None };
        let label =
            target_label.as_ref().filter(|_| *times == 1).and_then(|it| label_words(state, it));
        let label = label.map(|label| format!(" ({label})")).unwrap_or_default();
        Some(format!("{}{label}", bound(state, *how, ty, self.target?)))
    }

    fn view(&self, state: &KnownState<'_>) -> GoalView {
        let winner = self.goal.winner.map(|side| state.namer().show(&Type::Side, side.0.into()));
        let at = self.needed(state).map_or("With none left".to_owned(), |it| format!("At {it}"));
        let meaning = match (self.goal.decides_winner, winner) {
            (true, Some(winner)) => format!("{at} when the game ends, it is won by {winner}."),
            (true, None) => format!("{at} when the game ends, it counts towards winning."),
            (false, Some(winner)) if self.goal.is_enough => {
                format!("{at}, the game is won by {winner}: {}.", self.ending(state))
            }
            (false, None) if self.goal.is_enough => {
                format!("{at}, the game ends: {}.", self.ending(state))
            }
            (false, _) => {
                format!("{at}, one condition is met for this ending: {}.", self.ending(state))
            }
        };
        let (words, share) = self.standing(state);
        let side = self.owner().or(self.goal.winner).map(|side| state.side_name(side).to_owned());
        GoalView { title: self.title(state), words, meaning, side, share }
    }

    fn standing(&self, state: &KnownState<'_>) -> (String, Option<f64>) {
        let (Aim::Compare { ty, how, .. }, Some(target)) = (&self.goal.aim, self.target) else {
            return (format!("{} to go", self.value.unwrap_or(0)), None);
        };
        let value = self.value.map_or("?".to_owned(), |value| amount(state, ty, value));
        let target = match how {
            Comparison::GreaterOrEqual => target,
            Comparison::Greater if *ty == Type::Int => target.saturating_add(1),
            _ => return (format!("{value}, until {}", bound(state, *how, ty, target)), None),
        };
        let size = |value: i64| match ty {
            Type::Fraction => Fraction::unpack(value).parts(),
            _ => (value, 1),
        };
        let size = |value: i64| size(value).0 as f64 / size(value).1 as f64;
        let share = self
            .value
            .filter(|_| size(target) > 0.0)
            .map(|it| (size(it) / size(target)).clamp(0.0, 1.0));
        (format!("{value} of {}", amount(state, ty, target)), share)
    }

    /// For a game that is over: "Thief's points: 18, needing 27 or more (par)."
    pub fn verdict(&self, state: &KnownState<'_>) -> Option<String> {
        let Aim::Compare { ty, how, .. } = &self.goal.aim else { return None };
        let (value, target) = (self.value?, self.target?);
        let is_met = match ty {
            Type::Fraction => how.holds(Math::CompareFractions.apply(value, target)?, 0),
            _ => how.holds(value, target),
        };
        // Of an ending's conditions, only those that brought it about are reasons.
        let value = (is_met || self.goal.decides_winner).then(|| amount(state, ty, value))?;
        Some(format!("{}: {value}, needing {}.", self.title(state), self.needed(state)?))
    }
}
