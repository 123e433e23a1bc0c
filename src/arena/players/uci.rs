//! UCI and UGI, for any of the games.

use anyhow::anyhow;
use trilude_core::Plugin;
use trilude_protocols::uci::{Command, Dialect, Go, Reply, Score};

use super::{Choice, Player, Thoughts, Turn, bad_setting, no_move, options_to_send, refusal};
use crate::Side;
use crate::arena::entrant::{Entrant, Protocol};
use crate::arena::fault::Fault;
use crate::arena::history::History;
use crate::arena::link::Link;
use crate::arena::terms::Terms;

/// How an `info string` begins that reports an error.
const ERROR: &str = "error:";

pub struct Uci<'a> {
    entrant: &'a Entrant,
    terms: &'a Terms,
    dialect: Dialect,
    /// The option that varies its play, if it has one that the user has left alone.
    seed: Option<String>,
}

impl<'a> Uci<'a> {
    pub fn new(entrant: &'a Entrant, terms: &'a Terms) -> Self {
        let dialect = if entrant.protocol == Protocol::Ugi { Dialect::Ugi } else { Dialect::Uci };
        Self { entrant, terms, dialect, seed: None }
    }

    /// A distance to mate, which UCI counts in moves and UGI in plies.
    fn forced(&self, distance: i32) -> crate::Score {
        let (length, wins) = (distance.unsigned_abs(), distance > 0);
        let plies = match self.dialect {
            Dialect::Uci => length.saturating_mul(2) - u32::from(wins),
            Dialect::Ugi => length,
        };
        if wins { crate::Score::Win(plies) } else { crate::Score::Loss(plies) }
    }

    /// The game, its rules and the memory limit.
    fn event_options<G: Plugin>(&self) -> Vec<(&'static str, String)> {
        let mut options = vec![("Game", self.terms.game().to_owned())];
        if let Ok(rules) = self.terms.rules::<G>() {
            let settings = G::RULES.iter();
            options.extend(
                settings.filter_map(|spec| Some((spec.option.as_ref()?.name, (spec.get)(&rules)))),
            );
        }
        options.extend(self.entrant.hash_mib().map(|mib| ("Hash", mib.to_string())));
        options
    }
}

fn synchronise(link: &mut Link, on_error: fn(&str) -> Fault) -> Result<(), Fault> {
    link.send(Command::IsReady);
    link.until(|line| match line.parse().ok()? {
        Reply::ReadyOk => Some(Ok(())),
        Reply::Text(text) if text.starts_with(ERROR) => Some(Err(on_error(&text))),
        _ => None,
    })
}

fn position<G: Plugin>(history: &History<G>) -> Command {
    if !G::PAST_MATTERS {
        // A position's text can leave something out, as an XGID does a pending raccoon.
        let (text, rules) = (history.position.to_string(), history.position.rules_in_force());
        if G::parse(&text, &rules).is_ok_and(|read| read == history.position) {
            return Command::Position { fen: Some(text), moves: Vec::new() };
        }
    }
    let start = &history.script.start;
    let is_usual = *start == G::start(&Default::default()).to_string();
    let fen = (!is_usual).then(|| start.clone());
    let moves = history.script.moves.iter().map(|mv| mv.replace(' ', ",")).collect();
    Command::Position { fen, moves }
}

impl<G: Plugin> Player<G> for Uci<'_> {
    fn greet(&mut self, link: &mut Link) -> Result<Option<String>, Fault> {
        let (mut name, mut declared) = (None, Vec::new());
        link.send(Command::Hello(self.dialect));
        link.until(|line| {
            match line.parse().ok()? {
                Reply::Id { key, value } if key == "name" => name = Some(value),
                Reply::Option(option) => declared.push(option.name),
                Reply::HelloOk(_) => return Some(Ok(())),
                _ => {}
            }
            None
        })?;
        let find = |wanted: &str| declared.iter().find(|name| name.eq_ignore_ascii_case(wanted));
        if self.terms.has_opening_rule() && find("OpeningRule").is_none() {
            return Err(Fault::Setup(anyhow!("it has no option OpeningRule")));
        }
        if self.terms.variant().is_some() && find("Variant").is_none() {
            return Err(Fault::Setup(anyhow!("it has no option Variant")));
        }
        let is_set = self.entrant.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Seed"));
        self.seed = find("Seed").filter(|_| !is_set).cloned();
        for (name, value) in
            options_to_send(&declared, self.event_options::<G>(), &self.entrant.options)?
        {
            link.send(Command::SetOption { name, value });
        }
        synchronise(link, bad_setting)?;
        Ok(name)
    }

    fn new_game(&mut self, link: &mut Link, _: &History<G>) -> Result<(), Fault> {
        link.send(Command::NewGame(self.dialect));
        synchronise(link, refusal)
    }

    fn choose(&mut self, link: &mut Link, turn: &Turn<G>) -> Result<Choice<G>, Fault> {
        let Turn { history, limits, opponent } = *turn;
        // Engines expect both clocks or neither.
        let other =
            if opponent.clock.is_some() && limits.clock.is_some() { opponent } else { limits };
        let clocks =
            if history.position.turn() == Side::First { [limits, other] } else { [other, limits] };
        link.send(position(history));
        link.send(Command::Go(Go {
            dialect: self.dialect,
            time: clocks.map(|side| side.clock),
            increment: clocks.map(|side| side.clock.and(Some(side.increment))),
            move_time: limits.move_time,
            nodes: limits.nodes,
            depth: limits.depth,
            ..Go::default()
        }));
        let mut thoughts = Thoughts::default();
        let text = link.until(|line| match line.parse() {
            Ok(Reply::BestMove { mv, .. }) => Some(mv.ok_or_else(no_move)),
            Ok(Reply::Text(text)) if text.starts_with(ERROR) => Some(Err(refusal(&text))),
            Ok(Reply::Info(info)) if info.multi_pv.is_none_or(|rank| rank == 1) => {
                let score = info.score.map(|score| match score {
                    Score::Cp(centi) => centi,
                    Score::Mate(distance) => self.forced(distance).centi(),
                });
                thoughts.update(score, info.nodes);
                None
            }
            _ => (line == "bestmove").then(|| Err(no_move())),
        })?;
        Ok(Choice { mv: history.position.parse_move(&text)?, thoughts })
    }

    fn reseed(&mut self, link: &mut Link, seed: u64) {
        if let Some(name) = self.seed.clone() {
            link.send(Command::SetOption { name, value: (seed >> 33).to_string() });
        }
    }

    fn quit(&mut self, link: &mut Link) {
        link.send(Command::Quit);
    }
}
