// Inside single quotes, a shell takes everything literally but the quote itself.
const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** The key is left to the environment, so that the command is safe to share. */
export function curlCommand(request) {
  return [
    `curl ${quoted(new URL("v1/tts", location).href)}`,
    "-sS --fail-with-body -o speech.wav",
    `-H "x-api-key: $VARTALAAP_API_KEY"`,
    "-H 'content-type: application/json'",
    `-d ${quoted(JSON.stringify({ ...request, stream: false }))}`,
  ].join(" \\\n  ");
}
