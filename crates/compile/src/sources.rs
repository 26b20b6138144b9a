//! The text behind a span, and where its file stands among the others.

use std::cmp::Reverse;
use std::collections::HashSet;

use scn_diagnostic::Span;
use scn_syntax::ast::Name;

pub struct Sources<'a> {
    files: &'a [scn_diagnostic::Source],
    /// By file: the offset of each line's end.
    line_ends: Vec<Vec<usize>>,
    pack_files: &'a HashSet<u32>,
    /// By file: how many `based on` lines lead to it.
    depths: &'a [u32],
}

impl<'a> Sources<'a> {
    pub fn new(
        files: &'a [scn_diagnostic::Source],
        pack_files: &'a HashSet<u32>,
        depths: &'a [u32],
    ) -> Self {
        let ends = |text: &str| text.match_indices('\n').map(|(end, _)| end).collect();
        Self {
            files,
            line_ends: files.iter().map(|file| ends(&file.text)).collect(),
            pack_files,
            depths,
        }
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.files.get(span.file as usize).map_or("", |source| source.slice(span))
    }

    /// The file that a path names, with its place among the sources.
    pub fn carried(&self, path: &Name) -> Option<(u32, &'a scn_diagnostic::Source)> {
        let file = crate::imports::carried_file(self.files, path)?;
        Some((file, &self.files[file as usize]))
    }

    pub fn is_in_pack(&self, span: Span) -> bool {
        self.pack_files.contains(&span.file)
    }

    fn depth(&self, span: Span) -> u32 {
        self.depths.get(span.file as usize).copied().unwrap_or(0)
    }

    /// Whether it comes with a scenario that is based on another.
    pub fn is_in_spin_off(&self, span: Span) -> bool {
        self.depths.iter().any(|&depth| depth > self.depth(span))
    }

    /// Whether it comes with a scenario that this one is based on.
    pub fn is_inherited(&self, span: Span) -> bool {
        self.depth(span) > 0
    }

    /// Whether the first comes with a scenario that the second's is based on.
    pub fn is_base_of(&self, span: Span, later: Span) -> bool {
        self.depth(span) > self.depth(later)
    }

    /// A scenario ranks above its packs, and both above the scenario that it is based on.
    pub fn rank(&self, span: Span) -> (Reverse<u32>, bool) {
        (Reverse(self.depth(span)), !self.is_in_pack(span))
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
