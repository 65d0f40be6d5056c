// Sends answers to the server, keeping each one on the device until the server has stored it.

const form = document.getElementById("rating");
const trouble = document.getElementById("trouble");
const PREFIX = "jester:";
const OWN = `${PREFIX}${form.dataset.owner}:`;
const KEPT = "We cannot reach the site. Your rating is kept, and will be sent as soon as we can.";
const PATIENCE = 10_000;

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

function post(fields) {
  // Read afresh: logging in from another tab changes it.
  const token = document.cookie.match(/(?:^| )csrftoken=(\w+)/)?.[1] ?? "";
  return fetch(form.getAttribute("action"), {
    method: "POST",
    headers: { Accept: "application/json", "X-CSRFToken": token },
    body: new URLSearchParams(fields),
    signal: AbortSignal.timeout(PATIENCE),
  });
}

/** Resolves to the page's next state, or to null if the server refused the answer. */
export async function send(fields) {
  const key = OWN + fields.joke;
  localStorage.setItem(key, JSON.stringify(fields));
  for (let wait = 1000; ; wait = Math.min(2 * wait, 15_000)) {
    const response = await post(fields).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (reply && response.status < 500 && response.status !== 429) {
      localStorage.removeItem(key);
      trouble.textContent = response.ok ? "" : reply.detail;
      return response.ok ? reply : null;
    }
    trouble.textContent = KEPT;
    const online = new Promise((resume) => addEventListener("online", resume, { once: true }));
    await Promise.race([pause(wait), online]);
  }
}

/** What an earlier visit left unsent. Anyone else's is dropped. */
export function unsent() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  keys.filter((key) => !key.startsWith(OWN)).forEach((key) => localStorage.removeItem(key));
  return keys.filter((key) => key.startsWith(OWN)).map((key) => JSON.parse(localStorage[key]));
}
