//! What the IR does not keep about a `winner` or a `sight` line, read from the source around it.

use scn_diagnostic::Span;
use scn_ir::Program;

fn text_before(program: &Program, span: Span) -> &str {
    let source = program.sources.get(span.file as usize);
    source.and_then(|source| source.text.get(..span.start as usize)).unwrap_or_default()
}

/// The doc comment above the line on which a span starts.
pub fn doc_above(program: &Program, span: Span) -> String {
    let above = text_before(program, span).rsplit('\n').skip(1);
    let mut lines: Vec<&str> = above.map_while(|line| line.trim().strip_prefix("///")).collect();
    lines.reverse();
    lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
}

pub fn is_in_secret_block(program: &Program, span: Span) -> bool {
    // For each brace that is open, whether `secret` came before it on its line.
    let (mut open, mut is_quoted) = (Vec::new(), false);
    for line in text_before(program, span).lines() {
        let mut previous = ' ';
        for letter in line.chars() {
            match letter {
                '"' if previous != '\\' && (is_quoted || !previous.is_ascii_digit()) => {
                    is_quoted = !is_quoted
                }
                _ if is_quoted => {}
                '/' if previous == '/' => break,
                '{' => open.push(line.trim_start().starts_with("secret ")),
                '}' => open.truncate(open.len().saturating_sub(1)),
                _ => {}
            }
            previous = letter;
        }
    }
    open.contains(&true)
}
