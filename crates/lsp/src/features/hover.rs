//! What is under the cursor: a name's declaration, a keyword's meaning, the odds of some dice.

use lsp_types::{Hover, HoverContents, TextDocumentPositionParams};
use scn_compile::index::Sort;
use scn_diagnostic::Span;
use scn_syntax::{TokenKind, tokens};

use super::describe::describe;
use super::markup::{Paragraph, markup};
use super::{imports, odds};
use crate::glossary;
use crate::workspace::{File, Workspace};

pub fn hover(workspace: &Workspace<'_>, cursor: TextDocumentPositionParams) -> Option<Hover> {
    let (file, offset) = workspace.locate(&cursor)?;
    let (span, paragraphs) = name(&file, offset)
        .or_else(|| imports::describe_at(&file, offset))
        .or_else(|| odds::around(&file, offset))
        .or_else(|| keyword(&file, offset))?;
    let range = Some(file.lines().range(span));
    let contents = markup(&paragraphs, workspace.client.reads_markdown_in_hovers);
    Some(Hover { contents: HoverContents::Markup(contents), range })
}

fn name(file: &File, offset: usize) -> Option<(Span, Vec<Paragraph>)> {
    let (mention, index) = (file.mention_at(offset)?, file.index());
    let about = describe(index, mention.symbol, index.is_built_in(mention.symbol));
    let is_function = index.symbols[mention.symbol].sort == Sort::Function;
    let ty = about.ty.map(|ty| format!("{} {ty}.", if is_function { "Gives" } else { "It is" }));
    let mut paragraphs =
        vec![Paragraph::Code(about.signature.into()), Paragraph::Prose(about.doc.into())];
    paragraphs.extend(ty.map(Paragraph::Prose));
    if is_function && mention.declares {
        paragraphs.extend(odds::of_declared(file, mention.span));
    } else if is_function {
        paragraphs.extend(odds::around(file, offset).into_iter().flat_map(|(_, odds)| odds));
    }
    Some((mention.span, paragraphs))
}

fn keyword(file: &File, offset: usize) -> Option<(Span, Vec<Paragraph>)> {
    let token = tokens(&file.lines().text).find(|token| token.range().contains(&offset))?;
    let terms = glossary::keywords()
        .filter(|term| token.kind == TokenKind::Word && term.word == token.text);
    let paragraphs: Vec<Paragraph> = terms
        .flat_map(|term| [Paragraph::Code(term.form.into()), Paragraph::Prose(term.meaning.into())])
        .collect();
    (!paragraphs.is_empty()).then(|| (Span::new(file.id, token.start, token.end()), paragraphs))
}
