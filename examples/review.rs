//! Lists the mistakes in a file of games: `cargo run --example review games.pdn`.

use std::error::Error;
use std::fs::File;

use trilude::records::{ReadOptions, Reader, Recorded, Reviewer};
use trilude::{Game, Side, Signals, backgammon, checkers, gomoku};

fn review<G: Recorded>(reader: Reader) -> Result<(), Box<dyn Error>> {
    let mut reviewer = Reviewer::<G>::new(Default::default(), None);
    for game in reader.records::<G>()? {
        let game = game?;
        println!("{} v {}", game.player(Side::First), game.player(Side::Second));
        let report = reviewer.review(&game, &Signals::default(), &mut |_, _| {});
        for mistake in report.ok_or("the review was stopped")?.mistakes {
            println!("  {}: {}", game.player(mistake.side), mistake.description);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a file of games")?;
    let mut options = ReadOptions::default();
    options.name = Some(path.clone());
    let reader = Reader::new(File::open(path)?, &options)?;
    match reader.game() {
        checkers::Position::NAME => review::<checkers::Position>(reader),
        gomoku::Position::NAME => review::<gomoku::Position>(reader),
        _ => review::<backgammon::Position>(reader),
    }
}
