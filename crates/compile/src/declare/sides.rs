//! Sides, seats and teams, and what is told to only some of them.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Member, Mode, Name};

use crate::checker::{Checked, Checker, Reported};
use crate::entries::Entry;
use crate::scope::Global;

impl<'a> Checker<'a> {
    pub fn declare_sides(&mut self, entries: &[Entry<'a>]) {
        for entry in entries {
            match entry.kind() {
                D::Seats(names) => {
                    for name in names {
                        self.add_side(name, None, SideRole::Seat, entry);
                    }
                }
                D::Sides(sides) if entry.declaration.mode == Mode::New => {
                    if sides.names.is_empty() {
                        let hint = "write `side Red`; to give all sides a field, write `extend side { ... }`";
                        self.error(
                            Code::Incomplete,
                            entry.declaration.span,
                            "this side has no name",
                            hint,
                        );
                    }
                    if let Some(title) = sides.title.as_ref().filter(|_| sides.names.len() > 1) {
                        let hint = "give each side with a title a `side` line of its own";
                        self.misplaced(title.span, "several sides cannot share one title", hint);
                    }
                    let role = if sides.unplayed { SideRole::Unplayed } else { SideRole::Played };
                    for name in &sides.names {
                        self.add_side(name, sides.title.as_ref(), role.clone(), entry);
                    }
                }
                D::Team { name, sides } => self.add_team(name, sides, entry.secret),
                _ => {}
            }
        }
    }

    fn add_side(&mut self, name: &Name, title: Option<&Name>, role: SideRole, entry: &Entry<'a>) {
        if self.program.sides.len() == MAX_SIDES {
            let message = format!("a scenario has at most {MAX_SIDES} sides and seats");
            self.error(Code::TooBig, name.span, &message, "join some of them into one side");
            return self.declare(name, Global::Broken);
        }
        self.declare(name, Global::Side(SideId::new(self.program.sides.len())));
        let rule = self.rule(RuleClass::Side, name, entry);
        let title = title.unwrap_or(name).text.clone();
        self.program.sides.push(Side { rule, title, role, when: None, values: Vec::new() });
    }

    fn add_team(&mut self, name: &Name, members: &[ast::Declaration], secret: Option<SecretId>) {
        let mut sides = Vec::new();
        for member in members {
            if let D::Sides(member) = &member.kind {
                sides.extend(member.names.iter().filter_map(|name| self.side_named(name).ok()));
            } else {
                self.misplaced(member.span, "a team holds only sides", "move this out of the team");
            }
        }
        self.declare(name, Global::Team(TeamId::new(self.program.teams.len())));
        self.program.teams.push(Team { name: name.text.clone(), sides, secret });
    }

    pub fn side_named(&mut self, name: &Name) -> Checked<SideId> {
        if self.global(&name.text) == Some(Global::Broken) {
            return Err(Reported);
        }
        let rules = self.program.sides.iter().map(|side| side.rule).collect();
        self.find_rule("side", name, rules).map(SideId::new)
    }

    /// The sides that some names of sides and teams stand for.
    pub fn named_sides<'e>(
        &mut self,
        written: impl IntoIterator<Item = &'e ast::Expr>,
    ) -> Vec<SideId> {
        let mut sides = Vec::new();
        for expr in written {
            let ast::ExprKind::Name(text) = &expr.kind else {
                self.error(
                    Code::NotConstant,
                    expr.span,
                    "expected the name of a side or a team",
                    "this cannot change during a game",
                );
                continue;
            };
            match self.global(text) {
                Some(Global::Team(team)) => {
                    self.note_global(text, expr.span);
                    sides.extend(&self.program[team].sides);
                }
                _ => sides.extend(self.side_named(&Name { text: text.clone(), span: expr.span })),
            }
        }
        sides
    }

    pub fn declare_side_fields(&mut self, entries: &[Entry<'a>]) {
        for (entry, sides) in each!(entries, Sides) {
            for member in &sides.members {
                if let Member::Field(field) = member {
                    self.add_field(Owner::Side, field, entry.secret).ok();
                }
            }
        }
    }

    pub fn define_sides(&mut self, entries: &[Entry<'a>]) {
        for (_, sides) in each!(entries, Sides) {
            let when =
                sides.when.as_ref().and_then(|when| self.constant(when, &Type::Bool.into()).ok());
            let seat = sides
                .played_by
                .as_ref()
                .and_then(|seat| self.constant(seat, &Type::Side.into()).ok());
            let values = self.member_values(Owner::Side, &sides.members, None);
            if sides.names.is_empty() {
                for (field, value) in &values {
                    self.program.fields[field.index()].default = Some(value.clone());
                }
            }
            for name in &sides.names {
                let Ok(id) = self.side_named(name) else { continue };
                let side = &mut self.program.sides[id.index()];
                side.values.extend(values.iter().cloned());
                side.when = when.clone().or(side.when.take());
                if let Some(seat) = &seat {
                    side.role = SideRole::PlayedBy(seat.clone());
                }
            }
        }
    }

    pub fn declare_secret(&mut self, name: &Name) -> SecretId {
        // Several blocks, as in a rules file and a doctrines file, may share one secret.
        if let Some(Global::Secret(id)) = self.global(&name.text) {
            return id;
        }
        let id = SecretId::new(self.program.secrets.len());
        self.declare(name, Global::Secret(id));
        self.program.secrets.push(Secret {
            name: name.text.clone(),
            known_to: Vec::new(),
            blocks: Vec::new(),
        });
        id
    }

    pub fn define_secrets_and_briefs(&mut self, entries: &[Entry<'a>]) {
        for entry in entries {
            match (entry.kind(), entry.secret) {
                (D::Secret { to, .. }, Some(id)) => {
                    let sides = self.named_sides(to);
                    self.program.secrets[id.index()].known_to.extend(sides);
                }
                (D::Brief { to, text }, secret) => {
                    let to = to.as_ref().map(|to| self.named_sides(to));
                    self.program.briefs.push(Brief { to, secret, text: text.clone() });
                }
                _ => {}
            }
        }
    }
}
