//! Taking moves back. It stops at a roll, at another seat's choice, and at any step that could have
//! met something hidden. An interrupt that is let pass with no person asked is no such choice.

use scn_engine::{Choice, Fault, Reader, Step};
use scn_ir::SideId;

use crate::history::{Barrier, BeforeMove};
use crate::refusal::{Refusal, refusal};
use crate::{Decider, Umpire, Who};

/// How many interrupts are looked past, to tell whether an order will stand.
const MAX_PASSES_FORESEEN: usize = 30;

impl Umpire {
    /// Makes a person's move so that it can be taken back, if it gives nothing away. The outer error
    /// is a refusal, and the inner a fault in the rules that followed.
    pub(crate) fn make_move(
        &mut self,
        seat: SideId,
        choice: &Choice,
    ) -> Result<Result<(), Fault>, Fault> {
        let (state, progress) = (self.game.state().clone(), self.game.journal().progress());
        let index = self.game.resolve(choice)?;
        self.history.keep(BeforeMove { seat, state, progress, is_followed: false });
        let taken = self.advance_watched(seat, index);
        self.count_move(Reader::Seat(seat));
        Ok(taken)
    }

    /// Takes an option that no person was asked for.
    pub(crate) fn advance_unasked(&mut self, index: usize) -> Result<(), Fault> {
        let Some(mover) = self.history.mover().filter(|&it| self.open_pass(it) == Some(index))
        else {
            self.history.stop(Barrier::Choice);
            return self.game.advance(index);
        };
        self.history.moves.last_mut().into_iter().for_each(|last| last.is_followed = true);
        self.advance_watched(mover, index)
    }

    fn advance_watched(&mut self, seat: SideId, index: usize) -> Result<(), Fault> {
        let (taken, exposure) = self.game.watching(Reader::Seat(seat), |game| game.advance(index));
        if let Some(exposure) = exposure {
            self.history.stop(Barrier::Exposure(exposure));
        }
        taken
    }

    /// The option of passing at the waiting interrupt, if this seat would see it being taken. Were
    /// it taken in secret, an undo that was refused would tell of that.
    fn open_pass(&self, seat: SideId) -> Option<usize> {
        let (game, reader) = (&self.game, Reader::Seat(seat));
        let (orders, passes): (Vec<usize>, Vec<usize>) =
            (0..game.step().branches()).partition(|&index| game.action_of(index).is_some());
        let is_open = game.interrupt().is_some()
            && orders.into_iter().all(|index| game.appearance(reader, index).is_some());
        passes.first().copied().filter(|_| is_open)
    }

    /// What would make an option of the waiting decision stand. The game must then be rewound.
    pub(crate) fn foresee_barrier(&mut self, seat: SideId, option: usize) -> Option<Barrier> {
        let reader = Reader::Seat(seat);
        let (mut taken, mut exposure) = self.game.watching(reader, |game| game.try_out(option));
        for _ in 0..MAX_PASSES_FORESEEN {
            if exposure.is_some() || taken.is_err() {
                break;
            }
            if let Step::Chance { .. } = self.game.step() {
                return Some(Barrier::Chance);
            }
            let waiting: Vec<_> = self.game.waiting().collect();
            waiting.into_iter().find(|&(asked, side)| {
                self.game.attend(side);
                // What another person has left to a bot is their own affair.
                match self.decider(asked, side) {
                    Decider::Person | Decider::Standing(Choice::Answer(_)) => false,
                    decider => decider == Decider::Bot || asked == seat,
                }
            })?;
            let Some(pass) = self.open_pass(seat) else { return Some(Barrier::Choice) };
            (taken, exposure) = self.game.watching(reader, |game| game.advance(pass));
        }
        exposure.map(Barrier::Exposure)
    }

    pub(crate) fn undo(&mut self, who: Who, seat: SideId) -> Result<(), Refusal> {
        let Some(before) = self.history.moves.pop_if(|last| last.seat == seat) else {
            let reason = self.history.refusal(seat).unwrap_or_default();
            return Err(refusal(format!("there is nothing to undo: {reason}")));
        };
        let BeforeMove { state, progress, is_followed, .. } = before;
        if is_followed {
            return self.go_back_to(who, progress.lines);
        }
        let name = self.game.seat_name(Reader::Seat(seat)).unwrap_or_default().to_owned();
        self.note_undo(name, progress.lines);
        self.game.rewind(&state, &progress);
        self.unsaved.lines = self.game.journal().lines().len();
        self.count_move(Reader::Seat(seat));
        self.history.rewinds.push(progress.lines);
        Ok(())
    }
}
