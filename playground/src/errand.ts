// The page's side of the worker.

import type { Jobs, Reply } from "./worker";

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

function nextReply(): Promise<unknown> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      "result" in data ? resolve(data.result) : reject(new Error(data.failure));
    worker.onerror = () => reject(new Error("the engine could not be loaded; this needs WebAssembly with SIMD"));
  });
}

const ready = nextReply();
/** Orders go one at a time, so each reply is to the last. */
let queue: Promise<unknown> = ready;

type Job<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];
export type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

/** The job is written when its turn comes, so that it is the newest. */
export function order<Name extends keyof Jobs>(name: Name, job: () => Job<Name>): Promise<Result<Name>> {
  const send = async (): Promise<unknown> => {
    await ready;
    worker.postMessage({ name, job: job() });
    return nextReply();
  };
  queue = queue.then(send, send);
  return queue as Promise<Result<Name>>;
}

/** Work that is done again whenever its input has changed, however often that was. */
export class Errand {
  private isRunning = false;
  private isStale = false;

  constructor(
    private readonly page: HTMLElement,
    private readonly work: () => Promise<void>,
    private readonly fail: (failure: unknown) => void,
  ) {}

  renew(): void {
    this.isStale = true;
    if (!this.isRunning) {
      void this.run();
    }
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    this.page.ariaBusy = "true";
    while (this.isStale) {
      this.isStale = false;
      await this.work().catch(this.fail);
    }
    this.isRunning = false;
    this.page.ariaBusy = "false";
  }
}
