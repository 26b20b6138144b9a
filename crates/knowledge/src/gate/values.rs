//! The values of fields as one reader knows them, with what the rules use each for.

use scn_bytecode::commentary::FieldRole;
use scn_ir::*;

use super::state::KnownState;

pub struct KnownValue<'a> {
    pub title: &'a str,
    pub name: &'a str,
    /// That of its items, if it is a list.
    pub ty: &'a Type,
    pub is_list: bool,
    /// With the modifiers that the reader knows. A value that is not a list is the only item.
    pub items: Vec<i64>,
    /// What a unit of this kind starts with.
    pub start: Option<i64>,
    pub is_listed: bool,
    pub is_secret: bool,
    /// Whether any rule sets it.
    pub is_written: bool,
    pub is_track: bool,
    pub role: FieldRole,
}

impl<'a> KnownValue<'a> {
    pub fn of(state: &KnownState<'a>, id: FieldId, owner: i64) -> Option<Self> {
        let KnownState { rules, world, viewpoint, .. } = *state;
        let (program, field) = (&*rules.program, &rules.program[id]);
        if field.pile.is_some() || !world.knows_field(rules, viewpoint, id, owner).ok()? {
            return None;
        }
        let items = match field.ty.element() {
            Some(_) => world.read_list(rules, viewpoint, id, owner).ok()?.collect(),
            None => {
                let modified = rules.code.entries.modified[id.index()];
                let modified = modified.and_then(|routine| state.ask(routine, [owner]));
                vec![modified.or(world.read(rules, viewpoint, id, owner).ok())?]
            }
        };
        let unit = world.units.get(owner as usize).filter(|_| field.owner == Owner::Unit);
        Some(Self {
            title: program.title_of(field.rule),
            name: program.name(field.rule),
            ty: field.ty.element().unwrap_or(&field.ty),
            is_list: field.ty.is_list(),
            items,
            start: unit.map(|unit| rules.layout.kind_value(viewpoint.kind_of(rules, unit), id)),
            is_listed: program[field.rule].is_listed,
            is_secret: field.secret_to.is_some(),
            is_written: rules.analysis.is_written(id),
            is_track: field.track.is_some(),
            role: rules.code.commentary.fields[id.index()],
        })
    }

    /// None for a list.
    pub fn single(&self) -> Option<i64> {
        self.items.first().copied().filter(|_| !self.is_list)
    }
}

/// The title of a rule, if the reader knows of it.
pub fn title_of<'a>(state: &KnownState<'a>, rule: RuleId) -> Option<&'a str> {
    state.rule(rule).map(|_| state.rules.program.title_of(rule))
}
