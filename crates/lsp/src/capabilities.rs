//! What the server and an editor agree on at the start.

use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::*;
use serde_json::json;

use crate::features::colours;
use crate::lines::Encoding;

/// The editor's favourite. One that names none counts in UTF-16.
pub fn encoding(client: &ClientCapabilities) -> Encoding {
    let offered =
        client.general.iter().flat_map(|general| general.position_encodings.iter().flatten());
    let known = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32];
    offered
        .filter_map(|name| known.into_iter().find(|known| known.name() == *name))
        .next()
        .unwrap_or_default()
}

pub fn can_watch_files(client: &ClientCapabilities) -> bool {
    let watching =
        client.workspace.as_ref().and_then(|workspace| workspace.did_change_watched_files);
    watching.and_then(|watching| watching.dynamic_registration) == Some(true)
}

pub fn file_watcher() -> RegistrationParams {
    let registration = Registration {
        id: "sources".to_owned(),
        method: DidChangeWatchedFiles::METHOD.to_owned(),
        register_options: Some(json!({ "watchers": [{ "globPattern": "**/*.scn" }] })),
    };
    RegistrationParams { registrations: vec![registration] }
}

pub fn offer(encoding: Encoding) -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: colours::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let fixes = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        position_encoding: Some(encoding.name()),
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
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        semantic_tokens_provider: Some(tokens.into()),
        code_action_provider: Some(fixes.into()),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    InitializeResult { capabilities, server_info: Some(ServerInfo { name: "scn".into(), version }) }
}
