//! What each name in the sources stands for. It is recorded only when asked for, for editors.

mod declarations;
mod notes;

pub(crate) use notes::Notes;

use std::collections::HashMap;

use scn_diagnostic::{Source, Span};
use scn_ir::Owner;
use scn_syntax::ast::Name;

/// Written in place of a name, this asks which names could stand there: see [`Index::choices`].
pub const CURSOR: &str = "__cursor__";

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub symbols: Vec<Symbol>,
    /// In source order, and at most one for a place.
    pub mentions: Vec<Mention>,
    /// The declarations and their members, in no order.
    pub outline: Vec<Heading>,
    /// Each expression that throws dice, itself or through a roll.
    pub throws: Vec<Span>,
    /// The symbols that could stand at [`CURSOR`], if the checker came to it.
    pub choices: Option<Vec<usize>>,
}

/// Something with a name. One that no mention declares is built in.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub sort: Sort,
    /// How it is declared, on one line.
    pub signature: String,
    /// Its type in an author's words, where the signature may not say.
    pub ty: Option<String>,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Without any quotes.
    pub span: Span,
    pub symbol: usize,
    pub declares: bool,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub title: String,
    pub sort: Sort,
    pub name: Span,
    /// The first line of a declaration. A member has none.
    pub line: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Option,
    Variable,
    Track,
    Function,
    Side,
    Kind,
    Type,
    Value,
    Map,
    Place,
    Secret,
    Field,
    Local,
    Event,
    Phase,
    Movement,
    Doctrine,
    Timer,
    Measure,
    Look,
    Action,
    Question,
    Ending,
    /// A trigger, a modifier or another rule that is named in quotes only to be overridden.
    Rule,
    /// A declaration that nothing can name, such as a test or the set-up.
    Section,
}

impl Sort {
    /// Whether its name is written in quotes.
    pub fn is_quoted(self) -> bool {
        matches!(self, Self::Action | Self::Question | Self::Ending | Self::Rule)
    }
}

impl Index {
    /// The mention that `offset` is in or just after.
    pub fn at(&self, file: u32, offset: u32) -> Option<&Mention> {
        let after =
            self.mentions.partition_point(|m| (m.span.file, m.span.start) <= (file, offset));
        self.mentions[..after].last().filter(|m| m.span.file == file && offset <= m.span.end)
    }

    pub fn mentions_of(&self, symbol: usize) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(move |mention| mention.symbol == symbol)
    }

    pub fn is_built_in(&self, symbol: usize) -> bool {
        !self.mentions_of(symbol).any(|mention| mention.declares)
    }
}

/// Where a name is looked up. Within one space, a name means one thing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Global,
    /// Events, phases and the like each have their own.
    Of(Sort),
    /// The rules of one sort, by the word for it.
    Rules(&'static str),
    ValuesOf(String),
    Fields(Owner),
    /// A local or a doctrine's memory, by where it is declared.
    At(Span),
    BuiltIn(Sort),
}

/// An index being made.
#[derive(Default)]
pub struct Recorder {
    sources: Vec<Source>,
    index: Index,
    ids: HashMap<(Space, String), usize>,
    /// The names that an event, phase or action lends to the rules that are written for it.
    parameters: HashMap<(Sort, String), Vec<Name>>,
}

impl Recorder {
    pub fn new(sources: Vec<Source>) -> Self {
        Self { sources, ..Self::default() }
    }

    fn find(&self, space: Space, name: &str) -> Option<usize> {
        self.ids.get(&(space, name.to_owned())).copied()
    }

    /// The symbol of this name, which is made if it is new.
    fn symbol(&mut self, space: Space, sort: Sort, name: &str) -> usize {
        self.find(space.clone(), name).unwrap_or_else(|| {
            let symbol = self.add(sort, name);
            self.ids.insert((space, name.to_owned()), symbol);
            symbol
        })
    }

    fn add(&mut self, sort: Sort, name: &str) -> usize {
        let signature = if sort.is_quoted() { format!("\"{name}\"") } else { name.to_owned() };
        let symbol =
            Symbol { name: name.to_owned(), sort, signature, ty: None, doc: String::new() };
        self.index.symbols.push(symbol);
        self.index.symbols.len() - 1
    }

    fn text(&self, span: Span) -> &str {
        self.sources.get(span.file as usize).map_or("", |source| source.slice(span))
    }

    /// The checker also looks up names that nobody wrote, with a borrowed span. Those are left out.
    fn mention(&mut self, symbol: usize, span: Span, declares: bool) {
        let (Symbol { name, sort, .. }, text) = (&self.index.symbols[symbol], self.text(span));
        let (skipped, length) = if sort.is_quoted() {
            let Some(inside) = text.strip_prefix('"').and_then(|t| t.strip_suffix('"')) else {
                return;
            };
            (1, inside.len())
        } else {
            let bare = text.trim_start_matches(['(', ' ', '\n']);
            let written = bare.trim_end_matches([')', ' ', '\n']);
            if scn_syntax::normalised(written) != *name {
                return;
            }
            (text.len() - bare.len(), written.len())
        };
        let start = span.start as usize + skipped;
        let span = Span::new(span.file, start, start + length);
        self.index.mentions.push(Mention { span, symbol, declares });
    }
}
