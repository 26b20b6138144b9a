//! The formatter. It works from the grammar's tokens, so a new keyword needs no change here.
//!
//! Internal to `scn`: nothing here is a stable API.

mod indent;
mod layout;
mod spacing;
mod tokens;
mod wrap;

use scn_diagnostic::{Code, Diagnostic, Source};

use crate::tokens::Tokens;

/// The longest line, in characters.
pub const WIDTH: usize = 100;

/// `text` in the standard style, with its own line ends and byte order mark; or its syntax errors.
///
/// Their spans are in file 0, and count in the text as [`Source::new`] leaves it.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    format_within(text, WIDTH)
}

/// The same as [`format`], for lines of another width.
pub fn format_within(text: &str, width: usize) -> Result<String, Vec<Diagnostic>> {
    let source = Source::new("", text);
    let tokens = Tokens::read(&source.text)?;
    let formatted = layout::lay_out(&tokens, width);
    if formatted != source.text && !Tokens::read(&formatted).is_ok_and(|new| new.says_same(&tokens))
    {
        let message = "this file cannot be formatted without changing its meaning";
        let hint = "the fault is in scn, and not in the file; please report it";
        return Err(vec![Diagnostic::error(Code::Unwritable, message).hint(hint)]);
    }
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    Ok(format!("{mark}{}", formatted.replace('\n', line_end(text))))
}

/// The first line's end stands for all.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
