//! How much room words and tables take, since no browser is at hand to ask.
//!
//! Lengths are in ems of Helvetica, whose widths Arial and Liberation Sans share. Each errs on the
//! side of too much.

use scn_rulebook::Tabulation;

/// Allows for rounding, and for a font that is not quite one of those.
const SLACK: f64 = 1.03;
const BOLD: f64 = 1.1;
/// On both sides of a table's cell together.
const CELL_PADDING: f64 = 0.7;

fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | '\'' | '’' | '‘' => 0.23,
        ' ' | '\u{a0}' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' | '·' => 0.28,
        'r' | '-' | '(' | ')' | '"' | '“' | '”' => 0.35,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 0.5,
        'm' | 'M' => 0.84,
        'w' => 0.73,
        'a'..='z' | '0'..='9' | '+' | '=' | '<' | '>' | '–' | '×' | '†' | '?' => 0.57,
        'W' | '%' | '@' => 1.0,
        'A'..='Z' | '\u{c0}'..='\u{52f}' => 0.76,
        _ => 1.05,
    }
}

pub fn width(text: &str, is_bold: bool) -> f64 {
    text.chars().map(letter_width).sum::<f64>() * SLACK * if is_bold { BOLD } else { 1.0 }
}

/// How many lines some runs of text fill, each of them bold or not.
pub fn lines(runs: &[(&str, bool)], room: f64) -> usize {
    let (mut lines, mut used) = (0, f64::INFINITY);
    for &(text, is_bold) in runs {
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let (word, space) = (width(word, is_bold), width(" ", false));
            if used + space + word <= room {
                used += space + word;
            } else {
                // A word that is too long for a line is broken, and fills the last one too.
                lines += (word / room).ceil().max(1.0) as usize;
                used = word;
            }
        }
    }
    lines
}

/// The first of some sizes in which bold words fit a box unbroken, or else the last.
pub fn largest_size(words: &str, sizes: &[f64], (across, down): (f64, f64), line: f64) -> f64 {
    let fits = |size: &&f64| {
        words.split(' ').all(|word| width(word, true) * **size <= across)
            && lines(&[(words, true)], across / **size) as f64 * line * **size <= down
    };
    sizes.iter().find(fits).or(sizes.last()).copied().unwrap_or(1.0)
}

/// The cells of one column, from its heading down, and whether each is bold.
fn column(table: &Tabulation, index: usize) -> impl Iterator<Item = (&str, bool)> {
    let heading = table.headings.get(index).map(|it| (it.as_str(), true));
    let cells = table.rows.iter().filter_map(move |row| row.get(index));
    heading.into_iter().chain(cells.map(move |cell| (cell.as_str(), index == 0)))
}

/// For each column: the width of its longest word, and of its longest cell.
pub fn column_limits(table: &Tabulation) -> Vec<(f64, f64)> {
    let count = table.rows.iter().map(Vec::len).chain([table.headings.len()]).max().unwrap_or(0);
    let limits = |index: usize| {
        let cells = column(table, index).map(|(cell, is_bold)| {
            let longest = cell.split(' ').map(|word| width(word, is_bold)).fold(0.0, f64::max);
            (longest + CELL_PADDING, width(cell, is_bold) + CELL_PADDING)
        });
        cells.fold((CELL_PADDING, CELL_PADDING), |a, b| (a.0.max(b.0), a.1.max(b.1)))
    };
    (0..count).map(limits).collect()
}

/// The least width in which no word of a table is broken and its prose is not cramped.
pub fn least_width(limits: &[(f64, f64)]) -> f64 {
    const PROSE: f64 = 11.0;
    limits.iter().map(|&(word, cell)| word.max((cell / 4.0).min(PROSE))).sum()
}

/// Shares out the room as a browser does: each column gets its longest word, and the rest goes to
/// those with the most to wrap.
pub fn column_widths(limits: &[(f64, f64)], room: f64) -> Vec<f64> {
    let least: f64 = limits.iter().map(|it| it.0).sum();
    let most: f64 = limits.iter().map(|it| it.1).sum();
    let width = |&(word, cell): &(f64, f64)| match most > room && most > least {
        true => word + (cell - word) * (room - least) / (most - least),
        false => cell * room / most,
    };
    limits.iter().map(width).collect()
}

/// The lines of text in a table whose columns are so wide.
pub fn table_lines(table: &Tabulation, widths: &[f64]) -> usize {
    let row = |cells: &[String], is_heading: bool| {
        let cells = cells.iter().zip(widths).enumerate().map(|(index, (cell, width))| {
            lines(&[(cell, is_heading || index == 0)], width - CELL_PADDING + 0.01)
        });
        cells.max().unwrap_or(0).max(1)
    };
    row(&table.headings, true) + table.rows.iter().map(|it| row(it, false)).sum::<usize>()
}

/// A table that is too wide for the room as several, each with the first column.
pub fn split(table: &Tabulation, room: f64) -> Vec<Tabulation> {
    let limits = column_limits(table);
    let mut groups: Vec<Vec<usize>> = vec![vec![0]];
    for index in 1..limits.len() {
        let fits = |group: &&mut Vec<usize>| {
            let with: Vec<_> = group.iter().chain([&index]).map(|&it| limits[it]).collect();
            group.len() == 1 || least_width(&with) <= room
        };
        match groups.last_mut().filter(fits) {
            Some(group) => group.push(index),
            None => groups.push(vec![0, index]),
        }
    }
    let last = groups.len() - 1;
    let part = |(number, group): (usize, Vec<usize>)| {
        let pick = |row: &Vec<String>| -> Vec<String> {
            group.iter().map(|&it| row.get(it).cloned().unwrap_or_default()).collect()
        };
        let says_something =
            |row: &Vec<String>| last == 0 || row[1..].iter().any(|it| !it.is_empty());
        Tabulation {
            headings: pick(&table.headings),
            rows: table.rows.iter().map(pick).filter(says_something).collect(),
            note: if number == last { table.note.clone() } else { String::new() },
        }
    };
    groups.into_iter().enumerate().map(part).collect()
}
