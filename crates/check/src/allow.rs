//! Comments of the form `// allow CODE, CODE: reason`.

use std::ops::Range;

use scn_diagnostic::{Code, Diagnostic, Source, Span};
use scn_syntax::{Token, TokenKind};

pub struct Allowances(Vec<Allowance>);

/// One code of one comment.
struct Allowance {
    word: String,
    span: Span,
    covers: Range<usize>,
    is_used: bool,
}

impl Allowances {
    pub fn read(sources: &[Source]) -> Self {
        let mut all = Vec::new();
        let may_allow = |source: &Source| source.form.is_rules() && source.text.contains("allow");
        for (file, source) in (0..).zip(sources).filter(|(_, it)| may_allow(it)) {
            let tokens: Vec<Token<'_>> = scn_syntax::tokens(&source.text).collect();
            // A run of comments covers one stretch of code, which is looked for once.
            let (mut line_start, mut known) = (0, None);
            for (index, token) in tokens.iter().enumerate() {
                if token.starts_line {
                    line_start = index;
                }
                if token.is_code() {
                    known = None;
                }
                let comment = Some(token.text).filter(|_| token.kind == TokenKind::Comment);
                let Some(words) = comment.and_then(codes_in) else { continue };
                let covers = known.take().unwrap_or_else(|| covered(&tokens[line_start..]));
                known = token.starts_line.then(|| covers.clone());
                all.extend(words.into_iter().map(|(offset, word)| Allowance {
                    word: word.to_owned(),
                    span: Span::new(file, token.start + offset, token.start + offset + word.len()),
                    covers: covers.clone(),
                    is_used: false,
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
fn covered(tokens: &[Token<'_>]) -> Range<usize> {
    let mut code = tokens.iter().filter(|token| token.is_code());
    let Some(first) = code.next() else { return 0..0 };
    if matches!(first.text, "scenario" | "pack") {
        return 0..usize::MAX;
    }
    let (mut depth, mut last) = (0, first);
    for token in code {
        depth += i32::from(last.text == "{") - i32::from(last.text == "}");
        if token.starts_line && depth <= 0 && token.indent <= first.indent {
            break;
        }
        last = token;
    }
    first.start..last.end()
}
