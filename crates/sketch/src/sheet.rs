//! A map as it is shown, beside the text that it comes from.

use scn_compile::BUNDLED;
use scn_diagnostic::{Source, Span};
use scn_engine::{PlaceView, View};
use scn_ir::{Map, MapId, Program};
use scn_syntax::{Node, Parsed, Rule, Tree};

use crate::Refusal;
use crate::outline::Measure;
use crate::text::child;

pub struct Sheet<'a> {
    pub(crate) program: &'a Program,
    map: MapId,
    /// Of that map, with the units that the set-up has put on it.
    pub(crate) view: &'a View,
    /// Those of the author's own files, in order.
    trees: Vec<Tree<'a>>,
}

pub(crate) fn is_own(source: &Source) -> bool {
    source.form.is_rules() && !source.name.starts_with(BUNDLED) && !source.is_attached()
}

impl<'a> Sheet<'a> {
    pub fn new(program: &'a Program, map: MapId, view: &'a View) -> Self {
        let own = (0..).zip(&program.sources).filter(|(_, source)| is_own(source));
        let trees = own.map(|(file, source)| Parsed::new(&source.text, file).tree).collect();
        Self { program, map, view, trees }
    }

    pub(crate) fn map(&self) -> &'a Map {
        &self.program[self.map]
    }

    pub(crate) fn place(&self, index: usize) -> Result<&'a PlaceView, Refusal> {
        let found = self.view.map.as_ref().and_then(|map| map.places.get(index));
        found.ok_or_else(|| "That is not on the map.".to_owned())
    }

    /// All that are in the author's own files.
    pub(crate) fn nodes(&self, rule: Rule) -> impl Iterator<Item = Node<'_>> {
        self.trees.iter().flat_map(Tree::nodes).filter(move |node| node.rule() == rule)
    }

    pub(crate) fn node_around(&self, rule: Rule, span: Span) -> Option<Node<'_>> {
        self.nodes(rule).find(|node| node.span().contains(span))
    }

    pub(crate) fn map_node(&self) -> Result<Node<'_>, Refusal> {
        let name = self.program[self.map().rule].span;
        let name = Span { start: name.end, ..name };
        self.node_around(Rule::map, name).ok_or_else(|| {
            "This map is a bundled one. To draw on it, start from a copy of its scenario."
                .to_owned()
        })
    }

    /// What the bare numbers of a table are in.
    pub(crate) fn measure(&self) -> Measure {
        let width = self.map_node().ok().and_then(|map| child(map, Rule::value));
        Measure::of_width(width.map_or("", Node::text))
    }
}
