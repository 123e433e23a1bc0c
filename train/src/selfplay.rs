//! The self-play loop: numbered games on every thread, each from a seed of its own.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use trilude_core::job::Shard;

use crate::{Random, files, pool, progress};

/// A job that writes one file saves its games this many at a time.
const GAMES_PER_PART: usize = 2000;

/// One thread's engine, with the settings of its games.
pub trait Player: Send {
    /// What a game leaves to learn from.
    type Record: Send;

    /// Plays a game, which must not depend on those that this player has played before.
    fn play(&mut self, number: u64, random: &mut Random) -> Result<Self::Record>;

    /// The file that holds these games.
    fn encode(records: &[Self::Record]) -> Vec<u8>;
}

fn play_each<P: Player>(
    players: &mut [P],
    games: &mut (dyn Iterator<Item = u64> + Send),
    seed: u64,
    take: &mut (dyn FnMut(P::Record) -> Result<()> + Send),
) -> Result<()> {
    let play = |player: &mut P, game| player.play(game, &mut crate::random(seed, game));
    pool::in_order(players, games, &play, take)
}

/// The records of the games with these numbers, in order.
pub fn play<P: Player>(
    players: &mut [P],
    mut games: Range<u64>,
    seed: u64,
) -> Result<Vec<P::Record>> {
    let mut records = Vec::new();
    play_each(players, &mut games, seed, &mut |record| {
        records.push(record);
        Ok(())
    })?;
    Ok(records)
}

/// A file, and the numbers of its games.
pub struct Part {
    pub path: PathBuf,
    pub games: Vec<u64>,
}

/// Plays the parts whose files do not exist yet.
pub fn play_parts<P: Player>(players: &mut [P], parts: &[Part], seed: u64) -> Result<()> {
    let count = |part: &Part| part.games.len() as u64;
    let (done, missing): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.path.exists());
    let (done, all) = (done.into_iter().map(count).sum(), parts.iter().map(count).sum());
    let bar = progress::bar("games", done, all);
    let mut games = missing.iter().flat_map(|part| part.games.iter().copied());
    let (mut written, mut records) = (0, Vec::new());
    play_each(players, &mut games, seed, &mut |record| {
        bar.inc(1);
        records.push(record);
        if records.len() == missing[written].games.len() {
            files::write(&missing[written].path, &P::encode(&records))?;
            records.clear();
            written += 1;
        }
        Ok(())
    })
}

/// Games that go to one file.
pub struct Job<'a> {
    pub out: &'a Path,
    pub games: u64,
    pub shard: Shard,
    pub seed: u64,
    /// All else that the games depend on.
    pub inputs: &'a [&'a [u8]],
}

impl Job<'_> {
    /// Plays the games in parts, which wait in a folder until `join` makes one file of them.
    pub fn run<P: Player>(
        &self,
        players: &mut [P],
        join: &dyn Fn(&[PathBuf]) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let Self { out, games, shard, seed, inputs } = *self;
        let settings = format!("{games} {shard} {seed}");
        let folder = files::unfinished(out, &[inputs, &[settings.as_bytes()]].concat(), "parts");
        std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
        let games: Vec<_> = (0..games).filter(|&game| shard.owns(game)).collect();
        let part =
            |games: &[u64]| Part { path: folder.join(games[0].to_string()), games: games.to_vec() };
        let parts: Vec<_> = games.chunks(GAMES_PER_PART).map(part).collect();
        play_parts(players, &parts, seed)?;
        let paths: Vec<_> = parts.into_iter().map(|part| part.path).collect();
        files::write(out, &join(&paths)?)?;
        std::fs::remove_dir_all(&folder).with_context(|| folder.display().to_string())
    }
}
