//! `trilude backgammon pipples`.

mod explain;
mod side_report;

use std::fmt::Write as _;

use anyhow::{Context as _, Result, bail};
use serde_json::{Map, json};

use super::eval::warn;
use crate::backgammon::{SideCount, count_race};
use crate::cli::best::rounded;
use crate::cli::rules::RuleArgs;
use crate::cli::{Answer, Globals};
use crate::frontend::use_tables;
use crate::{Limits, Side};
use trilude_backgammon::board::Men;
use trilude_backgammon::position::Phase;
use trilude_backgammon::race::counts::Method;
use trilude_backgammon::race::{Source, optimal, side};
use trilude_backgammon::{Engine, Position};

/// The engine's look-ahead for the cube, where no two-sided table has the answer.
const CUBE_DEPTH: u32 = 3;

/// Count a race exactly: pipples (hundredths of a roll), winning chances and the cube
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon pipples 012345
  trilude backgammon pipples 412052 010325 --explain
  trilude backgammon pipples 0,0,1,2,3,4,2,3 0,0,0,3,5,7
  trilude backgammon pipples --optimal 60 14")]
pub struct Args {
    /// The side on roll, as its men from the ace point up (412052 or 0,0,0,0,3,12); a position;
    /// or - to read one request a line
    #[arg(
        value_name = "SIDE|POSITION",
        required_unless_present = "optimal",
        allow_hyphen_values = true
    )]
    first: Option<String>,
    /// The other side
    #[arg(value_name = "SIDE")]
    second: Option<String>,
    /// Work the race by hand too, by Kit Woolsey's method and by Trilude's table formula
    #[arg(long)]
    explain: bool,
    /// Count the best structure with this many pips and men
    #[arg(long, num_args = 2, value_names = ["PIPS", "MEN"], conflicts_with = "first")]
    optimal: Vec<u8>,
    #[command(flatten)]
    rules: RuleArgs<Position>,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let request = match args.optimal[..] {
        [.., pips, men] => side::write(optimal::structure(pips.into(), men).with_context(|| {
            format!("{men} men cannot hold {pips} pips: a home board has 1 to 15 men, of 1 to 6 pips each")
        })?),
        _ => args.first.iter().chain(&args.second).cloned().collect::<Vec<_>>().join(" "),
    };
    let mut engine = Engine::default();
    use_tables(&mut engine, &globals.tables())?;
    let counter = Counter { args, engine };
    globals.answer(&request, |request| {
        let answer = counter.answer(request);
        warn(&counter.engine);
        answer
    })
}

struct Counter {
    args: Args,
    engine: Engine,
}

impl Counter {
    fn answer(&self, request: &str) -> Result<Answer> {
        let words = request.replace(", ", ",");
        let words: Vec<_> = words.split_whitespace().collect();
        match words[..] {
            [first, ..] if !side::resembles(first) => {
                self.race(&self.args.rules.position(request)?)
            }
            [only] => self.one_side(side::read(only)?),
            [roller, other] => {
                let board = side::against(side::read(roller)?, side::read(other)?)?;
                let stakes = self.args.rules.rules()?.stakes();
                let position = Position::new(board, Side::First, Phase::Turn, stakes);
                self.race(&position.map_err(anyhow::Error::msg)?)
            }
            _ => bail!("expected one side, two sides or a position"),
        }
    }

    fn one_side(&self, men: Men) -> Result<Answer> {
        for flag in self.args.rules.flags() {
            notice!("warning: --{flag} cannot apply to one side alone");
        }
        let mut answer = side_report::answer(&[SideCount::new(&self.engine, men)])?;
        if self.args.explain {
            explain::add(&mut answer, explain::one_side(men)?);
        }
        Ok(answer)
    }

    fn race(&self, position: &Position) -> Result<Answer> {
        let board = position.board();
        let (tables, reports) = (self.engine.tables(), count_race(&self.engine, position)?);
        let mut answer = side_report::answer(&reports)?;
        let win = reports[0].beats(&reports[1]);
        let source = reports[0].method.max(reports[1].method);
        let when = if position.dice().is_some() { ", before the dice shown," } else { "" };
        writeln!(answer.text, "\nThe side on roll{when} wins {:.3}% ({source})", 100.0 * win)?;
        answer.json["win"] = win.into();
        answer.json["source"] = source.to_string().into();
        if let Some(probe) = tables.probe(board).filter(|p| p.source == Source::TwoSided) {
            let percent = 100.0 * probe.win;
            writeln!(
                answer.text,
                "With both playing to the race: {percent:.3}% ({})",
                probe.source.name()
            )?;
            answer.json["win_two_sided"] = rounded(probe.win);
        }
        self.add_cube(position, &mut answer)?;
        add_counts(position, &mut answer)?;
        if self.args.explain {
            explain::add(&mut answer, explain::race(board)?);
        }
        Ok(answer)
    }

    fn add_cube(&self, position: &Position, answer: &mut Answer) -> Result<()> {
        if !position.stakes().has_live_cube(position.roller()) {
            return Ok(writeln!(answer.text, "Cube: the side on roll has no use of it")?);
        }
        let assessment = self.engine.assess(position, &Limits::depth(CUBE_DEPTH));
        let (cube, source) = (assessment.cube, assessment.source.unwrap_or("race net"));
        writeln!(
            answer.text,
            "Cube: {} ({source})\n  no double {:+.3}, double and take {:+.3}, double and pass {:+.3}",
            cube.action(),
            cube.no_double,
            cube.double_take,
            cube.double_pass
        )?;
        answer.json["action"] = cube.action().into();
        answer.json["no_double"] = rounded(cube.no_double);
        answer.json["double_take"] = rounded(cube.double_take);
        answer.json["double_pass"] = rounded(cube.double_pass);
        Ok(())
    }
}

/// The counts that players use, each with its action for money.
fn add_counts(position: &Position, answer: &mut Answer) -> Result<()> {
    writeln!(answer.text, "\nCount     On roll   Other  Wins  For money")?;
    let mut counts = Map::new();
    for method in Method::ALL {
        let Some(count) = method.count(position.board()) else { continue };
        let (name, [roller, other], advice) = (format!("{method:?}"), count.counts, count.advice);
        let win = count.win.map_or(String::new(), |win| format!("{:.0}%", 100.0 * win));
        writeln!(answer.text, "{name:9} {roller:7} {other:7} {win:>5}  {advice}")?;
        let json = json!({
            "counts": count.counts,
            "win": count.win,
            "double": advice.double,
            "redouble": advice.redouble,
            "take": advice.take,
        });
        counts.insert(name.to_lowercase(), json);
    }
    answer.json["counts"] = counts.into();
    Ok(())
}
