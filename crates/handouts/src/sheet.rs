//! Who a page is for, and so which of what its reader knows belongs on it.

use scn_ir::*;

use crate::survey::{Facts, Folder, Forces, Papers, Piece};

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    Player,
    Referee,
}

/// The common pages show what everyone knows. Any other shows only what its reader knows besides.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub program: &'a KnownProgram,
    pub forces: &'a Forces,
    pub pieces: &'a [Piece],
    pub audience: Audience,
    pub facts: &'a Facts,
    everyone: &'a Papers,
}

impl<'a> Sheet<'a> {
    pub fn for_everyone(facts: &'a Facts, everyone: &'a Papers) -> Self {
        let Papers { program, forces, pieces } = everyone;
        Self { program, forces, pieces, audience: Audience::Everyone, facts, everyone }
    }

    /// The sheet of a reader who knows more.
    pub fn for_reader(self, papers: &'a Papers) -> Self {
        let is_referee = papers.program.clearance().is_referee;
        let audience = if is_referee { Audience::Referee } else { Audience::Player };
        let Papers { program, forces, pieces } = papers;
        Self { program, forces, pieces, audience, ..self }
    }

    /// The common pages.
    pub fn common(self) -> Self {
        Self::for_everyone(self.facts, self.everyone)
    }

    pub fn folder(self) -> Folder<'a> {
        Folder::new(self.program, self.program.option_values(), &self.facts.live)
    }

    pub fn is_live(self, rule: RuleId) -> bool {
        self.facts.live.rules.contains(&rule)
    }

    /// The sides and seats that take part.
    pub fn parties(self) -> impl Iterator<Item = SideId> + use<'a> {
        self.facts.parties.iter().copied()
    }

    /// The titles of those that take part.
    pub fn titles(self, sides: &[SideId]) -> Vec<String> {
        let present = self.parties().filter(|side| sides.contains(side));
        present.map(|side| self.program[side].title.clone()).collect()
    }

    pub fn knows(self, rule: RuleId) -> bool {
        self.program.knows(rule)
    }

    pub fn knows_all(self, expr: &Expr) -> bool {
        self.program.vocabulary().has_all(expr)
    }

    /// Whether something that its reader knows belongs here rather than on the common pages.
    pub fn is_place_for(self, is_secret: bool) -> bool {
        is_secret != (self.audience == Audience::Everyone)
    }

    pub fn could_show(self, rule: RuleId) -> bool {
        self.knows(rule) && self.is_place_for(!self.common().knows(rule))
    }

    pub fn shows(self, rule: RuleId) -> bool {
        self.is_live(rule) && self.could_show(rule)
    }

    /// The rules of one class that belong here, for the classes that are always in force.
    pub fn rules_of(self, class: RuleClass) -> impl Iterator<Item = &'a Rule> {
        let all = (0..self.program.rules.len()).map(RuleId::new);
        let own = all.filter(move |&id| self.program[id].class == class && self.could_show(id));
        own.map(move |id| &self.program[id])
    }

    pub fn briefs(self) -> impl Iterator<Item = &'a Brief> {
        self.program.briefs.iter().filter(move |Brief { to, secret, .. }| {
            to.iter().all(|to| !self.titles(to).is_empty())
                && self.is_place_for(to.is_some() || secret.is_some())
        })
    }
}
