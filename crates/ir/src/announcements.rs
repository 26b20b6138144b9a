//! Where an author's own words take the place of a line of the log.

use std::collections::{BTreeSet, HashSet};

use scn_diagnostic::Span;
use serde::{Deserialize, Serialize};

use crate::{Act, Expr, Op, Stmt, TextPart};

/// The blanks of each `say` that name a unit which a later line of the same block moves or removes.
/// A move or a removal inside an `if` is not announced, since the words are said either way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Announcements {
    pub moves: BTreeSet<Span>,
    pub removals: BTreeSet<Span>,
}

impl Announcements {
    /// Adds those of one block, but not those of the blocks inside it.
    pub fn add(&mut self, block: &[Stmt]) {
        let local = |unit: &Expr| if let Op::Local(local) = unit.op { Some(local) } else { None };
        let (mut moved, mut removed) = (HashSet::new(), HashSet::new());
        for stmt in block.iter().rev() {
            match &stmt.act {
                Act::Move { unit, .. } => moved.extend(local(unit)),
                Act::Remove(unit) => removed.extend(local(unit)),
                Act::Say { parts, .. } => {
                    for blank in parts.iter().filter_map(TextPart::value) {
                        let Some(unit) = local(blank) else { continue };
                        self.moves.extend(moved.contains(&unit).then_some(blank.span));
                        self.removals.extend(removed.contains(&unit).then_some(blank.span));
                    }
                }
                _ => {}
            }
        }
    }
}
