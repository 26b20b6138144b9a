use crate::internal::error_in;
use clap::{Args, value_parser};
use scn_playtest::tree;
use serde_json::{Map, json};

use crate::cli::args::Settings;
use crate::cli::output::{Failure, Output};

#[derive(Args)]
pub struct Tree {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    /// Count only this many levels
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=200))]
    pub depth: Option<u16>,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Tree, out: &mut Output) -> Result<(), Failure> {
    let rules = args.settings.open(&args.scenario)?;
    let program = &rules.program;
    let tree = tree::count(rules.clone(), args.depth.map(usize::from))
        .map_err(|fault| error_in(&program.sources, [*fault]))?;
    let players = || {
        tree.players.iter().map(|(side, wins, score)| {
            [program.side_name(*side).to_owned(), wins.to_string(), score.to_string()]
        })
    };

    if args.json {
        let mut result = json!({ "nodes": tree.nodes });
        if args.depth.is_none() {
            result["terminals"] = tree.terminals.into();
            result["expected"] = players()
                .map(|[name, _, score]| (name, score.into()))
                .collect::<Map<_, _>>()
                .into();
            result["wins"] =
                players().map(|[name, wins, _]| (name, wins.into())).collect::<Map<_, _>>().into();
        }
        out.json(&result);
        return Ok(());
    }
    let levels = tree
        .nodes
        .iter()
        .enumerate()
        .map(|(above, nodes)| [(above + 1).to_string(), nodes.to_string()]);
    out.table(
        &[["depth", "nodes"].map(String::from)]
            .into_iter()
            .chain(levels)
            .map(Vec::from)
            .collect::<Vec<_>>(),
        &[0, 1],
    );
    if args.depth.is_none() {
        out.line(format!("\n{} ways to end. With every choice made at random:", tree.terminals));
        out.table(
            &[["", "wins", "expected score"].map(String::from)]
                .into_iter()
                .chain(players())
                .map(Vec::from)
                .collect::<Vec<_>>(),
            &[1, 2],
        );
    }
    Ok(())
}
