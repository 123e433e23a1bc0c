//! The names of the plays of one roll, read and written.

use std::collections::BTreeMap;

use super::facts::Facts;
use super::name::{Family, Mark, Name};
use super::ranking::{Convention, Merit};
use super::{areal, ranking, style};
use crate::board::{Board, Dice, Play};
use crate::notation::play;
use crate::position::{Action, Move, Position};

/// Follows a roll that cannot be played.
const DANCE: &str = "^";
/// The most plays that an error spells out, and the most that it then names.
const MOST_CANDIDATES: usize = 16;
const MOST_NAMES: usize = 48;
/// The style letters that are written, in order of preference.
const CUSTOMARY_STYLES: [char; 6] = ['K', '@', 'P', 'H', 'X', '$'];
const SPLIT: Family = Family::plain('S');
const REVERSE_SPLIT: Family = Family::plain('Z');

/// Which of a play's names to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The one that players use: `31P`, `21$`, `21S`.
    Customary,
    /// The one that every play has: `31A`, `21N`, `21Z`.
    Areal,
}

/// A play's place in its areal family.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub play: Play,
    pub areal: Name,
    /// Why it is ahead of the next play of its family, if there is one.
    pub decided_by: Option<Convention>,
}

/// The names of all the plays of one roll.
pub struct Names {
    board: Board,
    dice: Dice,
    /// Empty if the roll cannot be played.
    plays: Vec<Facts>,
    pub(super) merits: Vec<Merit>,
    /// The members of each areal and style family that has any, best first.
    pub(super) families: BTreeMap<Family, Vec<usize>>,
}

impl Names {
    /// `None` unless there are dice to play.
    pub fn of(position: &Position) -> Option<Self> {
        position.dice().map(|dice| Self::new(position.board(), dice))
    }

    pub fn new(board: Board, dice: Dice) -> Self {
        let legal = board.plays(dice).into_iter().filter(|&(play, _)| play != Play::PASS);
        let plays: Vec<_> = legal.map(|(play, after)| Facts::new(board, play, after)).collect();
        let merits = plays.iter().map(Merit::of).collect();
        let mut names = Self { board, dice, plays, merits, families: BTreeMap::new() };
        for (index, facts) in names.plays.iter().enumerate() {
            names.families.entry(areal::family(&facts.portions, dice)).or_default().push(index);
        }
        names.families.values_mut().for_each(|members| ranking::rank(members, &names.merits));
        for letter in style::LETTERS {
            names.add_style(letter);
        }
        names
    }

    fn add_style(&mut self, letter: char) {
        let mut tiers = BTreeMap::<_, Vec<_>>::new();
        for (index, (facts, merit)) in self.plays.iter().zip(&self.merits).enumerate() {
            if let Some(tier) = style::tier(letter, facts, merit) {
                tiers.entry(tier).or_default().push(index);
            }
        }
        for mut members in tiers.into_values() {
            ranking::rank(&mut members, &self.merits);
            self.families.entry(Family::plain(letter)).or_default().extend(members);
        }
    }

    /// Every play, family by family and best first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let areal = self.families.iter().filter(|(f, _)| !style::LETTERS.contains(&f.letter));
        areal.flat_map(move |(&family, members)| {
            (1..).zip(members).map(move |(rank, &index)| Place {
                play: self.plays[index].play,
                areal: Name { family, rank },
                decided_by: members
                    .get(rank)
                    .map(|&next| self.merits[index].ahead_of(&self.merits[next])),
            })
        })
    }

    /// The roll and name of a legal play, such as `31P`; `None` for any other move.
    pub fn write(&self, mv: Move, spelling: Spelling) -> Option<String> {
        let Action::Play(play) = mv.0 else { return None };
        if self.plays.is_empty() {
            return (play == Play::PASS).then(|| format!("{}{DANCE}", self.dice));
        }
        let index = self.plays.iter().position(|facts| facts.play == play)?;
        let areal = self.name_in(areal::family(&self.plays[index].portions, self.dice), index)?;
        let name = if spelling == Spelling::Areal { areal } else { self.customary(index, areal) };
        Some(format!("{}{name}", self.dice))
    }

    /// The play's names in the style families.
    pub fn styles(&self, play: Play) -> Vec<Name> {
        let index = self.plays.iter().position(|facts| facts.play == play);
        let name = |letter| self.name_in(Family::plain(letter), index?);
        style::LETTERS.into_iter().filter_map(name).collect()
    }

    fn name_in(&self, family: Family, index: usize) -> Option<Name> {
        let place = self.families.get(&family)?.iter().position(|&member| member == index)?;
        Some(Name { family, rank: place + 1 })
    }

    /// Players use a style letter for the leading plays of its kind, except with doublets.
    fn customary(&self, index: usize, areal: Name) -> Name {
        let fits = |name: &Name| match name.family.letter {
            _ if self.dice.is_double() => false,
            'P' | '@' => name.rank <= 2 && style::looseness(&self.plays[index]) == 0,
            '$' => name.rank <= 2 && areal.family != Family::plain('D'),
            _ => name.rank == 1,
        };
        let named = |letter| self.name_in(Family::plain(letter), index);
        let style = CUSTOMARY_STYLES.into_iter().filter_map(named).find(fits);
        style.unwrap_or(match areal.family {
            REVERSE_SPLIT if !self.families.contains_key(&SPLIT) => Name { family: SPLIT, ..areal },
            _ => areal,
        })
    }

    /// The play that `text`, which follows the roll, names. A forced play needs no name.
    pub fn read(&self, text: &str) -> Result<Play, String> {
        match &self.plays[..] {
            [] if ["", DANCE, "F"].contains(&text) => return Ok(Play::PASS),
            [] => return Err(format!("the roll cannot be played: write {}{DANCE}", self.dice)),
            [forced] if text.is_empty() => return Ok(forced.play),
            _ => {}
        }
        let unknown = || {
            let leaders = self.families.iter().map(|(&family, members)| (family, 1, members[0]));
            format!("no play has this name; the families are {}", self.list(leaders))
        };
        let Name { family, rank } = Name::read(text).ok_or_else(unknown)?;
        let members = self.members(family)?.ok_or_else(unknown)?;
        members.get(rank - 1).map(|&index| self.plays[index].play).ok_or_else(|| {
            let all = (1..).zip(&members).map(|(rank, &index)| (family, rank, index));
            format!("the family has no play of rank {rank}, only {}", self.list(all))
        })
    }

    /// The plays that a family's letter stands for, with the conveniences that apply when the
    /// family itself is empty.
    fn members(&self, family: Family) -> Result<Option<Vec<usize>>, String> {
        let stand_in = (family == SPLIT).then_some(REVERSE_SPLIT);
        let direct = self.families.get(&family).or_else(|| self.families.get(&stand_in?));
        if let Some(members) = direct.cloned().or_else(|| self.ignoring_entries(family)) {
            return Ok(Some(members));
        }
        // Underlining is lost when a text is copied.
        let alike = |other: &Family| family.mark == Mark::Plain && other.letter == family.letter;
        let marked: Vec<_> = self.families.iter().filter(|(other, _)| alike(other)).collect();
        if marked.len() > 1 {
            let leaders = marked.iter().map(|&(&family, members)| (family, 1, members[0]));
            return Err(format!("the letter is ambiguous between {}", self.list(leaders)));
        }
        Ok(marked.first().map(|&(_, members)| members.clone()))
    }

    /// The plays that belong to an areal family once their entering portions are left out.
    fn ignoring_entries(&self, family: Family) -> Option<Vec<usize>> {
        let belongs = |&index: &usize| {
            let free = self.plays[index].free_portions();
            !free.is_empty() && areal::family(&free, self.dice) == family
        };
        let mut members: Vec<_> = (0..self.plays.len()).filter(belongs).collect();
        ranking::rank(&mut members, &self.merits);
        (!members.is_empty()).then_some(members)
    }

    fn list(&self, mut plays: impl Iterator<Item = (Family, usize, usize)>) -> String {
        let describe = |(family, rank, index): (Family, usize, usize)| {
            let play = play::write(self.board, self.plays[index].play);
            format!("{} ({play})", Name { family, rank })
        };
        let mut items: Vec<_> = plays.by_ref().take(MOST_CANDIDATES).map(describe).collect();
        items.extend(
            plays.map(|(family, rank, _)| Name { family, rank }.to_string()).take(MOST_NAMES),
        );
        items.join(", ")
    }
}
