//! Values in words, as one reader sees them.

use scn_diagnostic::join_and;
use scn_ir::*;

use scn_bytecode::sides::Mask;
use scn_bytecode::{Rules, show_plain};

use super::lists::Lists;
use super::unit::Viewpoint;
use super::world::World;

#[derive(Clone, Copy)]
pub struct Namer<'a> {
    rules: &'a Rules,
    world: &'a World,
    viewpoint: Viewpoint,
    /// Where the values that are lists are kept.
    lists: &'a Lists,
}

impl<'a> Namer<'a> {
    pub fn new(rules: &'a Rules, world: &'a World, viewpoint: Viewpoint, lists: &'a Lists) -> Self {
        Self { rules, world, viewpoint, lists }
    }

    /// A message with its blanks filled from `values`, in order.
    pub fn text(&self, parts: &[TextPart], values: &[i64]) -> String {
        let mut values = values.iter();
        let words = parts.iter().map(|part| match part {
            TextPart::Words(words) => words.clone(),
            TextPart::Value(value) => {
                values.next().map(|&raw| self.show(&value.ty, raw)).unwrap_or_default()
            }
        });
        words.collect()
    }

    pub fn show(&self, ty: &Type, value: i64) -> String {
        let (program, index) = (&*self.rules.program, value as usize);
        let name = match ty {
            Type::Unit if value != NONE => return self.unit(value),
            Type::List(element) => {
                return self.list(element, self.lists.get(value).iter().copied());
            }
            Type::Point => {
                return scn_space::table::Point::unpack(value)
                    .map_or("none".to_owned(), show_point);
            }
            Type::Fraction => return program.in_words(ty, value),
            Type::Bool => Some(if value == 0 { "no" } else { "yes" }),
            Type::Side => program.sides.get(index).map(|side| side.title.as_str()),
            Type::Kind => program.kinds.get(index).map(|kind| kind.title.as_str()),
            Type::Map => program.maps.get(index).map(|map| map.title.as_str()),
            Type::Text => self.world.text(program, value),
            Type::Place => self.world.board(self.rules).ok().and_then(|board| board.title(value)),
            // Measured lengths are seldom round, and a reader wants no more than a ruler gives.
            Type::Length if value % (MILLIMETRE / 10) != 0 && value % (INCH / 100) != 0 => {
                return format!("{}in", tenths(value));
            }
            Type::Enum(_) if program.edition >= Edition::CONCISE_LOG => {
                return program.in_words(ty, value);
            }
            _ => return show_plain(program, ty, value).replace('_', " "),
        };
        name.unwrap_or("none").to_owned()
    }

    /// Where a unit stands.
    pub fn position(&self, at: i64) -> String {
        self.show(self.world.position_type(), at)
    }

    fn list(&self, element: &Type, items: impl Iterator<Item = i64>) -> String {
        // Even the number of unseen units is a secret.
        let shown = items.filter(|&item| {
            *element != Type::Unit || self.world.handle(self.viewpoint, item).is_some()
        });
        let words = join_and(shown.map(|item| self.show(element, item)));
        if words.is_empty() { "none".to_owned() } else { words }
    }

    pub fn unit(&self, id: i64) -> String {
        self.unit_as(
            id,
            self.world
                .units
                .get(id as usize)
                .map_or(NONE, |unit| self.viewpoint.kind_of(self.rules, unit)),
        )
    }

    /// A unit's name, were it taken for `kind`.
    pub fn unit_as(&self, id: i64, kind: i64) -> String {
        match (self.world.handle(self.viewpoint, id), self.rules.program.kinds.get(kind as usize)) {
            (None, _) => "someone unseen".to_owned(),
            (Some(_), Some(kind)) if kind.unique => kind.title.clone(),
            (Some(handle), Some(kind)) => format!("{} #{handle}", kind.title),
            (Some(handle), None) => format!("something #{handle}"),
        }
    }

    pub fn sides(&self, mask: Mask) -> String {
        let sides = self.rules.parties().filter(|side| mask >> side.0 & 1 == 1);
        join_and(sides.map(|side| &self.rules.program[side].title))
    }

    /// Such as "Red's hand" or "the deck".
    pub fn pile(&self, index: usize) -> String {
        let (program, placed) = (&self.rules.program, &self.rules.layout.piles[index]);
        let title = program[placed.field].pile.as_ref().map_or("", |pile| &pile.title);
        match placed.side {
            Some(side) => format!("{}'s {title}", program[side].title),
            None => format!("the {title}"),
        }
    }

    /// Such as "Red's gold".
    pub fn field_name(&self, id: FieldId, owner: i64) -> String {
        let field = &self.rules.program[id];
        if !self.world.knows_rule(self.rules, self.viewpoint, field.rule) {
            return "a secret rule".to_owned();
        }
        let rule = &self.rules.program[field.rule];
        // Stored games have digests of their logs.
        let is_old = self.rules.program.edition < Edition::CONCISE_LOG;
        let name = if is_old { rule.name.replace('_', " ") } else { rule.term() };
        match field.owner {
            Owner::Side => format!("{}'s {name}", self.show(&Type::Side, owner)),
            Owner::Unit => format!("{}'s {name}", self.unit(owner)),
            Owner::Place => format!("{}'s {name}", self.show(&Type::Place, owner)),
            Owner::Game | Owner::Doctrine | Owner::Record => name,
        }
    }

    /// A field's name and value, if the reader knows it.
    pub fn field(&self, id: FieldId, owner: i64) -> Option<(String, String)> {
        let (rules, world, field) = (self.rules, self.world, &self.rules.program[id]);
        if !world.knows_field(rules, self.viewpoint, id, owner).ok()? {
            return None;
        }
        let value = match field.ty.element() {
            Some(element) => {
                self.list(element, world.read_list(rules, self.viewpoint, id, owner).ok()?)
            }
            None => self.show(&field.ty, world.read(rules, self.viewpoint, id, owner).ok()?),
        };
        Some((self.field_name(id, owner), value))
    }
}

/// "Shoot (Archer #3, long)", or just the name.
pub fn with_values(name: &str, values: impl Iterator<Item = String>) -> String {
    let values = values.collect::<Vec<_>>().join(", ");
    match values.chars().next() {
        None => name.to_owned(),
        // A point brings its own brackets.
        Some('(') if values.find(')') == Some(values.len() - 1) => format!("{name} {values}"),
        Some(_) => format!("{name} ({values})"),
    }
}

/// In inches, to a tenth.
fn tenths(length: i64) -> f64 {
    (length as f64 / INCH as f64 * 10.0).round() / 10.0
}

fn show_point(point: scn_space::table::Point) -> String {
    let level = if point.level > 0 { format!(", level {}", point.level) } else { String::new() };
    format!("({}, {}{level})", tenths(point.x.into()), tenths(point.y.into()))
}
