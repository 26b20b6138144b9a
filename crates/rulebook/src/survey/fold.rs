//! Works out what is the same in every game with these options. It goes further than
//! [`Program::constant`], since it knows which kinds never occur and which fields never change.

use std::cell::Cell;

use scn_ir::*;

use super::live::Live;

/// Definitions that each use the last one twice would otherwise take exponential time.
const MAX_STEPS: u32 = 400;

pub type Locals = [(LocalId, i64)];

/// It never reads a secret rule, so nothing that it works out can give one away.
pub struct Folder<'a> {
    program: &'a Program,
    options: &'a [i64],
    live: &'a Live,
    steps: Cell<u32>,
}

impl<'a> Folder<'a> {
    pub fn new(program: &'a Program, options: &'a [i64], live: &'a Live) -> Self {
        Self { program, options, live, steps: Cell::new(0) }
    }

    pub fn value(&self, expr: &Expr) -> Option<i64> {
        self.value_with(expr, &[])
    }

    pub fn value_with(&self, expr: &Expr, locals: &Locals) -> Option<i64> {
        self.steps.set(0);
        self.fold(expr, locals)
    }

    pub fn may_hold<'e>(&self, condition: impl Into<Option<&'e Expr>>) -> bool {
        condition.into().is_none_or(|condition| self.value(condition) != Some(0))
    }

    pub fn is_empty(&self, list: &Expr) -> bool {
        self.steps.set(0);
        self.empty(list)
    }

    /// Whether any unit or terrain of this kind can be in a game.
    pub fn occurs(&self, kind: KindId) -> bool {
        self.live.kinds.iter().any(|&live| self.program.is_a(live, kind))
    }

    pub fn may_apply<T>(&self, row: &Row<T>) -> bool {
        let may_match = |pattern: &Pattern| match pattern {
            Pattern::Kind(kind) => self.occurs(*kind),
            _ => true,
        };
        self.may_hold(&row.when) && (row.patterns.is_empty() || row.patterns.iter().any(may_match))
    }

    fn is_spent(&self) -> bool {
        self.steps.replace(self.steps.get() + 1) > MAX_STEPS
    }

    fn is_open(&self, rule: RuleId) -> bool {
        self.program[rule].secret.is_none()
    }

    fn stays_blank(&self, field: FieldId) -> bool {
        // A pile fills with cards, though no rule sets it.
        self.is_open(self.program[field].rule)
            && self.program[field].pile.is_none()
            && !self.live.varied.contains(&field)
    }

    /// What a variable starts as, or a field of the sides if they all start alike.
    fn shared_start(&self, id: FieldId) -> Option<i64> {
        let (program, field) = (self.program, &self.program[id]);
        let is_public =
            self.is_open(field.rule) && field.secret_to.is_none() && field.pile.is_none();
        let start = |value: &Expr| {
            self.fold(value, &[]).filter(|_| program.secret_at(value.span).is_none())
        };
        (is_public && matches!(field.owner, Owner::Game | Owner::Side)).then_some(())?;
        let usual = start(field.default.as_ref()?)?;
        let mut own = program.sides.iter().flat_map(|side| &side.values).filter(|it| it.0 == id);
        own.all(|(_, value)| start(value) == Some(usual)).then_some(usual)
    }

    fn definition(&self, function: FunctionId) -> Option<&'a Expr> {
        let program = self.program;
        let Function { rule, body: FunctionBody::Value(body), .. } = &program[function] else {
            return None;
        };
        (self.is_open(*rule) && program[*rule].class == RuleClass::Definition).then_some(body)
    }

    fn fold(&self, expr: &Expr, locals: &Locals) -> Option<i64> {
        if self.is_spent() || expr.ty.is_list() {
            return None;
        }
        let program = self.program;
        let fold = |expr: &Expr| self.fold(expr, locals);
        match &expr.op {
            Op::Option(id) if self.is_open(program[*id].rule) => {
                self.options.get(id.index()).copied()
            }
            Op::Local(id) => locals.iter().find(|(local, _)| local == id).map(|&(_, value)| value),
            Op::Field(slot) if self.stays_blank(slot.field) => Some(self.program.blank(&expr.ty)),
            Op::Field(slot) if !self.live.changed.contains(&slot.field) => {
                self.shared_start(slot.field)
            }
            Op::KindValue(field, kind) => {
                let kind = program.kinds.get(fold(kind)? as usize)?;
                let (_, start) = kind.values.iter().find(|(id, _)| id == field)?;
                let is_open = self.is_open(kind.rule)
                    && self.is_open(program[*field].rule)
                    && program[*field].secret_to.is_none()
                    && program.secret_at(start.span).is_none();
                fold(start).filter(|_| is_open)
            }
            Op::And(both) => settled([fold(&both[0]), fold(&both[1])], 0),
            Op::Or(both) => settled([fold(&both[0]), fold(&both[1])], 1),
            Op::Is(thing, kind) if thing.ty == Type::Kind => {
                Some(program.kinds.get(fold(thing)? as usize)?.lineage.contains(kind).into())
            }
            Op::Is(_, kind) if !self.occurs(*kind) => Some(0),
            Op::Reduce(Reduction::Any | Reduction::Count, list) if self.empty(list) => Some(0),
            Op::Contains(both) if self.empty(&both[1]) => Some(0),
            Op::Builtin(Builtin::Table(extent @ (Geometry::Width | Geometry::Depth)), _) => {
                let [Map { rule, layout: Layout::Table(table), .. }] = &program.maps[..] else {
                    return None;
                };
                let length = if *extent == Geometry::Width { table.width } else { table.depth };
                self.is_open(*rule).then_some(length)
            }
            Op::Call(function, arguments) => {
                let known = |(index, value)| Some((LocalId(index), fold(value)?));
                let known: Vec<_> = (0..).zip(arguments).filter_map(known).collect();
                self.fold(self.definition(*function)?, &known)
            }
            _ => expr.combine(fold),
        }
    }

    fn empty(&self, list: &Expr) -> bool {
        if self.is_spent() {
            return false;
        }
        match &list.op {
            Op::List(items) => items.is_empty(),
            Op::Field(slot) => self.stays_blank(slot.field),
            Op::Call(function, _) => self.definition(*function).is_some_and(|it| self.empty(it)),
            Op::If(parts) => match self.fold(&parts[0], &[]) {
                Some(holds) => self.empty(&parts[if holds != 0 { 1 } else { 2 }]),
                None => self.empty(&parts[1]) && self.empty(&parts[2]),
            },
            Op::Builtin(Builtin::Take, parts) => parts.last().is_some_and(|it| self.empty(it)),
            Op::Select(selection) => {
                let lacks = |kind: &Option<KindId>| kind.is_some_and(|kind| !self.occurs(kind));
                let has_no_source = match &selection.source {
                    Source::Units(units) => lacks(&units.kind),
                    Source::Places(kind) => lacks(kind),
                    Source::List(list) => self.empty(list),
                    Source::Range(_) => false,
                };
                has_no_source || selection.filter.iter().any(|it| self.fold(it, &[]) == Some(0))
            }
            _ => false,
        }
    }
}

/// `and` is settled by one false part, and `or` by one true part, whatever the other is.
fn settled(parts: [Option<i64>; 2], decisive: i64) -> Option<i64> {
    if parts.contains(&Some(decisive)) { Some(decisive) } else { parts[0].and(parts[1]) }
}
