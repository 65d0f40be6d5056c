// The rating bar: a native range input that shows nothing until it is touched.

// Each word, and the share of the way along the bar at which it starts.
const WORDS = [[0.875, "Hilarious"], [0.7, "A laugh"], [0.55, "A smile"], [0.4, "Meh"], [0.2, "Groan"], [0, "Dreadful"]];
const KEY_STEPS = { ArrowLeft: -0.5, ArrowDown: -0.5, ArrowRight: 0.5, ArrowUp: 0.5 };
const SCROLL_PIXELS = 40;

/** Calls onRate(value) for each rating. A press while isTooSoon() counts for nothing. */
export function watchBar(onRate, isTooSoon) {
  const bar = document.getElementById("bar");
  const readout = document.getElementById("readout");
  const confirm = document.getElementById("confirm");
  const [low, width] = [Number(bar.min), bar.max - bar.min];
  let pressedAt = null;
  let pointing = false;
  let resting = false;
  let chosen = null; // by a key or a release, as against merely pointed at

  function show(value) {
    bar.value = value;
    value = bar.valueAsNumber;
    const word = WORDS.find(([from]) => value >= low + from * width)[1];
    readout.textContent = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)} ${word}`;
    bar.setAttribute("aria-valuetext", readout.textContent);
    bar.classList.add("touched");
  }

  function showChosen() {
    pressedAt = null;
    if (chosen !== null) return show(chosen);
    bar.value = low + width / 2;
    readout.textContent = "";
    bar.setAttribute("aria-valuetext", "Not rated yet");
    bar.classList.remove("touched");
  }

  function blank() {
    chosen = null;
    confirm.classList.remove("needed");
    showChosen();
  }

  function showPointer(event) {
    const box = bar.getBoundingClientRect();
    show((low + (width * (event.clientX - box.left)) / box.width).toFixed(2));
  }

  function choose(value) {
    show(value);
    chosen = bar.value;
    confirm.classList.add("needed");
  }

  function rate() {
    chosen = bar.value;
    confirm.classList.remove("needed");
    onRate(chosen);
  }

  const on = (type, handle) => bar.addEventListener(type, handle);

  on("pointerdown", (event) => {
    pointing = true;
    if (event.button !== 0 || !event.isPrimary || resting || isTooSoon()) return;
    pressedAt = event.clientY;
    bar.setPointerCapture(event.pointerId);
    showPointer(event);
  });
  on("mousedown", (event) => {
    event.preventDefault();
    // The second half of a slow double click was meant for the joke before.
    if (event.detail > 1) pressedAt = null;
  });
  on("pointermove", (event) => {
    const isHovering = event.pointerType === "mouse" && chosen === null;
    if (pressedAt !== null || isHovering) showPointer(event);
  });
  on("pointerup", (event) => {
    const scrolled = event.pointerType === "touch" && Math.abs(event.clientY - pressedAt) > SCROLL_PIXELS;
    if (pressedAt === null || scrolled) return showChosen();
    pressedAt = null;
    showPointer(event);
    rate();
  });
  // On a cancel, the browser has taken the touch for scrolling.
  for (const type of ["pointercancel", "pointerleave"]) on(type, showChosen);
  for (const type of ["pointerup", "pointercancel"]) on(type, () => setTimeout(() => (pointing = false), 100));
  // The input also moves by itself: under a finger, and for Home, End or a screen reader.
  on("input", () => {
    if (!pointing && !resting) choose(bar.value);
    else if (pressedAt === null) showChosen();
  });
  on("keydown", (event) => {
    if (!(event.key in KEY_STEPS) && event.key !== "Enter") return;
    event.preventDefault();
    if (resting) return;
    if (event.key === "Enter") return confirm.click();
    const step = KEY_STEPS[event.key] / (event.shiftKey ? 50 : 1);
    choose((Number(chosen ?? low + width / 2) + step).toFixed(2));
  });
  confirm.addEventListener("click", (event) => {
    event.preventDefault();
    if (resting || !confirm.classList.contains("needed")) return;
    bar.focus();
    rate();
  });

  // The bar comes after the joke, never over it, so on a small screen it may be out of sight.
  const cue = document.getElementById("read-on");
  new IntersectionObserver((entries) => {
    const { isIntersecting, boundingClientRect } = entries[entries.length - 1];
    cue.hidden = isIntersecting || boundingClientRect.top <= 0;
  }).observe(bar);

  bar.step = 0.01;
  bar.form.classList.add("scripted");
  blank();
  return { element: bar, blank, rest: (isResting) => (resting = isResting) };
}
