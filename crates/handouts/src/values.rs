//! The starting values of fields, as they are printed on cards, labels and record sheets.

use scn_diagnostic::join_and;
use scn_ir::*;

use crate::sheet::Sheet;

/// A field's title, and its value unless it is a plain yes.
#[derive(PartialEq)]
pub struct Stat {
    pub field: FieldId,
    pub title: String,
    pub value: Option<String>,
}

impl Stat {
    pub fn in_words(&self) -> String {
        match &self.value {
            Some(value) => format!("{}\u{a0}{value}", self.title),
            None => self.title.clone(),
        }
    }
}

pub fn in_a_line(stats: &[Stat]) -> String {
    stats.iter().map(Stat::in_words).collect::<Vec<_>>().join(", ")
}

/// None if it depends on play.
fn in_words(sheet: Sheet<'_>, value: &Expr) -> Option<String> {
    match &value.op {
        Op::List(items) => {
            let items: Option<Vec<_>> = items.iter().map(|it| in_words(sheet, it)).collect();
            items.map(join_and)
        }
        _ => Some(sheet.program.in_words(&value.ty, sheet.folder().value(value)?)),
    }
}

fn is_blank(sheet: Sheet<'_>, value: &Expr) -> bool {
    let folder = sheet.folder();
    folder.value(value) == Some(value.ty.blank()) || folder.is_empty(value)
}

/// The values that players need. Zero, no and none are left out, unless `is_telling`.
pub fn stats(
    sheet: Sheet<'_>,
    values: &[(FieldId, Expr)],
    is_telling: impl Fn(FieldId) -> bool,
) -> Vec<Stat> {
    let program = sheet.program;
    let stat = |(field, value): &(FieldId, Expr)| {
        let (rule, is_flag) = (program[*field].rule, value.ty == Type::Bool);
        let is_wanted = !is_blank(sheet, value) || (!is_flag && is_telling(*field));
        let words = in_words(sheet, value).filter(|_| sheet.shows_field(*field) && is_wanted)?;
        let title = program.title_of(rule).to_owned();
        Some(Stat { field: *field, title, value: (!is_flag).then_some(words) })
    };
    values.iter().filter_map(stat).collect()
}

/// Those of a kind of unit. A value that each new unit is given by a rule is not the kind's own.
pub fn of_unit(sheet: Sheet<'_>, id: KindId) -> Vec<Stat> {
    let (program, kind) = (sheet.program, &sheet.program[id]);
    // A zero says something where the unit's ancestors have more.
    let differs = |field: FieldId| {
        let mut starts = kind.lineage.iter().flat_map(|&it| &program[it].values);
        starts.any(|(other, value)| *other == field && !is_blank(sheet, value))
    };
    let mut stats = stats(sheet, &kind.values, differs);
    stats.retain(|stat| !sheet.changes.on_creation.contains(&(id, stat.field)));
    stats
}

/// The fields that change in play, and that its reader has to keep up with.
pub fn changing<'a>(sheet: Sheet<'a>, owner: Owner) -> impl Iterator<Item = (FieldId, &'a Field)> {
    let fields =
        sheet.changes.in_play.union(&sheet.changes.given).map(move |&id| (id, &sheet.program[id]));
    fields.filter(move |(id, field)| field.owner == owner && sheet.shows_field(*id))
}

pub fn start_of(values: &[(FieldId, Expr)], field: FieldId) -> Option<&Expr> {
    values.iter().find(|(id, _)| *id == field).map(|(_, value)| value)
}
