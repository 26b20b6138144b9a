//! Lays out an open table from its pieces.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_space::table::{
    self, Feature, Length, MAX_LEVEL, MAX_SIDE, Point, Role, Shape, walls_around,
};
use scn_syntax::ast::{self, ExprKind, LengthUnit};

use super::constants;
use crate::draft::Draft;
use crate::errors::{Checked, Errors, Reported};
use crate::expr::ExprChecker;
use crate::scope::Purpose;

/// Wide enough for a base of 1in and a half.
const OPENING_WIDTH: i64 = 2 * INCH;

/// A piece, with the entry of the written legend that describes it.
type Laid = (TerrainPiece, usize);

/// The layout, and for each of its pieces an index into the written legend.
pub fn read_table(
    draft: &mut Draft<'_>,
    map: &ast::Map,
    written: &ast::OpenTable,
) -> Checked<(TableLayout, Vec<usize>)> {
    let length = Type::Length.into();
    let (width, depth) = (
        constants::literal(draft, &written.width, &length)?,
        constants::literal(draft, &written.depth, &length)?,
    );
    // A bare number is in the unit of the table's width, which a width that is worked out may not show.
    let unit = match written.width.kind {
        ExprKind::Length(_, LengthUnit::Centimetre) => Some(10 * MILLIMETRE),
        ExprKind::Length(_, LengthUnit::Millimetre) => Some(MILLIMETRE),
        ExprKind::Length(..) => Some(INCH),
        _ => (width % (INCH / 4) == 0 || draft.program.edition == Edition::FIRST).then_some(INCH),
    };
    let mut laid = Vec::new();
    let results: Vec<_> =
        written.pieces.iter().map(|piece| lay(draft, piece, map, unit, &mut laid)).collect();
    results.into_iter().collect::<Checked<()>>()?;

    let (pieces, entries): (Vec<_>, Vec<_>) = laid.into_iter().unzip();
    let span_of = |index: usize| map.legend[entries[index]].terrain.span;
    let features = pieces.iter().map(|piece: &TerrainPiece| piece.feature.clone()).collect();
    if let Err(error) = table::Table::new(Length(width), Length(depth), features) {
        return Err(bad_shape(
            draft.errors,
            error.index.map_or(map.name.span, span_of),
            &error.flaw.to_string(),
        ));
    }
    let is_off = |piece: &TerrainPiece| {
        let (low, high) = piece.feature.shape.bounds();
        high.x < 0 || high.y < 0 || i64::from(low.x) > width || i64::from(low.y) > depth
    };
    match pieces.iter().position(is_off) {
        Some(index) => {
            Err(bad_shape(draft.errors, span_of(index), "this lies wholly off the table"))
        }
        None => Ok((TableLayout { width, depth, pieces }, entries)),
    }
}

fn bad_shape(errors: &Errors, span: Span, message: &str) -> Reported {
    let hint = "a spot is (east, south), measured from the table's north-west corner";
    errors.error(Code::BadMap, span, message, hint)
}

fn lay(
    draft: &mut Draft<'_>,
    piece: &ast::Piece,
    map: &ast::Map,
    unit: Option<i64>,
    laid: &mut Vec<Laid>,
) -> Checked<()> {
    let span_of = |entry: usize| map.legend[entry].terrain.span;
    let span = span_of(piece.entry);
    let shape = read_shape(draft, &piece.shape, unit)?;
    if piece.level.max(piece.storeys) > MAX_LEVEL.into() {
        let message = format!("nothing can be higher than level {MAX_LEVEL}");
        let hint = "the ground is level 0";
        return draft.errors.refuse(Code::BadMap, span, &message, hint);
    }
    let (level, storeys, is_area) = (piece.level as u8, piece.storeys as u8, shape.is_area());
    if is_area && piece.walls.is_none() && !piece.openings.is_empty() {
        let hint = "add `walled by TERRAIN` before the `with`";
        return draft.errors.refuse(Code::BadMap, span, "an opening needs a wall to be in", hint);
    }
    let mut openings = Vec::new();
    for opening in &piece.openings {
        let width = opening
            .width
            .as_ref()
            .map_or(Ok(OPENING_WIDTH), |width| read_length(draft, width, unit))?;
        openings.push((read_spot(draft, &opening.at, unit)?, Length(width)));
    }
    let (walls, gaps) = match (piece.walls, openings.len()) {
        (None, 0) if is_area => Default::default(),
        (None, 0) => (vec![shape.clone()], Vec::new()),
        _ => walls_around(&shape, &openings).map_err(|error| {
            let at = error
                .index
                .and_then(|index| piece.openings.get(index))
                .map_or(span, |opening| span_of(opening.entry));
            bad_shape(draft.errors, at, &error.flaw.to_string())
        })?,
    };

    let whole = laid.len() as u32;
    let mut add = |shape, role, entry, is_opening| {
        let part_of = (laid.len() as u32 != whole).then_some(whole);
        laid.push((
            TerrainPiece { feature: Feature { shape, level, storeys, role }, part_of, is_opening },
            entry,
        ));
    };
    if is_area {
        let raised = if level > 0 { Role::Deck } else { Role::Plain };
        add(shape, if piece.is_stairs { Role::Stairs } else { raised }, piece.entry, false);
    }
    for wall in walls {
        add(wall, Role::Plain, piece.walls.unwrap_or(piece.entry), false);
    }
    for (gap, opening) in gaps.into_iter().zip(&piece.openings) {
        add(gap, Role::Plain, opening.entry, true);
    }
    Ok(())
}

fn read_shape(draft: &mut Draft<'_>, written: &ast::Shape, unit: Option<i64>) -> Checked<Shape> {
    let mut spots = |spots: &[ast::Spot]| {
        spots.iter().map(|spot| read_spot(draft, spot, unit)).collect::<Checked<Vec<_>>>()
    };
    Ok(match written {
        ast::Shape::Polygon(corners) => Shape::Polygon(spots(corners)?),
        ast::Shape::Line(corners) => Shape::Line(spots(corners)?),
        ast::Shape::Circle(centre, radius) => Shape::Circle {
            centre: read_spot(draft, centre, unit)?,
            radius: read_length(draft, radius, unit)?,
        },
        ast::Shape::Box(one, other) => {
            let (a, b) = (read_spot(draft, one, unit)?, read_spot(draft, other, unit)?);
            Shape::Polygon(vec![a, Point { x: b.x, ..a }, b, Point { y: b.y, ..a }])
        }
    })
}

fn read_spot(draft: &mut Draft<'_>, [x, y]: &ast::Spot, unit: Option<i64>) -> Checked<Point> {
    Ok(Point::new(read_length(draft, x, unit)?, read_length(draft, y, unit)?))
}

fn read_length(draft: &mut Draft<'_>, written: &ast::Expr, unit: Option<i64>) -> Checked<i64> {
    let value = ExprChecker::in_rule(draft, Purpose::Condition, None, &[], |exprs| {
        exprs.expr(written, None)
    })?;
    let length = if value.is(&Type::Length) {
        Some(constants::literal(draft, written, Type::Length)?)
    } else {
        let Some(unit) = unit else {
            let hint =
                "write its unit, or write the table's width as a plain length such as `120cm`";
            return draft.errors.refuse(
                Code::Ambiguous,
                written.span,
                "this could be in inches or in centimetres",
                hint,
            );
        };
        Math::Scale.apply(unit, constants::literal(draft, written, Type::Fraction)?)
    };
    length
        .filter(|length| length.abs() <= 2 * MAX_SIDE)
        .ok_or_else(|| bad_shape(draft.errors, written.span, "this is far larger than any table"))
}
