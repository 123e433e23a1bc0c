import subprocess

import pytest
import torch

from train.distil import netfile
from train.distil.distilling import Student
from train.distil.rows import Rows
from train.distil.student import Answers


@pytest.fixture(scope="module")
def grown(program, net, tmp_path_factory):
    path = tmp_path_factory.mktemp("nets") / "grown.net"
    shape, _ = netfile.read(net)
    sizes = [f"--width={shape.width + 64}", f"--mixed={shape.mixed + 32}", "--second=128"]
    subprocess.run([program, "grow", net, path, "--hidden=256", *sizes], check=True)
    return path


def test_a_net_is_written_as_it_was_read(net):
    assert netfile.encode(*netfile.read(net)) == net.read_bytes()


def test_a_damaged_net_is_refused_by_name(net, tmp_path):
    for contents in (b"", net.read_bytes()[:-2]):
        (tmp_path / "cut.net").write_bytes(contents)
        with pytest.raises(ValueError, match="cut.net is no sound gomoku net"):
            netfile.read(tmp_path / "cut.net")


def test_it_answers_as_the_engine_does_and_so_does_a_grown_net(net, grown, vocabulary, rows):
    for path in (net, grown):
        values, logits = Student(path, vocabulary).judge(rows, 0)
        assert (values.sigmoid() - rows.results[:, 0]).abs().mean() < 0.01
        engines_choice = logits.gather(1, rows.sequel[:, :1])[:, 0]
        assert (logits.amax(1) - engines_choice).max() < 0.25


def test_a_turned_board_has_the_same_value_and_its_move_the_same_logit(net, vocabulary, rows):
    student = Student(net, vocabulary)
    for size, plain in rows.by_size().items():
        turned = Rows(plain.data.clone())
        turned.turn_at_random(size)
        assert not torch.equal(turned.sequel, plain.sequel)
        answers = []
        for one in (plain, turned):
            values, logits = student.judge(one, size)
            answers.append((values, logits.gather(1, one.sequel[:, :1])))
        torch.testing.assert_close(*answers, atol=1e-3, rtol=0)


def test_the_gradient_of_every_matrix_foretells_the_change_in_the_loss(grown, vocabulary, rows):
    torch.manual_seed(0)
    shape, weights = netfile.read(grown)
    weights = {
        name: (players + 0.01 * torch.randn_like(players)).to(rows.data.device).requires_grad_()
        for name, players in weights.items()
    }
    answers = Answers(shape, weights, vocabulary, rows)
    of_values = torch.randn_like(answers.values)
    of_logits = 0.1 * torch.randn_like(answers.logits) * (answers.logits > -1000)
    answers.backward(of_values, of_logits, revival=0)

    @torch.no_grad()
    def loss(name, change):
        answers = Answers(shape, weights | {name: weights[name] + change}, vocabulary, rows)
        values, logits = answers.values.double(), answers.logits.double()
        return float((values * of_values).sum() + (logits * of_logits).sum())

    for name, players in weights.items():
        change = 1e-4 * players.grad.sign()
        foretold = float((change * players.grad).sum())
        assert loss(name, change) - loss(name, -change) == pytest.approx(2 * foretold, 0.05), name


def test_it_learns_what_it_is_shown(net, vocabulary, rows):
    student = Student(net, vocabulary)
    values, logits = student.judge(rows, 0)
    results, chances = (values + 0.5).sigmoid(), (logits / 2).softmax(1)
    for step in range(8):
        student.learn(rows, results, chances, 0.3 * (1 - step / 8))
    new_values, new_logits = student.judge(rows, 0)
    for new, old, target in (
        (new_values.sigmoid(), values.sigmoid(), results),
        (new_logits.softmax(1), logits.softmax(1), chances),
    ):
        assert (new - target).abs().sum() < 0.95 * (old - target).abs().sum()
    assert student.weights()["bias"].max() <= 0
