//! Short labels for tables and refusals: values, dice, and plain sums of named things.
//!
//! Anything more has no label. Only its author can put it into words.

use crate::*;

#[derive(Clone, Copy)]
pub struct Labeller<'a> {
    pub program: &'a KnownProgram,
    /// The names of the first locals.
    pub parameters: &'a [Parameter],
}

impl Labeller<'_> {
    pub fn value(self, value: &Expr) -> Option<String> {
        use Math::*;
        let joined = |both: &[Expr; 2], sign: &str| {
            Some(format!("{} {sign} {}", self.value(&both[0])?, self.single(&both[1])?))
        };
        self.single(value).or_else(|| match &value.op {
            Op::Math(Add | AddFractions, both) => joined(both, "+"),
            Op::Math(Subtract | SubtractFractions, both)
                if self.single(&both[0]).is_some_and(|it| it == "0") =>
            {
                None
            }
            Op::Math(Subtract | SubtractFractions, both) => joined(both, "−"),
            Op::Math(Ratio, both) if both[1].op == Op::Const(1) => self.value(&both[0]),
            Op::Math(Ratio | DivideFractions, both) if self.single(&both[0]).is_some() => {
                joined(both, "÷")
            }
            _ => None,
        })
    }

    /// What needs no brackets as a part of a sum.
    fn single(self, value: &Expr) -> Option<String> {
        let program = self.program;
        if let Some(settled) = program.settler().settle(value, &Vec::new()) {
            return Some(match program.source_words(value.span).as_str() {
                "-" => "–".to_owned(),
                _ if matches!(&value.op, Op::Select(it) if matches!(it.source, Source::Range(_)) && it.filter.is_none() && it.mapped.is_none())
                    && let [first, .., last] = settled.items() =>
                {
                    format!("{first} to {last}")
                }
                _ => program.settled_in_words(&value.ty, &settled),
            });
        }
        if !program.vocabulary().has_node(Node::Expr(value)) {
            return None;
        }
        let term = |rule: RuleId| Some(program[rule].term()).filter(|_| program[rule].is_listed);
        match &value.op {
            Op::Local(local) => self.parameters.get(local.0 as usize).map(|it| {
                // A name such as `f` means nothing to a reader.
                let name = spaced(&it.name);
                (name.chars().count() > 2).then_some(name)
            })?,
            Op::Field(Slot { field, of }) => {
                let owner = of.as_ref().and_then(|of| self.single(of));
                Some(owner.map_or(String::new(), |it| it + "’s ") + &term(program[*field].rule)?)
            }
            Op::Call(function, _) => term(program[*function].rule),
            Op::Quietly(inner) | Op::Throw(inner) => self.single(inner),
            Op::Dice(dice) if dice.pool.is_plain() => {
                match program.settler().number(&dice.count)? {
                    1 => Some(dice.pool.die.to_string()),
                    count => Some(format!("{count}{}", dice.pool.die)),
                }
            }
            Op::Math(Math::Ratio, both) if both[1].op == Op::Const(1) => self.single(&both[0]),
            Op::Math(Math::Multiply | Math::MultiplyFractions, both) => {
                Some(format!("{} × {}", self.single(&both[0])?, self.single(&both[1])?))
            }
            Op::Builtin(Builtin::Turn, _) => Some("turn".to_owned()),
            Op::Builtin(Builtin::Score, side) => {
                let whose = side.first().and_then(|side| self.single(side));
                Some(whose.map_or("points".to_owned(), |side| format!("points of {side}")))
            }
            Op::Coordinate(name) => Some(name.to_string()),
            Op::NamedPlace(name) | Op::Builtin(Builtin::Region(name), _) => {
                Some(spaced(program.place_title(*name)))
            }
            Op::Builtin(Builtin::Edge, way) => {
                Some(format!("the {} edge", self.single(way.first()?)?))
            }
            Op::List(items) => {
                let items: Option<Vec<_>> = items.iter().map(|item| self.value(item)).collect();
                items.map(scn_diagnostic::join_or)
            }
            _ => None,
        }
    }

    /// A place, or some to choose from.
    pub fn places(self, places: &Expr) -> Option<String> {
        self.program.vocabulary().has_node(Node::Expr(places)).then_some(())?;
        match &places.op {
            Op::Random(list) => Some(format!("{}, by lot", self.places(list)?)),
            Op::Builtin(Builtin::Join, lists) => {
                let lists: Option<Vec<_>> = lists.iter().map(|it| self.places(it)).collect();
                Some(lists?.join(" or "))
            }
            Op::Builtin(Builtin::Neighbours, place) => {
                Some(format!("next to {}", self.single(place.first()?)?))
            }
            Op::Select(selection) if selection.mapped.is_none() => {
                let all = match &selection.source {
                    Source::List(list) => self.places(list)?,
                    Source::Places(Some(terrain)) => {
                        format!("any {}", self.program[*terrain].title)
                    }
                    Source::Places(None) => "anywhere".to_owned(),
                    Source::Units(_) | Source::Range(_) => return None,
                };
                let Some(filter) = &selection.filter else { return Some(all) };
                let limit = self.limit(filter, selection.binder);
                Some(format!("{all}, {}", limit.as_deref().unwrap_or("with restrictions")))
            }
            _ => self.value(places),
        }
    }

    /// What a condition asks of each place, such as "up to column 3".
    fn limit(self, condition: &Expr, place: LocalId) -> Option<String> {
        use Comparison::*;
        self.program.vocabulary().has_node(Node::Expr(condition)).then_some(())?;
        let is_it = |value: &Expr| value.op == Op::Local(place);
        match &condition.op {
            Op::And(both) => {
                Some(format!("{}, {}", self.limit(&both[0], place)?, self.limit(&both[1], place)?))
            }
            Op::Not(inner) => Some(format!("not {}", self.limit(inner, place)?)),
            Op::Is(value, terrain) if is_it(value) => {
                Some(format!("in {}", self.program[*terrain].title))
            }
            Op::Contains(both) if is_it(&both[0]) => Some(format!("in {}", self.places(&both[1])?)),
            Op::Compare(how, both) => {
                let (Op::Builtin(measure, of), limit) = (&both[0].op, self.single(&both[1])?)
                else {
                    return None;
                };
                of.first().filter(|it| is_it(it))?;
                let line = match measure {
                    Builtin::Column => "column",
                    Builtin::Row => "row",
                    Builtin::Distance if *how == LessOrEqual => {
                        return Some(format!("within {limit} of {}", self.single(of.get(1)?)?));
                    }
                    _ => return None,
                };
                let word = match how {
                    Equal => "in",
                    NotEqual => "outside",
                    Less => "before",
                    LessOrEqual => "up to",
                    Greater => "beyond",
                    GreaterOrEqual => "from",
                };
                Some(format!("{word} {line} {limit}"))
            }
            _ => None,
        }
    }

    /// One comparison, or several that must all hold.
    pub fn condition(self, condition: &Expr) -> Option<String> {
        match &condition.op {
            Op::And(both) => {
                Some(format!("{} and {}", self.condition(&both[0])?, self.condition(&both[1])?))
            }
            Op::Not(flag) => Some(format!("not {}", self.single(flag)?)),
            Op::Compare(comparison, both) => {
                let is = match comparison {
                    Comparison::Equal => "is",
                    Comparison::NotEqual => "is not",
                    Comparison::Less => "is under",
                    Comparison::LessOrEqual => "is at most",
                    Comparison::Greater => "is over",
                    Comparison::GreaterOrEqual => "is at least",
                };
                Some(format!("{} {is} {}", self.value(&both[0])?, self.value(&both[1])?))
            }
            _ => self.single(condition),
        }
    }

    /// What a row is for. None if only its own words could say.
    pub fn heading<T>(self, row: &Row<T>) -> Option<String> {
        let settler = self.program.settler();
        let patterns = settler.patterns_in_words(&row.patterns)?;
        Some(match row.when.as_ref().filter(|when| settler.number(when) != Some(1)) {
            None if patterns.is_empty() => "any other".to_owned(),
            None => patterns,
            Some(when) if patterns.is_empty() => format!("if {}", self.condition(when)?),
            Some(when) => format!("{patterns}, if {}", self.condition(when)?),
        })
    }
}
