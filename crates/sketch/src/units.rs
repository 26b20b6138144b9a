//! The units of the set-up, and the lines that put them there.

use scn_diagnostic::Span;
use scn_engine::{ShapeView, UnitView};
use scn_syntax::{Node, Rule};
use serde::Deserialize;
use ts_rs::TS;

use crate::outline::distance;
use crate::text::{ancestors, child, children, last_line, line_after, removal, removal_from};
use crate::{Edit, Refusal, Sheet, Xy};

/// A figure that finds no room at its spot is set down within so many inches of it.
const ELBOW_ROOM: f64 = 3.0;

#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "UnitPosition")]
pub enum Position {
    Cell(usize),
    Point(Xy),
}

/// A `create` that stands by itself in a `setup`, or some units on a schedule's `start` line.
#[derive(Clone, Copy)]
struct Placing<'a> {
    node: Node<'a>,
    kind: &'a str,
    side: &'a str,
    count: usize,
    at: Node<'a>,
}

fn is_at_top(declared: Node<'_>) -> bool {
    ancestors(declared).count() == 2
}

/// Those that are a whole statement of the block, each with that statement.
fn creations(setup: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let statements =
        child(setup, Rule::block).into_iter().flat_map(|it| children(it, Rule::statement));
    statements.filter_map(|statement| {
        let mut firsts = std::iter::successors(Some(statement), |node| node.children().next());
        let creation = firsts.find(|node| node.rule() == Rule::creation)?;
        (creation.span() == statement.span()).then_some((statement, creation))
    })
}

fn placings<'s>(sheet: &'s Sheet<'_>) -> Vec<Placing<'s>> {
    let mut found = Vec::new();
    for (node, creation) in sheet.nodes(Rule::setup).flat_map(creations) {
        if let [kind, side, at] = children(creation, Rule::value)[..] {
            found.push(Placing { node, kind: kind.text(), side: side.text(), count: 1, at });
        }
    }
    let is_start =
        |it: &Node<'_>| child(*it, Rule::k_start).is_some() && child(*it, Rule::when).is_none();
    for arrival in sheet.nodes(Rule::arrival).filter(is_start) {
        let side = arrival.parent().and_then(|schedule| child(schedule, Rule::name));
        let all = children(arrival, Rule::contingent);
        found.extend(all.iter().enumerate().filter_map(|(index, &node)| {
            Some(Placing {
                node,
                kind: child(node, Rule::name)?.text(),
                side: side?.text(),
                count: child(node, Rule::term).map_or(Some(1), |it| it.text().parse().ok())?,
                // An `at` serves for all the units before it that have none.
                at: all[index..].iter().find_map(|&later| child(later, Rule::query))?,
            })
        }));
    }
    found
}

/// How far a unit is from where some text says, if it could have been put there.
fn miss(sheet: &Sheet<'_>, unit: &UnitView, at: &str) -> Option<f64> {
    let places = &sheet.view.map.as_ref()?.places;
    let Some(base) = &unit.base else {
        let cell = places.iter().position(|place| Some(&place.name) == unit.place.as_ref())?;
        let grid = sheet.map().grid()?;
        return (places[cell].name == at || grid.name_of(*grid.cells.get(cell)?) == at)
            .then_some(0.0);
    };
    let corners: Vec<Xy> = match at.strip_prefix("point(").and_then(|it| it.strip_suffix(')')) {
        Some(lengths) => {
            let (east, south) = lengths.split_once(',')?;
            vec![[sheet.measure().read(east.trim())?, sheet.measure().read(south.trim())?]]
        }
        None => match &places.iter().find(|place| place.name == at)?.piece.as_ref()?.shape {
            ShapeView::Polygon(all) | ShapeView::Line(all) => {
                all.iter().map(|&it| it.into()).collect()
            }
            &ShapeView::Circle { centre: (x, y), radius } => {
                vec![[x - radius, y - radius], [x + radius, y + radius]]
            }
        },
    };
    let centre: Xy = base.centre.into();
    let nearest = [0, 1].map(|axis| {
        let ends = corners.iter().map(|corner| corner[axis]);
        centre[axis].max(ends.clone().fold(f64::MAX, f64::min)).min(ends.fold(f64::MIN, f64::max))
    });
    Some(distance(centre, nearest)).filter(|&miss| miss <= ELBOW_ROOM)
}

/// Each unit that is plainly one line's, with that line. The best fits are paired first.
fn paired<'s>(sheet: &'s Sheet<'_>) -> Vec<(u32, Placing<'s>)> {
    let (placings, mut fits) = (placings(sheet), Vec::new());
    for (index, Placing { kind, side, at, .. }) in placings.iter().enumerate() {
        let is_like = |unit: &&UnitView| {
            unit.kind.as_deref() == Some(kind) && unit.side.as_deref() == Some(side)
        };
        for unit in sheet.view.units.iter().filter(is_like) {
            fits.extend(miss(sheet, unit, at.text()).map(|miss| (miss, index, unit.handle)));
        }
    }
    fits.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut left: Vec<usize> = placings.iter().map(|placing| placing.count).collect();
    let mut pairs: Vec<(u32, Placing<'s>)> = Vec::new();
    for (_, index, handle) in fits {
        if left[index] > 0 && pairs.iter().all(|pair| pair.0 != handle) {
            left[index] -= 1;
            pairs.push((handle, placings[index]));
        }
    }
    pairs
}

pub fn loose(sheet: &Sheet<'_>) -> Vec<u32> {
    paired(sheet).into_iter().map(|(handle, _)| handle).collect()
}

/// A game does not note which line made a unit. So for one that is not plainly a line's, this is the
/// line that names most of it, or else its kind.
pub fn source_of(sheet: &Sheet<'_>, handle: u32) -> Option<Span> {
    let pairs = paired(sheet);
    if let Some((_, placing)) = pairs.iter().find(|pair| pair.0 == handle) {
        return Some(placing.node.span());
    }
    let unit = sheet.view.units.iter().find(|unit| unit.handle == handle)?;
    let kind = unit.kind.as_deref()?;
    let names =
        |node: Node<'_>, word: Option<&str>| node.tokens().iter().any(|it| Some(it.text) == word);
    let is_candidate = |node: &Node<'_>| {
        let is_in = |rule| ancestors(*node).any(|outer| outer.rule() == rule);
        names(*node, Some(kind))
            && !is_in(Rule::test)
            && (node.rule() != Rule::call || is_in(Rule::setup))
            && pairs.iter().all(|(_, placing)| placing.node.span() != node.span())
    };
    let rules = [Rule::call, Rule::legend_entry, Rule::contingent, Rule::creation];
    let candidates: Vec<_> =
        rules.into_iter().flat_map(|it| sheet.nodes(it)).filter(is_candidate).collect();
    let fit = |node: &Node<'_>| {
        let is_in_setup = ancestors(*node).any(|outer| outer.rule() == Rule::setup);
        let named = [&unit.side, &unit.place].map(|word| names(*node, word.as_deref()));
        (named, is_in_setup, std::cmp::Reverse(node.span()))
    };
    let program = sheet.program;
    let declared = || program.kinds.iter().find(|it| program.name(it.rule) == kind);
    let best = candidates.into_iter().max_by_key(fit).map(Node::span);
    best.or_else(|| Some(program[declared()?.rule].span))
}

fn written(sheet: &Sheet<'_>, position: Position) -> Result<String, Refusal> {
    match position {
        Position::Cell(index) => Ok(sheet.place(index)?.name.clone()),
        Position::Point(at) => Ok(sheet.measure().point(at)),
    }
}

/// It goes with the other units that have a line each. So it is there before any that the rules
/// place afterward, which may look for room.
pub fn place(
    sheet: &Sheet<'_>,
    kind: &str,
    side: &str,
    at: Position,
) -> Result<Vec<Edit>, Refusal> {
    let line = format!("create {kind} for {side} at {}", written(sheet, at)?);
    let setups: Vec<_> = sheet.nodes(Rule::setup).filter(|&setup| is_at_top(setup)).collect();
    let is_spread = |setup: &&Node<'_>| setup.text().contains('\n');
    if let Some((last, _)) = setups.iter().filter(is_spread).flat_map(|&it| creations(it)).last() {
        return Ok(vec![line_after(last, &line)]);
    }
    if let Some(block) = setups.last().and_then(|&setup| child(setup, Rule::block)) {
        return Ok(last_line(block, &line));
    }
    let block = format!("\nsetup {{\n  {line}\n}}");
    Ok(vec![match sheet.map_node() {
        Ok(map) if is_at_top(map) => line_after(map, &block),
        _ => {
            let end = sheet.program.sources[0].text.trim_end().len();
            Edit::new(Span::new(0, end, end), format!("\n{block}"))
        }
    }])
}

/// With nowhere to go, it is taken out.
pub fn shift(sheet: &Sheet<'_>, handle: u32, to: Option<Position>) -> Result<Vec<Edit>, Refusal> {
    let found = paired(sheet).into_iter().find(|pair| pair.0 == handle);
    let why = "The rules of the set-up place this unit, so it can be changed only in the text.";
    let Placing { node, kind, count, at, .. } = found.ok_or(why)?.1;
    let to = to.map(|to| written(sheet, to)).transpose()?;
    let Some(arrival) = node.parent().filter(|parent| parent.rule() == Rule::arrival) else {
        return Ok(vec![to.map_or_else(|| removal(node), |to| Edit::new(at.span(), to))]);
    };
    let all = children(arrival, Rule::contingent);
    let index = all.iter().position(|it| it.span() == node.span()).unwrap_or(0);
    let stay = match count - 1 {
        0 => None,
        1 => Some(format!("{kind} at {}", at.text())),
        rest => Some(format!("{rest} {kind} at {}", at.text())),
    };
    let parts: Vec<String> =
        stay.into_iter().chain(to.map(|to| format!("{kind} at {to}"))).collect();
    let mut edits = vec![match parts.is_empty() {
        true if all.len() == 1 => removal(arrival),
        true => removal_from(&all, index),
        false => Edit::new(node.span(), parts.join(", ")),
    }];
    let shares_place = all[..index].last().filter(|&&before| child(before, Rule::query).is_none());
    edits.extend(shares_place.map(|it| Edit::after(it.span(), format!(" at {}", at.text()))));
    Ok(edits)
}
