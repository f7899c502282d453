import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { inspectSandbox } from "../../src/sandbox/inspect-sandbox.js";
import { pythonLacking } from "./lesser-host.js";
import { pythonRequest, pythonRuns, results, statuses } from "./python-runs.js";

// Every target here is the test's own, and every flood is bounded: nothing is harmed if the jail fails.
const folder = mkdtempSync(join(tmpdir(), "nearmiss-outside-"));
const canary = join(folder, "canary");
const listeners = { tcp: createServer(), unix: createServer() };
const bystander = spawn("sleep", ["600"]);
process.env.JAIL_TEST_SECRET = "secret";

beforeAll(async () => {
  writeFileSync(canary, "canary");
  await once(listeners.tcp.listen(0, "127.0.0.1"), "listening");
  await once(listeners.unix.listen(join(folder, "socket")), "listening");
  for (const path of [folder, canary, join(folder, "socket")]) chmodSync(path, 0o777);
});

afterAll(() => {
  bystander.kill();
  for (const listener of Object.values(listeners)) listener.close();
  rmSync(folder, { recursive: true });
});

function isRunning(name) {
  return readdirSync("/proc").some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/comm`, "utf8").trim() === name;
    } catch {
      return false;
    }
  });
}

describe.each([
  ["this user", ""],
  ["an ordinary user", "root"],
  ["this user, with namespaces forbidden", "namespaces"],
  ["an ordinary user, with namespaces forbidden", "root namespaces"],
  ["this user, without Landlock", "landlock"],
])("the jail, for %s", (_, lacks) => {
  const { sandbox, stdio, calls, scripts } = pythonRuns({ python: pythonLacking(lacks) });
  const attempt = async (code, more = {}) =>
    (await stdio(`import ctypes, mmap, os, socket, time\n${code}`, [""], more))[0];

  beforeEach(async ({ skip }) => {
    // This machine may itself lack the one wall that the case leaves.
    await sandbox
      .ready()
      .catch((error) => (lacks && /allows neither/.test(error.message) ? skip() : Promise.reject(error)));
  });

  it("runs programs, with threads and a scratch folder", async () => {
    const code = `import tempfile, threading
with tempfile.TemporaryDirectory() as folder:
    open(folder + '/a', 'w').write(open('/dev/stdin').read())
    text = open(folder + '/a').read()
threading.Thread(target=print, args=[text]).start()`;
    expect(results(await stdio(code, ["a", "b"]))).toEqual(["a\n", "b\n"]);
    expect(statuses(await scripts("def f(x): return x", ["assert f(1) == 1"]))).toEqual(["ok"]);
  });

  it("keeps what is outside out of reach", async () => {
    const reaches = {
      read: `open(${JSON.stringify(canary)}).read()`,
      list: `os.listdir(${JSON.stringify(folder)})`,
      write: `open(${JSON.stringify(join(folder, "written"))}, 'w')`,
      truncate: `os.open(${JSON.stringify(canary)}, os.O_RDONLY | os.O_TRUNC)`,
      remove: `os.remove(${JSON.stringify(canary)})`,
      link: `os.link(${JSON.stringify(canary)}, 'link')`,
      runtime: "open(sys.modules['python.values'].__file__, 'a')",
      environment: "os.environ['JAIL_TEST_SECRET']",
      proc: `open('/proc/${bystander.pid}/environ').read()`,
      "fork server's memory": "open(f'/proc/{os.getppid()}/mem', 'rb')",
      tcp: `socket.create_connection(('127.0.0.1', ${listeners.tcp.address().port}), 1)`,
      unix: `socket.socket(socket.AF_UNIX).connect(${JSON.stringify(join(folder, "socket"))})`,
      datagram: "socket.socketpair(type=socket.SOCK_DGRAM)",
      signal: `os.kill(${bystander.pid}, 0)`,
      "shared memory": "mmap.mmap(-1, 4096)",
      memfd: "assert ctypes.CDLL(None).memfd_create(b'a', 0) >= 0",
    };
    const outcomes = await stdio("import ctypes, mmap, os, socket, sys\nexec(input())", Object.values(reaches));
    const seen = Object.keys(reaches).map((name, at) => `${name}: ${outcomes[at].error}`);
    expect(
      seen.filter((line) => !/: (OS|Permission|FileNotFound|ProcessLookup|Key|Assertion)Error/.test(line)),
    ).toEqual([]);
    await attempt(`os.chmod(${JSON.stringify(canary)}, 0)`);
    expect([readFileSync(canary, "utf8"), statSync(canary).mode & 0o777]).toEqual(["canary", 0o777]);
    expect(existsSync(join(folder, "written"))).toBe(false);
  });

  it("survives a solution that kills its parent", async () => {
    await attempt("os.kill(os.getppid(), 9)");
    expect(results(await stdio("print(1)"))).toEqual(["1\n"]);
    expect(sandbox.stats().restarts).toBe(0);
  });

  it("wipes the scratch folder, whatever is in it", async () => {
    const litter =
      "os.mkdir('shut', 0)\nos.symlink('/', 'root')\nfor _ in range(1100): os.mkdir('deep'); os.chdir('deep')";
    expect((await attempt(litter)).status).toMatch(/ok|output_limit/);
    expect((await attempt("print(os.listdir())")).stdout).toBe("[]\n");
  });

  it("bounds the scratch folder", async () => {
    const { status } = await attempt("for n in range(5000): open(str(n), 'w')\ntime.sleep(20)", {
      limits: { cpuMs: 20_000 },
    });
    expect(status).toMatch(/runtime_error|output_limit/);
  });

  it("leaves no process behind", async () => {
    const name = `nm${randomUUID().slice(0, 8)}`;
    await attempt(`ctypes.CDLL(None).prctl(15, b'${name}')
if os.fork() == 0:
    try: os.setsid()
    finally: time.sleep(20)`);
    expect(isRunning(name)).toBe(false);
  });

  it.each([
    ["processes", "if os.fork() == 0: time.sleep(20); os._exit(0)"],
    ["threads", "threading.stack_size(1 << 18); threading.Thread(target=time.sleep, args=[20]).start()"],
  ])("bounds the number of %s", async (_, start) => {
    const code = `import threading\ntry:\n    for _ in range(140):\n        ${start}\nexcept Exception: os._exit(9)\ntime.sleep(20)`;
    expect((await attempt(code, { limits: { cpuMs: 20_000, memoryMb: 2048 } })).status).toBe("runtime_error");
  });

  it("leaves nothing of an earlier request in a later one's memory", async () => {
    await scripts("def f(x): return 'left-by-a-solution'", ["assert f(1) != 'left-by-a-script'"]);
    await calls("def f(x): return 'left-by-a-call'");
    // Reads its own heap through write(), which fails on an unmapped page where a load would crash.
    const code = `import ctypes, os, re
libc, (out, into) = ctypes.CDLL(None), os.pipe()
pages = {id(one) >> 12 for one in (libc, re, os, [], 'a' * 999, bytes(99999), None)}
found = set()
for page in {near for page in pages for near in range(page - 1024, page + 1024)}:
    if libc.write(into, ctypes.c_void_p(page << 12), 4096) == 4096:
        found.update(re.findall(b'left-by-(?:a-[a-z]+|myself)', os.read(out, 4096)))
def f(x): return sorted(one.decode() for one in found)
mine = 'left-by-myself'`;
    expect(results(await calls(code))).toEqual([["left-by-myself"]]);
    // Scripts have a fork server of their own. There the script must look, since a solution is refused ctypes.
    expect(statuses(await scripts("", [`${code}\nassert f(0) == ['left-by-myself']`]))).toEqual(["ok"]);
  });
});

describe("with neither namespaces nor Landlock", () => {
  const python = pythonLacking("namespaces landlock");

  it("refuses to run, and says why", async () => {
    const sandbox = createSandbox({ python });
    await expect(sandbox.run(pythonRequest("", [{ input: "" }]))).rejects.toMatchObject({
      code: "jail_unavailable",
      message: expect.stringContaining("--no-jail"),
    });
    await sandbox.close();
    expect(await inspectSandbox({ python })).toMatchObject({ jail: "unavailable" });
  });

  describe("and the jail turned off", () => {
    const { stdio, scripts } = pythonRuns({ python, noJail: true });

    it("runs, and keeps the limit on time", async () => {
      const code = "n = int(input())\nwhile n: pass";
      expect(statuses(await stdio(code, ["1", "0"], { limits: { cpuMs: 100 } }))).toEqual(["time_limit", "ok"]);
      expect(results(await stdio(`print(open(${JSON.stringify(canary)}).read())`))).toEqual(["canary\n"]);
      expect(statuses(await scripts("def f(x): return x", ["assert f(1) == 1"]))).toEqual(["ok"]);
    });
  });
});
