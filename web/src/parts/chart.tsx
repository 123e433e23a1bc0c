// uPlot, as a component. Its colours suit both themes.

import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { useLatest } from "../hooks";

export const COLOURS = [
  "#3b82d6",
  "#e0772b",
  "#2f9e6e",
  "#b765c9",
  "#c9a227",
  "#38aebf",
  "#d9566f",
];
export const AXIS: uPlot.Axis = {
  stroke: "#8a857c",
  font: "12px Roboto, system-ui, sans-serif",
  labelFont: "12px Roboto, system-ui, sans-serif",
  labelSize: 18,
  grid: { stroke: "#8882", width: 1 },
  ticks: { show: false },
};
/** Steps for an axis that counts things. */
export const WHOLE = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);

interface ChartProps {
  label: string;
  /** Read once: a chart with other series needs another key. */
  options: Omit<uPlot.Options, "width" | "height">;
  data: uPlot.AlignedData;
  /** Paints over the series. */
  onDraw?: (chart: uPlot) => void;
  onPick?: (index: number) => void;
}

export function Chart(props: ChartProps) {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot | null>(null);
  const latest = useLatest(props);
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const { options, data } = latest.current;
    const plot = new uPlot(
      {
        legend: { show: false },
        cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
        hooks: { draw: [(plot) => latest.current.onDraw?.(plot)] },
        ...options,
        ...size(),
      },
      data,
      element,
    );
    plot.over.addEventListener("pointerup", ({ offsetX }) => {
      latest.current.onPick?.(plot.posToIdx(offsetX));
    });
    const observer = new ResizeObserver(() => plot.setSize(size()));
    observer.observe(element);
    chart.current = plot;
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [latest]);
  useEffect(() => chart.current?.setData(props.data), [props.data]);
  return <div class="chart" ref={box} role="img" aria-label={props.label} />;
}

export function Legend({ names }: { names: string[] }) {
  return (
    <p class="legend">
      {names.map((name, index) => (
        <span key={index} style={{ borderColor: COLOURS[index % COLOURS.length] }}>
          {name}
        </span>
      ))}
    </p>
  );
}
