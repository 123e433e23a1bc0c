"""The engine's net in floating point: one batch through it, forwards and backwards."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from .kernels import Pass
from .netfile import Shape, Weights
from .rows import DANGER, DANGERS, POINTS, VOCABULARY, Rows
from .vocabulary import Vocabulary

GATE_LIMIT = 1.99


class Answers:
    """What a net says of some positions: `values`, as logits, and each point's `logits`.

    Given the `size` of all their boards, `vectors` can be read too.
    """

    def __init__(
        self, shape: Shape, weights: Weights, vocabulary: Vocabulary, rows: Rows, size: int = 0
    ) -> None:
        self._shape, self._area = shape, size**2 or POINTS
        count, area, width, mixed = len(rows), self._area, shape.width, shape.mixed
        self._pass = kernels = Pass(rows.data.device)
        speakers = rows.field(VOCABULARY)
        self.players = vocabulary.players[speakers]
        both = torch.stack([self.players, vocabulary.players[speakers ^ 1]], 1)
        own, other = weights["own_lines"], weights["other_lines"]
        lines = torch.stack([vocabulary.rows(own), vocabulary.rows(other, of_opponent=True)])
        shifts, gates = lines.chunk(2, -1)
        steep = 4 * weights["fadings"]
        fadings = 0.5 + 0.5 * steep / (1 + steep.abs())
        # What the kernels read, by the field in which they leave its slopes.
        self._inputs = {
            "embedding_slopes": vocabulary.rows(weights["words"]),
            "line_slopes": torch.cat([shifts, gates.clamp(-GATE_LIMIT, GATE_LIMIT)], -1),
            "log_fading_slopes": fadings.log(),
            "bias_slopes": weights["bias"].index_select(0, both.flatten()),
            "nearness_slopes": weights["nearness"],
        }
        reals, wholes = fadings.new_empty, rows.header.new_empty
        kernels.set(
            count=count,
            area=area,
            width=width,
            mixed=mixed,
            words_known=vocabulary.count,
            players=vocabulary.players,
            arms=vocabulary.arms,
            lexicon=vocabulary.lexicon,
            is_station=vocabulary.is_station,
            rows=rows.data,
            embedding=self._inputs["embedding_slopes"],
            lines=self._inputs["line_slopes"],
            fadings=fadings,
            bias=self._inputs["bias_slopes"],
            nearness=weights["nearness"],
            words=wholes(count, area, 8),
            stations=wholes(count, 4, area, 2),
            lengths=wholes(count, 4),
            summits=wholes(count, width, 2),
            vectors=(fadings.new_zeros if size else reals)(count, area, width),
            pooled=reals(count, 2 * width + mixed),
            logits=reals(count, area),
        )
        kernels.run("read_words", 4 * area)
        kernels.run("list_stations", 4)
        kernels.run("embed", width)
        kernels.run("mix", mixed)
        kernels.run("pool", width)
        self._layers(weights, rows)
        kernels.run("rank", area)
        self.words, self.vectors = kernels["words"], kernels["vectors"]
        self.logits = kernels["logits"]

    def _layers(self, weights: Weights, rows: Rows) -> None:
        def layer(name: str, inputs: Tensor) -> Tensor:
            # On a GPU, it costs less to work out every player's than to sort the positions.
            every = torch.einsum("bi,pio->bpo", inputs, weights[name])
            return every.gather(1, self.players.view(-1, 1, 1).expand(-1, 1, every.shape[2]))[:, 0]

        pooled = self._pass["pooled"].requires_grad_(torch.is_grad_enabled())
        first = layer("first", pad(pooled, (0, 1), value=1))
        self.hidden = first.relu()
        second = layer("second", pad(self.hidden, (0, 1), value=1))
        self._units = first, second
        sums = pooled[:, : self._shape.width]
        self.values = layer("value", torch.cat([sums, self.hidden, second.relu()], 1))[:, 0]
        danger = rows.field(DANGER)[:, None] == torch.arange(DANGERS, device=pooled.device)
        self._pass.set(policy=layer("policy", torch.cat([danger, self.hidden], 1)))

    def backward(self, value_slopes: Tensor, logit_slopes: Tensor, revival: float) -> None:
        """Adds to the gradient of the weights, given the slopes of the answers.

        A unit that fires nowhere in the batch is pushed back to life with the slope `revival`.
        """
        kernels, width = self._pass, self._shape.width
        kernels.set(**{name: one.new_zeros(one.shape) for name, one in self._inputs.items()})
        kernels.set(logit_slopes=logit_slopes, policy_slopes=torch.empty_like(kernels["policy"]))
        kernels.run("unrank_nearness", self._area)
        kernels.run("unrank_policy", width)
        deadness = revival * (-torch.cat(self._units, 1).max(0).values).relu().sum()
        torch.autograd.backward(
            [self.values, kernels["policy"], deadness],
            [value_slopes, kernels["policy_slopes"], torch.ones_like(deadness)],
        )
        pooled_slopes = kernels["pooled"].grad
        assert pooled_slopes is not None
        kernels.set(pooled_slopes=pooled_slopes, slopes=torch.empty_like(self.vectors))
        kernels.run("unpool", width)
        kernels.run("unmix", self._shape.mixed)
        kernels.run("unembed", width)
        torch.autograd.backward(
            list(self._inputs.values()), [kernels[name] for name in self._inputs]
        )
