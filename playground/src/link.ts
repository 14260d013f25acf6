// JSON as text that fits a link: deflated, and in base64url.

const MOST_LETTERS = 500_000;
/** A short link could inflate to gigabytes. */
const MOST_BYTES = 8 << 20;

export async function pack(data: unknown): Promise<string> {
  const json = new Blob([JSON.stringify(data)]);
  if (json.size > MOST_BYTES) {
    throw new Error("it is too large");
  }
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return checkLength(base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
}

function checkLength(text: string): string {
  if (text.length > MOST_LETTERS) {
    throw new Error("it is too large");
  }
  return text;
}

export async function unpack(text: string): Promise<unknown> {
  checkLength(text);
  let size = 0;
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    const chunks: BlobPart[] = [];
    for (let next; size <= MOST_BYTES && !(next = await inflated.read()).done; size += next.value.length) {
      chunks.push(next.value);
    }
    return JSON.parse(size > MOST_BYTES ? "" : await new Blob(chunks).text()) as unknown;
  } catch (cause) {
    throw new Error(size > MOST_BYTES ? "it is too large" : "it is damaged or cut short", { cause });
  }
}
