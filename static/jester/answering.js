// One answer at a time, from the bar or a button, with the truth about how far it has got.
import { watchBar } from "./bar.js";
import { pause, send, sendLeftovers } from "./outbox.js";

const HOLD = 300; // long enough to see where the tap landed
const LONG_JOKE = 280;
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
  const skip = () => isTooSoon() || answer({ action: "skip", joke: form.elements.joke.value });
  return { answer, show, skip, isIdle: () => !pending };
}

export function showJoke(joke) {
  const card = document.getElementById("joke");
  card.textContent = joke?.text ?? "";
  card.classList.toggle("long", joke?.text.length > LONG_JOKE);
  card.hidden = !joke;
  card.lang = joke?.language ?? "";
  for (const notice of document.querySelectorAll("main > .notice")) notice.remove();
  form.elements.joke.value = joke?.id ?? "";
  scrollTo(0, 0);
}

/** Neither a held key nor a double click acts twice. */
export function onPress(answering, button, act) {
  button.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (answering.isIdle() && event.detail < 2) act();
  });
}

/** Sends what other pages left unsent, now and whenever the connection returns. */
export function catchUp(answering) {
  async function sendAndShow() {
    const state = (await sendLeftovers()).pop();
    if (state?.seen > form.elements.seen.value && answering.isIdle()) answering.show(state, false);
  }
  addEventListener("online", sendAndShow);
  sendAndShow();
}
