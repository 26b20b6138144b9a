//! Where in the source each packet came from, so that a fault can show its line.

use scn_diagnostic::Span;

use super::Pc;

#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    pub span: Span,
    /// If its routine was inlined: the call that it replaces, by its index in `SourceMap::calls`.
    pub inlined_at: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// By packet.
    pub packets: Vec<Origin>,
    /// The calls that inlining has taken out of the code.
    pub calls: Vec<Origin>,
}

impl SourceMap {
    /// The span of a packet, and then those of the inlined calls that it is inside.
    pub fn trail(&self, pc: Pc) -> impl Iterator<Item = Span> {
        let outward = |origin: &&Origin| self.calls.get(origin.inlined_at? as usize);
        std::iter::successors(self.packets.get(pc as usize), outward).map(|origin| origin.span)
    }
}
