//! The server behind the browser board. It listens on loopback only, and answers only the page
//! that was opened at its own address, which holds a random token.

mod host;
mod matches;

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::{Context as _, Error, Result};
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use trilude_core::search::STACK_BYTES;

use crate::api::board::Call;
use crate::{Signals, page};
pub use host::Host;
use host::MAX_FILE_BYTES;

/// A browser remembers a user's choices by port.
const USUAL_PORT: u16 = 7483;
/// Room for the largest file in base64.
const MAX_REQUEST_BYTES: usize = MAX_FILE_BYTES as usize / 3 * 4 + (64 << 10);
/// How much news may wait for a page that is slow to read it.
const WAITING_NEWS: usize = 64;
const POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'";
const REFUSAL: &str = "Open the address that `trilude serve` printed. It changes with each start.";

pub struct Server {
    listener: TcpListener,
    gate: Gate,
}

/// What a request must show to be let in.
#[derive(Clone)]
struct Gate {
    port: u16,
    /// The token, between slashes.
    prefix: String,
}

impl Server {
    /// With no port given, the usual one or else any that is free.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let ports = port.map_or([USUAL_PORT, 0], |port| [port; 2]);
        let listener =
            TcpListener::bind(&ports.map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)))[..])
                .with_context(|| format!("cannot listen on port {}", ports[0]))?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(Error::msg)?;
        let prefix = format!("/{:032x}/", u128::from_le_bytes(token));
        Ok(Self { gate: Gate { port: listener.local_addr()?.port(), prefix }, listener })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.gate.port, self.gate.prefix)
    }

    /// Serves until the process is ended.
    pub fn run(self, host: Host) -> Result<()> {
        let path = |name: &str| format!("{}{name}", self.gate.prefix);
        let asset = |kind: &'static str, text: &'static str| {
            get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
        };
        let index = page::head("Trilude")
            + "<link rel=\"stylesheet\" href=\"board.css\">\n\
               <body>\n<script src=\"board.js\"></script>\n";
        let router = Router::new()
            .route(&path(""), get(Html(index)))
            .route(&path("board.css"), asset("text/css; charset=utf-8", page::STYLE))
            .route(&path("board.js"), asset("text/javascript; charset=utf-8", page::SCRIPT))
            .route(&path("ask"), post(ask))
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.gate.clone(), guard))
            .with_state(Arc::new(host));
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // An answer follows its headers at once, without waiting for them to be acknowledged.
            let eager = axum::serve::ListenerExt::tap_io(listener, |it| drop(it.set_nodelay(true)));
            Ok(axum::serve(eager, router).await?)
        })
    }
}

impl Gate {
    /// The Host keeps out a name that was made to point here, and the Origin other sites' pages.
    fn admits(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
        let host = text(header::HOST).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost")
            && port.parse() == Ok(self.port)
            && text(header::ORIGIN).is_none_or(|it| it.strip_prefix("http://") == Some(host))
            && request.uri().path().starts_with(&self.prefix)
    }
}

async fn guard(State(gate): State<Gate>, request: Request, next: Next) -> Response {
    if !gate.admits(&request) {
        return (StatusCode::FORBIDDEN, REFUSAL).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Stops a request's work when its answer is no longer wanted, as when its tab is closed.
struct Listening(Arc<Signals>);

impl Drop for Listening {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Works on a thread of its own, and sends lines of JSON: any `news`, then an `answer` or `error`.
async fn ask(State(host): State<Arc<Host>>, body: Bytes) -> Response {
    let (sender, receiver) = mpsc::channel(WAITING_NEWS);
    let signals = Arc::new(Signals::default());
    let listening = Listening(signals.clone());
    let work = move || {
        let send = |message: Value| drop(sender.blocking_send(format!("{message}\n")));
        let answer = serde_json::from_slice(&body).map_err(Error::from).and_then(|request| {
            let news = &mut |news| send(Value::from_iter([("news", news)]));
            host.answer(&mut Call { request: &request, signals: &signals, news })
        });
        send(match answer {
            Ok(answer) => Value::from_iter([("answer", answer)]),
            Err(error) => json!({ "error": format!("{error:#}") }),
        });
    };
    if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        return (StatusCode::SERVICE_UNAVAILABLE, error.to_string()).into_response();
    }
    let lines = futures_util::stream::unfold((receiver, listening), |mut state| async {
        state.0.recv().await.map(|line| (Ok::<_, Infallible>(line), state))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
