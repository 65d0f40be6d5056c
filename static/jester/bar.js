// The rating bar: a native range input that shows nothing until it is touched.

const WORDS = ["Dreadful", "Groan", "Meh", "A smile", "A laugh", "Hilarious"];
const WORD_FROM = [-10, -6, -2, 1, 4, 7.5];
const KEY_STEPS = { ArrowLeft: -0.5, ArrowDown: -0.5, ArrowRight: 0.5, ArrowUp: 0.5 };
const SCROLL_PIXELS = 40;

/** Calls onRate(value) for each rating, unless isBusy(). Returns a function that blanks the bar. */
export function watchBar(onRate, isBusy) {
  const bar = document.getElementById("bar");
  const readout = document.getElementById("readout");
  const confirm = document.getElementById("confirm");
  let pressedAt = null;
  let pointing = false;

  function show(value) {
    bar.value = value;
    value = bar.valueAsNumber;
    const word = WORDS[WORD_FROM.findLastIndex((from) => value >= from)];
    readout.textContent = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)} ${word}`;
    bar.setAttribute("aria-valuetext", readout.textContent);
    bar.classList.add("touched");
  }

  function blank() {
    pressedAt = null;
    bar.value = 0;
    readout.textContent = "";
    bar.setAttribute("aria-valuetext", "Not rated yet");
    bar.classList.remove("touched");
    confirm.classList.remove("needed");
  }

  function showPointer(event) {
    const box = bar.getBoundingClientRect();
    show(((20 * (event.clientX - box.left)) / box.width - 10).toFixed(2));
  }

  function choose(value) {
    show(value);
    confirm.classList.add("needed");
  }

  const whenFree = (type, handle) => bar.addEventListener(type, (e) => isBusy() || handle(e));

  bar.addEventListener("pointerdown", () => (pointing = true));
  for (const type of ["pointerup", "pointercancel"]) {
    bar.addEventListener(type, () => setTimeout(() => (pointing = false), 100));
  }
  whenFree("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    pressedAt = event.clientY;
    bar.setPointerCapture(event.pointerId);
    showPointer(event);
  });
  bar.addEventListener("mousedown", (event) => {
    event.preventDefault();
    // The second half of a double click was meant for the joke before.
    if (event.detail > 1) pressedAt = null;
  });
  whenFree("pointermove", showPointer);
  whenFree("pointercancel", blank); // the browser took the touch for scrolling
  whenFree("pointerleave", () => confirm.classList.contains("needed") || blank());
  whenFree("pointerup", (event) => {
    if (pressedAt === null) return;
    const scrolled = event.pointerType === "touch" && Math.abs(event.clientY - pressedAt) > SCROLL_PIXELS;
    pressedAt = null;
    if (scrolled) return blank();
    showPointer(event);
    onRate(bar.value);
  });

  // Home, End and a screen reader's gestures move the input themselves.
  whenFree("input", () => pointing || choose(bar.value));
  bar.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_STEPS) && event.key !== "Enter") return;
    event.preventDefault();
    if (isBusy()) return;
    if (event.key === "Enter") confirm.click();
    else choose((bar.valueAsNumber + KEY_STEPS[event.key] / (event.shiftKey ? 50 : 1)).toFixed(2));
  });
  confirm.addEventListener("click", (event) => {
    event.preventDefault();
    if (isBusy() || !bar.classList.contains("touched")) return;
    bar.focus();
    onRate(bar.value);
  });

  bar.classList.add("scripted");
  blank();
  return blank;
}
