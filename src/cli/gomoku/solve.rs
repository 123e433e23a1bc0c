//! `trilude gomoku solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use crate::cli::describe::picture;
use crate::cli::rules::RuleArgs;
use crate::cli::values::parse_time;
use crate::cli::{Answer, Globals};
use crate::gomoku::{Attack, Defences, Prover, Solution, Verdict};
use crate::{Game, Limits, Outcome, Signals};
use trilude_core::job::write_atomically;
use trilude_core::record::Record;
use trilude_core::with;
use trilude_gomoku::records::sgf;
use trilude_gomoku::threats::{self, MAX_PROOF_MOVES, after_a_pass};
use trilude_gomoku::{Move, Position};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Prove a win by continuous threats (VCT) or fours (VCF), or that there is none
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude gomoku solve h8h9i8g8i9i7j10 --rule renju
  trilude gomoku solve b:e8,f8,i9,j7,j10,k6,k11:d8,l12 --vcf --proof win.sgf
  trilude gomoku solve h8a1i8a3j8 --vcf --defend")]
pub struct Args {
    /// The position, or - to read one a line from stdin
    position: String,
    /// Attack with fours only
    #[arg(long)]
    vcf: bool,
    /// Give up on a position after this long [default: 10s]
    #[arg(long, value_parser = parse_time, value_name = "T")]
    time: Option<Duration>,
    /// Give up after about this many nodes; the result then repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Write each win, with every defence, to this SGF file
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Solve the opponent's threat instead, and list the moves that survive it
    #[arg(long)]
    defend: bool,
    /// Search without donor analysis, to measure what it is worth
    #[arg(long)]
    no_donors: bool,
    #[command(flatten)]
    rules: RuleArgs<Position>,
}

struct Solver<'a> {
    args: &'a Args,
    prover: Prover,
    attack: Attack,
    limits: Limits,
    /// The proofs so far, as SGF.
    proofs: String,
    lost_a_proof: bool,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    args.rules.rules()?;
    let move_time = args.time.or(args.nodes.is_none().then_some(DEFAULT_TIME));
    let mut solver = Solver {
        args: &args,
        prover: if args.no_donors { Prover::without_donors() } else { Prover::default() },
        attack: if args.vcf { Attack::Vcf } else { Attack::Vct },
        limits: with!(Limits::default(), move_time, nodes = args.nodes),
        proofs: String::new(),
        lost_a_proof: false,
    };
    let answered =
        globals.answer(&args.position, |text| Ok(solver.answer(&args.rules.position(text)?)));
    match &args.proof {
        Some(path) if solver.proofs.is_empty() => {
            notice!("warning: there is no proof, so {} was not written", path.display());
        }
        Some(path) => write_atomically(path, solver.proofs.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?,
        None => {}
    }
    answered?;
    ensure!(!solver.lost_a_proof, "a win was found, but its whole proof was not written");
    Ok(())
}

impl Solver<'_> {
    fn answer(&mut self, position: &Position) -> Answer {
        let started = Instant::now();
        let (attacking, verdict, nodes, defences) = if self.args.defend {
            let defences =
                self.prover.defences(position, self.attack, &self.limits, &Signals::default());
            (after_a_pass(position), defences.threat.clone(), defences.nodes, Some(defences))
        } else {
            let Solution { verdict, nodes } =
                self.prover.solve(position, self.attack, &self.limits, &Signals::default());
            (position.clone(), verdict, nodes, None)
        };
        let (result, line) = keys(&verdict);
        let seconds = started.elapsed().as_secs_f64();
        let mut answer = Answer {
            text: picture(position) + &self.sentence(&attacking, &verdict),
            json: json!({ "result": result, "line": line, "nodes": nodes, "seconds": seconds }),
        };
        if let Some(defences) = defences {
            add_defences(&defences, &mut answer);
        }
        if self.args.proof.is_some() && matches!(verdict, Verdict::Win(_)) {
            self.keep_proof(attacking);
        }
        answer
    }

    fn sentence(&self, attacking: &Position, verdict: &Verdict) -> String {
        let side = Position::SIDES[attacking.turn().index()];
        let means = if self.attack == Attack::Vcf { "fours" } else { "threats" };
        let (wins, no_win) = if self.args.defend {
            ("threatens to win", "threatens no win")
        } else {
            ("wins", "has no win")
        };
        match verdict {
            Verdict::Win(line) => format!("{side} {wins} by {means}: {}\n", names(line).join(" ")),
            Verdict::NoWin => format!("{side} {no_win} by {means}.\n"),
            Verdict::Unknown => format!(
                "The limit was reached before a win by {means} for {side} was found or ruled out.\n"
            ),
        }
    }

    /// Writing the tree out gets limits of its own, as the search may have used up the first.
    fn keep_proof(&mut self, start: Position) {
        let Some(main) = self.prover.proof(&start, self.attack, &self.limits) else {
            notice!(
                "warning: the proof of {start} passes the search limit or {MAX_PROOF_MOVES} moves"
            );
            self.lost_a_proof = true;
            return;
        };
        let result = Some(Outcome::win(start.turn(), 1, "five in a row"));
        self.proofs += &sgf::write(&Record { main, result, ..Record::new(start) });
    }
}

pub fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// The JSON values of `result` and `line`.
pub fn verdict_keys(verdict: &threats::Verdict) -> (&'static str, Value) {
    keys(&Verdict::new(verdict.clone()))
}

fn keys(verdict: &Verdict) -> (&'static str, Value) {
    match verdict {
        Verdict::Win(line) => ("win", json!(names(line))),
        Verdict::NoWin => ("none", json!([])),
        Verdict::Unknown => ("unknown", json!([])),
    }
}

fn add_defences(Defences { safe, unsettled, .. }: &Defences, answer: &mut Answer) {
    if !safe.is_empty() {
        answer.text += &format!("These moves survive: {}\n", names(safe).join(" "));
    }
    if !unsettled.is_empty() {
        answer.text +=
            &format!("These were not refuted within the limit: {}\n", names(unsettled).join(" "));
    } else if safe.is_empty() {
        answer.text += "No move survives.\n";
    }
    answer.json["defences"] = json!(names(&[&safe[..], unsettled].concat()));
    answer.json["unsettled"] = json!(names(unsettled));
}
