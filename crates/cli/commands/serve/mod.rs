mod environment;
mod watch;

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use scn_engine::Seed;
use scn_server::{Config, Environment as _, GameRequest, PublicUrl, Server};
use serde_json::Value;

use self::environment::{Terminal, error_of};
use self::watch::Watcher;
use crate::cli::args::{Learning, Settings};
use crate::cli::output::{Failure, Output, Style};

const POLL: Duration = Duration::from_millis(150);

#[derive(Args)]
#[command(mut_arg("values", |set| set.requires("scenario")))]
pub struct Serve {
    /// A .scn file, a compiled file or a bundled name [default: pick one in the browser]
    pub scenario: Option<String>,
    /// Fix the dice; whoever knows the seed can foresee them [default: one that nobody can guess]
    #[arg(long, value_name = "N", requires = "scenario")]
    pub seed: Option<Seed>,
    #[command(flatten)]
    pub settings: Settings,
    /// Give a seat to a bot: learned, random, doctrine, a doctrine's name, or search. The others get links
    #[arg(long = "bot", value_name = "[SEAT=]KIND", requires = "scenario")]
    pub bots: Vec<String>,
    #[command(flatten)]
    pub learning: Learning,
    /// Keep every move in this file, and resume its game if it has one
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Start the game again whenever one of the scenario's files is saved
    #[arg(long, requires = "scenario", conflicts_with = "save")]
    pub watch: bool,
    /// The port to listen on [default: the saved game's, or a free one]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// The address to listen on; 0.0.0.0 lets other computers in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub listen: IpAddr,
    /// What the links start with, if players come by a name or through a reverse proxy
    #[arg(long, value_name = "URL")]
    pub url: Option<PublicUrl>,
    /// Print the links as one line of JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Serve, out: &mut Output) -> Result<(), Failure> {
    let request = GameRequest {
        scenario: args.scenario.clone(),
        options: args.settings.values.clone(),
        bots: args.bots.clone(),
        seed: args.seed,
    };
    let terminal = Terminal { budget: args.learning.for_game() };
    let mut watcher = args.watch.then(|| Watcher::new(&request, terminal)).transpose()?;
    let (url, save) = (args.url.clone(), args.save.clone());
    let config = Config { listen: args.listen, port: args.port, url, save, request };
    let server = Server::start(config, Arc::new(terminal)).map_err(error_of)?;

    let mut links = server.links();
    show(&links, args.json, out);
    advise(args, terminal);
    while server.is_running() {
        if let Some(watcher) = &mut watcher {
            watcher.look(&server).map_err(error_of)?;
            if server.links() != links {
                links = server.links();
                show(&links, args.json, out);
            }
        }
        std::thread::sleep(POLL);
    }
    Err(Failure::Reported)
}

fn show(links: &Value, as_json: bool, out: &mut Output) {
    if as_json {
        out.verbatim(format!("{links}\n").as_bytes());
        return out.flush();
    }
    let row = |name: &str, link: &Value, remark: &str| {
        Some(vec![name.to_owned(), link.as_str()?.to_owned(), remark.to_owned()])
    };
    let seats = links["seats"].as_object().into_iter().flatten();
    let rows = seats.map(|(name, link)| row(name, link, "")).chain([
        row("Spectator", &links["spectator"], "sees what is public"),
        row("Referee", &links["referee"], "sees every secret"),
        row("Host", &links["host"], "starts games, and has every link"),
    ]);
    out.styled(Style::Bold, links["title"].as_str().unwrap_or("Open this to pick a scenario"));
    out.table(&rows.flatten().collect::<Vec<_>>(), &[]);
    out.flush();
}

fn advise(args: &Serve, terminal: Terminal) {
    if !args.listen.is_loopback() {
        terminal.tell(
            "warning: other computers can reach this server, and its traffic is not encrypted. \
             Whoever can read that traffic can take a seat, so use a network that you trust.",
        );
    }
    if !args.json {
        terminal.tell(match (&args.save, args.watch) {
            (Some(_), _) => "Ctrl-C stops the server. The same command resumes the game.",
            (None, true) => "Saving the scenario starts the game again. Ctrl-C stops the server.",
            (None, false) => "Ctrl-C stops the server and ends the game. `--save FILE` keeps it.",
        });
    }
}
