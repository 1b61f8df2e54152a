// The page's own title is its h1, so the editor's headings start one lower.
const blocks = Trix.config.blockAttributes;
blocks.heading1.tagName = "h2";
blocks.heading2 = { ...blocks.heading1, tagName: "h3" };

const KEPT = "p, div, br, span, strong, b, em, i, del, a[href], h2, h3, ul, ol, li, blockquote";
const NOT_TEXT = "img, picture, video, iframe, svg, [data-trix-attachment]";

// A template's content runs no script and loads no picture.
function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html });
}

function fitsEditor(html) {
  // Shopify's editor leaves data-mce marks, which mean nothing.
  const isKept = ({ name }) => name === "href" || name.startsWith("data-mce-");
  const fits = (element) => element.matches(KEPT) && [...element.attributes].every(isKept);
  return !html.includes("<!--") && [...parse(html).content.querySelectorAll("*")].every(fits);
}

// Trix has no paragraphs, only lines. An empty line stands for the gap between two.
function toLines(html) {
  const parsed = parse(html);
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
    return paragraphs.filter((each) => each.textContent.trim());
  };
  return [...parse(html).content.children]
    .flatMap((block) => (block.matches("div") ? paragraphsOf(block) : block))
    .map((block) => block.outerHTML)
    .join("\n");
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
  editor.addEventListener("trix-file-accept", (event) => {
    event.preventDefault();
    note("left-out").hidden = false;
  });
  editor.addEventListener("trix-before-paste", ({ paste }) => {
    if (!paste.html) return;
    const pasted = parse(paste.html);
    note("left-out").hidden = !pasted.content.querySelector(`table, ${NOT_TEXT}`);
    for (const element of pasted.content.querySelectorAll(NOT_TEXT)) element.remove();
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
