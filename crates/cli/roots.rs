//! From the paths given to `check` and `test`, to the files that are compiled.

use std::path::Path;

use crate::Error;
use crate::internal::{Files, error_about, locate, open_compiled, parts};
use scn_compile::{Compilation, Loader as _, Request, has_heading, owner_of, source_stem};
use scn_diagnostic::Code;

/// A compiled scenario or pack.
pub struct Root {
    pub compilation: Compilation,
    /// The files of it that were asked for, or none if all were.
    pub asked: Option<Vec<String>>,
}

pub fn compile_all(paths: &[String]) -> Result<Vec<Root>, Error> {
    let mut owners: Vec<(String, Vec<String>)> = Vec::new();
    for file in files(paths)? {
        let owner = owner_of(&file, &Files);
        match owners.iter_mut().find(|(known, _)| *known == owner) {
            Some((_, files)) => files.push(file),
            None => owners.push((owner, vec![file])),
        }
    }
    let mut roots = Vec::new();
    let mut unused = Vec::new();
    for (owner, files) in owners {
        let compilation = compile(&owner);
        unused.extend(
            files
                .iter()
                .filter(|file| !has_source(&compilation, file) && compilation.program.is_some())
                .cloned(),
        );
        roots.push(Root { compilation, asked: (!files.contains(&owner)).then_some(files) });
    }
    // A part with no owner of its own may still be used by one of the others.
    let used_elsewhere = |roots: &[Root], file: &str| {
        roots
            .iter()
            .any(|root| root.compilation.sources.iter().skip(1).any(|source| source.name == file))
    };
    let is_stray_part = |root: &Root| {
        root.compilation
            .sources
            .first()
            .is_some_and(|first| !has_heading(&first.text) && used_elsewhere(&roots, &first.name))
    };
    let strays: Vec<bool> = roots.iter().map(is_stray_part).collect();
    let mut roots: Vec<Root> =
        roots.into_iter().zip(strays).filter(|(_, stray)| !stray).map(|(root, _)| root).collect();
    roots.extend(unused.iter().map(|file| Root { compilation: compile(file), asked: None }));
    Ok(roots)
}

fn has_source(compilation: &Compilation, file: &str) -> bool {
    compilation.sources.iter().any(|source| source.name == file)
}

/// A file with its tests, or a compiled file.
pub fn compile(entry: &str) -> Compilation {
    match Files.read(entry) {
        Ok(Some(text)) if scn_ir::is_compiled(&text) => match open_compiled(&text, None) {
            Ok((program, _)) => Compilation {
                sources: program.sources.clone(),
                program: Some(program),
                ..Compilation::default()
            },
            Err(error) => {
                let (diagnostics, sources) = parts(&error);
                let (diagnostics, sources) = (diagnostics.to_vec(), sources.to_vec());
                Compilation { diagnostics, sources, ..Compilation::default() }
            }
        },
        _ => scn_compile::compile(
            Request { entry: Some(entry), with_tests: true, ..Request::default() },
            &Files,
        ),
    }
}

/// The files that these paths stand for.
pub fn files(paths: &[String]) -> Result<Vec<String>, Error> {
    let mut files = Vec::new();
    for path in paths {
        if !Path::new(path).is_dir() {
            files.push(locate(path)?);
            continue;
        }
        let before = files.len();
        walk(path.replace(std::path::MAIN_SEPARATOR, "/").trim_end_matches('/'), &mut files);
        if files.len() == before {
            return Err(error_about(Code::Unreadable, format!("there is no .scn file in {path}")));
        }
    }
    Ok(files)
}

/// Hidden folders and links to folders are passed over.
fn walk(folder: &str, files: &mut Vec<String>) {
    let mut names = Files.list(&format!("{folder}/"));
    names.sort();
    for name in names.iter().filter(|name| !name.starts_with('.')) {
        let path = format!("{folder}/{name}");
        if Path::new(&path).is_dir() && !Path::new(&path).is_symlink() {
            walk(&path, files);
        } else if source_stem(name).is_some() {
            files.push(path);
        }
    }
}
