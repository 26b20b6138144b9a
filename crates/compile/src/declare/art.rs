//! `drawn as` and `counter`: how things are drawn.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, CounterLine, ExprKind, Member, Name, Operator};

use super::pictures;
use crate::draft::Draft;
use crate::errors::{Checked, Errors};
use crate::lookup::Lookup;

const LINES: [&str; 6] = ["factors", "name", "left", "right", "size", "reduced"];

/// Gives one declaration or extension of a kind what its members say of how it is drawn.
pub fn define_art(draft: &mut Draft<'_>, id: KindId, part: &mut KindPart, members: &[Member]) {
    let is_terrain = draft.program[id].class == KindClass::Terrain;
    let is_record = draft.program[id].class == KindClass::Record;
    for member in members {
        match member {
            Member::DrawnAs(_) | Member::Counter(..) if is_record => {
                refuse_looks(draft.errors, std::slice::from_ref(member));
            }
            Member::DrawnAs(name) => {
                let looks = match is_terrain {
                    true => TERRAIN_LOOKS.to_vec(),
                    false => [&UNIT_LOOKS[..], &NATO_SYMBOLS, &PERIOD_SYMBOLS].concat(),
                };
                part.look = one_of(draft.lookup(), "look", name, &looks).ok();
            }
            Member::Picture(path)
                if is_terrain || (is_record && draft.program.card(id.0.into()).is_none()) =>
            {
                refuse_picture(draft.errors, path.span)
            }
            Member::Picture(path) => part.picture = pictures::picture(draft, path).ok(),
            Member::Counter(span, _) if is_terrain => refuse_counter(draft.errors, *span),
            Member::Counter(_, lines) => part.counter = Some(counter(draft.lookup(), id, lines)),
            _ => {}
        }
    }
}

/// The colour that the members of a side give it. `may_have_one` is false where they are those of
/// all sides at once, or stand in a secret: everyone sees a side's colour.
pub fn side_colour(lookup: Lookup<'_>, members: &[Member], may_have_one: bool) -> Option<String> {
    let mut colour = None;
    for member in members {
        match member {
            // Stored games may have a word here that did nothing.
            Member::DrawnAs(_) if lookup.program.edition == Edition::FIRST => {}
            Member::DrawnAs(name) if may_have_one => {
                colour = one_of(lookup, "colour", name, &SIDE_COLOURS).ok();
            }
            Member::DrawnAs(name) => {
                let hint = "put it in that side's own `side` line, outside any secret";
                let message = "a colour belongs to one side, and everyone sees it";
                lookup.errors.misplaced(name.span, message, hint);
            }
            Member::Picture(path) => refuse_picture(lookup.errors, path.span),
            Member::Counter(span, _) => refuse_counter(lookup.errors, *span),
            _ => {}
        }
    }
    colour
}

/// A single place has no look of its own.
pub fn refuse_looks(errors: &Errors, members: &[Member]) {
    for member in members {
        match member {
            Member::DrawnAs(look) => {
                let error = Diagnostic::error(Code::Misplaced, "`drawn as` would do nothing here");
                errors
                    .report_new(error.at(look.span).hint("put it in the `unit` or the `terrain`"));
            }
            Member::Picture(path) => refuse_picture(errors, path.span),
            Member::Counter(span, _) => refuse_counter(errors, *span),
            _ => {}
        }
    }
}

fn refuse_picture(errors: &Errors, span: Span) {
    let hint = "for a whole map, write it on the first line in the map's braces";
    errors.misplaced(span, "only a unit, a card or a map can have a picture", hint);
}

fn refuse_counter(errors: &Errors, span: Span) {
    errors.misplaced(span, "only a unit has a counter", "put it in a `unit` or a `trait`");
}

fn one_of(lookup: Lookup<'_>, what: &str, name: &Name, words: &[&str]) -> Checked<String> {
    let words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
    lookup.find(what, name, &words).map(|_| name.text.clone())
}

fn counter(lookup: Lookup<'_>, kind: KindId, lines: &[CounterLine]) -> Counter {
    lookup.errors.report_repeats(lines.iter().map(|line| (&*line.name.text, line.name.span)));
    let (reader, mut counter) = (LineReader { lookup, kind }, Counter::default());
    for line in lines {
        let Ok(name) = one_of(lookup, "part of a counter", &line.name, &LINES) else { continue };
        match name.as_str() {
            "factors" => counter.factors = reader.text(line).ok(),
            "name" => counter.name = reader.text(line).ok(),
            "left" => counter.left = reader.text(line).ok(),
            "right" => counter.right = reader.text(line).ok(),
            "size" => counter.size = reader.size(line).ok(),
            _ => counter.reduced = reader.reduced(line).ok(),
        }
    }
    counter
}

struct LineReader<'c> {
    lookup: Lookup<'c>,
    kind: KindId,
}

impl LineReader<'_> {
    fn refuse<T>(&self, span: Span, message: &str, hint: &str) -> Checked<T> {
        self.lookup.errors.refuse(Code::WrongType, span, message, hint)
    }

    fn text(&self, line: &CounterLine) -> Checked<Vec<Print>> {
        let (ExprKind::Text(parts), false) = (&line.value.kind, line.is_condition) else {
            let field = name_in(&line.value).map_or("strength".to_owned(), |name| name.text);
            let hint = format!("put fields in braces, as in `{} \"{{{field}}}\"`", line.name.text);
            return self.refuse(line.value.span, "expected a text in quotes", &hint);
        };
        let print = |part: &ast::TextPart| match part {
            ast::TextPart::Words(words) => Ok(Print::Words(words.clone())),
            ast::TextPart::Value(value) => self.printed_field(value).map(Print::Field),
        };
        parts.iter().map(print).collect::<Vec<_>>().into_iter().collect()
    }

    fn printed_field(&self, value: &ast::Expr) -> Checked<FieldId> {
        let Some(name) = name_in(value) else {
            let hint = "write a field's name alone; a `modifier` can work out its value";
            return self.refuse(value.span, "a counter prints only its unit's fields", hint);
        };
        let field = self.field(&name)?;
        match &self.lookup.program[field].ty {
            Type::List(_) | Type::Unit | Type::Point => {
                let message = format!("`{}` cannot be printed on a counter", name.text);
                self.refuse(name.span, &message, "print a number, a word or a text")
            }
            _ => Ok(field),
        }
    }

    /// It may be one that only the kind's heirs have.
    fn field(&self, name: &Name) -> Checked<FieldId> {
        self.lookup.field_of(Owner::Unit, Some(self.kind), name)
    }

    fn size(&self, line: &CounterLine) -> Checked<String> {
        let Some(name) = name_in(&line.value).filter(|_| !line.is_condition) else {
            let hint = "write a word such as `company`, `brigade` or `division`";
            return self.refuse(line.value.span, "expected the size of a formation", hint);
        };
        one_of(self.lookup, "size", &name, &UNIT_SIZES.map(|(word, _)| word))
    }

    /// The condition is kept simple so that it can be made true, to print the back of a counter.
    fn reduced(&self, line: &CounterLine) -> Checked<Reduced> {
        let tested = match &line.value.kind {
            _ if !line.is_condition => None,
            ExprKind::Not(field) => name_in(field).map(|it| (it, Type::Bool, (i64::MIN, 0))),
            ExprKind::Binary(Operator::Compare(how), field, bound) => {
                name_in(field).zip(range(*how, bound)).map(|(it, range)| (it, Type::Int, range))
            }
            _ => name_in(&line.value).map(|it| (it, Type::Bool, (1, i64::MAX))),
        };
        let hint =
            "write `reduced when shaken` for a `bool`, or `reduced when steps < 2` for an `int`";
        let Some((name, ty, (low, high))) = tested else {
            return self.refuse(line.value.span, "expected `when` and a test of one field", hint);
        };
        let field = self.field(&name)?;
        if self.lookup.program[field].ty != ty {
            let wanted = if ty == Type::Bool { "true or false" } else { "a whole number" };
            return self.refuse(name.span, &format!("`{}` is not {wanted}", name.text), hint);
        }
        Ok(Reduced { field, low, high })
    }
}

fn name_in(value: &ast::Expr) -> Option<Name> {
    match &value.kind {
        ExprKind::Name(text) => Some(Name { text: text.clone(), span: value.span }),
        _ => None,
    }
}

/// The whole numbers that pass a comparison.
fn range(how: ast::Comparison, bound: &ast::Expr) -> Option<(i64, i64)> {
    let ExprKind::Whole(bound) = bound.kind else { return None };
    Some(match how {
        ast::Comparison::Equal => (bound, bound),
        ast::Comparison::Less => (i64::MIN, bound - 1),
        ast::Comparison::LessOrEqual => (i64::MIN, bound),
        ast::Comparison::Greater => (bound.saturating_add(1), i64::MAX),
        ast::Comparison::GreaterOrEqual => (bound, i64::MAX),
        ast::Comparison::NotEqual => return None,
    })
}
