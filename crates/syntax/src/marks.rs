//! A quick scan for what gives a file its shape, passing over comments, texts and map drawings.

/// Looking further along a line would make one huge line quadratic.
const MAX_LOOK: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// The first character of a line that is more than a comment.
    LineStart,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    /// A quote that is not closed on its line, with a brace after it.
    OpenText,
}

/// Each mark with its offset.
pub fn marks(text: &str) -> impl Iterator<Item = (usize, Mark)> {
    let (mut next, mut is_new_line) = (0, true);
    std::iter::from_fn(move || {
        while let Some(first) = text[next..].chars().next() {
            let (offset, rest) = (next, &text[next..]);
            let is_comment = rest.starts_with("//");
            if is_new_line && !first.is_whitespace() && !is_comment {
                is_new_line = false;
                next += if first == '|' { line(rest).len() } else { 0 };
                return Some((offset, Mark::LineStart));
            }
            is_new_line |= first == '\n';
            let (length, mark) = match first {
                _ if is_comment => (line(rest).len(), None),
                // After a number, a quote stands for inches.
                '"' if !text[..offset].ends_with(|c: char| c.is_ascii_digit()) => quoted(rest),
                '{' => (1, Some(Mark::OpenBrace)),
                '}' => (1, Some(Mark::CloseBrace)),
                '(' | '[' => (1, Some(Mark::OpenBracket)),
                ')' | ']' => (1, Some(Mark::CloseBracket)),
                _ => (first.len_utf8(), None),
            };
            next += length;
            if let Some(mark) = mark {
                return Some((offset, mark));
            }
        }
        None
    })
}

/// Up to the first line end.
pub fn line(rest: &str) -> &str {
    rest.split('\n').next().unwrap_or(rest)
}

/// The indentation of the line around `offset`, in columns.
pub fn indent_at(text: &str, offset: usize) -> usize {
    let window = text.ceil_char_boundary(offset.saturating_sub(MAX_LOOK));
    let before = text[window..offset].rsplit('\n').next().unwrap_or("");
    before.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// The length of the text that `rest` starts with, and its mark if it needs one.
fn quoted(rest: &str) -> (usize, Option<Mark>) {
    const TRIPLE: &str = "\"\"\"";
    if let Some(end) = rest.strip_prefix(TRIPLE).and_then(|inside| inside.find(TRIPLE)) {
        return (end + 2 * TRIPLE.len(), None);
    }
    let (bytes, mut length) = (rest.as_bytes(), 1);
    loop {
        match bytes.get(length) {
            None | Some(b'\n') => {
                return (length, rest[..length].contains(['{', '}']).then_some(Mark::OpenText));
            }
            Some(b'"') => return (length + 1, None),
            Some(b'\\') if bytes.get(length + 1).is_some_and(|&next| next != b'\n') => length += 2,
            Some(b'{') => length += inserted(&bytes[length..]).unwrap_or(1),
            Some(_) => length += 1,
        }
    }
}

/// The length of the `{value}` that `rest` starts with, which may have texts of its own.
fn inserted(rest: &[u8]) -> Option<usize> {
    let mut is_quoted = false;
    for (index, pair) in rest.windows(2).enumerate().take(MAX_LOOK) {
        match pair[1] {
            b'\n' => break,
            b'}' if !is_quoted => return Some(index + 2),
            b'"' if is_quoted => is_quoted = pair[0] == b'\\',
            b'"' => is_quoted = !pair[0].is_ascii_digit(),
            _ => {}
        }
    }
    None
}
