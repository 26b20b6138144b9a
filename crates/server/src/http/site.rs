//! What every route can reach.

use std::sync::Arc;

use crate::Environment;
use crate::address::Address;
use crate::game_thread::GameHandle;
use crate::links::Token;

pub struct Site {
    pub address: Address,
    /// What every link starts with.
    pub base: String,
    pub handle: GameHandle,
    /// The token of the lobby's link, if there is a lobby.
    pub host: Option<Token>,
    pub environment: Arc<dyn Environment>,
}
