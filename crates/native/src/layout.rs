//! Where machine code finds the parts of the interpreter's state.

use std::mem::offset_of;

use cranelift_codegen::ir::Type;
use cranelift_codegen::ir::types::{I8, I32, I64};
use scn_machine::state::{Context, World};

use crate::bridge::Bridge;

/// The pointers that every compiled routine is given, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Bridge,
    Registers,
    World,
    Context,
}

/// A number in a structure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub offset: i32,
    pub ty: Type,
}

/// A number at a fixed place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub Base, pub Member);

/// The three words of a `Vec`.
#[derive(Clone, Copy)]
pub struct VecSlots {
    pub start: Slot,
    pub len: Slot,
    pub capacity: Slot,
    pub item_size: i64,
}

/// A member's width is taken from its type, so a change to that cannot be missed here.
macro_rules! member {
    ($owner:ty, $($path:ident).+) => {
        $crate::layout::Member::new(
            std::mem::offset_of!($owner, $($path).+),
            |owner: &$owner| &owner.$($path).+,
        )
    };
}

macro_rules! slot {
    ($base:ident . $($path:ident).+) => {
        $crate::layout::Slot($crate::layout::Base::$base, member!($base, $($path).+))
    };
}

macro_rules! vec_slots {
    ($base:ident . $($path:ident).+) => {
        VecSlots::find(Base::$base, offset_of!($base, $($path).+), |it: &$base| &it.$($path).+)?
    };
}

pub(crate) use {member, slot};

impl Member {
    pub const HALF_WORD: Self = Self { offset: 0, ty: I32 };

    pub const fn new<Owner, T>(offset: usize, _: fn(&Owner) -> &T) -> Self {
        const { assert!(matches!(size_of::<T>(), 1 | 4 | 8)) };
        let ty = match size_of::<T>() {
            1 => I8,
            4 => I32,
            _ => I64,
        };
        Self { offset: offset as i32, ty }
    }

    /// One of a row of words.
    pub const fn word(index: usize) -> Self {
        Self { offset: 8 * index as i32, ty: I64 }
    }

    pub const fn shifted(self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes as i32, ..self }
    }
}

pub const VALUE: Slot = slot!(Bridge.value);
pub const FUEL: Slot = slot!(Context.fuel);
pub const MASK: Slot = slot!(Context.viewpoint.mask);

/// The vectors that machine code reads, and adds to while they have room.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub cells: VecSlots,
    pub units: VecSlots,
    pub occupants: VecSlots,
    pub knowers: VecSlots,
    pub memory: VecSlots,
    pub frames: VecSlots,
    pub items: VecSlots,
    pub unfinished: VecSlots,
    pub options: VecSlots,
}

impl Vectors {
    /// None if a `Vec` is not the three words that it has always been.
    pub fn find() -> Option<Self> {
        Some(Self {
            cells: vec_slots!(World.store.cells),
            units: vec_slots!(World.units),
            occupants: vec_slots!(World.occupants),
            knowers: vec_slots!(World.knowers),
            memory: vec_slots!(Context.memory.cells),
            frames: vec_slots!(Context.frames),
            items: vec_slots!(Context.lists.items),
            unfinished: vec_slots!(Context.lists.unfinished),
            options: vec_slots!(Context.options.entries),
        })
    }
}

impl VecSlots {
    /// Rust does not say in which order the words come, so this looks at a `Vec` of the same type.
    /// Its items must be `Copy`, since machine code drops none.
    fn find<Owner, T: Copy>(base: Base, offset: usize, _: fn(&Owner) -> &Vec<T>) -> Option<Self> {
        const { assert!(size_of::<Vec<T>>() == size_of::<[u64; 3]>()) };
        let sample = Vec::<T>::with_capacity(2);
        // SAFETY: the sizes are equal, and a pointer, a length and a capacity leave no padding.
        let words: [usize; 3] = unsafe { std::mem::transmute_copy(&sample) };
        let holding = |word: usize| {
            let index = words.iter().position(|&found| found == word)?;
            Some(Slot(base, Member::word(index).shifted(offset)))
        };
        Some(Self {
            start: holding(sample.as_ptr().addr())?,
            len: holding(0)?,
            capacity: holding(sample.capacity())?,
            item_size: size_of::<T>() as i64,
        })
    }
}
