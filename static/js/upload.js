// Sends files in batches, with their folders' names, and then submits the form without them.

(() => {
  const BATCH_FILES = 200;
  const BATCH_BYTES = 20e6;
  const form = document.getElementById("upload");
  const [zone, bar, fault] = ["drop", "sent", "fault"].map((id) => document.getElementById(id));
  const inputs = [...form.querySelectorAll("input[type=file]")];
  const dropped = [];

  async function collect(entry) {
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      dropped.push({ field: "files", file, path: entry.fullPath.slice(1) });
      return;
    }
    const reader = entry.createReader();
    const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let entries = await more(); entries.length; entries = await more()) {
      await Promise.all(entries.map(collect));
    }
  }

  function complain(error) {
    fault.textContent = error.message;
    fault.hidden = false;
  }

  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    await Promise.all(entries.filter(Boolean).map(collect)).catch(complain);
    document.getElementById("dropped").textContent = `${dropped.length.toLocaleString("en")} dropped, and ready to upload.`;
  });

  function post(address, body, onProgress = null) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", address);
      request.responseType = "json";
      request.upload.onprogress = onProgress;
      request.onerror = () => reject(new Error("The upload was cut off, or a file could not be read. Try again."));
      request.onload = () =>
        request.status < 300 ? resolve(request.response) : reject(new Error(request.response?.detail ?? request.statusText));
      request.send(body);
    });
  }

  function* batches(items) {
    let batch = [];
    let bytes = 0;
    for (const item of items) {
      batch.push(item);
      bytes += item.file.size;
      if (batch.length >= BATCH_FILES || bytes >= BATCH_BYTES) {
        yield batch;
        [batch, bytes] = [[], 0];
      }
    }
    if (batch.length) yield batch;
  }

  async function send(items) {
    const weigh = (some) => some.reduce((sum, { file }) => sum + file.size + 1000, 0);
    const most = Number(form.dataset.mostBytes);
    if (items.reduce((sum, { file }) => sum + file.size, 0) > most) {
      throw new Error(`The files hold more than the limit of ${most.toLocaleString("en")} bytes (max_import_bytes).`);
    }
    const { id } = await post(form.dataset.uploads);
    const address = `${form.dataset.uploads}/${id}`;
    Object.assign(bar, { hidden: false, max: weigh(items), value: 0 });
    let sent = 0;
    for (const batch of batches(items)) {
      const body = new FormData();
      for (const { field, file, path } of batch) body.append(field, file, path);
      await post(`${address}/files`, body, (event) => {
        bar.value = sent + (weigh(batch) * event.loaded) / event.total;
      }).catch((error) => {
        // The batches that did arrive would otherwise be kept for a day.
        fetch(address, { method: "DELETE" }).catch(() => {});
        throw error;
      });
      sent += weigh(batch);
    }
    return id;
  }

  form.addEventListener("submit", async (event) => {
    const chosen = inputs.flatMap((input) =>
      [...input.files].map((file) => ({ field: input.name, file, path: file.webkitRelativePath || file.name })),
    );
    const items = [...dropped, ...chosen];
    if (!items.some(({ field }) => field === "files")) return;
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = fault.hidden = true;
    try {
      form.elements.upload.value = await send(items);
      for (const input of inputs) input.value = "";
      form.submit();
      form.elements.upload.value = "";
    } catch (error) {
      complain(error);
    }
    button.disabled = false;
  });
})();
