//! Values for open picks, beyond those that the author suggests.

use scn_ir::{ActionId, Parameter, Pick, Topic, Type};

use super::occasion::Occasion;
use crate::vocabulary::Proposal;
use crate::vocabulary::setting::Setting;

/// An open pick of a number is given more values only in an action with so few options.
const FEW_OPTIONS: f32 = 12.0;

pub fn of(on: &Occasion<'_>) -> Vec<Proposal> {
    let (program, mut proposals) = (on.setting.program, Vec::new());
    let Topic::Action(action) = on.topic else { return proposals };
    let is_open = |pick: &&Pick| pick.valid.is_some() && program[action].interrupts.is_none();
    for pick in program[action].picks().filter(is_open) {
        let Parameter { name, ty } = &pick.parameter;
        let mut add =
            |list: String, aim| proposals.push(Proposal { action, pick: name.clone(), list, aim });
        match ty {
            Type::Int if on.seen.mean_options() <= FEW_OPTIONS => {
                add("[0, 1, 2, 3, 5, 8, 12, 20]".to_owned(), None)
            }
            Type::Length if on.seen.mean_options() <= FEW_OPTIONS => {
                add("[2in, 4in, 8in, 12in]".to_owned(), None)
            }
            _ if on.has_subject && on.mover.is_some() && on.is_destination(name) => {
                for (index, aim) in on.aims.iter().enumerate() {
                    if aim.ty == *ty {
                        add(format!("[{}]", aim.thing), Some(index));
                    } else if *ty == Type::Point && !has_sibling_for(on, action, name, &aim.ty) {
                        add(format!("[{}]", aim.name), Some(index));
                    }
                }
            }
            _ => {}
        }
    }
    proposals
}

/// Whether another action of the same phases has an open pick of this name, for this type.
fn has_sibling_for(on: &Occasion<'_>, id: ActionId, name: &str, ty: &Type) -> bool {
    let Setting { program, rules, .. } = on.setting;
    let is_twin = |pick: &Pick| {
        pick.valid.is_some() && pick.parameter.name == name && pick.parameter.ty == *ty
    };
    let mut siblings = program.actions.iter().filter(|it| it.phases == program[id].phases);
    siblings.any(|it| !program.is_switched_off(it, &rules.options) && it.picks().any(is_twin))
}
