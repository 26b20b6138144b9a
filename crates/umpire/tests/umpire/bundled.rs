//! People play a little of each bundled scenario.

use scn_engine::{NextPick, Stream};
use scn_umpire::{LogCursor, LogLine};

use super::*;

const MOVES: usize = 60;

/// Plays listed options at random, now and then taking one back, and shows each position.
fn play(rules: &Arc<Rules>, mut look: impl FnMut(&mut Umpire, Who, &Choice)) -> Umpire {
    let (mut umpire, mut stream) = (Umpire::start(seating(rules), 1).unwrap(), Stream::new(1));
    for _ in 0..MOVES {
        umpire.play_bots();
        let asked: Vec<Who> = umpire.asked_people().collect();
        let Some(&who) = asked.get(stream.below(asked.len())) else { break };
        let scene = umpire.scene(who);
        let options = scene.view.decision.clone().unwrap().options;
        let choice = options[stream.below(options.len())].choice.clone();
        look(&mut umpire, who, &choice);
        umpire.command(who, &Command::Choose { ticket: scene.ticket, choice }).unwrap();
        let after = umpire.scene(who);
        if after.can_undo && stream.below(4) == 0 {
            umpire.command(who, &Command::Undo { ticket: after.ticket }).unwrap();
            assert_eq!(umpire.scene(who).view, scene.view, "{}", rules.program.title);
        }
    }
    assert_eq!(umpire.fault(), None, "{}", rules.program.title);
    umpire
}

#[test]
fn forms_lead_to_every_listed_order_and_asking_changes_nothing() {
    for (name, rules) in scenarios() {
        play(rules, |umpire, who, choice| {
            let (scene, state) = (umpire.scene(who), umpire.game().state().clone());
            umpire.preview(who, choice).unwrap();
            if let Choice::Action(action, picks) = choice {
                let form = scene.forms.iter().find(|form| form.action == *action).unwrap();
                assert_eq!(form.refusal, None, "{name}: {action}");
                for given in 0..picks.len() {
                    let next = umpire.next_pick(who, action, &picks[..given]).unwrap();
                    let NextPick::Pick { suggested, .. } = next else { panic!("{name}: {next:?}") };
                    assert!(
                        suggested.iter().any(|it| it.value == picks[given]),
                        "{name}: {action}"
                    );
                }
                assert_eq!(umpire.next_pick(who, action, picks).unwrap(), NextPick::Ready);
            }
            assert!(*umpire.game().state() == state, "{name}");
        });
    }
}

#[test]
fn a_file_cut_at_any_byte_goes_on_to_the_same_record() {
    for (name, rules) in scenarios() {
        let (mut file, mut moves) = (String::new(), Vec::new());
        let mut umpire = play(rules, |umpire, _, _| {
            file += &umpire.take_unsaved();
            moves.push(file.len());
        });
        file += &umpire.take_unsaved();
        assert!(Record::parse(&file).unwrap().lines == umpire.record().lines, "{name}");
        let mut again = reopened(&umpire, &file);
        assert_eq!(again.take_unsaved(), "", "{name}");
        for who in umpire.asked_people().collect::<Vec<_>>() {
            let (now, before) = (again.scene(who), umpire.scene(who));
            assert_eq!((now.ticket, now.view), (before.ticket, before.view), "{name}");
        }

        let cut = moves[0] + Stream::new(2).below(file.len() - moves[0]);
        let torn = &file[..file.floor_char_boundary(cut)];
        let mut mended = reopened(&umpire, torn);
        // A line that lacks only its end is kept.
        let kept =
            &file[..=file.as_bytes()[..=torn.len()].iter().rposition(|&it| it == b'\n').unwrap()];
        let whole = kept.to_owned() + &mended.take_unsaved();
        assert!(Record::parse(&whole).unwrap().lines == mended.record().lines, "{name}");
    }
}

#[test]
fn updates_add_up_to_the_log_and_the_past_is_as_it_was_seen() {
    for (name, rules) in scenarios() {
        let (mut cursor, mut lines) = (LogCursor::default(), Vec::<LogLine>::new());
        let mut turns = Vec::new();
        let umpire = play(rules, |umpire, _, _| {
            if let Some(update) = umpire.log_since(Who::Spectator, &mut cursor) {
                lines.truncate(update.keep);
                lines.extend(update.lines);
            }
            assert_eq!(lines, umpire.log(Who::Spectator, Who::Spectator).unwrap(), "{name}");
            turns.push((lines.len(), umpire.game().turn()));
        });
        let (count, turn) = *turns.last().unwrap();
        let moment =
            umpire.moment(Who::Spectator, Who::Spectator, (Who::Spectator, count)).unwrap();
        assert!(moment.lines >= count && moment.view.turn == turn, "{name}");
        let now =
            umpire.moment(Who::Referee, Who::Spectator, (Who::Spectator, usize::MAX)).unwrap();
        assert_eq!(now.view, umpire.game().view(scn_engine::Reader::Spectator), "{name}");
    }
}
