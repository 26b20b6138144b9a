//! What instructions name: registers, and places in the code.

/// A register of the current frame. A frame has 256, so no index can be out of range.
pub type Reg = u8;
pub const FRAME: usize = 256;

/// Takes the values that nothing needs.
pub const SINK: Reg = Reg::MAX;

/// A packet's index. While lowering, a label that will become one.
pub type Pc = u32;
