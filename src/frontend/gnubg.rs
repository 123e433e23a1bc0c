//! GNU Backgammon's external player: gnubg connects, and sends a board line for each decision.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;

use anyhow::{Context, Result};

use super::backgammon::{decide, write_action};
use super::driver::{Driver, Event, Urgency};
use super::session::Session;
use crate::wire::fibs::{self, Dialect};
use crate::{Limits, Progress};
use trilude_backgammon::{Engine, Move};

/// Serves one connection after another, until the process is ended.
pub fn listen(
    address: SocketAddr,
    options: &[(String, String)],
    limits: Limits,
    tables: &Path,
) -> Result<()> {
    let (mut session, opened) = Session::<Engine>::new(tables);
    if let Err(error) = opened {
        notice!("warning: {error}");
    }
    // The board line does not say, and this is gnubg's own default.
    session.rules.jacoby = true;
    for (name, value) in options {
        session.set_option(name, value)?;
    }
    let listener =
        TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    notice!("listening on {}", listener.local_addr()?);
    loop {
        if let Err(error) =
            listener.accept().and_then(|(stream, _)| serve(stream, &mut session, limits))
        {
            notice!("warning: a connection failed: {error}");
        }
    }
}

fn serve(stream: TcpStream, session: &mut Session<Engine>, limits: Limits) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    let mut driver = Driver::new(stream.try_clone()?, stream);
    while let Some(line) = driver.next_line() {
        let reply =
            line.map_err(Into::into).and_then(|line| answer(&mut driver, session, limits, &line));
        driver.send(reply.unwrap_or_else(|error| format!("Error: {error:#}")));
    }
    Ok(())
}

fn answer(
    driver: &mut Driver,
    session: &mut Session<Engine>,
    limits: Limits,
    line: &str,
) -> Result<String> {
    let position = fibs::read(&line.parse()?, Dialect::Gnubg, &session.rules)?;
    let warn = |_: &mut _, event: Event<Move>| {
        if let Event::Progress(Progress::Warning(text)) = event {
            notice!("warning: {text}");
        }
    };
    decide(driver, session, &position, limits, |_| Urgency::Later, warn).map(write_action)
}
