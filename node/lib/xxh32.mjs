const PRIME_1 = 0x9e3779b1 | 0;
const PRIME_2 = 0x85ebca77 | 0;
const PRIME_3 = 0xc2b2ae3d | 0;
const PRIME_4 = 0x27d4eb2f;
const PRIME_5 = 0x165667b1;

/** @type {(value: number, bits: number) => number} */
const rotate = (value, bits) => (value << bits) | (value >>> (32 - bits));
/** @type {(lane: number, word: number) => number} */
const mix = (lane, word) => Math.imul(rotate((lane + Math.imul(word, PRIME_2)) | 0, 13), PRIME_1);

/**
 * @param {Int32Array} lanes
 * @param {DataView} view Whole stripes of 16 bytes.
 */
function mixStripes(lanes, view) {
  let [a, b, c, d] = [lanes[0] | 0, lanes[1] | 0, lanes[2] | 0, lanes[3] | 0];
  for (let i = 0, end = view.byteLength | 0; i < end; i += 16) {
    a = mix(a, view.getInt32(i, true));
    b = mix(b, view.getInt32(i + 4, true));
    c = mix(c, view.getInt32(i + 8, true));
    d = mix(d, view.getInt32(i + 12, true));
  }
  lanes.set([a, b, c, d]);
}

/**
 * XXH32 with seed 0. It is written out so that the loader needs no package in a browser.
 * @param {Uint8Array} bytes
 */
export function xxh32(bytes) {
  // Short calls let the engine optimise the loop early, and keep its indices small.
  const BLOCK = 1 << 16;
  const striped = bytes.length - (bytes.length % 16);
  const lanes = Int32Array.of(PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1);
  for (let start = 0; start < striped; start += BLOCK) {
    mixStripes(
      lanes,
      new DataView(bytes.buffer, bytes.byteOffset + start, Math.min(BLOCK, striped - start)),
    );
  }
  const merged =
    rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
  let hash = ((striped > 0 ? merged : PRIME_5) + bytes.length) | 0;
  const rest = new DataView(bytes.buffer, bytes.byteOffset + striped, bytes.length - striped);
  let i = 0;
  for (; i + 4 <= rest.byteLength; i += 4) {
    hash = Math.imul(rotate((hash + Math.imul(rest.getInt32(i, true), PRIME_3)) | 0, 17), PRIME_4);
  }
  for (; i < rest.byteLength; i++) {
    hash = Math.imul(rotate((hash + Math.imul(rest.getUint8(i), PRIME_5)) | 0, 11), PRIME_1);
  }
  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
