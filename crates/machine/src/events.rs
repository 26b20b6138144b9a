//! What the interpreter tells those outside it. It puts nothing into words itself.

use scn_bytecode::Rules;
use scn_bytecode::instr::Instr;
use scn_bytecode::sides::Mask;
use scn_ir::*;

use crate::state::{Card, Context, Observer, Question, Registers, Unit, World};

/// Something that belongs in the log. The world shows how things stand just after it, except that
/// a unit that is removed or concealed is still as it was.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    TurnBegun,
    PhaseBegun {
        phase: PhaseId,
        values: &'a [i64],
    },
    Ordered {
        question: Question,
        option: usize,
    },
    /// The referee is about to make a ruling.
    Ruled,
    /// The faces are in the context's `throw`.
    Thrown {
        pool: &'a Pool,
        total: i64,
        purpose: Option<RuleId>,
    },
    /// A term of a roll, or something that one rests on. It is passed on even where the rules are quiet.
    Noted {
        note: u32,
        value: i64,
    },
    Drawn {
        ty: &'a Type,
        value: i64,
    },
    Said {
        parts: &'a [TextPart],
        values: &'a [i64],
    },
    Created(i64),
    Moved {
        unit: i64,
        from: i64,
    },
    Removed(i64),
    ChangedSide(i64),
    ChangedPlayer {
        side: i64,
        seat: i64,
    },
    TrackMoved(FieldId),
    Concealed {
        unit: i64,
        wholly: bool,
    },
    UnitRevealed {
        unit: i64,
        before: Unit,
        to: Mask,
    },
    FieldRevealed {
        field: FieldId,
        owner: i64,
    },
    RulesRevealed {
        secret: SecretId,
        to: Mask,
    },
    /// A list of units has been numbered anew.
    Shuffled {
        units: i64,
    },
    /// Each card says who has seen it.
    Cards {
        moving: CardMove,
        cards: &'a [Card],
    },
    MapLaidOut,
    Scored {
        side: i64,
        rule: RuleId,
        points: Fraction,
    },
    Ended,
}

/// What is done with some cards, and the indices of the piles that it concerns.
#[derive(Clone, Copy, Debug)]
pub struct CardMove {
    pub verb: CardVerb,
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub end: PileEnd,
}

/// Follows a game. It is shown everything and can change nothing, so a game is the same without it.
pub trait Listener {
    /// `audience` holds the sides that may hear of the event.
    fn hear(
        &mut self,
        rules: &Rules,
        world: &World,
        context: &Context,
        audience: Mask,
        event: &Event<'_>,
    );

    /// A rule has shown a secret to these sides.
    fn disclose(&mut self, sides: Mask);

    /// A seat has come to see a card that lay unseen in the pile with this index.
    fn show_card(&mut self, seat: SideId, pile: usize, card: KindId);

    /// No rule is running now, so the world is all of the game's state.
    fn before_turn(&mut self, rules: &Rules, world: &World);
}

/// Is shown each instruction of a game just before it runs.
pub trait Inspector {
    fn inspect(&mut self, instr: &Instr, registers: &Registers<'_>, running: Observer<'_>);
}
