//! Selections as nouns.

use scn_ir::*;

use super::{LONGEST_INLINED, Words, listed, possessive, type_noun, with_article};

/// "figure" and " of Warden within 6in of the leader".
pub(super) struct Noun {
    pub head: String,
    tail: String,
}

impl Noun {
    pub fn one(&self) -> String {
        format!("{}{}", self.head, self.tail)
    }

    fn many(&self) -> String {
        let head = &self.head;
        let plural = match head.strip_suffix('y').filter(|it| !it.ends_with(['a', 'e', 'o'])) {
            Some(stem) => format!("{stem}ies"),
            None if head.ends_with('s') || head.ends_with("men") => head.clone(),
            None if head.ends_with("man") => format!("{}en", &head[..head.len() - 2]),
            None if head.ends_with(['x', 'o']) || head.ends_with("ch") => format!("{head}es"),
            None => format!("{head}s"),
        };
        plural + &self.tail
    }
}

impl Words<'_> {
    /// What each item of a list is.
    pub(super) fn noun(&self, list: &Expr) -> Noun {
        if let Op::Select(selection) = &list.op
            && selection.mapped.is_none()
        {
            return self.selected(selection).0;
        }
        if matches!(list.op, Op::Builtin(Builtin::Sides, _)) {
            return Noun { head: "side".to_owned(), tail: String::new() };
        }
        let spelt_out = self.entered(list).map(|(words, body)| words.noun(body));
        spelt_out.filter(|noun| noun.tail.len() <= LONGEST_INLINED).unwrap_or_else(|| Noun {
            head: type_noun(self.program, list.ty.element().unwrap_or(&list.ty)),
            tail: format!(" among {}", self.operand(list)),
        })
    }

    /// Any one item of a list.
    pub(super) fn one_of(&self, list: &Expr) -> String {
        match &list.op {
            Op::List(items) => listed(items.iter().map(|item| self.value(item)), "or"),
            Op::Select(selection)
                if selection.filter.is_none()
                    && selection.mapped.is_none()
                    && let Source::Range(ends) = &selection.source =>
            {
                format!("from {} to {}", self.value(&ends[0]), self.value(&ends[1]))
            }
            Op::Builtin(..) | Op::Field(_) | Op::Local(_) => format!("one of {}", self.value(list)),
            _ => with_article(&self.noun(list).one()),
        }
    }

    /// What a player picks for an action.
    pub(super) fn pick(&self, pick: &Pick) -> String {
        let Some(valid) = &pick.valid else {
            let is_known = self.sheet.knows_all(&pick.candidates);
            return if is_known {
                self.one_of(&pick.candidates)
            } else {
                self.of(&pick.candidates)
            };
        };
        let any = match &pick.parameter.ty {
            Type::Bool => "yes or no".to_owned(),
            ty => format!("any {}", type_noun(self.program, ty)),
        };
        match self.proviso(valid) {
            Some(condition) => format!("{any}, if {condition}"),
            None => any,
        }
    }

    pub(super) fn selection(&self, list: &Expr, selection: &Selection) -> String {
        let (noun, words) = self.selected(selection);
        match &selection.mapped {
            Some(mapped) if list.ty == Type::Bool.list() => {
                format!("for every {}, {}", noun.one(), words.condition(mapped, true))
            }
            Some(mapped) => {
                let (value, item) = (words.value(mapped), &words.names[&selection.binder]);
                match value.strip_prefix(&format!("{} ", possessive(item))) {
                    _ if value == *item => format!("the {}", noun.many()),
                    Some(part) if !part.contains(['’', '+', '−', '×', '÷', ',']) => {
                        format!("the {part} of each {}", noun.one())
                    }
                    _ => format!("{value}, for each {}", noun.one()),
                }
            }
            None => format!("the {}", noun.many()),
        }
    }

    pub(super) fn reduction(&self, reduction: Reduction, list: &Expr) -> String {
        match reduction {
            Reduction::Count | Reduction::Any | Reduction::All => {
                format!("the number of {}", self.noun(list).many())
            }
            Reduction::Sum => format!("the total of {}", self.value(list)),
            Reduction::Min => format!("the least of {}", self.value(list)),
            Reduction::Max => format!("the greatest of {}", self.value(list)),
            Reduction::First => match self.noun(list) {
                Noun { head, tail } if tail.is_empty() && head.starts_with(char::is_uppercase) => {
                    head
                }
                noun if noun.tail.is_empty() => format!("the {}", noun.head),
                noun => format!("the first {}", noun.one()),
            },
        }
    }

    /// The noun, and words in which its item has a name.
    fn selected(&self, selection: &Selection) -> (Noun, Self) {
        let of_kind = |kind: Option<KindId>, any: &str| Noun {
            head: kind.map_or(any.to_owned(), |kind| self.kind(kind)),
            tail: String::new(),
        };
        let mut noun = match &selection.source {
            Source::Units(units) => {
                Noun { tail: self.whereabouts(units), ..of_kind(units.kind, "unit") }
            }
            Source::Places(terrain) => of_kind(*terrain, "place"),
            Source::Range(ends) => Noun {
                head: "number".to_owned(),
                tail: format!(" from {} to {}", self.value(&ends[0]), self.value(&ends[1])),
            },
            Source::List(list) => self.noun(list),
        };
        let is_nested = self.names.values().any(|name| name == "it");
        let item = if is_nested { format!("that {}", noun.head) } else { "it".to_owned() };
        let words = self.naming(selection.binder, item);
        if let Some(filter) = selection.filter.as_ref().filter(|it| self.fold(it) != Some(1)) {
            let joint = if noun.tail.contains(" where ") { "and" } else { "where" };
            noun.tail += &format!(" {joint} {}", words.condition(filter, true));
        }
        if let Some(order) = &selection.order {
            noun.tail += &match &order.op {
                Op::Builtin(Builtin::Distance | Builtin::Table(Geometry::Gap(..)), ends) => {
                    words.filled(", taking the nearest to #1 first", ends)
                }
                _ => format!(", in order of {}", words.value(order)),
            };
        }
        (noun, words)
    }

    fn whereabouts(&self, units: &UnitSource) -> String {
        let side = units.side.iter().map(|side| format!(" of {}", self.operand(side)));
        let at = units.at.iter().map(|place| match self.fold(place) {
            Some(NONE) => " off the map".to_owned(),
            _ => format!(" at {}", self.operand(place)),
        });
        let within = units.within.iter().map(|ends| self.filled(" within #0 of #1", ends));
        side.chain(at).chain(within).collect()
    }
}
