//! A scenario that is based on another, with a list of the parts that it could change.

use std::fmt::Write as _;
use std::path::{self, Path};

use crate::Error;
use crate::internal::{compile_file, error_in, locate};
use scn_compile::{BUNDLED, Request, source_stem};
use scn_diagnostic::{Code, Diagnostic, Source};
use scn_syntax::ast::{Declaration, DeclarationKind as D};

use crate::starting::{Draft, UNTITLED, title};

const TEMPLATE: &str = include_str!("spin-off.scn");
const LINE_WIDTH: usize = 100;

/// `folder` is where the new scenario goes.
pub fn drafts(scenario: &str, folder: &str, stem: &str) -> Result<Vec<Draft>, Error> {
    let entry = locate(scenario)?;
    let request = Request { entry: Some(&entry), must_be_scenario: true, ..Request::default() };
    let program = compile_file(request)?.0;
    let base = name_from(&entry, folder).ok_or_else(|| {
        let message = format!("a scenario in {} cannot be based on {entry}", shown(folder));
        let hint = "its base must be a .scn file in its own folder or below it, or a bundled one";
        error_in(&[], [Diagnostic::error(Code::Unreadable, message).hint(hint)])
    })?;
    let is_pack = |file: usize| program.packs.iter().any(|pack| pack.file as usize == file);
    let packs: Vec<String> = (program.sources.iter().enumerate())
        .filter(|(file, _)| is_pack(*file))
        .map(|(_, pack)| source_stem(&pack.name).unwrap_or_default().to_owned())
        .collect();
    let is_own = |source: &&Source| {
        let rests = packs.iter().filter_map(|pack| source.name.strip_prefix(pack));
        source_stem(&source.name).is_some()
            && !rests.into_iter().any(|it| it.starts_with(['.', '/']))
    };
    let mut parts = Parts::default();
    for source in program.sources.iter().filter(is_own) {
        parts.add(&scn_syntax::parse(&source.text, 0).0.declarations);
    }
    let text = TEMPLATE
        .replacen("// PARTS\n", &parts.as_comments(), 1)
        .replacen("\"BASE\"", &format!("\"{base}\""), 1)
        .replacen(&format!("\"{UNTITLED}\""), &format!("\"{}\"", title(stem)), 1);
    Ok(vec![Draft::own(format!("{stem}.scn"), text)])
}

fn shown(folder: &str) -> &str {
    if folder.is_empty() { "this folder" } else { folder }
}

/// What a scenario in `folder` calls another after `based on`, if it can reach it.
fn name_from(entry: &str, folder: &str) -> Option<String> {
    let stem = source_stem(entry)?;
    if let Some(bundled) = stem.strip_prefix(BUNDLED) {
        return Some(bundled.to_owned());
    }
    let (base, folder) = (path::absolute(stem).ok()?, path::absolute(Path::new(".").join(folder)));
    let steps = base.strip_prefix(folder.ok()?).ok()?.iter().map(|step| step.to_str());
    let steps: Vec<&str> = steps.collect::<Option<_>>()?;
    (!steps.contains(&"..")).then(|| steps.join("/"))
}

/// The names of a scenario's larger parts as a `without` takes them, by sort.
#[derive(Default)]
struct Parts(Vec<(&'static str, Vec<String>)>);

impl Parts {
    fn add(&mut self, declarations: &[Declaration]) {
        let quoted = |name: &str| format!("\"{name}\"");
        for declaration in declarations {
            let (sort, name) = match &declaration.kind {
                D::Victory(inner) | D::Secret { rules: inner, .. } => {
                    self.add(inner);
                    continue;
                }
                D::Option(it) => ("Options", it.name.text.clone()),
                D::Setup(it) => {
                    ("Set-up", it.name.as_ref().map_or("setup".into(), |it| quoted(&it.text)))
                }
                D::Phase(it) => ("Phases", it.name.text.clone()),
                D::Action(it) if !it.is_part => ("Actions", quoted(&it.name.text)),
                D::Handler(it) => {
                    let word = if it.before { "before" } else { "on" };
                    let event = || format!("{word} {}", it.trigger.event.text);
                    ("Handlers", it.name.as_ref().map_or_else(event, |it| quoted(&it.text)))
                }
                D::Points(it) => ("Points", quoted(&it.name.text)),
                D::Ending(it) => ("Endings", quoted(&it.name.text)),
                D::Doctrine(it) => ("Doctrines", it.name.text.clone()),
                _ => continue,
            };
            match self.0.iter_mut().find(|(known, _)| *known == sort) {
                Some((_, names)) if names.contains(&name) => {}
                Some((_, names)) => names.push(name),
                None => self.0.push((sort, vec![name])),
            }
        }
    }

    fn as_comments(&self) -> String {
        let mut text = String::new();
        for (sort, names) in &self.0 {
            let mut line = format!("// {sort}:");
            for name in names {
                if line.chars().count() + name.chars().count() + 2 > LINE_WIDTH {
                    writeln!(text, "{}", std::mem::replace(&mut line, "//  ".to_owned())).ok();
                }
                write!(line, " {name},").ok();
            }
            writeln!(text, "{}", line.trim_end_matches(',')).ok();
        }
        text
    }
}
