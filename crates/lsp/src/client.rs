//! What an editor says that it can do, and what the server offers it in return.

use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::lines::Encoding;

/// The command that carries out a quick fix, for an editor that cannot be handed the edit itself.
pub const APPLY_FIX: &str = "scn.applyFix";

#[derive(Default)]
pub struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub reads_markdown_in_hovers: bool,
    pub reads_markdown_in_completions: bool,
    pub nests_symbols: bool,
    /// If it lists these, it copes with any kind. If not, it knows only the protocol's first few.
    pub lists_symbol_kinds: bool,
    pub lists_completion_kinds: bool,
    pub shows_related_places: bool,
    pub takes_code_actions: bool,
    pub takes_preferred_actions: bool,
    pub applies_edits: bool,
    prepares_renames: bool,
}

impl Client {
    /// Each capability is read by itself, so one that is malformed or unknown costs no other.
    pub fn new(capabilities: &Value) -> Self {
        let can = |path| capabilities.pointer(path).is_some_and(|it| !it.is_null() && it != false);
        let prefers_markdown =
            |path| first_known::<MarkupKind>(capabilities, path) == Some(MarkupKind::Markdown);
        Self {
            encoding: first_known(capabilities, "/general/positionEncodings").unwrap_or_default(),
            watches_files: can("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            reads_markdown_in_hovers: prefers_markdown("/textDocument/hover/contentFormat"),
            reads_markdown_in_completions: prefers_markdown(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            nests_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            lists_symbol_kinds: can("/textDocument/documentSymbol/symbolKind/valueSet"),
            lists_completion_kinds: can("/textDocument/completion/completionItemKind/valueSet"),
            shows_related_places: can("/textDocument/publishDiagnostics/relatedInformation"),
            takes_code_actions: can("/textDocument/codeAction/codeActionLiteralSupport"),
            takes_preferred_actions: can("/textDocument/codeAction/isPreferredSupport"),
            applies_edits: can("/workspace/applyEdit"),
            prepares_renames: can("/textDocument/rename/prepareSupport"),
        }
    }

    pub fn offer(&self, legend: SemanticTokensLegend) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..Default::default()
        };
        let tokens = SemanticTokensOptions {
            legend,
            full: Some(SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        let fixes = CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
            ..Default::default()
        };
        let rename = RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        };
        let commands =
            ExecuteCommandOptions { commands: vec![APPLY_FIX.to_owned()], ..Default::default() };
        let fixes_by_command = self.applies_edits && !self.takes_code_actions;
        let capabilities = ServerCapabilities {
            position_encoding: Some(self.encoding.name()),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec![".".to_owned(), "\"".to_owned()]),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            rename_provider: Some(if self.prepares_renames {
                OneOf::Right(rename)
            } else {
                OneOf::Left(true)
            }),
            semantic_tokens_provider: Some(tokens.into()),
            code_action_provider: Some(if self.takes_code_actions {
                fixes.into()
            } else {
                fixes_by_command.into()
            }),
            execute_command_provider: fixes_by_command.then_some(commands),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        InitializeResult {
            capabilities,
            server_info: Some(ServerInfo { name: "scn".into(), version }),
        }
    }
}

/// The editor lists its favourite first.
fn first_known<T: DeserializeOwned>(capabilities: &Value, path: &str) -> Option<T> {
    capabilities.pointer(path)?.as_array()?.iter().find_map(|it| T::deserialize(it).ok())
}

pub fn file_watcher() -> RegistrationParams {
    let registration = Registration {
        id: "sources".to_owned(),
        method: DidChangeWatchedFiles::METHOD.to_owned(),
        register_options: Some(
            json!({ "watchers": [{ "globPattern": "**/*.{scn,SCN,Scn,csv,CSV,tsv,TSV,xlsx,XLSX,ods,ODS}" }] }),
        ),
    };
    RegistrationParams { registrations: vec![registration] }
}
