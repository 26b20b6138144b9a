//! `use` and `based on` lines: the file that one reads, and the files that one could.

use scn_compile::{
    BUNDLED, Loader, SheetFormat, has_heading, source_stem, spelt_as_listed, test_stem,
};
use scn_diagnostic::Span;
use scn_syntax::ast::{DeclarationKind, SheetUse};
use scn_syntax::{Heading, heading};

use super::markup::Paragraph;
use crate::uris::folder_of;
use crate::workspace::File;

fn pack_folders(file: &File, loader: &dyn Loader) -> Vec<String> {
    let home = folder_of(file.analysis.name(0));
    let near = [folder_of(file.name()).to_owned(), format!("{home}lib/")];
    near.into_iter().chain(loader.libraries()).chain([format!("{BUNDLED}lib/")]).collect()
}

/// What the `use` at `offset` names, and the source that was read for it.
pub fn used_at(file: &File, offset: usize) -> Option<(Span, u32)> {
    let (tree, _) = scn_syntax::parse(&file.lines().text, file.id);
    tree.declarations.iter().find_map(|declaration| {
        if let DeclarationKind::Sheet(SheetUse { path, .. }) = &declaration.kind {
            let mut uses = file.analysis.compilation.sheet_uses.iter();
            let is_here = (path.span.start..=path.span.end).contains(&(offset as u32));
            return uses
                .find(|(_, at)| is_here && **at == path.span)
                .map(|(used, at)| (*at, *used));
        }
        let (DeclarationKind::Use { target, .. }
        | DeclarationKind::Title { base: Some(target), .. }) = &declaration.kind
        else {
            return None;
        };
        let (wanted, span) = (target.text.trim_start_matches("./"), target.span);
        let ending = if source_stem(wanted).is_some() { "" } else { ".scn" };
        let folders = pack_folders(file, &file.analysis.compilation.sources);
        let used = folders.into_iter().chain([BUNDLED.to_owned()]).find_map(|folder| {
            let sources = &file.analysis.compilation.sources;
            file.analysis
                .id_of(&spelt_as_listed(format!("{folder}{wanted}{ending}"), sources))
                .filter(|&id| id != file.id)
        });
        Some((span, used.filter(|_| (span.start..=span.end).contains(&(offset as u32)))?))
    })
}

pub fn describe_at(file: &File, offset: usize) -> Option<(Span, Vec<Paragraph>)> {
    let (span, used) = used_at(file, offset)?;
    let Heading { is_pack, title, doc, .. } = heading(&file.analysis.lines[used as usize].text)?;
    let word = if is_pack { "pack" } else { "scenario" };
    Some((span, vec![Paragraph::Code(format!("{word} \"{title}\"")), Paragraph::Prose(doc)]))
}

/// The packs that `file` could use, by name.
pub fn packs(file: &File, loader: &dyn Loader) -> Vec<(String, Heading)> {
    let mut packs = Vec::new();
    for folder in pack_folders(file, loader) {
        for name in loader.list(&folder) {
            let path = format!("{folder}{name}");
            let Some(stem) = source_stem(&name).filter(|_| path != file.name()) else {
                continue;
            };
            let text = loader.read(&path).ok().flatten();
            let pack = text.and_then(|text| heading(&text)).filter(|heading| heading.is_pack);
            packs.extend(pack.map(|heading| (stem.to_owned(), heading)));
        }
    }
    packs
}

/// The parts and sheets in the folder that `typed` names, and in the folder named after `file`.
pub fn parts(file: &File, typed: &str, loader: &dyn Loader) -> Vec<String> {
    let here = folder_of(file.name());
    let own = format!("{}/", source_stem(&file.name()[here.len()..]).unwrap_or_default());
    let mut paths = Vec::new();
    for folder in [&own, folder_of(typed)] {
        paths.extend(
            loader.list(&format!("{here}{folder}")).iter().map(|name| format!("{folder}{name}")),
        );
    }
    paths.retain(|path| {
        let name = format!("{here}{path}");
        let is_part = |text: String| !has_heading(&text) && name != file.name();
        SheetFormat::of(path).is_some()
            || (source_stem(path).is_some()
                && test_stem(path).is_none()
                && loader.read(&name).ok().flatten().is_some_and(is_part))
    });
    paths
}
