use std::sync::Arc;

use crate::internal::{compile_file, error_in, locate};
use clap::Args;
use num_rational::BigRational;
use num_traits::ToPrimitive as _;
use scn_compile::Request;
use scn_ir::MAX_EXPLOSIONS;
use scn_playtest::odds::{self, Odds};
use serde_json::json;

use crate::cli::args::Settings;
use crate::cli::output::{Failure, Output, Style, bar};

#[derive(Args)]
#[command(override_usage = "scn odds [OPTIONS] [SCENARIO] <EXPR>")]
pub struct Question {
    /// An expression such as '2d6 >= 8'; or a scenario, then an expression that uses its rolls
    #[arg(required = true, num_args = 1..=2, value_name = "EXPR")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

const BAR_WIDTH: usize = 30;

/// Longer fractions would push the chart off the screen.
const MAX_FRACTION_WIDTH: usize = 32;

pub fn run(args: &Question, out: &mut Output) -> Result<(), Failure> {
    let Some((expression, scenario)) = args.words.split_last() else { return Ok(()) };
    let name = scenario.first().map(|scenario| locate(scenario)).transpose()?;
    let request =
        Request { entry: name.as_deref(), expression: Some(expression), ..Request::default() };
    let (program, Some(function)) = compile_file(request)? else { return Ok(()) };
    let rules = args.settings.apply(Arc::new(program))?;
    let (odds, assumed) = odds::after_setup(rules.clone(), function)
        .map_err(|fault| error_in(&rules.program.sources, [*fault]))?;
    if args.json {
        let outcomes = odds
            .outcomes
            .iter()
            .map(|outcome| json!({ "value": outcome.value, "p": outcome.chance.to_string() }));
        out.json(&json!({
            "outcomes": outcomes.collect::<Vec<_>>(),
            "mean": odds.mean.as_ref().map(BigRational::to_string),
            "explosion_limit": odds.explodes.then_some(MAX_EXPLOSIONS),
            "assumed": assumed,
        }));
    } else {
        out.styled(Style::Bold, expression);
        chart(&odds, out);
        odds::assuming(&assumed).into_iter().for_each(|note| out.line(note));
    }
    Ok(())
}

fn chart(odds: &Odds, out: &mut Output) {
    let number = |ratio: &BigRational| ratio.to_f64().unwrap_or(0.0);
    let likeliest = odds.outcomes.iter().map(|outcome| number(&outcome.chance)).fold(0.0, f64::max);
    let fractions: Vec<String> =
        odds.outcomes.iter().map(|outcome| outcome.chance.to_string()).collect();
    let fits = fractions.iter().all(|fraction| fraction.len() <= MAX_FRACTION_WIDTH);
    let has_order = odds.has_order();

    let mut rows = vec![
        ["", if fits { "exactly" } else { "" }, "chance", if has_order { "or more" } else { "" }]
            .map(String::from)
            .to_vec(),
    ];
    let mut at_least = 1.0;
    for (outcome, fraction) in odds.outcomes.iter().zip(fractions) {
        let chance = number(&outcome.chance);
        rows.push(vec![
            outcome.value.clone(),
            if fits { fraction } else { String::new() },
            odds::percent(chance),
            if has_order { odds::percent(at_least) } else { String::new() },
            bar(chance / likeliest, BAR_WIDTH),
        ]);
        at_least -= chance;
    }
    out.table(&rows, &[0, 1, 2, 3]);

    if let Some(mean) = odds.mean.as_ref().filter(|_| has_order) {
        let exact = Some(mean.to_string()).filter(|exact| exact.len() <= MAX_FRACTION_WIDTH);
        out.line(match exact {
            Some(exact) if mean.is_integer() => format!("Mean {exact}"),
            Some(exact) => format!("Mean {exact}, about {:.2}", number(mean)),
            None => format!("Mean about {:.2}", number(mean)),
        });
    }
    if odds.explodes {
        out.line(format!(
            "An exploding die is thrown again at most {MAX_EXPLOSIONS} times, here and in play."
        ));
    }
    if !fits {
        out.line("The exact fractions are too long to show here; `--json` gives them.");
    }
}
