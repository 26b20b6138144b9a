//! `the side with most loot, then fewest losses`, read back from what it compiles to.

use crate::{Comparison, Expr, Op, Reduction, Source};

/// One thing by which sides are ranked.
pub struct Merit<'a> {
    /// Its value for the side that a selection is at.
    pub key: &'a Expr,
    pub is_most: bool,
}

impl Expr {
    /// The weightiest first. None if this list of sides was written in another way.
    pub fn merits(&self) -> Option<Vec<Merit<'_>>> {
        let Op::If(choice) = &self.op else { return None };
        let [Self { op: Op::Compare(_, is_alone), .. }, ahead, _] = &**choice else { return None };
        matches!(&is_alone[0].op, Op::Reduce(Reduction::Count, counted) if **counted == *ahead)
            .then_some(())?;
        let (mut merits, mut level) = (Vec::new(), ahead);
        while let Op::Select(selection) = &level.op {
            let Op::Compare(Comparison::Equal, pair) = &selection.filter.as_ref()?.op else {
                return None;
            };
            let is_most = match pair[1].op {
                Op::Reduce(Reduction::Max, _) => true,
                Op::Reduce(Reduction::Min, _) => false,
                _ => return None,
            };
            merits.insert(0, Merit { key: &pair[0], is_most });
            let Source::List(earlier) = &selection.source else { return None };
            level = earlier;
        }
        (!merits.is_empty()).then_some(merits)
    }
}
