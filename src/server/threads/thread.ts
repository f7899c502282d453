// The entry point of a grading thread. It takes requests on the server's port, and runs solutions for every thread.
import { workerData } from "node:worker_threads";
import { createSandbox } from "../../sandbox/create-sandbox.js";
import { SharedCounts } from "../../sandbox/shared-counts.js";
import { remembered } from "../../service/grading/audited-rates.js";
import { Grader } from "../../service/grading/grader.js";
import { Recorder } from "../../service/grading/recorder.js";
import { rememberTimes } from "../../service/grading/reference-times.js";
import type { RunnerCalls } from "../../service/grading/solution-runner.js";
import type { StoredSuites } from "../../service/grading/stored-suites.js";
import { SuiteCache } from "../../service/grading/suite-cache.js";
import { VerdictDirectory } from "../../service/grading/verdict-directory.js";
import type { Change } from "../../store/store.js";
import { createApi } from "../api.js";
import type { Backend } from "../caller.js";
import { FigureBuffer, gradedFigure } from "../figures.js";
import { forward } from "../forward.js";
import { callerOnPort } from "../guard.js";
import { type Listener, listen } from "../listener.js";
import { createLog } from "../log.js";
import { BodyReader } from "../request-body.js";
import { registerGradingRoutes } from "../routes/grading.js";
import { sandboxOptionsOf } from "../settings.js";
import type { MainCalls, SharedPort, ThreadCalls, ThreadData } from "./calls.js";
import { copySocket } from "./copy-socket.js";
import { Link } from "./link.js";

/** However many threads share a cache's room, each may keep this much of it. */
const LEAST_CACHE_MB = { suites: 32, verdicts: 2 };

const data = workerData as ThreadData;
const { settings } = data;
const counts = new SharedCounts(data.counts, data.thread);
const log = createLog(settings.logLevel);
const sandbox = createSandbox({ ...sandboxOptionsOf(settings), counts });
const changeListeners: ((change: Change) => void)[] = [];
let listener: Listener | undefined;

const calls: ThreadCalls = {
  async changed(change) {
    for (const tell of changeListeners) tell(change);
  },
  sendFigures: () => figures.flush(),
  sendRecords: () => recorder.flush(),
  listen: listenOn,
  drain: async (_, deadline) => listener?.drain(deadline),
  close: () => sandbox.close(),
};
const link = new Link<MainCalls>(data.main, calls);
const main = link.remote;
const figures = new FigureBuffer(main.addFigures);
const recorder = new Recorder(main.writeRecords, log);

function cacheShare(megabytes: number, least: number): number {
  return Math.max(counts.shareOf(megabytes), Math.min(megabytes, least));
}

const stored: StoredSuites = {
  head: main.head,
  suite: main.suite,
  problem: main.problem,
  onChange: (tell) => changeListeners.push(tell),
  catchUp: () => link.catchUp(),
};
const grader: Grader = new Grader(
  {
    sandbox,
    suites: new SuiteCache(stored, cacheShare(settings.suiteCacheMb, LEAST_CACHE_MB.suites), counts),
    recorder,
    referenceTime: rememberTimes(main.referenceTime),
    auditedRates: remembered(main.auditedRates),
    counts,
    directory: new VerdictDirectory(data.directory),
    log,
  },
  { ...settings, verdictCacheMb: cacheShare(settings.verdictCacheMb, LEAST_CACHE_MB.verdicts) },
  {
    onResult: (...result) => figures.add(gradedFigure(...result)),
    runnerAt: (thread) => runners.get(thread) as RunnerCalls,
  },
);
const runners = new Map(
  [...data.runners].map(([thread, port]) => [thread, new Link<RunnerCalls>(port, grader.runner).remote]),
);

async function listenOn({ descriptor, owner, ...options }: SharedPort): Promise<void> {
  const bodies = new BodyReader(settings.maxBodyMb, counts);
  const { routes, app } = createApi({ bodies, log, onAnswer: (figure) => figures.add(figure) });
  registerGradingRoutes(routes, grader);
  const paths = new Set(app.routes.map(({ path }) => path));
  const backend: Backend = (request, bindings) =>
    paths.has(bindings.incoming.url?.split("?", 1)[0] ?? "") ? app.fetch(request, bindings) : forward(owner, bindings);
  listener = await listen({
    address: { handle: await copySocket(descriptor) },
    identify: callerOnPort(options),
    backend,
    log,
  });
}
