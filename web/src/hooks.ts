import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Engine, type Transport } from "./transport";
import type { Asks } from "./wire";
import { messageOf } from "./words";

export function useEngine(): Transport {
  const engine = useContext(Engine);
  if (!engine) throw new Error("this screen needs an engine");
  return engine;
}

/** A box that always holds the last `value`, for handlers that outlive a render. */
export function useLatest<T>(value: T): { readonly current: T } {
  const box = useRef(value);
  box.current = value;
  return box;
}

/** Runs `work` whenever `key` changes to something other than `null`, and stops the run before. */
export function useTask(key: unknown, work: (signal: AbortSignal) => Promise<void>): void {
  const latest = useLatest(work);
  useLayoutEffect(() => {
    if (key === null) return;
    const controller = new AbortController();
    latest.current(controller.signal).catch((error: unknown) => {
      if (!controller.signal.aborted) complain(error);
    });
    return () => controller.abort();
  }, [key, latest]);
}

export interface Asked<Name extends keyof Asks> {
  answer?: Asks[Name]["answer"];
  news?: Asks[Name]["news"];
  error?: string;
}

/** The answer to a request, asked anew when the request changes. An older answer is never given. */
export function useAsk<Name extends keyof Asks>(
  name: Name,
  request: Asks[Name]["request"] | null,
): Asked<Name> {
  const engine = useContext(Engine);
  const key = engine && request && JSON.stringify(request);
  const [state, setState] = useState<Asked<Name> & { key?: string | null }>({});
  useTask(key, async (signal) => {
    if (!engine || !request) return;
    setState({ key });
    try {
      const onNews = (news: Asks[Name]["news"]) => setState({ key, news });
      setState({ key, answer: await engine.ask(name, request, { signal, onNews }) });
    } catch (error) {
      if (!signal.aborted) setState({ key, error: messageOf(error) });
    }
  });
  return state.key === key ? state : {};
}

/** Shows an error to the user. */
export function complain(error: unknown): void {
  dispatchEvent(new CustomEvent("notice", { detail: error }));
}

export function pause(millis: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, millis);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      reject(signal.reason as Error);
    });
  });
}

export function useListener<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  const latest = useLatest(listener);
  useLayoutEffect(() => {
    const hear = (event: WindowEventMap[Name]) => latest.current(event);
    addEventListener(name, hear);
    return () => removeEventListener(name, hear);
  }, [name, latest]);
}

export function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element && !!target.closest("input:not([type=checkbox]), textarea, select")
  );
}

/** Handlers by the name of their key. Typing, and Space on a button, keep their usual meaning. */
export function useKeys(keys: Record<string, (() => void) | undefined>): void {
  useListener("keydown", (event) => {
    const presses = event.key === " " && document.activeElement?.matches(":focus-visible");
    const handler = keys[event.key];
    if (!handler || presses || isTyping(event)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    handler();
  });
}

export function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    const follow = () => setMatches(media.matches);
    follow();
    media.addEventListener("change", follow);
    return () => media.removeEventListener("change", follow);
  }, [query]);
  return matches;
}

/** State that the browser remembers, where it is allowed to and has room. */
export function useStored<T>(
  name: string,
  usual: T,
  storage: "localStorage" | "sessionStorage" = "localStorage",
): [T, (value: T) => void] {
  const key = `trilude.${name}`;
  const [value, setValue] = useState<T>(() => {
    try {
      return (JSON.parse(window[storage].getItem(key) ?? "null") as T | null) ?? usual;
    } catch {
      return usual;
    }
  });
  const store = (value: T) => {
    setValue(value);
    try {
      window[storage].removeItem(key);
      window[storage].setItem(key, JSON.stringify(value));
    } catch {
      // It then lasts as long as the page.
    }
  };
  return [value, store];
}

/** State that goes back to `initial` whenever `key` changes. */
export function useStateFor<T>(key: unknown, initial: T): [T, (value: T) => void] {
  const [state, setState] = useState({ key, value: initial });
  if (state.key !== key) Object.assign(state, { key, value: initial });
  return [state.value, (value) => setState({ key, value })];
}
