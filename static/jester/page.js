// Any page sends the ratings that another left on the device.
import { sendLeftovers } from "./outbox.js";
import "./share.js";

async function catchUp() {
  for (const { stored, feedback } of await sendLeftovers()) {
    const notice = document.createElement("p");
    notice.className = "notice";
    notice.setAttribute("role", "status");
    notice.textContent = stored
      ? "An answer that this device had kept has now reached us."
      : `This device had kept an answer of yours. ${feedback.verdict}`;
    document.querySelector("main").prepend(notice);
  }
}

addEventListener("online", catchUp);
catchUp();
