//! Turns pest's list of rules that could have matched into a sentence for an author.

use pest::error::{Error, ErrorVariant, InputLocation};
use scn_diagnostic::{Code, Diagnostic, Span, closest, join_or};
use scn_grammar::Rule;

use crate::run_on;
use crate::slips::{self, Failure};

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
    "terrain",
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
    "setup",
    "turn",
    "phase",
    "action",
    "brief",
    "victory",
    "measure",
    "secret",
    "doctrine",
    "test",
    "override",
    "extend",
];

const STATEMENT_WORDS: &[&str] = &[
    "let", "if", "for", "repeat", "while", "after", "secretly", "quietly", "pick", "requires",
    "say", "raise", "cancel", "remove", "move", "reveal", "hide", "mask", "shuffle", "award",
    "end", "play", "return", "dice", "expect", "create",
];

/// `rule` failed on the text of `file` from `origin` on.
pub fn explain(error: &Error<Rule>, rule: Rule, file: &str, origin: Span) -> Diagnostic {
    let text = &file[origin.start as usize..];
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let failure = Failure { rule, text, origin, offset };
    let span = |start: usize, length: usize| failure.span(start, length);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return Diagnostic::error(Code::TooBig, "this is nested too deeply to read")
            .at(span(offset, 0))
            .hint("give the inner part a name with `define`");
    };
    let offset = before_line_break(text, offset, positives);
    if positives.contains(&Rule::p_quote) {
        let (start, line) = failure.line();
        let quote = line.rfind('"').unwrap_or(0);
        return slips::open_text(&line[quote..], span(start + quote, line.len() - quote));
    }
    if let Some(slip) = (Failure { offset, ..failure }).slip() {
        return slip;
    }
    let wants_more = positives.contains(&Rule::value) || positives.contains(&Rule::whole);
    if let Some(cause) = run_on::cause(file, origin, origin.start as usize + offset, wants_more) {
        return cause;
    }
    let found = token(&text[offset..]);
    let at_start = |rule| positives.contains(&rule);

    if at_start(Rule::declaration) || at_start(Rule::lone_declaration) {
        return not_a_declaration(found, span(offset, found.len()));
    }
    let first = token(text);
    if text[first.len()..offset.max(first.len())].trim().is_empty()
        && positives.contains(&Rule::assigner)
        && let Some(mistake) = not_a_statement(first, span(0, first.len()))
    {
        return mistake;
    }

    let wanted = wanted(positives);
    let shown = match found {
        "" => "the end of the line".to_owned(),
        token => format!("`{token}`"),
    };
    let message = if wanted.is_empty() || wanted.len() > 5 {
        format!("{shown} does not fit here")
    } else {
        format!("expected {}, but found {shown}", join_or(&wanted))
    };
    let diagnostic = Diagnostic::error(Code::Syntax, message).at(span(offset, found.len()));
    let keywords = wanted.iter().filter_map(|word| word.strip_prefix('`')?.strip_suffix('`'));
    let is_if_with_then = first == "if" && positives.contains(&Rule::k_else);
    let before = failure.text[..offset].rsplit('\n').next().unwrap_or_default();
    match phrasing(before, found, positives).map(String::from).or_else(|| habit(found, positives)) {
        None if is_if_with_then => diagnostic
            .hint("`if ... then ... else ...` is a value; to do something, write `if ... { ... }`"),
        Some(hint) => diagnostic.hint(hint),
        None if wanted.len() > 5 => diagnostic
            .suggest(found, keywords)
            .or_hint(format!("this could go on with {}", join_or(&wanted))),
        None => diagnostic.suggest(found, keywords),
    }
}

/// The parser looks on the next line for a word that continues a value. If none is there, what is
/// missing belongs at the end of the line before.
fn before_line_break(text: &str, offset: usize, positives: &[Rule]) -> usize {
    let looked_ahead = positives.contains(&Rule::k_otherwise) && !positives.contains(&Rule::k_mod);
    let end = text[..offset].trim_end().len();
    text[end..offset].find('\n').filter(|_| looked_ahead).map_or(offset, |newline| end + newline)
}

fn not_a_declaration(word: &str, span: Span) -> Diagnostic {
    let error =
        Diagnostic::error(Code::Syntax, format!("`{word}` does not start a declaration")).at(span);
    if let Some(hint) = habit(word, &[]) {
        return error.hint(hint);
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
fn phrasing(before: &str, found: &str, positives: &[Rule]) -> Option<&'static str> {
    let words: Vec<&str> = before.split_whitespace().collect();
    let is_word = found.starts_with(char::is_alphabetic);
    Some(match (&words[..], found) {
        ([.., "create", number], _) if is_word && number.parse::<u32>().is_ok() => {
            "to make several, write `repeat 2 times { create ... }`"
        }
        ([.., "no" | "any" | "count"], _) if is_word => {
            "put what follows in brackets, as in `no(Archer)`"
        }
        (_, "if") if positives.contains(&Rule::p_right) => {
            "in brackets, write `(VALUE when CONDITION)`"
        }
        (["for", ..], ",") => "a loop has one name; put one `for` inside another",
        (["sight"], _) => "name the terrain first, as in `sight(place) blocked when ...`",
        ([.., "secretly"], _) => "`secretly` takes a block, as in `secretly { if d6 > 3 { ... } }`",
        (["play"], "\"") => "`play` takes the name of a phase; a random event runs in `play turn`",
        ([head, ..], _) if head.ends_with(':') && before.contains(';') => {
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
        _ if wants(Rule::plain_text) && wants(Rule::p_colon) => {
            "a name is one word, and a title can follow it: unit LightHorse \"light horse\""
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The word or character at the start of `rest`; empty at the end of a line.
fn token(rest: &str) -> &str {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    match rest.chars().next() {
        None | Some('\n') => "",
        Some(c) if is_word(c) => {
            let word = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())];
            &word[..word.floor_char_boundary(40)]
        }
        Some(c) => &rest[..c.len_utf8()],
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
        p_comma => "`,`",
        p_colon => "`:`",
        p_range => "`..`",
        p_equals | assigner => "`=`",
        p_quote => "a closing `\"`",
        line_end | EOI => "the end of the line",
        name | names | word | parameter | invocation | option_value | field | change => "a name",
        type_name => "a type such as `int`",
        plain_text | long_text | text | order => "a text in quotes",
        value | values | query | mapped | grouped | inserted | pattern | lone_query | group => {
            "a value"
        }
        whole | signed => "a whole number",
        statement | lone_statement => "a statement",
        member => "a field",
        value_row | event_row | row_head => "a row such as `1..3: ...`",
        legend_entry => "a legend entry such as `\"f\": Forest`",
        drawing_row => "a row of the drawing, starting with `|`",
        movement_rule => "`cost`, `blocked when` or `stop when`",
        victory_rule => "`points`, `ending`, `grades` or `winner`",
        when => "`when`",
        mark => "`at`",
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
