// A figure with its timeline, its sliders and its read-outs.

// biome-ignore lint/correctness/noUnusedVariables: page.js uses it.
class LiveFigure {
  /** @param {FigureData} data */
  constructor(data) {
    this.data = data;
    this.picture = new Picture(data);
    this.time = element("time", HTMLInputElement);
    this.playButton = element("play", HTMLButtonElement);
    this.timer = 0;
    /** @type {PointerEvent | undefined} */
    this.pointer = undefined;
    this.listening = new AbortController();
    element("sliders", HTMLElement).replaceChildren();
    this.sliders = data.sliders.map((slider) => this.addSlider(slider));
    this.take = this.chosenTake();
    this.listen();
    this.goTo(this.take.start);
  }

  close() {
    this.pause();
    this.listening.abort();
    this.point(undefined);
  }

  listen() {
    const options = { signal: this.listening.signal };
    const svg = this.picture.svg;
    this.time.addEventListener("input", () => this.scrubTo(this.time.valueAsNumber), options);
    this.playButton.addEventListener("click", () => this.togglePlay(), options);
    svg.addEventListener("pointerdown", (event) => this.press(event), options);
    svg.addEventListener("pointermove", (event) => this.point(event), options);
    // A finger leaves as soon as it is lifted, so its read-out stays until the next touch.
    svg.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.point(undefined),
      options,
    );
    for (const type of ["pointerdown", "pointercancel", "scroll"]) {
      window.addEventListener(type, () => this.point(undefined), { ...options, capture: true });
    }
  }

  /** @param {FigureData["sliders"][number]} slider */
  addSlider({ name, labels, start }) {
    const label = Object.assign(document.createElement("label"), { className: "control" });
    const title = Object.assign(document.createElement("span"), { textContent: name });
    const input = Object.assign(document.createElement("input"), {
      type: "range",
      name,
      min: "0",
      max: String(labels.length - 1),
      value: String(start),
    });
    const output = document.createElement("output");
    output.style.minWidth = `${Math.max(...labels.map((text) => text.length))}ch`;
    const showValue = () => {
      output.value = item(labels, input.valueAsNumber);
      input.setAttribute("aria-valuetext", output.value);
    };
    input.addEventListener("input", () => {
      showValue();
      this.changeTake();
    });
    showValue();
    label.append(title, input, output);
    element("sliders", HTMLElement).append(label);
    return input;
  }

  /** @returns {Take} */
  chosenTake() {
    let place = 0;
    for (const input of this.sliders) place = place * (Number(input.max) + 1) + input.valueAsNumber;
    return item(this.data.takes, place);
  }

  /** Timelines differ in length, so one that has been moved keeps its share of the way. */
  changeTake() {
    const [before, at] = [this.take, this.time.valueAsNumber];
    this.take = this.chosenTake();
    const share = at / Math.max(1, before.frames.length - 1);
    this.goTo(
      at === before.start ? this.take.start : Math.round(share * (this.take.frames.length - 1)),
    );
  }

  /** @param {number} place */
  goTo(place) {
    const { frames, labels, marks } = this.take;
    element("marks", HTMLElement).replaceChildren(
      ...marks.map((mark) => new Option("", String(mark))),
    );
    element("timeline", HTMLElement).hidden = frames.length === 1;
    this.time.max = String(frames.length - 1);
    this.time.valueAsNumber = place;
    const moment = element("moment", HTMLOutputElement);
    moment.value = item(labels, this.time.valueAsNumber);
    moment.style.minWidth = `${Math.max(...labels.map((text) => text.length))}ch`;
    this.time.setAttribute("aria-valuetext", moment.value);
    this.picture.show(item(frames, this.time.valueAsNumber));
    element("title", HTMLElement).textContent = this.picture.frame.title;
    element("caption", HTMLElement).textContent = this.picture.frame.caption;
    this.point(this.pointer);
  }

  /** @param {number} place */
  scrubTo(place) {
    this.pause();
    this.goTo(place);
  }

  /** @param {number} frames */
  stepBy(frames) {
    this.scrubTo(this.time.valueAsNumber + frames);
  }

  togglePlay() {
    if (this.timer !== 0 || this.take.frames.length === 1) return this.pause();
    const isAtEnd = () => this.time.value === this.time.max;
    if (isAtEnd()) this.goTo(0);
    this.playButton.textContent = "Pause";
    this.timer = window.setInterval(() => {
      this.goTo(this.time.valueAsNumber + 1);
      if (isAtEnd()) this.pause();
    }, 1000 * this.take.seconds);
  }

  pause() {
    window.clearInterval(this.timer);
    this.timer = 0;
    this.playButton.textContent = "Play";
  }

  /** @param {PointerEvent} event */
  press(event) {
    const step = this.picture.readOutAt(event)?.step;
    if (step !== undefined && this.take.steps.length > 0) {
      this.scrubTo(nearest(this.take.steps, (each) => Math.abs(each - step)));
    }
    this.point(event);
  }

  /**
   * Shows the read-out under the pointer, and outlines the cell that it is about.
   * @param {PointerEvent | undefined} pointer
   */
  point(pointer) {
    this.pointer = pointer;
    const readOut = pointer && this.picture.readOutAt(pointer);
    const tip = element("read-out", HTMLElement);
    const outline = element("pointed", SVGRectElement);
    tip.hidden = !readOut;
    this.picture.svg.classList.toggle(
      "clickable",
      readOut?.step !== undefined && this.take.steps.length > 0,
    );
    const cell = readOut?.cell ?? [0, 0, 0, 0];
    ["x", "y", "width", "height"].forEach((name, i) => {
      outline.setAttribute(name, String(cell[i]));
    });
    if (!pointer || !readOut) return;
    tip.textContent = readOut.text;
    const gap = 18;
    const below = pointer.clientY + gap;
    const fitsBelow = below + tip.offsetHeight < window.innerHeight;
    tip.style.left = `${Math.max(8, Math.min(pointer.clientX + gap, window.innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${fitsBelow ? below : Math.max(0, pointer.clientY - gap - tip.offsetHeight)}px`;
  }
}
