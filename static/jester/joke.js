// A joke's own page: rate it, then show the page again with that rating.

import { watchBar } from "./bar.js";
import { send } from "./outbox.js";

const joke = document.getElementById("rating").elements.joke.value;
let busy = false;

async function rate(value) {
  busy = true;
  if (await send({ joke, value })) return location.reload();
  blank();
  busy = false;
}

const blank = watchBar(rate, () => busy);
