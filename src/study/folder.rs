//! Finds and reads the backgammon matches in a folder and those below it.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use trilude_backgammon::Position;
use trilude_backgammon::records::Record;
use trilude_core::record::one_line;
use walkdir::WalkDir;

use super::cache::game_text;
use crate::Side;
use crate::games::GameName;
use crate::review::backgammon::Matches;
use crate::review::{Hints, OpenError, Recorded, Source};

const EXTENSIONS: [&str; 6] = ["mat", "txt", "xg", "sgf", "bgf", "json"];
/// How many names a message lists.
const LISTED_NAMES: usize = 8;

pub(super) struct Match {
    /// From the folder.
    pub file: String,
    pub games: Vec<Record>,
}

pub(crate) struct Folder {
    pub(super) matches: Vec<Match>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

impl Match {
    /// The side of the player with this name, in any letter case.
    pub fn side_of(&self, player: &str) -> Option<Side> {
        let name = |side| self.games[0].player(side).to_lowercase();
        Side::BOTH.into_iter().find(|&side| name(side) == player.to_lowercase())
    }

    pub fn is_analysed(&self) -> bool {
        self.games
            .iter()
            .all(|game| game.main.steps.iter().any(|step| step.tags.iter().next().is_some()))
    }
}

impl Folder {
    /// Analysis that the files store is dropped unless `keeps_stored`. A match that is in several
    /// files is kept once.
    pub fn read(path: &Path, encoding: Option<&str>, keeps_stored: bool) -> Result<Self> {
        path.metadata().with_context(|| path.display().to_string())?;
        let mut folder = Self { matches: Vec::new(), warnings: Vec::new() };
        let mut seen = HashMap::new();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let Ok(entry) = entry.map_err(|error| folder.warnings.push(error.to_string())) else {
                continue;
            };
            let extension = entry.path().extension().unwrap_or_default();
            if !entry.file_type().is_file()
                || !EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            {
                continue;
            }
            let file = entry.path().strip_prefix(path).ok().filter(|_| entry.depth() > 0);
            let file = file.unwrap_or(entry.path()).display().to_string();
            for games in folder.read_file(entry.path(), &file, encoding, keeps_stored) {
                let key =
                    (games[0].players.clone(), games.iter().map(game_text).collect::<String>());
                let found = Match { file: file.clone(), games };
                match *seen.entry(key).or_insert(folder.matches.len()) {
                    new if new == folder.matches.len() => folder.matches.push(found),
                    old if found.is_analysed() && !folder.matches[old].is_analysed() => {
                        folder.matches[old] = found
                    }
                    _ => {}
                }
            }
        }
        if folder.matches.is_empty() {
            let cause =
                folder.warnings.first().map(|warning| format!(" that can be read ({warning})"));
            bail!(
                "{}: there is no backgammon match in it{}",
                path.display(),
                cause.unwrap_or_default()
            );
        }
        Ok(folder)
    }

    /// The matches of one file; none if it is not backgammon.
    fn read_file(
        &mut self,
        path: &Path,
        name: &str,
        encoding: Option<&str>,
        keeps_stored: bool,
    ) -> Vec<Vec<Record>> {
        let hints = Hints {
            name: Some(name.into()),
            encoding: encoding.map(Into::into),
            ..Hints::default()
        };
        let source = match File::open(path)
            .map_err(OpenError::from)
            .and_then(|file| Source::open(file, &hints))
        {
            Ok(source) if source.game == GameName::Backgammon => source,
            Ok(_) | Err(OpenError::UnknownFormat | OpenError::Saved(_)) => return Vec::new(),
            Err(error) => {
                self.warnings.push(format!("{name}: {error}"));
                return Vec::new();
            }
        };
        let (charset, mut matches, mut found) =
            (source.charset.clone(), Matches::default(), Vec::new());
        for (number, game) in (1..).zip(Position::read(source)) {
            match game {
                Ok(mut game) => {
                    for step in game.main.steps.iter_mut().filter(|_| !keeps_stored) {
                        step.tags = Default::default();
                    }
                    found.extend(matches.add(game));
                }
                Err(error) => {
                    self.warnings.push(format!("{name}: game {number} is left out: {error}"))
                }
            }
        }
        let damage =
            charset.damage().map(|damage| format!("{name}: {damage}; --encoding names another"));
        self.warnings.extend(damage);
        found.extend(matches.finish());
        found
    }

    /// Each name and its number of matches, the most first.
    fn ranked(&self) -> Vec<(&str, usize)> {
        let mut counts = BTreeMap::new();
        for name in
            self.matches.iter().flat_map(|found| Side::BOTH.map(|side| found.games[0].player(side)))
        {
            counts.entry(name.to_lowercase()).or_insert((name, 0)).1 += 1;
        }
        let mut ranked: Vec<_> = counts.into_values().collect();
        ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ranked
    }

    /// The one with the most matches is first.
    pub fn players(&self) -> Vec<&str> {
        self.ranked().into_iter().map(|(name, _)| name).collect()
    }

    /// The name of the player who is `wanted`, or else of the one with the most matches.
    pub fn player(&self, wanted: Option<&str>) -> Result<String> {
        let players = self.players();
        let names = one_line(&players[..players.len().min(LISTED_NAMES)].join(", "));
        let Some(wanted) = wanted else {
            let is_tied = matches!(self.ranked()[..], [(_, most), (_, next), ..] if most == next);
            ensure!(!is_tied, "no player has the most matches, so name one with --player: {names}");
            return Ok(players[0].into());
        };
        let found = players.iter().find(|name| name.to_lowercase() == wanted.trim().to_lowercase());
        let found =
            found.with_context(|| format!("{wanted:?} played none of the matches, unlike {names}"));
        Ok(found?.to_string())
    }
}
