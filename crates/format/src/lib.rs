//! The formatter. It works from the lossless syntax tree, so a new keyword needs no change here.
//!
//! Internal to `scn`: nothing here is a stable API.

mod indent;
mod layout;
mod matrix;
mod spacing;
mod words;
mod wrap;

use scn_diagnostic::{Code, Diagnostic, Source, line_end};
use scn_syntax::Parsed;

use crate::words::Words;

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
    let Parsed { tree, file, mut errors } = Parsed::new(&source.text, 0);
    // Spacing `1,000` out would settle for the author what it means.
    errors.extend(file.ambiguities);
    if !errors.is_empty() {
        return Err(errors);
    }
    let formatted = Words::of(&tree).and_then(|words| {
        let formatted = layout::lay_out(&words, width);
        (formatted == source.text || says_same(&formatted, &words)).then_some(formatted)
    });
    let Some(formatted) = formatted else {
        let message = "this file cannot be formatted without changing its meaning";
        let hint = "the fault is in scn, and not in the file; please report it";
        return Err(vec![Diagnostic::error(Code::Unwritable, message).hint(hint)]);
    };
    let byte_order_mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    Ok(format!("{byte_order_mark}{}", formatted.replace('\n', line_end(text))))
}

/// A safeguard, since the result is about to replace the author's file.
fn says_same(formatted: &str, old: &Words<'_>) -> bool {
    let Parsed { tree, errors, .. } = Parsed::new(formatted, 0);
    errors.is_empty() && Words::of(&tree).is_some_and(|new| new.says_same(old))
}
