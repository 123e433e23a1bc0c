//! `trilude engine`.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;

use super::answer::{Globals, Usage, cannot_apply};
use super::thinking::Thinking;
use crate::frontend::{self, Protocol};
use crate::games::GameName;

/// Answer a GUI or a referee; this is also what plain `trilude` does
#[derive(clap::Args)]
#[command(
    after_help = "The search flags serve the gnubg protocol, which has no way to send settings.

Examples:
  trilude engine --game gomoku --protocol ugi
  trilude engine --protocol gnubg --listen 127.0.0.1:4321 --level expert"
)]
pub struct Args {
    /// The game that UCI and UGI begin with [default: checkers]
    #[arg(long, ignore_case = true)]
    game: Option<GameName>,
    /// The protocol [default: the one that the first line belongs to]
    #[arg(long, ignore_case = true)]
    protocol: Option<Protocol>,
    /// Where to wait for gnubg. A bare port means loopback, and port 0 any free one
    /// [default: 127.0.0.1:4321]
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    thinking: Thinking,
}

const DEFAULT_PORT: u16 = 4321;

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    text.parse()
        .or(port.parse().map(on_loopback))
        .map_err(|_| "expected a port, or an address such as 127.0.0.1:4321".into())
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    globals.warn_if_json("an engine, which speaks its protocol");
    let protocol = args.protocol.or(args.listen.map(|_| Protocol::Gnubg));
    if let (Some(asked), Some(only)) = (args.game, protocol.and_then(Protocol::game))
        && asked != only
    {
        return Err(
            Usage(format!("that protocol plays {}, not {}", only.name(), asked.name())).into()
        );
    }
    if globals.has_tables() && protocol == Some(Protocol::Gomocup) {
        cannot_apply("--tables", "gomoku, which has none");
    }
    let (options, limits) = (args.thinking.options(), args.thinking.given_limits());
    if protocol == Some(Protocol::Gnubg) {
        let address = args.listen.unwrap_or((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into());
        return frontend::listen(address, &options, limits.unwrap_or_default(), &globals.tables());
    }
    if args.listen.is_some() || limits.is_some() || !options.is_empty() {
        return Err(Usage("--listen and the search flags go with --protocol gnubg".into()).into());
    }
    frontend::serve(protocol, args.game.unwrap_or_default(), &globals.tables());
    Ok(())
}

#[test]
fn a_bare_port_means_loopback() {
    for text in ["4000", ":4000", "localhost:4000", "127.0.0.1:4000"] {
        assert_eq!(parse_address(text).unwrap().to_string(), "127.0.0.1:4000");
    }
}
