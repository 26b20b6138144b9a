//! What hover and completion say about a name.

use std::collections::HashSet;

use scn_compile::index::{Index, Sort};

use crate::glossary;

pub struct Description<'i> {
    pub signature: &'i str,
    pub ty: Option<&'i str>,
    pub doc: &'i str,
}

/// The symbols that are not built in.
pub fn declared(index: &Index) -> HashSet<usize> {
    index.mentions.iter().filter(|m| m.declares).map(|mention| mention.symbol).collect()
}

pub fn describe(index: &Index, id: usize, is_built_in: bool) -> Description<'_> {
    let symbol = &index.symbols[id];
    let term = glossary::built_in(symbol.sort, &symbol.name).filter(|_| is_built_in);
    let (signature, doc) = match term {
        Some(term) => (term.form, term.meaning),
        None => (symbol.signature.as_str(), symbol.doc.as_str()),
    };
    let is_worth_saying = |ty: &&str| symbol.sort != Sort::Function || *ty != "no value";
    Description { signature, ty: symbol.ty.as_deref().filter(is_worth_saying), doc }
}
