// Reads the columns that packing.py writes.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float64: Float64Array };

/** The same columns by name, each as a typed array or a list of texts. */
export async function unpacked(columns) {
  const entries = Object.entries(columns).map(async ([name, column]) => [name, await unpackedColumn(column)]);
  return Object.fromEntries(await Promise.all(entries));
}

async function unpackedColumn({ type, bytes }) {
  const deflated = new Blob([fromBase64(bytes)]).stream();
  const content = new Response(deflated.pipeThrough(new DecompressionStream("deflate")));
  if (type === "text") return content.json();
  const ranked = new Uint8Array(await content.arrayBuffer());
  return new ARRAYS[type](interleaved(ranked, ARRAYS[type].BYTES_PER_ELEMENT).buffer);
}

function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** Puts the bytes of each number together again. They come as all the first bytes, then all the second ones. */
function interleaved(ranked, width) {
  const bytes = new Uint8Array(ranked.length);
  const count = ranked.length / width;
  for (let rank = 0; rank < width; rank++) {
    for (let row = 0; row < count; row++) bytes[row * width + rank] = ranked[rank * count + row];
  }
  return bytes;
}
