// The attention check: the same bar, sending a plain form.
import { watchBar } from "./bar.js";

const READING = 700; // a tap this soon was meant for the joke before

watchBar(
  () => document.getElementById("rating").submit(),
  () => performance.now() < READING,
);
