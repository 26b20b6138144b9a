//! Places that score, of which there are several, so that a side may have to share its units out.

use std::ops::RangeInclusive;

use scn_ir::*;

use super::mentions::Mentions;
use super::setting::Setting;

/// More than so many are the ground itself.
const SEVERAL: RangeInclusive<usize> = 2..=12;
/// A friend who is so near a post on a table is taken to hold it.
const HOLDING: &str = "2in";

/// Those of a set of posts that no other unit of the side holds.
pub struct Vacancies {
    pub text: String,
    pub ty: Type,
    /// What one post is called.
    pub noun: String,
}

pub fn vacancies(setting: &Setting<'_>) -> Vec<Vacancies> {
    let (program, boards) = (setting.program, &setting.rules.boards);
    let mentions = Mentions::in_scoring(program, &|span| setting.knows_at(span));
    let near = if setting.is_on_table() { format!("within {HOLDING} of") } else { "at".to_owned() };
    let vacant = |posts: &str, ty: Type, noun: &str| Vacancies {
        text: format!("post in {posts} where no(units of actor {near} post where it != $)"),
        ty: ty.list(),
        noun: noun.to_owned(),
    };
    let (mut found, strays) = (Vec::new(), setting.survey.kinds.last());
    for (kind, _) in (0..).map(KindId).zip(&mentions.kinds).filter(|it| *it.1 > 0.0) {
        let (name, title) = (setting.kind_name(kind), &program[kind].title);
        if boards.iter().any(|board| SEVERAL.contains(&board.places_of(kind).len())) {
            found.push(vacant(name, Type::Place, title));
        } else if strays.is_some_and(|it| it.contains(&kind)) && setting.holds_on(kind).is_empty() {
            found.push(vacant(name, Type::Unit, title));
        }
    }
    let named = program.place_names.iter().zip(&mentions.places).filter(|it| *it.1 > 0.0);
    let named = Vec::from_iter(named.map(|it| it.0.as_str()));
    // Two are more often a home for each side.
    if named.len() > 2 && SEVERAL.contains(&named.len()) {
        found.push(vacant(&format!("[{}]", named.join(", ")), Type::Place, "objective"));
    }
    found
}
