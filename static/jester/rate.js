// The rating page: each answer brings the next joke, with no page load.

import { watchBar } from "./bar.js";
import { pause, send, unsent } from "./outbox.js";

// Long enough to see where the tap landed, and for a stray second tap to hit nothing.
const HOLD = 300;
const LONG_JOKE = 280;

const $ = (id) => document.getElementById(id);
const current = $("rating").elements.joke;
const last = $("undo").elements.joke;
const undoButton = $("undo").querySelector("button");
let busy = false;

function render({ joke, feedback, progress, gauge_done, gauge_size, just_placed, last: lastId }) {
  $("joke").textContent = joke?.text ?? "";
  $("joke").classList.toggle("long", joke?.text.length > LONG_JOKE);
  $("joke").hidden = !joke;
  $("ending").hidden = Boolean(joke);
  $("dock").classList.toggle("ended", !joke);
  $("report").href = `/jokes/${joke?.id}/report/`;
  $("verdict").textContent = feedback?.verdict ?? "Taken back.";
  $("why").textContent = feedback?.why ?? "";
  $("progress").textContent = progress;
  $("gauge").value = gauge_done;
  $("gauge").hidden = gauge_done >= gauge_size;
  $("placed").hidden = !just_placed;
  $("reward").hidden = gauge_done < gauge_size;
  current.value = joke?.id ?? "";
  last.value = lastId ?? "";
  if (!joke) $("ending").querySelector("h2").focus();
  else if (!lastId && document.activeElement === undoButton) $("bar").focus();
  undoButton.disabled = !lastId;
  scrollTo(0, 0);
}

async function answer(fields) {
  busy = true;
  $("joke").classList.add("leaving");
  const sending = send(fields);
  await pause(HOLD);
  // If the network is slow or down, the joke should stay readable.
  await Promise.race([sending, pause(HOLD)]);
  $("joke").classList.remove("leaving");
  const state = await sending;
  if (state) render(state);
  blank();
  busy = false;
}

function onPress(button, action, joke) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (!busy && event.detail < 2) answer({ joke: joke.value, action });
  });
}

const blank = watchBar((value) => answer({ joke: current.value, value }), () => busy);
onPress($("skip"), "skip", current);
onPress(undoButton, "undo", last);
for (const fields of unsent()) await answer(fields);
