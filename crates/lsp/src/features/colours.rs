//! Semantic highlighting. It covers all of a file, since most editors have no grammar for scn.

use lsp_types::*;
use scn_compile::index::Sort;
use scn_syntax::{Token, TokenKind};

use super::describe::declared;
use crate::lines::{Encoding, Lines};
use crate::workspace::{File, Workspace};

const TYPES: [&str; 13] = [
    "keyword",
    "comment",
    "string",
    "number",
    "variable",
    "function",
    "method",
    "property",
    "class",
    "type",
    "enumMember",
    "event",
    "namespace",
];

const MODIFIERS: [&str; 4] = ["declaration", "defaultLibrary", "readonly", "documentation"];
const DECLARATION: u8 = 1;
const BUILT_IN: u8 = 2;
const READ_ONLY: u8 = 4;
const DOCUMENTATION: u8 = 8;

/// A position in [`TYPES`], and a bit for each of [`MODIFIERS`].
type Colour = Option<(u8, u8)>;

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(SemanticTokenType::new).into(),
        token_modifiers: MODIFIERS.map(SemanticTokenModifier::new).into(),
    }
}

pub fn tokens(workspace: &Workspace<'_>, params: SemanticTokensParams) -> Option<SemanticTokens> {
    let file = workspace.file(&params.text_document)?;
    let data = encode(&paint(&file), file.lines(), workspace.client.encoding);
    Some(SemanticTokens { result_id: None, data })
}

/// A colour for each byte. Names go on last, since most keywords are free for use as names.
fn paint(file: &File) -> Vec<Colour> {
    let (text, index) = (&file.lines().text, file.index());
    let mut colours = vec![None; text.len()];
    for token in scn_syntax::tokens(text) {
        colours[token.range()].fill(colour_of_token(token));
    }
    let declared = declared(index);
    for mention in index.mentions.iter().filter(|mention| mention.span.file == file.id) {
        let sort = index.symbols[mention.symbol].sort;
        let modifiers = [
            (mention.declares, DECLARATION),
            (!declared.contains(&mention.symbol), BUILT_IN),
            (sort == Sort::Option, READ_ONLY),
        ];
        let modifiers = modifiers.iter().filter(|(applies, _)| *applies).map(|(_, bit)| bit).sum();
        colours[mention.span.start as usize..mention.span.end as usize]
            .fill(colour(type_of(sort), modifiers));
    }
    colours
}

fn colour(name: &str, modifiers: u8) -> Colour {
    Some((TYPES.iter().position(|known| *known == name)? as u8, modifiers))
}

fn colour_of_token(token: Token<'_>) -> Colour {
    let is_die =
        token.text.strip_prefix(['d', 'D']).is_some_and(|rest| rest.starts_with(char::is_numeric));
    match token.kind {
        TokenKind::Comment => {
            colour("comment", if token.text.starts_with("///") { DOCUMENTATION } else { 0 })
        }
        TokenKind::Text | TokenKind::OpenText | TokenKind::Drawing => colour("string", 0),
        TokenKind::Word if token.is_keyword() => colour("keyword", 0),
        TokenKind::Word if is_die => colour("number", 0),
        TokenKind::Number => colour("number", 0),
        TokenKind::Word | TokenKind::Sign | TokenKind::Space | TokenKind::LineEnd => None,
    }
}

fn type_of(sort: Sort) -> &'static str {
    match sort {
        Sort::Option | Sort::Variable | Sort::Track | Sort::Local | Sort::Measure => "variable",
        Sort::Function | Sort::Movement => "function",
        Sort::Phase => "method",
        Sort::Field => "property",
        Sort::Kind | Sort::Doctrine => "class",
        Sort::Type => "type",
        Sort::Value | Sort::Look | Sort::Side | Sort::Map | Sort::Place => "enumMember",
        Sort::Event | Sort::Timer => "event",
        Sort::Secret | Sort::Section => "namespace",
        Sort::Action | Sort::Question | Sort::Ending | Sort::Rule => "string",
    }
}

/// Each run of one colour within a line, placed from the run before it.
fn encode(colours: &[Colour], lines: &Lines, encoding: Encoding) -> Vec<SemanticToken> {
    let (mut data, mut last, mut start) = (Vec::new(), Position::default(), 0);
    for line in lines.text.split('\n') {
        let mut here = lines.position(start);
        for run in colours[start..start + line.len()].chunk_by(|a, b| a == b) {
            let length = encoding.width(&lines.text[start..start + run.len()]);
            if let Some((token_type, modifiers)) = run[0] {
                data.push(SemanticToken {
                    delta_line: here.line - last.line,
                    delta_start: here.character
                        - if here.line == last.line { last.character } else { 0 },
                    length,
                    token_type: token_type.into(),
                    token_modifiers_bitset: modifiers.into(),
                });
                last = here;
            }
            here.character += length;
            start += run.len();
        }
        start += 1;
    }
    data
}
