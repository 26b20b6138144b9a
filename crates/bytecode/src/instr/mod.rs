//! The instruction set. It is made afresh on each load and never stored, so it is free to change.
//!
//! Every instruction gives a value. Its [`Packet`] says where that goes, and whether to jump.

mod code;
mod frequent;
mod operands;
mod packet;
mod rare;
mod registers;
mod source_map;

pub use code::*;
pub use frequent::*;
pub use operands::Operand;
pub use packet::*;
pub use rare::*;
pub use registers::*;
pub use source_map::{Origin, SourceMap};
