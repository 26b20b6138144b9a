//! What a game shows to one seat, and how it takes that seat's orders.

mod prices;

use scn_bytecode::fault::Fault;
use scn_bytecode::sides::Reader;
use scn_ir::SideId;
use scn_knowledge::account::{Account, account};
use scn_knowledge::allowed::allowed;
use scn_knowledge::decision::{self, Choice, Decision, about};
use scn_knowledge::forms::{self, Form, NextPick};
use scn_knowledge::gate::{KnownDecision, KnownState};
use scn_knowledge::observation::{self, Impression, Observations, Situation};
use scn_knowledge::view::{self, UnitView, View};
use scn_knowledge::{order, sight};
use serde_json::Value;

use crate::game::Game;

impl Game {
    pub fn view(&self, reader: Reader) -> View {
        let (decision, phase) = KnownDecision::waiting_for(self, reader);
        view::view(&self.known_state(reader), decision.as_ref(), phase)
    }

    /// The units of a reader's view.
    pub fn units(&self, reader: Reader) -> Vec<UnitView> {
        view::units(&self.known_state(reader))
    }

    pub fn known_state(&self, reader: Reader) -> KnownState<'_> {
        KnownState::of(self, reader)
    }

    /// Why the game came out as it did, if it is over.
    pub fn account(&self, reader: Reader) -> Option<Account> {
        account(&self.known_state(reader))
    }

    /// The name that a log entry has for a reader.
    pub fn seat_name(&self, reader: Reader) -> Option<&str> {
        self.rules.reader_name(reader)
    }

    /// The waiting decision, as its seat sees it.
    pub fn decision(&self) -> Option<Decision> {
        self.asked().map(|asked| decision::describe(&KnownDecision::own(asked)))
    }

    /// The same for the seat that is asked, with the words and the price of each answer.
    pub fn described_decision(&mut self, reader: Reader) -> Option<Decision> {
        let mut decision = self.decision()?;
        prices::describe_answers(self, reader, &mut decision);
        Some(decision)
    }

    /// The words of the rule that asks the waiting question.
    pub fn question_doc(&self, reader: Reader) -> Option<String> {
        let question = self.asked()?.question.asked?;
        Some(about::question_doc(
            &self.rules.program,
            &self.known_state(reader).program(),
            question,
        ))
    }

    pub fn resolve(&mut self, choice: &Choice) -> Result<usize, Fault> {
        order::resolve(self, choice)
    }

    pub fn forms(&mut self) -> Result<Vec<Form>, Fault> {
        forms::forms(self)
    }

    pub fn next_pick(&mut self, action: &str, picks: &[Value]) -> Result<NextPick, Fault> {
        let mut next = forms::next_pick(&mut self.runtime, action, picks)?;
        if let NextPick::Pick { form, suggested, .. } = &mut next
            && matches!(form.ty.as_str(), "kind" | "name")
        {
            prices::price_candidates(self, (action, picks), suggested);
        }
        Ok(next)
    }

    /// Whether each of some values is allowed as the next pick of an order.
    pub fn allowed(
        &mut self,
        action: &str,
        picks: &[Value],
        values: &[Value],
    ) -> Result<Vec<bool>, Fault> {
        allowed(self, action, picks, values)
    }

    pub fn sees(&self, reader: Reader, from: &Value, to: &[Value]) -> Result<Vec<bool>, Fault> {
        sight::sees(&self.known_state(reader), from, to)
    }

    /// The game's journal must be observing this seat.
    pub fn observations(&self, seat: SideId) -> Observations<'_> {
        let now = Situation::now(self, Reader::Seat(seat), self.journal.digest(Reader::Seat(seat)));
        Observations {
            seat,
            steps: self.journal.sightings(seat),
            now,
            cards: self.journal.cards_shown(seat),
        }
    }

    /// The log's part is 0 unless the journal follows that reader.
    pub fn impression(&self, reader: Reader) -> Impression {
        observation::impression(self, reader, self.journal.digest(reader))
    }

    pub fn appearance(&self, reader: Reader, index: usize) -> Option<u64> {
        observation::appearance(self, reader, index)
    }

    /// Whether a rule has shown this reader a secret since the last time that this was asked. The
    /// journal must be following some reader.
    pub fn take_disclosure(&mut self, reader: Reader) -> bool {
        self.journal.take_disclosed() & self.state.world.viewpoint(reader).mask != 0
    }
}
