//! the interpreter
