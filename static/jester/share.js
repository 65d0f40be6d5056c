// Share and Copy, beside a link.
for (const box of document.querySelectorAll(".share")) {
  const [link, copy, share, status] = box.children;
  copy.hidden = false;
  share.hidden = !navigator.share;
  share.addEventListener("click", () => navigator.share({ url: link.value }).catch(() => {}));
  copy.addEventListener("click", async () => {
    link.select();
    // Without HTTPS, as in a classroom, there is only the older way.
    const isCopied = await (navigator.clipboard?.writeText(link.value).then(() => true, () => false) ?? document.execCommand("copy"));
    status.textContent = isCopied ? "Copied." : "This browser would not copy it. It is selected, for you to copy.";
  });
}
