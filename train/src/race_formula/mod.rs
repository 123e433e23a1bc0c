//! Fits Trilude's table formula for bear-offs, and measures it beside the known counts on games
//! that it was not fitted on.

mod fit;
mod samples;

use std::io::Write as _;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use trilude_backgammon::race::counts::Method;
use trilude_backgammon::race::slice::Kind;
use trilude_backgammon::race::woolsey::Working;
use trilude_backgammon::race::{self, Tables};

use self::samples::{CUBE_WINDOW, LENGTHS, Sample};
use crate::pool::Threads;

type Filter<'a> = &'a dyn Fn(&Sample) -> bool;

#[derive(Parser)]
#[command(name = "fit-race-formula", about = "Fit and measure the table formula for bear-offs")]
struct Args {
    #[command(subcommand)]
    command: Command,
    /// Self-play games to measure on. A fit takes as many more
    #[arg(long, global = true, default_value_t = 10_000)]
    games: u64,
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
    /// Where the two-sided table for 11 men is, or is to be built
    #[arg(long, global = true, value_name = "DIR", default_value = "target/tables")]
    tables: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

#[derive(PartialEq, clap::Subcommand)]
enum Command {
    /// Fit a formula, and measure it beside the others
    Fit,
    /// Measure the formulas that the program has
    Measure,
    /// Print the races of the games, with their dice, as XGIDs
    Positions,
}

pub fn main() -> Result<()> {
    let args = Args::parse();
    args.threads.run(&mut || run(&args))
}

fn run(&Args { ref command, games, seed, ref tables, .. }: &Args) -> Result<()> {
    if *command == Command::Positions {
        let mut out = std::io::stdout().lock();
        return Ok(samples::races(seed, 0..games)?
            .iter()
            .try_for_each(|race| writeln!(out, "{race}"))?);
    }
    race::build::build(tables, Kind::TwoSided, *Kind::TwoSided.levels().end(), &mut |_| {})?;
    let tables = Tables::open(tables);
    let fitted = match command {
        Command::Fit => Some(fit::fit(&samples::collect(&tables, seed, games..2 * games)?)),
        _ => None,
    };
    compare(&samples::collect(&tables, seed, 0..games)?, fitted.as_ref());
    Ok(())
}

fn compare(held_out: &[Sample], fitted: Option<&fit::Fitted>) {
    if let Some(fitted) = fitted {
        println!("{:?}", fitted.formula());
    }
    println!(
        "Look-ahead differs from the two-sided table by {:.4}",
        samples::look_ahead_error(held_out)
    );

    let covered = |sample: &Sample| {
        [sample.board.mover(), sample.board.opponent()]
            .into_iter()
            .all(|men| Working::new(men).is_covered())
    };
    let subsets: [(&str, Filter); 6] = [
        ("All bear-offs", &|_| true),
        (LENGTHS[0], &|sample| sample.length() == 0),
        (LENGTHS[1], &|sample| sample.length() == 1),
        (LENGTHS[2], &|sample| sample.length() == 2),
        ("With exact equities", &|sample| sample.exact),
        ("Within Woolsey's tables", &covered),
    ];
    for (title, belongs) in subsets {
        let samples: Vec<_> = held_out.iter().filter(|sample| belongs(sample)).collect();
        println!("\n{title}: {} positions", samples.len());
        println!("{:10} {:>16} {:>16}", "method", "mEMG lost", "error in win %");
        for method in Method::ALL {
            report(&format!("{method:?}"), &samples, |sample| {
                method.count(sample.board).expect("all are home")
            });
        }
        if let Some(fitted) = fitted {
            report("this fit", &samples, |sample| fitted.formula().count(sample.board));
        }
    }
}

/// Prints a method's mean loss a position, with its standard error, and the mean error of its
/// percentage where that can matter.
fn report(name: &str, samples: &[&Sample], count: impl Fn(&Sample) -> race::counts::Count) {
    let (mut losses, mut errors) = (Vec::new(), Vec::new());
    for sample in samples {
        let count = count(sample);
        losses.push(1000.0 * sample.loss(count.advice));
        let win = count.win.filter(|_| CUBE_WINDOW.contains(&sample.win));
        errors.extend(win.map(|win| 100.0 * (win - f64::from(sample.win)).abs()));
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let loss = mean(&losses);
    let squares: Vec<_> = losses.iter().map(|each| (each - loss).powi(2)).collect();
    let spread = (mean(&squares) / losses.len() as f64).sqrt();
    let error = if errors.is_empty() { "-".into() } else { format!("{:.1}", mean(&errors)) };
    println!("{name:10} {loss:9.2} ± {spread:4.2} {error:>16}");
}
