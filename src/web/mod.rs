//! `deosil web`: the page, and routes that run the command line's own commands.
//!
//! Each request runs in a [`worker`]: this same binary, which sees no files but those that the request carries. So
//! the page cannot disagree with the terminal, and ending the process frees all that a search held.

mod assets;
mod guard;
mod job;
pub(crate) mod worker;

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use clap::Args;
use deosil_base::Error;
use serde_json::json;
use tokio::net::TcpListener;

use crate::failure::Outcome;
use crate::flags;
use crate::run::Run;

const DEFAULT_PORT: u16 = 7313;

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
    pub(crate) fn run(self, run: &mut Run) -> Outcome {
        let failed = |what: &str, error: std::io::Error| Error::new(format!("cannot {what}: {error}"));
        let limits = worker::Limits {
            seconds: run.flags.time.map_or(worker::DEFAULT_SECONDS, |time| time.as_secs_f64()),
            memory: run.flags.memory.unwrap_or_else(flags::default_memory) / job::MAX_RUNNING,
            threads: run.threads(),
        };
        let jobs = job::Jobs::new(
            std::env::current_exe().map_err(|error| failed("find this program", error))?,
            limits,
        );
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|error| failed("start the server", error))?.block_on(async {
            let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
            let listener = match (bind(self.port.unwrap_or(DEFAULT_PORT)).await, self.port) {
                (Err(_), None) => bind(0).await,
                (listener, _) => listener,
            };
            let listener = listener.map_err(|error| {
                failed(&format!("listen on port {}", self.port.unwrap_or(DEFAULT_PORT)), error)
                    .with_help("--port 0 takes any free port")
            })?;
            let port = listener.local_addr()?.port();
            let url = format!("http://127.0.0.1:{port}/");
            run.print(&if run.flags.json {
                format!("{}\n", json!({"url": url}))
            } else {
                format!("The page is at {url}\nCtrl-C stops it.\n")
            })?;
            if !self.no_open && open::that_detached(&url).is_err() {
                run.note("no browser could be started, so open that address yourself");
            }
            let routes = Router::new()
                .route("/api/stop/{job}", post(job::stop))
                .route("/api/{family}/{verb}", post(job::start))
                .route("/", get(assets::index))
                .route("/{name}", get(assets::file))
                .fallback(async || guard::refusal(404, "there is no such route"))
                .method_not_allowed_fallback(async || guard::refusal(405, "this route takes another method"))
                .layer(axum::middleware::from_fn_with_state(port, guard::admit))
                .with_state(Arc::new(jobs));
            // Without this, each line of a streamed answer can wait 40 ms.
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            Ok(axum::serve(listener, routes).await.map_err(|error| failed("serve the page", error))?)
        })
    }
}
