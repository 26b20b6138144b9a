//! Works an instruction out in advance, or finds a cheaper one, from what is known of its operands.

use rustc_hash::FxHashMap;
use scn_ir::{Builtin, FieldId, Math, Owner, SideId};

use super::facts::{Facts, Known};
use super::graph::Node;
use crate::instr::{Control, Exit, Family, Instr, Operand, Read, Rows, SINK};
use crate::rules::{FieldLayout, Rules};

pub struct Folder<'a> {
    rules: &'a Rules,
    lists: Vec<Vec<i64>>,
    /// The index of each list that folding has added.
    list_numbers: FxHashMap<Vec<i64>, u32>,
    /// The most values of an option, an event or a timer.
    pub widest_row: usize,
}

impl<'a> Folder<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let program = &rules.program;
        let rows = (program.actions.iter().map(|action| action.picks().count()))
            .chain(program.events.iter().map(|event| event.parameters.len()))
            .chain(program.timers.iter().map(|timer| timer.closure.captures.len()));
        let widest_row = rows.fold(2, usize::max);
        Self {
            rules,

            lists: rules.code.constants.clone(),
            list_numbers: FxHashMap::default(),
            widest_row,
        }
    }

    pub fn items(&self, list: u32) -> &[i64] {
        &self.lists[list as usize]
    }

    pub fn into_lists(self) -> Vec<Vec<i64>> {
        self.lists
    }

    /// Improves a node, and gives its value if that is known.
    pub fn fold(&mut self, node: &mut Node, facts: &Facts) -> Option<Known> {
        let value = self.value(node.instr, facts);
        match value {
            Some(Known::Const(value)) => node.instr = Instr::Const { value },
            Some(Known::Items { list, .. }) if matches!(node.instr, Instr::Read(_)) => {
                node.instr = Instr::Constants { list }
            }
            Some(Known::Items { .. }) => {}
            None => self.cheapen(node, facts),
        }
        node.instr.operands(|operand| {
            if let Operand::Value(register) = operand {
                *register = facts.original(*register);
            }
        });
        value
    }

    /// None too where working it out would be a fault, which is left to happen in play.
    fn value(&mut self, instr: Instr, facts: &Facts) -> Option<Known> {
        let (of, layout) = (|register| facts.constant(register), &self.rules.layout);
        Some(Known::Const(match instr {
            Instr::Const { value } => value,
            Instr::Copy { src } => return facts.value(src),
            Instr::Constants { list } => return Some(Known::Items { list, skipped: 0 }),
            Instr::Add { a, b } => of(a)?.checked_add(of(b)?)?,
            Instr::AddConst { a, value } => of(a)?.checked_add(value)?,
            Instr::MultiplyConst { a, value } => of(a)?.checked_mul(value)?,
            Instr::Math { op, a, b } => op.apply(of(a)?, of(b)?)?,
            Instr::Compare { a, b } => of(a)?.cmp(&of(b)?) as i64,
            Instr::IsKind { family: Family::Kind, value, kind } => {
                self.rules.is_a(of(value)?, kind).into()
            }
            Instr::LoadRow { owner, rows: Rows::Sides, offset } => {
                let (field, ..) =
                    layout.stored(Owner::Side).find(|it| it.2 == usize::from(offset))?;
                self.side_value(field, of(owner)?)?
            }
            Instr::Control(
                Control::IsPreview
                | Control::BeginRoll { .. }
                | Control::EndRoll { .. }
                | Control::EndPreview
                | Control::MeetSecret { .. },
            ) => 0,
            Instr::CanEnd if facts.are_endings_tested => 0,
            Instr::CanEnd if facts.can_end => 1,
            Instr::Read(Read::Phase) => facts.phase?,
            Instr::Read(Read::LookAs { .. } | Read::LookBack { .. })
                if self.rules.analysis.reads_alike_for_all() =>
            {
                0
            }
            Instr::Read(Read::Contains { item, list }) => {
                let Known::Items { list, skipped } = facts.value(list)? else { return None };
                self.items(list)[skipped..].contains(&of(item)?).into()
            }
            Instr::Read(Read::Length { list }) => {
                let Known::Items { list, skipped } = facts.value(list)? else { return None };
                (self.items(list).len() - skipped) as i64
            }
            Instr::Read(read) => return self.timeless(read, facts),
            _ => return None,
        }))
    }

    /// What a side's field starts as, if it stays that and everyone knows it.
    fn side_value(&self, id: FieldId, side: i64) -> Option<i64> {
        let layout = &self.rules.layout;
        let field = &layout.fields[id.index()];
        let side = usize::try_from(side).ok().filter(|&side| side < layout.sides.count)?;
        (field.owner == Owner::Side && !field.is_written && field.is_public())
            .then(|| layout.side_value(side, id))
    }

    /// The value of a read that comes out the same at any time and for anyone.
    fn timeless(&mut self, read: Read, facts: &Facts) -> Option<Known> {
        let (rules, id) = (self.rules, |side: SideId| i64::from(side.0));
        let only_board = if let [board] = &rules.boards[..] { Some(board) } else { None };
        let items: Vec<i64> = match read {
            Read::Builtin { builtin: Builtin::Sides, .. } => rules.sides().map(id).collect(),
            Read::Builtin { builtin: Builtin::Seats, .. } => rules.players().map(id).collect(),
            Read::Builtin { builtin: Builtin::Team(team), .. } => {
                rules.team(team).map(id).collect()
            }
            Read::Field { field, owner } => {
                return Some(self.start(field, self.side_value(field, facts.constant(owner)?)?));
            }
            Read::KindValue { field, kind } => {
                let kind = facts.constant(kind)?;
                rules.program.kinds.get(kind as usize)?;
                return Some(self.start(field, rules.layout.kind_value(kind, field)));
            }
            Read::PlacesOf { terrain } => {
                only_board?.places_of(terrain).iter().map(|&place| place.into()).collect()
            }
            Read::Builtin { builtin: Builtin::Edge, args: [side, ..] } => {
                only_board?.edge(facts.constant(side)?).iter().map(|&cell| cell.into()).collect()
            }
            Read::LastCell => return Some(Known::Const(only_board?.listed_count() as i64 - 1)),
            _ => return None,
        };
        Some(self.known_list(&items))
    }

    /// A field's starting value.
    fn start(&mut self, field: FieldId, value: i64) -> Known {
        let layout = &self.rules.layout;
        match layout.fields[field.index()].is_list {
            true => self.known_list(layout.start_list(value)),
            false => Known::Const(value),
        }
    }

    fn known_list(&mut self, items: &[i64]) -> Known {
        let list = *self.list_numbers.entry(items.to_vec()).or_insert_with(|| {
            self.lists.push(items.to_vec());
            self.lists.len() as u32 - 1
        });
        Known::Items { list, skipped: 0 }
    }

    /// Puts constant operands into the instruction itself.
    fn cheapen(&self, node: &mut Node, facts: &Facts) {
        use Instr::*;
        let (of, sides) = (|register| facts.constant(register), self.rules.layout.sides);
        let side_cell = |owner, offset: u16| {
            let side = usize::try_from(of(owner)?).ok().filter(|&side| side < sides.count)?;
            Some((sides.row(side) + usize::from(offset)) as u32)
        };
        let cheaper = match node.instr {
            Add { a, b } if let Some(value) = of(b) => AddConst { a, value },
            Add { a, b } if let Some(value) = of(a) => AddConst { a: b, value },
            Math { op: self::Math::Add, a, b } => Add { a, b },
            AddConst { a, value: 0 } | MultiplyConst { a, value: 1 } => Copy { src: a },
            Math { op: self::Math::Subtract, a, b } if of(a) == Some(0) => {
                MultiplyConst { a: b, value: -1 }
            }
            Math { op: self::Math::Subtract, a, b }
                if let Some(value) = of(b).and_then(i64::checked_neg) =>
            {
                AddConst { a, value }
            }
            Math { op, a, b } if let Some(value) = of(b) => MathConst { op, a, value },
            Compare { a, b }
                if let (Some(limit), Some(exit), SINK) = (of(b), node.exit, node.dst) =>
            {
                node.exit = exit.band.around(limit).map(|band| Exit { band, ..exit });
                Copy { src: a }
            }
            LoadRow { owner, rows: Rows::Sides, offset }
                if let Some(cell) = side_cell(owner, offset) =>
            {
                LoadCell { cell }
            }
            StoreRow { src, owner, rows: Rows::Sides, offset }
                if let Some(cell) = side_cell(owner, offset) =>
            {
                StoreCell { src, cell }
            }
            StoreCell { src, cell } if let Some(value) = of(src) => SetCell { cell, value },
            Neighbour { place, direction }
                if let (Some(way @ 0..8), [_]) = (of(direction), &self.rules.boards[..]) =>
            {
                Toward { place, direction: way as u8 }
            }
            Read(self::Read::Field { field, .. })
                if let field @ FieldLayout {
                    owner: Owner::Doctrine, offset: Some(cell), ..
                } = &self.rules.layout.fields[field.index()]
                    && field.is_plain() =>
            {
                Recall { cell: *cell }
            }
            Return { src, keeps_lists: false, hands_back: 0 } if let Some(value) = of(src) => {
                ReturnConst { value }
            }
            Units { kind, side, at: None } => Roster { kind, side },
            Occupant { at, side, kind: Some(kind) } if self.rules.is_every_unit(kind) => {
                Occupant { at, side, kind: None }
            }
            CountUnits { side, kind: Some(kind) } if self.rules.is_every_unit(kind) => {
                CountUnits { side, kind: None }
            }
            Offer { action, count: 0, .. } => OfferBare { action },
            Offer { action, args, count: count @ ..=2, has_lists: false } => {
                OfferPair { action, a: args, b: args.wrapping_add(count - 1), count }
            }
            OfferEach { list, action }
                if let Some(Known::Items { list, skipped: 0 }) = facts.value(list) =>
            {
                OfferConstants { list, action }
            }
            Throw { count, pool, purpose, .. }
                if of(count) == Some(1) && self.rules.code.pools[pool as usize].is_plain() =>
            {
                ThrowOne { pool, purpose }
            }
            _ => return,
        };
        node.instr = cheaper;
        self.cheapen(node, facts);
    }
}
