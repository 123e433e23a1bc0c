//! `trilude backgammon nactate`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use crate::Game;
use crate::cli::rules::RuleArgs;
use crate::cli::{Answer, Globals};
use trilude_backgammon::board::Play;
use trilude_backgammon::nactation::{Names, Place, Spelling, sequence};
use trilude_backgammon::position::Action;
use trilude_backgammon::records::{Reader, Record};
use trilude_backgammon::{Move, Position};
use trilude_core::text;

/// Name every legal play in Nactation, or write the openings of recorded games in it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon nactate 43D-65R-55 --explain
  trilude backgammon nactate --games match.mat --turns 4")]
pub struct Args {
    /// A position with dice to play, or - to read one a line
    #[arg(required_unless_present = "games", conflicts_with = "games", allow_hyphen_values = true)]
    position: Option<String>,
    /// Show the convention that puts each play ahead of the next
    #[arg(long)]
    explain: bool,
    /// Write areal names, such as 31A, in place of the customary ones, such as 31P
    #[arg(long)]
    areal: bool,
    /// Write each game of this .mat file as a sequence
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    /// With --games, the most turns and cube actions to write of each game [default: 6]
    #[arg(long, value_name = "N")]
    turns: Option<usize>,
    #[command(flatten)]
    rules: RuleArgs<Position>,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    if args.games.is_some() {
        let explain = args.explain.then_some("explain");
        for flag in args.rules.flags().chain(explain) {
            notice!("warning: --{flag} cannot apply to --games");
        }
    } else if args.turns.is_some() {
        notice!("warning: --turns cannot apply without --games");
    }
    match (&args.games, &args.position) {
        (Some(path), _) => args.write_games(path, globals),
        (None, position) => {
            globals.answer(position.as_deref().unwrap_or("-"), |text| args.name_plays(text))
        }
    }
}

impl Args {
    fn spelling(&self) -> Spelling {
        if self.areal { Spelling::Areal } else { Spelling::Customary }
    }

    fn name_plays(&self, request: &str) -> Result<Answer> {
        let position = self.rules.position(request)?;
        let names = Names::of(&position)
            .context("there are no dice to play: end a sequence with a roll, as in 43D-65R-55")?;
        let mut text = format!("{}{position}\n", position.diagram());
        let mut json = json!({ "xgid": position.to_string() });
        if let Ok(opening) = sequence::read(request, &self.rules.rules()?) {
            let written = sequence::write(&opening.start, opening.moves, self.spelling()).join("-");
            writeln!(text, "{written}")?;
            json["sequence"] = written.into();
        }
        let plays: Vec<_> =
            names.places().map(|place| self.describe(&position, &names, place)).collect();
        match names.write(Move(Action::Play(Play::PASS)), self.spelling()) {
            Some(dance) => writeln!(text, "\n{dance}: the roll cannot be played")?,
            None => {
                let why = if self.explain { "Ahead of the next by" } else { "" };
                writeln!(text, "\n{}", row(["Family", "Rank", "Name", "Styles", "Play", why]))?;
                plays.iter().try_for_each(|play| writeln!(text, "{}", play.text))?;
            }
        }
        json["plays"] = plays.into_iter().map(|play| play.json).collect();
        Ok(Answer { text, json })
    }

    fn describe(&self, position: &Position, names: &Names, place: Place) -> Answer {
        let mv = Move(Action::Play(place.play));
        let (play, family) = (position.format_move(mv), place.areal.family.to_string());
        let name = names.write(mv, self.spelling()).unwrap_or_default();
        let styles: Vec<_> = names.styles(place.play).iter().map(ToString::to_string).collect();
        let why = place.decided_by.map(|convention| convention.to_string());
        let shown = why.as_deref().filter(|_| self.explain).unwrap_or_default();
        Answer {
            text: row([
                &family,
                &place.areal.rank.to_string(),
                &name,
                &styles.join(" "),
                &play,
                shown,
            ]),
            json: json!({
                "play": play,
                "family": family,
                "rank": place.areal.rank,
                "name": name,
                "areal": names.write(mv, Spelling::Areal),
                "styles": styles,
                "decided_by": why,
            }),
        }
    }

    fn write_games(&self, path: &Path, globals: &Globals) -> Result<()> {
        let file = text::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (mut games, mut refused) = (0, 0);
        for record in Reader::new(file) {
            games += 1;
            match record.map_err(Into::into).and_then(|record| self.write_game(&record)) {
                Ok(text) => {
                    globals.print(&Answer {
                        json: json!({ "game": games, "sequence": text }),
                        text,
                    })?;
                }
                Err(error) => {
                    refused += 1;
                    let text = format!("game {games}: {error}");
                    let json = json!({ "game": games, "error": error.to_string() });
                    globals.print(&Answer { text, json })?;
                }
            }
        }
        match (games, refused) {
            (0, _) => bail!("{} holds no backgammon game", path.display()),
            (_, 0) => Ok(()),
            _ => bail!("{refused} of the games could not be written"),
        }
    }

    fn write_game(&self, record: &Record) -> Result<String> {
        if record.start != Position::opening(record.start.stakes(), record.start.roller()) {
            bail!("it does not begin at the starting position");
        }
        let mut items = sequence::write(&record.start, record.main.moves(), self.spelling());
        items.truncate(self.turns.unwrap_or(6));
        Ok(items.join("-"))
    }
}

fn row([family, rank, name, styles, play, why]: [&str; 6]) -> String {
    format!("{family:6} {rank:>4}  {name:7} {styles:13} {play:27} {why}").trim_end().into()
}
