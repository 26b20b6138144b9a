//! Who a page is for, and so what may be on it.

use scn_diagnostic::Span;
use scn_engine::Rules;
use scn_ir::*;

use crate::answers::{About, Answers};
use crate::fold::Folder;
use crate::forces::Openings;
use crate::live::Live;
use crate::source::is_in_secret_block;

/// All that is worked out once, for every page.
pub struct Book<'a> {
    pub rules: &'a Rules,
    pub program: &'a Program,
    pub live: &'a Live,
    pub folder: Folder<'a>,
    pub answers: Answers,
    pub openings: Openings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Audience<'a> {
    Everyone,
    /// The player of these sides.
    Player(&'a [SideId]),
    Referee,
}

/// The common pages show what everyone knows. Any other shows only what its reader knows besides.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub book: &'a Book<'a>,
    pub program: &'a Program,
    pub audience: Audience<'a>,
}

impl<'a> Book<'a> {
    pub fn sheet(&'a self, audience: Audience<'a>) -> Sheet<'a> {
        Sheet { book: self, program: self.program, audience }
    }

    pub fn is_live(&self, rule: RuleId) -> bool {
        self.live.rules.contains(&rule)
    }

    /// The titles of those that take part.
    pub fn titles(&self, sides: &[SideId]) -> Vec<String> {
        let present = self.rules.parties().filter(|side| sides.contains(side));
        present.map(|side| self.program[side].title.clone()).collect()
    }
}

impl<'a> Sheet<'a> {
    pub fn is_among(self, sides: &[SideId]) -> bool {
        match self.audience {
            Audience::Everyone => false,
            Audience::Player(own) => own.iter().any(|side| sides.contains(side)),
            Audience::Referee => true,
        }
    }

    pub fn knows_secret(self, secret: Option<SecretId>) -> bool {
        secret.is_none_or(|secret| self.is_among(&self.program[secret].known_to))
    }

    pub fn knows(self, rule: RuleId) -> bool {
        self.knows_secret(self.program[rule].secret)
    }

    /// Whether something that its reader knows belongs here rather than on the common pages.
    pub fn is_place_for(self, is_secret: bool) -> bool {
        is_secret != (self.audience == Audience::Everyone)
    }

    /// As [`Self::is_place_for`], for a line that is no rule. A secret one is only for the referee.
    pub fn is_place_for_line(self, span: Span) -> bool {
        self.is_place_for(is_in_secret_block(self.program, span))
            && !matches!(self.audience, Audience::Player(_))
    }

    pub fn could_show(self, rule: RuleId) -> bool {
        self.knows(rule) && self.is_place_for(self.program[rule].secret.is_some())
    }

    pub fn shows(self, rule: RuleId) -> bool {
        self.book.is_live(rule) && self.could_show(rule)
    }

    pub fn shows_prize(self, table: RuleId, row: &Row<Prize>) -> bool {
        let is_marked = row.result.secret_to.is_some();
        let knowers = self.book.answers.sides(About::Knowers(row.rule)).unwrap_or_default();
        self.book.is_live(row.rule)
            && self.knows(table)
            && (!is_marked || self.is_among(&knowers))
            && self.is_place_for(is_marked || self.program[table].secret.is_some())
    }

    pub fn briefs(self) -> impl Iterator<Item = &'a Brief> {
        self.program.briefs.iter().filter(move |Brief { to, secret, .. }| {
            let is_for = |to: &Vec<SideId>| self.is_among(to) && !self.book.titles(to).is_empty();
            self.knows_secret(*secret)
                && to.iter().all(is_for)
                && self.is_place_for(to.is_some() || secret.is_some())
        })
    }

    /// Whether the reader knows all that a node itself names.
    pub fn knows_node(self, node: Node<'_>) -> bool {
        let program = self.program;
        let kind = |kind: &KindId| program[*kind].rule;
        let rule = match node {
            Node::Expr(Expr { op, ty, .. }) => match op {
                Op::Const(value) => return self.knows_value(ty, *value),
                Op::Option(id) => Some(program[*id].rule),
                Op::Field(slot) | Op::Unmodified(slot) | Op::Known(slot) => {
                    Some(program[slot.field].rule)
                }
                Op::KindValue(field, _) => Some(program[*field].rule),
                Op::Is(_, id) => Some(kind(id)),
                Op::Call(id, _) => Some(program[*id].rule),
                Op::Select(selection) => match &selection.source {
                    Source::Units(units) => units.kind.as_ref().map(kind),
                    Source::Places(terrain) => terrain.as_ref().map(kind),
                    _ => None,
                },
                Op::Builtin(Builtin::KnowsSecret(id), _) => return self.knows_secret(Some(*id)),
                Op::Builtin(Builtin::EndedBy(id), _) => Some(program[*id].rule),
                _ => None,
            },
            Node::Stmt(Stmt { act, .. }) => match act {
                Act::Set(slot, _)
                | Act::Reveal { what: Secreted::Value(slot), .. }
                | Act::Hide(Secreted::Value(slot)) => Some(program[slot.field].rule),
                Act::Reveal { what: Secreted::Rules(id), .. } | Act::Hide(Secreted::Rules(id)) => {
                    return self.knows_secret(Some(*id));
                }
                Act::Raise(id, _) => Some(program[*id].rule),
                Act::Move { by: Some(id), .. } => Some(program[*id].rule),
                Act::End(id) => Some(program[*id].rule),
                Act::Play(call) => Some(program[call.phase].rule),
                _ => None,
            },
        };
        rule.is_none_or(|rule| self.knows(rule))
    }

    pub fn knows_value(self, ty: &Type, value: i64) -> bool {
        let rule = match ty {
            Type::Kind => self.program.kinds.get(value as usize).map(|kind| kind.rule),
            Type::Map => self.program.maps.get(value as usize).map(|map| map.rule),
            _ => None,
        };
        rule.is_none_or(|rule| self.knows(rule))
    }

    pub fn knows_all(self, expr: &Expr) -> bool {
        let mut knows = true;
        expr.walk(&mut |node| knows &= self.knows_node(node));
        knows
    }
}
