//! What to bring: people, a table, terrain, figures, dice, rulers and cards.

use std::collections::BTreeMap;

use maud::{Markup, html};
use scn_diagnostic::join_and;
use scn_ir::*;
use scn_space::table::INCH;

use crate::layout::in_mid_sentence;
use crate::sheet::Sheet;
use crate::supply::{Basis, GAMES, Piece};
use crate::{deck, markers};

/// What it is, and the words about it.
type Line = (String, String);

fn line(what: &str, words: String) -> Option<Line> {
    (!words.is_empty()).then(|| (what.to_owned(), words))
}

fn list(lines: impl IntoIterator<Item = Line>) -> Markup {
    html! { @for (what, words) in lines { "\n" p.kit { b { (what) "." } " " (words) } } }
}

/// `umpire` is what one is needed for, if anything.
pub fn for_the_table(sheet: Sheet<'_>, umpire: Option<String>) -> Markup {
    let people = match umpire {
        Some(duties) => format!(
            "{}, and an umpire to {duties}. The referee’s sheet lists anything more to bring.",
            players(sheet)
        ),
        None => format!("{}. No umpire is needed.", players(sheet)),
    };
    let program = sheet.program;
    let marked = markers::marked(sheet).map(|(id, _)| program.title_of(program[id].rule));
    let marked = marked.collect::<Vec<_>>().join(", ");
    let others = sheet.uncounted_kinds().into_iter().map(|id| program[id].title.as_str());
    let others = match capitalised(&others.collect::<Vec<_>>().join(", ")) {
        none if none.is_empty() => none,
        kinds => format!("{kinds}. The secret sheets say how many, and have their counters."),
    };
    let before = [line("People", people)].into_iter().flatten().chain(ground(sheet));
    let after = [
        line("Other units", others),
        line("Dice", sentence(dice(sheet))),
        line("Measuring", measures(sheet)),
        line("Cards and chits", cards(sheet)),
        line(
            "Markers",
            if marked.is_empty() {
                marked
            } else {
                format!("{marked}. They are with the counters.")
            },
        ),
        line("Paper", "The record sheets, and a pencil and an eraser for each player.".to_owned()),
    ];
    list(before.chain(forces(sheet)).chain(after.into_iter().flatten()))
}

/// What the reader of a secret sheet needs that is not on the common list.
pub fn besides(sheet: Sheet<'_>) -> Markup {
    let (mut own, common) = (dice(sheet), dice(sheet.common()));
    own.retain(|it| !common.contains(it));
    list(forces(sheet).into_iter().chain(line("Dice", sentence(own))))
}

fn sentence(parts: Vec<String>) -> String {
    if parts.is_empty() { String::new() } else { capitalised(&parts.join("; ")) + "." }
}

fn players(sheet: Sheet<'_>) -> String {
    let program = sheet.program;
    let has_seat = |side: &SideId| match &program[*side].role {
        SideRole::Played | SideRole::Seat => true,
        SideRole::Unplayed => false,
        SideRole::PlayedBy(seat) => sheet.folder().value(seat) == Some(side.0.into()),
    };
    match sheet.parties().filter(has_seat).count() {
        1 => "1 player".to_owned(),
        count => format!("{count} players"),
    }
}

fn ground(sheet: Sheet<'_>) -> Vec<Line> {
    let (program, mut lines) = (sheet.program, Vec::new());
    let mut boards = Vec::new();
    for (_, map) in sheet.maps() {
        match &map.layout {
            Layout::Grid(grid) => {
                let cells = match grid.tiling {
                    _ if grid.links.is_some() => "areas",
                    scn_space::grid::Tiling::Squares => "squares",
                    scn_space::grid::Tiling::Hexes { .. } => "hexes",
                };
                boards.push(format!("{} ({} {cells})", map.title, grid.cells.len()));
            }
            Layout::Table(table) => {
                let inches = |length: i64| program.in_words(&Type::Length, length);
                let centimetres = |length: i64| (length as f64 / INCH as f64 * 2.54).round();
                let size = format!(
                    "{} by {} ({}cm by {}cm).",
                    inches(table.width),
                    inches(table.depth),
                    centimetres(table.width),
                    centimetres(table.depth)
                );
                let name = if sheet.maps().count() > 1 {
                    format!(" for {}", map.title)
                } else {
                    String::new()
                };
                lines.extend(line(&format!("Table{name}"), size));
                lines.extend(line(&format!("Terrain{name}"), terrain(program, map, table)));
            }
        }
    }
    if !boards.is_empty() {
        let words =
            format!("{}. Print the map at full size to play on.", capitalised(&join_and(&boards)));
        lines.extend(line(if boards.len() > 1 { "Maps" } else { "Map" }, words));
    }
    lines
}

/// The walls and doors of a building come with it, and zones need only be agreed on.
fn terrain(program: &Program, map: &Map, table: &TableLayout) -> String {
    let mut counts: BTreeMap<KindId, usize> = BTreeMap::new();
    for (entry, piece) in map.legend.iter().zip(&table.pieces) {
        let is_bare = matches!(program[entry.terrain].look.as_deref(), Some("zone" | "open"));
        if piece.part_of.is_none() && !is_bare {
            *counts.entry(entry.terrain).or_default() += 1;
        }
    }
    let counted =
        counts.iter().map(|(&kind, count)| format!("{count}\u{a0}×\u{a0}{}", program[kind].title));
    let counted = counted.collect::<Vec<_>>().join(", ");
    if counted.is_empty() { counted } else { format!("{counted}. The map shows their sizes.") }
}

/// A line for each side, with how many of each unit it needs.
fn forces(sheet: Sheet<'_>) -> Vec<Line> {
    let pieces = sheet.pieces();
    let noun = if sheet.program.is_on_table() { "Figures" } else { "Pieces" };
    let force = |force: &[&Piece]| {
        let what = match force[0].side {
            Some(_) => format!("{noun} for {}", in_mid_sentence(sheet.side_title(force[0].side))),
            None => format!("{noun} of no side"),
        };
        let of = |basis: Basis| {
            let lots = force.chunk_by(|a, b| a.kind == b.kind).filter(|lot| lot[0].basis == basis);
            let counted = lots.map(|lot| match &sheet.program[lot[0].kind] {
                Kind { unique: true, title, .. } => title.clone(),
                kind => format!("{}\u{a0}×\u{a0}{}", lot.len(), kind.title),
            });
            Some(counted.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())
        };
        let most = sheet.largest_force(force[0].side);
        let cap = most.map(|most| format!(" The side starts with at most {most} in all."));
        let cap = cap.unwrap_or_default();
        let parts = [
            of(Basis::Stated).map(|it| format!("{}.", capitalised(&it))),
            of(Basis::Limit).map(|it| format!("As the player chooses, up to: {it}.{cap}")),
            of(Basis::Estimate).map(|it| format!("An estimate, from {GAMES} trial games: {it}.")),
        ];
        (what, parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    };
    pieces.chunk_by(|a, b| a.side == b.side).map(force).collect()
}

/// Each sort of die, with the most that are thrown at once where the rules fix that.
fn dice(sheet: Sheet<'_>) -> Vec<String> {
    let (program, code) = (sheet.program, sheet.code());
    let mut most: BTreeMap<(usize, String), Option<i64>> = BTreeMap::new();
    let mut note = |die: &Die, count: Option<i64>| {
        let (die, count) = match die {
            Die::TensAndUnits => (&Die::Numbered(6), count.map(|it| it.max(2))),
            die => (die, count),
        };
        let held = most.entry((die.sides(), die_name(program, die))).or_insert(Some(1));
        *held = held.zip(count).map(|(held, count)| held.max(count));
    };
    let (mut draws_lots, mut throws_values) = (false, false);
    for node in &code {
        let Node::Expr(expr) = node else { continue };
        match &expr.op {
            // The dice of one sum or comparison are on the table together.
            Op::Dice(_) | Op::Math(..) | Op::Compare(..) => {
                let throws = terms(sheet, expr);
                for Dice { pool, .. } in &throws {
                    let alike = throws.iter().filter(|it| it.pool.die == pool.die);
                    let mut counts = alike.map(|it| sheet.folder().value(&it.count));
                    note(&pool.die, counts.try_fold(0, |sum: i64, count| sum.checked_add(count?)));
                }
            }
            Op::Throw(_) => throws_values = true,
            Op::Random(_) | Op::Shuffled(_) => draws_lots = true,
            _ => {}
        }
    }
    let starts = sheet.live.kinds.iter().flat_map(|&id| &program[id].values).map(|(_, it)| it);
    let written =
        code.iter().filter_map(|node| if let Node::Expr(expr) = node { Some(*expr) } else { None });
    for value in starts.chain(written).filter(|it| throws_values && it.ty == Type::Dice) {
        let handful = sheet.folder().value(value).and_then(|it| program.dice_parts(it).0);
        handful.iter().flat_map(|it| &it.throws).for_each(|it| note(&it.pool.die, Some(it.count)));
    }
    let words = most.into_iter().map(|((_, name), count)| match count {
        Some(count) => format!("{count}\u{a0}×\u{a0}{name}"),
        None => format!("a handful of {name}"),
    });
    words
        .chain(draws_lots.then(|| "slips of paper or a die to draw lots with".to_owned()))
        .collect()
}

/// The throws in a sum or a comparison, of dice that its reader knows.
fn terms<'a>(sheet: Sheet<'_>, expr: &'a Expr) -> Vec<&'a Dice> {
    match &expr.op {
        Op::Dice(dice) if sheet.program.vocabulary().has_node(Node::Expr(expr)) => vec![dice],
        Op::Math(_, both) | Op::Compare(_, both) => {
            both.iter().flat_map(|it| terms(sheet, it)).collect()
        }
        _ => Vec::new(),
    }
}

fn die_name(program: &Program, die: &Die) -> String {
    let marked = |faces: Vec<String>| format!("d{} marked {}", faces.len(), faces.join(", "));
    match die {
        Die::Numbered(2) => "d2 (a coin)".to_owned(),
        Die::Numbered(3) => "d3 (half a d6, rounded up)".to_owned(),
        Die::Numbered(100) => "d100 (two d10)".to_owned(),
        Die::Listed(faces) => marked(faces.iter().map(i32::to_string).collect()),
        Die::Symbols { of, faces } => marked(
            faces.iter().map(|face| program.in_words(&Type::Enum(*of), face.0.into())).collect(),
        ),
        plain => plain.to_string(),
    }
}

fn measures(sheet: Sheet<'_>) -> String {
    if !sheet.program.is_on_table() {
        return String::new();
    }
    let mut has_arcs = false;
    sheet.program.walk(&mut |node| {
        let Node::Expr(Expr { op, .. }) = node else { return };
        has_arcs |= matches!(op, Op::Builtin(Builtin::Table(Geometry::InArc), _));
    });
    let arcs = if has_arcs { " A protractor or a template for arcs." } else { "" };
    format!(
        "A tape measure in inches for each player, and a straight edge for lines of sight.{arcs}"
    )
}

fn cards(sheet: Sheet<'_>) -> String {
    let stocks = deck::stocks(sheet).into_iter().map(|(title, cards)| {
        let count: i64 = cards.iter().map(|(_, copies)| copies).sum();
        let word = cards.first().map_or("card", |(card, _)| sheet.program.card_word(*card));
        format!("{title}, {count} {word}{}", if count == 1 { "" } else { "s" })
    });
    let has_bag = sheet.program.piles().any(|(_, pile)| pile.sort == PileSort::Bag);
    let bag = has_bag.then(|| "a cup or bag to draw from".to_owned());
    sentence(stocks.chain(bag).collect())
}
