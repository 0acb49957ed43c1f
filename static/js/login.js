// Before a form is sent, checks that the login still holds. If it has expired, asks for the
// password over the page, so that nothing typed or chosen is lost.

(() => {
  const template = document.getElementById("login-again");
  let checked = null;

  async function isLoggedIn() {
    const answer = await fetch(template.dataset.account).catch(() => null);
    return answer?.status !== 401;
  }

  // Resolves to true once logged in, and to false if the dialog is closed.
  function logIn() {
    const dialog = document.body.appendChild(template.content.firstElementChild.cloneNode(true));
    const [form, fault] = [dialog.querySelector("form"), dialog.querySelector("[role=alert]")];
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const body = new URLSearchParams(new FormData(form));
      const answer = await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
      if (answer?.type === "opaqueredirect") return dialog.close("in");
      const page = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
      fault.textContent = page.querySelector("[role=alert]")?.textContent ?? "The server is not answering.";
      fault.hidden = false;
    });
    dialog.querySelector("[type=button]").addEventListener("click", () => dialog.close());
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.addEventListener("close", () => {
        dialog.remove();
        resolve(dialog.returnValue === "in");
      });
    });
  }

  let checking = false;
  async function check(event) {
    const { target: form, submitter } = event;
    const method = submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
    if (method !== "post" || !form.closest("main") || form === checked) return;
    event.preventDefault();
    event.stopPropagation();
    if (checking) return;
    checking = true;
    if ((await isLoggedIn()) || (await logIn())) {
      checked = form;
      form.requestSubmit(submitter);
      checked = null;
    }
    checking = false;
  }
  addEventListener("submit", check, { capture: true });
})();
