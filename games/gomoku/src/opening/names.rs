//! The 26 openings of renju.

use super::shape::{Offset, SYMMETRIES};
use crate::{Move, Rules};

/// By the third stone, counted from the first, when the second is straight above that.
const DIRECT: [(Offset, &str); 13] = [
    ((0, 2), "D1 Kansei"),
    ((1, 2), "D2 Keigetsu"),
    ((2, 2), "D3 Sosei"),
    ((1, 1), "D4 Kagetsu"),
    ((2, 1), "D5 Zangetsu"),
    ((1, 0), "D6 Ugetsu"),
    ((2, 0), "D7 Kinsei"),
    ((0, -1), "D8 Shogetsu"),
    ((1, -1), "D9 Kyugetsu"),
    ((2, -1), "D10 Shingetsu"),
    ((0, -2), "D11 Zuisei"),
    ((1, -2), "D12 Sangetsu"),
    ((2, -2), "D13 Yusei"),
];

/// The same, when the second is above and to the right.
const INDIRECT: [(Offset, &str); 13] = [
    ((2, 2), "I1 Chosei"),
    ((2, 1), "I2 Kyogetsu"),
    ((2, 0), "I3 Kosei"),
    ((2, -1), "I4 Suigetsu"),
    ((2, -2), "I5 Ryusei"),
    ((1, 0), "I6 Ungetsu"),
    ((1, -1), "I7 Hogetsu"),
    ((1, -2), "I8 Rangetsu"),
    ((0, -1), "I9 Gingetsu"),
    ((0, -2), "I10 Myojo"),
    ((-1, -1), "I11 Shagetsu"),
    ((-1, -2), "I12 Meigetsu"),
    ((-2, -2), "I13 Suisei"),
];

/// The number and name of the opening that a game's first three moves make, in any orientation.
pub fn name(rules: Rules, moves: [Move; 3]) -> Option<&'static str> {
    let centre = rules.centre();
    let along = |at: u8, middle: u8| i32::from(at) - i32::from(middle);
    let offsets = moves.map(|at| (along(at.x(), centre.x()), along(at.y(), centre.y())));
    SYMMETRIES.into_iter().find_map(|turn| {
        let (openings, third) = match offsets.map(turn) {
            [(0, 0), (0, 1), third] => (&DIRECT, third),
            [(0, 0), (1, 1), third] => (&INDIRECT, third),
            _ => return None,
        };
        openings.iter().find(|&&(at, _)| at == third).map(|&(_, name)| name)
    })
}
