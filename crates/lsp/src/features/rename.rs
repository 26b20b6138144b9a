//! Renaming. The result is compiled first, and refused unless every name means what it did.

use std::collections::HashMap;

use lsp_types::*;
use scn_compile::BUNDLED;
use scn_compile::index::{Index, Mention, Sort};
use scn_syntax::ast::ExprKind;
use scn_syntax::is_word_char;

use super::Refusal;
use super::navigation::{Meaning, everywhere, mentions};
use crate::workspace::{Analysis, Edited, File, Workspace, compile};

pub fn prepare(
    workspace: &Workspace<'_>,
    cursor: TextDocumentPositionParams,
) -> Result<Range, Refusal> {
    let (file, mention) = renamable(workspace, &cursor)?;
    Ok(file.lines().range(mention.span))
}

pub fn rename(workspace: &Workspace<'_>, params: RenameParams) -> Result<WorkspaceEdit, Refusal> {
    // A file that is not open may have changed without the editor's saying so.
    workspace.forget();
    let (file, mention) = renamable(workspace, &params.text_document_position)?;
    let is_quoted = file.index().symbols[mention.symbol].sort.is_quoted();
    let new = if is_quoted { title(&params.new_name)? } else { word(&params.new_name)? };
    // Hiding it would change who is asked by a `choose`, where no name is written to show that.
    if new == "actor" && file.index().symbols[mention.symbol].sort == Sort::Local {
        return Err("`actor` would clash with the side that acts".to_owned());
    }
    let meanings = everywhere(workspace, &file, mention.symbol);
    meanings.iter().try_for_each(|(analysis, symbol)| can_change(analysis, *symbol))?;

    let (mut edited, mut edits) = (Edited { base: workspace, texts: HashMap::new() }, Vec::new());
    for ((name, _), (analysis, Mention { span, .. })) in mentions(&meanings).into_iter().rev() {
        let text = edited.texts.entry(name.to_owned());
        let text = text.or_insert_with(|| analysis.lines[span.file as usize].text.clone());
        text.replace_range(span.start as usize..span.end as usize, new);
        let Location { uri, range } = workspace.location(analysis, span)?;
        edits.push((uri, TextEdit::new(range, new.to_owned())));
    }
    meanings.iter().try_for_each(|meaning| stays_the_same(meaning, &edited, new))?;
    Ok(workspace_edit(edits.into_iter().rev()))
}

// An address caches its parts in a cell, but is hashed by its text alone.
#[allow(clippy::mutable_key_type)]
pub fn workspace_edit(edits: impl IntoIterator<Item = (Uri, TextEdit)>) -> WorkspaceEdit {
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    for (uri, edit) in edits {
        changes.entry(uri).or_default().push(edit);
    }
    WorkspaceEdit::new(changes)
}

fn renamable(
    workspace: &Workspace<'_>,
    cursor: &TextDocumentPositionParams,
) -> Result<(File, Mention), Refusal> {
    let found =
        workspace.locate(cursor).and_then(|(file, offset)| Some((file.mention_at(offset)?, file)));
    let (mention, file) = found.ok_or("there is no name here to rename")?;
    can_change(&file.analysis, mention.symbol)?;
    Ok((file, mention))
}

fn can_change(analysis: &Analysis, symbol: usize) -> Result<(), Refusal> {
    let (index, sources) = (&analysis.compilation.index, &analysis.compilation.sources);
    let name = &index.symbols[symbol].name;
    if index.is_built_in(symbol) {
        return Err(format!("`{name}` is part of the language, so it cannot be renamed"));
    }
    let mut files = index.mentions_of(symbol).map(|mention| analysis.name(mention.span.file));
    if let Some(file) = files.find_map(|file| file.strip_prefix(BUNDLED)) {
        return Err(format!(
            "`{name}` is named in the bundled file {file}, which cannot be changed"
        ));
    }
    let mut files = index.mentions_of(symbol).map(|mention| &sources[mention.span.file as usize]);
    if let Some(sheet) = files.find(|source| !source.form.is_rules()) {
        return Err(format!(
            "`{name}` is named in the spreadsheet {}, which must be changed by hand",
            sheet.path()
        ));
    }
    match analysis.compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        None => Ok(()),
        Some(error) => {
            let place = error.span().unwrap_or_default().describe(sources);
            Err(format!("mend the error at {place} first, since it may hide a use of `{name}`"))
        }
    }
}

fn word(new: &str) -> Result<&str, Refusal> {
    let new = new.trim();
    let is_word = new.chars().all(is_word_char) && new.starts_with(|c: char| !c.is_numeric());
    match scn_syntax::parse_expression(new, 0).map(|expr| expr.kind) {
        Ok(ExprKind::Name(name)) if name == new => Ok(new),
        Ok(ExprKind::Dice(_)) => Err(format!("`{new}` would be read as dice")),
        _ if is_word && new.is_ascii() => Err(format!("`{new}` is a reserved word")),
        _ => Err(format!(
            "`{new}` is no name: a name is letters, digits and `_`, with no digit first"
        )),
    }
}

fn title(new: &str) -> Result<&str, Refusal> {
    let new = new.strip_prefix('"').and_then(|new| new.strip_suffix('"')).unwrap_or(new);
    if new.trim().is_empty() || new.contains(|c: char| c.is_control() || "\"\\{}".contains(c)) {
        return Err("write the name as plain words, with no quote, brace or backslash".to_owned());
    }
    Ok(new)
}

fn stays_the_same((before, _): &Meaning, edited: &Edited<'_>, new: &str) -> Result<(), Refusal> {
    let after = compile(before.name(0), edited);
    let (old, now) = (bindings(&before.compilation.index), bindings(&after.index));
    let (span, why) = match after.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => (error.span(), error.message.as_str()),
        None if old == now => return Ok(()),
        None => {
            let first = old.iter().zip(&now).take_while(|(old, now)| old == now).count();
            let mention = after.index.mentions.get(first).or(after.index.mentions.last());
            (mention.map(|mention| mention.span), "it already means something else")
        }
    };
    let place = span.unwrap_or_default().describe(&after.sources);
    Err(format!("`{new}` would clash at {place}: {why}"))
}

/// For each mention, the first that means the same.
fn bindings(index: &Index) -> Vec<usize> {
    let mut first = HashMap::new();
    index.mentions.iter().enumerate().map(|(at, m)| *first.entry(m.symbol).or_insert(at)).collect()
}
