//! Static evaluation by three nets.
//!
//! A large net values positions with contact and a smaller one races. A tiny third one screens
//! the plays of a throw, so that the large net sees only the few that might be best.

mod chances;
mod features;
mod inputs;
mod turn;

use once_cell::sync::Lazy;

pub use chances::Chances;
pub use inputs::Inputs;
pub use turn::{Candidate, Turn};

use self::inputs::{CONTACT_INPUTS, RACE_INPUTS, SCREEN_INPUTS};
use crate::board::{BAR, Board, HOME, Men};
use trilude_nn::file::{NetFormat, Size};
use trilude_nn::{Net, OUTPUTS, Shape};

const SHAPE: [usize; 12] = [CONTACT_INPUTS, 256, 64, 32, RACE_INPUTS, 64, 32, 16, SCREEN_INPUTS, 32, 16, 16];
const FORMAT: NetFormat<12> = NetFormat {
    name: "backgammon net",
    magic: *b"TBGN",
    sizes: [
        Size::fixed("contact inputs", 355, CONTACT_INPUTS),
        Size::fixed("contact gates", 256, 256),
        Size::fixed("second-layer contact units", 64, 64),
        Size::fixed("third-layer contact units", 32, 32),
        Size::fixed("race inputs", 331, RACE_INPUTS),
        Size::fixed("race gates", 64, 64),
        Size::fixed("second-layer race units", 32, 32),
        Size::fixed("third-layer race units", 16, 16),
        Size::fixed("screen inputs", 330, SCREEN_INPUTS),
        Size::fixed("screen gates", 32, 32),
        Size::fixed("second-layer screen units", 16, 16),
        Size::fixed("third-layer screen units", 16, 16),
    ],
    count: |_| Role::ALL.iter().map(|role| role.shape().weights()).sum(),
};

type ContactNet = Net<256, 64, 32>;
type RaceNet = Net<64, 32, 16>;
type ScreenNet = Net<32, 16, 16>;

/// What a net is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Contact,
    Race,
    Screen,
}

impl Role {
    /// In the order of their weights in a file.
    pub const ALL: [Self; 3] = [Self::Contact, Self::Race, Self::Screen];

    pub const fn shape(self) -> Shape {
        match self {
            Self::Contact => ContactNet::shape(CONTACT_INPUTS),
            Self::Race => RaceNet::shape(RACE_INPUTS),
            Self::Screen => ScreenNet::shape(SCREEN_INPUTS),
        }
    }

    /// What this net is shown of a board whose mover is on roll.
    #[inline]
    pub fn inputs(self, board: Board) -> Inputs {
        let mut inputs = Inputs::new();
        inputs::push_men(board, &mut inputs);
        self.push_features(board, &mut inputs);
        inputs
    }

    #[inline]
    fn push_features(self, board: Board, inputs: &mut Inputs) {
        match self {
            Self::Contact => inputs::push_contact_features(board, inputs),
            Self::Race => inputs::push_race_features(board, inputs),
            Self::Screen => {}
        }
    }
}

/// The three nets.
#[derive(Clone)]
pub struct Nets {
    contact: ContactNet,
    race: RaceNet,
    screen: ScreenNet,
}

impl Nets {
    /// The nets that are part of the program.
    pub fn embedded() -> &'static Self {
        static NETS: Lazy<Nets> = Lazy::new(|| {
            let weights = Nets::decode(include_bytes!("../../../assets/backgammon.net")).ok();
            weights.and_then(|weights| Nets::new(&weights)).expect("the embedded nets fit")
        });
        &NETS
    }

    /// The file that holds these weights.
    pub fn encode(weights: &[i16]) -> Vec<u8> {
        FORMAT.write(SHAPE, weights.iter().copied())
    }

    /// The weights in a file.
    pub fn decode(file: &[u8]) -> Result<Vec<i16>, String> {
        FORMAT.read_shaped(SHAPE, file)
    }

    /// `None` unless the weights are those of [`Role::ALL`], one net after another.
    pub fn new(mut weights: &[i16]) -> Option<Self> {
        let [contact, race] =
            [Role::Contact, Role::Race].map(|role| weights.split_off(..role.shape().weights()));
        Some(Self {
            contact: Net::new(CONTACT_INPUTS, contact?)?,
            race: Net::new(RACE_INPUTS, race?)?,
            screen: Net::new(SCREEN_INPUTS, weights)?,
        })
    }

    /// The chances of the mover, who is about to roll.
    pub fn evaluate(&self, board: Board) -> Chances {
        if let Some(points) = board.result() {
            Chances::certain(points)
        } else if board.has_contact() {
            read(self.contact.run(self.contact.bias(), &Role::Contact.inputs(board)), board)
        } else {
            read(self.race.run(self.race.bias(), &Role::Race.inputs(board)), board)
        }
    }
}

/// For each of the five chances, whether the rules still allow it.
#[inline]
pub fn possible_results(board: Board) -> [bool; 5] {
    let contact = board.has_contact();
    let gammon = |loser: Men| loser.off() == 0;
    let backgammon = |loser: Men| gammon(loser) && (contact || loser.rearmost() >= BAR - HOME);
    let (mover, opponent) = (board.mover(), board.opponent());
    [true, gammon(opponent), backgammon(opponent), gammon(mover), backgammon(mover)]
}

/// A net gives each chance as a share of the one that includes it, so they cannot disagree.
#[inline]
fn read(outputs: [f32; OUTPUTS], board: Board) -> Chances {
    let possible = possible_results(board);
    let share = |index: usize| if possible[index] { outputs[index] } else { 0.0 };
    let win = outputs[0];
    let (win_gammon, lose_gammon) = (win * share(1), (1.0 - win) * share(3));
    [win, win_gammon, win_gammon * share(2), lose_gammon, lose_gammon * share(4)].into()
}
