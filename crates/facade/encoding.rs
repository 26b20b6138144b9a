//! From the bytes of a text file to its text, and back again in the same form.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use scn_diagnostic::{Source, line_end};

/// How a text file was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// What its byte order mark says, if it has one. Without one it is UTF-8.
    marked_as: Option<&'static encoding_rs::Encoding>,
    line_end: &'static str,
}

impl Encoding {
    /// The text, with `\n` for each line end and no byte order mark; or why these bytes are not
    /// text, and what to do about it.
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Self), String> {
        let (saved, _, is_malformed) = UTF_8.decode(&bytes);
        let text = Source::new("", &saved).text;
        if is_malformed {
            let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = sound.split('\n').count();
            return Err(format!(
                "line {line} is not UTF-8 text; save the file as plain text, with the encoding UTF-8"
            ));
        }
        let marked_as = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok((text, Self { marked_as, line_end: line_end(&saved) }))
    }

    /// The bytes to save for `text`, whose lines end in `\n`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let byte_order_mark = if self.marked_as.is_some() { "\u{feff}" } else { "" };
        let text = format!("{byte_order_mark}{}", text.replace('\n', self.line_end));
        // `encoding_rs` reads UTF-16, but does not write it.
        match self.marked_as {
            Some(it) if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(it) if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_written_back_as_it_was_saved() {
        let text = "side Défense\n// 🎲\n";
        for marked_as in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)] {
            for line_end in ["\r\n", "\r", "\n"] {
                let encoding = Encoding { marked_as, line_end };
                let decoded = Encoding::decode(encoding.encode(text));
                assert_eq!(decoded, Ok((text.to_owned(), encoding)));
            }
        }
    }
}
