//! The colours and lettering that all parts of a picture share.

pub const PAPER: &str = "#fcfaf4";
pub const INK: &str = "#2b2722";
pub const FAINT_INK: &str = "#6f675b";
pub const RULE: &str = "#cfc7b4";
pub const WHITE: &str = "#fff";

pub const SANS: &str = "Helvetica,Arial,sans-serif";
pub const SERIF: &str = "Georgia,serif";

/// The reader's font is unknown, so this allows for a wide one.
pub fn text_width(text: &str, size: f64) -> f64 {
    let ems = text.chars().map(|letter| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '\'' => 0.31,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.4,
        'm' | 'w' | 'M' | 'W' | '×' => 0.92,
        'A'..='Z' => 0.7,
        '\u{2e80}'.. => 1.0,
        _ => 0.61,
    });
    ems.sum::<f64>() * size
}

/// How much wider bold text is.
pub const BOLD_WIDTH: f64 = 1.14;

/// The text, cut short with an ellipsis if it is wider than `room`.
pub fn shortened(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.to_owned();
    }
    let mut used = size;
    let fitting = text.chars().take_while(|letter| {
        used += text_width(letter.encode_utf8(&mut [0; 4]), size);
        used <= room
    });
    fitting.chain(['…']).collect()
}
