//! How much each name seems to matter, from where the rules mention it.

use std::collections::BTreeMap;

use scn_diagnostic::Span;
use scn_ir::*;

use super::lines::Beyond;

const VICTORY: f32 = 3.0;
const REQUIREMENT: f32 = 2.6;
const PLAY: f32 = 1.2;
const SETUP: f32 = 0.4;
/// What a mention keeps of its weight through a call.
const CALLED: f32 = 0.85;

/// Zero is for what only doctrines, tests and unknown secrets mention.
#[derive(Default)]
pub struct Mentions {
    pub kinds: Vec<f32>,
    pub fields: Vec<f32>,
    pub functions: Vec<f32>,
    pub places: Vec<f32>,
    /// Cells, edges and points that are written out, by their text.
    pub sites: BTreeMap<String, (Type, f32)>,
    pub lines: BTreeMap<Beyond, f32>,
}

impl Mentions {
    pub fn of(program: &Program, knows: &dyn Fn(Span) -> bool) -> Self {
        let mut reader = Reader::new(program, knows);
        reader.victory();
        reader.play();
        reader.mentions
    }

    /// Only those of the victory rules, and of triggers and phases that give points.
    pub fn in_scoring(program: &Program, knows: &dyn Fn(Span) -> bool) -> Self {
        let mut reader = Reader::new(program, knows);
        reader.victory();
        let triggers = program.handlers.iter().filter_map(|handler| match &handler.reaction {
            Reaction::Block(block) => Some((handler.when.as_ref(), block)),
            _ => None,
        });
        let rules = triggers.chain(program.phases.iter().map(|phase| (None, &phase.body)));
        rules.filter(|it| is_decisive(it.1)).for_each(|(when, block)| reader.rule(when, block));
        reader.mentions
    }
}

struct Reader<'a> {
    program: &'a Program,
    knows: &'a dyn Fn(Span) -> bool,
    mentions: Mentions,
}

impl<'a> Reader<'a> {
    fn new(program: &'a Program, knows: &'a dyn Fn(Span) -> bool) -> Self {
        let mentions = Mentions {
            kinds: vec![0.0; program.kinds.len()],
            fields: vec![0.0; program.fields.len()],
            functions: vec![0.0; program.functions.len()],
            places: vec![0.0; program.place_names.len()],
            ..Mentions::default()
        };
        Self { program, knows, mentions }
    }

    fn victory(&mut self) {
        let program = self.program;
        self.exprs(program.endings.iter().flat_map(|it| it.when.iter().chain(&it.won_by)), VICTORY);
        self.exprs(
            program.grades.iter().flat_map(|it| &it.table.by).chain(&program.winner),
            VICTORY,
        );
        for handler in &program.handlers {
            let Reaction::Points { table, .. } = &handler.reaction else { continue };
            self.exprs(handler.when.iter().chain(&table.by), VICTORY);
            for row in table.rows.iter().filter(|row| (self.knows)(row.result.points.span)) {
                // What a secret row gives is not known to all, and so not what it is given for.
                let weight = if row.result.secret_to.is_some() { PLAY } else { VICTORY };
                self.exprs(row.when.iter().chain([&row.result.points]), weight);
                for pattern in &row.patterns {
                    if let Pattern::Kind(kind) = pattern {
                        raise(&mut self.mentions.kinds[kind.index()], weight * CALLED);
                    }
                }
            }
        }
    }

    fn play(&mut self) {
        let program = self.program;
        for clause in program.actions.iter().flat_map(|action| &action.offer) {
            match clause {
                Clause::Requires { condition, .. } => self.exprs([condition], REQUIREMENT),
                Clause::Let(_, value) => self.exprs([value], PLAY),
                Clause::Pick(pick) => {
                    self.exprs(pick.valid.iter().chain([&pick.candidates]), REQUIREMENT * CALLED)
                }
            }
        }
        for handler in &program.handlers {
            match &handler.reaction {
                Reaction::Block(block) => self.rule(handler.when.as_ref(), block),
                Reaction::RandomEvent(table) => {
                    table.rows.iter().for_each(|it| self.rule(None, &it.result))
                }
                Reaction::Interrupt(_) | Reaction::Points { .. } => {}
            }
        }
        let blocks = (program.actions.iter().map(|action| &action.body))
            .chain(program.events.iter().map(|event| &event.body))
            .chain(program.timers.iter().map(|timer| &timer.closure.body))
            .chain(program.phases.iter().map(|phase| &phase.body));
        blocks.for_each(|block| self.rule(None, block));
        self.exprs(program.modifiers.iter().flat_map(|modifier| &modifier.when), PLAY);
        self.exprs(program.movements.iter().map(|movement| &movement.cost), SETUP);
        program.setup.iter().for_each(|block| self.block(block, SETUP));
    }

    fn rule(&mut self, when: Option<&'a Expr>, block: &'a Block) {
        let weight = if is_decisive(block) { REQUIREMENT } else { PLAY };
        self.exprs(when, weight);
        self.block(block, weight);
    }

    fn block(&mut self, block: &'a Block, weight: f32) {
        block.iter().for_each(|stmt| stmt.walk(&mut |node| self.note(node, weight)));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>, weight: f32) {
        exprs.into_iter().for_each(|expr| expr.walk(&mut |node| self.note(node, weight)));
    }

    fn note(&mut self, node: Node<'a>, weight: f32) {
        let (program, mentions) = (self.program, &mut self.mentions);
        let Node::Expr(expr) = node else { return };
        if !(self.knows)(expr.span) {
            return;
        }
        // What only these sides are told is most likely what the game is about for them.
        let is_secret = program.secret_at(expr.span).is_some() && !matches!(expr.op, Op::Call(..));
        let weight = if is_secret { 1.3 * weight } else { weight };
        let is_fixed = |parts: &[Expr]| parts.iter().all(|it| matches!(it.op, Op::Const(_)));
        let mut site = || {
            let entry = mentions.sites.entry(program.source_words(expr.span));
            raise(&mut entry.or_insert((expr.ty.clone(), 0.0)).1, weight);
        };
        match &expr.op {
            Op::Coordinate(_) | Op::Builtin(Builtin::Region(_), _) => site(),
            Op::Builtin(Builtin::Edge | Builtin::Table(Geometry::Point), parts)
                if is_fixed(parts) =>
            {
                site()
            }
            // Few rules have reason to ask, so wherever one does it is likely to matter.
            Op::Compare(..) if weight > SETUP => {
                if let Some(line) = Beyond::of(program, expr) {
                    raise(mentions.lines.entry(line).or_default(), weight.max(VICTORY));
                }
            }
            Op::NamedPlace(place) => raise(&mut mentions.places[place.index()], weight),
            Op::Is(_, kind) => raise(&mut mentions.kinds[kind.index()], weight * CALLED),
            Op::Field(Slot { field, .. })
            | Op::Unmodified(Slot { field, .. })
            | Op::KindValue(field, _) => raise(&mut mentions.fields[field.index()], weight),
            Op::Select(selection) => {
                let kind = match &selection.source {
                    Source::Units(units) => units.kind,
                    Source::Places(kind) => *kind,
                    Source::Range(_) | Source::List(_) => None,
                };
                kind.into_iter().for_each(|kind| raise(&mut mentions.kinds[kind.index()], weight));
            }
            Op::Call(function, _) if mentions.functions[function.index()] < weight => {
                mentions.functions[function.index()] = weight;
                program[*function].walk(&mut |node| self.note(node, weight * CALLED));
            }
            _ => {}
        }
    }
}

/// Whether it gives points or ends the game.
fn is_decisive(block: &Block) -> bool {
    let mut is_found = false;
    let mut look = |node| {
        is_found |= matches!(node, Node::Stmt(Stmt { act: Act::Award { .. } | Act::End(_), .. }));
    };
    block.iter().for_each(|stmt| stmt.walk(&mut look));
    is_found
}

/// The weightiest mention counts, and each of the others adds a little.
fn raise(total: &mut f32, weight: f32) {
    *total = (total.max(weight) + 0.02 * total.min(weight)).min(VICTORY + 1.0);
}
