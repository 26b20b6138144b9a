//! The sockets and the routes.

mod game;
mod guard;
mod lobby;
mod page;
mod site;

pub use site::Site;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{get, post};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use self::guard::CLIENT_TIMEOUT;
use crate::Problem;
use crate::game_thread::STACK_SIZE;
use crate::refused::Refused;

const MAX_CONNECTIONS: usize = 512;
const MAX_HEADER_BYTES: usize = 32 << 10;

/// Serves on a thread of its own until the program ends.
pub fn spawn(listener: TcpListener, site: Site) -> Result<(), Problem> {
    let start = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(2)
            .thread_stack_size(STACK_SIZE)
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let thread = std::thread::Builder::new().name("sockets".to_owned());
        thread.spawn(move || runtime.block_on(accept(listener, routes(Arc::new(site)))))
    };
    start().map(drop).map_err(Problem::cannot_serve)
}

fn routes(site: Arc<Site>) -> Router {
    let nowhere = || async {
        Refused::new(StatusCode::NOT_FOUND, "there is nothing here: ask the host for your link")
    };
    let wrong_method =
        || async { Refused::new(StatusCode::METHOD_NOT_ALLOWED, "that is the wrong method") };
    Router::new()
        .route("/page/{name}", get(page::file))
        .route("/game/{token}", get(game::page))
        .route("/game/{token}/events", get(game::events))
        .route("/game/{token}/socket", get(game::socket))
        .route("/game/{token}/command", post(game::command))
        .route("/game/{token}/query", post(game::query))
        .route("/host/{token}", get(lobby::page))
        .route("/host/{token}/scenarios", get(lobby::scenarios))
        .route("/host/{token}/describe", post(lobby::describe))
        .route("/host/{token}/start", post(lobby::start))
        .route("/host/{token}/game", get(lobby::game))
        .fallback(nowhere)
        .method_not_allowed_fallback(wrong_method)
        .layer(axum::middleware::from_fn_with_state(site.clone(), guard::check_request))
        .with_state(site)
}

async fn accept(listener: tokio::net::TcpListener, routes: Router) {
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = room.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The system may be short of sockets for a while.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let connection = serve_connection(stream, routes.clone());
        tokio::spawn(async move {
            connection.await;
            drop(place);
        });
    }
}

async fn serve_connection(stream: TcpStream, routes: Router) {
    stream.set_nodelay(true).ok();
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(CLIENT_TIMEOUT));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(CLIENT_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(routes))
        .with_upgrades();
    // A connection that breaks is the client's affair.
    connection.await.ok();
}
