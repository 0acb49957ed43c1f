// Live progress bars. When a job ends, the page moves on to its result, or reloads.

function timeLeft(seconds) {
  if (seconds === null) return "";
  if (seconds < 90) return `, about ${Math.max(5, 5 * Math.round(seconds / 5))} seconds left`;
  return `, about ${Math.round(seconds / 60)} minutes left`;
}

async function watch(element) {
  const stage = element.querySelector("[data-stage]");
  try {
    const response = await fetch(element.dataset.job);
    if (response.status >= 500) throw new Error(response.statusText);
    const job = await response.json();
    if (job.state === "succeeded" && element.dataset.onward) return location.replace(element.dataset.onward);
    if (job.state !== "queued" && job.state !== "running") return location.reload();
    element.querySelector("progress").value = job.progress;
    stage.textContent = `${job.stage} (${Math.round(100 * job.progress)}%${timeLeft(job.seconds_left)})`;
  } catch {
    stage.textContent = "The server is not answering. Still trying…";
  }
  setTimeout(watch, 500, element);
}

document.querySelectorAll("[data-job]").forEach(watch);
