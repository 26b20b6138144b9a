//! `scn fmt`, on a buffer.

use lsp_types::{DocumentFormattingParams, Range, TextEdit};
use scn_compile::Loader as _;
use scn_diagnostic::Source;

use super::Refusal;
use crate::workspace::Workspace;

/// A file with syntax errors is left alone in silence, since editors format on every save.
pub fn format(
    workspace: &Workspace<'_>,
    params: DocumentFormattingParams,
) -> Result<Option<Vec<TextEdit>>, Refusal> {
    let name = workspace.name_of(&params.text_document.uri);
    let Some(buffer) = workspace.buffers.get(&name) else { return Ok(None) };
    let old = Source::new("", &buffer.text).text;
    let new = match scn_format::format(&old) {
        Ok(new) if new == old => return Ok(Some(Vec::new())),
        Ok(new) => new,
        Err(errors) => {
            let placeless = errors.into_iter().find(|error| error.span().is_none());
            return placeless.map_or(Ok(None), |error| Err(error.message));
        }
    };
    // Leaving out the lines that stay keeps the cursor and the bookmarks on them where they are.
    let head = shared(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let tail =
        shared(old[head..].split_inclusive('\n').rev(), new[head..].split_inclusive('\n').rev());
    let lines = workspace.lines(&name, &old);
    let range = Range::new(lines.position(head), lines.position(old.len() - tail));
    let text = with_line_ends(workspace, &name, &new[head..new.len() - tail]);
    Ok(Some(vec![TextEdit::new(range, text)]))
}

/// How many bytes of whole lines both start with.
fn shared<'t>(old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}

/// `text` with the line ends of the file that it is going into.
pub fn with_line_ends(workspace: &Workspace<'_>, name: &str, text: &str) -> String {
    let file = workspace.read(name).ok().flatten().unwrap_or_default();
    text.replace('\n', scn_diagnostic::line_end(&file))
}
