// The transport of `trilude serve`: a request is a POST, answered by lines of JSON.

import { type AskOptions, Lost, type Transport } from "./transport";

interface Message {
  news?: never;
  answer?: never;
  error?: string;
}

async function* messages(body: ReadableStream<BufferSource>): AsyncGenerator<Message> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + (lines[0] ?? "");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line) as Message;
  }
}

/** The last message: the answer, or the refusal. */
async function post(body: string, { signal, onNews }: AskOptions<never>): Promise<Message> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("ask", { method: "POST", headers, body, signal });
  if (response.status === 413) return { error: "the file is larger than the limit of 32 MB" };
  if (!response.ok || !response.body) throw new Lost();
  let last: Message = { error: "the engine gave no answer" };
  for await (const message of messages(response.body)) {
    signal?.throwIfAborted();
    if ("news" in message) onNews?.(message.news as never);
    else last = message;
  }
  return last;
}

/** `onReach` hears after each request whether the server was there. */
export function http(onReach: (reached: boolean) => void): Transport {
  return {
    async ask(ask, request, options = {}) {
      const body = JSON.stringify({ ask, ...request });
      const message = await post(body, options).catch(() => null);
      options.signal?.throwIfAborted();
      onReach(message !== null);
      if (!message) throw new Lost("Trilude is not running");
      if (message.error !== undefined) throw new Error(message.error);
      return message.answer;
    },
  };
}
