"""Train a teacher on gomoku games, and then have nets learn from it. Run it again to resume."""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import torch

from . import netfile
from .distilling import Student, distil
from .feed import Ahead, Trainer
from .rows import AGE, Rows
from .schooling import examine, judge_of, school
from .student import Answers
from .teacher import AGES, Teacher
from .vocabulary import Vocabulary


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python3 -m train.distil",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("out", type=Path, help="the folder for the students, new games and checkpoints")
    add("games", type=Path, nargs="+", help="folders of games, the oldest first")
    add("--held-out", type=Path, required=True, help="a folder of other games, to test on")
    add("--net", type=Path, required=True, help="the net that plays, and that the teacher corrects")
    add("--student", type=Path, action="append", help="a net to teach; without one, --net")
    add("--teacher-minutes", type=float, default=12, help="how long the teacher learns")
    add("--student-minutes", type=float, default=10, help="how long the students do")
    add("--blocks", type=int, default=8, help="the teacher's residual blocks")
    add("--channels", type=int, default=128, help="their width, a multiple of 8")
    add("--batch", type=int, default=2560, help="the teacher's; a student's is 4 times as large")
    add("--trainer", type=Path, default="target/release/train-gomoku", help="the program")
    add("--seed", type=int, default=0, help="of the new games; give each run its own")
    args = parser.parse_args()
    if min(args.blocks, args.channels, args.batch) < 1 or args.channels % 8:
        parser.error("--blocks and --batch must be positive, and --channels a multiple of 8")
    if not 0 <= args.seed < 1 << 48:
        parser.error("--seed must be from 0 to 2**48 - 1")
    return args


def run(args: argparse.Namespace, trainer: Trainer) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    random.seed(args.seed)
    vocabulary = Vocabulary(trainer.vocabularies(), device)
    shape, weights = netfile.read(args.net)
    weights = {name: players.to(device) for name, players in weights.items()}
    students = [Student(path, vocabulary) for path in args.student or [args.net]]
    if len({student.name for student in students}) < len(students):
        raise ValueError("two students have the same file name")
    held_out = Rows(trainer.positions(args.held_out).data.to(device))
    teacher = Teacher(shape, vocabulary, args.blocks, args.channels).to(device)
    args.out.mkdir(parents=True, exist_ok=True)
    rounds = Ahead(trainer.play(args.net, args.out / "games"), 0)

    @torch.no_grad()
    def base(rows: Rows, size: int) -> Answers:
        return Answers(shape, weights, vocabulary, rows, size)

    def deliveries() -> Iterator[Rows]:
        for nth, folder in enumerate(args.games, 1):
            rows = trainer.positions(folder)
            rows.header[:, AGE] = min(len(args.games) - nth, AGES - 1)
            yield rows
        yield from map(trainer.positions, rounds)

    def branches(step: int) -> Iterator[Rows]:
        folders = [*args.games, *sorted(args.out.glob("games/*"))]
        for rows in trainer.branches(folders, args.net, 2 * args.batch, step):
            yield Rows(rows.data.pin_memory()) if device.type == "cuda" else rows

    for student in students:
        print(f"{student.name}: held out {examine(student.judge, held_out, args.batch)}")
    seconds, checkpoint = 60 * args.teacher_minutes, args.out / "teacher.checkpoint"
    school(teacher, base, deliveries(), held_out, args.batch, seconds, checkpoint)
    seconds, judge = 60 * args.student_minutes, judge_of(teacher, base)
    distil(judge, students, branches, held_out, 2 * args.batch, seconds, args.out)


def main() -> None:
    args = arguments()
    try:
        with closing(Trainer(args.trainer, args.seed)) as trainer:
            run(args, trainer)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
