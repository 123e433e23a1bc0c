//! The style families, which name a play by its idea. A play may be in several, or in none.

use super::facts::{Area, Facts};
use super::ranking::Merit;
use crate::board::{BAR, Step};

/// Point, hit, kill, hit and split, slot, anchor, stack, two slots, split and slot, lift.
pub const LETTERS: [char; 10] = ['P', 'H', 'K', 'X', '$', '@', 'T', '&', 'W', 'L'];

/// The points worth slotting, best first.
const SLOTS: [u8; 6] = [5, 4, 7, 3, 2, 1];
/// The lowest point that is an anchor.
const FIRST_ANCHOR: u8 = 18;

/// What ranks the members of a style family before Hit/More/Six does. Lower is better.
pub type Tier = (u32, u32);

/// The play's tier in the family of this letter, if it belongs there.
pub fn tier(letter: char, facts: &Facts, merit: &Merit) -> Option<Tier> {
    let free = facts.free_portions();
    let hits = facts.hits.count_ones();
    let slots = slots(facts);
    let splits = |step: &Step| Area::of(*step) == Area::Far && facts.hits >> step.to() & 1 == 0;
    let comes_down = |step: &Step| Area::of(*step) == Area::Down;
    let lifts = free.iter().any(|&step| lifts(facts, step));
    let highest_hit_first = facts.hits.leading_zeros();
    match letter {
        'P' if facts.made() != 0 => Some((looseness(facts), u32::from(hits == 0))),
        'H' if hits == 1 => {
            let points_on_it = facts.hits & facts.made() != 0;
            let plain = |step: &Step| facts.hits >> step.to() & 1 != 0 || comes_down(step);
            let moves_on = facts.hits & facts.after.occupied() == 0;
            let wanders = moves_on || (is_two_men(facts) && !free.iter().all(plain));
            Some((u32::from(points_on_it) * u32::BITS + highest_hit_first, wanders.into()))
        }
        'K' if hits > 1 => Some((0, 0)),
        'X' if hits == 1 && facts.portions.iter().any(splits) && is_two_men(facts) => {
            Some((highest_hit_first, 0))
        }
        '$' if hits == 0 && slots.count_ones() == 1 => {
            let slots_alone = |&slot: &u8| {
                slots >> slot & 1 != 0 && free.iter().all(|s| s.to() == slot || comes_down(s))
            };
            let slot = SLOTS.iter().position(slots_alone)?;
            Some((u32::from(BAR) - merit.points, slot as u32))
        }
        '@' if facts.made() >> FIRST_ANCHOR != 0 => Some((0, 0)),
        'T' if facts.ends() != 0 && facts.ends() & !facts.before.made() == 0 => {
            Some((lifts.into(), 0))
        }
        '&' if slots.count_ones() > 1 => Some((0, 0)),
        'W' if slots != 0 && free.iter().any(splits) => Some((0, 0)),
        'L' if lifts => Some((0, 0)),
        _ => None,
    }
}

/// 0 if the whole roll goes into making one point, 1 if into making several, and 2 otherwise.
pub fn looseness(facts: &Facts) -> u32 {
    match facts.ends() {
        ends if ends == 0 || ends & !facts.made() != 0 => 2,
        ends => u32::from(ends.count_ones() > 1),
    }
}

/// The empty points worth slotting on which the play leaves a blot.
fn slots(facts: &Facts) -> u32 {
    let slotted = |&point: &u8| facts.before.at(point) == 0 && facts.after.at(point) == 1;
    SLOTS.into_iter().filter(slotted).map(|point| 1 << point).sum::<u32>() & !facts.hits
}

/// Whether the portions are played by more than one man.
fn is_two_men(facts: &Facts) -> bool {
    (1..BAR).filter(|&point| facts.after.at(point) > facts.before.at(point)).count() > 1
}

/// Whether the step brings a blot to a point that is already owned.
fn lifts(facts: &Facts, step: Step) -> bool {
    let (from, to) = (step.from, step.to());
    facts.before.at(from) == 1 && facts.after.at(from) == 0 && facts.before.made() >> to & 1 != 0
}
