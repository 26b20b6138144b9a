//! Whether a quick reference fits its page. The lengths here are those of `style/reference.css`.

use scn_rulebook::Tabulation;

use super::Item;
use crate::measure;

/// The sizes of type in points, from the smallest.
pub const SIZES: [f64; 7] = [7.0, 7.5, 8.0, 8.5, 9.0, 9.5, 10.0];

const POINTS_IN_A_MILLIMETRE: f64 = 72.0 / 25.4;
/// In millimetres: A4's width and Letter's height, less the margins, the heading and the footer.
const PAGE: (f64, f64) = (190.0, 241.0);
const COLUMNS: usize = 3;
const GUTTER: f64 = 4.0;

// These are in ems.
const LINE: f64 = 1.2;
const AFTER_ITEM: f64 = 0.35;
const HEADING_SPACE: f64 = 0.8;
const ROW_SPACE: f64 = 0.34;
const TABLE_SPACE: f64 = 0.3;

/// The page, with type of one size.
#[derive(Clone, Copy)]
pub struct Frame {
    pub size: f64,
    width: f64,
    height: f64,
    column: f64,
}

/// The room that an item takes. It is never broken between columns.
pub struct Block<'a> {
    chapter: &'a str,
    height: f64,
    /// That of its chapter's heading, if it is the first of the chapter.
    heading: f64,
    is_broad: bool,
}

impl Frame {
    pub fn new(size: f64) -> Self {
        let ems = |millimetres: f64| millimetres * POINTS_IN_A_MILLIMETRE / size;
        let column = (PAGE.0 - GUTTER * (COLUMNS - 1) as f64) / COLUMNS as f64;
        Self { size, width: ems(PAGE.0), height: ems(PAGE.1), column: ems(column) }
    }

    /// Whether its table needs the width of the page, under the columns.
    pub fn is_broad(self, item: &Item<'_>) -> bool {
        let mut table = item.table.iter().filter(|_| item.has_table);
        table.any(|table| measure::least_width(&measure::column_limits(table)) > self.column)
    }

    fn room(self, item: &Item<'_>) -> f64 {
        if self.is_broad(item) { self.width } else { self.column }
    }

    pub fn column_widths(self, item: &Item<'_>, table: &Tabulation) -> Vec<f64> {
        measure::column_widths(&measure::column_limits(table), self.room(item))
    }

    pub fn block<'a>(self, item: &Item<'a>) -> Option<Block<'a>> {
        item.is_shown().then_some(())?;
        let (room, words) = (self.room(item), item.words());
        let first = words.first().map_or("", String::as_str);
        let mut lines =
            measure::lines(&[(&item.heading(), true), (item.note(), false), (first, false)], room);
        lines += words.iter().skip(1).map(|it| measure::lines(&[(it, false)], room)).sum::<usize>();
        let mut space = AFTER_ITEM;
        if let Some(table) = item.table.filter(|_| item.has_table) {
            if measure::least_width(&measure::column_limits(table)) > room {
                space = f64::INFINITY;
            }
            lines += measure::table_lines(table, &self.column_widths(item, table));
            lines += measure::lines(&[(&table.note, false)], room);
            space += TABLE_SPACE + ROW_SPACE * (table.rows.len() + 1) as f64;
        }
        let heading = measure::lines(&[(&item.chapter.to_uppercase(), true)], self.column);
        Some(Block {
            chapter: item.chapter,
            height: lines as f64 * LINE + space,
            heading: heading as f64 * LINE + HEADING_SPACE,
            is_broad: self.is_broad(item),
        })
    }

    pub fn holds(self, blocks: &[Option<Block<'_>>]) -> bool {
        let (broad, narrow): (Vec<_>, Vec<_>) = blocks.iter().flatten().partition(|it| it.is_broad);
        let height = self.height - broad.iter().map(|block| block.height).sum::<f64>();
        let (mut columns, mut used, mut chapter) = (1, 0.0, None);
        for block in narrow {
            let is_first = chapter.replace(block.chapter) != Some(block.chapter);
            let needed = block.height + if is_first { block.heading } else { 0.0 };
            if needed > height {
                return false;
            }
            if used + needed > height {
                (columns, used) = (columns + 1, 0.0);
            }
            used += needed;
        }
        height >= 0.0 && columns <= COLUMNS
    }
}
