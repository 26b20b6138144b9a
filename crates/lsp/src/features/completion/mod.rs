//! Completion. The compiler says which names fit; the text round the cursor says which keywords.

mod context;
mod repair;

use std::collections::HashSet;

use lsp_types::*;
use scn_compile::index::{CURSOR, Index, Sort};
use scn_diagnostic::{Span, printable};
use scn_syntax::TokenKind;

use self::context::Context;
use super::describe::{declared, describe};
use super::imports;
use super::markup::{Paragraph, markup};
use crate::glossary;
use crate::workspace::{Edited, File, Workspace, compile};

pub fn complete(
    workspace: &Workspace<'_>,
    cursor: TextDocumentPositionParams,
) -> Option<Vec<CompletionItem>> {
    let (file, offset) = workspace.locate(&cursor)?;
    let context = Context::at(file.lines(), offset)?;
    let mut items = if context.is_use() {
        files(workspace, &file, &context)
    } else if context.is_among_declarations() && !context.is_quoted {
        keywords(&["declaration"])
    } else {
        names_and_keywords(workspace, &file, &context)
    };
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    let range = file.lines().range(Span::new(file.id, context.word.start, context.word.end));
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:05}"));
        item.text_edit = Some(TextEdit::new(range, item.label.clone()).into());
        if let Some(Documentation::String(doc)) = &item.documentation
            && workspace.client.reads_markdown_in_completions
        {
            let doc = markup(&[Paragraph::Prose(doc.clone())], true);
            item.documentation = Some(Documentation::MarkupContent(doc));
        }
        if !workspace.client.lists_completion_kinds {
            item.kind = item.kind.map(basic_kind);
        }
    }
    Some(items)
}

fn files(workspace: &Workspace<'_>, file: &File, context: &Context<'_>) -> Vec<CompletionItem> {
    if context.is_quoted {
        let parts = imports::parts(file, &file.lines().text[context.word.clone()], workspace);
        return parts.iter().map(|path| item(path, CompletionItemKind::FILE, "part", "")).collect();
    }
    let packs = imports::packs(file, workspace);
    packs
        .iter()
        .map(|(name, pack)| item(name, CompletionItemKind::MODULE, &pack.title, &pack.doc))
        .collect()
}

fn names_and_keywords(
    workspace: &Workspace<'_>,
    file: &File,
    context: &Context<'_>,
) -> Vec<CompletionItem> {
    let probed = repair::drafts(file.lines(), context).find_map(|draft| {
        let edited = Edited { base: workspace, texts: [(file.name().to_owned(), draft)].into() };
        let mut index = compile(file.analysis.name(0), &edited).index;
        Some((index.choices.take()?, index))
    });
    let (choices, index) = match &probed {
        Some((choices, index)) => (choices.clone(), index),
        None => (guesses(file.index(), context), file.index()),
    };
    let has = |sort| choices.iter().any(|&symbol| index.symbols[symbol].sort == sort);
    let mut items = names(index, &choices, context);
    items.extend(keywords(&keyword_groups(context, has(Sort::Function), choices.is_empty())));
    items
}

/// Where the compiler cannot reach the cursor, anything of about the right sort.
fn guesses(index: &Index, context: &Context<'_>) -> Vec<usize> {
    let is_lost = context.is_quoted || context.is_first() || context.follows_value();
    // After a keyword, the cursor may be at a new name.
    let is_value = context.before.last().is_some_and(|last| last.kind == TokenKind::Sign);
    let fits = |sort| match sort {
        Sort::Field => context.follows_dot(),
        Sort::Option
        | Sort::Variable
        | Sort::Track
        | Sort::Function
        | Sort::Side
        | Sort::Kind
        | Sort::Value
        | Sort::Place => is_value && !context.follows_dot(),
        _ => false,
    };
    (0..index.symbols.len())
        .filter(|&symbol| !is_lost && fits(index.symbols[symbol].sort))
        .collect()
}

fn keyword_groups<'t>(
    context: &Context<'t>,
    takes_value: bool,
    takes_no_name: bool,
) -> Vec<&'t str> {
    let group =
        |block: &&'t str| if matches!(*block, "trait" | "record") { "unit" } else { *block };
    if context.is_quoted || context.follows_dot() {
        Vec::new()
    } else if context.is_first() && takes_value {
        let own =
            context.blocks.iter().copied().filter(|block| matches!(*block, "action" | "test"));
        own.chain(["statement", "value"]).collect()
    } else if context.is_first() {
        context.blocks.last().map(group).into_iter().collect()
    } else if context.follows(&["is"]) || context.follows(&["is", "not"]) {
        vec!["state"]
    } else if takes_value {
        vec!["value"]
    } else if takes_no_name && context.follows_value() {
        vec!["joining"]
    } else {
        Vec::new()
    }
}

fn names(index: &Index, choices: &[usize], context: &Context<'_>) -> Vec<CompletionItem> {
    let declared = declared(index);
    // Nothing can inherit from itself.
    let heir = match &context.before[..] {
        [word, name, ..]
            if matches!(word.text, "unit" | "trait" | "record" | "terrain" | "doctrine") =>
        {
            Some(name.text).filter(|_| context.before.iter().all(|token| token.text != "{"))
        }
        _ => None,
    };
    let name = |&id: &usize| {
        let (symbol, about) = (&index.symbols[id], describe(index, id, !declared.contains(&id)));
        let label = match (symbol.sort.is_quoted(), context.is_quoted) {
            _ if symbol.name == CURSOR || Some(symbol.name.as_str()) == heir => return None,
            (true, true) => symbol.name.replace('"', "\\\""),
            (true, false) => format!("\"{}\"", symbol.name.replace('"', "\\\"")),
            (false, _) => symbol.name.clone(),
        };
        let detail = about.ty.filter(|_| symbol.sort == Sort::Local).unwrap_or(about.signature);
        let filter_text = Some(symbol.name.clone());
        Some(CompletionItem {
            filter_text,
            ..item(&label, kind_of(symbol.sort), detail, about.doc)
        })
    };
    choices.iter().filter_map(name).collect()
}

fn keywords(groups: &[&str]) -> Vec<CompletionItem> {
    let terms = groups
        .iter()
        .flat_map(|group| glossary::keywords().filter(move |term| term.group == *group));
    terms
        .map(|term| item(term.word, CompletionItemKind::KEYWORD, term.form, term.meaning))
        .collect()
}

fn item(label: &str, kind: CompletionItemKind, detail: &str, doc: &str) -> CompletionItem {
    CompletionItem {
        kind: Some(kind),
        documentation: (!doc.is_empty()).then(|| Documentation::String(printable(doc).into())),
        ..CompletionItem::new_simple(label.to_owned(), detail.to_owned())
    }
}

fn kind_of(sort: Sort) -> CompletionItemKind {
    match sort {
        Sort::Variable | Sort::Track | Sort::Local | Sort::Measure => CompletionItemKind::VARIABLE,
        Sort::Function | Sort::Movement | Sort::Phase => CompletionItemKind::FUNCTION,
        Sort::Kind | Sort::Doctrine | Sort::Type => CompletionItemKind::CLASS,
        Sort::Value | Sort::Look => CompletionItemKind::ENUM_MEMBER,
        Sort::Field => CompletionItemKind::FIELD,
        Sort::Event | Sort::Timer => CompletionItemKind::EVENT,
        _ if sort.is_quoted() => CompletionItemKind::VALUE,
        _ => CompletionItemKind::CONSTANT,
    }
}

/// The nearest of the kinds that every editor knows.
fn basic_kind(kind: CompletionItemKind) -> CompletionItemKind {
    match kind {
        CompletionItemKind::ENUM_MEMBER | CompletionItemKind::CONSTANT => CompletionItemKind::VALUE,
        CompletionItemKind::EVENT => CompletionItemKind::FUNCTION,
        kind => kind,
    }
}
