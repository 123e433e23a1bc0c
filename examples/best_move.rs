//! One function that ranks the moves of any of the three games: `cargo run --example best_move`.

use trilude::{Engine, Error, Game, Limits, Request, backgammon, checkers, gomoku};

fn rank<E: Engine>(position: &str) -> Result<(), Error> {
    let position = E::Game::parse(position, &Default::default())?;
    let mut request = Request::new(Limits::nodes(20_000));
    request.lines = 3;
    println!("{}", position.diagram());
    for line in E::default().analyse(&position, &request).lines {
        println!("{:>7}  {}", line.score, position.format_line(&line.moves).join(" "));
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    rank::<checkers::Engine>("B:W18,19,21,23,24,26,29,30,31,32:B1,2,3,4,6,7,9,10,11,12")?;
    rank::<gomoku::Engine>("h8i9j10")?;
    rank::<backgammon::Engine>("43D-65R-55")
}
