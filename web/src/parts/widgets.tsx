// Small things that many screens use.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useKeys } from "../hooks";
import type { Figure, Pair, Progress, Score, Side } from "../wire";
import { BOTH, leaderOf, scoreText } from "../words";

export function Stone({ side }: { side: Side }) {
  return <span class={side ? "stone light" : "stone dark"} />;
}

export function ScoreTag({ score }: { score: Score }) {
  const leader = leaderOf(score);
  const shade = leader === null ? "even" : leader ? "light" : "dark";
  return <span class={`score ${shade}`}>{scoreText(score)}</span>;
}

export function Bar({ label, progress }: { label: string; progress?: Progress }) {
  return (
    <label class="progress">
      <span>{label}</span>
      {progress ? <progress value={progress.done} max={progress.total} /> : <progress />}
    </label>
  );
}

interface SegmentsProps<T> {
  label: string;
  value: T;
  options: (readonly [T, ComponentChildren])[];
  onChange: (value: T) => void;
}

/** A choice of one among a few. */
export function Segments<T>({ label, value, options, onChange }: SegmentsProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text], index) => (
        <button
          key={index}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Switch(props: {
  label: string;
  title?: string;
  on: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <label class="switch" title={props.title}>
      <input type="checkbox" checked={props.on} onChange={() => props.onChange(!props.on)} />
      {props.label}
    </label>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <span>{label}</span>
      {children}
    </div>
  );
}

/** A line to type into, which is emptied once `onEnter` has taken its text. */
export function Entry(props: {
  label: string;
  shortcut?: string;
  onEnter: (text: string) => Promise<boolean>;
}) {
  const input = useRef<HTMLInputElement>(null);
  useKeys(props.shortcut ? { [props.shortcut]: () => input.current?.focus() } : {});
  const submit = async (field: HTMLInputElement) => {
    const text = field.value;
    if (text.trim() && (await props.onEnter(text.trim())) && field.value === text) field.value = "";
  };
  return (
    <input
      ref={input}
      class="entry"
      aria-label={props.label}
      placeholder={props.shortcut ? `${props.label} (${props.shortcut})` : props.label}
      autocapitalize="off"
      autocomplete="off"
      spellcheck={false}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Enter") void submit(currentTarget);
        if (key === "Escape") currentTarget.blur();
      }}
    />
  );
}

export function Figures(props: {
  title: string;
  players: Pair<string>;
  figures: Figure[];
  coloured?: boolean;
}) {
  return (
    <table class="figures" aria-label={props.title}>
      <thead>
        <tr>
          <th>{props.title}</th>
          {BOTH.map((side) => (
            <th key={side} title={props.players[side]}>
              {props.coloured && <Stone side={side} />}
              {props.players[side]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.figures.map(({ label, values }) => (
          <tr key={label}>
            <td>{label}</td>
            <td>{values[0]}</td>
            <td>{values[1]}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Problem({ text }: { text: string | undefined }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}
