//! Cards and chits, and the piles that hold them.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Member, Name, TypeName};

use super::{constants, fields};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Reported};
use crate::symbols::Global;
use crate::types::{Signature, Ty, int};

/// The member of a card that says how many there are. It is no field, and is not inherited.
pub const COPIES: &str = "copies";

/// The event that `play` raises.
pub const PLAYED: &str = "played";

/// Call when the kinds have their lineages.
pub fn declare_cards(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (index, (entry, syntax)) in each!(entries, Kind).enumerate() {
        if !matches!(syntax.class, ast::KindClass::Card | ast::KindClass::Chit) {
            continue;
        }
        let kind = KindId::new(index);
        let heirs = draft.program.kinds.iter().filter(|it| it.lineage.contains(&kind));
        let copies = int((heirs.count() == 1).into(), syntax.name.span);
        draft.program.cards.push(CardKind {
            kind,
            copies,
            is_chit: syntax.class == ast::KindClass::Chit,
            worded: Vec::new(),
        });
        let program = &draft.program;
        let is_secret = |it: &KindId| program[program[*it].rule].secret.is_some();
        if entry.secret.is_some() && is_secret(&family(program, kind)) {
            let message = "a card in a `secret` must inherit from one that everyone knows";
            let hint =
                "others see its back; declare its family outside the secret, as in `card Order`";
            draft.errors.misplaced(syntax.name.span, message, hint);
        }
    }
}

pub fn define_cards(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (index, (entry, _)) in each!(entries, Kind).enumerate() {
        let Some(card) = draft.program.cards.iter().position(|it| it.kind.index() == index) else {
            continue;
        };
        for member in each!(entry.parts(), Kind).flat_map(|(_, part)| &part.members) {
            match member {
                Member::Setting(name, value) if name.text == COPIES => {
                    if let Ok(copies) = copies(draft, name, value.as_ref()) {
                        draft.program.cards[card].copies = copies;
                    }
                }
                Member::Field(field) if field.name.text == COPIES => {
                    let hint = "write `copies 3`, with no type";
                    draft.errors.misplaced(field.name.span, "`copies` is built in here", hint);
                }
                _ => {}
            }
        }
    }
}

fn copies(draft: &mut Draft<'_>, name: &Name, written: Option<&ast::Expr>) -> Checked<Expr> {
    let Some(written) = written else {
        let hint = "write the number after it, as in `copies 3`";
        return draft.errors.refuse(Code::Incomplete, name.span, "how many copies?", hint);
    };
    let copies = constants::constant(draft, written, Type::Int)?;
    let count = draft.program.constant(&copies, &draft.program.default_options());
    if count.is_some_and(|count| !(0..=MAX_CARDS as i64).contains(&count)) {
        let message = format!("a card has from 0 to {MAX_CARDS} copies");
        return draft.errors.refuse(
            Code::TooBig,
            written.span,
            &message,
            "write a number in that range",
        );
    }
    Ok(copies)
}

/// The card that a card and all its relations inherit from.
fn family(program: &Program, card: KindId) -> KindId {
    let mut lineage = program[card].lineage.iter().copied();
    lineage.find(|it| program.card(it.0.into()).is_some()).unwrap_or(card)
}

/// The values of `played`, if the scenario has cards.
pub fn played_signature(program: &Program) -> Option<Signature> {
    let mut families = program.cards.iter().map(|card| family(program, card.kind));
    let kind = families.next()?;
    let card = Ty { base: Type::Kind, kind: families.all(|it| it == kind).then_some(kind) };
    Some(vec![("card".to_owned(), Some(card)), ("side".to_owned(), Some(Type::Side.into()))])
}

pub fn declare_piles(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    let mut refills = Vec::new();
    for (entry, syntax) in each!(entries, Pile) {
        let id = declare_pile(draft, entry, syntax);
        if id.is_err() {
            draft.symbols.fields.broken.insert(syntax.name.text.clone());
        }
        if syntax.is_shared() {
            draft.declare(&syntax.name, id.map_or(Global::Broken, Global::Variable));
        }
        refills.extend(id.ok().zip(syntax.refill.as_ref()));
    }
    for (id, name) in refills {
        let refill = refill(draft, id, name).ok();
        draft.program.fields[id.index()].pile.iter_mut().for_each(|pile| pile.refill = refill);
    }
}

fn declare_pile(draft: &mut Draft<'_>, entry: &Entry<'_>, syntax: &ast::Pile) -> Checked<FieldId> {
    let name = &syntax.name;
    let of = draft.lookup().kind_named(&syntax.of)?;
    if entry.secret.or(draft.program[draft.program[of].rule].secret).is_some() {
        let message = "everyone sees each pile, what sort of card it holds, and how many";
        let hint = "declare the pile and the card that it is `of` outside the secret; the cards that inherit from that can stay in";
        draft.errors.misplaced(name.span, message, hint);
    }
    if draft.program.card(of.0.into()).is_none() {
        let message = format!("`{}` is not a card", syntax.of.text);
        let hint = "a pile holds what is declared with `card` or `chit`";
        return draft.errors.refuse(Code::WrongType, syntax.of.span, &message, hint);
    }
    let (sort, family) = (sort_of(syntax), family(&draft.program, of));
    let face = face_of(draft, sort, syntax.is_face_up)?;
    let sides = syntax.owners.as_ref().filter(|sides| !sides.is_empty());
    let sides = sides.map(|sides| draft.lookup().named_sides(sides));
    let owners: Vec<_> = sides.map_or(vec![None], |it| it.into_iter().map(Some).collect());
    let title = syntax.title.as_ref().map_or(name.text.replace('_', " "), |it| it.text.clone());
    let of = owners.into_iter().map(|side| (side, of)).collect();
    let pile = Pile { sort, title, face, family, of, refill: None };

    let key = (if syntax.is_shared() { Owner::Game } else { Owner::Side }, name.text.clone());
    if let Some(&id) = draft.symbols.fields.by_name.get(&key).filter(|_| key.0 == Owner::Side) {
        return add_to_pile(draft, id, pile, name.span).map(|()| id);
    }
    let field = ast::Field {
        doc: ast::Doc::default(),
        title: None,
        is_unlisted: false,
        name: name.clone(),
        ty: TypeName { list: true, kind: true, name: syntax.of.clone() },
        default: None,
        each_turn: false,
        secrecy: (face != PileFace::Up).then_some(ast::Secrecy { to: None, span: name.span }),
        shown: false,
    };
    let id = fields::add_field(draft, key.0, &field, None)?;
    draft.describe(draft.program[id].rule, entry);
    // Other cards of the family may be put in it.
    draft.symbols.fields.types[id.index()].kind = Some(pile.family);
    draft.program.fields[id.index()].pile = Some(pile);
    Ok(id)
}

/// Each side's deck may have a declaration of its own, with other cards of the one family.
fn add_to_pile(draft: &mut Draft<'_>, id: FieldId, more: Pile, span: Span) -> Checked<()> {
    let name = draft.program.name(draft.program[id].rule).to_owned();
    let (message, hint) = match &mut draft.program.fields[id.index()].pile {
        None => {
            (format!("each side has a field `{name}` already"), "give one of the two another name")
        }
        Some(pile) if pile.family != more.family => (
            format!("the cards of one side's `{name}` have nothing in common with another's"),
            "have both sorts of card inherit from one `card`",
        ),
        Some(pile) if (pile.sort, pile.face) != (more.sort, more.face) => (
            format!("`{name}` is declared in two different ways"),
            "piles of one name may differ only in their cards",
        ),
        Some(pile) => {
            pile.of.extend(more.of);
            return Ok(());
        }
    };
    draft.errors.refuse(Code::DuplicateName, span, &message, hint)
}

fn sort_of(syntax: &ast::Pile) -> PileSort {
    match syntax.sort {
        ast::PileSort::Deck => PileSort::Deck,
        ast::PileSort::Bag => PileSort::Bag,
        ast::PileSort::Hand => PileSort::Hand,
        ast::PileSort::Discards => PileSort::Discards,
        ast::PileSort::Pile => PileSort::Pile,
    }
}

fn face_of(draft: &Draft<'_>, sort: PileSort, written: Option<(bool, Span)>) -> Checked<PileFace> {
    Ok(match (sort, written) {
        (PileSort::Deck | PileSort::Bag, Some((true, span))) => {
            let hint = "to lay cards out face up, declare a `pile` and draw to it";
            return Err(draft.errors.misplaced(span, "nobody sees into a deck or a bag", hint));
        }
        (PileSort::Hand, None) => PileFace::ToOwner,
        (PileSort::Deck | PileSort::Bag, _) | (_, Some((false, _))) => PileFace::Down,
        _ => PileFace::Up,
    })
}

fn refill(draft: &Draft<'_>, id: FieldId, name: &Name) -> Checked<FieldId> {
    let program = &draft.program;
    let (piles, rules): (Vec<_>, Vec<_>) =
        program.piles().map(|(id, pile)| ((id, pile), program[id].rule)).unzip();
    let (refill, source) = piles[draft.lookup().find_rule("pile", name, rules)?];
    draft.notes().field(refill, name.span);
    let pile = program[id].pile.as_ref().ok_or(Reported)?;
    let (message, hint) = match (program[id].owner, program[refill].owner) {
        _ if !pile.sort.is_stock() => ("only a deck or a bag is refilled", "leave this out"),
        _ if refill == id => ("a pile cannot be refilled from itself", "name its discards"),
        _ if source.family != pile.family => {
            ("this pile holds other cards", "name a pile `of` the same cards")
        }
        (Owner::Game, Owner::Side) => (
            "a shared pile cannot be refilled from one that each side has",
            "write `for each side` on both, or on neither",
        ),
        _ => return Ok(refill),
    };
    Err(draft.errors.misplaced(name.span, message, hint))
}
