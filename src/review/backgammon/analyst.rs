//! Looks quickly at every move of a game, and again at what seems wrong or close.

use trilude_backgammon::board::Dice;
use trilude_backgammon::engine::{Assessment, Rated, Roller};
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::records::notes::{Candidate, Cube, Level, Note, Scale};
use trilude_backgammon::{Engine, Move, Position, Rules};
use trilude_core::with;

use super::verdicts;
use crate::review::findings::{Findings, Problem};
use crate::review::{Judge, Review, Reviewed, Watch};
use crate::{Engine as _, Game, Limits, Progress, Request, Score};

const PROGRAM: &str = "Trilude";
/// GNU Backgammon's 2-ply.
const QUICK_DEPTH: u32 = 3;
/// How many plays get the whole quick look, and how many are listed.
const SEARCHED_PLAYS: usize = 4;
const LISTED_PLAYS: usize = 10;
/// Plays and cube actions that are this close to the best get the second look.
const CLOSE_PLAY: f32 = 0.02;
const CLOSE_CUBE: f32 = 0.06;
/// Less than this is not worth a second look, which could not tell it from noise.
const TRIFLE: f32 = 0.0005;

impl Reviewed for Position {
    type Judge = Analyst;

    fn stored(review: &Review<Self>) -> Option<Findings<Move>> {
        let notes: Vec<_> = review.record.main.steps.iter().map(Note::of).collect();
        notes.iter().any(Option::is_some).then(|| verdicts::findings(review, &notes))
    }
}

pub(crate) struct Analyst {
    engine: Engine,
    limits: Limits,
    /// `None` if the quick look is all.
    second_look: Option<Roller>,
}

impl Judge<Position> for Analyst {
    /// Limits stand for the quick look alone, unless the engine is set to a Roller level.
    fn new(mut engine: Engine, limits: Option<Limits>) -> Self {
        let chosen = engine.roller();
        if chosen.is_some() {
            engine.set_option("Level", "full").expect("every engine has this level");
        }
        let second_look = chosen.or(limits.is_none().then_some(Roller::PLAIN));
        Self { engine, limits: limits.unwrap_or(Limits::depth(QUICK_DEPTH)), second_look }
    }

    fn examine(&mut self, review: &Review<Position>, watch: &mut Watch) -> Findings<Move> {
        self.engine.new_game();
        let moves: Vec<_> = review.record.main.moves().collect();
        let mut notes: Vec<Option<Note>> = Vec::new();
        for (step, &played) in moves.iter().enumerate() {
            watch.report(step, moves.len());
            if watch.is_stopped() {
                break;
            }
            let position = &review.positions[step];
            let note = match played.0 {
                Action::Throw(dice) => {
                    Note { luck: self.luck(position, dice, watch), ..Note::by(PROGRAM) }
                }
                Action::Resign(_) => Note::default(),
                // A double and its answer are one question.
                _ if position.phase() == Phase::Doubled && step > 0 => {
                    notes[step - 1].clone().unwrap_or_default()
                }
                _ => self.decision(position, &moves[step..], watch),
            };
            notes.push(Some(note.about(played)));
        }
        let problem = self.problem(review, watch);
        Findings { problem, ..verdicts::findings(review, &notes) }
    }
}

impl Analyst {
    /// Differs between analysts whose notes would differ. A static evaluation stands for the nets,
    /// the match equity table and the level.
    pub fn signature(&self) -> String {
        let rules = with!(Rules::default(), match_length = 7, score = [1, 4]);
        let mut sample = Position::start(&rules);
        let played = ["31", "8/5 6/5"].iter().all(|text| sample.play_text(text).is_ok());
        debug_assert!(played);
        let Assessment { equity, cube, .. } = self.engine.assess(&sample, &Limits::depth(1));
        let Limits { depth, nodes, move_time, .. } = self.limits;
        let (version, second) = (env!("CARGO_PKG_VERSION"), self.second_look.map(level));
        format!(
            "{version} {depth:?} {nodes:?} {move_time:?} {second:?} {equity} {}",
            cube.double_take
        )
    }

    /// The note on the decision in `position`. `ahead` is what was then done, if anything was.
    pub fn decision(&mut self, position: &Position, ahead: &[Move], watch: &mut Watch) -> Note {
        let mut note = Note::by(PROGRAM);
        if position.dice().is_some() {
            note.plays = self.plays(position, ahead.first().copied(), watch);
        } else if position.phase() == Phase::Doubled
            || position.moves().contains(&Move(Action::Double))
        {
            note.cube = Some(self.cube(position, ahead));
        }
        note
    }

    /// The answer to a set-up position in which nothing was played.
    fn problem(&mut self, review: &Review<Position>, watch: &mut Watch) -> Option<Problem<Move>> {
        let [start] = &review.positions[..] else { return None };
        let best = self.decision(start, &[], watch).candidates(start).into_iter().next()?;
        let line = vec![start.parse_move(&best.text).ok()?];
        Some(Problem { score: Score::Equity(best.equity), proved: None, line })
    }

    /// The best `count` of the plays in `only`, or of all.
    fn rank(
        &mut self,
        position: &Position,
        request: Request<Move>,
        watch: &mut Watch,
    ) -> Vec<(Rated, Level)> {
        let analysis = self.engine.search(position, &request, watch.signals, &mut |progress| {
            if let Progress::Warning(warning) = progress {
                watch.warnings.push(warning.to_owned());
            }
        });
        let level = Level::Ply(analysis.depth as u8);
        let rated = analysis.lines.iter().filter_map(|line| {
            let (Score::Equity(equity), &[mv, ..]) = (line.score, &line.moves[..]) else {
                return None;
            };
            Some((Rated { mv, equity, chances: self.engine.chances(mv)? }, level))
        });
        rated.collect()
    }

    fn plays(
        &mut self,
        position: &Position,
        played: Option<Move>,
        watch: &mut Watch,
    ) -> Vec<Candidate> {
        let (quick, glance) = (Request::new(self.limits), Request::new(Limits::depth(1)));
        let mut ranked = self.rank(position, with!(quick.clone(), lines = SEARCHED_PLAYS), watch);
        if let Some(played) =
            played.filter(|&played| ranked.iter().all(|(play, _)| play.mv != played))
        {
            // A time or node limit might take one play alone deeper than the rest.
            let only: Vec<_> = ranked.iter().map(|(play, _)| play.mv).chain([played]).collect();
            ranked = self.rank(position, with!(quick, lines = only.len(), only), watch);
        }
        if let (Some(roller), Some((best, _))) = (self.second_look, ranked.first()) {
            let gap = |play: &Rated| best.equity - play.equity;
            let plays = ranked.iter().map(|(play, _)| play);
            let close: Vec<_> =
                plays.filter(|play| gap(play) < CLOSE_PLAY || Some(play.mv) == played).collect();
            if close.iter().any(|play| gap(play) > TRIFLE) {
                let moves: Vec<_> = close.iter().map(|play| play.mv).collect();
                let mut rolled = self.engine.roll_plays(position, &moves, roller);
                rolled.sort_by(|a, b| b.equity.total_cmp(&a.equity));
                ranked.splice(..0, rolled.into_iter().map(|play| (play, level(roller))));
            }
        }
        ranked.extend(self.rank(position, with!(glance, lines = LISTED_PLAYS), watch));
        let mut listed: Vec<Candidate> = Vec::new();
        for (Rated { mv, equity, chances }, level) in ranked {
            let text = position.format_move(mv);
            if listed.len() < LISTED_PLAYS && listed.iter().all(|known| known.text != text) {
                listed.push(Candidate { text, equity, chances: chances.to_array(), level });
            }
        }
        listed
    }

    fn cube(&self, position: &Position, ahead: &[Move]) -> Cube {
        let mut found = self.engine.assess(position, &self.limits);
        let mut depth = Level::Ply(found.depth as u8);
        let equities = found.cube;
        let (doubling, taking) =
            (equities.doubled() - equities.no_double, 1.0 - equities.double_take);
        let is_doubtful = |mv: &Move| match mv.0 {
            Action::Roll => doubling > -CLOSE_CUBE && doubling.abs() > TRIFLE,
            Action::Double => doubling < CLOSE_CUBE,
            Action::Take => taking < CLOSE_CUBE,
            Action::Drop => taking > -CLOSE_CUBE,
            action => action == Action::Beaver,
        };
        let is_open = ahead.is_empty() || ahead.iter().take(2).any(is_doubtful);
        if let Some(roller) = self.second_look.filter(|_| is_open) {
            (found, depth) = (self.engine.roll_cube(position, roller), level(roller));
        }
        Cube {
            no_double: found.cube.no_double,
            double_take: found.cube.double_take,
            chances: found.chances.to_array(),
            level: depth,
            scale: Some(Scale::new(
                position.stakes(),
                position.roller(),
                self.engine.match_equities(),
            )),
        }
    }

    /// By the static evaluation. The opening throw might as well have been the opponent's.
    fn luck(&mut self, position: &Position, thrown: Dice, watch: &mut Watch) -> Option<f32> {
        let (mut mean, equity) = self.throws(position, thrown, watch)?;
        if position.phase() == Phase::Opening {
            let other = Position::opening(position.stakes(), !position.roller());
            mean = (mean - self.throws(&other, thrown, watch)?.0) / 2.0;
        }
        Some(equity - mean)
    }

    /// The mean equity of the throws that can come, and that of `thrown`.
    fn throws(
        &mut self,
        position: &Position,
        thrown: Dice,
        watch: &mut Watch,
    ) -> Option<(f32, f32)> {
        let (mut sum, mut ways, mut own) = (0.0, 0.0, None);
        for dice in Dice::ALL {
            let mut after = position.clone();
            if after.play(Move(Action::Throw(dice))).is_ok() {
                let equity =
                    self.rank(&after, Request::new(Limits::depth(1)), watch).first()?.0.equity;
                sum += equity * f32::from(dice.ways());
                ways += f32::from(dice.ways());
                own = own.or((dice == thrown).then_some(equity));
            }
        }
        Some((sum / ways, own?))
    }
}

fn level(roller: Roller) -> Level {
    Level::Roller((roller != Roller::PLAIN).into())
}
