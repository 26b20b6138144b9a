//! Terms from the scenario's own code.

use scn_ir::{ActionId, DIRECTION, Type};

use super::list::TermList;
use super::occasion::Occasion;
use crate::topics;
use crate::vocabulary::mining;
use crate::vocabulary::quoting::ACTOR_MARK;

/// The scenario's own definitions, wherever the picks fit them.
pub fn definitions(on: &Occasion<'_>, list: &mut TermList<'_>) {
    let setting = on.setting;
    let rival = setting.rival();
    let mut others = vec![("actor", Type::Side), ("way", Type::Enum(DIRECTION))];
    others.extend(rival.as_deref().map(|rival| (rival, Type::Side)));
    others.extend(on.has_subject.then_some(("$", Type::Unit)));
    let slots = &on.slots;
    let given: Vec<(&str, Type)> =
        slots.iter().map(|it| (&*it.text, it.ty.clone())).chain(others).collect();
    for (name, function, weight) in setting.definitions() {
        let is_number = matches!(function.result, Type::Int | Type::Length | Type::Fraction);
        if function.parameters.len() > 3 || !(is_number || function.result == Type::Bool) {
            continue;
        }
        let mut calls = vec![Vec::new()];
        for parameter in &function.parameters {
            let fits = || (0..given.len()).filter(|&index| given[index].1 == parameter.ty);
            let longer = |call: &Vec<usize>| {
                let unused = fits().filter(|index| !call.contains(index));
                unused.map(|index| [&call[..], &[index]].concat()).collect::<Vec<_>>()
            };
            calls = calls.iter().flat_map(longer).collect();
        }
        calls.retain(|call| call.iter().any(|&index| index < slots.len()));
        for call in calls.into_iter().take(2) {
            let values: Vec<&str> = call.iter().map(|&index| given[index].0).collect();
            let mut text = format!("{name}({})", values.join(", "));
            if values.contains(&"way") {
                text = format!(
                    "{}({text} for way in directions)",
                    if is_number { "sum" } else { "all" }
                );
            }
            code(on, list, &text, &function.result, 1.0 + 0.6 * weight);
        }
    }
}

pub fn mined(on: &Occasion<'_>, list: &mut TermList<'_>, action: ActionId) {
    let rival = on.setting.rival();
    for found in mining::mine(on.setting, &on.setting.program[action], "$").values {
        let priority = 3.6 - 0.6 * found.depth as f32;
        code(on, list, &found.text.replace(ACTOR_MARK, "actor"), &found.ty, priority);
        // What would be good for the rival is worth taking from it.
        if let Some(rival) = rival.as_ref().filter(|_| found.text.contains(ACTOR_MARK)) {
            code(on, list, &found.text.replace(ACTOR_MARK, rival), &found.ty, priority - 0.2);
        }
    }
}

/// The scenario's own code is its own best description.
fn code(on: &Occasion<'_>, list: &mut TermList<'_>, text: &str, ty: &Type, priority: f32) {
    let shown = text.replace('$', topics::subject_name(on.setting.program, on.topic));
    let shown = shown.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&shown);
    list.value(text, ty, &format!("`{shown}`"), priority);
}
