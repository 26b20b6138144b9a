//! A file's declarations, with their members inside them.

use lsp_types::{DocumentSymbol, DocumentSymbolParams, SymbolKind};
use scn_compile::index::{Heading, Sort};
use scn_diagnostic::Span;

use crate::lines::Lines;
use crate::tokens::tokens;
use crate::workspace::Workspace;

pub fn outline(
    workspace: &Workspace<'_>,
    params: DocumentSymbolParams,
) -> Option<Vec<DocumentSymbol>> {
    let file = workspace.file(&params.text_document)?;
    let mut headings: Vec<&Heading> = file.index().outline.iter().collect();
    // Editors refuse the whole outline for one blank name.
    headings.retain(|heading| heading.name.file == file.id && !heading.title.trim().is_empty());
    headings.sort_by_key(|heading| heading.name);
    let mut top = Vec::new();
    for heading in headings {
        nest(&mut top, symbol(heading, file.lines()));
    }
    Some(top)
}

fn nest(siblings: &mut Vec<DocumentSymbol>, symbol: DocumentSymbol) {
    let holds = |last: &&mut DocumentSymbol| {
        last.range.start < symbol.range.start && symbol.range.end <= last.range.end
    };
    match siblings.last_mut().filter(holds) {
        Some(parent) => nest(parent.children.get_or_insert_default(), symbol),
        None => siblings.push(symbol),
    }
}

fn symbol(heading: &Heading, lines: &Lines) -> DocumentSymbol {
    let whole = heading.line.map_or(heading.name, |line| extent(line, heading.name, &lines.text));
    let keyword = heading.line.filter(|line| line.start < heading.name.start).and_then(|line| {
        lines.text.get(line.start as usize..heading.name.start as usize)?.split([' ', '(']).next()
    });
    #[allow(deprecated)]
    DocumentSymbol {
        name: heading.title.clone(),
        detail: keyword.map(String::from),
        kind: kind_of(heading.sort),
        range: lines.range(whole),
        selection_range: lines.range(heading.name),
        children: None,
        tags: None,
        deprecated: None,
    }
}

/// A declaration goes on while a bracket is open, and over the lines that are set in further.
fn extent(line: Span, name: Span, text: &str) -> Span {
    let start = line.start as usize;
    let indent = start - text[..start].trim_end_matches([' ', '\t']).len();
    let (mut depth, mut end) = (0, start);
    for token in tokens(&text[start..]) {
        let gap = &text[end..start + token.start];
        let starts_afresh = gap.rsplit_once('\n').is_some_and(|(_, spaces)| spaces.len() <= indent);
        if depth == 0 && (starts_afresh || token.text == "}") {
            break;
        }
        depth += i32::from(matches!(token.text, "(" | "[" | "{"));
        depth -= i32::from(matches!(token.text, ")" | "]" | "}"));
        end = start + token.range().end;
    }
    Span::new(line.file, start, end.max(name.end as usize))
}

fn kind_of(sort: Sort) -> SymbolKind {
    match sort {
        Sort::Option => SymbolKind::CONSTANT,
        Sort::Variable | Sort::Track | Sort::Local | Sort::Measure => SymbolKind::VARIABLE,
        Sort::Function | Sort::Movement => SymbolKind::FUNCTION,
        Sort::Side | Sort::Map | Sort::Place => SymbolKind::OBJECT,
        Sort::Kind | Sort::Doctrine => SymbolKind::CLASS,
        Sort::Type => SymbolKind::ENUM,
        Sort::Value | Sort::Look => SymbolKind::ENUM_MEMBER,
        Sort::Field => SymbolKind::FIELD,
        Sort::Event | Sort::Timer | Sort::Ending | Sort::Rule => SymbolKind::EVENT,
        Sort::Phase | Sort::Action | Sort::Question => SymbolKind::METHOD,
        Sort::Secret | Sort::Section => SymbolKind::NAMESPACE,
    }
}
