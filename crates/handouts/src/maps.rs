//! A map on one page, and at true scale over as many pages as it takes.

use maud::{Markup, PreEscaped, html};
use scn_engine::{Fault, View};
use scn_ir::*;
use scn_render::svg::{self, Ground};
use scn_render::text::extents;
use scn_rulebook::Survey;

use crate::layout::{picture_stock, prose, table};
use crate::sheet::Sheet;
use crate::values::{in_a_line, stats};

/// The inches of map on a tile. With its marks and ruler, it fits both A4 and Letter.
const TILE: (f64, f64) = (7.0, 9.0);
/// The inches round a tile for its alignment marks.
const BLEED: f64 = 0.15;
/// A cell is this many inches wide, which takes a stack of counters or a few blocks.
const CELL_INCHES: f64 = 1.25;
/// The pixels round a picture that hold its coordinates.
const RIM: f64 = 28.0;

pub struct PrintedMap<'a> {
    sheet: Sheet<'a>,
    pub map: &'a Map,
    view: View,
    ground: Option<Ground>,
}

impl<'a> PrintedMap<'a> {
    pub fn of(survey: &Survey, sheet: Sheet<'a>, id: MapId) -> Result<Self, Fault> {
        let mut view = survey.empty_map(id)?;
        let ground = svg::board(&view).ground;
        view.units = survey.placed_on(id, sheet.program);
        Ok(Self { sheet, map: &sheet.program[id], view, ground })
    }

    pub fn is_wide(&self) -> bool {
        self.ground.as_ref().is_some_and(|ground| ground.size.0 > 1.15 * ground.size.1)
    }

    pub fn on_one_page(&self) -> Markup {
        html! {
            h1 { (self.map.title) }
            (self.with_key())
            div.notes { (prose(&self.sheet.program[self.map.rule].doc)) (self.regions()) }
            div.places { (starting_values(self.sheet, self.map, |_| true)) }
        }
    }

    pub fn with_key(&self) -> Markup {
        let board = svg::board(&self.view);
        let Some(Ground { size: (width, depth), markup, .. }) = &board.ground else {
            return html! {};
        };
        let frame = format!("{0} {0} {1} {2}", -RIM, width + 2.0 * RIM, depth + 2.5 * RIM);
        let has_tokens =
            |side: &str| self.view.units.iter().any(|it| it.side.as_deref() == Some(side));
        let title =
            |name: &str| self.view.sides.iter().find(|it| it.name == name).map(|it| &it.title);
        html! {
            (picture_stock(self.view.pictures()))
            svg.picture.map viewBox=(frame) role="img" aria-label=(self.map.title) {
                (PreEscaped(markup))
                @for token in &board.tokens {
                    g transform={ "translate(" (token.at.0) " " (token.at.1) ") scale(" (token.radius / 10.0) ")" } {
                        (PreEscaped(board.faces.get(token.face).map_or("", String::as_str)))
                    }
                }
            }
            div.legend {
                @for entry in &board.key {
                    span { svg.picture viewBox="0 0 36 22" { (PreEscaped(&entry.swatch)) } (entry.words) }
                }
                @for livery in board.liveries.iter().filter(|it| has_tokens(&it.side)) {
                    span {
                        svg.picture viewBox="-18 -11 36 22" { (PreEscaped(&livery.face)) }
                        (title(&livery.side).unwrap_or(&livery.side)) ", at the start"
                    }
                }
            }
        }
    }

    /// Each region, with its cells and its doc comment.
    fn regions(&self) -> Markup {
        let Some(view) = &self.view.map else { return html! {} };
        html! {
            @for (region, shown) in self.map.regions().iter().zip(&view.regions) {
                p {
                    b { (capitalised(&region.title)) } " (" (extents(view, shown).join(", ")) "). "
                    (self.sheet.program[region.rule].doc)
                }
            }
        }
    }

    /// The pixels in a printed inch, and the pixels of margin that are printed too.
    fn print_scale(&self, ground: &Ground) -> (f64, f64) {
        match self.map.layout {
            Layout::Table(_) => (ground.scale, 0.0),
            Layout::Grid(_) => (ground.scale / CELL_INCHES, RIM),
        }
    }

    /// The columns and rows of tiles.
    pub fn tiling(&self) -> (u32, u32) {
        let Some(ground) = &self.ground else { return (0, 0) };
        let (inch, rim) = self.print_scale(ground);
        // A hair over, from rounding, is not worth another sheet.
        let count = |pixels: f64, tile: f64| (((pixels + rim) / inch - 0.02) / tile).ceil() as u32;
        (count(ground.size.0, TILE.0).max(1), count(ground.size.1, TILE.1).max(1))
    }

    pub fn at_true_scale(&self) -> Markup {
        let Some(ground) = &self.ground else { return html! {} };
        let ((columns, rows), (inch, rim)) = (self.tiling(), self.print_scale(ground));
        html! {
            (picture_stock(self.view.map.iter().flat_map(|map| &map.backdrop).map(|it| &it.picture)))
            svg.picture.stock { defs {
                g #ground transform={ "scale(" (1.0 / inch) ") translate(" (rim) " " (rim) ")" } {
                    (PreEscaped(&ground.markup))
                }
                (marks())
                (ruler())
            } }
            @for row in 0..rows { @for column in 0..columns { "\n" (self.tile(column, row, ground)) } }
        }
    }

    /// Its user units are inches.
    fn tile(&self, column: u32, row: u32, ground: &Ground) -> Markup {
        let ((columns, rows), (inch, rim)) = (self.tiling(), self.print_scale(ground));
        let (west, north) = (f64::from(column) * TILE.0, f64::from(row) * TILE.1);
        let (width, height) = (TILE.0 + 2.0 * BLEED, TILE.1 + 2.0 * BLEED + 0.4);
        // On a table, what lies beyond the edge is the small map's scale bar.
        let shown = |pixels: f64, from: f64, tile: f64| ((pixels + rim) / inch - from).min(tile);
        let (across, down) =
            (shown(ground.size.0, west, TILE.0), shown(ground.size.1, north, TILE.1));
        html! {
            div.tile {
                p {
                    b { "Row " (row + 1) " of " (rows) ", column " (column + 1) " of " (columns) }
                    @if rim == 0.0 { " · from (" (west) "in, " (north) "in)" }
                    " · " (self.map.title)
                }
                svg.picture width={ (width) "in" } height={ (format!("{height:.1}")) "in" }
                    viewBox=(format!("{0} {0} {width} {height:.1}", -BLEED)) {
                    svg width=(across) height=(down) viewBox={ (west) " " (north) " " (across) " " (down) } {
                        use href="#ground" {}
                    }
                    use href="#marks" {}
                    use href="#ruler" y=(TILE.1 + BLEED + 0.1) {}
                }
            }
        }
    }
}

/// The values that a map gives to its places, as far as they belong on this sheet.
fn starting_values(sheet: Sheet<'_>, map: &Map, is_wanted: fn(&LegendEntry) -> bool) -> Markup {
    let program = sheet.program;
    let belongs = |(field, _): &&(FieldId, Expr)| {
        let field = &program[*field];
        let is_secret = field.secret_to.is_some() || program[field.rule].secret.is_some();
        sheet.is_place_for(is_secret || program[map.rule].secret.is_some())
    };
    let rows = map.legend.iter().enumerate().filter_map(|(index, entry)| {
        let values: Vec<_> = entry.values.iter().filter(belongs).cloned().collect();
        let values = in_a_line(&stats(sheet, &values, |_| true));
        let (name, cells) = (place_title(program, entry), cells_of(map, index).join(", "));
        (is_wanted(entry) && !values.is_empty() && (name.is_some() || !cells.is_empty()))
            .then(|| html! { td { b { (name.unwrap_or_default()) } " " (cells) } td { (values) } })
    });
    table(&["Place", "Starts with"], rows)
}

/// The starting values that the rulebook lacks, since it lists only places that have names.
pub fn unnamed_places(sheet: Sheet<'_>, map: &Map) -> Markup {
    starting_values(sheet, map, |entry| entry.name.is_none() && entry.title.is_none())
}

pub fn place_title(program: &Program, entry: &LegendEntry) -> Option<String> {
    let title = entry.title.clone().or(entry.name.map(|name| spaced(&program[name])));
    title.map(|title| capitalised(&title))
}

/// The coordinates of the cells that have an entry of the legend. Areas and tables have none.
pub fn cells_of(map: &Map, entry: usize) -> Vec<String> {
    let Some(grid) = map.grid().filter(|grid| grid.links.is_none()) else { return Vec::new() };
    let cells = grid.cells.iter().filter(|cell| cell.entry as usize == entry);
    cells.map(|&cell| grid.name_of(cell)).collect()
}

/// Lines to cut along, and ticks that meet those of the next tile.
fn marks() -> Markup {
    let (width, height) = TILE;
    let upright =
        [0.0, width / 2.0, width].map(|x| format!("M{x} 0v-{BLEED}M{x} {height}v{BLEED}"));
    let level = [0.0, height / 2.0, height].map(|y| format!("M0 {y}h-{BLEED}M{width} {y}h{BLEED}"));
    html! {
        g #marks fill="none" stroke="#000" {
            path d=(upright.concat() + &level.concat()) stroke-width="0.012" {}
            rect width=(width) height=(height) stroke-width="0.004" {}
        }
    }
}

fn ruler() -> Markup {
    html! {
        g #ruler {
            @for inch in 0..3 {
                rect x=(inch) width="1" height="0.1" stroke="#000" stroke-width="0.006"
                    fill=(if inch % 2 == 0 { "#000" } else { "#fff" }) {}
            }
            text transform="translate(3.1 0.1) scale(0.01)" font-size="10.5" {
                "This bar must be 3in (76mm). If not, print at 100%, not “fit to page”."
            }
        }
    }
}
