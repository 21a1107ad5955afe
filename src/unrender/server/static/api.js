// Calls to the server. Addresses are relative, so that they carry the token of the page's own address.

export const MAX_UPLOAD = 20e6;

// The connection failed, and the request is not at fault.
export class CutOff extends Error {}

async function post(path, body, signal, headers = {}) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(path, { method: "POST", body, headers, signal }).catch(() => {
      signal.throwIfAborted();
      throw new CutOff("the server cannot be reached");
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

// One formula, or `is_document` if the file holds prose or has several pages.
export async function read(file, place, asFormula, signal) {
  return (await upload("page/read", file, { ...place, as_formula: Boolean(asFormula) }, signal)).json();
}

// Yields the `numbers` of the chosen pages, and then each `page` with its `picture`.
export async function* readDocument(file, fields, signal) {
  const reader = (await upload("page/document", file, fields, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({}));
    signal.throwIfAborted();
    if (value === undefined) throw new CutOff("the server broke off");
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.error) throw new Error(line.error);
      if (line.done) return;
      yield line;
    }
  }
}

export async function exported(fields) {
  const body = JSON.stringify(fields);
  return (await post("page/export", body, new AbortController().signal, { "Content-Type": "application/json" })).blob();
}

export async function preview(file, page, signal) {
  const response = await upload("page/preview", file, { page }, signal);
  const [pages, width, height] = ["Pages", "Width", "Height"].map((name) => +response.headers.get(`X-${name}`));
  return { image: await response.blob(), pages, width, height };
}

export async function convert(latex, format, signal) {
  const response = await post("v1/convert", JSON.stringify({ latex, format }), signal, { "Content-Type": "application/json" });
  return (await response.json())[format];
}
