//! Static evaluation by nets.
//!
//! Large nets value positions with contact and a smaller one races. A tiny one screens the plays
//! of a throw, so that the large nets see only the few that might be best.

mod chances;
mod features;
mod inputs;
mod outlook;
mod patterns;
mod role;
mod turn;

use once_cell::sync::Lazy;

pub use chances::Chances;
pub use inputs::Inputs;
pub use role::Role;
pub use turn::{Candidate, Turn};

use self::inputs::{CONTACT_INPUTS, OUTLOOK_INPUTS, RACE_INPUTS, SCREEN_INPUTS};
use crate::board::{BAR, Board, HOME, Men};
use trilude_nn::file::{NetFormat, Size};
use trilude_nn::simd::MAX_WIDTH;
use trilude_nn::{GatedNet, OUTPUTS, Shape};

/// A net's last outputs, each from 0 to 1, which say how efficient the cube is.
pub type CubeOutputs = [f32; CUBE_OUTPUTS];
pub const CUBE_OUTPUTS: usize = OUTPUTS - 5;

/// The numbers of a shape, as [`FORMAT`] lists them.
pub type Sizes = [usize; 15];

/// The shape is the inputs and the three hidden sizes of the contact, race and screen nets, and
/// then the parts that older nets lack. The weights are those of one [`Role`] after another, as
/// [`Shape::layers`] lays them out.
pub const FORMAT: NetFormat<15> = NetFormat {
    name: "backgammon net",
    magic: *b"TBGN",
    sizes: [
        Size::fixed("contact inputs", 355, CONTACT_INPUTS),
        gates("contact gates", 256),
        units("second-layer contact units", 64),
        units("third-layer contact units", 32),
        Size::fixed("race inputs", 331, RACE_INPUTS),
        gates("race gates", 64),
        units("second-layer race units", 32),
        units("third-layer race units", 16),
        Size::fixed("screen inputs", 330, SCREEN_INPUTS),
        gates("screen gates", 32),
        units("second-layer screen units", 16),
        units("third-layer screen units", 16),
        Size::optional("outlook inputs", 3, OUTLOOK_INPUTS, OUTLOOK_INPUTS),
        Size::optional("cube outputs", 3, CUBE_OUTPUTS, CUBE_OUTPUTS),
        Size::optional("nets for lopsided races", 4, 2, 2),
    ],
    count: |sizes| shapes(sizes).map(Shape::weights).sum(),
};

const fn gates(name: &'static str, in_version_1: usize) -> Size {
    Size::free(name, in_version_1, GatedNet::GATE_STEP, MAX_WIDTH / 2)
}

const fn units(name: &'static str, in_version_1: usize) -> Size {
    Size::free(name, in_version_1, 1, 512)
}

/// The shape of each of [`Parts::roles`], from the sizes in a file.
pub fn shapes(sizes: Sizes) -> impl Iterator<Item = Shape> {
    let [a, b, c, d, e, f, g, h, i, j, k, l, outlook, ..] = sizes;
    Parts::of(sizes).roles().iter().map(move |role| match role {
        Role::Contact | Role::Behind | Role::Ahead => {
            Shape { inputs: a + outlook, hidden: [b, c, d] }
        }
        Role::Race => Shape { inputs: e, hidden: [f, g, h] },
        Role::Screen => Shape { inputs: i, hidden: [j, k, l] },
    })
}

/// The parts that a file of nets may lack.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    /// Whether the contact net is shown what each side could do with its next throw.
    pub outlook: bool,
    /// Whether the contact and race nets give the cube's efficiency.
    pub cube: bool,
    /// Whether there are nets for [`Role::Behind`] and [`Role::Ahead`].
    pub lopsided: bool,
}

impl Parts {
    pub const fn of([.., outlook, cube, lopsided]: Sizes) -> Self {
        Self { outlook: outlook != 0, cube: cube != 0, lopsided: lopsided != 0 }
    }

    /// The nets that the file has, in the order of their weights.
    pub fn roles(self) -> &'static [Role] {
        if self.lopsided { &Role::ALL } else { &Role::ALL[..Role::Behind as usize] }
    }
}

/// What the nets say of a board whose mover is about to roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    pub chances: Chances,
    pub cube: Option<CubeOutputs>,
}

/// The nets of one file.
#[derive(Clone)]
pub struct Nets {
    /// By [`Role`].
    nets: Vec<GatedNet>,
    pub parts: Parts,
}

impl Nets {
    /// The nets that are part of the program.
    pub fn embedded() -> &'static Self {
        static NETS: Lazy<Nets> = Lazy::new(|| {
            Nets::from_bytes(include_bytes!("../../../assets/backgammon.net"))
                .expect("the embedded nets fit")
        });
        &NETS
    }

    /// Nets of any shape that can be run.
    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let (sizes, weights) = FORMAT.read(file)?;
        Ok(Self::shaped(sizes, &weights).expect("the weights are counted"))
    }

    fn shaped(sizes: Sizes, mut weights: &[i16]) -> Option<Self> {
        let net = |shape: Shape| GatedNet::new(shape, weights.split_off(..shape.weights())?);
        Some(Self { nets: shapes(sizes).map(net).collect::<Option<_>>()?, parts: Parts::of(sizes) })
    }

    /// The chances of the mover, who is about to roll.
    pub fn evaluate(&self, board: Board) -> Chances {
        self.judge(board).chances
    }

    pub fn judge(&self, board: Board) -> Verdict {
        if let Some(points) = board.result() {
            return Verdict { chances: Chances::certain(points), cube: None };
        }
        let role = Role::of(board, self.parts);
        let net = &self.nets[role as usize];
        self.read(net.run(net.bias(), &role.inputs(board, self.parts)), board)
    }

    /// A net gives each chance as a share of the one that includes it, so they cannot disagree.
    #[inline]
    fn read(&self, outputs: [f32; OUTPUTS], board: Board) -> Verdict {
        let possible = possible_results(board);
        let share = |index: usize| if possible[index] { outputs[index] } else { 0.0 };
        let [win, _, _, _, _, cube @ ..] = outputs;
        let (win_gammon, lose_gammon) = (win * share(1), (1.0 - win) * share(3));
        let chances = [win, win_gammon, win_gammon * share(2), lose_gammon, lose_gammon * share(4)];
        Verdict { chances: chances.into(), cube: self.parts.cube.then_some(cube) }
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
