//! Evaluates a batch of backgammon boards from stdin, and times that. A board is 52 bytes: the men
//! of the side on roll by place, and then the other's.

use std::error::Error;
use std::io::{self, Read};
use std::time::Instant;

use trilude::backgammon::{self, Engine};

fn main() -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let boards = bytes.as_chunks().0.as_chunks().0;
    let engine = Engine::default();
    let mean_win = || {
        let wins = boards.iter().map(|[mover, other]| backgammon::evaluate(&engine, mover, other));
        wins.map(|chances| Ok(chances?.win / boards.len() as f32))
            .sum::<Result<f32, trilude::Error>>()
    };
    // The first pass also loads the nets and tables.
    println!("The side on roll wins {:.1}% on average.", 100.0 * mean_win()?);
    let started = Instant::now();
    std::hint::black_box(mean_win()?);
    println!("{} boards take {} s", boards.len(), started.elapsed().as_secs_f64());
    Ok(())
}
