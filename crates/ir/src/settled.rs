//! Works out the values that are settled before a game starts, for words and tables.
//!
//! It goes further than [`Program::constant`], which decides what may be a starting value: it reads
//! kinds, lists and tables too.

use std::cell::Cell;

use scn_space::table::Point;

use crate::*;

/// Definitions that each use the last one twice would otherwise take exponential time.
const MAX_STEPS: u32 = 20_000;
const MAX_DEPTH: u32 = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Settled {
    One(i64),
    Many(Vec<i64>),
    /// A unit or a place of this kind, as it starts.
    Typical(KindId),
}

impl Settled {
    pub fn items(&self) -> &[i64] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(items) => items,
            Self::Typical(_) => &[],
        }
    }
}

pub type SettledLocals = Vec<(LocalId, Settled)>;

pub struct Settler<'a> {
    program: &'a Program,
    options: &'a [i64],
    /// None for one who knows everything.
    vocabulary: Option<Vocabulary<'a>>,
    /// Whether the field of a side or of a named place reads as its starting value.
    reads_starts: bool,
    steps: Cell<u32>,
    depth: Cell<u32>,
}

impl KnownProgram {
    pub fn settler(&self) -> Settler<'_> {
        Settler::new(self, self.option_values(), Some(self.vocabulary()))
    }
}

impl<'a> Settler<'a> {
    pub fn new(program: &'a Program, options: &'a [i64], known: Option<Vocabulary<'a>>) -> Self {
        let (steps, depth) = Default::default();
        Self { program, options, vocabulary: known, reads_starts: false, steps, depth }
    }

    /// As words read values: `Red.gold` is what Red starts with.
    pub fn for_words(self) -> Self {
        Self { reads_starts: true, ..self }
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// None if it depends on play, or on something that the reader does not know.
    pub fn settle(&self, expr: &Expr, locals: &SettledLocals) -> Option<Settled> {
        self.steps.set(0);
        self.value(expr, &mut locals.clone())
    }

    /// The same, for a value that is no list and needs no locals.
    pub fn number(&self, expr: &Expr) -> Option<i64> {
        match self.settle(expr, &Vec::new())? {
            Settled::One(value) => Some(value),
            _ => None,
        }
    }

    fn value(&self, expr: &Expr, locals: &mut SettledLocals) -> Option<Settled> {
        if self.steps.replace(self.steps.get() + 1) > MAX_STEPS || self.depth.get() > MAX_DEPTH {
            return None;
        }
        if self.vocabulary.is_some_and(|known| !known.has_node(Node::Expr(expr))) {
            return None;
        }
        self.depth.update(|depth| depth + 1);
        let value = self.operation(expr, locals);
        self.depth.update(|depth| depth - 1);
        value
    }

    fn one(&self, expr: &Expr, locals: &mut SettledLocals) -> Option<i64> {
        if let Settled::One(value) = self.value(expr, locals)? { Some(value) } else { None }
    }

    fn many(&self, expr: &Expr, locals: &mut SettledLocals) -> Option<Vec<i64>> {
        let Settled::Many(items) = self.value(expr, locals)? else { return None };
        // Lists that double at each call would soon fill the memory.
        self.steps.update(|steps| steps.saturating_add(items.len() as u32 / 16));
        Some(items)
    }

    fn kind(&self, expr: &Expr, locals: &mut SettledLocals) -> Option<KindId> {
        match self.value(expr, locals)? {
            Settled::Typical(kind) => Some(kind),
            Settled::One(kind) if expr.ty == Type::Kind => {
                self.program.kinds.get(kind as usize).map(|_| KindId(kind as u32))
            }
            _ => None,
        }
    }

    fn operation(&self, expr: &Expr, locals: &mut SettledLocals) -> Option<Settled> {
        use Settled::{Many, One};
        Some(match &expr.op {
            Op::Option(id) => match *self.options.get(id.index())? {
                value if self.vocabulary.is_none_or(|it| it.has_value(&expr.ty, value)) => {
                    One(value)
                }
                _ => return None,
            },
            Op::Local(id) => locals.iter().rfind(|(local, _)| local == id)?.1.clone(),
            Op::KindValue(field, kind) => self.start(self.kind(kind, locals)?, *field)?,
            Op::Field(Slot { field, of: Some(of) }) if of.ty == Type::Side => {
                self.start_of_side(self.one(of, locals)?, *field)?
            }
            Op::Field(Slot { field, of: Some(of) }) if let Op::NamedPlace(name) = of.op => {
                self.start_of_place(name, *field)?
            }
            Op::Field(Slot { field, of: Some(of) }) => {
                self.start(self.kind(of, locals)?, *field)?
            }
            Op::Is(thing, kind) => One(self.program.is_a(self.kind(thing, locals)?, *kind).into()),
            Op::If(parts) => {
                let branch = if self.one(&parts[0], locals)? != 0 { 1 } else { 2 };
                self.value(&parts[branch], locals)?
            }
            Op::Otherwise(both) => match self.value(&both[0], locals)? {
                One(NONE) => self.value(&both[1], locals)?,
                value => value,
            },
            Op::Call(function, arguments) => {
                self.call(&self.program[*function], arguments, locals)?
            }
            Op::List(items) => {
                Many(items.iter().map(|item| self.one(item, locals)).collect::<Option<_>>()?)
            }
            Op::Contains(both) => {
                let item = self.one(&both[0], locals)?;
                One(self.many(&both[1], locals)?.contains(&item).into())
            }
            Op::Select(selection) => Many(self.select(selection, locals)?),
            Op::Reduce(how, list) => One(reduce(*how, self.many(list, locals)?, &expr.ty)?),
            Op::Builtin(builtin, given) => self.builtin(*builtin, given, locals)?,
            _ => One(expr.combine(|operand| self.one(operand, locals))?),
        })
    }

    /// A kind's starting value for a field.
    pub fn start(&self, kind: KindId, field: FieldId) -> Option<Settled> {
        match self.program[kind].values.iter().find(|(id, _)| *id == field) {
            Some((_, value)) => self.value(value, &mut Vec::new()),
            None => self.unstated(field),
        }
    }

    fn start_of_side(&self, side: i64, field: FieldId) -> Option<Settled> {
        let side = self.program.sides.get(side as usize).filter(|_| self.reads_starts)?;
        let own = side.values.iter().rfind(|(id, _)| *id == field).map(|(_, value)| value);
        let is_withheld = self.vocabulary.is_some() && self.program[field].secret_to.is_some();
        match own.or(self.program[field].default.as_ref().filter(|_| !is_withheld)) {
            Some(value) => self.value(value, &mut Vec::new()),
            None => self.unstated(field),
        }
    }

    /// On the first map that has it.
    fn start_of_place(&self, name: PlaceNameId, field: FieldId) -> Option<Settled> {
        let mut legends = self.program.maps.iter().flat_map(|map| &map.legend);
        let entry = legends.find(|entry| self.reads_starts && entry.name == Some(name))?;
        match entry.values.iter().find(|(id, _)| *id == field) {
            Some((_, value)) => self.value(value, &mut Vec::new()),
            None if self.vocabulary.is_some() && self.program[field].secret_to.is_some() => None,
            None => self.start(entry.terrain, field),
        }
    }

    /// A reader's copy of the program has no value where it is secret from them.
    fn unstated(&self, field: FieldId) -> Option<Settled> {
        match &self.program[field] {
            Field { secret_to: Some(_), .. } if self.vocabulary.is_some() => None,
            Field { pile: Some(_), .. } => None,
            Field { ty: Type::List(_), .. } => Some(Settled::Many(Vec::new())),
            Field { ty, .. } => Some(Settled::One(self.program.blank(ty))),
        }
    }

    fn call(&self, it: &Function, given: &[Expr], locals: &mut SettledLocals) -> Option<Settled> {
        // A value that is not settled matters only if the function reads it.
        let settled = |(index, value)| Some((LocalId(index), self.value(value, locals)?));
        let locals = &mut (0..).zip(given).filter_map(settled).collect();
        match &it.body {
            FunctionBody::Value(value) => self.value(value, locals),
            FunctionBody::Block(block) => self.run(block, locals)?,
            FunctionBody::Table(table) => self.value(self.row(table, locals)?, locals),
            FunctionBody::Matrix(_) => None,
        }
    }

    /// What a block returns, if it comes to a `return`.
    fn run(&self, block: &Block, locals: &mut SettledLocals) -> Option<Option<Settled>> {
        for stmt in block {
            match &stmt.act {
                Act::Let(local, value) => {
                    let value = self.value(value, locals)?;
                    locals.push((*local, value));
                }
                Act::Return(Some(value)) => return self.value(value, locals).map(Some),
                Act::If { branches, otherwise } => {
                    let mut taken = otherwise;
                    for (condition, body) in branches {
                        if self.one(condition, locals)? != 0 {
                            taken = body;
                            break;
                        }
                    }
                    if let Some(result) = self.run(taken, locals)? {
                        return Some(Some(result));
                    }
                }
                _ => return None,
            }
        }
        Some(None)
    }

    fn row<'t>(&self, table: &'t Table<Expr>, locals: &mut SettledLocals) -> Option<&'t Expr> {
        for row in &table.rows {
            let mut matches = row.patterns.is_empty();
            for pattern in &row.patterns {
                matches |= self.matches(table.by.as_ref()?, pattern, locals)?;
            }
            if matches && row.when.as_ref().map_or(Some(1), |when| self.one(when, locals))? != 0 {
                return Some(&row.result);
            }
        }
        None
    }

    fn matches(&self, by: &Expr, pattern: &Pattern, locals: &mut SettledLocals) -> Option<bool> {
        let (low, high) = match pattern {
            Pattern::Kind(kind) => return Some(self.program.is_a(self.kind(by, locals)?, *kind)),
            Pattern::Equal(value) => (Some(value), Some(value)),
            Pattern::Between(low, high) => (low.as_ref(), high.as_ref()),
        };
        let value = self.one(by, locals)?;
        let mut limit = |it: Option<&Expr>| it.map_or(Some(value), |it| self.one(it, locals));
        let in_order = |less, more| match by.ty {
            Type::Fraction => Math::CompareFractions.apply(less, more).map(|sign| sign <= 0),
            _ => Some(less <= more),
        };
        Some(in_order(limit(low)?, value)? && in_order(value, limit(high)?)?)
    }

    fn select(&self, selection: &Selection, locals: &mut SettledLocals) -> Option<Vec<i64>> {
        let items = match &selection.source {
            Source::List(list) => self.many(list, locals)?,
            Source::Range(ends) => {
                let range = self.one(&ends[0], locals)?..=self.one(&ends[1], locals)?;
                Some(range.take(MAX_STEPS as usize).collect::<Vec<_>>())
                    .filter(|items| items.len() < MAX_STEPS as usize)?
            }
            Source::Units(_) | Source::Places(_) => return None,
        };
        let (mut kept, outer) = (Vec::new(), locals.len());
        for item in items {
            locals.push((selection.binder, Settled::One(item)));
            let mut of = |it: &Option<Expr>, unwritten: i64| {
                it.as_ref().map_or(Some(unwritten), |it| self.one(it, locals))
            };
            if of(&selection.filter, 1)? != 0 {
                kept.push((of(&selection.order, 0)?, of(&selection.mapped, item)?));
            }
            locals.truncate(outer);
        }
        if selection.order.as_ref().is_some_and(|order| order.ty == Type::Fraction) {
            kept.sort_by(|a, b| Math::CompareFractions.apply(a.0, b.0).cmp(&Some(0)));
        } else {
            kept.sort_by_key(|(order, _)| *order);
        }
        Some(kept.into_iter().map(|(_, item)| item).collect())
    }

    fn builtin(&self, it: Builtin, given: &[Expr], locals: &mut SettledLocals) -> Option<Settled> {
        use Settled::{Many, One};
        let program = self.program;
        Some(match (it, given) {
            (Builtin::Team(team), _) => self.taking_part(program[team].sides.iter().copied())?,
            (Builtin::Sides, _) => {
                let all = (0..program.sides.len()).map(SideId::new);
                self.taking_part(all.filter(|&side| program[side].role != SideRole::Seat))?
            }
            (Builtin::KindOf | Builtin::TerrainOf, [thing]) => {
                One(self.kind(thing, locals)?.0.into())
            }
            (Builtin::Table(extent @ (Geometry::Width | Geometry::Depth)), _) => {
                let [Map { layout: Layout::Table(table), .. }] = &program.maps[..] else {
                    return None;
                };
                One(if extent == Geometry::Width { table.width } else { table.depth })
            }
            (Builtin::Table(Geometry::Point), [x, y, level]) => {
                let point = Point::new(self.one(x, locals)?, self.one(y, locals)?);
                One(point.on(self.one(level, locals)?.try_into().ok()?).pack())
            }
            (Builtin::Item, [list, position]) => {
                let index = usize::try_from(self.one(position, locals)?.checked_sub(1)?).ok()?;
                One(*self.many(list, locals)?.get(index)?)
            }
            (Builtin::Take, [count, list]) => {
                let count = usize::try_from(self.one(count, locals)?).unwrap_or(0);
                Many(self.many(list, locals)?.into_iter().take(count).collect())
            }
            (Builtin::Join, [list, other]) => {
                Many([self.many(list, locals)?, self.many(other, locals)?].concat())
            }
            (Builtin::Without, [list, other]) => {
                let mut items = self.many(list, locals)?;
                for unwanted in self.many(other, locals)? {
                    items.iter().position(|&item| item == unwanted).map(|at| items.remove(at));
                }
                Many(items)
            }
            (Builtin::Distinct, [list]) => {
                let mut seen = std::collections::BTreeSet::new();
                Many(self.many(list, locals)?.into_iter().filter(|&it| seen.insert(it)).collect())
            }
            (Builtin::Reversed, [list]) => {
                Many(self.many(list, locals)?.into_iter().rev().collect())
            }
            _ => return None,
        })
    }

    fn taking_part(&self, sides: impl Iterator<Item = SideId>) -> Option<Settled> {
        let mut present = Vec::new();
        for side in sides {
            let when = self.program[side].when.as_ref();
            if when.map_or(Some(1), |when| self.one(when, &mut Vec::new()))? != 0 {
                present.push(side.0.into());
            }
        }
        Some(Settled::Many(present))
    }
}

/// `ty` is that of the result.
fn reduce(how: Reduction, items: Vec<i64>, ty: &Type) -> Option<i64> {
    let math = match (how, *ty == Type::Fraction) {
        (Reduction::Count, _) => return Some(items.len() as i64),
        (Reduction::Any, _) => return Some((!items.is_empty()).into()),
        (Reduction::All, _) => return Some(items.iter().all(|&item| item != 0).into()),
        (Reduction::First, _) => {
            return items.first().copied().or(ty.is_optional().then_some(NONE));
        }
        (Reduction::Sum, _) if items.is_empty() => return Some(ty.blank()),
        (Reduction::Sum, false) => Math::Add,
        (Reduction::Sum, true) => Math::AddFractions,
        (Reduction::Min, false) => Math::Min,
        (Reduction::Min, true) => Math::MinFraction,
        (Reduction::Max, false) => Math::Max,
        (Reduction::Max, true) => Math::MaxFraction,
    };
    let (first, rest) = items.split_first()?;
    rest.iter().try_fold(*first, |so_far, &item| math.apply(so_far, item))
}
