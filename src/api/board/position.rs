//! Requests about the rules: where a game starts, and what may be done in a position.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use trilude_core::record::MAX_MOVES;
use trilude_core::rules::{self, RuleSpec};

use super::call::Call;
use super::hosted::Hosted;
use crate::page::{Ending, Ply, Shown};
use crate::{Engine, OptionKind, OptionSpec, Outcome};

pub(super) fn read_rules<G: Hosted>(settings: BTreeMap<String, String>) -> Result<G::Rules> {
    Ok(rules::read::<G>(&Vec::from_iter(settings))?)
}

fn rules_of<G: Hosted>(call: &Call) -> Result<G::Rules> {
    read_rules::<G>(call.field("rules")?)
}

/// The position that a request is about, and the way to it.
pub(super) struct Place<G: Hosted> {
    start: G,
    pub moves: Vec<G::Move>,
    pub position: G,
    /// The result, if the last move lost by breaking the rules.
    foul: Option<Outcome>,
}

impl<G: Hosted> Place<G> {
    pub fn of(call: &Call) -> Result<Self> {
        let start = G::parse(call.field("start")?, &rules_of::<G>(call)?)?;
        let texts: Vec<&str> = call.field("moves")?;
        ensure!(texts.len() <= MAX_MOVES, "more than the limit of {MAX_MOVES} moves");
        let (mut position, mut moves, mut foul) = (start.clone(), Vec::new(), None);
        for (index, text) in texts.iter().enumerate() {
            ensure!(foul.is_none(), "the game is over");
            let is_new = call.flag("strict") && index + 1 == texts.len();
            let mv = if is_new { position.parse_move(text) } else { position.read_recorded(text) }?;
            foul = position.admit(mv);
            if foul.is_none() {
                position.play(mv)?;
            }
            moves.push(mv);
        }
        Ok(Self { start, moves, position, foul })
    }

    /// As [`Place::of`], for work that a finished game has no room for.
    pub fn open(call: &Call) -> Result<Self> {
        let place = Self::of(call)?;
        ensure!(place.outcome().is_none(), "the game is over");
        Ok(place)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.foul.or(self.position.outcome())
    }

    pub fn counted_moves(&self) -> usize {
        self.moves.iter().filter(|&&mv| G::is_counted(mv)).count()
    }
}

/// The rule settings that a user may choose, each with its value under the given rules.
pub(super) fn describe<G: Hosted>(call: &Call) -> Result<Value> {
    let rules = rules_of::<G>(call)?;
    let setting = |spec: &RuleSpec<G::Rules>| {
        let mut setting = match spec.option.as_ref()?.kind {
            OptionKind::Switch { .. } => json!({ "kind": "switch" }),
            OptionKind::Choice { choices, .. } => json!({ "kind": "choice", "choices": choices }),
            OptionKind::Number { min, max, .. } => json!({ "kind": "number", "range": [min, max] }),
            _ => return None,
        };
        setting["name"] = spec.flag.into();
        setting["help"] = spec.help.into();
        setting["value"] = (spec.get)(&rules).into();
        setting["forPositions"] = spec.is_for_positions.into();
        Some(setting)
    };
    let levels = match OptionSpec::find(&G::Engine::options(), OptionSpec::LEVEL.name)?.kind {
        OptionKind::Choice { choices, .. } => choices,
        _ => OptionSpec::LEVELS,
    };
    let settings: Vec<_> = G::RULES.iter().filter_map(setting).collect();
    Ok(json!({ "settings": settings, "levels": levels }))
}

/// The shortest way to tell the page of a position.
fn place_of<G: Hosted>(position: &G) -> Value {
    let rules = position.rules_in_force();
    let (start, moves) = match position.history() {
        Some(moves) => ("startpos".into(), G::start(&rules).format_line(&moves)),
        None => (position.to_string(), Vec::new()),
    };
    let settings = rules::write::<G>(&rules).into_iter();
    // What describes one position is in that position's text.
    let lasting = settings.filter(|(flag, _)| {
        RuleSpec::find(G::RULES, flag).is_ok_and(|spec| spec.event_key.is_some())
    });
    let rules: Map<_, _> = lasting.map(|(flag, value)| (flag.into(), value.into())).collect();
    json!({ "game": G::NAME, "rules": rules, "start": start, "moves": moves })
}

pub(super) fn begin<G: Hosted>(call: &Call) -> Result<Value> {
    Ok(place_of(&G::begin(&rules_of::<G>(call)?, call.field("seed")?)))
}

pub(super) fn read<G: Hosted>(call: &Call) -> Result<Value> {
    Ok(place_of(&G::parse(call.field("text")?, &rules_of::<G>(call)?)?))
}

pub(super) fn compose<G: Hosted>(call: &Call) -> Result<Value> {
    let (rules, cells): (_, Vec<u32>) = (rules_of::<G>(call)?, call.field("cells")?);
    ensure!(cells.len() == G::start(&rules).cells().len(), "the cells are not this board's");
    Ok(place_of(&G::from_cells(&cells, &rules)?))
}

/// The moves from the one numbered `from`, and what may be done after the last.
pub(super) fn view<G: Hosted>(call: &Call) -> Result<Value> {
    let place = Place::<G>::of(call)?;
    let Place { start, moves, position, .. } = &place;
    let (known, new) = moves.split_at(moves.len().min(call.field("from")?));
    let mut branch = start.clone();
    for &mv in known {
        if branch.admit(mv).is_none() {
            branch.play(mv)?;
        }
    }

    let legal = if place.foul.is_some() { Vec::new() } else { position.moves() };
    let pass = legal.first().filter(|&&mv| legal.len() == 1 && G::is_pass(mv));
    // Dice may also be named while the player still has to decide whether to throw them.
    let mut rolled = position.clone();
    if let Some(&roll) = legal.iter().find(|&&mv| !G::is_listed(mv) && !G::is_counted(mv)) {
        rolled.play(roll)?;
    }
    let throws = if rolled.throw(0).is_some() { rolled.moves() } else { Vec::new() };
    let decisions = legal.iter().filter(|mv| !throws.contains(mv));
    let (on_board, buttons): (Vec<_>, Vec<_>) = decisions
        .map(|&mv| (mv, Shown::new(position, mv)))
        .partition(|(_, shown)| !shown.path.is_empty());
    let choice =
        |(mv, shown): (_, Shown)| json!({ "move": shown.text, "label": position.label(mv) });
    let swapped = moves.iter().filter(|&&mv| G::swaps_sides(mv)).count() % 2;

    let mut view = json!({
        "position": position.to_string(),
        "cells": start.cells(),
        "plies": Ply::line(&branch, new),
        "moves": on_board.into_iter().map(|(_, shown)| shown).collect::<Vec<_>>(),
        "choices": buttons.into_iter().map(choice).collect::<Vec<_>>(),
        "throws": throws.iter().map(|&mv| rolled.format_move(mv)).collect::<Vec<_>>(),
        "pass": pass.map(|&mv| position.format_move(mv)),
        "seat": position.turn().index() ^ swapped,
        "swapped": swapped == 1,
        "prompt": position.prompt(),
        "name": null,
        "ending": place.outcome().map(Ending::from),
    });
    position.embellish_view(&mut view);
    Ok(view)
}
