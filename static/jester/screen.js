// The projector's screen: arrow keys and clickers turn the page, and the map keeps up by itself.
const KEYS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "prev", PageUp: "prev" };
const EVERY = 1000;

addEventListener("keydown", (event) => {
  if (!event.altKey && !event.metaKey) document.querySelector(`[rel="${KEYS[event.key]}"]`)?.click();
});

const live = document.getElementById("live");
const trouble = document.getElementById("trouble");

async function refresh() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), 5 * EVERY);
  try {
    const response = await fetch("?live", { signal: giveUp.signal });
    if (response.status === 404) return location.reload(); // the link has been withdrawn
    if (!response.ok) throw new Error(response.statusText);
    live.innerHTML = await response.text();
    trouble.textContent = "";
  } catch {
    trouble.textContent = "The site is not answering, so the map is out of date.";
  }
  setTimeout(refresh, EVERY);
}

if (live) setTimeout(refresh, EVERY);
