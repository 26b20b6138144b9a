//! What a referee's ruling does. It goes the same way as the statement would, handlers and all.

use super::{Lowerer, Routine};
use crate::bytecode::*;
use crate::state::{EVERYONE, Manner};

impl Lowerer<'_> {
    pub(super) fn ruling(&mut self, kind: RulingKind) {
        let (first, second) = (self.register(), self.register());
        let openly = |this: &mut Self| {
            let saved = this.constant_into(Manner::default().pack());
            this.emit(Change::RestoreManner { saved });
        };
        self.in_manner(openly, |this| match kind {
            RulingKind::Move => this.put(first, second),
            RulingKind::Remove => this.run(Routine::Remove, [first]),
            RulingKind::Reveal => {
                let everyone = this.constant_into(EVERYONE.into());
                this.run(Routine::Reveal, [first, everyone]);
            }
            RulingKind::Award => this.emit(Change::Grant { points: first, side: second }),
        });
        self.test_endings();
    }
}
