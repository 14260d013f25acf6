/** Work that is done again whenever its input has changed, however often that was. */
export class Errand {
  private attempt: AbortController | null = null;

  /** The signal tells `work` that its input has changed since it began. */
  constructor(
    private readonly work: (signal: AbortSignal) => Promise<void>,
    private readonly fail: (failure: unknown) => void,
    private readonly onBusy: (isBusy: boolean) => void = () => {},
  ) {}

  get isBusy(): boolean {
    return this.attempt !== null;
  }

  renew(): void {
    if (this.attempt === null) {
      void this.run();
    } else {
      this.attempt.abort();
    }
  }

  private async run(): Promise<void> {
    do {
      const { signal } = (this.attempt = new AbortController());
      this.onBusy(true);
      await this.work(signal).catch((failure) => signal.aborted || this.fail(failure));
    } while (this.attempt.signal.aborted);
    this.attempt = null;
    this.onBusy(false);
  }
}
