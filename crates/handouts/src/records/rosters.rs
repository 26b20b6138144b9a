//! A row for each unit, with a column for each of its values that changes.

use maud::{Markup, html};
use scn_ir::*;

use super::{Form, cell, is_kept_here, no_cell};
use crate::markers::is_marked;
use crate::sheet::{Audience, Sheet};
use crate::supply::{Basis, Piece};
use crate::values::{changing, start_of};

/// A force with more estimated units than this gets so many blank rows for them.
const MOST_ROWS: usize = 30;
/// Under a smaller estimate, in case it falls short.
const SPARE_ROWS: usize = 3;

/// Whether a unit has a row on some roster, and so needs a number on its counter.
pub fn lists(sheet: Sheet<'_>, piece: &Piece) -> bool {
    changing(sheet, Owner::Unit).any(|(id, _)| is_written_down(sheet, piece, id))
}

/// A marker beside a concealed unit would give it away, unless the field is `shown`.
fn is_written_down(sheet: Sheet<'_>, piece: &Piece, id: FieldId) -> bool {
    let field = &sheet.program[id];
    let is_open = !piece.is_hidden && (piece.mask.is_none() || field.shown);
    sheet.has_field(piece.kind, id)
        && sheet.varies(piece.kind, id)
        && !(is_open && is_marked(sheet, field))
        && !(piece.reduced.is_some() && field.ty == Type::Bool && sheet.turns_counters_over(id))
}

pub fn rosters(sheet: Sheet<'_>) -> Markup {
    let own_here = sheet.pieces();
    let is_here = |piece: &Piece| own_here.iter().any(|it| std::ptr::eq(*it, piece));
    let is_owned = |piece: &Piece| {
        sheet.audience != Audience::Player
            || sheet.program.clearance().is_among(piece.side.as_slice())
    };
    let fields: Vec<_> =
        changing(sheet, Owner::Unit).map(|(id, _)| (id, is_kept_here(sheet, id))).collect();
    // A secret sheet has all the fields of its own units, and the secret ones of those in the open.
    let belongs = |piece: &Piece, &(id, is_kept): &(FieldId, bool)| {
        let is_secret_unit = sheet.audience != Audience::Everyone && is_here(piece);
        is_written_down(sheet, piece, id) && (is_secret_unit || (is_kept && is_owned(piece)))
    };
    let mut pieces: Vec<&Piece> = sheet.known_pieces().iter().collect();
    pieces.retain(|piece| fields.iter().any(|field| belongs(piece, field)));
    let columns = |pieces: &[&Piece]| -> Vec<FieldId> {
        let used = fields.iter().filter(|field| pieces.iter().any(|piece| belongs(piece, field)));
        used.map(|(id, _)| *id).collect()
    };
    let mut forms = Vec::new();
    for force in pieces.chunk_by(|a, b| a.side == b.side) {
        // Units that have nothing to write down in common get a form each.
        let mut groups: Vec<Vec<&Piece>> = Vec::new();
        for lot in force.chunk_by(|a, b| a.kind == b.kind) {
            let own = columns(lot);
            let is_akin =
                |group: &&mut Vec<&Piece>| columns(group).iter().any(|it| own.contains(it));
            match groups.iter_mut().find(is_akin) {
                Some(group) => group.extend(lot),
                None => groups.push(lot.to_vec()),
            }
        }
        forms.extend(groups.iter().map(|group| roster(sheet, group, &columns(group))));
    }
    html! { @for form in forms { (form) } }
}

/// A unit that is there at the start has the value that the set-up always leaves it with.
fn start(sheet: Sheet<'_>, piece: &Piece, field: FieldId) -> Option<i64> {
    if let Some(values) = &piece.opening_values {
        return values.get(&field).copied();
    }
    let is_given = sheet.changes.on_creation.contains(&(piece.kind, field))
        || sheet.is_given(piece.kind, field);
    sheet.folder().value(start_of(&sheet.program[piece.kind].values, field).filter(|_| !is_given)?)
}

/// Units that a player chooses get blank rows, to write their names in.
fn roster(sheet: Sheet<'_>, force: &[&Piece], fields: &[FieldId]) -> Markup {
    let program = sheet.program;
    let titles = fields.iter().map(|&id| program.title_of(program[id].rule));
    let mut form = Form::new(sheet.side_title(force[0].side), titles);
    let count = |basis: Basis| force.iter().filter(|piece| piece.basis == basis).count();
    let is_crowd = count(Basis::Estimate) > MOST_ROWS;
    let named = force.iter().filter(|piece| match piece.basis {
        Basis::Stated => true,
        Basis::Limit => false,
        Basis::Estimate => !is_crowd,
    });
    for piece in named {
        let kind = &program[piece.kind];
        let cells = fields.iter().map(|&id| {
            match sheet.has_field(piece.kind, id) && sheet.varies(piece.kind, id) {
                true => cell(sheet, id, start(sheet, piece, id)),
                false => no_cell(),
            }
        });
        let number = if kind.unique { String::new() } else { format!(" {}", piece.number) };
        form.rows.push((capitalised(&kind.title) + &number, cells.collect()));
    }
    let chosen = sheet.largest_force(force[0].side).unwrap_or(MOST_ROWS).min(count(Basis::Limit));
    let blanks = chosen + if is_crowd { MOST_ROWS } else { count(Basis::Estimate).min(SPARE_ROWS) };
    (0..blanks).for_each(|_| form.add_blank(""));
    form.render()
}
