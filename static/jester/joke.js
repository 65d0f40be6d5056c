// A joke's own page: rate it, then show the page again with that rating.
import { startAnswering } from "./answering.js";
import "./page.js";

startAnswering(
  () => {},
  ({ stored, seen, feedback }) => {
    if (stored) location.replace(`${location.pathname}?done=${seen}`);
    else document.getElementById("trouble").textContent = `${feedback.verdict} ${feedback.why}`;
  },
);
