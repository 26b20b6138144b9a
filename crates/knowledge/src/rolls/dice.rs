//! One throw of dice, in words.

use scn_ir::{Comparison, Keep, OUT_OF_REACH, Pool};
use scn_machine::state::Throw;

use crate::amounts::compared;

/// A term of a roll, with the dice that gave it.
#[derive(Clone, Debug)]
pub struct Reported {
    pub value: i64,
    pub throws: Vec<Thrown>,
}

#[derive(Clone, Debug)]
pub struct Thrown {
    pool: Pool,
    count: usize,
    threshold: i64,
    faces: Vec<i64>,
    pub total: i64,
}

impl Thrown {
    pub fn new(pool: &Pool, throw: &Throw, total: i64) -> Self {
        let (pool, threshold) = pool.settled(throw.threshold);
        Self { pool, count: throw.count, threshold, faces: throw.faces.clone(), total }
    }

    /// Whether its faces are all that there is to say of it.
    pub fn is_plain_to_read(&self) -> bool {
        self.faces.len() == 1 || self.counts() || self.pool.die.has_symbols()
    }

    /// Whether it counts the dice that pass, and does not add them up.
    pub fn counts(&self) -> bool {
        self.pool.successes.is_some()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.pool == other.pool && !self.counts()
    }

    /// "2d6 rolls 3, 4".
    pub fn faces(&self) -> String {
        let die = &self.pool.die;
        let faces = self.faces.iter().map(|&face| die.show(face)).collect::<Vec<_>>().join(", ");
        match (die.has_symbols(), self.count) {
            (true, 1) => format!("the die shows {faces}"),
            (true, _) => format!("the dice show {faces}"),
            (false, 1) => format!("{die} rolls {faces}"),
            (false, count) => format!("{count}{die} rolls {faces}"),
        }
    }

    /// The faces, with the rules that bore on them.
    pub fn words(&self) -> String {
        let (pool, mut notes) = (&self.pool, Vec::new());
        if let Some(reroll) =
            pool.reroll.filter(|it| self.faces.iter().any(|&face| it.applies(face)))
        {
            notes.push(format!(
                "rerolling {}",
                self.wanted(reroll.comparison, reroll.face.unwrap_or(0))
            ));
        }
        if pool.explodes && self.faces.contains(&pool.die.highest()) {
            notes.push(format!("each {} adds a die", pool.die.highest()));
        }
        notes.extend(pool.keep.map(|keep| kept(keep, self.count)));
        let notes =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        let needing = pool.successes.map(|how| match self.threshold.saturating_abs() {
            OUT_OF_REACH.. => ", with no chance".to_owned(),
            _ if self.faces.len() == 1 => format!(", needing {}", self.wanted(how, self.threshold)),
            _ => format!(", each needing {}", self.wanted(how, self.threshold)),
        });
        format!("{}{notes}{}", self.faces(), needing.unwrap_or_default())
    }

    pub fn successes(&self) -> String {
        match self.total {
            0 => "no successes".to_owned(),
            1 => "1 success".to_owned(),
            count => format!("{count} successes"),
        }
    }

    fn wanted(&self, how: Comparison, face: i64) -> String {
        match how {
            Comparison::Equal => self.pool.die.show(face),
            _ => compared(how, &self.pool.die.show(face)),
        }
    }
}

fn kept(keep: Keep, thrown: usize) -> String {
    let (count, are_highest) = keep.of(thrown);
    let which = if are_highest { "highest" } else { "lowest" };
    if count == 1 { format!("keeping the {which}") } else { format!("keeping the {which} {count}") }
}
