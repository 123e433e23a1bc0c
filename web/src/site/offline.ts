// The service worker: it stores the whole site on the first visit, and serves that copy.

/** Both are filled in by the build. The stamp changes with any file, and so replaces the copy. */
declare const FILES: string[];
declare const STAMP: string;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// Sites in other folders of the same host have copies of their own.
const PREFIX = `trilude ${location.pathname} `;
const COPY = PREFIX + STAMP;

function on(name: string, hear: (event: WorkerEvent) => void): void {
  addEventListener(name, (event) => hear(event as WorkerEvent));
}

async function store(): Promise<void> {
  const fresh = ["./", ...FILES].map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(COPY)).addAll(fresh);
}

async function dropOlder(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== COPY);
  await Promise.all(older.map((name) => caches.delete(name)));
}

async function serve(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName: COPY, ignoreSearch: true })) ?? fetch(request);
}

on("install", (event) => event.waitUntil(store()));
on("activate", (event) => event.waitUntil(dropOlder()));
on("fetch", (event) => event.respondWith(serve(event.request)));

export {};
