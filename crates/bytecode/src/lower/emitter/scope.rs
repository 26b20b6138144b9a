//! Stretches of code with something set for their length: registers, lists, an audience, a viewpoint.

use scn_diagnostic::Span;
use scn_ir::*;

use super::Emitter;
use crate::instr::*;

impl<'a> Emitter<'a> {
    /// Lowers `inner` with a label that stands for whatever comes after it.
    pub fn skipping(&mut self, inner: impl FnOnce(&mut Self, Pc)) {
        let after = self.asm.label();
        inner(self, after);
        self.asm.place(after);
    }

    /// Runs `inner`, then frees the registers that it took.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.asm.top;
        let result = inner(self);
        self.asm.top = top;
        result
    }

    /// Like `scoped`, and blames `span` for any fault in what is emitted.
    pub fn at<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.asm.span, span);
        let result = self.scoped(inner);
        self.asm.span = outer;
        result
    }

    /// Drops the lists that `inner` makes, once it is done.
    pub fn releasing(&mut self, inner: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            let mark = this.asm.compute(Instr::ListTop);
            inner(this);
            this.asm.emit(Instr::Release { mark });
        });
    }

    /// Takes the first registers as the locals with these ids.
    pub fn parameters(&mut self, locals: impl IntoIterator<Item = LocalId>) {
        for local in locals {
            let register = self.asm.register();
            self.scope.locals.insert(local, register);
        }
    }

    pub fn numbered_parameters(&mut self, count: usize) {
        self.parameters((0..count as u32).map(LocalId));
    }

    pub fn return_register(&mut self, src: Reg) {
        if let Some(&saved) = self.scope.manners.first() {
            self.asm.emit(Change::RestoreManner { saved });
        }
        let (keeps_lists, hands_back) = (self.scope.returns_list, self.scope.hands_back);
        self.asm.emit(Instr::Return { src, keeps_lists, hands_back });
    }

    pub fn return_const(&mut self, value: i64) {
        self.scoped(|this| {
            let src = this.asm.constant_into(value);
            this.return_register(src);
        });
    }

    /// Lowers `inner` with the audience or the quiet flag changed by `change`.
    pub fn in_manner(&mut self, change: impl FnOnce(&mut Self), inner: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            let saved = this.asm.compute(Change::SaveManner);
            this.scoped(change);
            this.scope.manners.push(saved);
            inner(this);
            this.scope.manners.pop();
            this.asm.emit(Change::RestoreManner { saved });
        });
    }

    /// Lowers `inner` so that only those who know of `rule` hear of it.
    pub fn among_knowers(&mut self, rule: RuleId, inner: impl FnOnce(&mut Self)) {
        self.within_secret(self.program[rule].secret, inner);
    }

    /// Lowers `inner` so that only those who know a secret hear of it.
    pub fn within_secret(&mut self, secret: Option<SecretId>, inner: impl FnOnce(&mut Self)) {
        let Some(secret) = secret else { return inner(self) };
        let narrow = |this: &mut Self| {
            let mask = this.asm.compute(Read::Knowers { secret });
            this.asm.emit(Change::NarrowAudience { mask });
        };
        self.skipping(|this, unknown| {
            // A preview leaves out the rules that its seat does not know.
            this.skipping(|this, in_play| {
                this.asm.jump_on(Control::IsPreview, false, in_play);
                this.jump_unless_let_in(secret, unknown);
            });
            this.in_manner(narrow, inner);
        });
    }

    /// Jumps if the one who is looking does not know of `rule`.
    pub fn jump_unless_known(&mut self, rule: RuleId, to: Pc) {
        if let Some(secret) = self.program[rule].secret {
            self.jump_unless_let_in(secret, to);
        }
    }

    /// Jumps if the one who is looking does not know a secret.
    pub fn jump_unless_let_in(&mut self, secret: SecretId, to: Pc) {
        let builtin = Builtin::KnowsSecret(secret);
        self.asm.jump_on(Read::Builtin { builtin, args: [0; 3] }, false, to);
    }

    /// The secret that a part of a rule stands in. In a stored game of the first edition, only whole
    /// rules are kept secret.
    pub fn secret_at(&self, span: Span) -> Option<SecretId> {
        self.program.secret_at(span).filter(|_| self.program.edition > Edition::FIRST)
    }

    /// Lowers `inner` to read the game as the seat of the side in `side` knows it.
    pub fn looking_as(&mut self, side: Reg, inner: impl FnOnce(&mut Self)) {
        let saved = self.asm.compute(Read::LookAs { side });
        inner(self);
        self.asm.emit(Read::LookBack { saved });
    }
}
