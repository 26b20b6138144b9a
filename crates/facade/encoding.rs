//! From the bytes of a text file to its text, and back again in the same form.

const BYTE_ORDER_MARK: &str = "\u{feff}";

const SAVE_AS_UTF_8: &str = "in your editor, save it with the encoding UTF-8";

/// How files start that a word processor made, or that no editor makes by choice.
const NOT_PLAIN_TEXT: &[(&[u8], &str)] = &[
    (b"{\\rtf", "rich text (RTF)"),
    (b"PK\x03\x04", "a word processor's document or an archive"),
    (b"\xd0\xcf\x11\xe0", "a word processor's document"),
    (b"%PDF-", "a PDF document"),
    (b"\xff\xfe\0\0", "in the encoding UTF-32"),
    (b"\0\0\xfe\xff", "in the encoding UTF-32"),
];

/// How a text file was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    units: Units,
    has_mark: bool,
    /// That of its first line.
    line_end: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Units {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// The text, with `\n` for each line end and no byte order mark; or why these bytes are not
    /// text, and what to do about it.
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Self), String> {
        if let Some((_, what)) = NOT_PLAIN_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
            return Err(format!("it is {what}; save it as plain text, with the encoding UTF-8"));
        }
        let units = Units::of(&bytes);
        let mut text = match units {
            Units::Utf8 => from_utf_8(bytes)?,
            Units::Utf16Little => from_utf_16(&bytes, u16::from_le_bytes)?,
            Units::Utf16Big => from_utf_16(&bytes, u16::from_be_bytes)?,
        };
        let has_mark = text.starts_with(BYTE_ORDER_MARK);
        if has_mark {
            text.remove(0);
        }
        let line_end = match text.find(['\r', '\n']).map(|end| &text.as_bytes()[end..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok((text, Self { units, has_mark, line_end }))
    }

    /// The bytes to save for `text`, whose lines end in `\n`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let text = format!("{mark}{}", text.replace('\n', self.line_end));
        match self.units {
            Units::Utf8 => text.into_bytes(),
            Units::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl Units {
    /// Without a mark, UTF-16 shows by its zero bytes: every file of ours starts in ASCII.
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, _, 0, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, ..] => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }
}

/// The older encodings cannot be told from each other, and a wrong guess would change names.
fn from_utf_8(bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes).map_err(|error| {
        if error.as_bytes().contains(&0) {
            return "it is not a text file".to_owned();
        }
        let good = error.as_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let line = good.matches(['\r', '\n']).count() - good.matches("\r\n").count() + 1;
        format!(
            "line {line} is not UTF-8, so the file may be in Windows-1252 (\"ANSI\") or another \
             old encoding; {SAVE_AS_UTF_8}"
        )
    })
}

fn from_utf_16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, left_over) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.ok().filter(|_| left_over.is_empty());
    text.ok_or_else(|| format!("it is not whole UTF-16 text; {SAVE_AS_UTF_8}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_written_back_as_it_was_saved() {
        let text = "side Défense\n// 🎲\n";
        for units in [Units::Utf8, Units::Utf16Little, Units::Utf16Big] {
            for (has_mark, line_end) in [(true, "\r\n"), (false, "\r"), (false, "\n")] {
                let encoding = Encoding { units, has_mark, line_end };
                let decoded = Encoding::decode(encoding.encode(text));
                assert_eq!(decoded, Ok((text.to_owned(), encoding)));
            }
        }
    }
}
