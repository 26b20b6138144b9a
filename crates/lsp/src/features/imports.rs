//! `use` lines: the file that one reads, and the files that one could.

use scn_compile::{BUNDLED, Loader, TEST_SUFFIX, has_heading};
use scn_diagnostic::Span;
use scn_syntax::ast::DeclarationKind;

use super::markup::Paragraph;
use crate::uris::folder_of;
use crate::workspace::File;

/// The title and doc comment of a scenario or pack.
pub struct Heading {
    pub is_pack: bool,
    pub title: String,
    pub doc: String,
}

fn heading(text: &str) -> Option<Heading> {
    let text = scn_diagnostic::Source::new("", text).text;
    scn_syntax::parse(&text, 0).0.declarations.into_iter().find_map(|declaration| {
        let DeclarationKind::Title { is_pack, title } = declaration.kind else { return None };
        Some(Heading { is_pack, title: title.text, doc: declaration.doc })
    })
}

fn pack_folders(file: &File, loader: &dyn Loader) -> Vec<String> {
    let home = folder_of(file.analysis.name(0));
    let near = [folder_of(file.name()).to_owned(), format!("{home}lib/")];
    near.into_iter().chain(loader.libraries()).chain([format!("{BUNDLED}lib/")]).collect()
}

/// What the `use` at `offset` names, and the source that was read for it.
pub fn used_at(file: &File, offset: usize) -> Option<(Span, u32)> {
    let (tree, _) = scn_syntax::parse(&file.lines().text, file.id);
    tree.declarations.iter().find_map(|declaration| {
        let DeclarationKind::Use { is_path, target } = &declaration.kind else { return None };
        let (wanted, span) = (target.text.trim_start_matches("./"), target.span);
        let ending = if *is_path { "" } else { ".scn" };
        let used =
            pack_folders(file, &file.analysis.compilation.sources).into_iter().find_map(|folder| {
                file.analysis
                    .id_of(&format!("{folder}{wanted}{ending}"))
                    .filter(|&id| id != file.id)
            });
        Some((span, used.filter(|_| (span.start..=span.end).contains(&(offset as u32)))?))
    })
}

pub fn describe_at(file: &File, offset: usize) -> Option<(Span, Vec<Paragraph>)> {
    let (span, used) = used_at(file, offset)?;
    let Heading { title, doc, .. } = heading(&file.analysis.lines[used as usize].text)?;
    Some((span, vec![Paragraph::Code(format!("pack \"{title}\"")), Paragraph::Prose(doc)]))
}

/// The packs that `file` could use, by name.
pub fn packs(file: &File, loader: &dyn Loader) -> Vec<(String, Heading)> {
    let mut packs = Vec::new();
    for folder in pack_folders(file, loader) {
        for name in loader.list(&folder) {
            let path = format!("{folder}{name}");
            let Some(stem) = name.strip_suffix(".scn").filter(|_| path != file.name()) else {
                continue;
            };
            let text = loader.read(&path).ok().flatten().filter(|text| has_heading(text));
            let pack = text.and_then(|text| heading(&text)).filter(|heading| heading.is_pack);
            packs.extend(pack.map(|heading| (stem.to_owned(), heading)));
        }
    }
    packs
}

/// The parts in the folder that `typed` names, and in the folder named after `file`.
pub fn parts(file: &File, typed: &str, loader: &dyn Loader) -> Vec<String> {
    let here = folder_of(file.name());
    let own = format!("{}/", file.name()[here.len()..].trim_end_matches(".scn"));
    let mut paths = Vec::new();
    for folder in [&own, folder_of(typed)] {
        paths.extend(
            loader.list(&format!("{here}{folder}")).iter().map(|name| format!("{folder}{name}")),
        );
    }
    paths.retain(|path| {
        let name = format!("{here}{path}");
        let is_part = |text: String| !has_heading(&text) && name != file.name();
        path.ends_with(".scn")
            && !path.ends_with(TEST_SUFFIX)
            && loader.read(&name).ok().flatten().is_some_and(is_part)
    });
    paths
}
