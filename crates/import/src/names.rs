//! Names, symbols and texts of the language, made from whatever another tool calls things.

use std::collections::{BTreeMap, BTreeSet};

use scn_ir::builtins::{self, Form};
use scn_syntax::{is_word_char, normalised};

/// Longer names and titles are cut to this many characters.
const LONGEST: usize = 60;

/// The words that suggest each look, with the more telling first: "wooded hill" is a wood.
const LOOKS: [(&str, &str); 15] = [
    ("door", "door gate"),
    ("wall", "wall"),
    ("hedge", "hedge fence"),
    ("road", "road path track bridge street"),
    ("town", "town city village"),
    ("building", "building house castle tower fort"),
    ("wood", "wood wooded forest tree jungle orchard"),
    ("marsh", "marsh swamp bog"),
    ("water", "water sea ocean lake river stream"),
    ("rock", "rock mountain cliff cave"),
    ("hill", "hill slope ridge"),
    ("sand", "sand desert beach dune"),
    ("rough", "rough scrub rubble"),
    ("crops", "crop farm wheat"),
    ("open", "open clear plain grass grassland field meadow floor"),
];

/// The words of a name, however it is written: `DeepWater`, `deep_water` or `deep water`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in normalised(name).chars().take(LONGEST) {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if is_word_char(letter) && letter != '_' { letter } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// A name as the log would say it: "deep water".
pub fn in_words(name: &str) -> String {
    words(name).join(" ").to_lowercase()
}

/// What terrain of this name is probably `drawn as`.
pub fn look_for(name: &str) -> Option<&'static str> {
    let name = in_words(name);
    let stems = name.split(' ').map(|word| word.trim_end_matches(|it: char| it.is_ascii_digit()));
    let stems: Vec<&str> = stems.collect();
    let is_in =
        |sign: &str| stems.iter().any(|&it| it == sign || it.strip_suffix('s') == Some(sign));
    LOOKS.iter().find(|(_, signs)| signs.split(' ').any(is_in)).map(|(look, _)| *look)
}

/// A field's name: `move_cost` for "Move Cost". One that the language keeps for itself gets a suffix.
pub fn field_name(written: &str) -> String {
    let name = in_words(written).replace(' ', "_");
    let is_built_in = builtins::available(Form::Property, false).any(|row| row.name == name);
    let is_allowed = scn_syntax::parse(&format!("terrain T {{ {name}: int }}"), 0).1.is_empty();
    if is_allowed && !is_built_in { name } else { format!("tile_{name}") }
}

pub fn one_line(text: &str) -> String {
    text.chars().take(LONGEST).map(|it| if it.is_control() { ' ' } else { it }).collect()
}

/// A title.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Gives out names for terrain, places and maps, each only once.
#[derive(Default)]
pub struct Names {
    /// For each name: how often it has been asked for.
    taken: BTreeMap<String, usize>,
}

impl Names {
    /// `DeepWater` for "deep water". `sort` goes before what would not be a name by itself, and
    /// after one that is taken.
    pub fn claim(&mut self, written: &str, sort: &str) -> String {
        let capitalised = |word: &String| {
            let mut letters = word.chars();
            letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect::<String>()
        };
        let mut stem: String = words(written).iter().map(capitalised).collect();
        // `B2` would be a cell, and `D6` a die.
        let letters = stem.split(|it: char| it.is_ascii_digit()).next().unwrap_or_default();
        let is_cell =
            letters.len() < stem.len().min(3) && letters.chars().all(|it| it.is_ascii_uppercase());
        if is_cell || !stem.starts_with(char::is_alphabetic) {
            stem.insert_str(0, sort);
        }
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let count = self.taken.entry(stem.clone()).or_default();
            *count += 1;
            name = match *count {
                2 if sort == "Map" => format!("{stem}{sort}"),
                count if stem.ends_with(|it: char| it.is_ascii_digit()) => {
                    format!("{stem}_{count}")
                }
                count => format!("{stem}{count}"),
            };
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

/// Gives out the symbols of a drawing, each only once.
#[derive(Default)]
pub struct Symbols {
    taken: BTreeSet<char>,
}

impl Symbols {
    /// The first of `wishes` that is free, or else any. None when all are taken.
    pub fn claim(&mut self, wishes: impl IntoIterator<Item = char>) -> Option<char> {
        let plain =
            ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(".~#^=*+%&@$?!<>:;-_".chars());
        let accented =
            ('À'..='ɏ').chain('Α'..='ω').chain('Ѐ'..='џ').filter(|it| it.is_alphabetic());
        let wishes = wishes.into_iter().filter(char::is_ascii_graphic);
        wishes.chain(plain).chain(accented).find(|&symbol| self.taken.insert(symbol))
    }
}
