//! A list to pick from: how it is shown, and what typed words mean in it.

use scn_diagnostic::{closest, join_or};
use scn_engine::{Candidate, View};
use serde_json::Value;

use super::show::{WIDTH, flowed, whereabouts};
use super::words::{self, plain};
use crate::cli::output::{Output, Style};
use crate::cli::rulebook::wrapped;

/// How many rows of a menu are shown until `more` is typed.
const ROWS: usize = 12;
/// With more actions than this that are not allowed, their reasons wait for `more`.
const REASONS: usize = 5;
const LONGEST_LABEL: usize = 60;

pub struct Menu<'a> {
    pub view: &'a View,
    pub heading: String,
    pub doc: String,
    /// The type of its values, or empty for actions.
    pub ty: String,
    pub is_open: bool,
    pub listed: Vec<Candidate>,
    /// What each listed action does.
    pub notes: Vec<&'a str>,
    /// What else an open pick takes, or what its list can hold.
    pub others: Vec<Candidate>,
    pub refused: Vec<(Candidate, String)>,
}

impl<'a> Menu<'a> {
    pub fn of(view: &'a View, listed: Vec<Candidate>) -> Self {
        Self {
            view,
            heading: String::new(),
            doc: String::new(),
            ty: String::new(),
            is_open: false,
            listed,
            notes: Vec::new(),
            others: Vec::new(),
            refused: Vec::new(),
        }
    }

    /// Numbers are typed as themselves, so their menus are not numbered.
    fn is_numeric(&self) -> bool {
        matches!(self.ty.as_str(), "int" | "fraction" | "length" | "target")
    }

    /// What Enter alone picks. It never gives a whole order from the menu of actions.
    pub fn only_value(&self) -> Option<&Candidate> {
        self.listed.first().filter(|_| self.listed.len() == 1 && !self.ty.is_empty())
    }

    fn nameable(&self) -> impl Iterator<Item = &Candidate> + Clone {
        let others = self.others.iter().filter(|_| !self.ty.starts_with("list"));
        self.listed.iter().chain(others).chain(self.refused.iter().map(|(action, _)| action))
    }

    /// Whether a line starts with the whole name of an entry, or is a speech, and so is no command.
    pub fn claims(&self, line: &str) -> bool {
        let is_speech = self.ty == "text" && line.contains(' ') && !line.starts_with('/');
        let line = plain(line) + " ";
        is_speech || self.listed.iter().any(|entry| line.starts_with(&(plain(&entry.label) + " ")))
    }

    pub fn show(&self, out: &mut Output, is_whole: bool) {
        out.styled(Style::Bold, format!("\n{}", self.heading));
        self.doc.lines().for_each(|line| out.styled(Style::Dim, format!("  {line}")));
        let labels = |entries: &[Candidate]| -> Vec<String> {
            entries.iter().map(|entry| self.label(entry, is_whole)).collect()
        };
        if self.listed.iter().any(|entry| entry.about.is_some()) {
            self.show_described(out, is_whole);
        } else {
            let rows = match self.is_numeric() {
                true => flowed("  ", labels(&self.listed)),
                false if self.ty.is_empty() && self.listed.len() <= ROWS => self.annotated(),
                false => columns(&labels(&self.listed)),
            };
            show_some(out, Style::Plain, &rows, if is_whole { usize::MAX } else { ROWS });
        }
        let start = if self.ty.starts_with("list") { "  From: " } else { "  Or: " };
        let others = flowed(start, labels(&self.others));
        show_some(out, Style::Dim, &others, if is_whole { usize::MAX } else { 3 });
        if is_whole || self.refused.len() <= REASONS {
            for (action, reason) in &self.refused {
                out.styled(Style::Dim, format!("   -  {}: {reason}", action.label));
            }
        } else {
            let names = self.refused.iter().map(|(action, _)| action.label.clone());
            let lines = flowed("  Not now (`more` says why): ", names.collect());
            lines.iter().for_each(|line| out.styled(Style::Dim, line));
        }
        let default = self.only_value().map(|_| "Enter takes this one.".to_owned());
        let open = self.is_open.then(|| format!("You can type {}.", self.example()));
        let hints: Vec<String> = default.into_iter().chain(open).collect();
        if !hints.is_empty() {
            out.styled(Style::Dim, format!("  {}", hints.join(" ")));
        }
    }

    /// Each action with as much of its first sentence as fits.
    fn annotated(&self) -> Vec<String> {
        let widest = self.listed.iter().map(|it| it.label.chars().count()).max().unwrap_or(0);
        let widest = widest.min(WIDTH / 2);
        let row = |(index, entry): (usize, &Candidate)| {
            let note = self.notes.get(index).map_or(String::new(), |doc| doc.replace('\n', " "));
            let sentence = note.split_inclusive(". ").next().unwrap_or("").trim();
            let note = cut(sentence, WIDTH - widest - 8, " ");
            format!("  {:>2}  {:<widest$}  {note}", index + 1, entry.label)
        };
        self.listed.iter().enumerate().map(row).collect()
    }

    /// Each entry with its price, and under it its words and numbers. In a long menu those wait for `more`.
    fn show_described(&self, out: &mut Output, is_whole: bool) {
        let is_full = is_whole || self.listed.len() <= ROWS;
        for (number, entry) in (1..).zip(&self.listed) {
            let about = entry.about.clone().unwrap_or_default();
            let key = if self.is_numeric() { String::new() } else { format!("{number:>2}  ") };
            out.line(format!("  {key}{}  {}", entry.label, about.price.join(", ")));
            if is_full {
                wrapped(out, Style::Plain, "        ", &about.doc);
                wrapped(out, Style::Dim, "        ", &about.facts.join(", "));
            }
        }
        if !is_full {
            out.styled(Style::Dim, "  `more` describes each.");
        }
    }

    fn label(&self, entry: &Candidate, is_whole: bool) -> String {
        let unit = self.view.units.iter().find(|unit| entry.value == unit.handle);
        match (unit.filter(|_| self.ty == "unit"), entry.value.as_array()) {
            (Some(unit), _) => format!("{} {}", entry.label, whereabouts(unit)),
            (_, Some(items)) if !is_whole && entry.label.chars().count() > LONGEST_LABEL => {
                format!("{} ({} in all)", cut(&entry.label, LONGEST_LABEL, ", "), items.len())
            }
            _ => entry.label.clone(),
        }
    }

    fn example(&self) -> &'static str {
        match self.ty.as_str() {
            "int" | "target" => "a whole number",
            "fraction" => "a number, as in 2 or 1/2",
            "length" => "a length, as in 4.5in",
            "point" => "a point, as in 12,4.5, or the name of a place or unit",
            "place" => "a place's name or cell",
            "unit" => "a unit's number, as in #3",
            "list of unit" => "a group, as in #3,5-9, or `all`",
            "text" => "any words",
            ty if ty.starts_with("list") => "names with commas between them, or `all`",
            _ => "a name",
        }
    }

    /// The value that the first words give, and how many words that takes.
    pub fn read(&self, words: &[String]) -> Result<(Candidate, usize), String> {
        let Some(word) = words.first() else {
            return self.only_value().map(|it| (it.clone(), 0)).ok_or("type something".into());
        };
        // `0003` is a hex that is not on the map, and must not pick the third entry.
        let is_cell = words::cell(word, self.view).is_some() || word.starts_with('0');
        if let Some(number) = word.parse::<usize>().ok().filter(|_| !self.is_numeric() && !is_cell)
        {
            let entry = number.checked_sub(1).and_then(|index| self.listed.get(index));
            return entry.map(|entry| (entry.clone(), 1)).ok_or_else(|| match self.ty.is_empty() {
                true => format!("the menu has no {number}"),
                false => format!("the menu has no {number}; you can type {}", self.example()),
            });
        }
        let typed = |value: Value, used| Ok((Candidate::new(word, value), used));
        if self.ty == "text" && self.is_open {
            return typed(words.join(" ").into(), words.len());
        }
        if let Some(value) = words::value(&self.ty, word, self.view).or_else(|| self.list(word)) {
            return typed(value, 1);
        }
        if !self.is_numeric()
            && let Some((entry, used)) = by_name(self.nameable(), words)?
        {
            return Ok((entry.clone(), used));
        }
        let landmarks = words::landmarks(&self.ty, self.view);
        if let Some((entry, used)) = by_name(landmarks.iter(), words)? {
            return Ok((entry.clone(), used));
        }
        Err(match closest(word, self.nameable().map(|entry| entry.label.as_str())) {
            Some(meant) if !self.is_numeric() => format!("did you mean \"{meant}\"?"),
            _ if self.ty.is_empty() => {
                format!("there is no action or command `{word}`; try `help`")
            }
            _ => format!("`{word}` is not on the menu; you can type {}", self.example()),
        })
    }

    fn list(&self, word: &str) -> Option<Value> {
        let element = self.ty.strip_prefix("list of ").filter(|_| self.is_open)?;
        let item = |word: &str| {
            let named = || by_name(self.others.iter(), &[word.to_owned()]).ok()?;
            words::value(element, word, self.view).or_else(|| Some(named()?.0.value.clone()))
        };
        match plain(word).as_str() {
            "all" => Some(self.others.iter().map(|entry| entry.value.clone()).collect()),
            "none" => Some(Value::Array(Vec::new())),
            _ => word.split(',').filter(|part| !part.is_empty()).map(item).collect(),
        }
    }
}

/// The entry that the most words name: wholly, by its start, or by the start of a later word.
fn by_name<'a>(
    entries: impl Iterator<Item = &'a Candidate>,
    words: &[String],
) -> Result<Option<(&'a Candidate, usize)>, String> {
    const LONGEST_NAME: usize = 12;
    let names: Vec<(&Candidate, String)> = entries.map(|it| (it, plain(&it.label))).collect();
    for used in (1..=words.len().min(LONGEST_NAME)).rev() {
        let typed = plain(&words[..used].join(" "));
        let rank = |(entry, name): &(&Candidate, String)| {
            let is_value = entry.value.as_str().is_some_and(|value| plain(value) == typed);
            let is_later = name.contains(&format!(" {typed}"));
            [*name == typed || is_value, name.starts_with(&typed), is_later]
                .iter()
                .position(|&it| it)
        };
        let Some(best) = names.iter().filter_map(rank).min() else { continue };
        let found = names.iter().filter(|name| rank(name) == Some(best));
        let found: Vec<&Candidate> = found.map(|(entry, _)| *entry).collect();
        if found.iter().all(|entry| entry.value == found[0].value) {
            return Ok(Some((found[0], used)));
        }
        let some = found.iter().take(5).map(|entry| entry.label.as_str());
        let rest = (found.len() > 5).then_some("another");
        return Err(format!("that could be {}", join_or(some.chain(rest))));
    }
    Ok(None)
}

/// A text that is too long ends at a `gap`, with dots.
fn cut(text: &str, most: usize, gap: &str) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let start: String = text.chars().take(most - 3).collect();
    format!("{}...", start.rsplit_once(gap).map_or(&*start, |(whole, _)| whole))
}

/// Numbered, and side by side if they are many.
fn columns(labels: &[String]) -> Vec<String> {
    let digits = labels.len().to_string().len().max(2);
    let widest = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(WIDTH);
    let across = if labels.len() <= 8 { 1 } else { (WIDTH / (widest + digits + 4)).max(1) };
    let cell = |(number, label)| format!("  {number:>digits$}  {label:<widest$}");
    let cells: Vec<String> = (1..).zip(labels).map(cell).collect();
    cells.chunks(across).map(<[String]>::concat).collect()
}

fn show_some(out: &mut Output, style: Style, rows: &[String], most: usize) {
    rows.iter().take(most).for_each(|row| out.styled(style, row));
    if rows.len() > most {
        out.styled(Style::Dim, "  ... `more` shows the rest.");
    }
}
