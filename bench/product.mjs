import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const START_MS = 120_000;

/** The built product, driven from outside, with a data folder of its own. */
class Product {
  folder = mkdtempSync(join(tmpdir(), "nearmiss-bench-"));
  #agent = new Agent({ keepAlive: true, timeout: 2000 });
  #started = [];
  #env;
  #url;

  constructor(settings) {
    const { DATABASE_URL, NEARMISS_URL, NEARMISS_TOKEN, NEARMISS_GRADE_TOKEN, ...inherited } = process.env;
    this.#env = { ...inherited, NEARMISS_HOME: join(this.folder, "home"), ...settings };
  }

  /** Starts a command, held to one core if `core` is given. */
  start(args, core) {
    const log = join(this.folder, `${this.#started.length}.log`);
    const output = openSync(log, "w");
    const [command, ...rest] = [
      ...(core === undefined ? [] : ["taskset", "-c", core]),
      process.execPath,
      MAIN,
      ...args,
    ];
    const child = spawn(command, rest, { env: this.#env, stdio: ["ignore", output, output] });
    closeSync(output);
    const started = {
      pid: child.pid,
      output: () => readFileSync(log, "utf8"),
      exit: once(child, "exit").then(
        ([code]) => code,
        (error) => error.message,
      ),
      failure: async () =>
        new Error(`nearmiss ${args[0]} ended with ${await started.exit}: ${started.output().slice(-400)}`),
      stop: () => child.kill() && started.exit,
      /** Polls until `ready()` holds, and fails if the command ends first. */
      async until(ready) {
        const deadline = Date.now() + START_MS;
        while (!(await ready())) {
          if (await Promise.race([started.exit.then(() => true), sleep(100, false)])) throw await started.failure();
          if (Date.now() > deadline) throw new Error(`nearmiss ${args[0]} did not become ready`);
        }
      },
    };
    this.#started.push(started);
    return started;
  }

  async run(...args) {
    const command = this.start(args);
    if ((await command.exit) !== 0) throw await command.failure();
  }

  async import(dataset, rows) {
    const file = join(this.folder, `${dataset}.jsonl`);
    writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    await this.run("import", file, "--dataset", dataset);
  }

  /** Starts the server, and gives its process id once it can grade. */
  async serve(...args) {
    const server = this.start(["serve", "--port", "0", ...args]);
    await server.until(() => {
      this.#url = /serving at (\S+)\n/.exec(server.output())?.[1];
      return this.#url && this.call("/healthz").catch(() => false);
    });
    return server.pid;
  }

  /** The parsed reply. It waits out a 429, as a trainer would. */
  async call(path, body) {
    const options = { agent: this.#agent, method: body ? "POST" : "GET" };
    for (;;) {
      const sent = request(this.#url + path, { ...options, headers: { "content-type": "application/json" } });
      const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
      const reply = await text(response);
      if (response.statusCode < 300) return JSON.parse(reply);
      if (response.statusCode !== 429)
        throw new Error(`${path} answered ${response.statusCode}: ${reply.slice(0, 300)}`);
      await sleep(1000 * Number(response.headers["retry-after"] ?? 1));
    }
  }

  async grade(item) {
    return checked(await this.call("/grade", item));
  }

  async gradeBatch(items) {
    return (await this.call("/grade/batch", { items })).results.map(checked);
  }

  async close() {
    this.#agent.destroy();
    await Promise.all(this.#started.map((command) => command.stop()));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function checked(reply) {
  if (reply.error) throw new Error(`a grade failed: ${reply.error.message}`);
  if (reply.cached) throw new Error("a reply came from the verdict cache, so the figures would be wrong");
  return reply;
}

/** Runs `action` on a new product, and leaves no process or file behind, even after an interrupt. */
export async function withProduct(action, settings = {}) {
  const product = new Product(settings);
  const done = new AbortController();
  const interrupts = ["SIGINT", "SIGTERM"].map(async (name) => {
    await once(process, name, { signal: done.signal });
    throw new Error("interrupted");
  });
  try {
    return await Promise.race([action(product), ...interrupts]);
  } finally {
    done.abort();
    await product.close();
  }
}
