//! The private messages of the set-up, which on a real table nobody would otherwise deliver.

use maud::{Markup, html};
use scn_ir::*;

use crate::layout::section;
use crate::sheet::{Audience, Sheet};

/// A `say` for some sides, that every game starts with in the same words.
pub struct Message {
    to: Vec<SideId>,
    secret: Option<SecretId>,
    words: String,
}

/// All of them, given the referee's sheet.
pub fn of_the_set_up(sheet: Sheet<'_>) -> Vec<Message> {
    let mut found = Vec::new();
    sheet.program.setup.iter().for_each(|block| gather(sheet.program, block, None, &mut found));
    found
}

/// `hearers` are those of the `secretly` block that this one is in.
fn gather(program: &KnownProgram, block: &Block, hearers: Option<&Expr>, found: &mut Vec<Message>) {
    let settle = |value: &Expr| program.settler().settle(value, &Vec::new());
    for stmt in block {
        match &stmt.act {
            Act::Quietly(body) => gather(program, body, hearers, found),
            Act::Secretly { to, body } => gather(program, body, Some(to), found),
            Act::If { branches, otherwise } => {
                let holds = |condition: &Expr| program.settler().number(condition);
                match branches.iter().find(|(condition, _)| holds(condition) != Some(0)) {
                    Some((condition, _)) if holds(condition).is_none() => {}
                    taken => gather(program, taken.map_or(otherwise, |it| &it.1), hearers, found),
                }
            }
            Act::Say { to, parts } => {
                let words = parts.iter().map(|part| match part {
                    TextPart::Words(words) => Some(words.clone()),
                    TextPart::Value(it) => Some(program.settled_in_words(&it.ty, &settle(it)?)),
                });
                let sides = to.as_ref().or(hearers).and_then(settle);
                if let (Some(sides), Some(words)) = (sides, words.collect()) {
                    let to = sides.items().iter().filter_map(|&it| it.try_into().ok().map(SideId));
                    let secret = program.secret_at(stmt.span);
                    found.push(Message { to: to.collect(), secret, words });
                }
            }
            _ => {}
        }
    }
}

pub fn for_reader(sheet: Sheet<'_>, messages: &[Message]) -> Markup {
    let clearance = sheet.program.clearance();
    let is_heard = |it: &&Message| clearance.is_among(&it.to) && clearance.admits(it.secret);
    let body = html! {
        @for message in messages.iter().filter(is_heard) {
            p {
                (message.words)
                @if sheet.audience == Audience::Referee { " " span.tag { (sheet.names(&message.to)) } }
            }
        }
    };
    section("Told in private at the start", body)
}
