import re
import subprocess
import sys

import torch

from train.distil import netfile
from train.distil.teacher import convolve


def test_the_joined_convolution_is_the_plain_one_both_ways(device):
    torch.manual_seed(0)
    kind = torch.bfloat16 if device.type == "cuda" else torch.float32
    board, weights, skip, slopes = (
        torch.randn(32, 32, size, size).to(device, kind, memory_format=torch.channels_last)
        for size in (15, 3, 15, 15)
    )
    inputs = [one.requires_grad_() for one in (board, weights, skip)]
    for skipped in (None, skip):
        sums = torch.nn.functional.conv2d(board, weights, padding=1)
        plain = (sums if skipped is None else sums + skip).relu()
        joined = convolve(board, weights, skipped)
        used = inputs[: 2 if skipped is None else 3]
        both = ([out, *torch.autograd.grad(out, used, slopes)] for out in (plain, joined))
        for expected, found in zip(*both, strict=True):
            assert (found - expected).float().norm() < 0.05 * expected.float().norm()


def distil(root, program, net, out, games, *flags):
    command = [sys.executable, "-m", "train.distil", out, games, "--held-out", games, "--net", net]
    small = ["--trainer", program, "--blocks=2", "--channels=8", "--batch=8", *flags]
    return subprocess.run(command + small, cwd=root, capture_output=True, text=True)


def test_a_run_leaves_a_changed_net_and_a_longer_one_goes_on_from_it(
    root, program, net, games, tmp_path
):
    def run(minutes):
        lengths = ["--teacher-minutes=1e-6", f"--student-minutes={minutes}"]
        done = distil(root, program, net, tmp_path, games, *lengths)
        assert (done.returncode, done.stderr) == (0, "")
        return re.findall(r"(\d+) steps: (\w+)", done.stdout)

    assert run(1e-6) == [("1", "teacher"), ("1", "students")]
    ((steps, who),) = run(0.1)
    assert who == "students" and int(steps) > 1
    (shape, old), (new_shape, new) = netfile.read(net), netfile.read(tmp_path / net.name)
    assert new_shape == shape and not torch.equal(new["words"], old["words"])


def test_a_resumed_run_does_not_meet_its_branches_again(trainer, net, games):
    first, again, later = (next(trainer.branches([games], net, 8, step)) for step in (0, 0, 1))
    assert torch.equal(first.data, again.data) and not torch.equal(first.data, later.data)


def test_a_folder_without_games_is_named(root, program, net, tmp_path):
    done = distil(root, program, net, tmp_path / "out", tmp_path)
    assert (done.returncode, done.stderr) == (1, f"error: there are no games in {tmp_path}\n")
