// How things are put to the user.

import type { Ending, GameName, Pair, Score, Severity, Side } from "./wire";

export const GAMES: GameName[] = ["checkers", "gomoku", "backgammon"];
export const BOTH: Pair<Side> = [0, 1];

export const SIDES: Pair<string> = ["Black", "White"];

export const MARKS: Record<Severity, string> = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export function other(side: Side): Side {
  return side ? 0 : 1;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function signed(value: number, places: number): string {
  const digits = Math.abs(value).toFixed(places);
  return Number(digits) === 0 ? digits : (value < 0 ? "−" : "+") + digits;
}

export function percent(share: number, places = 1): string {
  return `${(100 * share).toFixed(places)}%`;
}

export function duration(millis: number): string {
  return millis < 1000 ? `${+millis.toFixed(1)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

export function clockFace(millis: number): string {
  const seconds = Math.max(0, millis) / 1000;
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function leaderOf(score: Score): Side | null {
  if ("winner" in score) return score.winner;
  const lead = "value" in score ? score.value : score.share - 0.5;
  return Math.abs(lead) < 0.0005 ? null : lead > 0 ? 0 : 1;
}

/** A score names the side that leads, so it has no point of view to be mistaken. */
export function scoreText(score: Score): string {
  const leader = leaderOf(score);
  if (score.kind === "draw") return "Draw";
  if (leader === null) return "Even";
  switch (score.kind) {
    case "estimate":
      return `${SIDES[leader]} +${Math.abs(score.value)}`;
    case "equity":
      return `${SIDES[leader]} +${Math.abs(score.value).toFixed(3)}`;
    case "match":
      return `${SIDES[leader]} ${percent(Math.max(score.share, 1 - score.share))}`;
    case "win":
      return `${SIDES[leader]} wins${score.plies ? ` in ${score.plies}` : ""}`;
    case "table":
      return `${SIDES[leader]} wins${score.plies ? `, MTC ${score.plies}` : ""}`;
  }
}

/** What an error cost: equity in backgammon, and elsewhere a share of the game's point. */
export function lossText(game: GameName, loss: number): string {
  if (game === "backgammon") return signed(-loss, 3);
  return loss < 0.005 ? "" : `−${percent(loss, 0)}`;
}

/** A move as players say it. */
export function moveText(move: string): string {
  return { roll: "no double", drop: "pass" }[move] ?? move;
}

export function endingText({ winner, points, reason }: Ending, players: Pair<string>): string {
  const why = reason && reason !== "as recorded" ? ` · ${reason}` : "";
  if (winner === null) return `Draw${why}`;
  const verb = players[winner] === "You" ? "win" : "wins";
  return `${players[winner]} ${verb}${points > 1 ? ` ${points} points` : ""}${why}`;
}

export function namesOf(players: Pair<string>): Pair<string> {
  return [players[0] || SIDES[0], players[1] || SIDES[1]];
}

export function messageOf(error: unknown): string {
  return capital(error instanceof Error ? error.message : String(error));
}
