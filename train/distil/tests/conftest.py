"""The tests need TRAIN_GOMOKU, the program's path. They run on a GPU if there is one."""

import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import torch

from train.distil.feed import Trainer
from train.distil.rows import Rows
from train.distil.vocabulary import Vocabulary


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def net(root):
    return root / "games/gomoku/assets/gomoku.net"


@pytest.fixture(scope="session")
def program():
    return Path(os.environ["TRAIN_GOMOKU"]).absolute()


@pytest.fixture(scope="session")
def device():
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@pytest.fixture(scope="session")
def trainer(program):
    with closing(Trainer(program, 1)) as trainer:
        yield trainer


@pytest.fixture(scope="session")
def vocabulary(trainer, device):
    return Vocabulary(trainer.vocabularies(), device)


@pytest.fixture(scope="session")
def games(program, net, tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    subprocess.run([program, "play", folder, "--net", net, "--games=1", "--nodes=50"], check=True)
    return folder


@pytest.fixture(scope="session")
def rows(trainer, games, net, device):
    """Positions of every rule and size, each with the engine's value and first choice."""
    batches = trainer.branches([games], net, 24)
    return Rows(torch.cat([next(batches).data for _ in range(10)]).to(device))
