// What the three boards draw alike.

import type { ComponentChildren } from "preact";
import type { Point } from "./pointer";
import type { Tone } from "./props";

/** The gradients that every board refers to. A page holds them once. */
export function Paints() {
  const sheen = (id: string, stops: string[]) => (
    <radialGradient id={id} cx=".36" cy=".3" r=".85">
      {stops.map((colour, index) => (
        <stop key={index} offset={index / (stops.length - 1)} stop-color={colour} />
      ))}
    </radialGradient>
  );
  return (
    <svg class="paints" aria-hidden="true">
      {sheen("dark", ["#5b5b61", "#26262b", "#0e0e11"])}
      {sheen("light", ["#ffffff", "#f3efe6", "#cdc6b6"])}
    </svg>
  );
}

interface DiscProps {
  dark: boolean;
  radius: number;
  grooved?: boolean;
  children?: ComponentChildren;
}

/** A piece, centred on the origin. */
export function Disc({ dark, radius, grooved, children }: DiscProps) {
  return (
    <g class={dark ? "disc dark" : "disc light"}>
      <circle class="shadow" r={radius} cx={radius * 0.03} cy={radius * 0.08} />
      <circle class="face" r={radius} fill={dark ? "url(#dark)" : "url(#light)"} />
      {grooved && <circle class="groove" r={radius * 0.72} />}
      {children}
    </g>
  );
}

export function at({ x, y }: Point) {
  return { transform: `translate(${x}px, ${y}px)` };
}

export function Arrow({ route, tone, width }: { route: Point[]; tone: Tone; width: number }) {
  const [from, tip] = route.slice(-2);
  if (!from || !tip) return null;
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const head = 2.3 * width;
  const neck = { x: tip.x - head * Math.cos(angle), y: tip.y - head * Math.sin(angle) };
  const points = [...route.slice(0, -1), neck].map(({ x, y }) => `${x},${y}`).join(" ");
  return (
    <g class={`arrow ${tone}`}>
      <polyline points={points} stroke-width={width} />
      <path
        d={`M0 0L${-head} ${-1.5 * width}V${1.5 * width}Z`}
        transform={`translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`}
      />
    </g>
  );
}

export function Badge(props: { point: Point; radius: number; text: string; tone: Tone }) {
  return (
    <g class={`badge ${props.tone}`} style={at(props.point)}>
      <circle r={props.radius} />
      <text font-size={props.radius * 1.15}>{props.text}</text>
    </g>
  );
}
