//! From a name to its declaration, and to its uses.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use lsp_types::*;
use scn_compile::index::Mention;
use scn_diagnostic::Span;

use super::{Refusal, imports};
use crate::workspace::{Analysis, File, Workspace};

/// An overridden name has several declarations, as may a field or a question.
pub fn definition(
    workspace: &Workspace<'_>,
    cursor: TextDocumentPositionParams,
) -> Result<Option<Vec<Location>>, Refusal> {
    let Some((file, offset)) = workspace.locate(&cursor) else { return Ok(None) };
    let spans: Vec<Span> = match file.mention_at(offset) {
        Some(Mention { symbol, .. }) => {
            file.index().mentions_of(symbol).filter(|m| m.declares).map(|m| m.span).collect()
        }
        None => imports::used_at(&file, offset)
            .map(|(_, used)| Span::new(used, 0, 0))
            .into_iter()
            .collect(),
    };
    spans
        .iter()
        .map(|&span| workspace.location(&file.analysis, span))
        .collect::<Result<_, _>>()
        .map(Some)
}

pub fn references(workspace: &Workspace<'_>, params: ReferenceParams) -> Option<Vec<Location>> {
    let (file, offset) = workspace.locate(&params.text_document_position)?;
    let meanings = everywhere(workspace, &file, file.mention_at(offset)?.symbol);
    let mentions = mentions(&meanings).into_values();
    let wanted =
        mentions.filter(|(_, mention)| params.context.include_declaration || !mention.declares);
    Some(
        wanted
            .filter_map(|(analysis, mention)| workspace.location(analysis, mention.span).ok())
            .collect(),
    )
}

pub fn highlights(
    workspace: &Workspace<'_>,
    cursor: TextDocumentPositionParams,
) -> Option<Vec<DocumentHighlight>> {
    let (file, offset) = workspace.locate(&cursor)?;
    let mentions = file.index().mentions_of(file.mention_at(offset)?.symbol);
    let here = mentions.filter(|mention| mention.span.file == file.id);
    Some(
        here.map(|m| DocumentHighlight { range: file.lines().range(m.span), kind: None }).collect(),
    )
}

/// A symbol of one analysis.
pub type Meaning = (Rc<Analysis>, usize);

/// `symbol`, and what it is in each other scenario that shares a file which names it.
pub fn everywhere(workspace: &Workspace<'_>, file: &File, symbol: usize) -> Vec<Meaning> {
    let mut found = vec![(file.analysis.clone(), symbol)];
    let (mut searched, mut next) = (HashSet::new(), 0);
    while let Some((analysis, symbol)) = found.get(next).cloned() {
        next += 1;
        let Analysis { compilation, .. } = &*analysis;
        for Mention { span, .. } in compilation.index.mentions_of(symbol) {
            if !searched.insert(analysis.name(span.file).to_owned()) {
                continue;
            }
            for user in workspace.users_of(analysis.name(span.file)) {
                let is_new = !found.iter().any(|(known, _)| covers(known, &user.analysis));
                // A spin-off does not read the lines that it takes out, so any one may be missing.
                let mut here = compilation.index.mentions_of(symbol).map(|mention| mention.span);
                let there = here
                    .find_map(|it| {
                        user.mention_at(it.start as usize).filter(|_| it.file == span.file)
                    })
                    .filter(|_| is_new);
                found.extend(there.map(|mention| (user.analysis, mention.symbol)));
            }
        }
    }
    found
}

/// A pack that a scenario has read whole adds nothing, and may not even compile without it. The
/// base of a spin-off does add something: the lines that the spin-off takes out.
fn covers(known: &Analysis, other: &Analysis) -> bool {
    let is_base = !other.compilation.own_files.is_empty() && other.name(0) != known.name(0);
    !is_base && other.compilation.sources.iter().all(|source| known.id_of(&source.name).is_some())
}

/// By file name and offset, so each comes once.
pub fn mentions(meanings: &[Meaning]) -> BTreeMap<(&str, u32), (&Analysis, Mention)> {
    let all = meanings.iter().flat_map(|(analysis, symbol)| {
        analysis.compilation.index.mentions_of(*symbol).map(|mention| {
            ((analysis.name(mention.span.file), mention.span.start), (&**analysis, *mention))
        })
    });
    all.collect()
}
