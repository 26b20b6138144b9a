//! How each unit was when it last met a condition that reads nothing but that unit.
//!
//! `for ... chosen by` asks its condition of every waiting unit before each choice. Only those that
//! have changed can give a new answer.

use scn_bytecode::fault::Fault;

use crate::state::{Lists, Observer, Unit, Viewpoint};

/// How many words of a snapshot describe the unit itself. Its watched cells follow.
const OWN_WORDS: usize = 3;

#[derive(Debug, Default)]
pub struct PassedUnits {
    /// The condition and the viewpoint that the snapshots are for.
    asked: Option<(u32, Viewpoint)>,
    /// By unit. All zeros, which no unit is, for one that has not met the condition.
    snapshots: Vec<i64>,
}

#[inline(always)]
fn own_words(unit: &Unit) -> [i64; OWN_WORDS] {
    let state = 1 | (unit.visibility as i64) << 8 | i64::from(unit.facing) << 16;
    [
        unit.at,
        state | i64::from(unit.side) << 32,
        i64::from(unit.seen) << 32 | i64::from(unit.known),
    ]
}

impl PassedUnits {
    #[inline]
    pub fn forget(&mut self) {
        self.asked = None;
    }

    /// Makes ready for a condition, and gives the cells that it reads.
    #[inline]
    fn turn_to<'a>(&mut self, observer: Observer<'a>, condition: u32) -> &'a [u16] {
        if self.asked.replace((condition, observer.viewpoint)) != self.asked {
            self.snapshots.clear();
        }
        let cells = &observer.rules.code.watched_cells[condition as usize];
        self.snapshots.resize(observer.world.units.len() * (OWN_WORDS + cells.len()), 0);
        cells
    }

    /// Lists those of some units in play that may no longer meet a condition.
    #[inline(never)]
    pub fn changed(
        &mut self,
        observer: Observer<'_>,
        condition: u32,
        lists: &mut Lists,
        list: i64,
    ) -> Result<i64, Fault> {
        let (cells, start) = (self.turn_to(observer, condition), lists.items.len());
        let (world, rows, width) =
            (observer.world, observer.rules.layout.units, OWN_WORDS + cells.len());
        for index in Lists::range(list) {
            let Some(&id) = lists.items.get(index) else { break };
            let (own, watched) = self.snapshots[id as usize * width..][..width].split_at(OWN_WORDS);
            let ([a, b, c], row) = (own_words(&world.units[id as usize]), rows.row(id as usize));
            let mut difference = (a ^ own[0]) | (b ^ own[1]) | (c ^ own[2]);
            for (&cell, &was) in cells.iter().zip(watched) {
                difference |= world.store.cells[row + usize::from(cell)] ^ was;
            }
            if difference != 0 {
                lists.items.push(id);
            }
        }
        lists.since(start)
    }

    /// Shortens a list by those of its `changed` units that have `failed`, and notes the others.
    #[inline(never)]
    pub fn keep_passed(
        &mut self,
        observer: Observer<'_>,
        condition: u32,
        lists: &mut Lists,
        [list, changed, failed]: [i64; 3],
    ) -> i64 {
        let cells = self.turn_to(observer, condition);
        let (world, rows, width) =
            (observer.world, observer.rules.layout.units, OWN_WORDS + cells.len());
        let mut failures = lists.get(failed).iter().peekable();
        for &id in lists.get(changed).iter().filter(|id| failures.next_if_eq(id).is_none()) {
            let (own, watched) =
                self.snapshots[id as usize * width..][..width].split_at_mut(OWN_WORDS);
            own.copy_from_slice(&own_words(&world.units[id as usize]));
            for (&cell, was) in cells.iter().zip(watched) {
                *was = world.store.cells[rows.row(id as usize) + usize::from(cell)];
            }
        }
        lists.strike_in_order(list, failed)
    }
}
