// Calls to the server. Addresses are relative, so that they carry the token of the page's own address.

const MAX_UPLOAD = 20e6;

async function post(path, body, headers = {}) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(path, { method: "POST", body, headers }).catch(() => {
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

function upload(path, file, fields) {
  if (file.size > MAX_UPLOAD) throw new Error(`the file is larger than ${MAX_UPLOAD / 1e6} MB`);
  const form = new FormData();
  form.append("file", file);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return post(path, form);
}

export async function read(file, place) {
  return (await upload("v1/read", file, { ...place, details: true })).json();
}

export async function preview(file, page) {
  const response = await upload("page/preview", file, { page });
  const [pages, width, height] = ["Pages", "Width", "Height"].map((name) => +response.headers.get(`X-${name}`));
  return { url: URL.createObjectURL(await response.blob()), pages, width, height };
}

export async function convert(latex, format) {
  const response = await post("v1/convert", JSON.stringify({ latex, format }), { "Content-Type": "application/json" });
  return (await response.json())[format];
}
