export const SAMPLE_RATE = 24000;
// The server keeps ahead of a listener who starts this long after the first frame.
const LEAD_SECONDS = 0.1;

/** Plays frames end to end as they arrive. */
export class Player {
  // At the speech's own rate, so that frames are not resampled one by one, which clicks.
  #context = new AudioContext({ sampleRate: SAMPLE_RATE });
  #frames = [];
  #freeAt = 0;
  length = 0;

  /** Browsers allow this only in answer to a click or a key. */
  restart() {
    this.stop();
    this.#frames = [];
    this.#freeAt = this.length = 0;
    this.#context.resume();
  }

  stop() {
    for (const { source } of this.#frames) source.stop();
  }

  add(samples) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    const now = this.#context.currentTime;
    const at = this.#freeAt > now ? this.#freeAt : now + LEAD_SECONDS;
    source.start(at);
    this.#frames.push({ source, at, from: this.length });
    this.#freeAt = at + buffer.duration;
    this.length += buffer.duration;
  }

  /** Seconds of speech played. It stands still while the player waits for more. */
  get position() {
    const now = this.#context.currentTime - (this.#context.outputLatency ?? 0);
    const frame = this.#frames.findLast(({ at }) => at <= now);
    return frame ? frame.from + Math.min(now - frame.at, frame.source.buffer.duration) : 0;
  }
}
