//! GNU Backgammon's external player: gnubg connects, and sends a board line for each decision.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;

use anyhow::{Context, Result};
use trilude_protocols::fibs::Board;

use super::backgammon::{decide, write_action};
use super::driver::{Driver, Event, Urgency};
use super::session::Session;
use crate::wire::fibs::{self, Dialect};
use crate::{Limits, Progress};
use trilude_backgammon::position::Action;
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
    let mut last = None;
    while let Some(line) = driver.next_line() {
        let reply = line.map_err(Into::into).and_then(|line| {
            let board = line.parse()?;
            let action = answer(&mut driver, session, limits, &board, last.as_ref())?;
            last = Some((board, action));
            anyhow::Ok(if action == Action::Raccoon {
                "redouble".into()
            } else {
                write_action(action)
            })
        });
        driver.send(reply.unwrap_or_else(|error| format!("Error: {error:#}")));
    }
    Ok(())
}

/// `last` is the line before this one, with our answer to it.
fn answer(
    driver: &mut Driver,
    session: &mut Session<Engine>,
    limits: Limits,
    board: &Board,
    last: Option<&(Board, Action)>,
) -> Result<Action> {
    let did = |wanted| last.is_some_and(|&(_, action)| action == wanted);
    if last.is_some_and(|(last, _)| last == board) && (did(Action::Beaver) || did(Action::Raccoon))
    {
        // gnubg asks again where its own settings forbid the redouble.
        return Ok(Action::Take);
    }
    if let Some(plain) = fibs::as_plain_double(board) {
        let position = fibs::read(&plain, Dialect::Gnubg, &session.rules)?;
        let equity = session.engine.assess(&position, &limits).cube.double_take;
        // If the beaver was ours, this is the roller's raccoon.
        return Ok(match if did(Action::Beaver) { -equity } else { equity } {
            ..-1.0 => Action::Drop,
            0.0.. if session.rules.raccoons && did(Action::Double) => Action::Raccoon,
            _ => Action::Take,
        });
    }
    let position = fibs::read(board, Dialect::Gnubg, &session.rules)?;
    let warn = |_: &mut _, event: Event<Move>| {
        if let Event::Progress(Progress::Warning(text)) = event {
            notice!("warning: {text}");
        }
    };
    decide(driver, session, &position, limits, None, |_| Urgency::Later, warn)
}
