//! A chart as a picture: phases on the left and events on the right. Arrows run between the two
//! columns or round their outer sides, so none crosses a card.

use quick_xml::escape::escape;
use scn_diagnostic::printable;

use super::{Card, Chart, Line, Topic};

const CARD_WIDTH: i64 = 340;
const LINE_HEIGHT: i64 = 18;
const PADDING: i64 = 4;
const CARD_GAP: i64 = 14;
const TOP: i64 = 84;
const MARGIN: i64 = 130;
const GUTTER: i64 = 240;
const COLUMNS: [i64; 2] = [MARGIN, MARGIN + CARD_WIDTH + GUTTER];

/// How many characters fit across a card.
const LINE_LENGTH: usize = 46;

const PHASE_COLOUR: &str = "#44546a";
const EVENT_COLOURS: [&str; 8] =
    ["#b3411b", "#1c6fb0", "#2e7d32", "#8e44ad", "#9a6a00", "#00838f", "#c2185b", "#5d4037"];

struct Placed<'a> {
    card: &'a Card,
    column: usize,
    colour: &'static str,
    /// Where each row starts, and where the last ends.
    tops: Vec<i64>,
}

impl Chart {
    pub fn svg(&self) -> String {
        let mut columns = [stack(&self.phases, 0, CARD_GAP), stack(&self.events, 1, CARD_GAP)];
        let bottom = |cards: &[Placed<'_>]| cards.last().map_or(TOP, Placed::bottom);
        // Events are spread out beside the phases, so that arrows stay short and flat.
        let room =
            (bottom(&columns[0]) - bottom(&columns[1])).max(0) / self.events.len().max(1) as i64;
        columns[1] = stack(&self.events, 1, CARD_GAP + room.min(120));
        let height = bottom(&columns[0]).max(bottom(&columns[1])) + 24;
        let width = COLUMNS[1] + CARD_WIDTH + MARGIN;
        let all: Vec<&Placed<'_>> = columns.iter().flatten().collect();
        let arrows: String = all.iter().map(|card| card.arrows(&all)).collect();
        let cards: String = all.iter().map(|card| card.draw()).collect();
        let (title, [left, right]) = (text(&self.title), COLUMNS);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fbfaf6"/>
<text x="{left}" y="36" font-size="22" font-weight="bold">{title}</text>
<text x="{left}" y="70" font-size="14" fill="#555">Phases and their actions</text>
<text x="{right}" y="70" font-size="14" fill="#555">Events and their triggers</text>
{arrows}{cards}</svg>
"##
        )
    }
}

fn stack(cards: &[Card], column: usize, gap: i64) -> Vec<Placed<'_>> {
    let mut y = TOP;
    let place = |(index, card): (usize, _)| {
        let (card, mut tops): (&Card, _) = (card, vec![y]);
        for row in &card.rows {
            y += LINE_HEIGHT * lines(row).len() as i64 + PADDING;
            tops.push(y);
        }
        y += gap;
        let is_event = matches!(card.topic, Topic::Event(_));
        let colour =
            if is_event { EVENT_COLOURS[index % EVENT_COLOURS.len()] } else { PHASE_COLOUR };
        Placed { card, column, colour, tops }
    };
    cards.iter().enumerate().map(place).collect()
}

/// A row's label, then what it sets off.
fn lines(row: &Line) -> Vec<String> {
    let mut lines = Vec::new();
    for part in [row.label(), row.sequel()].iter().filter(|part| !part.is_empty()) {
        let mut line = String::new();
        for word in part.split_whitespace() {
            if !line.is_empty() && line.chars().count() + word.chars().count() >= LINE_LENGTH {
                lines.push(std::mem::take(&mut line));
            }
            line.extend(word.chars().take(LINE_LENGTH).chain([' ']));
        }
        lines.push(line);
    }
    lines
}

impl Placed<'_> {
    fn bottom(&self) -> i64 {
        self.tops[self.tops.len() - 1]
    }

    fn draw(&self) -> String {
        let (x, y, colour) = (COLUMNS[self.column], self.tops[0], self.colour);
        let (height, heading) = (self.bottom() - y, self.tops[1] - y);
        let mut drawn = format!(
            r##"<rect x="{x}" y="{y}" width="{CARD_WIDTH}" height="{height}" rx="4" fill="#fff" stroke="{colour}"/>
<rect x="{x}" y="{y}" width="{CARD_WIDTH}" height="{heading}" rx="4" fill="{colour}"/>
"##
        );
        for (index, row) in self.card.rows.iter().enumerate() {
            for (number, line) in lines(row).iter().enumerate() {
                let (x, y) = (
                    x + if number == 0 { 8 } else { 20 },
                    self.tops[index] + LINE_HEIGHT * number as i64 + 15,
                );
                let style = match (index, number) {
                    (0, 0) => r##"fill="#fff" font-weight="bold""##,
                    (0, _) => r##"fill="#fff""##,
                    (_, 0) => r##"fill="#111""##,
                    _ => r##"fill="#555""##,
                };
                drawn += &format!(
                    "<text x=\"{x}\" y=\"{y}\" {style}>{}</text>\n",
                    text(line.trim_end())
                );
            }
        }
        drawn
    }

    fn arrows(&self, all: &[&Placed<'_>]) -> String {
        let mut drawn = String::new();
        for (index, row) in self.card.rows.iter().enumerate() {
            let targets =
                all.iter().filter(|it| row.leads.iter().any(|lead| lead.0 == it.card.topic));
            drawn.extend(targets.map(|target| self.arrow(self.tops[index + 1] - 11, target)));
        }
        drawn
    }

    fn arrow(&self, y: i64, target: &Placed<'_>) -> String {
        // Each end is on a card's left side, -1, or its right, 1.
        let (leaves, enters) = match (self.column, target.column) {
            (0, 0) => (-1, -1),
            (0, _) => (1, -1),
            (_, 0) => (-1, 1),
            _ => (1, 1),
        };
        let edge = |column: usize, side: i64| COLUMNS[column] + CARD_WIDTH * (side + 1) / 2;
        let (x, tip, to) =
            (edge(self.column, leaves), edge(target.column, enters), target.tops[0] + 7);
        let bulge =
            if leaves == enters { (24 + (to - y).abs() / 7).min(MARGIN + 20) } else { GUTTER / 2 };
        let (end, colour) = (tip + 8 * enters, target.colour);
        let (first, second) = (x + bulge * leaves, end + bulge * enters);
        format!(
            r#"<path d="M{x} {y}C{first} {y} {second} {to} {end} {to}" fill="none" stroke="{colour}" stroke-opacity="0.55"/><path d="M{tip} {to}L{end} {}V{}z" fill="{colour}"/>
"#,
            to - 4,
            to + 4
        )
    }
}

fn text(words: &str) -> String {
    escape(printable(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
