//! A line that is being typed seldom parses. These are guesses at how it will go on, with
//! [`CURSOR`] for the name, so that the compiler can reach it and say what fits.

use std::ops::Range;

use scn_compile::index::CURSOR;
use scn_syntax::is_word_char;

use super::context::{Context, unclosed};
use crate::lines::Lines;

const ENDINGS: [&str; 10] =
    ["", " {}", " {", " by 0", " = 0", ": 0", " times {}", " to none", " then 0 else 0", " else 0"];

/// Whole texts in which the cursor's line parses, the closest to what was written first.
pub fn drafts<'t>(
    lines: &'t Lines,
    context: &Context<'_>,
) -> Box<dyn Iterator<Item = String> + 't> {
    let text = lines.text.as_str();
    let line = lines.line_around(context.word.start);
    let around = declaration_around(text, line.clone());
    if context.is_in_doc {
        let (before, after) = (&text[..context.word.start], &text[context.word.end..]);
        let is_closed =
            text[context.word.end..line.end].split('{').next().is_some_and(|it| it.contains('}'));
        let draft = format!("{before}{CURSOR}{}{after}", if is_closed { "" } else { "}" });
        return Box::new([draft].into_iter());
    }
    Box::new(
        [carried_on(text, line.clone(), context), by_itself(text, line.clone(), context)]
            .into_iter()
            .filter_map(move |guesses| {
                let mended = guesses.iter().find_map(|guess| {
                    parsing(format!(
                        "{}{guess}{}",
                        &text[around.start..line.start],
                        &text[line.end..around.end]
                    ))
                })?;
                Some(format!("{}{mended}{}", &text[..around.start], &text[around.end..]))
            }),
    )
}

fn carried_on(text: &str, line: Range<usize>, context: &Context<'_>) -> Vec<String> {
    let (before, after) =
        (&text[line.start..context.word.start], &text[context.word.end..line.end]);
    let brackets = |code: &str| -> String {
        let open = unclosed(code).into_iter().rev().take_while(|open| open.text != "{");
        open.map(|open| if open.text == "(" { ')' } else { ']' }).collect()
    };
    let mut closers = brackets(before);
    if context.is_inserted {
        let inner = brackets(before.rsplit('{').next().unwrap_or(""));
        closers = format!("{inner}}}\"{closers}");
    } else if context.is_quoted {
        closers.insert(0, '"');
    }
    let mut rests = vec![after.to_owned(), format!("{closers}{after}"), closers];
    rests.dedup();
    let quoted = format!("\"{CURSOR}\"");
    let names = [CURSOR, &quoted];
    let names = &names
        [..if context.is_quoted || context.is_inserted || context.follows_dot() { 1 } else { 2 }];
    let lines =
        names.iter().flat_map(|name| rests.iter().map(move |rest| format!("{before}{name}{rest}")));
    lines.flat_map(|line| ENDINGS.map(|ending| format!("{line}{ending}"))).collect()
}

/// Only the name and what it is a field of, as a statement or a condition.
fn by_itself(text: &str, line: Range<usize>, context: &Context<'_>) -> Vec<String> {
    let is_new_name = ["let", "pick", "as"].iter().any(|word| context.follows(&[word]));
    if is_new_name || context.is_quoted || context.follows_value() {
        return Vec::new();
    }
    let before = &text[line.start..context.word.start];
    let owner = &before[before.trim_end_matches(|c| is_word_char(c) || c == '.').len()..];
    let owner = owner.rsplit("..").next().unwrap_or("");
    let indent = &before[..before.len() - before.trim_start().len()];
    vec![format!("{indent}{owner}{CURSOR}"), format!("{indent}if {owner}{CURSOR} {{")]
}

/// From the last line at the margin to the next, so that each guess costs only a short parse.
fn declaration_around(text: &str, line: Range<usize>) -> Range<usize> {
    let at_margin = |start: &usize| text[*start..].starts_with(char::is_alphabetic);
    let mut earlier = text[..line.start].rmatch_indices('\n').map(|(end, _)| end + 1);
    let mut later = text[line.end..].match_indices('\n').map(|(end, _)| line.end + end + 1);
    earlier.find(at_margin).unwrap_or(0)..later.find(at_margin).unwrap_or(text.len())
}

/// `declaration` with its open blocks closed, if the cursor is then in a part that parses.
fn parsing(mut declaration: String) -> Option<String> {
    let open = unclosed(&declaration).iter().filter(|open| open.text == "{").count();
    declaration.push_str(&"\n}\n".repeat(open));
    let (tree, _) = scn_syntax::parse(&declaration, 0);
    (!tree.unreadable && !tree.broken_words.iter().any(|word| word == CURSOR))
        .then_some(declaration)
}
