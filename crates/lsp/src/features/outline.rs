//! A file's declarations, with their members inside them.

use lsp_types::*;
use scn_compile::index::{Heading, Sort};
use scn_syntax::{Node, Parsed, Tree};

use crate::lines::Lines;
use crate::workspace::Workspace;

pub fn outline(
    workspace: &Workspace<'_>,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let file = workspace.file(&params.text_document)?;
    let mut headings: Vec<&Heading> = file.index().outline.iter().collect();
    // Editors refuse the whole outline for one blank name.
    headings.retain(|heading| heading.name.file == file.id && !heading.title.trim().is_empty());
    headings.sort_by_key(|heading| heading.name);
    let tree = Parsed::new(&file.lines().text, file.id).tree;
    let mut top = Vec::new();
    for heading in headings {
        let mut symbol = symbol(heading, &tree, file.lines());
        if !workspace.client.lists_symbol_kinds {
            symbol.kind = basic_kind(symbol.kind);
        }
        nest(&mut top, symbol);
    }
    Some(if workspace.client.nests_symbols {
        top.into()
    } else {
        flattened(top, None, &params.text_document.uri).into()
    })
}

fn flattened(
    symbols: Vec<DocumentSymbol>,
    parent: Option<&str>,
    uri: &Uri,
) -> Vec<SymbolInformation> {
    let each =
        symbols.into_iter().flat_map(|DocumentSymbol { name, kind, range, children, .. }| {
            let inside = flattened(children.unwrap_or_default(), Some(&name), uri);
            let (location, container_name) =
                (Location::new(uri.clone(), range), parent.map(String::from));
            #[allow(deprecated)]
            let flat = SymbolInformation {
                name,
                kind,
                location,
                container_name,
                tags: None,
                deprecated: None,
            };
            [flat].into_iter().chain(inside)
        });
    each.collect()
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

fn symbol(heading: &Heading, tree: &Tree<'_>, lines: &Lines) -> DocumentSymbol {
    let declaration = heading.line.and_then(|line| tree.node_starting_at(line.start as usize));
    let whole = declaration.map_or(heading.name, Node::span);
    let keyword = declaration.and_then(|it| it.tokens().first());
    let keyword = keyword.filter(|_| whole.start < heading.name.start).map(|word| word.text);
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

/// The nearest of the kinds that every editor knows.
fn basic_kind(kind: SymbolKind) -> SymbolKind {
    match kind {
        SymbolKind::OBJECT | SymbolKind::ENUM_MEMBER => SymbolKind::CONSTANT,
        SymbolKind::EVENT => SymbolKind::FUNCTION,
        kind => kind,
    }
}
