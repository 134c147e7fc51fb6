//! `deosil web`: the page, and routes that run the command line's own commands.
//!
//! Each request runs in a worker: this same binary, which sees no files but those that the request carries. So
//! the page cannot disagree with the terminal, and ending the process frees all that a search held.

mod assets;
mod child;
mod guard;
mod job;

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use clap::Args;
use deosil::{Error, ErrorKind, Outcome, Report, Result};
use serde::Serialize;
use tokio::net::TcpListener;

use crate::routes::protocol::Limits;
use crate::session::Session;

const DEFAULT_PORT: u16 = 7313;
/// The most that a request may take, unless the server is given `--time`.
const DEFAULT_SECONDS: f64 = 120.0;

#[derive(Args)]
pub(crate) struct Web {
    /// The port on 127.0.0.1; 0 takes any free one [default: 7313, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but open no browser
    #[arg(long)]
    no_open: bool,
}

impl Web {
    pub(crate) fn run(self, session: &mut Session) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|error| cannot("start the server", &error))?.block_on(self.serve(session))
    }

    async fn serve(self, session: &mut Session) -> Result<()> {
        let limits = Limits {
            seconds: session.flags.time.map_or(DEFAULT_SECONDS, |time| time.as_secs_f64()),
            memory: session.context.memory() / job::MAX_RUNNING,
            threads: session.context.threads(),
        };
        let program = match session.program.take() {
            Some(program) => program,
            None => {
                vec![std::env::current_exe().map_err(|error| cannot("find this program", &error))?.into()]
            }
        };
        let listener = self.listen().await?;
        let port = listener.local_addr().map_err(|error| cannot("start the server", &error))?.port();
        let address = Address { url: format!("http://127.0.0.1:{port}/") };
        session.printer.report(&address);
        if session.printer.has_failed() {
            return Ok(());
        }
        if !self.no_open && open::that_detached(&address.url).is_err() {
            session.host.note("no browser could be started, so open that address yourself");
        }
        let routes = Router::new()
            .route("/api/stop/{job}", post(job::stop))
            .route("/api/{family}/{verb}", post(job::start))
            .route("/", get(assets::index))
            .route("/{*name}", get(assets::file))
            .fallback(async || guard::refusal(404, "there is no such route"))
            .method_not_allowed_fallback(async || guard::refusal(405, "this route takes another method"))
            .layer(axum::middleware::from_fn_with_state(port, guard::admit))
            .with_state(Arc::new(job::Jobs::new(program, limits)));
        // Without this, each line of a streamed answer can wait 40 ms.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, routes).await.map_err(|error| cannot("serve the page", &error))
    }

    async fn listen(&self) -> Result<TcpListener> {
        let port = self.port.unwrap_or(DEFAULT_PORT);
        let mut listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        if listener.is_err() && self.port.is_none() {
            listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        }
        listener.map_err(|error| {
            cannot(&format!("listen on port {port}"), &error).with_help("--port 0 takes any free port")
        })
    }
}

fn cannot(what: &str, error: &io::Error) -> Error {
    Error::of_kind(ErrorKind::Io, format!("cannot {what}: {error}"))
}

#[derive(Serialize)]
struct Address {
    url: String,
}

impl Report for Address {
    fn outcome(&self) -> Outcome {
        Outcome::Success
    }

    fn styled_text(&self) -> String {
        format!("The page is at {}\nCtrl-C stops it.\n", self.url)
    }
}
