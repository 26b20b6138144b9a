//! The language's keywords, types and events, each with how it is written and what it means.
//! Built-in functions, values and properties come with the index, from the table of built-ins.

use std::sync::LazyLock;

use scn_compile::index::Sort;

/// One line of `glossary.txt`.
pub struct Term {
    /// The heading that it stands under: for a keyword, where it can be written.
    pub group: &'static str,
    pub word: &'static str,
    pub form: &'static str,
    pub meaning: &'static str,
}

const BUILT_IN: &str = "built-in ";

static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let mut group = "";
    let term = |line: &'static str| {
        group = line.strip_prefix("# ").unwrap_or(group);
        let (form, meaning) = line.split_once(" | ")?;
        let word = form.split([' ', '(', ':']).next()?;
        Some(Term { group, word, form, meaning })
    };
    include_str!("glossary.txt").lines().filter_map(term).collect()
});

pub fn keywords() -> impl Iterator<Item = &'static Term> {
    TERMS.iter().filter(|term| !term.group.starts_with(BUILT_IN))
}

pub fn built_in(sort: Sort, word: &str) -> Option<&'static Term> {
    let group = match sort {
        Sort::Function => "function",
        Sort::Local => "value",

        Sort::Type => "type",
        Sort::Event => "event",
        _ => return None,
    };
    TERMS.iter().find(|term| term.word == word && term.group.strip_prefix(BUILT_IN) == Some(group))
}
