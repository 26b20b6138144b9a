//! Sides, seats and teams, and what is told to only some of them.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Member, Mode, Name};

use super::{art, constants, fields};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::symbols::Global;

pub fn declare_sides(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for entry in entries {
        match entry.kind() {
            D::Seats(names) => {
                for name in names {
                    add_side(draft, name, None, SideRole::Seat, entry);
                }
            }
            D::Sides(sides) if entry.declaration.mode == Mode::New => {
                if sides.names.is_empty() {
                    let hint =
                        "write `side Red`; to give all sides a field, write `extend side { ... }`";
                    let message = "this side has no name";
                    draft.errors.error(Code::Incomplete, entry.declaration.span, message, hint);
                }
                if let Some(title) = sides.title.as_ref().filter(|_| sides.names.len() > 1) {
                    let hint = "give each side with a title a `side` line of its own";
                    let message = "several sides cannot share one title";
                    draft.errors.misplaced(title.span, message, hint);
                }
                for name in &sides.names {
                    add_side(draft, name, sides.title.as_ref(), role_of(sides), entry);
                }
            }
            D::Team { name, sides } => add_team(draft, name, sides, entry.secret),
            _ => {}
        }
    }
}

fn role_of(sides: &ast::Sides) -> SideRole {
    if sides.unplayed { SideRole::Unplayed } else { SideRole::Played }
}

fn add_side(
    draft: &mut Draft<'_>,
    name: &Name,
    title: Option<&Name>,
    role: SideRole,
    entry: &Entry<'_>,
) {
    if draft.program.sides.len() == MAX_SIDES {
        let message = format!("a scenario has at most {MAX_SIDES} sides and seats");
        draft.errors.error(Code::TooBig, name.span, &message, "join some of them into one side");
        return draft.declare(name, Global::Broken);
    }
    draft.declare(name, Global::Side(SideId::new(draft.program.sides.len())));
    let rule = draft.rule(RuleClass::Side, name, entry);
    let title = draft.title(title, name);
    draft.program.sides.push(Side {
        rule,
        title,
        role,
        colour: None,
        when: None,
        values: Vec::new(),
    });
}

fn add_team(
    draft: &mut Draft<'_>,
    name: &Name,
    members: &[ast::Declaration],
    secret: Option<SecretId>,
) {
    let mut sides = Vec::new();
    for member in members {
        if let D::Sides(member) = &member.kind {
            sides.extend(
                member.names.iter().filter_map(|name| draft.lookup().side_named(name).ok()),
            );
        } else {
            let hint = "move this out of the team";
            draft.errors.misplaced(member.span, "a team holds only sides", hint);
        }
    }
    draft.declare(name, Global::Team(TeamId::new(draft.program.teams.len())));
    draft.program.teams.push(Team { name: name.text.clone(), sides, secret });
}

pub fn declare_side_fields(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, sides) in each!(entries, Sides) {
        for member in &sides.members {
            if let Member::Field(field) = member {
                fields::add_field(draft, Owner::Side, field, entry.secret).ok();
            }
        }
    }
}

pub fn define_sides(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, sides) in each!(entries, Sides) {
        let ast::Declaration { mode, span, .. } = *entry.declaration;
        let is_replaced = mode == Mode::Override && draft.sources.is_in_spin_off(span);
        let when =
            sides.when.as_ref().and_then(|when| constants::constant(draft, when, Type::Bool).ok());
        let seat = sides
            .played_by
            .as_ref()
            .and_then(|seat| constants::constant(draft, seat, Type::Side).ok());
        let is_open = !sides.names.is_empty() && entry.secret.is_none();
        let colour = art::side_colour(draft.lookup(), &sides.members, is_open);
        let values = fields::member_values(draft, Owner::Side, &sides.members, None);
        if sides.names.is_empty() {
            for (field, value) in &values {
                draft.program.fields[field.index()].default = Some(value.clone());
            }
        }
        for name in &sides.names {
            let Ok(id) = draft.lookup().side_named(name) else { continue };
            let title = draft.title(sides.title.as_ref(), name);
            let side = &mut draft.program.sides[id.index()];
            if is_replaced {
                *side = Side {
                    title,
                    role: role_of(sides),
                    colour: None,
                    when: None,
                    values: Vec::new(),
                    ..*side
                };
            }
            let about = Worded::Rule(side.rule);
            if is_replaced && !entry.doc().is_empty() {
                draft.described.words.retain(|(other, ..)| *other != about);
            }
            if mode != Mode::New {
                draft.described.add(about, entry.secret, entry.doc());
            }
            side.values.extend(values.iter().cloned());
            side.colour = colour.clone().or(side.colour.take());
            side.when = when.clone().or(side.when.take());
            if let Some(seat) = &seat {
                side.role = SideRole::PlayedBy(seat.clone());
            }
        }
    }
    for name in &draft.symbols.dropped.absent_sides {
        let Ok(id) = draft.lookup().side_named(name) else { continue };
        draft.program.sides[id.index()].when = Some(Expr::blank(Type::Bool, name.span));
    }
}

pub fn define_secrets_and_briefs(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for entry in entries {
        match (entry.kind(), entry.secret) {
            (D::Secret { to, .. }, Some(id)) => {
                let sides = draft.lookup().named_sides(to);
                draft.program.secrets[id.index()].known_to.extend(sides);
            }
            (D::Brief { to, text }, secret) => {
                let to = to.as_ref().map(|to| draft.lookup().named_sides(to));
                draft.described.add(Worded::Brief(draft.program.briefs.len()), secret, text);
                draft.program.briefs.push(Brief { to, secret, text: String::new() });
            }
            _ => {}
        }
    }
}
