// A game's rule settings, as the game itself declares them.

import { useRef } from "preact/hooks";
import { useAsk } from "../hooks";
import type { GameInfo, GameName, Rules, Setting } from "../wire";
import { capital } from "../words";
import { Field, Problem, Switch } from "./widgets";

/** Where the command line's word would not be understood. */
const NAMES: Record<string, string> = {
  rif: "RIF",
  "soosorv-8": "Soosõrv-8",
  "taraguchi-10": "Taraguchi-10",
};
const LABELS: Record<string, string> = { match: "Match to", jacoby: "Jacoby rule", size: "Board" };

/** What the game offers under these rules. While they are refused, what it offered before. */
export function useGameInfo(game: GameName, rules: Rules): { info?: GameInfo; error?: string } {
  const { answer, error } = useAsk("describe", { game, rules });
  const known = useRef<Partial<Record<GameName, GameInfo>>>({});
  if (answer) known.current[game] = answer;
  return { info: known.current[game], error };
}

function optionsOf({ name, choices, range }: Setting): [string, string][] {
  if (choices)
    return choices.map((choice) => [choice, NAMES[choice] ?? capital(choice.replaceAll("-", " "))]);
  const [least = 0, most = 0] = range ?? [];
  return Array.from({ length: most - least + 1 }, (_, index) => {
    const value = String(least + index);
    if (name === "match") return [value, value === "0" ? "Money play" : value];
    return [value, name === "size" ? `${value} × ${value}` : value];
  });
}

interface SettingsProps {
  settings: Setting[];
  error?: string;
  rules: Rules;
  onChange: (rules: Rules) => void;
}

export function Settings({ settings, error, rules, onChange }: SettingsProps) {
  const labelOf = ({ name }: Setting) => LABELS[name] ?? capital(name.replaceAll("-", " "));
  const valueOf = ({ name, value }: Setting) => rules[name] ?? value;
  const set = ({ name }: Setting, value: string) => onChange({ ...rules, [name]: value });
  const switches = settings.filter(({ kind }) => kind === "switch");
  return (
    <>
      {settings
        .filter(({ kind }) => kind !== "switch")
        .map((setting) => (
          <Field key={setting.name} label={labelOf(setting)}>
            <select
              aria-label={labelOf(setting)}
              title={setting.help}
              value={valueOf(setting)}
              onChange={({ currentTarget }) => set(setting, currentTarget.value)}
            >
              {optionsOf(setting).map(([value, text]) => (
                <option key={value} value={value}>
                  {text}
                </option>
              ))}
            </select>
          </Field>
        ))}
      {switches.length > 0 && (
        <Field label="Rules">
          <div class="row wrap">
            {switches.map((setting) => (
              <Switch
                key={setting.name}
                label={labelOf(setting)}
                title={setting.help}
                on={valueOf(setting) === "true"}
                onChange={(on) => set(setting, String(on))}
              />
            ))}
          </div>
        </Field>
      )}
      <Problem text={error} />
    </>
  );
}
