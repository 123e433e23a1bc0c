//! A line-by-line conversation with an engine that may do anything at any time.
//!
//! Threads do the reading and writing, so that neither a silent engine nor a deaf one can block
//! the referee. Lines are stamped as they are read, and that stamp stops the engine's clock.

mod log;
mod process;

use std::fmt::{Display, Write as _};
use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam::channel::{self, Receiver, Sender};
use parking_lot::Mutex;
use trilude_protocols::lines::{LineTooLong, Lines};

use super::clock::describe_time;
use super::fault::{Fault, Offence, quote};
use log::Tap;
pub use log::WireLog;
use process::Process;
pub use process::watchdog;

/// More output than this for one request is a flood.
const FLOOD_BYTES: usize = 16 << 20;
/// What a line counts for on top of its length, so that a flood of short ones is soon caught too.
const LINE_COST: usize = 128;
/// How many lines may wait unread before the engine's output is held back.
const BACKLOG: usize = 64;
/// How long an engine has to exit once it has been told to, as in Gomocup.
const EXIT_TIME: Duration = Duration::from_secs(1);
/// A referee that notices a deadline this late has been suspended.
const STALL: Duration = Duration::from_secs(1);

/// What all the engines of one run share.
#[derive(Clone)]
pub struct Venue {
    /// This program, which also serves as `self`, as watchdog and as host of libraries.
    pub executable: PathBuf,
    pub tables: PathBuf,
    /// Its closing stops the run.
    pub stop: Receiver<()>,
    pub log: Option<WireLog>,
}

type Stamped = (Instant, Result<String, LineTooLong>);

/// The limits on the answer to one request.
struct Watch {
    started: Instant,
    allowed: Duration,
    offence: Offence,
    bytes: usize,
    last_line: String,
    last_line_at: Instant,
}

impl Watch {
    fn new(allowed: Duration, offence: Offence) -> Self {
        let started = Instant::now();
        Self {
            started,
            allowed,
            offence,
            bytes: 0,
            last_line: String::new(),
            last_line_at: started,
        }
    }

    fn expired(&self) -> Fault {
        if self.started.elapsed() > self.allowed + STALL {
            return Fault::Stalled;
        }
        let mut detail = format!("no answer within {}", describe_time(self.allowed));
        if !self.last_line.is_empty() {
            detail += &format!("; its last line was {}", quote(&self.last_line));
        }
        self.offence.because(detail)
    }
}

pub struct Link {
    unsent: String,
    outgoing: Sender<String>,
    incoming: Receiver<Stamped>,
    watch: Watch,
    stop: Receiver<()>,
    tap: Tap,
    process: Option<Process>,
    socket: Option<TcpStream>,
    /// The last line on the engine's standard error, which often explains a crash.
    complaint: Arc<Mutex<String>>,
}

impl Link {
    /// A link to nobody yet. `name` labels its lines in the wire log.
    pub fn new(venue: &Venue, name: &str, timeout: Duration) -> Self {
        Self {
            unsent: String::new(),
            outgoing: channel::unbounded().0,
            incoming: channel::never(),
            watch: Watch::new(timeout, Offence::Hang),
            stop: venue.stop.clone(),
            tap: Tap::new(venue.log.as_ref(), name),
            process: None,
            socket: None,
            complaint: Arc::default(),
        }
    }

    /// Starts a program and talks to its standard streams. It is killed with the link.
    pub fn start(&mut self, command: Command, venue: &Venue) -> anyhow::Result<()> {
        let program = command.get_program().to_owned();
        let (process, input, output, errors) = Process::start(command, &venue.executable)
            .with_context(|| format!("cannot start {}", program.display()))?;
        self.process = Some(process);
        let (tap, complaint) = (self.tap.clone(), self.complaint.clone());
        thread::Builder::new().spawn(move || {
            for line in Lines::new(BufReader::new(errors)).flatten().filter(|line| !line.is_empty())
            {
                tap.complaint(&line);
                *complaint.lock() = line;
            }
        })?;
        Ok(self.attach(output, input)?)
    }

    /// Talks over a socket from now on.
    pub fn connect(&mut self, socket: TcpStream) -> io::Result<()> {
        socket.set_nodelay(true)?;
        self.attach(socket.try_clone()?, socket.try_clone()?)?;
        self.socket = Some(socket);
        Ok(())
    }

    fn attach(
        &mut self,
        reader: impl Read + Send + 'static,
        mut writer: impl Write + Send + 'static,
    ) -> io::Result<()> {
        let (outgoing, to_write) = channel::unbounded::<String>();
        let (read, incoming) = channel::bounded(BACKLOG);
        thread::Builder::new().spawn(move || {
            to_write.iter().try_for_each(|text| writer.write_all(text.as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            // Reading goes on when nobody listens, or a server would die of its broken pipe.
            for line in Lines::new(BufReader::new(reader)) {
                read.send((Instant::now(), line)).ok();
            }
        })?;
        (self.outgoing, self.incoming) = (outgoing, incoming);
        Ok(())
    }

    /// Starts the watch. Not to have answered within `allowed` from now is `offence`.
    pub fn allow(&mut self, allowed: Duration, offence: Offence) {
        self.watch = Watch::new(allowed, offence);
    }

    /// The time from the start of the watch to the last line received.
    pub fn time_used(&self) -> Duration {
        self.watch.last_line_at.saturating_duration_since(self.watch.started)
    }

    /// Waits until `time` has passed since the engine's last line.
    pub fn keep_quiet(&self, time: Duration) {
        thread::sleep(time.saturating_sub(self.watch.last_line_at.elapsed()));
    }

    /// Queues a message. It goes out when an answer is next awaited.
    pub fn send(&mut self, message: impl Display) {
        writeln!(self.unsent, "{message}").expect("messages print without fail");
    }

    fn flush(&mut self) {
        if !self.unsent.is_empty() {
            self.tap.sent(&self.unsent);
            // An engine that has gone is noticed by the end of its output.
            self.outgoing.send(std::mem::take(&mut self.unsent)).ok();
        }
    }

    /// Reads lines until `read` finds its answer in one.
    pub fn until<T>(
        &mut self,
        mut read: impl FnMut(&str) -> Option<Result<T, Fault>>,
    ) -> Result<T, Fault> {
        self.flush();
        loop {
            self.receive(self.watch.started + self.watch.allowed)?
                .ok_or_else(|| self.watch.expired())?;
            if let Some(answer) = read(&self.watch.last_line) {
                return answer;
            }
        }
    }

    /// Lets a little time pass, minding the watch and the engine's health but not its words.
    pub fn pause(&mut self, time: Duration) -> Result<(), Fault> {
        self.flush();
        self.receive(Instant::now() + time)?;
        if self.watch.started.elapsed() > self.watch.allowed {
            return Err(self.watch.expired());
        }
        Ok(())
    }

    /// Takes the next line into the watch, if one was read by `deadline`.
    fn receive(&mut self, deadline: Instant) -> Result<Option<()>, Fault> {
        let message = channel::select_biased! {
            recv(self.stop) -> _ => return Err(Fault::Interrupted),
            recv(self.incoming) -> message => message,
            default(deadline.saturating_duration_since(Instant::now())) => return Ok(None),
        };
        let (at, line) = message.map_err(|_| self.crash())?;
        let line = line.map_err(|error| Offence::Flood.because(error))?;
        self.tap.received(&line);
        self.watch.bytes += line.len() + LINE_COST;
        if self.watch.bytes > FLOOD_BYTES {
            return Err(Offence::Flood.because(format!("endless lines such as {}", quote(&line))));
        }
        (self.watch.last_line, self.watch.last_line_at) = (line, at);
        Ok((at <= deadline).then_some(()))
    }

    fn crash(&mut self) -> Fault {
        let mut detail = match self.process.as_mut().and_then(Process::exit_status) {
            Some(status) => format!("it ended with {status}"),
            None => "it closed its output".into(),
        };
        if let complaint = self.complaint.lock()
            && !complaint.is_empty()
        {
            detail += &format!(" after saying {}", quote(&complaint));
        }
        Offence::Crash.because(detail)
    }

    /// Sends what is queued, ends the engine's input, and says whether it then exited in time.
    pub fn close(mut self) -> bool {
        self.flush();
        self.outgoing = channel::unbounded().0;
        let deadline = Instant::now() + EXIT_TIME;
        while self.socket.is_none() {
            match self.incoming.recv_deadline(deadline) {
                Ok((at, _)) if at <= deadline => {}
                ending => return ending.is_err_and(|error| error.is_disconnected()),
            }
        }
        true
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(socket) = &self.socket {
            socket.shutdown(Shutdown::Both).ok();
        }
    }
}
