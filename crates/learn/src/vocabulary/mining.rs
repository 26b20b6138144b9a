//! Finds what an action's own rules ask of its picks: the conditions that they test, the numbers
//! that go into its rolls and awards, and what they do with a unit.

use scn_ir::*;

use super::quoting::{ACTOR_MARK, Names, Quote, names_given, names_in, quote};
use super::setting::Setting;

/// How many procedures and events deep to look.
const MOST_DEPTH: u32 = 3;
/// Of a text from the action itself, and of one from deeper.
const LONGEST: [usize; 2] = [240, 60];

pub struct Found {
    pub text: String,
    pub ty: Type,
    pub depth: u32,
}

#[derive(Default)]
pub struct Finds {
    /// Conditions and numbers.
    pub values: Vec<Found>,
    /// The first spot that the mover is moved to.
    pub destination: Option<Found>,
    /// The first bearing that it is turned to.
    pub heading: Option<String>,
    /// Whether it is put in the hands of a side that may not be its own.
    pub is_given_up: bool,
}

/// `mover` is `$` or the name of a pick.
pub fn mine(setting: &Setting<'_>, action: &Action, mover: &str) -> Finds {
    let found = Finds::default();
    let (mut names, mut miner) = (names_in(action), Miner { setting, mover, found, depth: 0 });
    for clause in &action.offer {
        match clause {
            Clause::Pick(pick) => {
                names.insert(pick.local, Quote { text: pick.parameter.name.clone(), varies: true });
            }
            Clause::Let(local, value) => miner.bind(&mut names, *local, value),
            Clause::Requires { .. } => {}
        }
    }
    miner.block(&action.body, &mut names);
    miner.found
}

struct Miner<'a> {
    setting: &'a Setting<'a>,
    mover: &'a str,
    found: Finds,
    depth: u32,
}

impl Miner<'_> {
    fn block(&mut self, block: &Block, names: &mut Names) {
        for stmt in block {
            match &stmt.act {
                Act::Let(local, value) => self.bind(names, *local, value),
                Act::If { branches, otherwise } => {
                    for (condition, body) in branches {
                        self.take(condition, names);
                        self.block(body, &mut names.clone());
                    }
                    self.block(otherwise, &mut names.clone());
                }
                Act::For { binder, list, body, .. } => {
                    // The first of a list that was picked stands for them all.
                    let list = quote(self.setting, list, names)
                        .filter(|_| matches!(list.op, Op::Local(_)));
                    let mut names = names.clone();
                    names.extend(
                        list.map(|it| {
                            (*binder, Quote { text: format!("first({})", it.text), ..it })
                        }),
                    );
                    self.block(body, &mut names);
                }
                Act::Quietly(body) | Act::Secretly { body, .. } => self.block(body, names),
                Act::Raise(event, values) => {
                    self.follow(&self.setting.program[*event].body, values, names)
                }
                Act::Move { unit, to, .. } => self.note_move(unit, to, names),
                Act::Face { unit, bearing } => self.note_turn(unit, bearing, names),
                Act::SetSide { unit, side } => self.note_keeper(unit, side, names),
                Act::Set(Slot { of: Some(unit), .. }, side) if side.ty == Type::Side => {
                    self.note_keeper(unit, side, names)
                }
                Act::Set(_, value)
                | Act::Evaluate(value)
                | Act::Award { points: value, .. }
                | Act::Return(Some(value)) => self.take(value, names),
                _ => {}
            }
        }
    }

    fn note_move(&mut self, unit: &Expr, to: &Expr, names: &Names) {
        let is_spot = matches!(to.ty, Type::Place | Type::Point) && !matches!(to.op, Op::Const(_));
        if let Some(text) = self.given_to_mover(unit, to, names).filter(|_| is_spot) {
            let found = Found { text, ty: to.ty.clone(), depth: self.depth };
            self.found.destination.get_or_insert(found);
        }
    }

    fn note_turn<'e>(&mut self, unit: &Expr, bearing: &'e Expr, names: &Names) {
        let told = |expr| self.given_to_mover(unit, expr, names);
        // `+=` and `-=` have no source text for their sum.
        let sum = |[old, turn]: &'e [Expr; 2], sign| {
            Some(format!("{} {sign} {}", told(old)?, told(turn)?))
        };
        let heading = match &bearing.op {
            Op::Math(Math::Add, parts) => sum(parts, '+'),
            Op::Math(Math::Subtract, parts) => sum(parts, '-'),
            _ => told(bearing),
        };
        self.found.heading = self.found.heading.take().or(heading);
    }

    fn note_keeper(&mut self, unit: &Expr, side: &Expr, names: &Names) {
        let own = [ACTOR_MARK.to_string(), format!("{}.side", self.mover), "none".to_owned()];
        let keeper = self.given_to_mover(unit, side, names);
        self.found.is_given_up |= keeper.is_some_and(|it| !own.contains(&it));
    }

    /// The text of a value that is given to a unit, if that is the mover.
    fn given_to_mover(&self, unit: &Expr, value: &Expr, names: &Names) -> Option<String> {
        self.quote(unit, names).filter(|it| it.text == self.mover)?;
        Some(quote(self.setting, value, names)?.text).filter(|text| text.len() <= LONGEST[0])
    }

    fn bind(&mut self, names: &mut Names, local: LocalId, value: &Expr) {
        self.take(value, names);
        match self.quote(value, names) {
            Some(quote) => names.insert(local, quote),
            None => names.remove(&local),
        };
    }

    fn quote(&self, expr: &Expr, names: &Names) -> Option<Quote> {
        quote(self.setting, expr, names)
            .filter(|it| it.text.len() <= LONGEST[usize::from(self.depth > 0)])
    }

    /// Takes an expression, or failing that what goes into its dice and calls.
    fn take(&mut self, expr: &Expr, names: &Names) {
        if let Some(Quote { text, varies }) = self.quote(expr, names) {
            if varies && matches!(expr.ty, Type::Bool | Type::Int | Type::Length | Type::Fraction) {
                self.found.values.push(Found { text, ty: expr.ty.clone(), depth: self.depth });
            }
            return;
        }
        match &expr.op {
            Op::Call(function, values) => {
                values.iter().for_each(|value| self.take(value, names));
                if let FunctionBody::Block(body) = &self.setting.program[*function].body {
                    self.follow(body, values, names);
                }
            }
            Op::Dice(dice) => dice.operands().for_each(|it| self.take(it, names)),
            Op::Throw(dice) => {
                let quote = self.quote(dice, names).filter(|quote| quote.varies);
                let (text, depth) = (quote.map(|it| format!("average({})", it.text)), self.depth);
                self.found.values.extend(text.map(|text| Found {
                    text,
                    ty: Type::Fraction,
                    depth,
                }));
            }
            Op::Not(one) | Op::Quietly(one) => self.take(one, names),
            Op::And(two) | Op::Or(two) | Op::Compare(_, two) | Op::Math(_, two) => {
                two.iter().for_each(|part| self.take(part, names))
            }
            _ => {}
        }
    }

    fn follow(&mut self, body: &Block, values: &[Expr], names: &Names) {
        let mut inner = names_given(self.setting, values, names);
        if self.depth < MOST_DEPTH
            && inner.values().any(|name| name.varies || name.text == self.mover)
        {
            self.depth += 1;
            self.block(body, &mut inner);
            self.depth -= 1;
        }
    }
}
