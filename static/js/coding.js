// A coder's keys. Each presses a button, so the page works the same by touch and with no script.

// One answer for each page: a second key, pressed before the next passage shows, must not replace the first.
const RETRY_MILLISECONDS = 3000;
let sentAt = -Infinity;
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt < RETRY_MILLISECONDS) return event.preventDefault();
  sentAt = event.timeStamp;
  event.submitter?.classList.add("pressed");
});

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  button.click();
});
