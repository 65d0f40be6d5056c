// A study's rating page: no predictions, and no undo.
import { catchUp, onPress, showJoke, startAnswering } from "./answering.js";

const $ = (id) => document.getElementById(id);

function render({ joke, feedback, progress, done }) {
  if (!joke) return location.reload(); // the attention check, or the end
  showJoke(joke);
  $("verdict").textContent = feedback.verdict;
  $("progress").textContent = progress;
  $("done").value = done;
}

const answering = startAnswering((isWaiting) => $("joke").classList.toggle("leaving", isWaiting), render);
onPress(answering, $("skip"), answering.skip);
catchUp(answering);
