// The workers of one game. A request has a worker to itself, so none waits for another.

/** What a worker sends: JSON, or why it refuses the request. */
export type Reply = { news: string } | { answer: string } | { refusal: string };

export interface Listening<News> {
  signal?: AbortSignal;
  onNews?: (news: News) => void;
}

const KEPT_WORKERS = 3;
/** A stopped request may run on for this long, since a new worker has to warm up again. */
const GRACE_MILLIS = 100;

export class Pool {
  #module?: Promise<WebAssembly.Module>;
  readonly #idle: Worker[] = [];

  constructor(
    private readonly address: URL,
    private readonly spawn: () => Worker,
  ) {}

  /** Rejects with the signal's reason as soon as that is aborted. */
  async ask<Answer, News>(request: object, { signal, onNews }: Listening<News>): Promise<Answer> {
    const module = await this.#compiled();
    signal?.throwIfAborted();
    const worker = this.#idle.pop() ?? this.#started(module);
    return new Promise((resolve, reject) => {
      let grace: ReturnType<typeof setTimeout> | undefined;
      const stop = () => {
        reject(signal?.reason as Error);
        grace = setTimeout(() => finish(false), GRACE_MILLIS);
      };
      const finish = (isUsable: boolean) => {
        clearTimeout(grace);
        signal?.removeEventListener("abort", stop);
        worker.onmessage = worker.onerror = null;
        if (isUsable && this.#idle.length < KEPT_WORKERS) this.#idle.push(worker);
        else worker.terminate();
      };
      signal?.addEventListener("abort", stop);
      worker.onerror = (event) => {
        event.preventDefault();
        finish(false);
        reject(new Error(`the engine failed: ${event.message || "its worker did not load"}`));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("news" in data) {
          if (!signal?.aborted) onNews?.(JSON.parse(data.news) as News);
          return;
        }
        finish(true);
        if ("answer" in data) resolve(JSON.parse(data.answer) as Answer);
        else reject(new Error(data.refusal));
      };
      worker.postMessage(JSON.stringify(request));
    });
  }

  /** Frees the memory of the workers that are not at work. */
  release(): void {
    for (const worker of this.#idle.splice(0)) worker.terminate();
  }

  #compiled(): Promise<WebAssembly.Module> {
    // Not every file host names the type that streaming compilation demands.
    const compile = async () => {
      const response = await fetch(this.address);
      if (!response.ok) throw new Error(`cannot load ${this.address.href}: ${response.status}`);
      return WebAssembly.compile(await response.arrayBuffer());
    };
    return (this.#module ??= compile().catch((error: unknown) => {
      this.#module = undefined;
      throw error;
    }));
  }

  #started(module: WebAssembly.Module): Worker {
    const worker = this.spawn();
    worker.postMessage(module);
    return worker;
  }
}
