//! An opening's decisions in a record. Files hold stones alone, with tags for the rest.

use trilude_core::Game;
use trilude_core::record::{Step, Tags};

use super::Phase;
use crate::records::{FIFTHS, OFFER, OPENING_RULE, Record, SWAP};
use crate::{Move, OpeningRule, Position, Rules};

/// The tag, with no value, of the third stone of a swap2 game in which two were added.
pub const ADDED_TWO: &str = "AT";

/// A game whose moves are an opening rule's decisions, as stones and tags. Variations that branch
/// off during the opening are left out. Any other game is returned as it is.
pub fn to_stones(mut record: Record) -> Record {
    let rules = record.start.rules();
    if rules.opening == OpeningRule::Free {
        return record;
    }
    let mut steps = std::mem::take(&mut record.main.steps);
    let mut position = record.start.clone();
    let unimposed = steps.len().saturating_sub(record.opening);
    if let Some(earlier) = record.start.decisions() {
        steps.splice(0..0, earlier.map(|(mv, _)| Step::new(mv)));
        position = Position::start(&rules);
    }
    record.start = position.free();
    record.tags.supply(OPENING_RULE, rules.opening);

    let mut steps = steps.into_iter().peekable();
    while position.phase().is_some() {
        let (stones, offers) = (position.stones().count(), position.offers().to_vec());
        let Some(mut step) = steps.next_if(|step| position.play(step.mv).is_ok()) else { break };
        if position.stones().count() > stones {
            offers.iter().for_each(|offer| step.tags.push(OFFER, offer));
            step.alternatives.clear();
            record.main.steps.push(step);
            continue;
        }
        record.main.remark(&step.comment);
        let tags = last_tags(&mut record);
        match (step.mv, step.mv.fifths_named()) {
            (Move::SWAP, _) => tags.push(SWAP, ""),
            (Move::TWO, _) => tags.push(ADDED_TWO, ""),
            (_, Some(fifths)) => tags.push(FIFTHS, fifths),
            _ => {}
        }
    }
    // The game has stopped before one was kept.
    position.offers().iter().for_each(|offer| last_tags(&mut record).push(OFFER, offer));
    record.opening = record.main.steps.len() + steps.len().saturating_sub(unimposed);
    record.main.steps.extend(steps);
    record
}

fn last_tags(record: &mut Record) -> &mut Tags {
    record.main.steps.last_mut().map_or(&mut record.tags, |step| &mut step.tags)
}

/// The way back from [`to_stones`]. `None` if the game names no opening rule, or if its stones and
/// tags do not make a legal opening under it.
pub fn to_decisions(record: &Record) -> Option<Record> {
    let opening = record.tags.get(OPENING_RULE)?.parse().ok()?;
    let rules = Rules { opening, ..record.start.rules() };
    let mut position = Position::parse(&record.start.to_string(), &rules).ok()?;
    let mut game = Record { start: position.clone(), ..record.clone() };
    let mut stones = std::mem::take(&mut game.main.steps).into_iter().peekable();

    let all_tags = record.main.steps.iter().flat_map(|step| step.tags.iter());
    let offers: Vec<_> = all_tags.filter(|&(name, _)| name == OFFER).map(|tag| tag.1).collect();
    let (offered, mut offers) = (offers.len(), offers.into_iter());
    let swaps_after_five =
        record.main.steps.get(4).is_some_and(|step| step.tags.get(SWAP).is_some());
    // Those of the last stone.
    let mut tags = record.tags.clone();
    while let Some(phase) = position.phase() {
        let named =
            tags.get(FIFTHS).map(str::to_owned).or((offered > 0).then(|| offered.to_string()));
        let decision = match phase {
            Phase::Stone(_) | Phase::Keep => None,
            Phase::Choice(_) if tags.get(SWAP).is_some() => Some(Move::SWAP),
            Phase::Choice(Some(Move::TWO)) if tags.get(ADDED_TWO).is_some() || swaps_after_five => {
                Some(Move::TWO)
            }
            Phase::Choice(Some(ten)) if ten != Move::TWO && named.is_some() => Some(ten),
            Phase::Choice(_) => (stones.peek().is_some() || offered > 0).then_some(Move::STAY),
            Phase::Count(_) => named.and_then(|count| position.parse_move(&count).ok()),
            Phase::Offer => offers.next().and_then(|point| point.parse().ok()),
        };
        let step = match decision {
            Some(decision) => Step::new(decision),
            None => {
                let Some(mut stone) = stones.next() else { break };
                matches!(phase, Phase::Stone(_) | Phase::Keep).then_some(())?;
                tags = stone.tags.clone();
                for name in [SWAP, ADDED_TWO, FIFTHS, OFFER] {
                    stone.tags.remove(name);
                }
                stone.alternatives.clear();
                stone
            }
        };
        position.play(step.mv).ok()?;
        game.main.steps.push(step);
    }
    game.opening = game.main.steps.len();
    game.main.steps.extend(stones);
    Some(game)
}
