// Sends answers to the server, and keeps each rating on the device until the server has it.

const PREFIX = `jester:${document.body.dataset.answers}:`; // one host may have several sites
const PATIENCE = 10000;
const KEPT_FOR = 7 * 24 * 3600 * 1000;
// With these, the server knows a resending, and which of two taps came later.
const screen = Math.floor(Math.random() * 2 ** 31);
let taps = 0;

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Undefined where the browser allows no storage. Then an answer lasts only as long as its page. */
function inStorage(work) {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

/** The server's last word on an answer, or null if it is worth sending again. */
async function post({ fields, tappedAt }, isResent) {
  // Read afresh: logging in from another tab changes it.
  const token = document.cookie.match(/(?:^| )csrftoken=(\w+)/)?.[1] ?? "";
  const waited = isResent ? Math.max(Date.now() - tappedAt, 1) : 0;
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE);
  try {
    const response = await fetch(document.body.dataset.answers, {
      method: "POST",
      headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": token },
      body: JSON.stringify({ ...fields, waited_ms: waited }),
      signal: giveUp.signal,
    });
    const { ok, status } = response;
    return status >= 500 || status === 408 || status === 429 ? null : { ok, status, body: await response.json() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** An answer on its way. `reply` resolves once the server has had its say. */
export function send(fields) {
  const entry = { fields: { ...fields, screen, tap: ++taps }, tappedAt: Date.now() };
  const key = `${PREFIX}${screen}:${fields.joke}`;
  const isKept = inStorage((storage) => storage.setItem(key, JSON.stringify(entry)) ?? true);

  async function deliver() {
    for (let wait = 0; entry.fields.tap === taps; wait = Math.min(2 * wait + 1000, 15000)) {
      const reply = await post(entry, wait > 0);
      if (entry.fields.tap !== taps) break; // a later tap has taken its place
      if (reply) {
        inStorage((storage) => storage.removeItem(key));
        return reply;
      }
      const online = new Promise((resume) => addEventListener("online", resume, { once: true }));
      await Promise.race([pause(wait + 1000), online]);
    }
    return null;
  }
  return { isKept, reply: deliver() };
}

/** Sends what other pages left unsent. Resolves to the server's replies to those it took. */
export async function sendLeftovers() {
  const keys = inStorage(Object.keys)?.filter((key) => key.startsWith(PREFIX)) ?? [];
  const replies = [];
  for (const key of keys.filter((key) => !key.startsWith(`${PREFIX}${screen}:`))) {
    const text = localStorage.getItem(key);
    const entry = inStorage(() => JSON.parse(text));
    const isFresh = Date.now() - entry?.tappedAt < KEPT_FOR;
    const reply = isFresh ? await post(entry, true) : null;
    // One that belongs to someone who is logged out waits for them.
    const mustWait = isFresh && (!reply || reply.status === 403 || reply.status === 409);
    if (!mustWait && localStorage.getItem(key) === text) localStorage.removeItem(key);
    if (reply?.ok) replies.push(reply.body);
  }
  return replies;
}
