// Calls to the server. Addresses are relative, so that they carry the token of the page's own address.

const MAX_UPLOAD = 20e6;

async function post(path, body, signal, headers = {}) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(path, { method: "POST", body, headers, signal }).catch(() => {
      signal.throwIfAborted();
      throw new Error("the server cannot be reached");
    });
    if (response.ok) return response;
    if (response.status !== 429 || tries === 10) {
      const reply = await response.json().catch(() => ({}));
      throw new Error(reply.error ?? `the server answered with status ${response.status}`);
    }
    await new Promise((resolve) => setTimeout(resolve, 1000 * response.headers.get("Retry-After")));
  }
}

async function upload(path, file, fields, signal) {
  if (file.size > MAX_UPLOAD) throw new Error(`the file is larger than ${MAX_UPLOAD / 1e6} MB`);
  // Left to fetch, a file that cannot be opened would fail just as a server that is down does.
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("the file cannot be opened: it is a folder, or it was moved or changed");
  });
  const form = new FormData();
  form.append("file", new Blob([bytes]), file.name);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return post(path, form, signal);
}

export async function read(file, place, signal) {
  return (await upload("v1/read", file, { ...place, details: true }, signal)).json();
}

export async function preview(file, page, signal) {
  const response = await upload("page/preview", file, { page }, signal);
  const [pages, width, height] = ["Pages", "Width", "Height"].map((name) => +response.headers.get(`X-${name}`));
  return { url: URL.createObjectURL(await response.blob()), pages, width, height };
}

export async function convert(latex, format, signal) {
  const response = await post("v1/convert", JSON.stringify({ latex, format }), signal, { "Content-Type": "application/json" });
  return (await response.json())[format];
}
