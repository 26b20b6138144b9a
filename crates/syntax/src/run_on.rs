//! A line that lacks its end runs on into the next, and parsing fails only there. Indentation
//! tells where the author meant to stop.

use scn_diagnostic::{Code, Diagnostic, Span};

use crate::marks::{Mark, indent_at, line, marks};

/// After these, a line goes on.
const DANGLING_SIGNS: [char; 10] = ['=', ',', ':', '+', '-', '*', '/', '<', '>', '.'];
const DANGLING_WORDS: [&str; 12] =
    ["and", "or", "otherwise", "is", "not", "in", "mod", "then", "else", "where", "by", "of"];

/// The mistake on an earlier line, if there is one. The item that failed starts at `item` in
/// `text`, and failed at `offset`. `wants_more` says whether a value or a name should be there.
pub fn cause(text: &str, item: Span, offset: usize, wants_more: bool) -> Option<Diagnostic> {
    let start = item.start as usize;
    let at = |offset: usize, length: usize| Span::new(item.file, offset, offset + length);
    let (mut brackets, mut depth, mut previous) = (Vec::new(), 0_usize, None);
    let scanned = marks(&text[start..]).map(|(at, mark)| (start + at, mark));
    for (here, mark) in scanned.take_while(|(here, _)| *here <= offset) {
        match mark {
            Mark::OpenBracket => brackets.push(here),
            Mark::CloseBracket => drop(brackets.pop()),
            Mark::OpenBrace => depth += 1,
            Mark::CloseBrace => depth = depth.saturating_sub(1),
            Mark::OpenText => {}
            Mark::LineStart => {
                let Some(above) = previous.replace(here) else { continue };
                let written = code(line(&text[above..]));
                let is_closer = text[here..].starts_with([')', ']']);
                let is_outside = |of: usize| indent_at(text, here) <= indent_at(text, of);
                let starts_anew = depth == 0 && is_outside(start) && !is_closer;
                if let Some(last) = dangling(written)
                    && (starts_anew || (here == offset && wants_more && last != ","))
                {
                    let message = format!("something is missing after this `{last}`");
                    let span = at(above + written.len() - last.len(), last.len());
                    return Some(Diagnostic::error(Code::Syntax, message).at(span));
                }
                if let Some(&open) = brackets.last().filter(|&&open| is_outside(open) && !is_closer)
                    && !written.ends_with([',', '(', '['])
                {
                    return Some(unclosed(
                        &text[open..=open],
                        at(open, 1),
                        at(above + written.len(), 0),
                    ));
                }
            }
        }
    }
    None
}

fn unclosed(bracket: &str, open: Span, end: Span) -> Diagnostic {
    let closer = if bracket == "(" { ")" } else { "]" };
    Diagnostic::error(Code::Syntax, format!("a `{closer}` is missing by the end of this line"))
        .at(end)
        .label(open, "opened here")
        .fix(end, closer)
}

/// A line without its comment.
pub fn code(line: &str) -> &str {
    line.split("//").next().unwrap_or(line).trim_end()
}

/// The last sign or word of a line, if it calls for more.
fn dangling(code: &str) -> Option<&str> {
    let word = code.rsplit(char::is_whitespace).next()?;
    let sign = &word[word.trim_end_matches(DANGLING_SIGNS).len()..];
    match sign {
        // A target, a range with no end or a row of a drawing can end like this.
        _ if code.starts_with('|') || (sign != word && ["+", ".."].contains(&sign)) => None,
        "" => DANGLING_WORDS.contains(&word).then_some(word),
        sign => Some(sign),
    }
}
