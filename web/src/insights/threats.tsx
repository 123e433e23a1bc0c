// Gomoku's donors, acceptors and dilay, drawn on the board.

import { turnOf } from "../boards/cells";
import { useAsk, useStateFor } from "../hooks";
import { Problem, Segments } from "../parts/widgets";
import type { Chain } from "../wire";
import { BOTH, SIDES, capital } from "../words";
import { type InsightProps, useMarks } from "./props";

const VERDICTS = { proved: "win", refuted: "loss", unsettled: "draw" };

function Sequences({ chain }: { chain: Chain }) {
  const rows = [
    ...chain.donors.map((donor) => ["donor", donor] as const),
    ["acceptor", chain.acceptor] as const,
  ];
  return (
    <ul class="sequences">
      {rows.map(([role, { name, shape }], index) => (
        <li key={index} class={role}>
          {capital(role)} {name} <code>{shape}</code>
        </li>
      ))}
      <li>Joint square {chain.joint.move}</li>
    </ul>
  );
}

export function Threats({ place, cells, draw }: InsightProps) {
  const [side, setSide] = useStateFor(cells, turnOf(cells));
  const { answer, error } = useAsk("threats", { ...place, side });
  const [chosen, choose] = useStateFor(answer, 0);
  const chain = answer?.chains[chosen];
  const points = chain?.moves.map(({ path }) => path[0]);
  useMarks(draw, {
    signs: answer?.signs.filter(({ point }) => !points?.includes(point)),
    segments: chain && [
      ...chain.donors.map(({ ends }) => ({ ends, tone: "donor" as const })),
      { ends: chain.acceptor.ends, tone: "acceptor" },
    ],
    arrows: chain?.moves.map(({ move, path }, index) => {
      return {
        path,
        tone: move === chain.joint.move ? "acceptor" : "donor",
        label: String(index + 1),
      };
    }),
  });
  return (
    <div class="padded">
      <Segments
        label="Whose threats"
        value={side}
        options={BOTH.map((side) => [side, `${SIDES[side]}'s threats`])}
        onChange={setSide}
      />
      <Problem text={error} />
      {answer?.chains.length === 0 && <p class="empty">No chain of donors leads to a fork.</p>}
      {answer?.chains.map((chain, index) => (
        <div key={index}>
          <button class="item" aria-pressed={index === chosen} onClick={() => choose(index)}>
            <b>{chain.delay ? "Delay" : "Dilay"}</b>
            <span class="fill">{chain.moves.map(({ move }) => move).join(" ")}</span>
            <span class={`verdict ${VERDICTS[chain.verdict]}`}>{capital(chain.verdict)}</span>
          </button>
          {index === chosen && <Sequences chain={chain} />}
        </div>
      ))}
      <p class="hint">
        A stone on <b>F</b> makes five, on <b>D</b> an open four, on <b>M</b> a four, on <b>C</b> an
        open three and on <b>*</b> a fork; <b>m</b> and <b>c</b> start a chain. A delay is all
        fours, and a dilay has a three.
      </p>
    </div>
  );
}
