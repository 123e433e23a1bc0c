//! Where backgammon plugs into the program.

use trilude_core::drawing::Drawing;
use trilude_core::rules::{RuleSpec, number, switch};
use trilude_core::{Error, Game, OptionSpec, Plugin, Side};

use crate::engine::Engine;
use crate::notation::read_dice;
use crate::position::{Action, Move, Phase, Position};
use crate::stakes::{LONGEST_MATCH, Rules};
use crate::svg;
use crate::variant::Variant;

const RULES: &[RuleSpec<Rules>] = &[
    RuleSpec {
        flag: "match",
        value_name: Some("N"),
        help: "The points that win a match; 0 is money play",
        event_key: Some("match_length"),
        is_for_positions: true,
        option: Some(OptionSpec::number("MatchLength", 0, 0, LONGEST_MATCH as i64)),
        set: |rules, text| number(text).map(|points| rules.match_length = points),
        get: |rules| rules.match_length.to_string(),
    },
    RuleSpec {
        flag: "score",
        value_name: Some("A-B"),
        help: "The points that X, who has the first throw, and O have won",
        event_key: None,
        is_for_positions: true,
        option: None,
        set: |rules, text| {
            rules.score = parse_score(text).map_err(|reason| Error::setting(text, reason))?;
            Ok(())
        },
        get: |rules| format!("{}-{}", rules.score[0], rules.score[1]),
    },
    RuleSpec {
        flag: "cube",
        value_name: Some("N[:OWNER]"),
        help: "The cube: 2 or 2:x where X owns it, 2:o where O does, 2:centre where nobody does",
        event_key: None,
        is_for_positions: true,
        option: None,
        set: |rules, text| {
            (rules.cube, rules.cube_owner) =
                parse_cube(text).map_err(|reason| Error::setting(text, reason))?;
            Ok(())
        },
        get: |rules| match (rules.cube, rules.cube_owner) {
            (1, None) => "1".into(),
            (cube, None) => format!("{cube}:centre"),
            (cube, Some(side)) => format!("{cube}:{}", ["x", "o"][side.index()]),
        },
    },
    RuleSpec {
        flag: "post-crawford",
        value_name: None,
        help: "A player is one point from the match, and the Crawford game has been played",
        event_key: None,
        is_for_positions: true,
        option: None,
        set: |rules, text| switch(text).map(|on| rules.post_crawford = on),
        get: |rules| rules.post_crawford.to_string(),
    },
    RuleSpec {
        flag: "cubeless",
        value_name: None,
        help: "Nobody may double; gammons still count",
        event_key: Some("cubeless"),
        is_for_positions: true,
        option: Some(OptionSpec::switch("Cubeless", false)),
        set: |rules, text| switch(text).map(|on| rules.cubeless = on),
        get: |rules| rules.cubeless.to_string(),
    },
    RuleSpec {
        flag: "jacoby",
        value_name: None,
        help: "In money play, gammons count only once the cube has been turned",
        event_key: Some("jacoby"),
        is_for_positions: true,
        option: Some(OptionSpec::switch("Jacoby", false)),
        set: |rules, text| switch(text).map(|on| rules.jacoby = on),
        get: |rules| rules.jacoby.to_string(),
    },
    RuleSpec {
        flag: "beavers",
        value_name: None,
        help: "In money play, the taker may redouble at once and keep the cube",
        event_key: Some("beavers"),
        is_for_positions: true,
        option: Some(OptionSpec::switch("Beavers", false)),
        set: |rules, text| switch(text).map(|on| rules.beavers = on),
        get: |rules| rules.beavers.to_string(),
    },
    RuleSpec {
        flag: "raccoons",
        value_name: None,
        help: "Allow beavers, and the doubler to answer one by redoubling once more",
        event_key: Some("raccoons"),
        is_for_positions: true,
        option: Some(OptionSpec::switch("Raccoons", false)),
        set: |rules, text| switch(text).map(|on| rules.raccoons = on),
        get: |rules| rules.raccoons.to_string(),
    },
    RuleSpec {
        flag: "variant",
        value_name: Some("NAME"),
        help: "backgammon, nackgammon, or hypergammon with three men a side",
        event_key: Some("variant"),
        is_for_positions: true,
        option: Some(OptionSpec::choice("Variant", "backgammon", Variant::NAMES)),
        set: |rules, text| text.parse().map(|variant| rules.variant = variant),
        get: |rules| rules.variant.to_string(),
    },
];

fn parse_score(text: &str) -> Result<[u32; 2], &'static str> {
    match text.split_once(['-', ':']).map(|(a, b)| (a.trim().parse(), b.trim().parse())) {
        Some((Ok(first), Ok(second))) => Ok([first, second]),
        _ => Err("expected two numbers, such as 3-1"),
    }
}

fn parse_cube(text: &str) -> Result<(u32, Option<Side>), &'static str> {
    let (value, owner) = text.split_once(':').unwrap_or((text, ""));
    let value = value.parse().ok().filter(|value: &u32| value.is_power_of_two());
    let value = value.ok_or("the cube's value is 1, 2, 4 and so on")?;
    match owner.to_ascii_lowercase().as_str() {
        "" => Ok((value, (value > 1).then_some(Side::First))),
        "x" => Ok((value, Some(Side::First))),
        "o" => Ok((value, Some(Side::Second))),
        "centre" | "center" => Ok((value, None)),
        _ => Err("the cube's owner is x, o or centre"),
    }
}

impl Plugin for Position {
    type Engine = Engine;

    const RULES: &[RuleSpec<Rules>] = RULES;
    const PAST_MATTERS: bool = false;
    const TRIALS: &[(&str, &str)] = &[
        ("plays an opening throw", "startpos moves 31"),
        ("enters from the bar", "XGID=-b----E-C---eE---c-e----AA:0:0:1:42:0:0:0:0:0"),
        ("plays both dice where it can", "XGID=----b-M-A-------b-cdd---A-:0:0:1:62:0:0:0:0:0"),
        ("bears off from the other side", "XGID=-CCC------------------ccc-:0:0:-1:63:0:0:0:0:0"),
    ];
    const SHOWS_MOVE_AHEAD: bool = true;

    fn is_counted(mv: Move) -> bool {
        matches!(mv.0, Action::Throw(_))
    }

    fn is_listed(mv: Move) -> bool {
        !matches!(mv.0, Action::Throw(_) | Action::Roll)
    }

    fn quote(&self, mv: Move, count: usize) -> String {
        match (mv.0, self.dice()) {
            (Action::Play(_), Some(dice)) => format!("{count}. {dice}: {}", self.format_move(mv)),
            (Action::Roll, _) => format!("{}. no double", count + 1),
            _ => format!("{}. {}", count + 1, self.format_move(mv)),
        }
    }

    fn draw(&self, best: Option<Move>) -> Drawing {
        svg::draw(self, best)
    }

    fn mark(&self, drawing: &mut Drawing, mv: Move, colour: &str) {
        svg::mark(drawing, self, mv, colour);
    }

    fn check_rules(rules: &Rules) -> Result<(), Error> {
        rules.check()
    }

    fn rules_in_force(&self) -> Rules {
        let stakes = self.stakes();
        Rules {
            match_length: stakes.match_length,
            score: stakes.score,
            cube: stakes.cube,
            cube_owner: stakes.cube_owner,
            post_crawford: stakes.at_match_point() > 0 && !stakes.crawford,
            jacoby: stakes.jacoby,
            beavers: stakes.beavers,
            raccoons: stakes.raccoons,
            cubeless: stakes.is_cubeless(),
            variant: stakes.variant,
        }
    }

    fn describe_rules(rules: &Rules) -> Vec<String> {
        let length = match rules.match_length {
            0 => "money play".into(),
            points => format!("{points}-point matches"),
        };
        let extras = [
            (rules.cubeless, "cubeless"),
            (rules.jacoby, "Jacoby rule"),
            (rules.beavers, "beavers"),
            (rules.raccoons, "raccoons"),
        ];
        let extras = extras.into_iter().filter(|&(is_on, _)| is_on).map(|(_, name)| name.into());
        let variant = (rules.variant != Variant::Backgammon).then(|| rules.variant.to_string());
        variant.into_iter().chain([length]).chain(extras).collect()
    }

    /// In the opening throw each player has one die, X's first, and the higher one starts.
    fn after_typed(&self, text: &str) -> Result<Self, Error> {
        let mut position = match read_dice(text).filter(|_| self.phase() == Phase::Opening) {
            Some(dice) if text.starts_with(&dice.high().to_string()) => {
                Self::opening(self.stakes(), Side::First)
            }
            Some(_) => Self::opening(self.stakes(), Side::Second),
            None => self.clone(),
        };
        position.play_text(text)?;
        Ok(position)
    }

    fn next_in_match(&self) -> Option<Self> {
        self.next_game(Side::First).filter(|next| !next.stakes().is_money())
    }

    fn typed_throw(&self, random: u64) -> Option<String> {
        let dice = self.format_move(self.throw(random)?);
        let is_os_start = self.phase() == Phase::Opening && random.leading_zeros() > 0;
        Some(if is_os_start { dice.chars().rev().collect() } else { dice })
    }

    fn is_throw(text: &str) -> bool {
        read_dice(text).is_some()
    }

    fn dice_advice(&self) -> Option<&'static str> {
        (self.phase() == Phase::Opening).then_some("The opening throw, X's die and then O's:")
    }

    /// The dice give all the variety that is needed.
    fn built_in_openings(_: &Rules) -> &'static str {
        "startpos"
    }

    fn forced_move(&self) -> Option<Move> {
        self.dice()?;
        self.moves().pop().filter(|&mv| Self::is_pass(mv))
    }

    /// The match, or else the most that the game could still cost: a forfeit must never pay.
    fn forfeit(&self, side: Side) -> u32 {
        let stakes = self.stakes();
        stakes.away(!side).unwrap_or(stakes.points(self.worst_loss(side).into()))
    }
}
