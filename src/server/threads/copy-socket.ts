import { spawn } from "node:child_process";
import { NearmissError } from "../../domain/errors.js";

const SEND_BACK = `
const socket = new (require("node:net").Socket)({ fd: 3, readable: false, writable: false });
process.send("", socket._handle, () => process.disconnect());`;

/**
 * A handle of this thread's own on a listening socket. Threads that shared one descriptor would each close it, and
 * Node has no `dup`. But a socket that a child process sends back arrives under a new descriptor.
 */
export function copySocket(descriptor: number): Promise<object> {
  const child = spawn(process.execPath, ["-e", SEND_BACK], {
    stdio: ["ignore", "ignore", "ignore", descriptor, "ipc"],
    env: { ...process.env, NODE_OPTIONS: "" },
  });
  return new Promise((resolve, reject) => {
    child.once("message", (_, handle) => resolve(handle as object)).once("error", reject);
    child.once("close", () => reject(new NearmissError("unavailable", "the port cannot be shared between threads")));
  });
}
