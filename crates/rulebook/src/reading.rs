//! What one reader knows of the rules, and which of them are in play.

use scn_diagnostic::join_and;
use scn_ir::*;

use crate::book::{Entry, Paragraph};
use crate::survey::{About, Facts, Folder};

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub program: &'a KnownProgram,
    pub facts: &'a Facts,
}

impl<'a> Reading<'a> {
    /// Whether the reader knows it, and it is no bookkeeping.
    pub fn may_show(self, rule: RuleId) -> bool {
        self.program.knows(rule) && self.program[rule].is_listed
    }

    pub fn is_live(self, rule: RuleId) -> bool {
        self.facts.live.rules.contains(&rule)
    }

    pub fn shows(self, rule: RuleId) -> bool {
        self.may_show(rule) && self.is_live(rule)
    }

    /// A scenario's own field may be there only to be read by people. A pack's is for its rules.
    pub fn shows_field(self, id: FieldId) -> bool {
        let (field, live) = (&self.program[id], &self.facts.live);
        let is_own = || live.varied.contains(&id) && self.pack_of(field.rule).is_none();
        let is_read =
            [id].into_iter().chain(field.given).any(|it| self.is_live(self.program[it].rule));
        self.may_show(field.rule)
            && field.owner != Owner::Doctrine
            && (is_read || live.changed.contains(&id) || is_own())
    }

    /// The kinds of a class that are put in play themselves, and not only as parents or masks.
    pub fn kinds(self, class: KindClass) -> Vec<KindId> {
        let is_one =
            |id: &KindId| self.program[*id].class == class && self.may_show(self.program[*id].rule);
        self.facts.live.named.iter().copied().filter(is_one).collect()
    }

    pub fn has_words(self, rule: RuleId) -> bool {
        !self.program[rule].doc.is_empty()
    }

    pub fn folder(self) -> Folder<'a> {
        Folder::new(self.program, self.program.option_values(), &self.facts.live)
    }

    pub fn labeller(self, parameters: &'a [Parameter]) -> Labeller<'a> {
        Labeller { program: self.program, parameters }
    }

    pub fn rules(self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.program.rules.len()).map(RuleId::new)
    }

    /// Those of a class that is always in force.
    pub fn of_class(self, class: RuleClass) -> impl Iterator<Item = RuleId> + use<'a> {
        self.rules().filter(move |&rule| self.program[rule].class == class && self.may_show(rule))
    }

    pub fn text(self, rule: RuleId) -> Vec<Paragraph> {
        Paragraph::all_of(&self.program[rule].doc)
    }

    /// A rule's words on one line.
    pub fn line(self, rule: RuleId) -> String {
        self.text(rule).into_iter().map(|it| it.words).collect::<Vec<_>>().join(" ")
    }

    pub fn title(self, rule: RuleId) -> String {
        capitalised(self.program.title_of(rule))
    }

    pub fn entry(self, rule: RuleId, notes: impl IntoIterator<Item = String>) -> Entry {
        let secret = self.program[rule].secret.map(|it| self.knowers(&self.program[it].known_to));
        let notes = notes.into_iter().filter(|note| !note.is_empty()).map(|it| capitalised(&it));
        Entry {
            rule: Some(rule),
            title: self.title(rule),
            note: notes.collect::<Vec<_>>().join(" · "),
            text: self.text(rule),
            secret,
            ..Entry::default()
        }
    }

    /// The titles of those that take part, or that of their team.
    pub fn names(self, sides: &[SideId]) -> String {
        let present = |sides: &[SideId]| -> Vec<SideId> {
            self.facts.parties.iter().copied().filter(|side| sides.contains(side)).collect()
        };
        let sides = present(sides);
        match self.program.teams.iter().find(|team| present(&team.sides) == sides) {
            Some(team) if sides.len() > 1 => spaced(&team.name),
            _ => join_and(sides.iter().map(|&side| &self.program[side].title)),
        }
    }

    pub fn knowers(self, sides: &[SideId]) -> String {
        Some(self.names(sides)).filter(|it| !it.is_empty()).unwrap_or("the referee".to_owned())
    }

    /// The sides in a list, if they are the same in every game.
    pub fn sides(self, list: &Expr) -> Option<Vec<SideId>> {
        let settled = self.program.settler().settle(list, &Vec::new())?;
        Some(settled.items().iter().filter_map(|&it| it.try_into().ok().map(SideId)).collect())
    }

    /// The same, where the survey has asked the engine too.
    pub fn sides_for(self, about: About, list: &'a Expr) -> Option<Vec<SideId>> {
        let asked = || self.facts.answers.sides(about).filter(|_| self.understands([list]));
        self.sides(list).or_else(asked)
    }

    /// Every node of some expressions, and of the functions that they call.
    pub fn nodes(self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Node<'a>> {
        let (mut nodes, mut called) = (Vec::new(), std::collections::BTreeSet::new());
        exprs.into_iter().for_each(|expr| expr.walk(&mut |node| nodes.push(node)));
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            if let Node::Expr(Expr { op: Op::Call(function, _), .. }) = node
                && called.insert(*function)
            {
                self.program[*function].walk(&mut |node| nodes.push(node));
            }
            next += 1;
        }
        nodes
    }

    /// What is worked out from a secret rule would give that rule away.
    pub fn understands(self, exprs: impl IntoIterator<Item = &'a Expr>) -> bool {
        self.nodes(exprs).into_iter().all(|node| self.program.vocabulary().has_node(node))
    }

    /// A pack's parts are in a folder of its own name.
    pub fn pack_of(self, rule: RuleId) -> Option<&'a Pack> {
        let name = |file: u32| self.program.sources.get(file as usize).map(|it| it.name.as_str());
        let own = name(self.program[rule].span.file)?;
        self.program.packs.iter().find(|pack| {
            let stem = name(pack.file).and_then(|name| name.rsplit_once('.')).map(|it| it.0);
            let rest = stem.and_then(|stem| own.strip_prefix(stem));
            rest.is_some_and(|rest| rest.eq_ignore_ascii_case(".scn") || rest.starts_with('/'))
        })
    }
}
