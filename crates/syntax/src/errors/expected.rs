//! Turns pest's list of rules that could have matched into a sentence for an author.

use scn_diagnostic::{Code, Diagnostic, Span, closest, join_or};
use scn_grammar::Rule;

use super::failure::Failure;
use crate::token::{TokenKind, tokens};

/// A longer word is quoted only in part.
const MAX_QUOTED: usize = 40;

const DECLARATION_WORDS: &[&str] = &[
    "language",
    "scenario",
    "pack",
    "use",
    "without",
    "option",
    "type",
    "seat",
    "team",
    "side",
    "unit",
    "unique",
    "trait",
    "record",
    "terrain",
    "card",
    "chit",
    "deck",
    "bag",
    "hand",
    "discards",
    "pile",
    "var",
    "track",
    "define",
    "roll",
    "procedure",
    "table",
    "random",
    "event",
    "on",
    "before",
    "modifier",
    "movement",
    "sight",
    "map",
    "schedule",
    "setup",
    "turn",
    "phase",
    "action",
    "brief",
    "victory",
    "measure",
    "secret",
    "doctrine",
    "learned",
    "test",
    "section",
    "unlisted",
    "override",
    "extend",
];

const STATEMENT_WORDS: &[&str] = &[
    "let", "if", "for", "repeat", "while", "after", "secretly", "quietly", "pick", "requires",
    "say", "raise", "cancel", "remove", "move", "reveal", "hide", "mask", "shuffle", "award",
    "end", "play", "return", "dice", "expect", "create", "draw", "discard", "put",
];

pub fn explain(failure: &Failure<'_>) -> Diagnostic {
    let Failure { tree, origin, offset, expected: positives, .. } = *failure;
    let (found, first) = (word_at(failure, offset), word_at(failure, origin));
    let span = tree.span(offset..offset + found.len());
    if failure.wants(Rule::declaration) || failure.wants(Rule::lone_declaration) {
        return not_a_declaration(found, span);
    }
    let after_first = tree.tokens_in(origin + first.len()..offset);
    if failure.wants(Rule::assigner)
        && !after_first.iter().any(|token| token.is_code())
        && let Some(mistake) = not_a_statement(first, tree.span(origin..origin + first.len()))
    {
        return mistake;
    }

    let wanted = wanted(positives);
    let shown = match found {
        "" => "the end of the line".to_owned(),
        _ if found.trim().is_empty() => "a space".to_owned(),
        _ => format!("`{found}`"),
    };
    let message = if wanted.is_empty() || wanted.len() > 5 {
        format!("{shown} does not fit here")
    } else {
        format!("expected {}, but found {shown}", join_or(&wanted))
    };
    let diagnostic = Diagnostic::error(Code::Syntax, message).at(span);
    let keywords = wanted.iter().filter_map(|word| word.strip_prefix('`')?.strip_suffix('`'));
    let is_if_with_then = first == "if" && positives.contains(&Rule::k_else);
    match phrasing(failure, found).map(String::from).or_else(|| habit(found, positives)) {
        None if is_if_with_then => diagnostic
            .hint("`if ... then ... else ...` is a value; to do something, write `if ... { ... }`"),
        Some(hint) => diagnostic.hint(hint),
        None if wanted.len() > 5 => diagnostic
            .suggest(found, keywords)
            .or_hint(format!("this could go on with {}", join_or(&wanted))),
        None => diagnostic.suggest(found, keywords),
    }
}

fn not_a_declaration(word: &str, span: Span) -> Diagnostic {
    let error =
        Diagnostic::error(Code::Syntax, format!("`{word}` does not start a declaration")).at(span);
    if let Some(hint) = habit(word, &[]) {
        return error.hint(hint);
    }
    if ["points", "ending", "grades", "winner"].contains(&word) {
        return error.hint("it belongs inside `victory { ... }`");
    }
    if STATEMENT_WORDS.contains(&word) {
        return error.hint("it belongs inside a block, such as `setup { ... }` or an action");
    }
    error
        .suggest(word, DECLARATION_WORDS.iter().copied())
        .or_hint("a declaration starts with a word such as `side`, `unit`, `phase` or `action`")
}

fn not_a_statement(word: &str, span: Span) -> Option<Diagnostic> {
    let error =
        Diagnostic::error(Code::Syntax, format!("`{word}` does not start a statement")).at(span);
    if DECLARATION_WORDS.contains(&word) {
        return Some(error.hint(match word {
            "var" => "inside a block, name a value with `let`",
            _ => "it starts a declaration, which goes outside all blocks",
        }));
    }
    let meant = closest(word, STATEMENT_WORDS.iter().copied())?;
    Some(error.hint(format!("did you mean `{meant}`?")).fix(span, meant))
}

/// Advice for ways of putting things that come naturally, and are not the language's.
fn phrasing(failure: &Failure<'_>, found: &str) -> Option<&'static str> {
    let read = failure.line.iter().take_while(|token| token.start < failure.offset);
    let words: Vec<&str> = read.map(|token| token.text).collect();
    let is_word = found.starts_with(char::is_alphabetic);
    Some(match (&words[..], found) {
        ([.., "create", number], _) if is_word && number.parse::<u32>().is_ok() => {
            "to make several, write `repeat 2 times { create ... }`"
        }
        ([.., "count", "(", _, ".", _], "in") => {
            "to count how often a list holds it, write as in `count(faces where it == foe.weakness)`"
        }
        ([.., "no" | "any" | "count"], _) if is_word => {
            "put what follows in brackets, as in `no(Archer)`"
        }
        (_, "if") if failure.wants(Rule::p_right) => "in brackets, write `(VALUE when CONDITION)`",
        (_, "rounded") => "put it in brackets here, as in `(strength / 2 rounded up)`",
        ([.., "rounded"], _) => {
            "write `rounded up` or `rounded down`; for the nearest, `round(...)`"
        }
        (["points" | "ending" | "grades" | "winner", ..], _)
            if words.ends_with(&["the", "side"]) =>
        {
            "write as in `the side with most morale`"
        }
        (["for", ..], ",") => "a loop has one name; put one `for` inside another",
        ([], "|") if failure.wants(Rule::columns) || failure.wants(Rule::matrix_row) => {
            "a `|` stands only between two columns, and a row starts like `1:`"
        }
        (["map", .., "flat"], "-") => "write `of flat hexes`",
        (_, "-" | "." | "..") if failure.wants(Rule::k_to) && words.contains(&"region") => {
            "a block of cells is written by its corners, as in `0101 to 0304`"
        }
        (["sight"], _) => "name the terrain first, as in `sight(place) blocked when ...`",
        ([.., "secretly"], _) => "`secretly` takes a block, as in `secretly { if d6 > 3 { ... } }`",
        (["draw" | "deal", ..], _) if is_word || found.is_empty() => {
            "say from which pile, as in `draw 2 from deck to actor.hand`"
        }
        (["play"], "\"") => "`play` takes the name of a phase; a random event runs in `play turn`",
        ([.., dice], _) if failure.wants(Rule::faces) && dice.ends_with(['d', 'D']) => {
            "the number of faces goes straight after the `d`, as in `2d6`"
        }
        _ if failure.wants(Rule::p_colon) && words.contains(&":") && words.contains(&";") => {
            "put a row's statements in braces, as in `6: { ...; ... }`"
        }
        _ => return None,
    })
}

/// Advice for habits brought from other languages.
fn habit(found: &str, positives: &[Rule]) -> Option<String> {
    let wants = |rule| positives.contains(&rule);
    let hint = match found {
        "&" => "write `and`",
        "|" if wants(Rule::k_or) => "write `or`",
        "!" => "write `not`",
        "#" => "a comment starts with //",
        "%" => "for a remainder write `mod`; a percentile die is `d%`",
        "=" if wants(Rule::comparison) => "to compare two values, write `==`",
        "=" if wants(Rule::p_colon) && wants(Rule::value) => {
            "a new field is written `speed: int = 3`, and an inherited one `speed 3`"
        }
        "=" if wants(Rule::p_colon) => "give its type first, as in `gold: int = 3`",
        "in" | "cm" | "mm" | "ft" if wants(Rule::comparison) => {
            "write a length without a space, as in `8in`; to ask if a list holds something, write `is in`"
        }
        "where" | "of" | "at" | "within" if wants(Rule::comparison) => {
            "a selection needs brackets here, as in `any(units where ...)`"
        }
        "for" if wants(Rule::comparison) => {
            "`VALUE for ...` needs round brackets, as in `(it.place for units)`"
        }
        "and" if wants(Rule::line_end) && !wants(Rule::comparison) => {
            "put what follows on a line of its own"
        }
        _ if wants(Rule::type_name) && found.starts_with(char::is_numeric) => {
            "give its type and then its value, as in `speed: int = 3`"
        }
        _ if !found.starts_with(char::is_alphabetic) => return None,
        _ if wants(Rule::name) || wants(Rule::member) => {
            return Some(format!("`{found}` is a word of the language, so it cannot be a name"));
        }
        _ if positives == [Rule::plain_text] => "put it between double quotes",
        _ if wants(Rule::plain_text) && wants(Rule::p_colon) && positives.len() > 2 => {
            "a name is one word, and a title can follow it: unit LightHorse \"light horse\""
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The word, or else the character, at `offset`; empty at the end of a line.
fn word_at<'a>(failure: &Failure<'a>, offset: usize) -> &'a str {
    let Some(token) = tokens(&failure.tree.text()[offset..]).next() else { return "" };
    let rest = token.text;
    match token.kind {
        TokenKind::LineEnd | TokenKind::Comment => "",
        TokenKind::Word | TokenKind::Number => &rest[..rest.floor_char_boundary(MAX_QUOTED)],
        _ => &rest[..rest.ceil_char_boundary(1)],
    }
}

fn wanted(positives: &[Rule]) -> Vec<String> {
    // After a whole value any operator could follow, which is never the news.
    let after_value = positives.contains(&Rule::k_otherwise);
    let mut words: Vec<String> = Vec::new();
    for &rule in positives {
        if let Some(word) = describe(rule).filter(|_| !(after_value && continues_value(rule)))
            && !words.contains(&word)
        {
            words.push(word);
        }
    }
    if words.iter().any(|word| word == "a value") {
        let kinds_of_value = ["a name", "a whole number", "a text in quotes", "`not`", "`as`"];
        words.retain(|word| !kinds_of_value.contains(&word.as_str()));
    }
    // Nor is a title that could have stood before a colon.
    if words == ["a text in quotes", "`:`"] {
        words.remove(0);
    }
    words
}

fn continues_value(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        k_and
            | k_or
            | k_otherwise
            | k_mod
            | k_is
            | p_range
            | k_of
            | k_at
            | k_within
            | k_where
            | k_sorted
            | k_in
            | k_for
            | p_left
            | arguments
            | k_does
            | k_picks
            | k_passes
            | k_rounded
    )
}

fn describe(rule: Rule) -> Option<String> {
    use Rule::*;
    let words = match rule {
        p_open | block | members => "`{`",
        p_close => "`}`",
        p_left | parameters | arguments => "`(`",
        p_right => "`)`",
        p_list_end => "`]`",
        p_bar => "`|`",
        columns | column | odds => "a column such as `2:1` or `1..3`",
        matrix_row => "a row such as `1: ... | ...`",
        arrival => "a line such as `turn 2: 3 Infantry at ...`",
        contingent => "a kind of unit",
        region => "`region`",
        extent | cell => "a cell",
        p_comma => "`,`",
        p_colon => "`:`",
        p_range => "`..`",
        p_equals | assigner => "`=`",
        p_quote => "a closing `\"`",
        line_end | EOI => "the end of the line",
        name | names | word | parameter | invocation | option_value | field | change => "a name",
        file_name => "the name of a file",
        selector => "`at random`",
        unwanted => "the name of a part",
        type_name => "a type such as `int`",
        plain_text | long_text | text | order => "a text in quotes",
        value | last_value | values | query | mapped | grouped | inserted | pattern
        | lone_query | group => "a value",
        whole | signed => "a whole number",
        statement | lone_statement => "a statement",
        member => "a field",
        counter_line => "a line such as `size division`",
        value_row | event_row | row_head => "a row such as `1..3: ...`",
        legend_entry => "a legend entry such as `\"f\": Forest`",
        drawing_row => "a row of the drawing, starting with `|`",
        movement_rule => "`cost`, `blocked when` or `stop when`",
        victory_rule => "`points`, `ending`, `grades` or `winner`",
        when => "`when`",
        threshold => "`at`",
        one_of => "`one of`",
        secrecy => "`secret`",
        priority => "`priority`",
        acts => "`acts`",
        memory => "`remember`",
        plan => "`plan`",
        preference => "`prefer`",
        k_quietly | k_true | k_false | k_none | k_if | k_choose | k_create | k_the => return None,
        _ => return format!("{rule:?}").strip_prefix("k_").map(|keyword| format!("`{keyword}`")),
    };
    Some(words.to_owned())
}
