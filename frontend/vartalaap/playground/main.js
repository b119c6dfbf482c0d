// The form. Text from the user or the server only ever goes into `textContent` and `value`.
import { curlCommand } from "./curl.js";
import { listVoices, readingOf, Speaker } from "./server.js";
import { Stage } from "./stage.js";

const LANGUAGES = { "hi-IN": "Hinglish", "en-IN": "Indian English", "en-US": "US English" };
const TYPING_PAUSE_MS = 250;

const byId = (id) => document.getElementById(id);
const { key, text, voice, style, digits, speed } = byId("form").elements;
const speaker = new Speaker();
const stage = new Stage();
const voices = new Map();
let typing;
// Answers can come late. Only that to the latest question counts.
let latestReading;
let latestSpeech;

function request() {
  return {
    text: text.value,
    voice: voice.value,
    ...(style.value && { style: style.value }),
    ...(!digits.disabled && { digits: digits.value }),
    ...(speed.valueAsNumber !== 1 && { speed: speed.valueAsNumber }),
  };
}

function showVoice() {
  const { language, styles, description } = voices.get(voice.value);
  const chosen = styles.includes(style.value) ? style.value : "";
  style.replaceChildren(new Option("neutral", ""), ...styles.map((name) => new Option(name)));
  style.value = chosen;
  digits.disabled = language !== "hi-IN";
  byId("voice-hint").textContent = description;
}

function showRequest() {
  byId("speed-value").textContent = `${speed.valueAsNumber.toFixed(2)}×`;
  byId("curl").textContent = curlCommand(request());
  byId("copy").textContent = "Copy";
  clearTimeout(typing);
  typing = setTimeout(showReading, TYPING_PAUSE_MS);
}

/** Says whether the server accepts the key and the text. A socket that is refused cannot say why. */
async function showReading() {
  clearTimeout(typing);
  const asked = (latestReading = Symbol());
  let [reading, problem] = ["", ""];
  try {
    if (key.value.trim() && text.value.trim()) reading = await readingOf(request(), key.value.trim());
  } catch (error) {
    problem = error.message;
  }
  if (asked === latestReading) {
    byId("reading").textContent = reading;
    byId("problem").textContent = problem;
  }
  return !problem;
}

function stop() {
  latestSpeech = undefined;
  speaker.cancel();
  stage.stop();
}

async function speak() {
  stop();
  const missing = [key, text].find((field) => !field.value.trim());
  if (missing) {
    clearTimeout(typing);
    stage.error(missing === key ? "Paste an API key first." : "Type something to say.");
    missing.focus();
    return;
  }
  stage.reset();
  const [asked, secret] = [(latestSpeech = request()), key.value.trim()];
  if ((await showReading()) && asked === latestSpeech) speaker.speak(asked, secret, stage);
}

async function copyCurl() {
  getSelection().selectAllChildren(byId("curl"));
  // Only secure pages have a clipboard. On others, the selection is left for the user to copy.
  await navigator.clipboard?.writeText(byId("curl").textContent);
  byId("copy").textContent = navigator.clipboard ? "Copied" : "Selected";
}

function listen() {
  byId("form").addEventListener("input", ({ target }) => {
    if (target === voice) showVoice();
    if (target === key) sessionStorage.setItem("key", key.value);
    showRequest();
  });
  for (const example of byId("examples").children) {
    example.addEventListener("click", () => {
      [text.value, voice.value] = [example.value, example.dataset.voice];
      showVoice();
      showRequest();
    });
  }
  byId("form").addEventListener("submit", speak);
  byId("stop").addEventListener("click", stop);
  byId("copy").addEventListener("click", copyCurl);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") stop();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      speak();
    }
  });
}

byId("form").addEventListener("submit", (event) => event.preventDefault());
byId("unencrypted").hidden = isSecureContext;
try {
  for (const entry of await listVoices()) voices.set(entry.id, entry);
  for (const [language, label] of Object.entries(LANGUAGES)) {
    const group = Object.assign(document.createElement("optgroup"), { label });
    const own = [...voices.values()].filter((entry) => entry.language === language);
    group.append(...own.map(({ id, gender }) => new Option(`${id} (${gender[0].toUpperCase()})`, id)));
    voice.append(group);
  }
  key.value ||= sessionStorage.getItem("key") ?? "";
  showVoice();
  showRequest();
  listen();
} catch (error) {
  stage.error(error.message);
}
