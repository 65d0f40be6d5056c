// The rating page: each answer brings the next joke, with no page load.
import { startAnswering } from "./answering.js";
import { sendLeftovers } from "./outbox.js";

const LONG_JOKE = 280;

const $ = (id) => document.getElementById(id);
const current = $("rating").elements.joke;
const undoFields = $("undo").elements;
const undoButton = $("undo").querySelector("button");

function render({ joke, feedback, progress, gauge_done, gauge_size, just_placed }, isOwn) {
  const undo = isOwn ? feedback.undo : null; // only what was done on this screen
  $("joke").textContent = joke?.text ?? "";
  $("joke").classList.toggle("long", joke?.text.length > LONG_JOKE);
  $("joke").hidden = !joke;
  $("ending").hidden = Boolean(joke);
  $("dock").classList.toggle("ended", !joke);
  $("report").href = $("report").href.replace(/\d+(?=\/report)/, joke?.id ?? 0);
  $("verdict").textContent = feedback.verdict;
  $("why").textContent = feedback.why;
  $("progress").textContent = progress;
  $("gauge").value = gauge_done;
  $("gauge").hidden = gauge_done >= gauge_size;
  $("placed").hidden = !just_placed;
  $("reward").hidden = gauge_done < gauge_size;
  current.value = joke?.id ?? "";
  undoFields.joke.value = undo?.joke ?? "";
  undoFields.undoes.value = undo?.undoes ?? "";
  undoButton.textContent = undo?.label ?? "Undo";
  undoButton.disabled = !undo;
  if (!joke) $("ending").querySelector("h2").focus();
  scrollTo(0, 0);
}

function showWaiting(isWaiting) {
  if (isWaiting && document.activeElement === undoButton) $("bar").focus({ preventScroll: true });
  $("joke").classList.toggle("leaving", isWaiting);
  undoButton.disabled = isWaiting || !undoFields.undoes.value;
}

const answering = startAnswering(showWaiting, render);

function onPress(button, act) {
  button.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (answering.isIdle() && event.detail < 2) act();
  });
}

onPress($("skip"), () => answering.isTooSoon() || answering.answer({ action: "skip", joke: current.value }));
onPress(undoButton, () =>
  answering.answer({ action: "undo", joke: undoFields.joke.value, undoes: undoFields.undoes.value }),
);

async function catchUp() {
  const state = (await sendLeftovers()).pop();
  const isNews = state?.seen > $("rating").elements.seen.value;
  if (isNews && answering.isIdle()) answering.show(state, false);
}

addEventListener("online", catchUp);
catchUp();
