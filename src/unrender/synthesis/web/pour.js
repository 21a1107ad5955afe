// Pours stories (lists of blocks, as HTML) into the frames of pages, so that nothing overflows or is hidden.
// A `.fit` frame grows to a share of the page's body; then the `.fill` frames take the room that is left.
// A `.spare` block is used only where nothing before it fitted.
const SLACK = 0.6; // pixels by which a block may overflow
const SMALLEST_TABLE = 6.4; // font size in pixels
const MOST_SKIPPED = 2; // blocks that may wait for the next frame while later ones fill this one
const rect = node => node.getBoundingClientRect();
let paragraphs = 0;

async function compose(width, height, drafts) {
  await Promise.all([...document.fonts].map(font => font.load().catch(() => {})));
  document.getElementById("paper").textContent =
    `@page { size: ${width}pt ${height}pt; margin: 0 } .page { width: ${width}pt; height: ${height - 1}pt }`;
  document.body.replaceChildren();
  return JSON.stringify(drafts.map(([html, stories]) => {
    const page = document.body.appendChild(build(html));
    const body = rect(page.querySelector("main")).height;
    for (const frame of page.querySelectorAll(".fit")) pour(frame, stories, body * frame.dataset.share);
    for (const frame of page.querySelectorAll(".fill")) pour(frame, stories, rect(frame).height);
    fillLeaders(page);
    return label(page);
  }));
}

// Makes a block's element. A formula that KaTeX refuses gives way to a letter.
function build(html) {
  const holder = document.createElement("div");
  holder.innerHTML = html;
  for (const span of holder.querySelectorAll(".tex")) {
    const options = {displayMode: span.classList.contains("display"), output: "html", strict: false};
    try { katex.render(span.textContent, span, options); } catch { katex.render("x", span, options); }
  }
  return holder.firstElementChild;
}

function pour(frame, stories, room) {
  const story = stories[frame.dataset.story], waiting = [];
  const bottom = () => rect(frame).top + room + SLACK; // a frame at the foot rises as it grows
  while (story.length && waiting.length <= MOST_SKIPPED) {
    const next = story.shift(), block = frame.appendChild(typeof next == "string" ? build(next) : next);
    if (!narrow(block) || block.matches(".spare:not(:only-child)")) block.remove();
    else if (rect(block).bottom <= bottom()) continue;
    else if (block.matches("p")) {
      story.unshift(cut(block, bottom));
      break;
    } else if (!shorten(block, bottom)) waiting.push(frame.removeChild(block));
  }
  if (frame.lastElementChild?.matches("h2") && frame.children.length > 1)
    waiting.push(frame.removeChild(frame.lastElementChild));
  story.unshift(...waiting);
}

// Makes a block's tables smaller until it is narrow enough, and tells whether it is.
function narrow(block) {
  const isWide = node => node.scrollWidth > node.clientWidth + 2;
  for (const holder of block.querySelectorAll(".tabular")) {
    while (isWide(holder)) {
      const size = parseFloat(getComputedStyle(holder).fontSize) * Math.min(0.93, holder.clientWidth / holder.scrollWidth);
      if (size < SMALLEST_TABLE) return false;
      holder.style.fontSize = `${size}px`;
    }
  }
  return !isWide(block) && ![...block.querySelectorAll(".row > *")].some(isWide);
}

// Drops the last rows of a block's tables until it fits, and tells whether it does.
function shorten(block, bottom) {
  const tables = [...block.querySelectorAll("table")];
  for (let excess; (excess = rect(block).bottom - bottom()) > 0;) {
    const table = tables.reduce((a, b) => rect(b).height > rect(a).height ? b : a, tables[0]);
    if (!table) return false;
    const limit = rect(table).bottom - excess;
    const kept = Math.min([...table.rows].filter(row => rect(row).bottom <= limit).length, table.rows.length - 1);
    if (kept < (table.tHead?.rows.length ?? 0) + 2) return false;
    while (table.rows.length > kept) table.deleteRow(-1);
  }
  return true;
}

// Leaves the lines of a paragraph that fit, and returns the rest.
function cut(block, bottom) {
  const starts = [], range = new Range(), limit = bottom();
  for (const node of block.childNodes)
    if (node.nodeType == Node.TEXT_NODE)
      for (const space of node.data.matchAll(/ (?=\S)/g)) starts.push([node, space.index + 1]);
  const lineBottom = ([node, at]) => {
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    return rect(range).bottom;
  };
  range.selectNodeContents(block);
  if (rect(range).bottom <= limit) return "<div></div>"; // only the space under the last line overflows
  let low = 0, high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lineBottom(starts[middle]) > limit) high = middle; else low = middle + 1;
  }
  low = Math.min(low, starts.length - 1);
  if (low <= 0) return block.parentNode.removeChild(block);
  block.dataset.paragraph ??= ++paragraphs;
  const rest = block.cloneNode(), isJustified = getComputedStyle(block).textAlign == "justify";
  range.setStart(...starts[low]);
  range.setEnd(block, block.childNodes.length);
  rest.append(range.extractContents());
  rest.style.textIndent = 0;
  if (isJustified) block.style.textAlignLast = "justify";
  return rest;
}

// Repeats the dot or underscore of each leader as often as there is room.
function fillLeaders(page) {
  const leaders = [...page.querySelectorAll("[data-fill]")], range = new Range();
  const counts = leaders.map(leader => {
    range.selectNodeContents(leader);
    return Math.floor(rect(leader).width / rect(range).width);
  });
  leaders.forEach((leader, index) => leader.textContent = leader.textContent.repeat(counts[index]));
}
