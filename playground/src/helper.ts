// The page's side of a worker.

import type { Jobs, Reply } from "./worker";

type Job<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];
type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

/** Starting a worker anew takes about as long, so a job that ends sooner is left to end. */
const PATIENCE_MILLISECONDS = 400;

/** A worker that does one job at a time. A job is cancelled by ending the worker. */
class Helper {
  private worker: Worker | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  /** The job is written when its turn comes, so that it is the newest. One that is aborted fails. */
  order<Name extends keyof Jobs>(name: Name, job: () => Job<Name>, signal: AbortSignal): Promise<Result<Name>> {
    const send = (): Promise<unknown> => this.send({ name, job: job() }, signal);
    this.queue = this.queue.then(send, send);
    return this.queue as Promise<Result<Name>>;
  }

  private send(order: object, signal: AbortSignal): Promise<unknown> {
    const worker = (this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
    let watch = 0;
    return new Promise((resolve, reject) => {
      const fail = (cause: string): void => {
        worker.terminate();
        this.worker = null;
        reject(new Error(cause));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("result" in data) {
          resolve(data.result);
        } else if ("failure" in data) {
          reject(new Error(data.failure));
        } else {
          // Only now that it has loaded: ending it sooner would begin a slow download again.
          watch = setInterval(() => signal.aborted && fail("it was cancelled"), PATIENCE_MILLISECONDS);
        }
      };
      worker.onerror = () => fail("the engine could not be loaded; this needs WebAssembly with SIMD");
      worker.postMessage(order);
    }).finally(() => clearInterval(watch));
  }
}

export const searcher = new Helper();
/** Opens files. It has a worker of its own, so that no search waits while the readers download. */
export const opener = new Helper();
