//! Forms to fill in during the game. What is open to all is on the common ones, and each secret on
//! the sheets of those who keep it.

pub mod rosters;
mod turns;

use maud::{Markup, html};
use scn_ir::*;

use crate::layout::section;
use crate::maps::{cells_of, place_title};
use crate::markers::is_marked;
use crate::sheet::{Audience, Sheet};
use crate::values::{changing, start_of};

/// A form with more columns to write in than this is set as several.
const MOST_COLUMNS: usize = 9;
/// With more places than this, a form has blank rows for those that come to matter.
const MOST_PLACES: usize = 40;
const BLANK_ROWS: usize = 12;

pub fn forms(sheet: Sheet<'_>) -> Markup {
    html! {
        @if sheet.audience == Audience::Everyone { (section("Turn track", turns::track(sheet))) }
        (section("Tracks", tracks(sheet)))
        (section("Score sheet", scores(sheet)))
        (section("To keep note of", html! { (variables(sheet)) (sides(sheet)) }))
        (section("Places", places(sheet)))
        (section("Units", rosters::rosters(sheet)))
        @if sheet.audience == Audience::Player { (turns::private_logs(sheet)) }
    }
}

/// A table to write in. Each row has its heading, and then a cell for each column.
struct Form<'a> {
    corner: &'a str,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Markup>)>,
}

impl<'a> Form<'a> {
    fn new(corner: &'a str, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { corner, columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    fn add_blank(&mut self, heading: impl Into<String>) {
        self.rows.push((heading.into(), vec![html! { td {} }; self.columns.len()]));
    }

    /// Nothing, if there is nothing to write.
    fn render(&self) -> Markup {
        let parts = self.columns.len().div_ceil(MOST_COLUMNS).max(1);
        let width = self.columns.len().div_ceil(parts).max(1);
        html! {
            @for (part, columns) in self.columns.chunks(width).enumerate().filter(|_| !self.rows.is_empty()) {
                table.form.short[self.rows.len() <= 2 * BLANK_ROWS] {
                    thead { tr { th { (self.corner) } @for column in columns { th { (column) } } } }
                    tbody { @for (heading, cells) in &self.rows {
                        "\n" tr { td { (heading) } @for cell in cells.iter().skip(part * width).take(width) { (cell) } }
                    } }
                }
            }
        }
    }
}

/// A box for a field, with what it starts at if that is something.
fn cell(sheet: Sheet<'_>, field: FieldId, start: Option<i64>) -> Markup {
    let ty = &sheet.program[field].ty;
    let start = start.filter(|&start| start != sheet.program.blank(ty));
    html! {
        td {
            @if *ty == Type::Bool { span.tick { @if start.is_some() { "✓" } } }
            @else if let Some(start) = start { small { (sheet.program.in_words(ty, start)) } }
        }
    }
}

/// A box with a declared starting value, unless the set-up can change that.
fn declared_cell(sheet: Sheet<'_>, field: FieldId, start: Option<&Expr>) -> Markup {
    let start = start.filter(|_| !sheet.changes.in_set_up.contains(&field));
    cell(sheet, field, start.and_then(|start| sheet.folder().value(start)))
}

/// For a unit or a place that has no such field.
fn no_cell() -> Markup {
    html! { td.none { "–" } }
}

/// Whether a field's values are kept on this sheet. A player keeps those of their own side and
/// units, and any others that they are told of or that a rule may reveal to them.
fn is_kept_here(sheet: Sheet<'_>, id: FieldId) -> bool {
    let (field, clearance) = (&sheet.program[id], sheet.program.clearance());
    let Some(knowers) = &field.secret_to else {
        return sheet.is_place_for(!sheet.common().program.knows(field.rule));
    };
    let is_revealed = |node: &Node<'_>| match node {
        Node::Stmt(Stmt {
            act: Act::Reveal { what: Secreted::Value(slot), to: Some(to) }, ..
        }) => {
            let sides = sheet.program.constant_list(to, sheet.program.option_values());
            let is_own = |side: &i64| clearance.sides.contains(&SideId(*side as u32));
            slot.field == id && sides.is_none_or(|sides| sides.iter().any(is_own))
        }
        _ => false,
    };
    sheet.audience != Audience::Everyone
        && (matches!(field.owner, Owner::Side | Owner::Unit)
            || clearance.is_among(knowers)
            || sheet.code().iter().any(is_revealed))
}

fn kept_here<'a>(sheet: Sheet<'a>, owner: Owner) -> Vec<(FieldId, &'a Field)> {
    changing(sheet, owner).filter(|(id, _)| is_kept_here(sheet, *id)).collect()
}

fn tracks(sheet: Sheet<'_>) -> Markup {
    let (program, folder) = (sheet.program, sheet.folder());
    let track = |(_, field): (FieldId, &Field)| {
        let track = field.track.as_ref()?;
        let (low, high) = (folder.value(&track.low)?, folder.value(&track.high)?);
        let start = field.default.as_ref().and_then(|it| folder.value(it)).unwrap_or(low);
        let note = |at: i64| if at == start { vec!["Start".to_owned()] } else { Vec::new() };
        Some(
            html! { div.entry { h3 { (program.title_of(field.rule)) } (turns::boxes(low, high, note)) } },
        )
    };
    html! { @for entry in kept_here(sheet, Owner::Game).into_iter().filter_map(track) { (entry) } }
}

fn scores(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let is_new = |rule: &RuleId| sheet.is_place_for(!sheet.common().program.knows(*rule));
    let is_scored = |rule: &RuleId| {
        matches!(program[*rule].class, RuleClass::Points | RuleClass::Award) && sheet.lists(*rule)
    };
    let rules = (0..program.rules.len()).map(RuleId::new).filter(is_scored).filter(is_new);
    let scorers = sheet.sides().filter(|&side| {
        program[side].role != SideRole::Unplayed
            && (sheet.audience != Audience::Player || program.clearance().is_among(&[side]))
    });
    let mut form = Form::new("Scored for", scorers.map(|side| &program[side].title));
    for title in rules.map(|rule| capitalised(program.title_of(rule))) {
        if form.rows.iter().all(|(heading, _)| *heading != title) {
            form.add_blank(title);
        }
    }
    if !form.rows.is_empty() {
        form.add_blank("Total");
    }
    form.render()
}

fn variables(sheet: Sheet<'_>) -> Markup {
    let mut form = Form::new("For the game", ["Value"]);
    for (id, field) in kept_here(sheet, Owner::Game).into_iter().filter(|it| it.1.track.is_none()) {
        let title = sheet.program.title_of(field.rule).to_owned();
        form.rows.push((title, vec![declared_cell(sheet, id, field.default.as_ref())]));
    }
    form.render()
}

fn sides(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let is_shown = |side: &SideId| {
        sheet.audience != Audience::Player || program.clearance().is_among(&[*side])
    };
    let sides: Vec<&Side> = sheet.sides().filter(is_shown).map(|side| &program[side]).collect();
    let mut form = Form::new("For each side", sides.iter().map(|side| &side.title));
    for (id, field) in kept_here(sheet, Owner::Side) {
        let cells = sides.iter().map(|side| {
            declared_cell(sheet, id, start_of(&side.values, id).or(field.default.as_ref()))
        });
        form.rows.push((program.title_of(field.rule).to_owned(), cells.collect()));
    }
    form.render()
}

/// What a marker can show is left to markers.
fn places(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let mut fields = kept_here(sheet, Owner::Place);
    fields.retain(|(_, field)| !is_marked(sheet, field));
    let form = |map: &Map| {
        let mut form = Form::new(&map.title, fields.iter().map(|it| program.title_of(it.1.rule)));
        for (index, entry) in map.legend.iter().enumerate() {
            let terrain = &program[entry.terrain];
            let start = |id| start_of(&entry.values, id).or(start_of(&terrain.values, id));
            let has_it = |id| sheet.changes_at(entry, id);
            if !fields.iter().any(|(id, _)| has_it(*id)) {
                continue;
            }
            let cells = fields.iter().map(|&(id, _)| {
                if has_it(id) { declared_cell(sheet, id, start(id)) } else { no_cell() }
            });
            let (cells, coordinates): (Vec<_>, _) = (cells.collect(), cells_of(map, index));
            let title = place_title(program, entry).unwrap_or(capitalised(&terrain.title));
            let headings = match coordinates.is_empty() {
                true => vec![title],
                false => coordinates.iter().map(|cell| format!("{title} {cell}")).collect(),
            };
            form.rows.extend(headings.into_iter().map(|heading| (heading, cells.clone())));
        }
        if form.rows.len() > MOST_PLACES {
            form.rows.clear();
            (0..BLANK_ROWS).for_each(|_| form.add_blank(""));
        }
        form.render()
    };
    html! { @for (_, map) in sheet.maps() { (form(map)) } }
}
