//! Who a page is for, and so which of what its reader knows belongs on it.

use scn_diagnostic::join_and;
use scn_engine::View;
use scn_ir::*;
use scn_rulebook::{Book, Folder, Live, Survey};

use crate::changes::Changes;
use crate::code;
use crate::supply::{Piece, Supply};

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    Player,
    Referee,
}

/// What one reader knows before play.
pub struct Papers {
    program: KnownProgram,
    book: Book,
    pieces: Vec<Piece>,
}

impl Papers {
    pub fn of(setting: &Setting<'_>, mut clearance: Clearance, first_side: Option<SideId>) -> Self {
        let pieces = setting.supply.pieces(&setting.survey.known_to(clearance.clone()), first_side);
        // A player knows the secret values of later units too, as well as of the first ones.
        let own =
            pieces.iter().filter(|it| it.side.is_some_and(|it| clearance.sides.contains(&it)));
        clearance.own_kinds.extend(own.map(|piece| piece.kind));
        let program = setting.survey.known_to(clearance);
        let book = Book::of(setting.survey, &program);
        Self { program, book, pieces }
    }
}

/// What holds for every reader.
pub struct Setting<'a> {
    survey: &'a Survey,
    supply: Supply,
    changes: Changes,
}

impl<'a> Setting<'a> {
    pub fn of(survey: &'a Survey) -> Self {
        let (rules, live) = (survey.rules(), &survey.facts.live);
        let changes = Changes::of(rules, live);
        Self { survey, supply: Supply::of(rules, live), changes }
    }
}

/// The common pages show what everyone knows. Any other shows only what its reader knows besides.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub program: &'a KnownProgram,
    pub book: &'a Book,
    pub audience: Audience,
    pub live: &'a Live,
    pub changes: &'a Changes,
    pieces: &'a [Piece],
    setting: &'a Setting<'a>,
    everyone: &'a Papers,
}

impl<'a> Sheet<'a> {
    pub fn for_everyone(setting: &'a Setting<'a>, everyone: &'a Papers) -> Self {
        let (Papers { program, book, pieces }, audience) = (everyone, Audience::Everyone);
        let (live, changes) = (&setting.survey.facts.live, &setting.changes);
        Self { program, book, audience, live, changes, pieces, setting, everyone }
    }

    /// The sheet of a reader who knows more.
    pub fn for_reader(self, papers: &'a Papers) -> Self {
        let is_referee = papers.program.clearance().is_referee;
        let audience = if is_referee { Audience::Referee } else { Audience::Player };
        let Papers { program, book, pieces } = papers;
        Self { program, book, pieces, audience, ..self }
    }

    /// The common pages.
    pub fn common(self) -> Self {
        Self::for_everyone(self.setting, self.everyone)
    }

    pub fn folder(self) -> Folder<'a> {
        Folder::new(self.program, self.program.option_values(), self.live)
    }

    pub fn is_live(self, rule: RuleId) -> bool {
        self.live.rules.contains(&rule)
    }

    /// The sides and seats that take part.
    pub fn parties(self) -> impl Iterator<Item = SideId> + use<'a> {
        self.setting.survey.facts.parties.iter().copied()
    }

    /// Those of them that can have units.
    pub fn sides(self) -> impl Iterator<Item = SideId> + use<'a> {
        self.parties().filter(move |&side| self.program[side].role != SideRole::Seat)
    }

    pub fn side_title(self, side: Option<SideId>) -> &'a str {
        side.map_or("No side", |side| &self.program[side].title)
    }

    /// The titles of those that take part, as one phrase.
    pub fn names(self, sides: &[SideId]) -> String {
        let present = self.parties().filter(|side| sides.contains(side));
        let titles: Vec<_> = present.map(|side| &self.program[side].title).collect();
        if titles.is_empty() { "Referee only".to_owned() } else { join_and(titles) }
    }

    /// A spectator's view, with the sides but no map and no units.
    pub fn bare_view(self) -> &'a View {
        &self.setting.survey.facts.bare_view
    }

    /// The most units that a side can start with, if that would tell of none that its reader does
    /// not know.
    pub fn largest_force(self, side: Option<SideId>) -> Option<usize> {
        self.setting.supply.largest_force(side, self.pieces)
    }

    /// Whether units or places of a kind have a field, whether or not its reader knows its value.
    pub fn has_field(self, kind: KindId, field: FieldId) -> bool {
        let mut parts = self.program[kind].lineage.iter().flat_map(|&it| self.known_parts(it));
        parts.any(|part| part.fields.contains(&field))
    }

    /// Whether a rule can change a field of the places that have an entry of a legend.
    pub fn changes_at(self, entry: &LegendEntry, field: FieldId) -> bool {
        self.has_field(entry.terrain, field) && self.changes.reaches(field, entry.name)
    }

    /// Whether a field says that a counter shows its reduced side.
    pub fn turns_counters_over(self, field: FieldId) -> bool {
        let parts = self.live.kinds.iter().flat_map(|&kind| &self.program[kind].lineage);
        let mut parts = parts.flat_map(|&kind| self.known_parts(kind));
        parts.any(|part| part.counter.iter().flat_map(|it| it.reduced).any(|it| it.field == field))
    }

    fn known_parts(self, kind: KindId) -> impl Iterator<Item = &'a KindPart> {
        let parts = self.setting.survey.rules().program[kind].parts.iter();
        parts.filter(move |part| self.program.clearance().admits(part.secret))
    }

    /// Whether something that its reader knows belongs here rather than on the common pages.
    pub fn is_place_for(self, is_secret: bool) -> bool {
        is_secret != (self.audience == Audience::Everyone)
    }

    /// Whether a rule is one that its reader knows, and is meant to read.
    pub fn lists(self, rule: RuleId) -> bool {
        self.program.knows(rule) && self.program[rule].is_listed && self.is_live(rule)
    }

    /// Whether its rulebook has a field or a variable. Any other is bookkeeping, or out of play.
    pub fn shows_field(self, field: FieldId) -> bool {
        self.book.terms.iter().any(|term| term.field == field)
    }

    /// Whether units of one kind can differ in a field, or change in it.
    pub fn varies(self, kind: KindId, field: FieldId) -> bool {
        self.changes.in_play.contains(&field) || self.is_given(kind, field)
    }

    /// Whether a rule may give each new unit of a kind its own value for a field.
    pub fn is_given(self, kind: KindId, field: FieldId) -> bool {
        self.changes.given.contains(&field) && self.setting.supply.is_passed_about(kind)
    }

    /// Whether it is a kind of unit that its reader can meet.
    pub fn shows_kind(self, id: KindId) -> bool {
        let kind = &self.program[id];
        let is_only_a_mask = kind.mask == Some(id)
            && self.live.kinds.iter().any(|&it| it != id && self.program.is_a(it, id))
            && !self.setting.supply.has(id);
        kind.class == KindClass::Unit && self.lists(kind.rule) && !is_only_a_mask
    }

    /// The kinds of unit that its reader is shown, but has no counters for.
    pub fn uncounted_kinds(self) -> Vec<KindId> {
        let is_uncounted = |id: &KindId| {
            self.shows_kind(*id)
                && self.pieces.iter().all(|piece| piece.kind != *id)
                && (self.program[*id].is_concealed() || self.setting.supply.has(*id))
        };
        self.live.kinds.iter().copied().filter(is_uncounted).collect()
    }

    /// All the counters that its reader knows of.
    pub fn known_pieces(self) -> &'a [Piece] {
        self.pieces
    }

    /// The counters that belong here.
    pub fn pieces(self) -> Vec<&'a Piece> {
        let is_common = |piece: &Piece| self.everyone.pieces.iter().any(|it| it.looks_like(piece));
        self.pieces.iter().filter(|piece| self.is_place_for(!is_common(piece))).collect()
    }

    /// The code that its reader may read, and that can run with these options.
    pub fn code(self) -> Vec<Node<'a>> {
        code::in_game(self.program, self.program.option_values(), self.live)
    }

    pub fn briefs(self) -> impl Iterator<Item = &'a Brief> {
        self.program.briefs.iter().filter(move |Brief { to, secret, .. }| {
            to.iter().all(|to| self.parties().any(|side| to.contains(&side)))
                && self.is_place_for(to.is_some() || secret.is_some())
        })
    }

    /// The maps that its reader knows, and that a game can be played on.
    pub fn maps(self) -> impl Iterator<Item = (MapId, &'a Map)> {
        let maps = (0..).map(MapId).zip(&self.program.maps);
        maps.filter(move |(_, map)| self.program.knows(map.rule) && self.is_live(map.rule))
    }
}
