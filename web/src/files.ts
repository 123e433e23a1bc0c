// Files into and out of the page.

import type { Upload } from "./wire";

const MOST_BYTES = 32 << 20;

export async function upload(name: string, content: Blob): Promise<Upload> {
  if (content.size > MOST_BYTES) throw new Error(`${name} is larger than the limit of 32 MB`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${name} cannot be read`));
    reader.readAsDataURL(content);
  });
  return { name, data: (reader.result as string).split(",")[1] ?? "" };
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
