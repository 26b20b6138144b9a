//! What the text of the rules says about where units come from.

use std::collections::{BTreeMap, BTreeSet};

use scn_diagnostic::Span;
use scn_engine::Rules;
use scn_ir::*;
use scn_rulebook::Live;

use super::Lot;
use crate::code;

#[derive(Default)]
pub struct Sources {
    /// How many the schedules bring on after the start, if all their conditions hold.
    pub scheduled: BTreeMap<Lot, usize>,
    /// The kinds of which a game may need more than the set-up and the schedules say.
    pub made_in_play: BTreeSet<KindId>,
    /// Those of them whose `create` names their side too.
    pub named_in_play: BTreeSet<Lot>,
    /// The kinds that are passed about as values, which a `create` of no fixed kind may be given.
    pub loose: BTreeSet<KindId>,
    /// The side of each such `create` that can run in play, if it is written out.
    receivers: Vec<Option<Option<SideId>>>,
}

/// A `create`, with its kind and its side if they are written out.
#[derive(PartialEq)]
struct Creation {
    span: Span,
    kind: Option<KindId>,
    side: Option<Option<SideId>>,
}

impl Creation {
    fn at(node: Node<'_>) -> Option<Self> {
        let Node::Expr(Expr { op: Op::Create(parts), span, .. }) = node else { return None };
        let side = match parts[1].op {
            Op::Const(side) => Some(side.try_into().ok().map(SideId)),
            _ => None,
        };
        Some(Self { span: *span, kind: code::written_kind(&parts[0]), side })
    }

    fn all(program: &Program) -> Vec<Self> {
        code::rules(program).into_iter().filter_map(Self::at).collect()
    }
}

impl Sources {
    pub fn of(rules: &Rules, live: &Live) -> Self {
        let program = &*rules.program;
        let is_unit =
            |kind: &KindId| program[*kind].class == KindClass::Unit && live.kinds.contains(kind);
        let loose = loose_kinds(program).into_iter().map(|(kind, _)| kind).filter(is_unit);
        let mut sources = Self { loose: loose.collect(), ..Self::default() };
        let in_play = code::in_play(program, rules.options.as_slice(), live);
        for Creation { kind, side, .. } in in_play.into_iter().filter_map(Creation::at) {
            match kind {
                Some(kind) if is_unit(&kind) => {
                    sources.made_in_play.insert(kind);
                    sources.named_in_play.extend(side.map(|side| (side, kind)));
                }
                Some(_) => {}
                None => {
                    sources.made_in_play.extend(&sources.loose);
                    sources.receivers.push(side);
                }
            }
        }
        for schedule in program.schedules.iter().filter(|it| live.rules.contains(&it.rule)) {
            schedule.arrivals.iter().for_each(|it| sources.add(rules, schedule.side, it));
        }
        sources
    }

    /// Whether a rule can give this side units of a kind that it does not name.
    pub fn may_get_any(&self, side: Option<SideId>) -> bool {
        self.receivers.is_empty() || self.receivers.iter().any(|it| it.is_none_or(|it| it == side))
    }

    fn add(&mut self, rules: &Rules, side: SideId, arrival: &Arrival) {
        let (program, options) = (&*rules.program, &rules.options);
        if arrival.when.iter().any(|it| program.constant(it, options) == Some(0)) {
            return;
        }
        let times = |turn: &Expr| match turn.ty {
            Type::Int => Some(1),
            _ => code::turns(program, options, turn).map(|turns| turns.len()),
        };
        let times: Option<usize> = arrival.turns.iter().map(times).sum();
        for (count, kind) in arrival.units.iter().filter(|_| times != Some(0)) {
            let count = highest(program, options, count).and_then(|it| usize::try_from(it).ok());
            let number = count.zip(times).map(|(count, times)| count.saturating_mul(times));
            match number.filter(|&number| number <= super::MOST_OF_A_KIND) {
                Some(number) => *self.scheduled.entry((Some(side), *kind)).or_default() += number,
                None => {
                    self.made_in_play.insert(*kind);
                    self.named_in_play.insert((Some(side), *kind));
                }
            }
        }
    }

    /// Whether a reader knows of all the rules that could make the units of a lot. What a rule that
    /// everyone knows makes in private is still known to the side that gets it.
    pub fn told_to(&self, whole: &Program, known: &KnownProgram) -> impl Fn(Lot) -> bool + use<> {
        let clearance = known.clearance().clone();
        let is_unknown = |span: Span| !clearance.admits(whole.secret_at(span));
        let in_secrets = loose_kinds(whole).into_iter().filter(|(_, span)| is_unknown(*span));
        // Each kind is with the side that gets it, if that is written out.
        let mut secret: BTreeSet<_> = in_secrets.map(|(kind, _)| (None, kind)).collect();
        let (told, mut private) = (Creation::all(known), BTreeSet::new());
        for creation in Creation::all(whole).iter().filter(|it| !told.contains(it)) {
            let untold = if is_unknown(creation.span) { &mut secret } else { &mut private };
            match creation.kind {
                Some(kind) => untold.extend([(creation.side, kind)]),
                None => untold.extend(self.loose.iter().map(|&kind| (creation.side, kind))),
            }
        }
        move |(side, kind)| {
            let is_in = |untold: &BTreeSet<_>| {
                untold.contains(&(None, kind)) || untold.contains(&(Some(side), kind))
            };
            !is_in(&secret) && (!is_in(&private) || clearance.is_among(side.as_slice()))
        }
    }
}

/// Each place where a kind is named other than to create it, to read from it or to compare with it.
fn loose_kinds(program: &Program) -> Vec<(KindId, Span)> {
    let (mut found, mut bound) = (Vec::new(), Vec::<&Expr>::new());
    let starts = program.kinds.iter().flat_map(|it| &it.values).map(|(_, value)| value);
    let sides = program.sides.iter().flat_map(|it| &it.values).map(|(_, value)| value);
    let mut nodes = code::rules(program);
    for value in starts.chain(sides).chain(program.fields.iter().flat_map(|it| &it.default)) {
        value.walk(&mut |node| nodes.push(node));
    }
    for node in nodes {
        let Node::Expr(expr) = node else { continue };
        if let Some(index) = bound.iter().rposition(|it| std::ptr::eq(*it, expr)) {
            bound.remove(index);
        } else if let Some(kind) = code::written_kind(expr) {
            found.push((kind, expr.span));
        }
        match &expr.op {
            Op::Create(parts) => bound.push(&parts[0]),
            Op::KindValue(_, kind) => bound.push(kind),
            Op::Compare(_, both) => bound.extend(both.iter()),
            _ => {}
        }
    }
    found
}

/// The most that a number can be, if it is a constant or a sum of those and plain dice.
fn highest(program: &Program, options: &[i64], number: &Expr) -> Option<i64> {
    let highest = |part: &Expr| highest(program, options, part);
    match &number.op {
        Op::Dice(dice) if dice.pool.is_plain() => {
            highest(&dice.count)?.checked_mul(dice.pool.die.highest())
        }
        Op::Math(Math::Add, both) => highest(&both[0])?.checked_add(highest(&both[1])?),
        _ => program.constant(number, options),
    }
}
