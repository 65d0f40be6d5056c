// One answer at a time, from the bar or a button, with the truth about how far it has got.
import { watchBar } from "./bar.js";
import { pause, send } from "./outbox.js";

const HOLD = 300; // long enough to see where the tap landed
const SLOW = 1200;
const READING = 500; // a tap this soon after a joke appears was meant for the one before

const form = document.getElementById("rating");
const trouble = document.getElementById("trouble");

function waitingWords({ action }, isKept) {
  const what = { skip: "Your skip", undo: "Your undo" }[action] ?? "Your rating";
  const fate = isKept ? "is kept, and will be sent as soon as we can" : "will be sent if you keep this page open";
  return `We have not reached the site yet. ${what} ${fate}.`;
}

/** Calls onWaiting(true or false) around each answer, and onReply(state) once it has been taken. */
export function startAnswering(onWaiting, onReply) {
  let pending = null;
  let shownAt = performance.now();
  let restingUntil = 0;

  async function answer(fields) {
    const { owner, seen } = form.elements;
    const response_ms = Math.round(performance.now() - shownAt);
    const mine = { ...send({ ...fields, owner: owner.value, seen: seen.value, response_ms }), fields };
    pending = mine;
    bar.rest(true);
    onWaiting(true);
    const slow = setTimeout(() => {
      if (pending !== mine) return;
      trouble.textContent = waitingWords(fields, mine.isKept);
      bar.rest("action" in fields); // a rating that is held up can still be changed
    }, SLOW);
    const [reply] = await Promise.all([mine.reply, pause(HOLD)]);
    clearTimeout(slow);
    if (pending !== mine) return;

    pending = null;
    trouble.textContent = reply.ok ? "" : reply.body.detail;
    onWaiting(false);
    bar.blank();
    bar.rest(false);
    if (reply.ok) show(reply.body, true);
  }

  function show(state, isOwn) {
    form.elements.owner.value = state.owner;
    form.elements.seen.value = state.seen;
    shownAt = performance.now();
    restingUntil = shownAt + READING;
    bar.element.classList.add("fresh");
    setTimeout(() => bar.element.classList.remove("fresh"), READING);
    onReply(state, isOwn);
  }

  const isTooSoon = () => performance.now() < restingUntil;
  const bar = watchBar((value) => answer({ joke: form.elements.joke.value, value }), isTooSoon);
  return { answer, show, isTooSoon, isIdle: () => !pending };
}
