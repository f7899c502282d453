// Calls between the script's isolate and the solution's. Only JSON crosses.
//
// Plain data is copied, and changes that a call makes to its arguments are copied back. The solution's functions and
// class instances stay where they are, behind proxies. The script lends only functions, and these can only be called.

const { isPlainObject } = require("./values.cjs");

const { parse, stringify } = JSON;
const constructors = (names) => new Map(names.split(" ").map((name) => [name, globalThis[name]]));
const ERRORS = constructors("Error TypeError RangeError SyntaxError ReferenceError");
const TYPED_ARRAYS = constructors(
  "Int8Array Uint8Array Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array",
);

function define(object, key, value) {
  Reflect.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

/** For each kind of copied object: its contents as a flat list, a new empty one, and how to fill it. */
const KINDS = {
  __proto__: null,
  array: {
    list: (array) => Array.from(array),
    make: () => [],
    fill(array, items) {
      Reflect.set(array, "length", 0);
      for (let at = 0; at < items.length; at++) Reflect.set(array, at, items[at]);
    },
  },
  typed: {
    list: (array) => Array.from(array),
    make: (name, items) => new (TYPED_ARRAYS.get(name))(items.length),
    fill: (array, items) => array.set(items),
  },
  set: {
    list: (set) => [...set],
    make: () => new Set(),
    fill(set, items) {
      set.clear();
      for (const item of items) set.add(item);
    },
  },
  map: {
    list: (map) => [...map].flat(),
    make: () => new Map(),
    fill(map, items) {
      map.clear();
      for (let at = 0; at < items.length; at += 2) map.set(items[at], items[at + 1]);
    },
  },
  date: { list: (date) => [date.getTime()], make: () => new Date(0), fill: (date, [time]) => date.setTime(time) },
  regexp: { list: ({ source, flags }) => [source, flags], make: (_, items) => new RegExp(...items), fill() {} },
  error: {
    list: (error) => ["name", error.name, "message", error.message, ...Object.entries(error).flat()],
    make: (name) => new (ERRORS.get(name) ?? Error)(),
    fill: (error, items) => KINDS.object.fill(error, items),
  },
  object: {
    list: (object) => Object.entries(object).flat(),
    make: () => ({}),
    fill(object, items) {
      for (const key of Object.keys(object)) Reflect.deleteProperty(object, key);
      for (let at = 0; at < items.length; at += 2) define(object, String(items[at]), items[at + 1]);
    },
  },
};

function kindOf(value) {
  if (Array.isArray(value)) return ["array"];
  if (ArrayBuffer.isView(value)) return ["typed", value[Symbol.toStringTag]];
  if (value instanceof Error) return ["error", [...ERRORS].findLast(([, type]) => value instanceof type)[0]];
  const builtin = [Set, Map, Date, RegExp].find((type) => value instanceof type);
  return [builtin?.name.toLowerCase() ?? "object"];
}

/** Writes values as a graph, so that sharing and cycles survive. `objects` numbers the nodes, and grows. */
function pack(values, objects, lend) {
  const numbers = new Map(objects.map((object, at) => [object, at]));
  const write = (value) => {
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    if (typeof value === "number") {
      return Number.isFinite(value) && !Object.is(value, -0) ? value : ["number", value === 0 ? "-0" : String(value)];
    }
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (typeof value !== "object" && typeof value !== "function") return ["undefined"];
    if (!numbers.has(value)) {
      const lent = lend(value);
      if (lent) return lent;
      numbers.set(value, objects.push(value) - 1);
    }
    return ["node", numbers.get(value)];
  };
  const roots = values.map(write);
  const nodes = [];
  for (const object of objects) {
    const [kind, name] = kindOf(object);
    nodes.push([kind, name, KINDS[kind].list(object).map(write)]);
  }
  return { roots, nodes };
}

/** Reads a graph. Objects that are already in `objects` are updated where their node differs from the one `sent`. */
function unpack({ roots, nodes }, objects, borrow, sent = []) {
  const read = (item) => {
    if (typeof item !== "object" || item === null) return item;
    const [tag, detail] = item;
    if (tag === "node") return Number.isInteger(detail) ? objects[detail] : undefined;
    if (tag === "number") return Number(detail);
    if (tag === "bigint") return BigInt(detail);
    return tag === "undefined" ? undefined : borrow(tag, Number(detail));
  };
  for (const [kind, name, items] of nodes.slice(objects.length)) objects.push(KINDS[kind].make(name, items));
  nodes.forEach((node, at) => {
    if (at < sent.length && stringify(sent[at]) === stringify(node)) return;
    KINDS[(sent[at] ?? node)[0]].fill(objects[at], node[2].map(read));
  });
  return roots.map(read);
}

function clone(value) {
  return unpack(
    pack([value], [], () => undefined),
    [],
    undefined,
  )[0];
}

function hasBehaviour(object) {
  if (kindOf(object)[0] !== "object") return false;
  const properties = Object.values(Object.getOwnPropertyDescriptors(object));
  return !isPlainObject(object) || properties.some(({ get, value }) => get || typeof value === "function");
}

function refuseCoercion() {
  throw new TypeError("an object of the solution cannot stand for a number or a string");
}

const CALLS = { __proto__: null, apply: Reflect.apply };
const INSPECTIONS = {
  __proto__: CALLS,
  construct: (type, args) => new type(...args),
  get: (object, key) => object[key],
  set: (object, key, value) => Reflect.set(object, key, value),
  has: (object, key) => key in object,
  keys: (object) => Object.keys(object),
  instanceOf: (type, object) => object instanceof type,
  iterate: (object) => object[Symbol.iterator](),
  await: (promise, resolve, reject) => void promise.then(resolve, reject),
};

/** `peer` is the other side's dispatcher. `root` has the functions that the other side may call by name. */
function createBridge(peer, { exposesObjects, root }) {
  const operations = exposesObjects ? { __proto__: INSPECTIONS, root: (name, ...args) => root[name](...args) } : CALLS;
  const lent = [];
  const handles = new Map();
  const borrowed = new Map();
  let unsettled = 0;

  function lend(value) {
    if (handles.has(value)) return handles.get(value);
    if (typeof value !== "function" && !(exposesObjects && hasBehaviour(value))) return undefined;
    const tag = value instanceof Promise ? "promise" : typeof value;
    return handles.set(value, [tag, lent.push(value) - 1]).get(value);
  }

  function proxyOf(tag) {
    const get = (_, key) => {
      if (key === Symbol.toPrimitive) return refuseCoercion;
      if (key === Symbol.hasInstance) return (object) => handles.has(object) && request("instanceOf", proxy, object);
      if (key === Symbol.iterator) return () => request("iterate", proxy);
      // With `then` or `toJSON` an object could stall an await, or pose as plain data.
      return typeof key === "symbol" || key === "then" || key === "toJSON" ? undefined : request("get", proxy, key);
    };
    const apply = (_, receiver, args) => request("apply", proxy, handles.has(receiver) ? receiver : undefined, args);
    const describe = (_, key) =>
      request("keys", proxy).includes(key) ? { value: get(_, key), enumerable: true, configurable: true } : undefined;
    const inspections = {
      get,
      construct: (_, args) => request("construct", proxy, args),
      set: (_, key, value) => request("set", proxy, key, value),
      has: (_, key) => request("has", proxy, key),
      ownKeys: () => request("keys", proxy),
      getOwnPropertyDescriptor: describe,
    };
    // A bound function can be called and constructed, and has no fixed property that a trap must report.
    const proxy = new Proxy(tag === "function" ? Object.bind() : {}, { apply, ...(!exposesObjects && inspections) });
    return proxy;
  }

  function promiseOf(proxy) {
    unsettled++;
    const promise = new Promise((resolve, reject) => request("await", proxy, resolve, reject));
    promise.catch(() => {}).then(() => unsettled--);
    return promise;
  }

  function borrow(tag, number) {
    if (tag === "yours") return lent[number];
    if (!borrowed.has(number)) {
      const proxy = proxyOf(tag);
      handles.set(proxy, ["yours", number]);
      borrowed.set(number, tag === "promise" ? promiseOf(proxy) : proxy);
    }
    return borrowed.get(number);
  }

  function request(...values) {
    const objects = [];
    const message = pack(values, objects, lend);
    const reply = parse(peer.applySync(undefined, ["serve", stringify(message)]));
    const [threw, result] = unpack(reply, objects, borrow, message.nodes);
    if (threw) throw result;
    return result;
  }

  function serve(text) {
    const objects = [];
    const [operation, ...operands] = unpack(parse(text), objects, borrow);
    let reply;
    try {
      reply = [false, operations[operation](...operands)];
    } catch (error) {
      reply = [true, error];
    }
    return stringify(pack(reply, objects, lend));
  }

  return { serve, callRoot: (...args) => request("root", ...args), unsettled: () => unsettled };
}

module.exports = { clone, createBridge };
