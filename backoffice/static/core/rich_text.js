// The page's own title is its h1, so the editor's headings start one lower.
const blocks = Trix.config.blockAttributes;
blocks.heading1.tagName = "h2";
blocks.heading2 = { ...blocks.heading1, tagName: "h3" };
// Pictures stand one under another, and a caption is the picture's alt text.
Trix.config.attachments.preview = { presentation: null, caption: { name: false, size: false } };

const UPLOADED = 'img[src^="/uploads/"]';
const KEPT = "p, div, br, span, strong, b, em, i, del, a[href], h2, h3, ul, ol, li, blockquote";
const NOT_TEXT = "img, picture, video, iframe, svg, [data-trix-attachment]";

// A template's content runs no script and loads no picture.
function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html });
}

function fitsEditor(html) {
  // Shopify's editor leaves data-mce marks, which mean nothing.
  const isKept = ({ name }) => name === "href" || name.startsWith("data-mce-");
  const isOfPicture = ({ name }) => name === "src" || name === "alt";
  const fits = (element) =>
    element.matches(UPLOADED)
      ? [...element.attributes].every(isOfPicture) && !element.closest("a")
      : element.matches(KEPT) && [...element.attributes].every(isKept);
  return !html.includes("<!--") && [...parse(html).content.querySelectorAll("*")].every(fits);
}

// An upload's name holds its size. Trix would otherwise add that later, as if it were an edit.
function attachmentAt(url) {
  const [width, height] = url.match(/-(\d+)x(\d+)/)?.slice(1).map(Number) ?? [];
  return { url, contentType: "image", width, height };
}

function picturesToFigures(content) {
  for (const picture of content.querySelectorAll(UPLOADED)) {
    const figure = picture.ownerDocument.createElement("span"); // A real figure would end its paragraph.
    figure.dataset.trixAttachment = JSON.stringify(attachmentAt(picture.getAttribute("src")));
    figure.dataset.trixAttributes = JSON.stringify({ caption: picture.alt });
    picture.replaceWith(figure);
  }
}

function figuresToPictures(content) {
  for (const figure of content.querySelectorAll("[data-trix-attachment]")) {
    const picture = figure.ownerDocument.createElement("img");
    picture.src = JSON.parse(figure.dataset.trixAttachment).url;
    picture.alt = JSON.parse(figure.dataset.trixAttributes ?? "{}").caption ?? "";
    figure.replaceWith(picture);
  }
  return content;
}

// Trix has no paragraphs, only lines. An empty line stands for the gap between two.
function toLines(html) {
  const parsed = parse(html);
  picturesToFigures(parsed.content);
  for (const paragraph of parsed.content.querySelectorAll("p")) {
    const before = paragraph.previousSibling;
    if (before?.nodeType === Node.TEXT_NODE && !before.data.trim()) before.remove();
    if (paragraph.previousSibling?.nodeName !== "P") continue;
    paragraph.previousSibling.insertAdjacentHTML("beforeend", "<br><br>");
    paragraph.previousSibling.append(...paragraph.childNodes);
    paragraph.remove();
  }
  return parsed.innerHTML;
}

function toParagraphs(html) {
  const paragraphsOf = (block) => {
    const paragraphs = [document.createElement("p")];
    for (const node of [...block.childNodes]) {
      const last = paragraphs.at(-1);
      if (node.nodeName !== "BR") last.append(node);
      else if (last.lastChild?.nodeName === "BR") paragraphs.push(document.createElement("p"));
      else if (last.lastChild) last.append(node);
    }
    for (const each of paragraphs) if (each.lastChild?.nodeName === "BR") each.lastChild.remove();
    return paragraphs.filter((each) => each.textContent.trim() || each.querySelector("img"));
  };
  return [...figuresToPictures(parse(html).content).children]
    .flatMap((block) => (block.matches("div") ? paragraphsOf(block) : block))
    .map((block) => block.outerHTML)
    .join("\n");
}

// Returns a function that uploads a file and gives its path to `insert`. A save waits for it.
function uploader(box, insert) {
  const { uploadTo, mostBytes, ...words } = box.dataset;
  const form = box.closest("form");
  const note = box.querySelector("[data-note=uploads]");
  let uploads = Promise.resolve();
  let [pending, failures, heldSave] = [0, [], null];

  function report() {
    const progress = pending ? [heldSave ? words.waiting : words.uploading] : [];
    note.textContent = [...failures, ...progress].join("\n");
    note.hidden = !note.textContent;
  }

  async function send(file) {
    if (file.size > Number(mostBytes)) return { detail: words.tooLarge };
    const body = new FormData();
    body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.set("file", file);
    return (await fetch(uploadTo, { method: "POST", body, signal: AbortSignal.timeout?.(600_000) })).json();
  }

  async function upload(file) {
    const { path, detail } = await send(file).catch(() => ({}));
    if (path) insert(path);
    else [failures, heldSave] = [[...failures, `${file.name}: ${detail ?? words.failed}`], null];
    pending -= 1;
    report();
    if (pending || !heldSave) return;
    const { submitter } = heldSave;
    heldSave = null;
    form.requestSubmit(submitter);
  }

  function holdSave(event) {
    if (!pending) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    heldSave = { submitter: event.submitter };
    report();
    note.scrollIntoView({ block: "center" });
  }
  form.addEventListener("submit", holdSave, { capture: true });

  return (file) => {
    if (!pending) failures = [];
    pending += 1;
    report();
    uploads = uploads.then(() => upload(file)); // One after another, to keep their order.
  };
}

function enhance(box) {
  const source = box.querySelector("textarea");
  // Trix puts its own buttons in a toolbar that is still empty when it joins the page.
  const toolbar = Object.assign(document.createElement("trix-toolbar"), { id: `${source.id}_toolbar` });
  toolbar.append(box.querySelector("template").content);
  box.querySelector(".rich-text-bar").prepend(toolbar);
  const toggle = box.querySelector(".rich-text-source");
  const note = (name) => box.querySelector(`[data-note=${name}]`);
  const editor = Object.assign(document.createElement("trix-editor"), { hidden: true });
  let opened = null;

  function show(asHtml) {
    opened = null;
    note("html-only").hidden = asHtml || fitsEditor(source.value);
    asHtml ||= !note("html-only").hidden;
    editor.hidden = toolbar.hidden = asHtml;
    source.hidden = !asHtml;
    toggle.setAttribute("aria-pressed", asHtml);
    if (asHtml) return;
    editor.editor.loadHTML(toLines(source.value));
    opened = { source: source.value, editor: editor.value };
  }

  editor.addEventListener("trix-change", () => {
    if (!opened) return;
    source.value = editor.value === opened.editor ? opened.source : toParagraphs(editor.value);
  });

  const upload = uploader(box, (path) => {
    if (source.hidden) editor.editor.insertAttachment(new Trix.Attachment(attachmentAt(path)));
    else source.setRangeText(`<img src="${path}" alt="">`, source.selectionEnd, source.selectionEnd, "end");
    source.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const chooser = box.querySelector("[type=file]");
  box.querySelector(".rich-text-picture").addEventListener("click", () => chooser.click());
  box.addEventListener("change", (event) => {
    if (event.target !== chooser) return;
    event.stopPropagation(); // The theme would write the file's name into the nearest text box.
    [...chooser.files].forEach(upload);
    chooser.value = "";
  }, { capture: true });
  editor.addEventListener("trix-file-accept", (event) => {
    event.preventDefault();
    upload(event.file);
  });
  Object.assign(Trix.config.lang, { captionPlaceholder: box.dataset.describe, remove: box.dataset.remove });

  editor.addEventListener("trix-before-paste", ({ paste }) => {
    if (!paste.html) return;
    const pasted = parse(paste.html);
    const foreign = [...pasted.content.querySelectorAll(NOT_TEXT)].filter((each) => !each.matches(UPLOADED));
    note("left-out").hidden = !foreign.length && !pasted.content.querySelector("table");
    for (const element of foreign) element.remove();
    paste.html = toLines(pasted.innerHTML);
  });
  editor.addEventListener("trix-initialize", () => {
    box.querySelector(".rich-text-bar").hidden = false;
    show(false);
    toggle.addEventListener("click", () => show(source.hidden));
    // After Back, the browser refills the text area late.
    addEventListener("pageshow", () => {
      if (opened?.editor === editor.value && opened.source !== source.value) show(false);
    });
  });

  const label = source.labels[0];
  label?.addEventListener("click", () => editor.focus());
  editor.setAttribute("aria-label", label?.textContent.trim() ?? source.name);
  editor.setAttribute("toolbar", toolbar.id);
  source.after(editor);
}

document.querySelectorAll(".rich-text").forEach(enhance);
