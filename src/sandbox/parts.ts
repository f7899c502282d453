const COMMA = 44;
const BRACKET = 91;
const BRACE = 123;
/** A list or an object costs about as much as this many plain items. */
const CONTAINER = 4;

/**
 * About how many items some JSON holds, found without parsing it. That, and not its length, decides
 * what it costs once parsed: three bytes can become an object of sixty. The count stops just past `most`.
 */
export function countParts(json: Uint8Array, most = Number.POSITIVE_INFINITY): number {
  let parts = 0;
  for (let at = 0; at < json.length && parts <= most; at++) {
    const byte = json[at];
    if (byte === COMMA) parts++;
    else if (byte === BRACKET || byte === BRACE) parts += CONTAINER;
  }
  return parts;
}

export function hasMoreParts(json: Uint8Array, most: number): boolean {
  return CONTAINER * json.length > most && countParts(json, most) > most;
}
