//! Checks a program that did not come straight from the compiler.
//!
//! After this, every id and every shape can be trusted. Values are not checked against their
//! types: the interpreter treats a wrong one as a fault in play.

mod id_check;

use std::collections::HashSet;

use crate::*;

impl Program {
    /// Says what is wrong, if anything is.
    pub fn validate(&self) -> Result<(), String> {
        id_check::check(self)?;
        require(self.sides.len() <= MAX_SIDES, "it has too many sides")?;
        require(!self.enums.is_empty(), "the built-in directions are missing")?;
        for happening in Happening::ALL {
            let count = self.events.get(happening.id().index()).map(|e| e.parameters.len());
            require(count == Some(happening.signature().1.len()), "a built-in event is missing")?;
        }
        for field in &self.fields {
            let nested = field.ty.element().is_some_and(Type::is_list);
            require(!nested, "a field holds a list of lists")?;
            require(field.track.is_none() || field.owner == Owner::Game, "a track has an owner")?;
        }
        let mut changed = self.modifiers.iter().flat_map(|modifier| &modifier.changes);
        let on_units = changed.all(|(field, _)| self[*field].owner == Owner::Unit);
        require(on_units, "a modifier changes something other than a unit")?;
        require(self.handfuls.len() <= MAX_HANDFULS, "it keeps too many dice")?;
        let mut kept = self.handfuls.iter().flat_map(|handful| &handful.throws);
        kept.try_for_each(|throw| throw.pool.flaw().map_or(Ok(()), Err))?;
        self.maps.iter().try_for_each(check_map)?;
        let alike = self
            .maps
            .iter()
            .all(|map| matches!(map.layout, Layout::Table(_)) == self.is_on_table());
        require(alike, "it mixes grids and open tables")?;

        let mut result = Ok(());
        self.walk(&mut |node| {
            if result.is_ok() {
                result = self.check_node(node);
            }
        });
        result
    }

    fn check_node(&self, node: Node<'_>) -> Result<(), String> {
        let fits = |given: &[Expr], wanted: usize| {
            require(given.len() == wanted, "a call has the wrong number of values")
        };
        match node {
            Node::Expr(expr) => match &expr.op {
                Op::Field(slot) | Op::Unmodified(slot) | Op::Known(slot) => self.check_slot(slot),
                Op::Call(function, given) => fits(given, self[*function].parameters.len()),
                Op::Builtin(builtin, given) => fits(given, builtin.arity()),
                Op::Dice(dice) => dice.pool.flaw().map_or(Ok(()), Err),
                _ => Ok(()),
            },
            Node::Stmt(stmt) => match &stmt.act {
                Act::Set(slot, _) => self.check_slot(slot),
                Act::Raise(event, given) => fits(given, self[*event].parameters.len()),
                Act::Play(call) => fits(&call.arguments, self[call.phase].parameters.len()),
                _ => Ok(()),
            },
        }
    }

    fn check_slot(&self, slot: &Slot) -> Result<(), String> {
        let single = matches!(self[slot.field].owner, Owner::Game | Owner::Doctrine);
        require(self[slot.field].owner != Owner::Record, "a record is read as a unit")?;
        require(single == slot.of.is_none(), "a field is read from the wrong kind of thing")
    }
}

fn check_map(map: &Map) -> Result<(), String> {
    let in_legend = |entry: u32| (entry as usize) < map.legend.len();
    match &map.layout {
        Layout::Table(table) => {
            require(table.pieces.len() == map.legend.len(), "a table's legend does not fit it")
        }
        Layout::Grid(grid) => {
            let mut seen = HashSet::new();
            let sound_cell = |cell: &Cell| {
                usize::from(cell.column.max(cell.row)) < MAX_GRID_SPAN
                    && in_legend(cell.entry)
                    && seen.insert((cell.column, cell.row))
            };
            let sound_hexside = |side: &Hexside| {
                in_legend(side.entry)
                    && side.between.iter().all(|&c| (c as usize) < grid.cells.len())
            };
            let mut in_regions = grid.regions.iter().flat_map(|region| &region.cells);
            let sound = in_regions.all(|&cell| (cell as usize) < grid.cells.len())
                && grid.cells.iter().all(sound_cell)
                && grid.hexsides.iter().all(sound_hexside);
            let is_small = grid.links.is_none() || grid.cells.len() <= scn_space::grid::MAX_AREAS;
            require(sound && is_small, "a map's grid does not hold together")
        }
    }
}

fn require(condition: bool, otherwise: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(otherwise.to_owned()) }
}
