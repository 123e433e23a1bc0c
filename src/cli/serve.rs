//! `trilude serve`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use trilude_core::folders::data_folder;

use super::values::thread_count;
use super::{Answer, Globals};
use crate::OptionSpec;
use crate::serve::{Host, Server};

/// Open a board in the browser: play, analyse, review and watch matches
///
/// The first line printed is its address. Only this computer can reach it, and only at that address.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude serve
  trilude serve games.pdn
  trilude serve my-match --no-open")]
pub struct Args {
    /// A record to review, the folder of a match to watch, or a folder of your backgammon matches
    #[arg(value_name = "FILE | DIR")]
    path: Option<PathBuf>,
    /// Listen on this port [default: 7483, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    /// Search with this many threads; with more than one, a seed no longer repeats a game
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u16,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let options = [
        (OptionSpec::TABLES.name.into(), globals.tables().to_string_lossy().into()),
        (OptionSpec::THREADS.name.into(), args.threads.to_string()),
    ];
    let host = Host::new(args.path.as_deref(), data_folder().join("board"), &options)?;
    let server = Server::bind(args.port)?;
    let address = server.address();
    globals.print(&Answer { json: json!({ "address": address }), text: address.clone() })?;
    if !args.no_open && open::that_detached(&address).is_err() {
        notice!("No browser could be started. Open that address in yours.");
    }
    notice!("Press Ctrl-C to stop.");
    server.run(host)
}
