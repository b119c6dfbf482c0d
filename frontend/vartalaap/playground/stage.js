import { Player } from "./player.js";
import { Waveform } from "./waveform.js";

const byId = (id) => document.getElementById(id);

/** Plays an utterance and shows it: its figures, its waveform and its words. It is a `Speaker`'s listener. */
export class Stage {
  #player;
  #waveform = new Waveform(byId("waveform"));
  #words = [];
  #sentAt;
  #complete;
  #animation;

  reset() {
    this.stop();
    (this.#player ??= new Player()).restart();
    this.#waveform.clear();
    this.#waveform.draw(0);
    this.#words = [];
    this.#complete = false;
    byId("words").replaceChildren();
    for (const id of ["first-audio", "length", "made-in"]) byId(id).textContent = "–";
  }

  stop() {
    this.#player?.stop();
    cancelAnimationFrame(this.#animation);
    byId("words").querySelector(".now")?.classList.remove("now");
  }

  sent() {
    this.#sentAt = performance.now();
    byId("words").scrollIntoView({ block: "nearest" });
    this.#animate();
  }

  audio(bytes) {
    if (!this.#player.length) byId("first-audio").textContent = `${Math.round(performance.now() - this.#sentAt)} ms`;
    const samples = Float32Array.from(new Int16Array(bytes), (sample) => sample / 32768);
    this.#player.add(samples);
    this.#waveform.add(samples);
    byId("length").textContent = `${this.#player.length.toFixed(1)} s`;
  }

  words(words) {
    for (const { word, start, end } of words) {
      const span = Object.assign(document.createElement("span"), { textContent: word });
      byId("words").append(span, " ");
      this.#words.push({ span, start, end });
    }
  }

  end({ wall_ms }) {
    this.#complete = true;
    byId("made-in").textContent = `${(wall_ms / 1000).toFixed(1)} s`;
  }

  error(message) {
    this.#complete = true;
    byId("problem").textContent = message;
  }

  #animate() {
    const { position, length } = this.#player;
    this.#waveform.draw(position);
    const over = this.#complete && position >= length;
    for (const { span, start, end } of this.#words) {
      const now = !over && start < position && position < end;
      if (now && !span.matches(".now")) byId("words").scrollTop = span.offsetTop - byId("words").clientHeight / 2;
      span.classList.toggle("now", now);
      span.classList.toggle("said", start < position);
    }
    if (!over) this.#animation = requestAnimationFrame(() => this.#animate());
  }
}
