//! Piles of cards, and the statements that move cards between them.

use scn_grammar::Rule;

use super::parts::name_of;
use super::{Builder, Parts};
use crate::ast::*;
use crate::tree::Node;

pub fn pile(builder: &mut Builder, node: Node<'_>) -> Option<Pile> {
    let parts = &mut Parts::of(node);
    let keyword = parts.next()?;
    Some(Pile {
        sort: match keyword.rule() {
            Rule::k_deck => PileSort::Deck,
            Rule::k_bag => PileSort::Bag,
            Rule::k_hand => PileSort::Hand,
            Rule::k_discards => PileSort::Discards,
            _ => PileSort::Pile,
        },
        name: parts.optional_name(Rule::name).unwrap_or_else(|| name_of(keyword)),
        title: parts.optional_name(Rule::plain_text),
        of: parts.skip().name(),
        owners: parts.has(Rule::k_for).then(|| match parts.has(Rule::k_each) {
            true => builder.exprs(parts.skip().take(Rule::values)),
            false => builder.exprs(parts.next()),
        }),
        is_face_up: (parts.take(Rule::k_face).and_then(|_| parts.next()))
            .map(|word| (word.rule() == Rule::k_up, word.span())),
        refill: parts.has(Rule::k_refilled).then(|| parts.skip().name()),
    })
}

pub fn transfer(builder: &mut Builder, node: Node<'_>) -> Transfer {
    let parts = &mut Parts::of(node);
    let keyword = parts.next().map(Node::rule);
    let is_new = parts.has(Rule::k_new);
    let cards = parts.take(Rule::value).map(|value| builder.expr_of(value));
    let (early, from) = (parts.take(Rule::selector), builder.after(parts, Rule::k_from));
    let selector = early.or(parts.take(Rule::selector)).map(|node| {
        Box::new(match builder.after(Parts::of(node).skip(), Rule::k_by) {
            Some(side) => Selector::ChosenBy(side),
            None => Selector::AtRandom(node.span()),
        })
    });
    let joint = parts.next().map(Node::rule);
    let verb = match (keyword, joint) {
        (Some(Rule::k_draw), _) => Verb::Draw,
        (Some(Rule::k_play), _) => Verb::Play,
        (Some(Rule::k_discard), _) => Verb::Discard,
        (Some(Rule::k_remove), _) => Verb::Remove,
        (Some(Rule::k_shuffle), _) => Verb::Shuffle,
        (Some(Rule::k_reveal), _) => Verb::Reveal,
        (_, Some(Rule::k_on)) => Verb::PutOnTop,
        (_, Some(Rule::k_under)) => Verb::PutUnder,
        _ => Verb::PutIn,
    };
    let to = match verb {
        _ if joint.is_none() => Vec::new(),
        Verb::Reveal => builder.exprs(parts.next()),
        Verb::PutOnTop => vec![builder.expr(parts.skip().skip())],
        _ => vec![builder.expr(parts)],
    };
    Transfer { verb, is_new, cards, selector, from, to }
}
