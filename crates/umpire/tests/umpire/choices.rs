//! What a player is told of each thing that they could choose.

use scn_engine::NextPick;
use serde_json::json;

use super::*;

const FAIR: &str = r#"
scenario "Fair"
side Red { gold: int = 9, unlisted visits: int }
side Blue
/// A relic is dear. Nobody asks for a charm or a blade.
type Ware: one of
  /// It cuts {1 + 1} ways.
  blade,
  charm,
  relic
table weight(ware: Ware) by ware { blade: 3; else: 1 }
unit Guard "guard" { wage: int = 1, ware: Ware = charm, unlisted tired: bool = true }
/// He never sleeps.
unit Knight "knight": Guard { wage 4, ware blade }
var markup: int secret to Blue
setup { markup = 2 }
turn { fair }
phase fair { Red may act repeatedly }
/// Buy one thing from the stall.
action "Buy" by Red {
  let ware = choose "Ware" by Red from Ware
  Red.gold -= weight(ware)
  Red.visits += weight(ware)
}
/// Argue over the price.
action "Haggle" by Red {
  let ware = choose "Bid for" by Red from Ware
  Red.gold -= weight(ware) * markup
}
/// Strike a bargain.
action "Bargain" by Red {
  let extra = markup
  let ware = choose "Bid for" by Red from Ware
  Red.gold -= weight(ware) * extra
}
/// Say which ware goes back.
procedure give_back() "Returns" {
  let ware = choose "Give back" by Red from Ware
  Red.gold += weight(ware)
}
action "Return" by Red { give_back() }
action "Hire" by Red {
  pick sort from [Guard, Knight]
  Red.gold -= sort.wage
}
victory { ending "Dusk" after 1 turns drawn }
"#;

fn answers_after(action: &str) -> (Value, String) {
    let mut umpire = start(FAIR, 1);
    choose(&mut umpire, "Red", order(action, json!([]))).unwrap();
    let record = umpire.record().to_text();
    let scene = umpire.scene(who(&umpire, "Red"));
    assert_eq!(umpire.record().to_text(), record);
    let options = scene.view.decision.unwrap().options;
    (options.iter().map(|offer| json!(offer.about)).collect(), scene.question.unwrap().doc)
}

#[test]
fn an_answer_has_its_words_its_numbers_and_its_price() {
    let expected = json!([
        { "doc": "It cuts 2 ways.", "facts": ["knight", "weight 3"], "price": ["gold 9 → 6"] },
        { "doc": "", "facts": ["guard", "weight 1"], "price": ["gold 9 → 8"] },
        { "doc": "A relic is dear.", "facts": ["weight 1"], "price": ["gold 9 → 8"] },
    ]);
    assert_eq!(answers_after("Buy"), (expected, "Buy one thing from the stall.".to_owned()));
}

#[test]
fn a_question_that_two_rules_ask_has_the_words_of_neither() {
    assert_eq!(answers_after("Haggle").1, "");
}

#[test]
fn a_question_has_the_words_of_the_procedure_that_asks_it() {
    assert_eq!(answers_after("Return").1, "Say which ware goes back.");
}

#[test]
fn a_price_that_rests_on_a_secret_is_not_told() {
    for action in ["Haggle", "Bargain"] {
        assert_eq!(answers_after(action).0[0]["price"], json!([]), "{action}");
    }
}

#[test]
fn a_pick_has_the_price_of_the_order_that_it_would_make() {
    let mut umpire = start(FAIR, 1);
    let next = umpire.next_pick(who(&umpire, "Red"), "Hire", &[]).unwrap();
    let NextPick::Pick { suggested, .. } = next else { panic!("{next:?}") };
    let expected = json!({
        "doc": "He never sleeps.", "facts": ["wage 4", "ware blade"], "price": ["gold 9 → 5"],
    });
    assert_eq!(json!(suggested[1].about), expected);
}
