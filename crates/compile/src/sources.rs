//! The text behind a span.

use std::collections::HashSet;

use scn_diagnostic::Span;
use scn_syntax::ast::Name;

pub struct Sources<'a> {
    files: &'a [scn_diagnostic::Source],
    /// By file: the offset of each line's end.
    line_ends: Vec<Vec<usize>>,
    pack_files: &'a HashSet<u32>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a [scn_diagnostic::Source], pack_files: &'a HashSet<u32>) -> Self {
        let ends = |text: &str| text.match_indices('\n').map(|(end, _)| end).collect();
        Self { files, line_ends: files.iter().map(|file| ends(&file.text)).collect(), pack_files }
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.files.get(span.file as usize).map_or("", |source| source.slice(span))
    }

    pub fn is_in_pack(&self, span: Span) -> bool {
        self.pack_files.contains(&span.file)
    }

    /// A name for a rule that has none: what it is, and where.
    pub fn name_by_place(&self, what: &str, span: Span) -> Name {
        let file = self.files.iter().zip(&self.line_ends).nth(span.file as usize);
        let place = file.map_or(String::new(), |(source, ends)| {
            let line = 1 + ends.partition_point(|&end| end < span.start as usize);
            format!("{}:{line}", source.name.rsplit('/').next().unwrap_or(""))
        });
        Name { text: format!("{what} ({place})"), span }
    }
}
