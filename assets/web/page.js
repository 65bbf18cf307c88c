// Turns the pages, and asks the questions. Users' text is only ever set as text.

/**
 * @typedef {{text: string, code: string, answers: string[]}} Question
 * @typedef {{colours: Record<string, string>, dark: boolean, figure: string, question?: Question}} Step
 * @typedef {{title: string, fonts: {regular: string, bold: string, mono: string}, steps: Step[]}} PageData
 * @typedef {{step: Step, question?: Question}} Page A step that asks has two: first its question's.
 */

/** @param {string} packed Compressed, in base64. */
function unpacked(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @param {string} family
 * @param {string} weight
 * @param {string} packed
 */
async function addFont(family, weight, packed) {
  const face = new FontFace(family, await unpacked(packed).arrayBuffer(), { weight });
  // A browser that forbids web fonts uses its own.
  await face.load().then(
    () => document.fonts.add(face),
    () => {},
  );
}

/** @param {unknown} error */
function report(error) {
  const trouble = element("trouble", HTMLElement);
  trouble.textContent =
    "DecompressionStream" in window
      ? `This page cannot be shown (${error}). Download the file again.`
      : "This browser is too old for this page. Use one from 2023 or later.";
  trouble.hidden = false;
  element("page", HTMLElement).hidden = true;
}

class Book {
  /** @param {PageData} data */
  constructor(data) {
    /** @type {Page[]} */
    this.pages = data.steps.flatMap((step) =>
      step.question ? [{ step, question: step.question }, { step }] : [{ step }],
    );
    this.place = 0;
    /** @type {Map<Step, string>} */
    this.predictions = new Map();
    /** @type {LiveFigure | undefined} */
    this.figure = undefined;
    this.input = element("prediction", HTMLInputElement);
    this.numbers = element("number", HTMLSelectElement);
    this.numbers.append(...this.pages.map((_, i) => new Option(`${i + 1} / ${this.pages.length}`)));
    element("lesson", HTMLElement).textContent = data.title;
    element("pages", HTMLElement).hidden = this.pages.length === 1;
    this.listen();
  }

  listen() {
    element("back", HTMLElement).onclick = () => this.turnTo(this.place - 1);
    element("next", HTMLElement).onclick = () => this.turnTo(this.place + 1);
    element("check", HTMLElement).onclick = () => this.check();
    const enlarge = element("enlarge", HTMLElement);
    enlarge.onclick = () => {
      const enlarged = element("stage", HTMLElement).classList.toggle("enlarged");
      enlarge.textContent = enlarged ? "Show the whole figure" : "Enlarge";
    };
    this.numbers.onchange = () => {
      this.numbers.blur();
      this.turnTo(this.numbers.selectedIndex);
    };
    this.input.oninput = () => {
      this.predictions.set(item(this.pages, this.place).step, this.input.value.trim());
      element("feedback", HTMLElement).textContent = "";
    };
    // A button that has been clicked must not take the Space that turns the page.
    document.onclick = (event) => {
      if (event.detail > 0 && event.target instanceof HTMLButtonElement) event.target.blur();
    };
    document.onkeydown = (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
      if (isPlain && this.takeKey(event.key, event.target)) event.preventDefault();
    };
    window.onhashchange = () => this.turnToAddress();
  }

  /**
   * Returns whether the key has been used.
   * @param {string} key
   * @param {EventTarget | null} target
   */
  takeKey(key, target) {
    const isTyping = target === this.input && this.input.value !== "";
    const hasArrows =
      target === this.input
        ? isTyping
        : target instanceof HTMLInputElement || target === this.numbers;
    const hasSpace = isTyping || target instanceof HTMLButtonElement || target === this.numbers;
    /** @type {Record<string, number>} */
    const turns = { PageDown: 1, PageUp: -1 };
    if (!hasArrows)
      Object.assign(turns, { ArrowRight: 1, ArrowLeft: -1, Home: -Infinity, End: Infinity });
    if (!hasSpace) turns[" "] = 1;
    const turn = turns[key];
    if (turn !== undefined) {
      // A single figure has no pages to turn, so the keys move its timeline.
      if (this.pages.length > 1) this.turnTo(this.place + turn);
      else if (key === " ") this.figure?.togglePlay();
      else this.figure?.stepBy(Math.max(-1000, Math.min(turn, 1000)));
    } else if (item(this.pages, this.place).question) {
      if (key.length === 1 && key !== " ") this.input.focus();
      if (key !== "Enter" || target !== this.input) return false;
      this.check();
    } else if (key === "p" || key === "P") {
      this.figure?.togglePlay();
    } else if (key === "," || key === ".") {
      this.figure?.stepBy(key === "," ? -1 : 1);
    } else {
      return false;
    }
    return true;
  }

  check() {
    const answers = item(this.pages, this.place).question?.answers ?? [];
    const reply = this.input.value.trim();
    if (reply !== "" && (answers.length === 0 || isRight(reply, answers)))
      return this.turnTo(this.place + 1);
    element("feedback", HTMLElement).textContent =
      reply === ""
        ? "Type your prediction first."
        : "That does not match the answer. Try again, or reveal it.";
    if (reply !== "") element("next", HTMLElement).textContent = "Reveal";
    this.input.focus();
  }

  /** An address that ends in #3 opens page 3. */
  turnToAddress() {
    this.turnTo((Number.parseInt(window.location.hash.slice(1), 10) || 1) - 1);
  }

  /** @param {number} wanted */
  turnTo(wanted) {
    const place = Math.max(0, Math.min(wanted, this.pages.length - 1));
    if (place === this.place && this.figure) return;
    this.place = place;
    const page = item(this.pages, place);
    this.figure?.close();
    this.figure = undefined;
    if (page.question) {
      this.lay(page);
      this.ask(page.step, page.question);
      return;
    }
    unpacked(page.step.figure)
      .json()
      .then((data) => {
        // The reader may have turned on meanwhile.
        if (this.place !== place || this.figure) return;
        this.lay(page);
        this.judge(page.step);
        this.figure = new LiveFigure(data);
      })
      .catch(report);
  }

  /** @param {Page} page */
  lay({ step, question }) {
    const style = document.documentElement.style;
    for (const [name, colour] of Object.entries(step.colours))
      style.setProperty(`--${name}`, colour);
    style.colorScheme = step.dark ? "dark" : "light";
    element("page", HTMLElement).hidden = false;
    element("asking", HTMLElement).hidden = !question;
    element("showing", HTMLElement).hidden = !!question;
    for (const section of document.querySelectorAll("section")) section.scrollTop = 0;
    this.numbers.selectedIndex = this.place;
    element("back", HTMLButtonElement).disabled = this.place === 0;
    const next = element("next", HTMLButtonElement);
    next.disabled = this.place === this.pages.length - 1;
    next.textContent = question ? "Skip" : "Next";
    next.classList.toggle("main", !question);
    if (!question) this.input.blur();
  }

  /**
   * @param {Step} step
   * @param {Question} question
   */
  ask(step, question) {
    element("question", HTMLElement).textContent = question.text;
    element("code", HTMLElement).textContent = question.code;
    element("feedback", HTMLElement).textContent = "";
    element("check", HTMLElement).textContent = question.answers.length > 0 ? "Check" : "Compare";
    this.input.value = this.predictions.get(step) ?? "";
  }

  /** @param {Step} step */
  judge(step) {
    const answers = step.question?.answers ?? [];
    const reply = this.predictions.get(step) ?? "";
    const isJudged = reply !== "" && answers.length > 0;
    const right = isJudged && isRight(reply, answers);
    const sentences = [];
    if (reply !== "") sentences.push(`${right ? "Right. " : ""}You predicted “${reply}”.`);
    if (answers.length > 0 && !right) sentences.push(`The answer is “${answers[0]}”.`);
    if (reply !== "" && !isJudged) sentences.push("Compare that with the figure.");
    const verdict = element("verdict", HTMLElement);
    verdict.textContent = sentences.join(" ");
    verdict.className = isJudged ? (right ? "right" : "wrong") : "";
  }
}

async function start() {
  /** @type {PageData} */
  const data = JSON.parse(element("data", HTMLElement).textContent ?? "");
  await Promise.all([
    addFont("IBM Plex Sans", "400", data.fonts.regular),
    addFont("IBM Plex Sans", "600", data.fonts.bold),
    addFont("Source Code Pro", "400", data.fonts.mono),
  ]);
  new Book(data).turnToAddress();
}

start().catch(report);
