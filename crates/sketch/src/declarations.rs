//! New terrains, and new values for options.

use scn_diagnostic::Span;
use scn_ir::Program;
use scn_syntax::{Node, Parsed, Rule};

use crate::sheet::is_own;
use crate::text::{child, line_after};
use crate::{Edit, Refusal, Sheet, grid};

/// On a grid it inherits from the commonest terrain, so that the rules find the fields that they read.
pub fn terrain(sheet: &Sheet<'_>, title: &str, look: &str) -> Result<Vec<Edit>, Refusal> {
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let capital = |word: &&str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let (name, program) = (words.iter().map(capital).collect::<String>(), sheet.program);
    if !name.starts_with(char::is_alphabetic) {
        return Err("A terrain's name starts with a letter.".to_owned());
    }
    if program.rules.iter().any(|rule| rule.name == name) || program.place_names.contains(&name) {
        return Err(format!("Something is called {name} already."));
    }
    let parent = grid::commonest(sheet).map(|it| program.name(program[it.terrain].rule));
    let parent = parent.map_or(String::new(), |parent| format!(": {parent}"));
    let title = words.join(" ").to_lowercase();
    let line = format!("terrain {name} \"{title}\"{parent} {{ drawn as {look} }}");
    let map = sheet.map_node()?;
    let is_beside = |kind: &Node<'_>| {
        child(*kind, Rule::k_terrain).is_some()
            && kind.span().file == map.span().file
            && kind.parent().and_then(Node::parent).is_some_and(|it| it.parent().is_none())
    };
    Ok(vec![match sheet.nodes(Rule::kind).filter(is_beside).last() {
        Some(last) => line_after(last, &line),
        None => Edit::before(map.parent().unwrap_or(map).span(), format!("{line}\n\n")),
    }])
}

/// Makes a value the option's own. One that a bundled file declares is overridden at the end of the
/// scenario.
pub fn set_option(program: &Program, name: &str, value: &str) -> Option<Edit> {
    let mut sources: Vec<_> = (0..).zip(&program.sources).collect();
    sources.retain(|(_, source)| source.form.is_rules() && source.text.contains(name));
    sources.sort_by_key(|(_, source)| !is_own(source));
    sources.into_iter().find_map(|(file, source)| {
        let tree = Parsed::new(&source.text, file).tree;
        let is_it = |node: &Node<'_>| {
            node.rule() == Rule::option
                && child(*node, Rule::name).is_some_and(|it| it.text() == name)
        };
        let option = tree.nodes().find(is_it)?;
        let old = option.children().last()?;
        if is_own(source) {
            return Some(Edit::new(old.span(), value));
        }
        let (head, own) =
            (&source.text[option.range().start..old.range().start], &program.sources[0].text);
        let gap = if own.ends_with('\n') { "\n" } else { "\n\n" };
        Some(Edit::new(
            Span::new(0, own.len(), own.len()),
            format!("{gap}override {head}{value}\n"),
        ))
    })
}
