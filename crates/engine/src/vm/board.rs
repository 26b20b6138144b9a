//! Questions about a grid: distance, sight and paths.

use rustc_hash::FxHashMap;
use scn_diagnostic::Code;
use scn_ir::*;
use scn_space::grid::{Cell, Grid, Obstacle};
use scn_space::search::{Arrival, Search, Steps};

use super::Machine;
use crate::bytecode::{Gate, MovementEntries, Pc};
use crate::fault::{Fault, fault, nothing_there, runaway};

use crate::rules::Board;
use crate::state::{Eyes, Thread};

/// What `travel` gives where there is no way.
const NO_WAY: u32 = 1_000_000;

/// A movement rule may ask about paths itself, but not without end.
const MAX_NESTING: usize = 4;

/// The most cells of remembered distances before they are all forgotten.
const MAX_REMEMBERED: usize = 4_000_000;

#[derive(Debug, Default)]
pub struct GridCaches {
    #[expect(clippy::vec_box, reason = "each is lent out often, and a pointer is cheaper to move")]
    helpers: Vec<Box<Helper>>,
    nesting: usize,
    grounds: FxHashMap<GroundKey, Ground>,
    remembered: usize,
}

/// What one question about the map needs while it runs the scenario's rules.
#[derive(Debug, Default)]
pub struct Helper {
    pub thread: Thread,
    search: Search,
}

/// A movement, a map, a kind, and whether the kind is known to the one who is looking.
type GroundKey = (MovementId, i64, KindId, bool);

/// The fixed part of a movement rule, for one kind of unit on one map.
#[derive(Debug, Default)]
struct Ground {
    /// By cell, then by direction: what the rule's `ground` routine gave, or 0 if not yet asked.
    steps: Vec<i32>,
    /// In the same order: what its `gate` routine gave.
    gates: Vec<Option<Gate>>,
    /// By goal, then by cell: the cost of getting there.
    fields: FxHashMap<Cell, Vec<u32>>,
}

/// One unit's movement rule, as a search asks about it.
struct Mover<'m, 'a> {
    machine: &'m mut Machine<'a>,
    thread: &'m mut Thread,
    grid: &'a Grid,
    rule: &'a MovementEntries,
    ground: &'m mut Ground,
    unit: i64,
    /// The step last priced: its place in `ground`, and whether it ends the move.
    slot: usize,
    stops: bool,
    /// Searching from the goal, over the ground alone.
    backwards: bool,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(super) fn board(&self) -> Result<&'a Board, Fault> {
        self.world.board(self.rules)
    }

    /// A cell's column and row, from 0.
    #[inline(always)]
    pub(super) fn position(&self, place: i64) -> Result<(i32, i32), Fault> {
        let board = self.board()?;
        Ok(board.grid.position(cell(board, place)?))
    }

    #[inline(always)]
    pub(super) fn distance(&self, a: i64, b: i64) -> Result<i64, Fault> {
        let board = self.world.board(self.rules)?;
        Ok(board.grid.distance(cell(board, a)?, cell(board, b)?).into())
    }

    #[inline(never)]
    pub(super) fn keep_within(
        &mut self,
        units: i64,
        reach: i64,
        centre: i64,
    ) -> Result<i64, Fault> {
        let (world, board) = (&*self.world, self.world.board(self.rules)?);
        let centre = cell(board, centre)?;
        Ok(self.context.lists.retain(units, |unit| {
            let at = world.units.get(unit as usize).and_then(|unit| board.cell(unit.at));
            at.is_some_and(|at| i64::from(board.grid.distance(at, centre)) <= reach)
        }))
    }

    #[inline(never)]
    pub(super) fn ask_board(&mut self, builtin: Builtin, a: i64, b: i64) -> Result<i64, Fault> {
        let board = self.world.board(self.rules)?;
        let (grid, lists) = (&board.grid, &mut self.context.lists);
        match builtin {
            Builtin::Neighbours => {
                lists.add(grid.neighbours(cell(board, a)?).map(|(_, next)| next.into()))
            }
            Builtin::Hexsides => {
                lists.add((grid.cell_count()..board.place_count()).map(|place| place as i64))
            }
            Builtin::Edge => lists.add(board.edge(a).iter().map(|&cell| cell.into())),
            Builtin::Sees => self.sees(board, cell(board, a)?, cell(board, b)?).map(i64::from),
            Builtin::Reach(movement) => {
                let (start, allowance) =
                    (self.start_of(board, a)?, b.clamp(0, NO_WAY.into()) as u32);
                self.with_mover(board, movement, a, |mover, search| {
                    search.run(grid, start, allowance, None, mover)?;
                    let lists = &mut mover.machine.context.lists;
                    let reached = lists.add(search.reached().iter().map(|&cell| cell.into()))?;
                    lists.get_mut(reached).sort_unstable();
                    Ok(reached)
                })
            }
            Builtin::Path(movement) => Ok(self.path(movement, [a, b, NO_WAY.into()])?.unwrap_or(0)),
            _ => Err(nothing_there("a built-in function")),
        }
    }

    /// As much of the cheapest way to a goal as an allowance pays for; none if there is no way.
    fn path(
        &mut self,
        movement: MovementId,
        [unit, goal, allowance]: [i64; 3],
    ) -> Result<Option<i64>, Fault> {
        let board = self.world.board(self.rules)?;
        let (start, goal) = (self.start_of(board, unit)?, cell(board, goal)?);
        self.with_mover(board, movement, unit, |mover, search| {
            search.run(&board.grid, start, NO_WAY, Some(goal), mover)?;
            let lists = &mut mover.machine.context.lists;
            let paid = search.way_back(goal).filter(|(_, cost)| i64::from(*cost) <= allowance);
            let way = lists.add(paid.map(|(cell, _)| cell.into()))?;
            lists.get_mut(way).reverse();
            Ok(search.cost(goal).map(|_| way))
        })
    }

    /// The steps of a move. One with an allowance that has no way stays put; any other is a fault.
    #[inline(never)]
    pub(super) fn grid_way(
        &mut self,
        movement: MovementId,
        values: [i64; 3],
    ) -> Result<i64, Fault> {
        let [_, goal, allowance] = values;
        self.path(movement, values)?.or((allowance < i64::MAX).then_some(0)).ok_or_else(|| {
            let goal = self.world.board(self.rules).ok().and_then(|board| board.title(goal)).unwrap_or("it");
            let hint = "pick the place from `reach(...)`, or leave out `by` to put the unit there directly";
            fault(Code::NothingThere, format!("there is no way for this unit to reach {goal}"), hint)
        })
    }

    fn start_of(&self, board: &Board, unit: i64) -> Result<Cell, Fault> {
        let unit = Some(self.world.unit(unit)?).filter(|unit| self.context.eyes.sees(unit));
        unit.and_then(|unit| board.cell(unit.at)).ok_or_else(|| nothing_there("a unit on the map"))
    }

    fn sees(&mut self, board: &Board, a: Cell, b: Cell) -> Result<bool, Fault> {
        let rule = self.rules.code.entries.sight;
        self.with_helper(|this, helper| {
            board.grid.sees(a, b, |obstacle| {
                let place = match obstacle {
                    Obstacle::Cell(cell) => cell.into(),
                    Obstacle::Between(from, to) => board.hexside(from.into(), to.into()),
                };
                Ok(place != NONE && this.consult(&mut helper.thread, rule, [place])? != 0)
            })
        })
    }

    #[inline(never)]
    pub(super) fn travel(
        &mut self,
        movement: MovementId,
        [unit, from, goal]: [i64; 3],
    ) -> Result<u32, Fault> {
        let board = self.board()?;
        let (from, goal) = (cell(board, from)?, cell(board, goal)?);
        let known = self
            .caches
            .grid
            .grounds
            .get(&self.ground_key(movement, unit)?)
            .and_then(|ground| ground.fields.get(&goal));
        if let Some(field) = known {
            return Ok(field[from as usize]);
        }
        self.with_mover(board, movement, unit, |mover, search| {
            mover.backwards = true;
            search.run(&board.grid, goal, NO_WAY, None, mover)?;
            let cost = |cell| search.cost(cell).unwrap_or(NO_WAY);
            if mover.rule.is_fixed {
                mover
                    .ground
                    .fields
                    .insert(goal, (0..board.grid.cell_count() as Cell).map(cost).collect());
                mover.machine.caches.grid.remembered += board.grid.cell_count();
            }
            Ok(cost(from))
        })
    }

    fn ground_key(&self, movement: MovementId, unit: i64) -> Result<GroundKey, Fault> {
        let unit = self.world.unit(unit)?;
        let eyes = self.context.eyes;
        if !eyes.sees(unit) {
            return Err(nothing_there("a unit in sight"));
        }
        Ok((movement, self.world.map, unit.kind, eyes.knows(unit)))
    }

    fn with_mover<T>(
        &mut self,
        board: &'a Board,
        movement: MovementId,
        unit: i64,
        ask: impl FnOnce(&mut Mover<'_, 'a>, &mut Search) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.caches.grid.remembered > MAX_REMEMBERED {
            self.caches.grid.grounds.clear();
            self.caches.grid.remembered = 0;
        }
        let (key, rule) = (
            self.ground_key(movement, unit)?,
            &self.rules.code.entries.movements[movement.index()],
        );
        let mut ground = std::mem::take(self.caches.grid.grounds.entry(key).or_default());
        if rule.is_fixed {
            ground.steps.resize(8 * board.grid.cell_count(), 0);
        }
        if rule.gate.is_some() {
            ground.gates.resize(8 * board.grid.cell_count(), None);
        }
        let result = self.with_helper(|machine, Helper { thread, search }| {
            let mut mover = Mover {
                machine,
                thread,
                grid: &board.grid,
                rule,
                ground: &mut ground,
                unit,
                slot: 0,
                stops: false,
                backwards: false,
            };
            let result = ask(&mut mover, search);
            machine.spend(search.reached().len() as i64 / 8).and(result)
        });
        self.caches.grid.grounds.insert(key, ground);
        result
    }

    pub(super) fn with_helper<T>(
        &mut self,
        ask: impl FnOnce(&mut Self, &mut Helper) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.caches.grid.nesting == MAX_NESTING {
            return Err(runaway(
                "a rule of movement or sight asks about movement or sight without end",
            ));
        }
        let mut helper = self.caches.grid.helpers.pop().unwrap_or_default();
        self.caches.grid.nesting += 1;
        let result = ask(self, &mut helper);
        self.caches.grid.nesting -= 1;
        self.caches.grid.helpers.push(helper);
        result
    }

    /// Runs a condition to its end on another thread, looking with the same eyes.
    #[inline]
    pub(super) fn consult<const N: usize>(
        &mut self,
        thread: &mut Thread,
        routine: Pc,
        arguments: [i64; N],
    ) -> Result<i64, Fault> {
        let eyes: Eyes = self.context.eyes;
        thread.enter(routine, arguments, eyes);
        thread.context.lists.clear();
        let Thread { stack, context } = thread;
        // A condition writes nothing in the log, and a watch has judged the question as a whole.
        let mut machine = Machine::new(self.rules, self.world, context, self.journal, self.caches);
        machine.execute::<false>(stack)?.ok_or_else(|| nothing_there("a condition"))
    }
}

impl Mover<'_, '_> {
    /// For the step last priced.
    #[inline]
    fn could_be_hindered(&mut self, from: Cell, to: Cell) -> bool {
        let Some(routine) = self.rule.gate else { return true };
        let gate = *self.ground.gates[self.slot].get_or_insert_with(|| {
            let arguments = [self.unit, from.into(), to.into()];
            // A fault is left for `traffic` to meet, or not.
            let answer = self.machine.consult(self.thread, routine, arguments).ok();
            answer.and_then(|it| Gate::ALL.get(it as usize).copied()).unwrap_or(Gate::Always)
        });
        match gate {
            Gate::Never => false,
            Gate::IfOccupied => self.machine.world.units_at(to.into()).next().is_some(),
            Gate::Always => true,
        }
    }
}

impl Steps for Mover<'_, '_> {
    type Error = Fault;

    #[inline]
    fn cost(&mut self, from: Cell, direction: usize, to: Cell) -> Result<Option<u32>, Fault> {
        let (from, direction, to) = if self.backwards {
            (to, self.grid.direction(to, from).unwrap_or(0), from)
        } else {
            (from, direction, to)
        };
        let slot = 8 * from as usize + direction;
        let mut step = self.ground.steps.get(slot).copied().unwrap_or(0);
        if step == 0 {
            let answer = self.machine.consult(
                self.thread,
                self.rule.ground,
                [self.unit, from.into(), to.into()],
            )?;
            step = answer.clamp(-1, 2 * i64::from(NO_WAY)) as i32;
            if let Some(known) = self.ground.steps.get_mut(slot) {
                *known = step;
            }
        }
        (self.slot, self.stops) = (slot, step & 1 == 1);
        Ok((step > 0).then_some(step as u32 / 2))
    }

    #[inline]
    fn arrival(&mut self, from: Cell, to: Cell) -> Result<Arrival, Fault> {
        if self.backwards {
            return Ok(Arrival::GoesOn);
        }
        let traffic = match self.rule.traffic.filter(|_| self.could_be_hindered(from, to)) {
            Some(traffic) => {
                self.machine.consult(self.thread, traffic, [self.unit, from.into(), to.into()])?
            }
            None => 0,
        };
        Ok(match traffic {
            2 => Arrival::Blocked,
            0 if !self.stops => Arrival::GoesOn,
            _ => Arrival::Stops,
        })
    }
}

#[inline]
fn cell(board: &Board, place: i64) -> Result<Cell, Fault> {
    board.cell(place).ok_or_else(|| nothing_there("a hex or square"))
}
