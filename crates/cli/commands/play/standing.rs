//! `always`: giving, listing and withdrawing standing answers.

use scn_umpire::{Command, Scene, Until};

use super::TerminalGame;
use super::aside::Aside;
use super::order::{Order, Stage};

impl TerminalGame<'_> {
    pub(super) fn always(&mut self, rest: &str, scene: &Scene) -> Aside {
        let (word, after) = rest.split_once(' ').map_or((rest, ""), |(a, b)| (a, b.trim()));
        let done = match (word.to_lowercase().as_str(), after) {
            ("", _) => {
                self.list_standing(scene);
                Ok(Aside::Shown)
            }
            ("off", which) => self.withdraw(which, scene),
            ("turn", answer) if !answer.is_empty() => self.stand_by(answer, Until::TurnEnd, scene),
            _ => self.stand_by(rest, Until::GameEnd, scene),
        };
        done.unwrap_or_else(|reason| {
            self.console.complain(&reason);
            Aside::Shown
        })
    }

    /// What to say under a question: that its answer is ready or, the second time, that it can be.
    pub(super) fn reminder(&mut self, scene: &Scene) -> Option<String> {
        let (question, decision) = (scene.question.as_ref()?, scene.view.decision.as_ref()?);
        let mut offers = decision.options.iter();
        if let Some(offer) = offers.find(|offer| Some(&offer.choice) == question.held.as_ref()) {
            return Some(format!(
                "Enter gives your standing answer: {}. Not to ask could give a secret away.",
                offer.label
            ));
        }
        let times = self.questions.iter().filter(|asked| **asked == question.text).count();
        self.questions.extend((times < 2).then(|| question.text.clone()));
        (times == 1).then(|| "`always` before an answer gives it from now on.".to_owned())
    }

    fn stand_by(&mut self, words: &str, until: Until, scene: &Scene) -> Result<Aside, String> {
        let question = scene.question.as_ref().map(|question| question.text.clone());
        let question = question.ok_or("`always` is for when you are asked a question")?;
        let (mut order, umpire) = (Order::new(scene, self.holder), &mut self.session.umpire);
        let choice = match order.read(words, umpire).and_then(|()| order.stage(umpire)) {
            Ok(Stage::Whole(choice)) => Some(choice),
            _ if words.eq_ignore_ascii_case("first") => None,
            Ok(Stage::Menu(_)) => return Err("type an answer after `always`".to_owned()),
            Err(reason) => return Err(reason),
        };
        let done = format!("That answers \"{question}\" {}, or until `always off`.", span(until));
        Ok(self.change(&[Command::Always { question, choice, until: Some(until) }], &done))
    }

    fn list_standing(&mut self, scene: &Scene) {
        let all = standing(scene);
        if all.is_empty() {
            self.console.out.line("You have given no standing answer.");
        }
        for (number, (words, _)) in (1..).zip(all) {
            self.console.out.line(format!("  {number:>2}  {words}"));
        }
    }

    fn withdraw(&mut self, which: &str, scene: &Scene) -> Result<Aside, String> {
        let is_meant = |number: &usize| which.is_empty() || which.parse() == Ok(*number);
        let meant = (1..).zip(standing(scene)).filter(|(number, _)| is_meant(number));
        let commands: Vec<Command> = meant.map(|(_, (_, withdrawal))| withdrawal).collect();
        if commands.is_empty() {
            return Err("there is no such standing answer; `always` lists them".to_owned());
        }
        Ok(self.change(&commands, "You will be asked again."))
    }
}

/// Each standing answer and pass in words, with the command that withdraws it.
fn standing(scene: &Scene) -> Vec<(String, Command)> {
    let answers = scene.standing_answers.iter().map(|it| {
        let words = format!("\"{}\": {}, {}", it.question, it.label, span(it.until));
        (words, Command::Always { question: it.question.clone(), choice: None, until: None })
    });
    let passes = scene.standing.iter().map(|it| {
        let words = format!("\"{}\": pass, {}", it.action, span(it.until));
        (words, Command::Stand { action: it.action.clone(), until: None })
    });
    answers.chain(passes).collect()
}

fn span(until: Until) -> &'static str {
    match until {
        Until::TurnEnd => "for this turn",
        Until::GameEnd => "for this game",
    }
}
