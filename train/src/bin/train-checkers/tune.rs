//! Tunes the search parameters by SPSA: nudge all at once, play, and move towards the winner.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, ensure};
use indicatif::ProgressIterator as _;
use trilude_checkers::engine::params::Params;
use trilude_core::job::{derive_seed, write_atomically};
use trilude_core::sealed::Format;

use crate::duel::play_pair;
use crate::{engine, read_net};

const FORMAT: Format = Format { name: "checkers tuning state", magic: *b"TRCT", version: 1 };
/// A nudge is this part of a parameter's range, and at least one.
const NUDGE: f32 = 0.125;
const SAVE_EVERY: u32 = 100;

/// Tune the search parameters, and print them as `duel --set` takes them
#[derive(clap::Args)]
pub struct Args {
    /// The file that keeps the tuning's state; a run goes on from it
    state: PathBuf,
    /// The net that plays [default: the engine's own]
    #[arg(long)]
    net: Option<PathBuf>,
    /// The folder of endgame tables that end games early [default: the built-in ones]
    #[arg(long)]
    tables: Option<PathBuf>,
    /// How many pairs of games to have played at the end
    #[arg(long, default_value_t = 10_000)]
    pairs: u32,
    /// Nodes for each move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// How many nudges a lead of one game moves the parameters
    #[arg(long, default_value_t = 0.02)]
    rate: f32,
}

pub fn run(args: &Args) -> Result<()> {
    let (done, mut values) = load(args).with_context(|| args.state.display().to_string())?;
    let (net, tables) = (read_net(args.net.as_deref())?, args.tables.as_deref());
    let mut engines = [engine(tables)?, engine(tables)?];
    engines.iter_mut().for_each(|engine| engine.set_net(net.clone()));
    for pair in (done..args.pairs).progress() {
        let signs = derive_seed(0, pair.into());
        for (engine, by) in engines.iter_mut().zip([1.0, -1.0]) {
            engine.set_params(rounded(&moved(&values, signs, by)));
        }
        let [first, second] = play_pair(&mut engines, args.nodes, signs);
        values = moved(&values, signs, 2.0 * (first + second - 1.0) * args.rate);
        if (pair + 1) % SAVE_EVERY == 0 || pair + 1 == args.pairs {
            let words = [pair + 1].into_iter().chain(values.iter().map(|value| value.to_bits()));
            let body: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
            write_atomically(&args.state, &FORMAT.seal(&body))?;
        }
    }
    let mut params = rounded(&values);
    let settings: Vec<_> =
        params.each().iter().map(|(name, value, _)| format!("{name}={value}")).collect();
    println!("{}", settings.join(","));
    Ok(())
}

/// The pairs played so far, and the values reached.
fn load(args: &Args) -> Result<(u32, Vec<f32>)> {
    let defaults: Vec<_> = Params::default().each().iter().map(|param| *param.1 as f32).collect();
    if !args.state.exists() {
        return Ok((0, defaults));
    }
    let file = fs::read(&args.state)?;
    let words = FORMAT.open(&file).map_err(|why| anyhow!(why))?.as_chunks().0;
    ensure!(words.len() == 1 + defaults.len(), "it was made for other parameters");
    Ok((u32::from_le_bytes(words[0]), words[1..].iter().copied().map(f32::from_le_bytes).collect()))
}

/// The values moved by this many nudges, each in the direction of its bit of `signs`.
fn moved(values: &[f32], signs: u64, nudges: f32) -> Vec<f32> {
    let mut params = Params::default();
    let ranges = params.each().into_iter().map(|(.., range)| range.into_inner());
    let step = |(nth, (value, (min, max))): (usize, (&f32, (i32, i32)))| {
        let nudge = ((max - min) as f32 * NUDGE).max(1.0);
        let sign = if signs >> nth & 1 == 0 { 1.0 } else { -1.0 };
        (value + sign * nudge * nudges).clamp(min as f32, max as f32)
    };
    values.iter().zip(ranges).enumerate().map(step).collect()
}

fn rounded(values: &[f32]) -> Params {
    let mut params = Params::default();
    for ((_, param, _), value) in params.each().into_iter().zip(values) {
        *param = value.round() as i32;
    }
    params
}
