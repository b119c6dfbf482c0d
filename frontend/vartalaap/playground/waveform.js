import { SAMPLE_RATE } from "./player.js";

const PEAKS_A_SECOND = 100;
const SHORTEST_SECONDS = 2;
const BAR_PIXELS = 4;

export class Waveform {
  #canvas;
  #peaks = [];
  #samples = 0;
  #position = 0;

  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.draw(this.#position)).observe(canvas);
  }

  clear() {
    this.#peaks = [];
    this.#samples = 0;
  }

  add(samples) {
    for (const sample of samples) {
      const index = Math.floor((this.#samples++ * PEAKS_A_SECOND) / SAMPLE_RATE);
      this.#peaks[index] = Math.max(this.#peaks[index] ?? 0, Math.abs(sample));
    }
  }

  /** What has been played, up to `position` seconds, is solid. */
  draw(position) {
    this.#position = position;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = this.#canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = getComputedStyle(this.#canvas).color;
    const bars = Math.floor(width / BAR_PIXELS);
    const peaksPerBar = Math.max(this.#peaks.length, SHORTEST_SECONDS * PEAKS_A_SECOND) / bars;
    for (let bar = 0; bar < bars; bar++) {
      const first = Math.floor(bar * peaksPerBar);
      const peak = Math.max(0, ...this.#peaks.slice(first, first + Math.ceil(peaksPerBar)));
      const size = Math.max(2, peak * height);
      pen.globalAlpha = first < position * PEAKS_A_SECOND ? 1 : 0.28;
      pen.fillRect(bar * BAR_PIXELS + 1, (height - size) / 2, BAR_PIXELS - 1.5, size);
    }
  }
}
