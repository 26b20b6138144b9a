//! Options as people type them.

use scn_diagnostic::{Code, join_or};
use scn_ir::*;

use crate::fault::{Fault, fault};
use crate::plain::parse_plain;
use crate::rules::Rules;

/// The option called `name`, and the value that `text` gives it.
pub fn parse_option(program: &Program, name: &str, text: &str) -> Result<(OptionId, i64), Fault> {
    let names = || program.options.iter().map(|option| program.name(option.rule));
    let Some(index) = names().position(|known| known == name) else {
        let hint = match program.options.len() {
            _ if program
                .fields
                .iter()
                .any(|it| it.owner == Owner::Game && program.name(it.rule) == name) =>
            {
                "it is a `var`, which only rules can set; to get odds for each of its values, give \
                 it to the roll as a parameter"
                    .to_owned()
            }
            0 => "this scenario has no options".to_owned(),
            _ => format!("it could be {}", join_or(names())),
        };
        let error = fault(Code::BadOption, format!("there is no option `{name}`"), "");
        return Err(error.suggest(name, names()).or_hint(hint).into());
    };
    let option = &program.options[index];
    let in_range =
        |value: &i64| option.range.is_none_or(|(low, high)| (low..=high).contains(value));
    match parse_plain(program, &option.ty, text.trim()).filter(in_range) {
        Some(value) => Ok((OptionId::new(index), value)),
        None => {
            let message = format!("the option `{name}` cannot be `{text}`");
            Err(fault(
                Code::BadOption,
                message,
                &format!("it takes {}", allowed_values(program, option)),
            ))
        }
    }
}

/// The values that an option takes, in words.
pub fn allowed_values(program: &Program, option: &GameOption) -> String {
    let show = |value| show_plain(program, &option.ty, value);
    match (&option.ty, option.range) {
        (_, Some((low, high))) => format!("{} to {}", show(low), show(high)),
        (Type::Bool, _) => "true or false".to_owned(),
        (Type::Enum(id), _) => join_or(&program[*id].variants),
        (Type::Map, _) => join_or(program.maps.iter().map(|map| program.name(map.rule))),
        _ => format!("a value such as {}", show(option.default)),
    }
}

impl Rules {
    /// Each option's name and value, in the form that [`parse_option`] reads.
    pub fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        let program = &self.program;
        let setting = |(option, &value): (&GameOption, &i64)| {
            (program.name(option.rule), show_plain(program, &option.ty, value))
        };
        program.options.iter().zip(&self.options).map(setting)
    }
}
