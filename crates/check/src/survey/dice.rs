//! The totals that a throw can give.

use scn_ir::{MAX_DICE, MAX_EXPLOSIONS, Math, Pool, Program};

use crate::values::Values;

/// Beyond this many dice only the least and the greatest total are worked out.
const MAX_ADDED: i64 = 40;

/// Beyond this many values of type `dice`, any total is taken to be possible.
const MAX_KEPT: usize = 32;

/// What some values of type `dice` can come to.
pub fn totals_of_kept(program: &Program, kept: &Values) -> Values {
    let Some(values) = kept.listed(MAX_KEPT) else { return Values::any() };
    let mut all = Values::default();
    for (handful, added) in values.iter().map(|&value| program.dice_parts(value)) {
        let throws = handful.into_iter().flat_map(|handful| &handful.throws);
        let each =
            throws.map(|it| totals(&it.pool, &Values::one(it.count), &Values::one(it.threshold)));
        all.add(&each.fold(Values::one(added), |sum, more| sum.combined(Math::Add, &more)));
    }
    all.exact_if(kept.is_exact)
}

pub fn totals(pool: &Pool, count: &Values, threshold: &Values) -> Values {
    let die = one_die(pool, threshold);
    let (Some((fewest, most)), Some((low, high))) = (count.limits(), die.limits()) else {
        return Values::any();
    };
    let kept = |thrown: i64| {
        let thrown = thrown.clamp(0, MAX_DICE);
        pool.keep.map_or(thrown, |keep| keep.of(thrown as usize).0 as i64)
    };
    let (fewest, most) = (kept(fewest), kept(most));
    if fewest == most && most <= MAX_ADDED {
        return (0..most).fold(Values::one(0), |sum, _| sum.combined(Math::Add, &die));
    }
    Values::between((low * fewest).min(low * most), (high * fewest).max(high * most)).roughly()
}

/// What one die adds to the total.
fn one_die(pool: &Pool, threshold: &Values) -> Values {
    let stays = |face: &i64| pool.reroll.is_none_or(|reroll| reroll.once || !reroll.applies(*face));
    let (faces, highest): (Values, _) =
        (pool.die.faces().filter(stays).collect(), Values::one(pool.die.highest()));
    let worth = |faces: &Values| match pool.successes {
        Some(test) => faces.compared(test, threshold).exact_if(threshold.single().is_some()),
        None => faces.clone(),
    };
    if !pool.explodes || !faces.meets(&highest) {
        return worth(&faces);
    }
    // An extra throw may show a face that the first would have rerolled.
    let every: Values = pool.die.faces().collect();
    let again = |faces: &Values, later: &Values| {
        worth(&faces.without(&highest)).or(&worth(&highest).combined(Math::Add, later))
    };
    let later = (1..MAX_EXPLOSIONS).fold(worth(&every), |later, _| again(&every, &later));
    again(&faces, &later).exact_if(pool.reroll.is_none())
}
