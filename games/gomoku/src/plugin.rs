//! Where gomoku plugs into the program.

use trilude_core::drawing::Drawing;
use trilude_core::rules::{RuleSpec, number, switch};
use trilude_core::{Error, OptionSpec, Outcome, Plugin};

use crate::{Engine, Move, OpeningRule, Position, Rule, Rules, records, svg};

const RULES: &[RuleSpec<Rules>] = &[
    RuleSpec {
        flag: "opening-rule",
        value_name: Some("RULE"),
        help: "free; swap, swap2, pro, long-pro or outer-open, whose default rule is standard; \
               rif, yamaguchi, soosorv-8 or taraguchi-10, whose default rule is renju",
        event_key: Some("opening_rule"),
        is_for_positions: true,
        option: Some(OptionSpec::choice("OpeningRule", OpeningRule::NAMES[0], &OpeningRule::NAMES)),
        set: |rules, text| text.parse().map(|opening| open_with(rules, opening)),
        get: |rules| rules.opening.to_string(),
    },
    RuleSpec {
        flag: "swap2",
        value_name: None,
        help: "The same as --opening-rule swap2",
        event_key: Some("swap2"),
        is_for_positions: false,
        option: None,
        set: |rules, text| match (switch(text)?, rules.opening) {
            (false, _) => Ok(()),
            (true, OpeningRule::Free | OpeningRule::Swap2) => {
                open_with(rules, OpeningRule::Swap2);
                Ok(())
            }
            (true, other) => Err(Error::setting("swap2", format!("the opening rule is {other}"))),
        },
        get: |rules| (rules.opening == OpeningRule::Swap2).to_string(),
    },
    RuleSpec {
        flag: "rule",
        value_name: Some("RULE"),
        help: "freestyle, standard, renju, caro or caro-overline",
        event_key: Some("rule"),
        is_for_positions: true,
        option: Some(OptionSpec::choice("Rule", Rule::NAMES[0], &Rule::NAMES)),
        set: |rules, text| text.parse().map(|rule| rules.rule = rule),
        get: |rules| rules.rule.to_string(),
    },
    RuleSpec {
        flag: "size",
        value_name: Some("N"),
        help: "The side of the board, from 5 to 22",
        event_key: Some("size"),
        is_for_positions: true,
        option: Some(OptionSpec::number(
            "Size",
            15,
            Rules::MIN_SIZE as i64,
            Rules::MAX_SIZE as i64,
        )),
        set: |rules, text| {
            let side = number(text)?;
            let Rules { width, height, .. } = Rules::new(rules.rule, side, side)?;
            (rules.width, rules.height) = (width, height);
            Ok(())
        },
        get: |rules| rules.width.to_string(),
    },
];

fn open_with(rules: &mut Rules, opening: OpeningRule) {
    (rules.opening, rules.rule) = (opening, opening.usual_rule().unwrap_or(rules.rule));
}

impl Plugin for Position {
    type Engine = Engine;

    const RULES: &[RuleSpec<Rules>] = RULES;
    const TRIALS: &[(&str, &str)] = &[
        ("opens the game", "startpos"),
        ("moves for White", "c3"),
        ("takes up a game under way", "a1b3c1d4e2b5"),
    ];

    fn check_rules(rules: &Rules) -> Result<(), Error> {
        let least = rules.opening.min_size();
        if rules.width.min(rules.height) < least {
            let why = format!("it needs a board of at least {least}x{least}");
            return Err(Error::setting(&rules.opening.to_string(), why));
        }
        Ok(())
    }

    fn swaps_sides(mv: Move) -> bool {
        mv == Move::SWAP
    }

    fn prompt(&self) -> Option<String> {
        self.opening().prompt(self.stones().count())
    }

    fn rules_in_force(&self) -> Rules {
        self.rules()
    }

    fn describe_rules(rules: &Rules) -> Vec<String> {
        let mut phrases = vec![rules.rule.to_string(), format!("{}x{}", rules.width, rules.height)];
        phrases.extend((rules.opening != OpeningRule::Free).then(|| rules.opening.to_string()));
        phrases
    }

    fn admit(&mut self, mv: Move) -> Option<Outcome> {
        records::foul(self, mv)
    }

    fn quote(&self, mv: Move, count: usize) -> String {
        format!("{count}. {mv}")
    }

    fn draw(&self, best: Option<Move>) -> Drawing {
        svg::draw(self, best)
    }

    fn mark(&self, drawing: &mut Drawing, mv: Move, colour: &str) {
        svg::mark(drawing, self.rules(), mv, colour);
    }

    fn built_in_openings(rules: &Rules) -> &'static str {
        match rules.rule {
            Rule::Freestyle => include_str!("../assets/openings/freestyle.txt"),
            Rule::Standard => include_str!("../assets/openings/standard.txt"),
            Rule::Renju => include_str!("../assets/openings/renju.txt"),
            Rule::Caro | Rule::CaroOverline => include_str!("../assets/openings/caro.txt"),
        }
    }
}
