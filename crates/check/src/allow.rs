//! Comments of the form `// allow CODE, CODE: reason`.

use std::ops::Range;

use scn_diagnostic::{Code, Diagnostic, Source, Span};

pub struct Allowances(Vec<Allowance>);

/// One code of one comment.
struct Allowance {
    word: String,
    span: Span,
    covers: Range<usize>,
    is_used: bool,
}

/// A line, cut at its comment.
struct Line<'a> {
    start: usize,
    code: &'a str,
    comment: &'a str,
}

impl Allowances {
    pub fn read(sources: &[Source]) -> Self {
        let mut all = Vec::new();
        for (file, source) in sources.iter().enumerate().filter(|(_, it)| it.text.contains("allow"))
        {
            let lines = lines(&source.text);
            for (index, line) in lines.iter().enumerate() {
                let Some(words) = codes_in(line.comment) else { continue };
                let covers = covered(&lines[index..]);
                all.extend(words.into_iter().map(|(offset, word)| {
                    let start = line.start + line.code.len() + offset;
                    let span = Span::new(file as u32, start, start + word.len());
                    Allowance {
                        word: word.to_owned(),
                        span,
                        covers: covers.clone(),
                        is_used: false,
                    }
                }));
            }
        }
        Self(all)
    }

    /// Whether a comment covers one of the places that a warning points at.
    pub fn allows(&mut self, finding: &Diagnostic) -> bool {
        let mut is_allowed = false;
        for allowance in self.0.iter_mut().filter(|it| it.word == finding.code.name()) {
            let covers = |span: Span| {
                span.file == allowance.span.file
                    && allowance.covers.contains(&(span.start as usize))
            };
            let is_covered = match finding.labels.as_slice() {
                [] => covers(Span::default()),
                labels => labels.iter().any(|(span, _)| covers(*span)),
            };
            allowance.is_used |= is_covered;
            is_allowed |= is_covered;
        }
        is_allowed && !finding.is_error()
    }

    /// The codes that cannot be allowed, and those that were not needed where they should be.
    pub fn mistakes(&self, must_be_used: impl Fn(Span) -> bool) -> Vec<Diagnostic> {
        let mistake = |Allowance { word, span, is_used, .. }: &Allowance| {
            let warning = |message: String| Diagnostic::warning(Code::BadAllow, message).at(*span);
            match Code::named(word) {
                None => Some(
                    warning(format!("there is no code `{word}`"))
                        .suggest(word, Code::ALL.iter().map(|code| code.name()))
                        .or_hint("`scn explain` lists the codes"),
                ),
                Some(code) if !code.is_warning() || code == Code::BadAllow => Some(
                    warning(format!("`{word}` cannot be allowed"))
                        .hint(format!("`scn explain {word}` shows how to mend it")),
                ),
                // Only games can tell whether there is a leak.
                Some(code) => (!is_used && must_be_used(*span) && code != Code::Leak).then(|| {
                    warning(format!("there is no `{word}` here to allow"))
                        .hint("take it out, or put it just before the line that the warning shows")
                }),
            }
        };
        self.0.iter().filter_map(mistake).collect()
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut start, mut is_in_long_text) = (0, false);
    let cut = |line| {
        let line: &str = line;
        is_in_long_text ^= line.matches("\"\"\"").count() % 2 == 1;
        let is_comment = |at: &usize| {
            let quotes = [&line[..*at], &line[*at..]].map(|part| part.matches('"').count());
            // An inch mark is a quote with no partner.
            !is_in_long_text && (quotes[0] % 2 == 0 || quotes[1] % 2 == 0)
        };
        let at = line.match_indices("//").map(|(at, _)| at).find(is_comment);
        let (code, comment) = line.split_at(at.unwrap_or(line.len()));
        start += line.len();
        Line { start: start - line.len(), code, comment }
    };
    text.split_inclusive('\n').map(cut).collect()
}

/// The codes that a comment allows, with their offsets. A sentence that starts with "allow" has none.
fn codes_in(comment: &str) -> Option<Vec<(usize, &str)>> {
    let rest = comment.strip_prefix("//")?.trim_start().strip_prefix("allow")?;
    let mut offset = comment.len() - rest.len();
    let list = rest.split(':').next().filter(|list| list.starts_with(char::is_whitespace))?;
    let word = |part| {
        let part: &str = part;
        let (word, start) = (part.trim(), offset + part.len() - part.trim_start().len());
        offset += part.len() + 1;
        (!word.is_empty() && !word.contains(char::is_whitespace)).then_some((start, word))
    };
    list.split(',').map(word).collect()
}

/// The first line that has code, and all that it opens or that is set in under it.
fn covered(lines: &[Line<'_>]) -> Range<usize> {
    let mut lines = lines.iter().filter(|line| !line.code.trim().is_empty());
    let Some(first) = lines.next() else { return 0..0 };
    if matches!(
        first.code.split([' ', '\t', '"']).find(|w| !w.is_empty()),
        Some("scenario" | "pack")
    ) {
        return 0..usize::MAX;
    }
    let indent = |line: &Line<'_>| line.code.len() - line.code.trim_start().len();
    let (mut depth, mut last) = (opened(first.code), first);
    for line in lines {
        if depth <= 0 && indent(line) <= indent(first) {
            break;
        }
        (depth, last) = (depth + opened(line.code), line);
    }
    first.start..last.start + last.code.len()
}

/// How many more braces a line opens than it closes. A row of a map may use any symbol.
fn opened(code: &str) -> isize {
    let count = |brace| code.matches(brace).count() as isize;
    if code.trim_start().starts_with('|') { 0 } else { count('{') - count('}') }
}
