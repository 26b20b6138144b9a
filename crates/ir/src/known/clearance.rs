//! What a reader has been let in on, and so which names mean something to them.

use std::collections::BTreeSet;

use crate::*;

/// The default is a spectator's, who knows only what everyone knows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clearance {
    /// Knows everything, whatever the other fields say.
    pub is_referee: bool,
    /// The sides and seats whose papers the reader holds.
    pub sides: BTreeSet<SideId>,
    pub secrets: BTreeSet<SecretId>,
    /// The rows of points that are marked `secret`, and that the reader is told of.
    pub point_rows: BTreeSet<RuleId>,
    /// The kinds of the reader's own units, whose secret fields an owner knows.
    pub own_kinds: BTreeSet<KindId>,
    /// The cards from secrets that lie where the reader can read them, and their ancestors.
    pub seen_cards: BTreeSet<KindId>,
}

impl Clearance {
    pub fn referee() -> Self {
        Self { is_referee: true, ..Self::default() }
    }

    /// That of whoever plays these sides, before anything has been revealed.
    pub fn at_start(program: &Program, sides: impl IntoIterator<Item = SideId>) -> Self {
        let mut own = Self { sides: sides.into_iter().collect(), ..Self::default() };
        let secrets = (0..program.secrets.len()).map(SecretId::new);
        own.secrets = secrets.filter(|&id| own.is_among(&program[id].known_to)).collect();
        own
    }

    pub fn is_among(&self, sides: &[SideId]) -> bool {
        self.is_referee || sides.iter().any(|side| self.sides.contains(side))
    }

    /// Whether the reader may know what stands in this secret, or in none.
    pub fn admits(&self, secret: impl Into<Option<SecretId>>) -> bool {
        self.is_referee || secret.into().is_none_or(|secret| self.secrets.contains(&secret))
    }

    /// By rule: whether the reader may know of it.
    pub(super) fn known_rules(&self, program: &Program) -> Vec<bool> {
        let mut known: Vec<bool> = program.rules.iter().map(|it| self.admits(it.secret)).collect();
        self.seen_cards.iter().for_each(|&card| known[program[card].rule.index()] = true);
        for handler in program.handlers.iter().filter(|_| !self.is_referee) {
            let Reaction::Points { table, .. } = &handler.reaction else { continue };
            for row in table.rows.iter().filter(|row| row.result.secret_to.is_some()) {
                known[row.rule.index()] &= self.point_rows.contains(&row.rule);
            }
            if !table.rows.is_empty() && table.rows.iter().all(|row| !known[row.rule.index()]) {
                known[handler.rule.index()] = false;
            }
        }
        known
    }
}

/// The names that a reader knows. A public rule can still name something secret.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    program: &'a Program,
    clearance: &'a Clearance,
    is_known: &'a [bool],
}

impl<'a> Vocabulary<'a> {
    pub(super) fn new(program: &'a Program, clearance: &'a Clearance, known: &'a [bool]) -> Self {
        Self { program, clearance, is_known: known }
    }

    pub fn has_rule(self, rule: RuleId) -> bool {
        self.is_known[rule.index()]
    }

    pub fn has_value(self, ty: &Type, value: i64) -> bool {
        let (program, index) = (self.program, value as usize);
        match ty {
            Type::Kind => program.kinds.get(index).is_none_or(|kind| self.has_rule(kind.rule)),
            Type::Map => program.maps.get(index).is_none_or(|map| self.has_rule(map.rule)),
            Type::Enum(id) => self.clearance.admits(program[*id].secret),
            _ => true,
        }
    }

    /// Whether the reader knows all that an expression and its parts name.
    pub fn has_all(self, expr: &Expr) -> bool {
        let mut has_all = true;
        expr.walk(&mut |node| has_all &= self.has_node(node));
        has_all
    }

    /// Whether the reader knows what a node itself names.
    pub fn has_node(self, node: Node<'_>) -> bool {
        match node {
            Node::Expr(expr) => self.has_expr(expr),
            Node::Stmt(stmt) => !stmt.is_withheld() && self.has_act(&stmt.act),
        }
    }

    fn has_expr(self, expr: &Expr) -> bool {
        let program = self.program;
        let has_kind = |kind: &KindId| self.has_rule(program[*kind].rule);
        match &expr.op {
            Op::Const(value) => self.has_value(&expr.ty, *value),
            Op::Option(id) => self.has_rule(program[*id].rule),
            Op::Field(Slot { field, .. })
            | Op::Unmodified(Slot { field, .. })
            | Op::Known(Slot { field, .. })
            | Op::KindValue(field, _) => self.has_rule(program[*field].rule),
            Op::NamedPlace(name) => program.maps.iter().any(|map| {
                self.has_rule(map.rule) && map.legend.iter().any(|it| it.name == Some(*name))
            }),
            Op::Builtin(Builtin::Region(name), _) => program
                .maps
                .iter()
                .any(|map| self.has_rule(map.rule) && map.region(*name).is_some()),
            Op::Is(_, kind) => has_kind(kind),
            Op::Dice(dice) if let Die::Symbols { of, .. } = dice.pool.die => {
                self.clearance.admits(program[of].secret)
            }
            Op::Call(id, _) => self.has_rule(program[*id].rule),
            Op::Select(selection) => match &selection.source {
                Source::Units(units) => units.kind.iter().all(has_kind),
                Source::Places(terrain) => terrain.iter().all(has_kind),
                Source::Range(_) | Source::List(_) => true,
            },
            Op::Builtin(Builtin::KnowsSecret(id), _) => self.clearance.admits(*id),
            Op::Builtin(Builtin::Team(id), _) => self.clearance.admits(program[*id].secret),
            Op::Builtin(Builtin::EndedBy(id), _) => self.has_rule(program[*id].rule),
            Op::Builtin(Builtin::Reach(id) | Builtin::Path(id) | Builtin::Travel(id), _) => {
                self.has_rule(program[*id].rule)
            }
            _ => true,
        }
    }

    fn has_act(self, act: &Act) -> bool {
        let program = self.program;
        match act {
            Act::Set(slot, _)
            | Act::Reveal { what: Secreted::Value(slot), .. }
            | Act::Hide(Secreted::Value(slot)) => self.has_rule(program[slot.field].rule),
            Act::Reveal { what: Secreted::Rules(id), .. } | Act::Hide(Secreted::Rules(id)) => {
                self.clearance.admits(*id)
            }
            Act::Raise(id, _) => self.has_rule(program[*id].rule),
            Act::Move { by: Some(id), .. } => self.has_rule(program[*id].rule),
            Act::End(id) => self.has_rule(program[*id].rule),
            Act::Play(call) => self.has_rule(program[call.phase].rule),
            _ => true,
        }
    }
}
