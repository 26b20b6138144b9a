//! Works an instruction out in advance, or finds a cheaper one, from what is known of its operands.

use scn_ir::{Builtin, Geometry, Math, Owner};

use super::facts::{Facts, Known};
use super::graph::Node;
use crate::bytecode::{Change, Exit, FRAME, Family, Instr, Operand, Read, Rows, SINK};
use crate::journal::Journal;
use crate::rules::{FieldLayout, Rules};
use crate::state::{Context, World};
use crate::vm::{Caches, Machine, Registers};

pub struct Folder<'a> {
    rules: &'a Rules,
    /// What never changes is read from this.
    world: World,
    lists: Vec<Vec<i64>>,
    /// Whether every seat reads everything as the referee does.
    is_all_public: bool,
    /// The most values of an option, an event or a timer.
    pub widest_row: usize,
}

impl<'a> Folder<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let has = |test: fn(&Instr) -> bool| rules.code.packets.iter().any(|it| test(&it.instr));
        // Points can be scored `secretly` in any scenario.
        let hides_scores = has(|instr| matches!(instr, Instr::Change(Change::SetAudience { .. })))
            && has(|instr| {
                matches!(instr, Instr::Read(Read::Builtin { builtin: Builtin::Score, .. }))
            });
        let is_all_public = !rules.has_secrets() && !hides_scores;
        let program = &rules.program;
        let rows = (program.actions.iter().map(|action| action.picks().count()))
            .chain(program.events.iter().map(|event| event.parameters.len()))
            .chain(program.timers.iter().map(|timer| timer.closure.captures.len()));
        let widest_row = rows.fold(2, usize::max);
        Self {
            rules,
            world: rules.start.clone(),
            lists: rules.code.constants.clone(),
            is_all_public,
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
                let (_, field, _) =
                    layout.stored(Owner::Side).find(|it| it.2 == usize::from(offset))?;
                let side = self.world.side(of(owner)?).ok().filter(|_| !field.is_written)?;
                self.world.store.cells[layout.sides.row(side) + usize::from(offset)]
            }
            Instr::CanEnd if facts.are_endings_tested => 0,
            Instr::CanEnd if facts.can_end => 1,
            Instr::Read(Read::Phase) => facts.phase?,
            Instr::Read(Read::LookAs { .. } | Read::LookBack { .. }) if self.is_all_public => 0,
            Instr::Read(Read::Contains { item, list }) => {
                let Known::Items { list, skipped } = facts.value(list)? else { return None };
                self.items(list)[skipped..].contains(&of(item)?).into()
            }
            Instr::Read(read) => return self.read_now(read, facts),
            _ => return None,
        }))
    }

    /// For a read that comes out the same at any time and for anyone: whether it gives a list.
    fn timeless_list(&self, read: Read) -> Option<bool> {
        let (fields, has_one_map) = (&self.rules.layout.fields, self.rules.boards.len() == 1);
        match read {
            Read::Builtin { builtin, .. } => match builtin {
                Builtin::Sides | Builtin::Seats | Builtin::Team(_) => Some(true),
                Builtin::Edge | Builtin::Hexsides if has_one_map => Some(true),
                Builtin::Table(Geometry::Width | Geometry::Depth) if has_one_map => Some(false),
                _ => None,
            },
            Read::Field { field, .. } => Some(&fields[field.index()])
                .filter(|it| it.owner == Owner::Side && !it.is_written && it.is_public())
                .map(|field| field.is_list),
            Read::KindValue { field, .. } => Some(fields[field.index()].is_list),
            Read::PlacesOf { .. } | Read::AllPlaces if has_one_map => Some(true),
            Read::LastCell if has_one_map => Some(false),
            _ => None,
        }
    }

    fn read_now(&mut self, read: Read, facts: &Facts) -> Option<Known> {
        let is_list = self.timeless_list(read)?;
        let (mut registers, mut are_known) = ([0; FRAME], true);
        Instr::Read(read).operands(|operand| {
            let register = *Operand::first(operand);
            are_known &=
                facts.constant(register).map(|it| registers[usize::from(register)] = it).is_some();
        });
        let (context, caches) = (&mut Context::default(), &mut Caches::default());
        let journal = &mut Journal::off();
        let mut machine = Machine::new(self.rules, &mut self.world, context, journal, caches);
        let value = are_known.then(|| machine.read(&read, &Registers::of(&mut registers)))?.ok()?;
        if !is_list {
            return Some(Known::Const(value));
        }
        let items = context.lists.get(value);
        let list = self.lists.iter().position(|known| known == items).unwrap_or_else(|| {
            self.lists.push(items.to_vec());
            self.lists.len() - 1
        });
        Some(Known::Items { list: list as u32, skipped: 0 })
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
            Offer { action, count: 0, .. } => OfferBare { action },
            Offer { action, args, count: count @ ..=2, has_lists: false } => {
                OfferPair { action, a: args, b: args.wrapping_add(count - 1), count }
            }
            OfferEach { list, action, occupied }
                if let Some(Known::Items { list, skipped: 0 }) = facts.value(list) =>
            {
                OfferConstants { list, action, occupied }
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
