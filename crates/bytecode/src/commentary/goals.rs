//! What the endings measure, so that a player can be shown how near each one is.

use std::collections::BTreeSet;

use scn_ir::*;

use super::grounds::{Ground, Grounds, Whose};
use super::labels::Label;
use super::readings::{Reading, ReadingId, Readings};
use super::routines::{self, Body, Routine};
use super::tracing::Tracer;

/// How many expressions are looked at for one ending. Definitions can use each other many times over.
const MAX_STEPS: u32 = 200;

#[derive(Debug, Default)]
pub struct Goals {
    pub limits: Vec<TurnLimit>,
    pub goals: Vec<Goal>,
    /// By table of grades: the title that a side would get.
    pub grades: Vec<ReadingId>,
    /// The rules that run as a game ends, if any of them gives points.
    pub reckonings: Vec<Reckoning>,
}

#[derive(Debug)]
pub struct TurnLimit {
    pub ending: EndingId,
    pub turns: ReadingId,
}

#[derive(Debug)]
pub struct Reckoning {
    pub rule: Option<RuleId>,
    pub grounds: Grounds,
}

#[derive(Debug)]
pub struct Goal {
    /// Those that it brings about, or whose winner it decides.
    pub endings: Vec<EndingId>,
    /// It is asked only once the game has ended.
    pub decides_winner: bool,
    /// Meeting it ends the game, whatever else holds.
    pub is_enough: bool,
    /// The sides that it is worked out for in turn. With none, it is the same for all.
    pub each_of: Vec<SideId>,
    /// Who wins by meeting it, if that is always the same side.
    pub winner: Option<SideId>,
    pub value: ReadingId,
    pub reads_scores: bool,
    pub aim: Aim,
}

#[derive(Debug)]
pub enum Aim {
    /// Nothing must be left of a list, which may be of the units of one kind.
    NoneLeft(Option<KindId>),
    /// `times` the value must compare in this way with the target.
    Compare {
        what: Label,
        /// The side whose value it is, if it is always the same.
        owner: Option<SideId>,
        ty: Type,
        times: i64,
        how: Comparison,
        target: ReadingId,
        target_label: Option<Label>,
    },
}

pub fn find<'a>(
    tracer: &mut Tracer<'a>,
    routines: &[Routine<'a>],
    readings: &mut Readings<'a>,
) -> Goals {
    let program = tracer.program;
    let reckonings = reckonings(tracer, routines);
    let goals = Goals { reckonings, ..Goals::default() };
    let mut finder = Finder { tracer, goals, readings, sources: Vec::new(), steps: 0 };
    for (id, ending) in (0..).map(EndingId).zip(&program.endings) {
        finder.ending(id, ending);
    }
    for grades in &program.grades {
        let reading = finder.readings.add(finder.tracer, Reading::Grade(grades));
        finder.goals.grades.push(reading);
    }
    finder.goals
}

struct Finder<'f, 'a> {
    tracer: &'f mut Tracer<'a>,
    goals: Goals,
    readings: &'f mut Readings<'a>,
    /// By goal: the condition that it comes from.
    sources: Vec<&'a Expr>,
    steps: u32,
}

/// Where in an ending a condition stands.
#[derive(Clone)]
struct Setting {
    ending: EndingId,
    decides_winner: bool,
    winner: Option<SideId>,
    /// The local that goes through some sides, and those sides.
    each: Option<(LocalId, Vec<SideId>)>,
    /// No other condition stands beside it.
    is_alone: bool,
    /// Any that do are alternatives.
    is_enough: bool,
}

impl<'a> Finder<'_, 'a> {
    fn ending(&mut self, id: EndingId, ending: &'a Ending) {
        let holds = ending.when.as_ref().map_or(Some(true), |when| self.settled(when));
        if holds == Some(false) {
            return;
        }
        if let Some(turns) = ending.after_turns.as_ref().filter(|_| holds.is_some()) {
            let turns = self.read(turns, None);
            self.goals.limits.push(TurnLimit { ending: id, turns });
        }
        let winner = ending.won_by.as_ref().and_then(|sides| self.fixed_side(sides));
        let at = Setting {
            ending: id,
            decides_winner: false,
            winner,
            each: None,
            is_alone: true,
            is_enough: ending.after_turns.is_none(),
        };
        self.steps = 0;
        // An ending that nobody wins is nobody's goal.
        if !ending.won_by.iter().any(|it| matches!(&it.op, Op::List(sides) if sides.is_empty())) {
            ending.when.iter().for_each(|when| self.search(when, true, &at));
        }
        if let Some(winners) = ending.won_by.as_ref().or(self.tracer.program.winner.as_ref()) {
            self.search(winners, true, &Setting { decides_winner: true, is_alone: false, ..at });
        }
    }

    /// Whether the options make a condition always or never hold.
    fn settled(&self, condition: &Expr) -> Option<bool> {
        match &condition.op {
            Op::And(both) if both.iter().any(|it| self.settled(it) == Some(false)) => Some(false),
            _ => self.tracer.constant(condition).map(|value| value != 0),
        }
    }

    fn fixed_side(&self, expr: &Expr) -> Option<SideId> {
        match &expr.op {
            Op::List(items) if items.len() == 1 => self.fixed_side(&items[0]),
            Op::Builtin(Builtin::PlayerOf, side) => self.fixed_side(&side[0]),
            _ if expr.ty == Type::Side => {
                u32::try_from(self.tracer.constant(expr)?).ok().map(SideId)
            }
            _ => None,
        }
    }

    /// Looks in a condition that must come out as `truth`, or in the value that names the winners.
    fn search(&mut self, expr: &'a Expr, truth: bool, at: &Setting) {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.settled(expr).is_some() {
            return;
        }
        let binder = at.each.as_ref().map(|(binder, _)| *binder);
        match &expr.op {
            Op::And(both) | Op::Or(both) => {
                let is_one = both.iter().any(|it| self.settled(it).is_some());
                let is_either = matches!(expr.op, Op::Or(_)) == truth;
                let (is_alone, is_enough) =
                    (at.is_alone && is_one, at.is_enough && (is_one || is_either));
                let inner = Setting { is_alone, is_enough, ..at.clone() };
                both.iter().for_each(|it| self.search(it, truth, &inner));
            }
            Op::Not(inner) => self.search(inner, !truth, at),
            Op::List(items) => items.iter().for_each(|item| self.search(item, truth, at)),
            Op::If(parts) if at.decides_winner => match self.settled(&parts[0]) {
                Some(holds) => self.search(&parts[if holds { 1 } else { 2 }], truth, at),
                None => {
                    let winner = self.fixed_side(&parts[1]);
                    self.search(&parts[0], true, &Setting { winner, ..at.clone() });
                }
            },
            Op::Call(id, arguments) => {
                let FunctionBody::Value(body) = &self.tracer.program[*id].body else { return };
                let each = match (&arguments[..], &at.each) {
                    ([], _) => None,
                    ([side], Some((binder, sides))) if side.op == Op::Local(*binder) => {
                        Some((LocalId(0), sides.clone()))
                    }
                    _ => return,
                };
                self.search(body, truth, &Setting { each, ..at.clone() });
            }
            Op::Reduce(Reduction::Any, list) if truth => self.search(list, truth, at),
            Op::Reduce(Reduction::Any, list) if at.is_alone => {
                self.add(expr, list, at, |_| Aim::NoneLeft(kind_listed(list)));
            }
            Op::Select(selection) if binder.is_none() => {
                if let (Some(sides), Some(filter)) = (self.sides_in(selection), &selection.filter) {
                    let each = Some((selection.binder, sides));
                    self.search(filter, truth, &Setting { each, ..at.clone() });
                }
            }
            Op::Compare(how, pair) => {
                self.comparison(expr, if truth { *how } else { how.negated() }, pair, at)
            }
            _ => {}
        }
    }

    fn sides_in(&self, selection: &Selection) -> Option<Vec<SideId>> {
        let (program, Source::List(list)) = (self.tracer.program, &selection.source) else {
            return None;
        };
        let all = (0..program.sides.len()).map(SideId::new);
        match list.op {
            Op::Builtin(Builtin::Sides, _) => {
                Some(all.filter(|&it| !matches!(program[it].role, SideRole::Seat)).collect())
            }
            Op::Builtin(Builtin::Team(team), _) => Some(program[team].sides.clone()),
            _ => None,
        }
    }

    fn comparison(&mut self, source: &'a Expr, how: Comparison, pair: &'a [Expr; 2], at: &Setting) {
        let program = self.tracer.program;
        let (value, how, target) = match self.tracer.constant(&pair[0]) {
            Some(_) => (&pair[1], how.mirrored(), &pair[0]),
            None => (&pair[0], how, &pair[1]),
        };
        let (times, value) = match &value.op {
            Op::Math(Math::Multiply, both) if value.ty == Type::Int => match both[0].op {
                Op::Const(times @ 1..) => (times, &both[1]),
                _ => return,
            },
            _ => (1, value),
        };
        let is_rising = matches!(how, Comparison::Greater | Comparison::GreaterOrEqual);
        // One of several conditions is a goal only if it is something to build up.
        if !(is_rising || at.is_enough || at.decides_winner) {
            return;
        }
        let is_amount = matches!(value.ty, Type::Int | Type::Fraction);
        let is_race = self.tracer.has(target, Effects::READS_SCORES) || mentions(target, at);
        // `> 0` only asks whether something has happened.
        let is_flag = how == Comparison::Greater && self.tracer.constant(target) == Some(0);
        if !is_amount
            || is_race
            || is_flag
            || matches!(how, Comparison::Equal | Comparison::NotEqual)
        {
            return;
        }
        let Some((what, owner)) = self.subject(value) else { return };
        // Another side's amount of the same thing is a rival, and no target.
        if self.subject(target).is_some_and(|(other, _)| other == what) {
            return;
        }
        let (ty, target_label) = (value.ty.clone(), Label::of(program, target));
        self.add(source, value, at, |this| {
            let target = this.read(target, None);
            Aim::Compare { what, owner, ty, times, how, target, target_label }
        });
    }

    /// What a value is called, and whose it is. None if it has no plain name.
    fn subject(&self, value: &Expr) -> Option<(Label, Option<SideId>)> {
        let program = self.tracer.program;
        let owner = |values: &[Expr]| values.iter().find_map(|it| self.fixed_side(it));
        match &value.op {
            Op::Math(Math::Ratio, both) if both[1].op == Op::Const(1) => self.subject(&both[0]),
            Op::Builtin(Builtin::Score, side) => Some((Label::Words("points".into()), owner(side))),
            Op::Builtin(Builtin::Turn, _) => Some((Label::Words("turn".into()), None)),
            // A track is shown anyway.
            Op::Field(slot) if program[slot.field].track.is_none() => Some((
                Label::of(program, value)?,
                slot.of.as_deref().and_then(|it| self.fixed_side(it)),
            )),
            Op::Call(_, values) => Some((Label::of(program, value)?, owner(values))),
            Op::Reduce(Reduction::Count, list) => match &list.op {
                Op::Select(selection) => match &selection.source {
                    Source::Units(units) => {
                        let kind = units
                            .kind
                            .map(|kind| Label::Words(format!("{} count", program[kind].title)));
                        Some((
                            kind.unwrap_or(Label::Words("units".into())),
                            owner(units.side.as_slice()),
                        ))
                    }
                    Source::Places(kind) => {
                        Some((Label::Words(format!("{} count", program[(*kind)?].title)), None))
                    }
                    Source::List(list) => self.subject(list),
                    Source::Range(_) => None,
                },
                _ => self.subject(list),
            },
            _ => None,
        }
    }

    fn add(
        &mut self,
        source: &'a Expr,
        value: &'a Expr,
        at: &Setting,
        aim: impl FnOnce(&mut Self) -> Aim,
    ) {
        if let Some(earlier) = self.sources.iter().position(|it| std::ptr::eq(*it, source)) {
            return self.goals.goals[earlier].endings.push(at.ending);
        }
        let (binder, each_of) = at.each.clone().filter(|_| mentions(value, at)).unzip();
        let goal = Goal {
            endings: vec![at.ending],
            decides_winner: at.decides_winner,
            is_enough: at.is_enough,
            each_of: each_of.unwrap_or_default(),
            winner: at.winner,
            value: self.read(value, binder),
            reads_scores: self.tracer.has(value, Effects::READS_SCORES),
            aim: aim(self),
        };
        self.goals.goals.push(goal);
        self.sources.push(source);
    }

    fn read(&mut self, expr: &'a Expr, side: Option<LocalId>) -> ReadingId {
        self.readings.add(self.tracer, Reading::Value(expr, side))
    }
}

fn kind_listed(list: &Expr) -> Option<KindId> {
    let Op::Select(selection) = &list.op else { return None };
    if let Source::Units(units) = &selection.source { units.kind } else { None }
}

/// Whether an expression names the side that its setting goes through.
fn mentions(expr: &Expr, at: &Setting) -> bool {
    let mut found = false;
    if let Some((binder, _)) = at.each {
        expr.walk(&mut |node| {
            found |= matches!(node, Node::Expr(it) if it.op == Op::Local(binder))
        });
    }
    found
}

fn reckonings<'a>(tracer: &mut Tracer<'a>, all: &[Routine<'a>]) -> Vec<Reckoning> {
    let (program, analysis) = (tracer.program, tracer.analysis);
    let of_event = |event: EventId| {
        all.iter().copied().filter(move |it| match it.body {
            Body::Handler(handler) => handler.event == event,
            _ => it.rule == Some(program[event].rule),
        })
    };
    let mut waiting: Vec<_> = of_event(Happening::GameEnd.id()).collect();
    let (mut events, mut functions) = (BTreeSet::new(), BTreeSet::new());
    let (mut found, mut scores) = (Vec::new(), false);
    while let Some(routine) = waiting.pop() {
        let is_handler = matches!(routine.body, Body::Handler(_));
        scores |= matches!(
            routine.body,
            Body::Handler(Handler { reaction: Reaction::Points { .. }, .. })
        );
        routine.walk(&mut |node| {
            scores |= matches!(node, Node::Stmt(Stmt { act: Act::Award { .. }, .. }));
            match analysis.link(program, node) {
                Some(Link::Raises(event)) if events.insert(event) => {
                    waiting.extend(of_event(event))
                }
                Some(Link::Calls(id))
                    if analysis.of_function(id).contains(Effects::CHANGES)
                        && functions.insert(id) =>
                {
                    waiting.push(routines::function(program, id));
                }
                _ => {}
            }
        });
        let grounds = tracer.of_routine(routine).into_iter().filter(|&it| it != Ground::Scores);
        let mut grounds: Grounds = grounds.map(|it| it.with_owner(loosened)).collect();
        grounds.extend(routine.rule.and_then(|rule| program[rule].secret).map(Ground::Rules));
        found.push(Reckoning { rule: routine.rule.filter(|_| is_handler), grounds });
    }
    if scores { found } else { Vec::new() }
}

fn loosened(whose: Whose) -> Whose {
    if let Whose::Local(_) = whose { Whose::Any } else { whose }
}
