//! A cube decision by search and by rollout: `cargo run --example backgammon_cube`.

use trilude::backgammon::{self, Engine, Position, RolloutRequest, Rules};
use trilude::{Error, Game, Limits, Signals};

fn main() -> Result<(), Error> {
    let position = Position::parse("-B-abCCD----bC-----bc-bba-", &Rules::default())?;
    let mut engine = Engine::default();
    let assessment = engine.assess(&position, &Limits::depth(3));
    println!("{}", position.diagram());
    println!("{:.1}% by search: {}", 100.0 * assessment.chances.win, assessment.cube.action());

    let mut request = RolloutRequest::default();
    (request.truncation, request.target_error) = (Some(7), Some(0.02));
    let signals = Signals::default();
    let result = backgammon::rollout(&mut engine, &position, &request, &signals, &mut |_| {})?;
    for (mv, estimate) in &result.lines {
        let (equity, error) = (estimate.equity, estimate.equity_error);
        println!("{:7} {equity:+.3} +/- {error:.3}", position.format_move(*mv));
    }
    if let Some(cube) = result.cube {
        println!("After {} trials: {}", result.trials, cube.action());
    }
    Ok(())
}
