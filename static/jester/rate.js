// The rating page: each answer brings the next joke, with no page load.
import { catchUp, onPress, showJoke, startAnswering } from "./answering.js";

const $ = (id) => document.getElementById(id);
const undoFields = $("undo").elements;
const undoButton = $("undo").querySelector("button");

function render({ joke, feedback, progress, gauge_done, gauge_size, just_placed }, isOwn) {
  const undo = isOwn ? feedback.undo : null; // only what was done on this screen
  showJoke(joke);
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
  undoFields.joke.value = undo?.joke ?? "";
  undoFields.undoes.value = undo?.undoes ?? "";
  undoButton.textContent = undo?.label ?? "Undo";
  undoButton.disabled = !undo;
  if (!joke) $("ending").querySelector("h2").focus();
}

function showWaiting(isWaiting) {
  if (isWaiting && document.activeElement === undoButton) $("bar").focus({ preventScroll: true });
  $("joke").classList.toggle("leaving", isWaiting);
  undoButton.disabled = isWaiting || !undoFields.undoes.value;
}

const answering = startAnswering(showWaiting, render);

onPress(answering, $("skip"), answering.skip);
onPress(answering, undoButton, () =>
  answering.answer({ action: "undo", joke: undoFields.joke.value, undoes: undoFields.undoes.value }),
);
catchUp(answering);
