//! A scan before parsing, for what the parser cannot recover from: unpaired braces, and nesting
//! deep enough to overflow the stack.

use scn_diagnostic::{Code, Diagnostic, Span};

const MAX_NESTING: usize = 40;

struct Opened {
    offset: usize,
    indent: usize,
    ends_line: bool,
}

pub fn check(text: &str, file: u32) -> Result<(), Box<Diagnostic>> {
    let at = |offset: usize| Span::new(file, offset, offset + 1);
    let mut open: Vec<Opened> = Vec::new();
    let mut brackets = 0_usize;
    // Indentation shows where the pairing first went wrong, often long before it runs out.
    let mut first_unclosed = None;
    let mut first_extra = None;

    for (offset, mark) in marks(text) {
        match mark {
            b'(' | b'[' => brackets += 1,
            b')' | b']' => brackets = brackets.saturating_sub(1),
            b'{' => {
                let (indent, _) = indent_at(text, offset);
                if let Some(outer) = open.last().filter(|o| o.ends_line && indent <= o.indent) {
                    first_unclosed.get_or_insert(outer.offset);
                }
                let rest = text[offset + 1..].trim_start_matches([' ', '\t']);
                let ends_line = rest.starts_with('\n') || rest.starts_with("//");
                open.push(Opened { offset, indent, ends_line });
                brackets = 0;
            }
            _ => {
                let Some(opened) = open.pop() else {
                    return Err(extra_brace(at(first_extra.unwrap_or(offset))).into());
                };
                let (indent, starts_line) = indent_at(text, offset);
                if starts_line && (indent < opened.indent || !opened.ends_line) {
                    first_unclosed.get_or_insert(opened.offset);
                } else if opened.ends_line && indent > opened.indent {
                    first_extra.get_or_insert(offset);
                }
                brackets = 0;
            }
        }
        if open.len().max(brackets) > MAX_NESTING {
            let message = format!("brackets are nested more than {MAX_NESTING} deep here");
            let hint = "give the inner part a name with `define` or `procedure`";
            return Err(Diagnostic::error(Code::TooBig, message).at(at(offset)).hint(hint).into());
        }
    }
    match open.last() {
        Some(last) => Err(Diagnostic::error(Code::UnclosedBrace, "this `{` is never closed")
            .at(at(first_unclosed.unwrap_or(last.offset)))
            .hint("add a `}` where this block should end")
            .into()),
        None => Ok(()),
    }
}

fn extra_brace(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnclosedBrace, "this `}` closes nothing")
        .at(span)
        .hint("remove it, or add the `{` that is missing before it")
}

/// The indentation of the line around `offset`, and whether `offset` is first on that line.
pub fn indent_at(text: &str, offset: usize) -> (usize, bool) {
    // Looking further back would make one huge line quadratic.
    let window = text.ceil_char_boundary(offset.saturating_sub(500));
    let before = text[window..offset].rsplit('\n').next().unwrap_or("");
    let indent = before.len() - before.trim_start().len();
    (indent, indent == before.len())
}

/// Every bracket outside comments, texts and map drawings.
fn marks(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    let mut line_start = true;
    std::iter::from_fn(move || {
        while let Some(&byte) = bytes.get(next) {
            let offset = next;
            let rest = &bytes[offset..];
            let inches = offset > 0 && bytes[offset - 1].is_ascii_digit();
            next += match byte {
                b'/' if rest.starts_with(b"//") => line_length(rest),
                b'|' if line_start => line_length(rest),
                b'"' if !inches => text_length(rest),
                _ => 1,
            };
            line_start =
                byte == b'\n' || (line_start && matches!(byte, b' ' | b'\t' | 0xc2 | 0xa0));
            if b"{}()[]".contains(&byte) {
                return Some((offset, byte));
            }
        }
        None
    })
}

fn line_length(rest: &[u8]) -> usize {
    rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())
}

fn text_length(rest: &[u8]) -> usize {
    const TRIPLE: &[u8] = b"\"\"\"";
    if let Some(inside) = rest.strip_prefix(TRIPLE)
        && let Some(end) = inside.windows(3).position(|three| three == TRIPLE)
    {
        return end + 6;
    }
    let mut length = 1;
    loop {
        match rest.get(length) {
            None | Some(b'\n') => return length,
            Some(b'"') => return length + 1,
            Some(b'\\') if rest.get(length + 1).is_some_and(|&next| next != b'\n') => length += 2,
            Some(_) => length += 1,
        }
    }
}
