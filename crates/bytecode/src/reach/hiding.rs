//! Which units can be out of a seat's sight without its having seen them go.

use rustc_hash::{FxHashMap, FxHashSet};
use scn_diagnostic::Span;
use scn_ir::*;

use crate::instr::{Change, Instr};
use crate::rules::{Hiding, Rules};

/// Code that runs in one go, with all that it calls, raises and plays.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stretch {
    Setup,
    Turn,
    Function(FunctionId),
    /// With its handlers.
    Event(EventId),
    Phase(PhaseId),
    Action(usize),
}

impl Rules {
    pub fn hiding(&self) -> &Hiding {
        self.hiding.get_or_init(|| Hiding::of(self))
    }
}

impl Hiding {
    fn of(rules: &Rules) -> Self {
        let program = &*rules.program;
        if !rules.analysis.conceals_units() {
            return Self::default();
        }
        // Only what a game can reach under these options counts.
        let sites: FxHashSet<Span> = (rules.reachable().into_iter())
            .filter(|&pc| {
                matches!(
                    rules.code.packets[pc].instr,
                    Instr::Create { .. } | Instr::Change(Change::Conceal { wholly: true, .. })
                )
            })
            .map(|pc| rules.code.source_map.packets[pc].span)
            .collect();
        let mut callers = FxHashMap::<Stretch, Vec<Stretch>>::default();
        let (mut creating, mut hiding) = (Vec::new(), Vec::new());
        let (mut named, mut never_created) = (FxHashSet::default(), None);
        walk_stretches(rules, &mut |stretch, node| {
            let callee = match rules.analysis.link(program, node) {
                Some(Link::Calls(id)) => Some(Stretch::Function(id)),
                Some(Link::Raises(id)) => Some(Stretch::Event(id)),
                Some(Link::Plays(id)) => Some(Stretch::Phase(id)),
                _ => None,
            };
            callee.into_iter().for_each(|it| callers.entry(it).or_default().push(stretch));
            match node {
                Node::Expr(Expr { op: Op::Create(_), span, .. }) if sites.contains(span) => {
                    creating.push(stretch)
                }
                Node::Expr(Expr { op: Op::Create(parts), .. }) => {
                    never_created = Some(parts[0].span)
                }
                Node::Stmt(Stmt { act: Act::Hide(Secreted::Unit(_)), span })
                    if sites.contains(span) =>
                {
                    hiding.push(stretch)
                }
                _ if never_created != Some(node.span()) => named.extend(kind_named(node)),
                _ => {}
            }
        });
        let phases = program.turn.iter().map(|call| Stretch::Phase(call.phase));
        let events = [Happening::TurnStart, Happening::TurnEnd].map(|it| Stretch::Event(it.id()));
        phases.chain(events).for_each(|it| callers.entry(it).or_default().push(Stretch::Turn));

        named.extend(kinds_in_data(program));
        let can_appear = |kind: &KindId| named.contains(kind) || lets_players_name_kinds(program);
        let kinds = (0..program.kinds.len()).map(KindId::new);
        let [creating, hiding] = [creating, hiding].map(|it| with_callers(it, &callers));
        Self {
            kinds: kinds.filter(|&kind| program[kind].starts_hidden).filter(can_appear).collect(),
            takes_newcomers: !creating.is_disjoint(&hiding),
        }
    }
}

fn with_callers(
    mut waiting: Vec<Stretch>,
    callers: &FxHashMap<Stretch, Vec<Stretch>>,
) -> FxHashSet<Stretch> {
    let mut found = FxHashSet::default();
    while let Some(stretch) = waiting.pop() {
        if found.insert(stretch) {
            waiting.extend(callers.get(&stretch).into_iter().flatten());
        }
    }
    found
}

/// Visits the code that can change a game, without the actions that are never on offer.
fn walk_stretches<'a>(rules: &'a Rules, visit: &mut dyn FnMut(Stretch, Node<'a>)) {
    let (program, live) = (&*rules.program, rules.live_rules());
    let mut blocks: Vec<(Stretch, &Block)> = Vec::new();
    blocks.extend(program.setup.iter().map(|block| (Stretch::Setup, block)));
    blocks.extend(program.timers.iter().map(|timer| (Stretch::Turn, &timer.closure.body)));
    blocks
        .extend((0..).zip(&program.events).map(|(id, it)| (Stretch::Event(EventId(id)), &it.body)));
    blocks
        .extend((0..).zip(&program.phases).map(|(id, it)| (Stretch::Phase(PhaseId(id)), &it.body)));
    for handler in &program.handlers {
        blocks.extend(handler.blocks().map(|block| (Stretch::Event(handler.event), block)));
    }
    for (id, action) in program.actions.iter().enumerate().filter(|it| live.contains(&it.1.rule)) {
        blocks.push((Stretch::Action(id), &action.body));
        for clause in &action.offer {
            if let Clause::Let(_, value) | Clause::Pick(Pick { candidates: value, .. }) = clause {
                value.walk(&mut |node| visit(Stretch::Action(id), node));
            }
        }
    }
    for (stretch, block) in blocks {
        block.iter().for_each(|stmt| stmt.walk(&mut |node| visit(stretch, node)));
    }
    for (id, function) in (0..).zip(&program.functions) {
        function.walk(&mut |node| visit(Stretch::Function(FunctionId(id)), node));
    }
}

fn kind_named(node: Node<'_>) -> Option<KindId> {
    let Node::Expr(Expr { op: Op::Const(kind), ty: Type::Kind, .. }) = node else { return None };
    u32::try_from(*kind).ok().map(KindId)
}

/// The kinds that start on a map, or that a field can hold without a rule having set it.
fn kinds_in_data(program: &Program) -> Vec<KindId> {
    let legend = || program.maps.iter().flat_map(|map| &map.legend);
    let mut kinds: Vec<KindId> = legend().filter_map(|entry| Some(entry.unit?.0)).collect();
    let values = (program.kinds.iter().flat_map(|kind| &kind.values))
        .chain(program.sides.iter().flat_map(|side| &side.values))
        .chain(program.modifiers.iter().flat_map(|modifier| &modifier.changes))
        .chain(legend().flat_map(|entry| &entry.values))
        .map(|(_, value)| value)
        .chain(program.fields.iter().flat_map(|field| &field.default))
        .chain(program.turn.iter().flat_map(|call| &call.arguments));
    values.for_each(|value| value.walk(&mut |node| kinds.extend(kind_named(node))));
    kinds
}

fn lets_players_name_kinds(program: &Program) -> bool {
    let open = program.actions.iter().flat_map(Action::picks).filter(|pick| pick.valid.is_some());
    let mut types = open.map(|it| &it.parameter.ty).chain(program.options.iter().map(|it| &it.ty));
    types.any(|ty| *ty.element().unwrap_or(ty) == Type::Kind)
}
