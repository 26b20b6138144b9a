//! The secret links. Whoever holds one is that seat, and nothing else says who someone is.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use subtle::ConstantTimeEq as _;
use ts_rs::TS;

use crate::Problem;

const TOKEN_BYTES: usize = 16;

/// The secret part of a link.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Token(String);

impl Token {
    pub fn new() -> Result<Self, Problem> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes).map_err(Problem::cannot_serve)?;
        Ok(Self(bytes.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// It takes as long for a near miss as for a wild guess.
    pub fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_sound = text.len() == 2 * TOKEN_BYTES && text.bytes().all(|c| c.is_ascii_hexdigit());
        if is_sound { Ok(Self(text)) } else { Err("that is not a link's token") }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder<'a> {
    Seat(&'a str),
    Spectator,
    Referee,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Links {
    pub title: String,
    /// Each person's seat or side.
    pub seats: Vec<(String, Token)>,
    spectator: Token,
    referee: Token,
}

impl Links {
    /// Whoever had one of the `earlier` links keeps it.
    pub fn new(title: &str, seats: &[&str], earlier: Option<&Links>) -> Result<Self, Problem> {
        let token = |holder: Holder<'_>| {
            let kept = earlier.and_then(|links| links.all().find(|(other, _)| *other == holder));
            kept.map_or_else(Token::new, |(_, token)| Ok(token.clone()))
        };
        let seat = |&name: &&str| Ok((name.to_owned(), token(Holder::Seat(name))?));
        Ok(Self {
            title: title.to_owned(),
            seats: seats.iter().map(seat).collect::<Result<_, Problem>>()?,
            spectator: token(Holder::Spectator)?,
            referee: token(Holder::Referee)?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = (Holder<'_>, &Token)> {
        let seats = self.seats.iter().map(|(name, token)| (Holder::Seat(name), token));
        seats.chain([(Holder::Spectator, &self.spectator), (Holder::Referee, &self.referee)])
    }

    pub fn holder(&self, offered: &str) -> Option<Holder<'_>> {
        self.all().find(|(_, token)| token.is(offered)).map(|(holder, _)| holder)
    }

    pub fn published(&self, base: &str) -> PublishedLinks {
        let link = |token: &Token| format!("{base}/game/{}", token.0);
        PublishedLinks {
            title: self.title.clone(),
            seats: self
                .seats
                .iter()
                .map(|(name, token)| (name.clone(), link(token).into()))
                .collect(),
            spectator: link(&self.spectator),
            referee: link(&self.referee),
        }
    }
}

/// The links as the host is given them.
#[derive(Serialize, TS)]
#[ts(rename = "Links")]
pub struct PublishedLinks {
    title: String,
    #[ts(type = "Record<string, string>")]
    seats: Map<String, Value>,
    spectator: String,
    referee: String,
}
