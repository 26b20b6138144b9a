//! What a side's units carry or lead. Whether one is laden often decides what it should do.

use scn_ir::*;

use super::Reading;
use super::quoting::{names_in, quote};
use super::readings::{self, spaced};
use super::setting::Setting;

#[derive(Clone, Copy)]
pub enum Burden<'a> {
    /// The unit has it in this field.
    Carried(&'a str),
    /// It has the unit in this field, as a prisoner has his escort.
    Led(&'a str),
}

impl<'a> Burden<'a> {
    pub fn of(setting: &Setting<'a>) -> Option<Self> {
        let program = setting.program;
        let fields = setting.fields_among(Owner::Unit, &setting.own_kinds).into_iter();
        let held = fields.filter(|(id, weight)| program[*id].ty == Type::Unit && *weight > 2.0);
        let (field, _) = held.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let name = program.name(program[field].rule);
        let is_led = is_looked_up(program, field) && !is_required_of_actor(setting, name);
        Some(if is_led { Self::Led(name) } else { Self::Carried(name) })
    }

    /// The condition that the unit which acts is laden.
    pub fn condition(self) -> String {
        match self {
            Self::Carried(field) => format!("$.{field} is not none"),
            Self::Led(field) => format!("any(units where it.{field} == $)"),
        }
    }

    pub fn reading(self) -> Reading {
        match self {
            Self::Carried(field) => {
                readings::is_set(&format!("$.{field}"), &format!("the unit's {}", spaced(field)))
            }
            Self::Led(field) => {
                let is_free = format!("no(units where it.{field} == $)");
                let said = format!("someone's {}", spaced(field));
                readings::flag(self.condition(), is_free, "the unit", &said)
            }
        }
    }

    /// As in "with its load".
    pub fn manner(self) -> String {
        match self {
            Self::Carried(field) => format!("with its {}", spaced(field)),
            Self::Led(field) => format!("as someone's {}", spaced(field)),
        }
    }
}

/// Whether a definition asks which units have a given one in this field.
fn is_looked_up(program: &Program, field: FieldId) -> bool {
    let mut is_found = false;
    let mut look = |node: Node<'_>| {
        let Node::Expr(Expr { op: Op::Select(selection), .. }) = node else { return };
        let Some(Expr { op: Op::Compare(Comparison::Equal, pair), .. }) = &selection.filter else {
            return;
        };
        is_found |= matches!(&pair[0].op, Op::Field(slot) if slot.field == field)
            && matches!(pair[1].op, Op::Local(_));
    };
    program.functions.iter().for_each(|function| function.walk(&mut look));
    is_found
}

/// Whether an action requires something of this field of the unit that takes it.
fn is_required_of_actor(setting: &Setting<'_>, field: &str) -> bool {
    setting.program.actions.iter().any(|action| {
        action.offer.iter().any(|clause| {
            let Clause::Requires { condition, .. } = clause else { return false };
            let quoted = quote(setting, condition, &names_in(action));
            quoted.is_some_and(|it| it.text.contains(&format!("$.{field} ")))
        })
    })
}
