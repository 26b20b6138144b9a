//! Sight and paths on a grid, by the scenario's rules for its terrain.

use std::ops::Range;

use scn_bytecode::Board;
use scn_bytecode::fault::{Fault, fault, nothing_there};
use scn_bytecode::instr::{Gate, MovementEntries, Pc};
use scn_diagnostic::Code;
use scn_ir::*;
use scn_space::grid::{Cell, Obstacle};
use scn_space::search::{Arrival, Search, Steps};

use crate::interpreter::caches::{CostField, Doubt, Ground, GroundKey, Helper, Reach};
use crate::interpreter::env::Env;
use crate::state::{Thread, World};

/// One unit's movement rule, as a search asks about it.
struct Mover<'m, 'a> {
    env: &'m mut Env<'a>,
    thread: &'m mut Thread,
    board: &'a Board,
    rule: &'a MovementEntries,
    pricing: Pricing,
    ground: &'m mut Ground,
    unit: i64,
    /// The step last priced: its place in `ground`, and whether it ends the move.
    slot: usize,
    stops: bool,
    /// Searching from the goal, as if there were no other units.
    backwards: bool,
    /// What else such a search must heed.
    barrier: Option<Pc>,
    /// If they are being noted: the doubtful steps so far, until one is hindered.
    doubts: Option<Vec<Doubt>>,
}

pub fn sees_between(env: &mut Env<'_>, a: i64, b: i64) -> Result<bool, Fault> {
    let board = env.board()?;
    let (a, b) = (board.hex_or_square(a)?, board.hex_or_square(b)?);
    let rule = env.rules.code.entries.sight;
    env.with_helper(|env, helper| {
        board.grid.sees(a, b, |obstacle| {
            let place = match obstacle {
                Obstacle::Cell(cell) => cell.into(),
                Obstacle::Between(from, to) => board.hexside(from.into(), to.into()),
            };
            Ok(place != NONE && env.consult(&mut helper.thread, rule, [place])? != 0)
        })
    })
}

/// The cells that a unit can get to with an allowance, in order.
pub fn cells_in_reach(
    env: &mut Env<'_>,
    movement: MovementId,
    unit: i64,
    allowance: i64,
) -> Result<i64, Fault> {
    let board = env.board()?;
    let (start, allowance) =
        (start_of(env, board, unit)?, env.rules.program[movement].pricing().price_of(allowance));
    let rule = &env.rules.code.entries.movements[movement.index()];
    let key = (ground_key(env, movement, unit)?, start, allowance);
    let known = env.caches.grid.reaches.known.get(&key).cloned();
    if let Some(Reach { cells, doubts }) = known.clone()
        && is_unhindered(env, rule, unit, doubts)?
    {
        env.spend(steps_for(cells.len()))?;
        let cells = &env.caches.grid.reaches.cells[cells];
        return env.context.lists.add(cells.iter().map(|&cell| cell.into()));
    }
    // With no gate, every step would be in doubt.
    let is_worth_keeping = rule.is_fixed && (rule.gate.is_some() || rule.traffic.is_none());
    let is_new = is_worth_keeping && known.is_none() && env.caches.grid.reaches.has_room();
    with_mover(env, board, movement, unit, |mover, search| {
        mover.doubts = is_new.then(Vec::new);
        search.run(&board.grid, start, allowance, None, mover)?;
        let lists = &mut mover.env.context.lists;
        let reached = lists.add(search.reached().iter().map(|&cell| cell.into()))?;
        lists.get_mut(reached).sort_unstable();
        if let Some(doubts) = &mover.doubts {
            mover.env.caches.grid.reaches.add(key, lists.get(reached), doubts);
        }
        Ok(reached)
    })
}

/// Asks about the doubtful steps of a remembered reach, just as a new search would.
fn is_unhindered(
    env: &mut Env<'_>,
    rule: &MovementEntries,
    unit: i64,
    doubts: Range<usize>,
) -> Result<bool, Fault> {
    env.with_helper(|env, helper| {
        let Some(traffic) = rule.traffic else { return Ok(true) };
        for index in doubts {
            let Doubt { from, to, gate } = env.caches.grid.reaches.doubts[index];
            if could_hinder(gate, env.world, to)
                && env.consult(&mut helper.thread, traffic, [unit, from.into(), to.into()])? != 0
            {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

#[inline(always)]
fn could_hinder(gate: Gate, world: &World, to: Cell) -> bool {
    match gate {
        Gate::Never => false,
        Gate::IfOccupied => world.units_at(to.into()).next().is_some(),
        Gate::Always => true,
    }
}

/// As much of the cheapest way to a goal as an allowance pays for; none if there is no way.
pub fn cheapest_way(
    env: &mut Env<'_>,
    movement: MovementId,
    [unit, goal, allowance]: [i64; 3],
) -> Result<Option<i64>, Fault> {
    let board = env.world.board(env.rules)?;
    let (start, goal) = (start_of(env, board, unit)?, board.hex_or_square(goal)?);
    with_mover(env, board, movement, unit, |mover, search| {
        search.run(&board.grid, start, mover.pricing.limit(), Some(goal), mover)?;
        let most = mover.pricing.price_of(allowance);
        let lists = &mut mover.env.context.lists;
        let paid = search.way_back(goal).filter(|(_, cost)| *cost <= most);
        let way = lists.add(paid.map(|(cell, _)| cell.into()))?;
        lists.get_mut(way).reverse();
        Ok(search.cost(goal).map(|_| way))
    })
}

/// The steps of a move. One with an allowance that has no way stays put; any other is a fault.
#[inline(never)]
pub fn grid_way(env: &mut Env<'_>, movement: MovementId, values: [i64; 3]) -> Result<i64, Fault> {
    let [_, goal, allowance] = values;
    cheapest_way(env, movement, values)?.or((allowance < i64::MAX).then_some(0)).ok_or_else(|| {
        let goal =
            env.world.board(env.rules).ok().and_then(|board| board.title(goal)).unwrap_or("it");
        let hint =
            "pick the place from `reach(...)`, or leave out `by` to put the unit there directly";
        fault(Code::NothingThere, format!("there is no way for this unit to reach {goal}"), hint)
    })
}

/// What the cheapest way costs. A way over the fixed ground is remembered, and serves for as long as
/// nothing that changes in play bars one of its steps.
#[inline(never)]
pub fn travel(
    env: &mut Env<'_>,
    movement: MovementId,
    [unit, from, goal]: [i64; 3],
) -> Result<i64, Fault> {
    let (board, rule) = (env.board()?, &env.rules.code.entries.movements[movement.index()]);
    let pricing = env.rules.program[movement].pricing();
    let (from, goal) = (board.hex_or_square(from)?, board.hex_or_square(goal)?);
    if rule.is_fixed
        && let Some(cost) = remembered_travel(env, movement, unit, from, goal)?
    {
        return Ok(pricing.cost_of(cost));
    }
    with_mover(env, board, movement, unit, |mover, search| {
        (mover.backwards, mover.barrier) = (true, rule.barrier);
        search.run(&board.grid, goal, pricing.limit(), None, mover)?;
        Ok(pricing.cost_of(search.cost(from).unwrap_or(pricing.limit())))
    })
}

/// None if the remembered way is barred just now.
fn remembered_travel(
    env: &mut Env<'_>,
    movement: MovementId,
    unit: i64,
    from: Cell,
    goal: Cell,
) -> Result<Option<u32>, Fault> {
    let (board, rule) = (env.board()?, &env.rules.code.entries.movements[movement.index()]);
    let (key, game) = (ground_key(env, movement, unit)?, env.caches.grid.game);
    let (mut here, mut cost) = (from, None);
    loop {
        let ground = env.caches.grid.grounds.get_mut(&key).and_then(Option::as_mut);
        let known = ground.and_then(|it| it.fields.get_mut(goal as usize)?.as_mut());
        let Some(field) = known else {
            env.caches.grid.remember(board.grid.cell_count());
            with_mover(env, board, movement, unit, |mover, search| {
                mover.survey(search, goal, game)
            })?;
            continue;
        };
        let whole = *cost.get_or_insert(field.costs[from as usize]);
        let doubt = field.doubts.get(here as usize).copied().flatten();
        // Each game pays for the search once, so that an earlier game leaves it no more steps.
        if std::mem::replace(&mut field.paid_in, game) != game {
            let (steps, cells) = (field.steps, field.costs.len());
            env.caches.grid.remember(cells);
            env.spend(steps)?;
        }
        let Some(([left, entered], barrier)) = doubt.zip(rule.barrier) else {
            return Ok(Some(whole));
        };
        let step = [unit, left.into(), entered.into()];
        if env.with_helper(|env, helper| env.consult(&mut helper.thread, barrier, step))? != 0 {
            return Ok(None);
        }
        here = entered;
    }
}

fn start_of(env: &Env<'_>, board: &Board, unit: i64) -> Result<Cell, Fault> {
    let unit = Some(env.world.unit(unit)?).filter(|unit| env.context.viewpoint.sees(unit));
    unit.and_then(|unit| board.cell(unit.at)).ok_or_else(|| nothing_there("a unit on the map"))
}

#[inline]
fn ground_key(env: &Env<'_>, movement: MovementId, unit: i64) -> Result<GroundKey, Fault> {
    let unit = env.world.unit(unit)?;
    let viewpoint = env.context.viewpoint;
    if !viewpoint.sees(unit) {
        return Err(nothing_there("a unit in sight"));
    }
    let likeness = env.rules.code.entries.movements[movement.index()].likenesses[unit.kind.index()];
    Ok((movement, env.world.map, likeness, viewpoint.knows(unit)))
}

fn with_mover<'a, T>(
    env: &mut Env<'a>,
    board: &'a Board,
    movement: MovementId,
    unit: i64,
    ask: impl FnOnce(&mut Mover<'_, 'a>, &mut Search) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let (key, rule) =
        (ground_key(env, movement, unit)?, &env.rules.code.entries.movements[movement.index()]);
    let kept = env.caches.grid.grounds.get_mut(&key).and_then(Option::take);
    let mut ground = kept.unwrap_or_default();
    if rule.is_fixed {
        ground.steps.resize(8 * board.grid.cell_count(), 0);
    }
    if rule.gate.is_some() {
        ground.gates.resize(8 * board.grid.cell_count(), None);
    }
    let result = env.with_helper(|env, Helper { thread, search }| {
        let mut mover = Mover {
            pricing: env.rules.program[movement].pricing(),
            env,
            thread,
            board,
            rule,
            ground: &mut ground,
            unit,
            slot: 0,
            stops: false,
            backwards: false,
            barrier: None,
            doubts: None,
        };
        let result = ask(&mut mover, search);
        env.spend(steps_for(search.reached().len())).and(result)
    });
    env.caches.grid.grounds.insert(key, Some(ground));
    result
}

/// What a search costs of the budget.
fn steps_for(cells_reached: usize) -> i64 {
    cells_reached as i64 / 8
}

impl Mover<'_, '_> {
    /// For the step last priced.
    #[inline(always)]
    fn gate(&mut self, from: Cell, to: Cell) -> Gate {
        let Some(routine) = self.rule.gate else { return Gate::Always };
        self.ground.gates[self.slot].unwrap_or_else(|| self.ask_gate(routine, from, to))
    }

    #[cold]
    fn ask_gate(&mut self, routine: Pc, from: Cell, to: Cell) -> Gate {
        // A fault is left for `traffic` to meet, or not.
        let answer = self.env.consult(self.thread, routine, [self.unit, from.into(), to.into()]);
        let gate = answer.ok().and_then(|it| Gate::ALL.get(it as usize).copied());
        *self.ground.gates[self.slot].insert(gate.unwrap_or(Gate::Always))
    }

    #[inline]
    fn could_be_hindered(&mut self, from: Cell, to: Cell) -> bool {
        let gate = self.gate(from, to);
        if let Some(doubts) = self.doubts.as_mut().filter(|_| gate != Gate::Never) {
            doubts.push(Doubt { from, to, gate });
        }
        could_hinder(gate, self.env.world, to)
    }

    /// Remembers the cheapest way to a goal from every cell, over what never changes.
    fn survey(&mut self, search: &mut Search, goal: Cell, game: u64) -> Result<(), Fault> {
        let (grid, is_settled) = (&self.board.grid, self.rule.has_fixed_travel);
        (self.backwards, self.barrier) = (true, self.rule.barrier.filter(|_| is_settled));
        let limit = self.pricing.limit();
        search.run(grid, goal, limit, None, self)?;
        let cost = |cell| search.cost(cell).unwrap_or(limit);
        let costs: Vec<u32> = (0..grid.cell_count() as Cell).map(cost).collect();
        let mut doubts = Vec::new();
        if !is_settled {
            doubts.resize(costs.len(), None);
            let mut outward = search.reached().to_vec();
            outward.sort_by_key(|&cell| costs[cell as usize]);
            for cell in outward.into_iter().filter(|&cell| cell != goal) {
                let next = search.way_back(cell).nth(1).map_or(goal, |(next, _)| next);
                self.slot = 8 * cell as usize + grid.direction(cell, next).unwrap_or(0);
                let could_be_barred = self.gate(cell, next) == Gate::Always;
                doubts[cell as usize] =
                    if could_be_barred { Some([cell, next]) } else { doubts[next as usize] };
            }
        }
        let field =
            CostField { costs, doubts, steps: steps_for(search.reached().len()), paid_in: game };
        self.ground.fields.resize_with(grid.cell_count(), || None);
        self.ground.fields[goal as usize] = Some(Box::new(field));
        Ok(())
    }
}

impl Steps for Mover<'_, '_> {
    type Error = Fault;

    #[inline]
    fn cost(&mut self, from: Cell, direction: usize, to: Cell) -> Result<Option<u32>, Fault> {
        let (from, direction, to) = if self.backwards {
            (to, self.board.grid.direction(to, from).unwrap_or(0), from)
        } else {
            (from, direction, to)
        };
        let slot = 8 * from as usize + direction;
        let mut step = self.ground.steps.get(slot).copied().unwrap_or(0);
        if step == 0 {
            if self.rule.minds_hexsides && self.board.is_mixed_corner(from, direction) {
                return Ok(None);
            }
            let answer = self.env.consult(
                self.thread,
                self.rule.ground,
                [self.unit, from.into(), to.into()],
            )?;
            step = answer.clamp(-1, 2 * self.pricing.dearest_step()) as i32;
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
            let Some(barrier) = self.barrier.filter(|_| self.gate(to, from) == Gate::Always) else {
                return Ok(Arrival::GoesOn);
            };
            let is_barred =
                self.env.consult(self.thread, barrier, [self.unit, to.into(), from.into()])? != 0;
            return Ok(if is_barred { Arrival::Blocked } else { Arrival::GoesOn });
        }
        let traffic = match self.rule.traffic.filter(|_| self.could_be_hindered(from, to)) {
            Some(traffic) => {
                self.env.consult(self.thread, traffic, [self.unit, from.into(), to.into()])?
            }
            None => 0,
        };
        if traffic != 0 {
            self.doubts = None;
        }
        Ok(match traffic {
            2 => Arrival::Blocked,
            0 if !self.stops => Arrival::GoesOn,
            _ => Arrival::Stops,
        })
    }
}
