//! Finds legal orders where a side must act and nothing that the rules suggest is legal.
//!
//! It tries values in a fixed order and draws no random numbers, so a replay finds the same orders.

use scn_bytecode::fault::Fault;
use scn_ir::*;
use scn_machine::Runtime;
use scn_machine::state::{Asked, Lists};
use scn_space::table::Point;

use crate::forms::{candidates, nameable};
use crate::order::{Verdict, add_order, verdict_on};

/// Enough to give a bot a choice, and few enough for a menu.
const ORDERS_WANTED: usize = 8;
/// How many part orders are tried for each action.
const MAX_TRIES: usize = 60_000;
const POINTS_TRIED: i64 = 15_000;
/// How many numbers are tried each way from zero.
const NUMBERS_TRIED: i64 = 1000;

/// Adds what it finds to the waiting decision, which has no options yet. Finding none is a fault
/// only if every value has been tried: a person may know of one that was not.
pub fn find_orders(game: &mut Runtime) -> Result<(), Fault> {
    let mut is_exhaustive = true;
    for action in (0..game.rules.program.actions.len()).map(ActionId::new) {
        let mut search = Search { action, tries: 0, found: 0, is_exhaustive: true };
        search.finish(game, &mut Vec::new(), &mut Lists::default());
        is_exhaustive &= search.is_exhaustive;
    }
    if is_exhaustive && game.step().branches() == 0 { Err(game.dead_end()) } else { Ok(()) }
}

struct Search {
    action: ActionId,
    tries: usize,
    found: usize,
    is_exhaustive: bool,
}

impl Search {
    /// Looks for ways to finish an order whose first picks are `values`.
    fn finish(&mut self, game: &mut Runtime, values: &mut Vec<i64>, lists: &mut Lists) {
        self.tries += 1;
        // The rules may never have been meant to be asked about this value, so a fault is a no.
        let suggested = match verdict_on(game, self.action, values, lists) {
            Ok(Verdict::Unfinished(suggested)) => suggested,
            Ok(Verdict::Legal) => {
                self.found += usize::from(add_order(game, self.action, values, lists).is_ok());
                return;
            }
            Ok(Verdict::NotOffered | Verdict::Refused(_)) | Err(_) => return,
        };
        let rules = game.rules.clone();
        let Some(pick) = rules.program[self.action].picks().nth(values.len()) else { return };
        let ty = &pick.parameter.ty;
        let mut trials = candidates(&suggested, ty);
        if let Some(condition) = &pick.valid {
            let mut guesses = self.guesses(game, ty, condition);
            guesses.retain(|guess| !trials.contains(guess));
            trials.extend(guesses);
        }
        for items in trials {
            if self.found == ORDERS_WANTED || self.tries >= MAX_TRIES {
                self.is_exhaustive = false;
                return;
            }
            let list_top = lists.items.len();
            let value = if ty.is_list() { lists.add(items).ok() } else { items.first().copied() };
            values.push(value.unwrap_or(NONE));
            self.finish(game, values, lists);
            values.pop();
            lists.items.truncate(list_top);
        }
    }

    /// Values for an open pick, each as the items of a list or as one item.
    fn guesses(&mut self, game: &Runtime, ty: &Type, condition: &Expr) -> Vec<Vec<i64>> {
        let mut items = self.items(game, ty.element().unwrap_or(ty), condition);
        if !ty.is_list() {
            return items.into_iter().map(|item| vec![item]).collect();
        }
        self.is_exhaustive = false;
        items.truncate(NUMBERS_TRIED as usize);
        // A group is most often led by the unit that acts.
        let leader = game.asked().and_then(Asked::subject).map(|(_, unit)| unit);
        items.sort_by_key(|&item| ty.element() != Some(&Type::Unit) || Some(item) != leader);
        let alone = items.iter().map(|&item| vec![item]);
        let together = (2..=items.len()).map(|count| items[..count].to_vec());
        alone.chain(together).chain([Vec::new()]).collect()
    }

    fn items(&mut self, game: &Runtime, ty: &Type, condition: &Expr) -> Vec<i64> {
        let program = &game.rules.program;
        let items = match ty {
            Type::Unit | Type::Side | Type::Kind | Type::Place | Type::Enum(_) | Type::Bool => {
                return nameable(game, ty);
            }
            Type::Map => return (0..program.maps.len() as i64).collect(),
            Type::Nothing | Type::List(_) => Vec::new(),
            Type::Text => (0..program.texts.len() as i64).collect(),
            Type::Dice => (0..program.handfuls.len()).map(Handful::value_at).collect(),
            Type::Point => points(game),
            Type::Int | Type::Target => numbers(game, ty, condition, 1),
            Type::Length => numbers(game, ty, condition, INCH / 4),
            Type::Fraction => {
                let quarters = numbers(game, &Type::Nothing, condition, 1).into_iter();
                quarters.filter_map(|count| Fraction::new(count, 4)).map(Fraction::pack).collect()
            }
        };
        self.is_exhaustive = false;
        items
    }
}

/// Multiples of `step` outward from zero, and then those next to each constant in the condition.
fn numbers(game: &Runtime, ty: &Type, condition: &Expr, step: i64) -> Vec<i64> {
    let outward = (1..=NUMBERS_TRIED).flat_map(|count| [count * step, -count * step]);
    let mut numbers: Vec<i64> = [0].into_iter().chain(outward).collect();
    condition.walk(&mut |node| {
        if let Node::Expr(expr) = node
            && expr.ty == *ty
            && let Some(limit) = game.rules.program.constant(expr, &game.rules.options)
        {
            let near = [0, step, -step].map(|offset| limit.saturating_add(offset));
            numbers.extend(
                near.into_iter().filter(|it| it.unsigned_abs() > (NUMBERS_TRIED * step) as u64),
            );
        }
    });
    numbers
}

/// The middle of each piece of terrain, and then points that cover the table ever more closely.
fn points(game: &Runtime) -> Vec<i64> {
    let board = game.state.world.board(&game.rules).ok();
    let Some(table) = board.and_then(|board| board.table.as_ref()) else { return Vec::new() };
    let middles = table.features().iter().map(|piece| piece.shape.centre().on(piece.level));
    // Steps of 0.755 and 0.570 of the table never bunch. The points are on tenths of an inch.
    let along = |extent: i64, step: i64, count: i64| {
        let share = (32_768 + step * count) % 65_536;
        extent * share / 65_536 / (INCH / 10) * (INCH / 10)
    };
    let spread = (0..POINTS_TRIED).map(|count| {
        Point::new(along(table.width().0, 49_471, count), along(table.depth().0, 37_345, count))
    });
    middles.filter(|&middle| table.contains(middle)).chain(spread).map(Point::pack).collect()
}
