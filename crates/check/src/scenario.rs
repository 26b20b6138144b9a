//! The scenario that is being checked.

use std::collections::BTreeSet;

use scn_diagnostic::Span;
use scn_ir::*;

use crate::values::Values;

pub struct Scenario<'a> {
    pub program: &'a Program,
    pub analysis: Analysis,
    own_files: &'a BTreeSet<u32>,
    /// By kind: itself and all that inherit from it.
    families: Vec<Values>,
    /// By kind: the kinds whose units are of it, or pass for it while masked.
    lookalikes: Vec<Values>,
    /// By event.
    pub handlers: Vec<Vec<&'a Handler>>,
    /// By phase: the actions that can be offered in it.
    pub actions: Vec<Vec<ActionId>>,
}

impl<'a> Scenario<'a> {
    pub fn new(program: &'a Program, own_files: &'a BTreeSet<u32>) -> Self {
        let mut families = vec![Vec::new(); program.kinds.len()];
        let mut lookalikes = families.clone();
        for (index, kind) in program.kinds.iter().enumerate() {
            for ancestor in &kind.lineage {
                families[ancestor.index()].push(index as i64);
            }
            let mask = kind.mask.iter().flat_map(|&mask| &program[mask].lineage);
            for ancestor in kind.lineage.iter().chain(mask) {
                lookalikes[ancestor.index()].push(index as i64);
            }
        }
        let sets = |lists: Vec<Vec<i64>>| {
            lists.into_iter().map(|kinds| Values::from_iter(kinds).roughly()).collect()
        };
        let mut handlers = vec![Vec::new(); program.events.len()];
        program.handlers.iter().for_each(|handler| handlers[handler.event.index()].push(handler));
        let mut actions = vec![Vec::new(); program.phases.len()];
        for (id, action) in (0..).map(ActionId).zip(&program.actions) {
            match action.phases.is_empty() {
                true => actions.iter_mut().for_each(|offered| offered.push(id)),
                false => action.phases.iter().for_each(|phase| actions[phase.index()].push(id)),
            }
        }
        let (families, lookalikes) = (sets(families), sets(lookalikes));
        Self {
            program,
            analysis: Analysis::of(program),
            own_files,
            families,
            lookalikes,
            handlers,
            actions,
        }
    }

    /// False for a pack that is checked by itself, and for a compiled file.
    pub fn has_own_files(&self) -> bool {
        !self.own_files.is_empty()
    }

    /// Whether this was written for the scenario, and not in a pack.
    pub fn owns(&self, span: Span) -> bool {
        self.own_files.contains(&span.file) && span != Span::default()
    }

    pub fn span(&self, rule: RuleId) -> Span {
        self.program[rule].span
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.program.sources.get(span.file as usize).map_or("", |source| source.slice(span))
    }

    /// All the statements that a handler may run.
    pub fn statements(&self, handler: &'a Handler) -> Vec<&'a Stmt> {
        match &handler.reaction {
            Reaction::Block(block) => block.iter().collect(),
            Reaction::RandomEvent(table) => table.rows.iter().flat_map(|row| &row.result).collect(),
            Reaction::Interrupt(action) => self.program[*action].body.iter().collect(),
            Reaction::Points { .. } => Vec::new(),
        }
    }

    /// What some statements use or set off, themselves or through the functions that they call.
    pub fn links(&self, block: impl IntoIterator<Item = &'a Stmt>) -> impl Iterator<Item = Link> {
        self.analysis.links(self.program, block).into_iter().map(|(link, _)| link)
    }

    pub fn family(&self, kind: KindId) -> &Values {
        &self.families[kind.index()]
    }

    pub fn lookalikes(&self, kind: KindId) -> &Values {
        &self.lookalikes[kind.index()]
    }

    pub fn kinds(&self, kinds: &Values) -> impl Iterator<Item = KindId> {
        kinds.indexes(self.program.kinds.len()).map(KindId::new)
    }

    pub fn sides(&self, sides: &Values) -> impl Iterator<Item = SideId> {
        sides.indexes(self.program.sides.len()).map(SideId::new)
    }

    /// The kinds that a selection of one kind may hold.
    pub fn units(&self, kind: Option<KindId>) -> Values {
        let all = || Values::between(0, self.program.kinds.len() as i64 - 1).roughly();
        kind.map_or_else(all, |kind| self.lookalikes(kind).clone())
    }

    /// The kinds for which `is KIND` may come out so, to the referee or to a seat.
    pub fn kinds_where(&self, kinds: &Values, kind: KindId, holds: bool) -> Values {
        if holds {
            return kinds.and(self.lookalikes(kind));
        }
        let family = kinds.and(self.family(kind));
        let plain = self.kinds(&family).filter(|&id| self.program[id].mask.is_none());
        kinds.without(&plain.map(|id| i64::from(id.0)).collect())
    }

    /// A bit for each of these sides.
    pub fn bits(&self, sides: &Values) -> u32 {
        self.sides(sides).fold(0, |all, side| all | 1 << side.0)
    }

    pub fn kind_name(&self, kind: KindId) -> &'a str {
        self.program.name(self.program[kind].rule)
    }

    /// The side whose seat runs this one as the game starts.
    pub fn seat_of(&self, side: SideId, options: &[i64]) -> SideId {
        let SideRole::PlayedBy(seat) = &self.program[side].role else { return side };
        let seat = self.program.constant(seat, options).filter(|&seat| seat != NONE);
        seat.map_or(side, |seat| SideId(seat as u32))
    }
}
