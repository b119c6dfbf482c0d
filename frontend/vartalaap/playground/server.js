// Talks to the server. Addresses are relative, so the page also works under a proxy's prefix.

const UNREACHABLE = "The server cannot be reached.";
const BUSY = "The server is busy. Try again.";

async function fetchJson(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(body.detail ?? body.error);
  return body;
}

export async function listVoices() {
  return (await fetchJson("v1/voices")).voices;
}

export async function readingOf(request, key) {
  // A header cannot carry anything else, and no key has anything else.
  if (/[^ -~]/.test(key)) throw new Error("invalid api key");
  const headers = { "x-api-key": key, "content-type": "application/json" };
  return (await fetchJson("v1/normalize", { method: "POST", headers, body: JSON.stringify(request) })).normalized;
}

/** One socket, kept open between utterances. */
export class Speaker {
  #socket;
  #key;
  #count = 0;
  #current;

  /** Calls `listener.sent()`, then `.audio(bytes)` and `.words(list)`, and last `.end(event)` or `.error(text)`. */
  speak(request, key, listener) {
    this.cancel();
    if (key !== this.#key || this.#socket.readyState > WebSocket.OPEN) this.#open(key);
    const id = `playground-${++this.#count}`;
    this.#current = { id, listener, message: { ...request, request_id: id, format: "pcm16", timestamps: true } };
    if (this.#socket.readyState === WebSocket.OPEN) this.#send();
  }

  cancel() {
    if (this.#current && this.#socket.readyState === WebSocket.OPEN) this.#socket.send('{"type": "cancel"}');
    this.#current = undefined;
  }

  #open(key) {
    const url = new URL("v1/tts/stream", location);
    url.protocol = url.protocol.replace("http", "ws");
    url.searchParams.set("api_key", key);
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#key = key;
    this.#socket = Object.assign(new WebSocket(url), {
      binaryType: "arraybuffer",
      onopen: () => this.#send(),
      onmessage: ({ data }) => this.#receive(data),
      onclose: () => this.#current?.listener.error("The connection was lost."),
    });
  }

  #send() {
    if (!this.#current) return;
    this.#socket.send(JSON.stringify(this.#current.message));
    this.#current.listener.sent();
  }

  #receive(data) {
    const current = this.#current;
    if (typeof data !== "string") {
      // Audio before our `start` is the tail of an utterance that was cancelled.
      if (current?.started) current.listener.audio(data);
      return;
    }
    const event = JSON.parse(data);
    if (event.request_id !== current?.id) return;
    current.started = true;
    if (event.type === "end" || event.type === "error") this.#current = undefined;
    if (event.type === "words") current.listener.words(event.words);
    if (event.type === "end") current.listener.end(event);
    if (event.type === "error") current.listener.error(event.detail ?? (event.status === 503 ? BUSY : event.error));
  }
}
