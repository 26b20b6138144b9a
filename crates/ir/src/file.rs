//! The compiled file: a program as versioned JSON.

use scn_diagnostic::{Code, Diagnostic};
use serde::{Deserialize, Serialize};

use crate::Program;

pub const FORMAT_VERSION: u32 = 1;
const FORMAT: &str = "scn-ir";

/// Deeper than the compiler can produce, and shallow enough for the stack.
const MAX_NESTING: usize = 900;

#[derive(Serialize, Deserialize)]
struct File<P> {
    format: String,
    version: u32,
    program: P,
}

/// Whether `text` is meant as a compiled file. No source starts with a brace.
pub fn is_compiled(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

impl Program {
    pub fn to_json(&self) -> String {
        let file = File { format: FORMAT.to_owned(), version: FORMAT_VERSION, program: self };
        // Only maps with keys other than strings can fail, and a program has none.
        serde_json::to_string(&file).unwrap_or_default() + "\n"
    }

    /// Reads and validates a compiled file.
    pub fn from_json(text: &str) -> Result<Program, Box<Diagnostic>> {
        let damaged = |why: String| {
            let message = format!("this compiled file is damaged: {why}");
            Diagnostic::error(Code::DamagedFile, message).hint("make it again with `scn build`")
        };
        if nesting(text) > MAX_NESTING {
            return Err(damaged("it is nested too deeply".to_owned()).into());
        }
        let header: File<serde::de::IgnoredAny> = parse(text).map_err(|_| {
            Diagnostic::error(Code::DamagedFile, "this is not a whole compiled scenario")
                .hint("give a `.scn` file, or one made by `scn build`; a saved game opens with `scn replay`")
        })?;
        if header.format != FORMAT {
            return Err(damaged(format!("its format is not `{FORMAT}`")).into());
        }
        if header.version != FORMAT_VERSION {
            let message = format!(
                "this compiled file has format version {}, and this scn reads version {FORMAT_VERSION}",
                header.version
            );
            return Err(Diagnostic::error(Code::DamagedFile, message).hint("update scn").into());
        }
        let file: File<Program> = parse(text).map_err(|error| {
            damaged(format!("unexpected data at line {}, column {}", error.line(), error.column()))
        })?;
        file.program.validate().map_err(damaged)?;
        Ok(file.program)
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let value = T::deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
