//! The pieces of an open table, and the openings in them.

use scn_syntax::{Node, Rule};
use serde::Serialize;
use ts_rs::TS;

use crate::outline::Measure;
use crate::text::{child, children, last_line, removal, removal_from};
use crate::{Edit, Form, Outline, Refusal, Sheet, Xy, palette};

/// A piece as it is written. Its walls, and the parts that openings cut it into, are places too.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PieceMark {
    pub places: Vec<usize>,
    pub openings: Vec<usize>,
    /// None if its numbers are worked out, so that it cannot be dragged.
    pub outline: Option<Outline>,
}

pub fn marks(sheet: &Sheet<'_>) -> Vec<PieceMark> {
    let (Ok(map), None) = (sheet.map_node(), sheet.map().grid()) else { return Vec::new() };
    let (written, measure) = (children(map, Rule::piece), sheet.measure());
    let mark = |&piece| PieceMark {
        places: Vec::new(),
        openings: Vec::new(),
        outline: outline(piece, measure).ok(),
    };
    let mut marks: Vec<PieceMark> = written.iter().map(mark).collect();
    for (place, entry) in sheet.map().legend.iter().enumerate() {
        let index = written.partition_point(|piece| piece.span().end < entry.span.end);
        let Some((mark, &piece)) = marks.get_mut(index).zip(written.get(index)) else { continue };
        let is_opening = children(piece, Rule::opening).iter().any(|it| it.span() == entry.span);
        if is_opening { &mut mark.openings } else { &mut mark.places }.push(place);
    }
    marks
}

/// The piece that a place is a part of, and which of its openings the place is, if it is one.
fn find<'s>(sheet: &'s Sheet<'_>, place: usize) -> Result<(Node<'s>, Option<usize>), Refusal> {
    sheet.map_node()?;
    let entry = sheet.map().legend.get(place).map(|entry| entry.span);
    let piece = entry.and_then(|span| sheet.node_around(Rule::piece, span));
    let piece = piece.ok_or("That is not a piece of the table.")?;
    Ok((piece, children(piece, Rule::opening).iter().position(|it| Some(it.span()) == entry)))
}

fn read_length(value: Node<'_>, measure: Measure) -> Result<f64, Refusal> {
    let why =
        || format!("`{}` is worked out, so this can be changed only in the text.", value.text());
    measure.read(value.text()).ok_or_else(why)
}

fn read_spot(spot: Node<'_>, measure: Measure) -> Result<Xy, Refusal> {
    let values = children(spot, Rule::value);
    Ok([read_length(values[0], measure)?, read_length(values[1], measure)?])
}

fn outline(piece: Node<'_>, measure: Measure) -> Result<Outline, Refusal> {
    let forms =
        [(Rule::k_box, Form::Box), (Rule::k_circle, Form::Circle), (Rule::k_line, Form::Line)];
    let form = forms.into_iter().find(|&(keyword, _)| child(piece, keyword).is_some());
    let spots = children(piece, Rule::spot).into_iter().map(|spot| read_spot(spot, measure));
    Ok(Outline {
        form: form.map_or(Form::Polygon, |(_, form)| form),
        spots: spots.collect::<Result<_, _>>()?,
        radius: child(piece, Rule::value).map_or(Ok(0.0), |it| read_length(it, measure))?,
    })
}

/// A number that stays the same keeps the way that it was written.
fn rewrite(value: Node<'_>, inches: f64, measure: Measure) -> Option<Edit> {
    let (old, new) =
        (measure.read(value.text()).map(|it| measure.number(it)), measure.number(inches));
    (old.as_ref() != Some(&new)).then(|| Edit::new(value.span(), new))
}

fn rewrite_spot(spot: Node<'_>, to: Xy, measure: Measure) -> Vec<Edit> {
    let values = children(spot, Rule::value).into_iter().zip(to);
    values.filter_map(|(value, inches)| rewrite(value, inches, measure)).collect()
}

pub fn add(
    sheet: &Sheet<'_>,
    terrain: &str,
    outline: &Outline,
    walls: Option<&str>,
) -> Result<Vec<Edit>, Refusal> {
    if !outline.is_whole() {
        return Err("That shape has too few corners.".to_owned());
    }
    let walls = walls.filter(|_| outline.form != Form::Line).map(|it| format!(" walled by {it}"));
    let line = format!("{terrain} {}{}", sheet.measure().shape(outline), walls.unwrap_or_default());
    Ok(last_line(sheet.map_node()?, &line))
}

/// The new outline has the same form, and at most one corner more or fewer.
pub fn reshape(sheet: &Sheet<'_>, place: usize, new: &Outline) -> Result<Vec<Edit>, Refusal> {
    let (piece, measure) = (find(sheet, place)?.0, sheet.measure());
    let (old, spots) = (outline(piece, measure)?, children(piece, Rule::spot));
    if !new.is_whole() || new.form != old.form || new.spots.len().abs_diff(spots.len()) > 1 {
        return Err("That would leave it too few corners.".to_owned());
    }
    let is_same = |(one, other): &(&Xy, &Xy)| measure.spot(**one) == measure.spot(**other);
    let changed = old.spots.iter().zip(&new.spots).take_while(is_same).count();
    let mut edits = Vec::new();
    if new.spots.len() < spots.len() {
        edits.push(removal_from(&spots, changed));
    } else if new.spots.len() > spots.len() {
        let corner = measure.spot(new.spots[changed]);
        edits.push(match changed {
            0 => Edit::before(spots[0].span(), format!("{corner} ")),
            _ => Edit::after(spots[changed - 1].span(), format!(" {corner}")),
        });
    } else {
        let moved = spots.iter().zip(&new.spots);
        edits.extend(moved.flat_map(|(&spot, &to)| rewrite_spot(spot, to, measure)));
    }
    edits.extend(child(piece, Rule::value).and_then(|it| rewrite(it, new.radius, measure)));
    for spot in children(piece, Rule::opening).into_iter().filter_map(|it| child(it, Rule::spot)) {
        edits.extend(rewrite_spot(spot, old.carry(read_spot(spot, measure)?, new), measure));
    }
    Ok(edits)
}

pub fn cut(sheet: &Sheet<'_>, place: usize, at: Xy, terrain: &str) -> Result<Vec<Edit>, Refusal> {
    let (piece, measure) = (find(sheet, place)?.0, sheet.measure());
    let at = outline(piece, measure).map_or(at, |outline| outline.nearest(at));
    let lacks_walls = [Rule::k_line, Rule::k_walled].iter().all(|&it| child(piece, it).is_none());
    let joint = match child(piece, Rule::opening) {
        Some(_) => ",".to_owned(),
        None if lacks_walls => {
            let walls = palette::drawn_as(sheet.program, "wall");
            let why = "A door needs a wall to be in. Make a new terrain that is drawn as a wall.";
            format!(" walled by {} with", walls.ok_or(why)?)
        }
        None => " with".to_owned(),
    };
    Ok(vec![Edit::after(piece.span(), format!("{joint} {terrain} at {}", measure.spot(at)))])
}

pub fn move_opening(sheet: &Sheet<'_>, place: usize, to: Xy) -> Result<Vec<Edit>, Refusal> {
    let ((piece, opening), measure) = (find(sheet, place)?, sheet.measure());
    let spot = opening.and_then(|it| child(children(piece, Rule::opening)[it], Rule::spot));
    let spot = spot.ok_or("That is not an opening.")?;
    read_spot(spot, measure)?;
    Ok(rewrite_spot(spot, outline(piece, measure).map_or(to, |it| it.nearest(to)), measure))
}

pub fn delete(sheet: &Sheet<'_>, place: usize) -> Result<Vec<Edit>, Refusal> {
    let (piece, opening) = find(sheet, place)?;
    let openings = children(piece, Rule::opening);
    Ok(vec![match opening {
        None => removal(piece),
        Some(index) if openings.len() > 1 => removal_from(&openings, index),
        Some(_) => {
            let before = piece.children().take_while(|part| part.rule() != Rule::k_with).last();
            let mut gap = removal_from(&[before.unwrap_or(piece), openings[0]], 1);
            gap.text.truncate(gap.text.trim_end().len());
            gap
        }
    }])
}
