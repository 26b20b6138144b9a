//! A check before parsing, for what the parser cannot recover from: unpaired braces, and nesting
//! deep enough to overflow the stack.
//!
//! Indentation shows where the pairing first went wrong, often long before it runs out.

use scn_diagnostic::{Code, Diagnostic, Span};

use crate::marks::{Mark, indent_at, line, marks};
use crate::{run_on, slips};

const MAX_NESTING: usize = 40;

/// The words that start a further line of a block's heading.
const CONTINUING: [&str; 5] = ["when", "where", "and", "or", "sorted"];

pub fn check(text: &str, file: u32) -> Result<(), Box<Diagnostic>> {
    let mut pairing = Pairing { text, file, ..Pairing::default() };
    let mut brackets = 0_usize;
    for (offset, mark) in marks(text) {
        match mark {
            Mark::LineStart => pairing.start_line(offset),
            Mark::OpenBracket => brackets += 1,
            Mark::CloseBracket => brackets = brackets.saturating_sub(1),
            Mark::OpenText => drop(pairing.open_text.get_or_insert(offset)),
            Mark::OpenBrace => pairing.open(offset),
            Mark::CloseBrace => pairing.close(offset)?,
        }
        if matches!(mark, Mark::OpenBrace | Mark::CloseBrace) {
            brackets = 0;
        }
        if pairing.open.len().max(brackets) > MAX_NESTING {
            let message = format!("brackets are nested more than {MAX_NESTING} deep here");
            let error = Diagnostic::error(Code::TooBig, message).at(pairing.at(offset));
            let hint = "give the inner part a name with `define` or `procedure`";
            return Err(error.hint(hint).into());
        }
    }
    match pairing.open.last() {
        Some(last) => Err(pairing.open_text().unwrap_or_else(|| pairing.unclosed(last)).into()),
        None => Ok(()),
    }
}

#[derive(Default)]
struct Pairing<'a> {
    text: &'a str,
    file: u32,
    /// So far, without empty ones and comments.
    lines: Vec<Line>,
    open: Vec<Block>,
    /// The first block that by its indentation ends without a `}`, and its last line.
    first_unclosed: Option<(Block, Line)>,
    /// The first `}` that by its place does not belong to the block that it closes.
    first_extra: Option<usize>,
    open_text: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    start: usize,
    indent: usize,
}

#[derive(Clone, Copy)]
struct Block {
    offset: usize,
    /// The indentation of its heading, and that of its first line if it has lines of its own.
    outer: usize,
    inner: Option<usize>,
    ends_line: bool,
}

impl Pairing<'_> {
    fn at(&self, offset: usize) -> Span {
        Span::new(self.file, offset, offset + 1)
    }

    fn last_line(&self) -> Line {
        self.lines.last().copied().unwrap_or_default()
    }

    fn end_of(&self, at: Line) -> usize {
        at.start + line(&self.text[at.start..]).len()
    }

    fn start_line(&mut self, start: usize) {
        let (indent, previous) = (indent_at(self.text, start), self.last_line());
        self.lines.push(Line { start, indent });
        let Some(block) = self.open.last_mut() else { return };
        let closes = self.text[start..].starts_with('}');
        let shows_its_end = block.inner.map_or(!block.ends_line, |inner| inner > block.outer);
        if indent < block.outer || (indent == block.outer && !closes && shows_its_end) {
            self.first_unclosed.get_or_insert((*block, previous));
        } else if closes && indent > block.outer && block.inner.is_some_and(|inner| indent >= inner)
        {
            self.first_extra.get_or_insert(start);
        }
        block.inner.get_or_insert(indent);
    }

    fn open(&mut self, offset: usize) {
        let rest =
            self.text[offset + 1..].trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
        let ends_line = rest.starts_with('\n') || rest.starts_with("//");
        // The brace may be on a further line of the heading, which is set in more than the first.
        let level = self.open.last().map_or(self.lines.first().map(|l| l.indent), |b| b.inner);
        let outer = self.last_line().indent.min(level.unwrap_or(usize::MAX));
        self.open.push(Block { offset, outer, inner: None, ends_line });
    }

    fn close(&mut self, offset: usize) -> Result<(), Box<Diagnostic>> {
        let Some(block) = self.open.pop() else {
            let extra = self.first_extra.unwrap_or(offset);
            return Err(self.open_text().unwrap_or_else(|| self.extra(extra)).into());
        };
        if block.ends_line && offset != self.last_line().start {
            self.first_extra.get_or_insert(offset);
        }
        Ok(())
    }

    /// A text that runs on hides the braces after it, so it is the likelier cause.
    fn open_text(&self) -> Option<Diagnostic> {
        let start = self.open_text?;
        let rest = line(&self.text[start..]);
        Some(slips::open_text(rest, Span::new(self.file, start, start + rest.len())))
    }

    fn unclosed(&self, last: &Block) -> Diagnostic {
        let error = Diagnostic::error(Code::UnclosedBrace, "this `{` is never closed");
        let (block, last_line) = self.first_unclosed.unwrap_or((*last, self.last_line()));
        if block.ends_line && block.inner == Some(block.outer) {
            return error.at(self.at(block.offset)).hint("add a `}` where this block should end");
        }
        let end = self.end_of(last_line);
        let (place, closer) = match block.ends_line {
            true if end < self.text.len() => (end + 1, format!("{:1$}}}\n", "", block.outer)),
            _ => (end, " }".to_owned()),
        };
        let place = Span::new(self.file, place, place);
        let error = error.label(place, "a `}` seems to be missing here");
        error.label(self.at(block.offset), "opened here").fix(place, closer)
    }

    fn extra(&self, offset: usize) -> Diagnostic {
        let Some(heading) = self.heading_above(offset) else {
            return Diagnostic::error(Code::UnclosedBrace, "this `}` closes nothing")
                .at(self.at(offset))
                .hint("remove it, or add the `{` that is missing before it");
        };
        let end = heading.start + run_on::code(line(&self.text[heading.start..])).len();
        let place = Span::new(self.file, end, end);
        Diagnostic::error(Code::UnclosedBrace, "a `{` seems to be missing at the end of this line")
            .at(place)
            .label(self.at(offset), "without one, this closes nothing")
            .fix(place, " {")
    }

    /// The last line of the heading that this `}` stands under, if it has a line to itself.
    fn heading_above(&self, offset: usize) -> Option<Line> {
        let index = self.lines.iter().position(|line| line.start == offset)?;
        let (above, indent) = (&self.lines[..index], self.lines[index].indent);
        let block = &above[above.iter().rposition(|line| line.indent <= indent)?..];
        let goes_on = |pair: &[Line]| {
            let word = self.text[pair[1].start..].split_whitespace().next().unwrap_or("");
            CONTINUING.contains(&word) || self.text[..pair[1].start].trim_end().ends_with(',')
        };
        block.windows(2).find(|pair| !goes_on(pair)).map(|pair| pair[0])
    }
}
