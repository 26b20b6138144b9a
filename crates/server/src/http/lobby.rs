//! The routes under the host's link.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use scn_engine::Rules;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::guard::read_json;
use super::site::Site;
use crate::GameSetup;
use crate::refused::Refused;

type Reply = Result<Json<Value>, Refused>;

/// Someone who has the host's link.
pub struct Host(Arc<Site>);

impl FromRequestParts<Arc<Site>> for Host {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Refused> {
        match (Path::<String>::from_request_parts(parts, site).await, &site.host) {
            (Ok(offered), Some(token)) if token.is(&offered) => Ok(Self(site.clone())),
            _ => Err(Refused::unknown_link()),
        }
    }
}

impl Host {
    /// Reading and compiling scenarios holds up neither the sockets nor the game.
    async fn work(
        self,
        task: impl FnOnce(&Site) -> Result<Value, Refused> + Send + 'static,
    ) -> Reply {
        let done = tokio::task::spawn_blocking(move || task(&self.0)).await;
        done.map_err(|_| Refused::stopped())?.map(Json)
    }
}

#[derive(Deserialize)]
struct LobbyRequest {
    scenario: String,
    #[serde(default)]
    options: Map<String, Value>,
    /// By seat. One that is left out or null is a person's.
    #[serde(default)]
    bots: Map<String, Value>,
}

impl LobbyRequest {
    fn rules(&self, site: &Site) -> Result<Arc<Rules>, Refused> {
        if !site.environment.scenarios().iter().any(|listed| listed.name == self.scenario) {
            return Err(Refused::new(StatusCode::NOT_FOUND, "that scenario is not in the list"));
        }
        let options: Vec<_> = as_text(&self.options).collect();
        site.environment.open(&self.scenario, &options).map_err(Refused::for_host)
    }
}

fn as_text(values: &Map<String, Value>) -> impl Iterator<Item = (String, String)> {
    values.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| {
        (name.clone(), value.as_str().map_or_else(|| value.to_string(), String::from))
    })
}

pub async fn page(_: Host) -> Response {
    super::page::named("lobby.html")
}

pub async fn scenarios(host: Host) -> Reply {
    host.work(|site| Ok(json!(site.environment.scenarios()))).await
}

pub async fn describe(host: Host, body: Body) -> Reply {
    let request: LobbyRequest = read_json(body).await?;
    host.work(move |site| Ok(json!(scn_feed::describe(&request.rules(site)?)))).await
}

pub async fn start(host: Host, body: Body) -> Reply {
    let request: LobbyRequest = read_json(body).await?;
    host.work(move |site| {
        let bots = as_text(&request.bots).map(|(seat, kind)| format!("{seat}={kind}"));
        let setup = GameSetup::new(
            request.rules(site)?,
            &bots.collect::<Vec<_>>(),
            None,
            &*site.environment,
        );
        let begun =
            setup.and_then(|setup| site.handle.wait_for(move |thread| thread.begin(setup))?);
        begun.map(|()| current_game(site)).map_err(Refused::for_host)
    })
    .await
}

pub async fn game(Host(site): Host) -> Json<Value> {
    Json(current_game(&site))
}

fn current_game(site: &Site) -> Value {
    json!(site.handle.links().map(|links| links.published(&site.base)))
}
