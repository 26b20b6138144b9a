//! What a player would call a value.

use scn_ir::*;

/// Names that say no more than the number beside them does.
const IDLE_NAMES: [&str; 11] = [
    "number", "needed", "target", "value", "result", "die", "dice", "roll", "throw", "thrown",
    "sum",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// A field, an option or a function, which goes by its title.
    Rule(RuleId),
    Words(String),
}

impl Label {
    /// None for a number, and for a sum of several things.
    pub fn of(program: &Program, expr: &Expr) -> Option<Self> {
        let of = |expr| Self::of(program, expr);
        let is_number = |expr: &Expr| matches!(expr.op, Op::Const(_));
        match &expr.op {
            Op::Local(_) => Self::of_name(&program.source_words(expr.span)),
            Op::Field(Slot { field, .. }) | Op::KindValue(field, _) => {
                Self::of_rule(program, program[*field].rule)
            }
            Op::Option(option) => Self::of_rule(program, program[*option].rule),
            Op::Call(function, _) => Self::of_rule(program, program[*function].rule),
            Op::Is(_, kind) => Some(Self::Words(program[*kind].title.clone())),
            // As in `(2 when led)`.
            Op::If(parts) if parts[2].op == Op::Const(0) => of(&parts[0]),
            Op::Math(_, pair) if is_number(&pair[0]) => of(&pair[1]),
            Op::Math(_, pair) if is_number(&pair[1]) => of(&pair[0]),
            // One of the two may be a number that has been given a name.
            Op::Math(Math::Multiply, pair) => {
                let is_setting = |it: &Expr| {
                    matches!(&it.op, Op::Option(_))
                        || matches!(&it.op, Op::Call(_, values) if values.is_empty())
                };
                match pair.each_ref().map(is_setting) {
                    [true, false] => of(&pair[1]),
                    [false, true] => of(&pair[0]),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn of_rule(program: &Program, rule: RuleId) -> Option<Self> {
        let is_idle = IDLE_NAMES.contains(&program.title_of(rule).to_lowercase().as_str());
        (program[rule].is_listed && !is_idle).then_some(Self::Rule(rule))
    }

    pub fn of_name(name: &str) -> Option<Self> {
        let is_word = name.chars().all(|letter| letter.is_alphabetic() || letter == '_');
        let is_telling = is_word && name.chars().count() > 2 && !IDLE_NAMES.contains(&name);
        is_telling.then(|| Self::Words(spaced(name)))
    }
}
