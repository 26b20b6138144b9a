//! What is under the cursor: a name's declaration, a keyword's meaning, the odds of some dice.

use lsp_types::{Hover, HoverContents, TextDocumentPositionParams};
use scn_compile::index::Sort;
use scn_diagnostic::Span;

use super::describe::{code_block, describe, markdown, prose};
use super::{imports, odds};
use crate::glossary;
use crate::tokens::{Kind, tokens};
use crate::workspace::{File, Workspace};

pub fn hover(workspace: &Workspace<'_>, cursor: TextDocumentPositionParams) -> Option<Hover> {
    let (file, offset) = workspace.locate(&cursor)?;
    let (span, paragraphs) = name(&file, offset)
        .or_else(|| imports::describe_at(&file, offset))
        .or_else(|| odds::around(&file, offset))
        .or_else(|| keyword(&file, offset))?;
    let range = Some(file.lines().range(span));
    Some(Hover { contents: HoverContents::Markup(markdown(paragraphs)), range })
}

fn name(file: &File, offset: usize) -> Option<(Span, Vec<String>)> {
    let (mention, index) = (file.mention_at(offset)?, file.index());
    let about = describe(index, mention.symbol, index.is_built_in(mention.symbol));
    let is_function = index.symbols[mention.symbol].sort == Sort::Function;
    let ty = about.ty.map(|ty| format!("{} {ty}.", if is_function { "Gives" } else { "It is" }));
    let mut paragraphs = vec![code_block("scn", about.signature), prose(about.doc)];
    paragraphs.extend(ty);
    if is_function && mention.declares {
        paragraphs.extend(odds::of_declared(file, mention.span));
    } else if is_function {
        paragraphs.extend(odds::around(file, offset).into_iter().flat_map(|(_, odds)| odds));
    }
    Some((mention.span, paragraphs))
}

fn keyword(file: &File, offset: usize) -> Option<(Span, Vec<String>)> {
    let token = tokens(&file.lines().text).find(|token| token.range().contains(&offset))?;
    let terms =
        glossary::keywords().filter(|term| token.kind == Kind::Word && term.word == token.text);
    let paragraphs: Vec<String> =
        terms.flat_map(|term| [code_block("scn", term.form), term.meaning.to_owned()]).collect();
    (!paragraphs.is_empty())
        .then(|| (Span::new(file.id, token.start, token.range().end), paragraphs))
}
