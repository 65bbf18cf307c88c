// Shows one frame of a figure, and finds the read-out at a point of it.

/**
 * What src/web writes for a figure. Frames share most of what they hold, so they name it by its
 * place in a list.
 * @typedef {object} FigureData
 * @property {string[]} pieces SVG markup, each of one element.
 * @property {string[]} texts Of read-outs.
 * @property {(number | [number, number])[][]} lines For each column, a text; or a text and the step
 *   that a click goes to.
 * @property {Grid[]} grids
 * @property {Frame[]} frames
 * @property {{name: string, labels: string[], start: number}[]} sliders
 * @property {Take[]} takes One for each setting of the sliders, of which the last changes fastest.
 *
 * @typedef {[number, number, number, number]} Box Its x, y, width and height.
 * @typedef {[number, number]} Band Where a column or a row starts and ends.
 * @typedef {{box: Box, columns: Band[], rows: Band[], lines: number[]}} Grid
 * @typedef {{view: Box, title: string, caption: string, pieces: number[], grids: number[]}} Frame
 * @typedef {{frames: number[], labels: string[], steps: number[], marks: number[],
 *   start: number, seconds: number}} Take
 * @typedef {{text: string, step: number | undefined, cell: Box}} ReadOut
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`it has no ${id}`);
}

/**
 * @template T
 * @param {readonly T[]} list
 * @param {number} place
 */
function item(list, place) {
  const found = list[place];
  if (found === undefined) throw new Error("some of its data is missing");
  return found;
}

/**
 * The place of the item that is least far away.
 * @template T
 * @param {readonly T[]} list
 * @param {(each: T) => number} distance
 */
function nearest(list, distance) {
  const distances = list.map(distance);
  return distances.indexOf(Math.min(...distances));
}

// biome-ignore lint/correctness/noUnusedVariables: figure.js uses it.
class Picture {
  /** @param {FigureData} data */
  constructor(data) {
    this.data = data;
    this.svg = element("figure", SVGSVGElement);
    this.shapes = element("shapes", SVGGElement);
    this.shapes.replaceChildren();
    /** @type {Map<number, Element>} The pieces on show. */
    this.shown = new Map();
    this.frame = item(data.frames, 0);
  }

  /**
   * Only the pieces that differ from the last frame's are replaced.
   * @param {number} number
   */
  show(number) {
    this.frame = item(this.data.frames, number);
    this.svg.setAttribute("viewBox", this.frame.view.join(" "));
    const before = this.shown;
    this.shown = new Map();
    const wanted = this.frame.pieces.map((piece) => {
      const node = (this.shown.has(piece) ? undefined : before.get(piece)) ?? this.parsed(piece);
      this.shown.set(piece, node);
      return node;
    });
    const kept = new Set(wanted);
    for (const node of Array.from(this.shapes.children)) {
      if (!kept.has(node)) node.remove();
    }
    let next = this.shapes.firstElementChild;
    for (const node of wanted) {
      if (node === next) next = node.nextElementSibling;
      else this.shapes.insertBefore(node, next);
    }
  }

  /** @param {number} piece */
  parsed(piece) {
    const holder = document.createElementNS("http://www.w3.org/2000/svg", "g");
    holder.innerHTML = item(this.data.pieces, piece);
    return item(Array.from(holder.children), 0);
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {ReadOut | undefined}
   */
  readOutAt(pointer) {
    const { x, y } = new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(
      this.svg.getScreenCTM()?.inverse(),
    );
    for (const place of this.frame.grids.slice().reverse()) {
      const { box, columns, rows, lines } = item(this.data.grids, place);
      const inside = x >= box[0] && y >= box[1] && x <= box[0] + box[2] && y <= box[1] + box[3];
      if (!inside) continue;
      const column = nearest(columns, ([start, end]) => Math.max(start - x, x - end));
      const row = nearest(rows, ([start, end]) => Math.max(start - y, y - end));
      const found = item(item(this.data.lines, item(lines, row)), column);
      const [number, step] = typeof found === "number" ? [found] : found;
      const text = item(this.data.texts, number);
      const [[left, right], [top, bottom]] = [item(columns, column), item(rows, row)];
      if (text) return { text, step, cell: [left, top, right - left, bottom - top] };
    }
    return undefined;
  }
}
