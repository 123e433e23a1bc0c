// The page around the screens: with an engine behind it, or as a file on its own.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Paints } from "./boards/shapes";
import type { Embedded } from "./embedded";
import { upload } from "./files";
import { complain, useAsk, useEngine, useListener, useMedia, useStored, useTask } from "./hooks";
import { Tool } from "./parts/icons";
import { gameOf, go, useRoute } from "./route";
import { Analyse } from "./screens/analyse";
import { Report, Watch } from "./screens/event";
import { Lobby } from "./screens/lobby";
import { Play } from "./screens/play";
import { Collection, Review } from "./screens/review";
import { Study } from "./screens/study";
import { Lost } from "./transport";
import type { Upload } from "./wire";
import { capital, messageOf } from "./words";

const NOTICE_MILLIS = 5000;

function Notices() {
  const [notice, setNotice] = useState<{ detail: unknown } | null>(null);
  useLayoutEffect(() => {
    const hear = (event: Event) => setNotice(event as CustomEvent<unknown>);
    addEventListener("notice", hear);
    return () => removeEventListener("notice", hear);
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => setNotice(null), NOTICE_MILLIS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice || notice.detail instanceof Lost) return null;
  return (
    <div class="notice" role="alert">
      {messageOf(notice.detail)}
    </div>
  );
}

function Shell({ nav, children }: { nav: ComponentChildren; children: ComponentChildren }) {
  const prefersDark = useMedia("(prefers-color-scheme: dark)");
  const [theme, setTheme] = useStored<"light" | "dark" | "">("theme", "");
  const isDark = theme ? theme === "dark" : prefersDark;
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
  }, [theme]);
  const toggle = () => setTheme(isDark !== prefersDark ? "" : isDark ? "light" : "dark");
  return (
    <>
      <header>
        <span class="brand">
          <svg viewBox="0 0 32 30" aria-hidden="true">
            <circle cx="16" cy="8.5" r="7.5" fill="#e0772b" />
            <circle cx="8" cy="22" r="7" fill="#26262b" stroke="#8888" />
            <circle cx="24" cy="22" r="7" fill="#f7f3ea" stroke="#8888" />
          </svg>
          <b>Trilude</b>
        </span>
        {nav}
        <Tool icon="theme" label={isDark ? "Light theme" : "Dark theme"} onClick={toggle} />
      </header>
      {children}
      <Notices />
      <Paints />
    </>
  );
}

export function Page({ page }: { page: Embedded }) {
  const route = useRoute();
  const { title, event, matches } = page;
  return (
    <Shell
      nav={
        <nav>
          <a href={event ? "#/watch" : "#/review/games"}>{title}</a>
        </nav>
      }
    >
      {event ? (
        <Report {...{ route, event }} shelf={page} />
      ) : (
        <Collection {...{ route, title, matches }} shelf={page} />
      )}
    </Shell>
  );
}

/** `isLost` says that the engine no longer answers. */
export function App({ isLost }: { isLost: boolean }) {
  const engine = useEngine();
  const route = useRoute();
  const hello = useAsk("hello", {});
  const given = hello.answer?.given;
  const [opened, setOpened] = useStored<{ file: Upload; key: number } | null>(
    `file${location.pathname}`,
    null,
    "sessionStorage",
  );
  const [isDragging, setDragging] = useState(false);
  const open = (file: File) => {
    upload(file.name, file).then((file) => {
      setOpened({ file, key: Date.now() });
      go("#/review");
    }, complain);
  };
  useTask(given === "file" && !opened ? given : null, async (signal) => {
    setOpened({ file: await engine.ask("file", {}, { signal }), key: Date.now() });
  });
  useListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(true);
  });
  useListener("dragleave", ({ relatedTarget }) => relatedTarget ?? setDragging(false));
  useListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    setDragging(false);
    if (!file) return;
    event.preventDefault();
    open(file);
  });

  const home = given ? { file: "review", event: "watch", matches: "study" }[given] : "play";
  const screens = [...new Set(["play", "analyse", "review", home])];
  const [first = home, second] = route.parts;
  const screen = first === "setup" ? "analyse" : screens.includes(first) ? first : home;
  useEffect(() => {
    document.title = `${capital(screen)} · Trilude`;
  }, [screen]);
  const game = gameOf(second);
  // Each tab leads back to where the user left it.
  const [places] = useState<Record<string, string>>({});
  const remember = () => (places[screen] = location.hash);
  const nav = (
    <nav>
      {screens.map((name) => (
        <a
          key={name}
          href={(name !== screen && places[name]) || `#/${name}`}
          aria-current={name === screen}
          onClick={remember}
        >
          {capital(name)}
        </a>
      ))}
    </nav>
  );
  return (
    <Shell nav={nav}>
      {isLost && (
        <div class="lost" role="alert">
          <b>Trilude has stopped.</b> Run <code>trilude serve</code> again and open the address that
          it prints. Your games are saved.
        </div>
      )}
      {hello.answer && (
        <>
          {screen === "play" &&
            (game ? <Play key={route.visit} game={game} onReview={open} /> : <Lobby />)}
          {screen === "analyse" && <Analyse key={route.visit} route={route} />}
          <Review
            key={opened?.key}
            route={screen === "review" ? route : null}
            file={opened?.file ?? null}
            onFile={open}
          />
          {screen === "watch" && <Watch route={route} />}
          {screen === "study" && <Study route={route} />}
        </>
      )}
      {isDragging && <div class="dropping">Drop the file to review it</div>}
    </Shell>
  );
}
